/* The work-group batch size of cl_arm_scheduling_controls. */
#include "launch_internal.h"

/* An OpenCL 1.2 library lacks this function. Being weak, it is then NULL, and not a link error. */
#pragma weak clSetKernelExecInfo

/* The extension's values, which older headers do not have. */
enum {
    DEVICE_SCHEDULING_CAPABILITIES = 0x41E4,
    CAN_SET_BATCH_SIZE = 1 << 1,
    KERNEL_BATCH_SIZE = 0x41E5
};

bool mcl_kernel_set_batch_size(cl_device_id device, cl_kernel kernel, cl_uint groups) {
    cl_bitfield capabilities = 0;
    if (clSetKernelExecInfo && mcl_extension_supported(device, "cl_arm_scheduling_controls"))
        clGetDeviceInfo(device, DEVICE_SCHEDULING_CAPABILITIES, sizeof capabilities, &capabilities,
                        NULL);
    return (capabilities & CAN_SET_BATCH_SIZE) &&
           clSetKernelExecInfo(kernel, KERNEL_BATCH_SIZE, sizeof groups, &groups) == CL_SUCCESS;
}
