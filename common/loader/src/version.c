/* From any object to the OpenCL version of its platform. */
#include "internal.h"

int mcl_loader_device_version(cl_device_id device) {
    cl_platform_id platform;
    char text[1024]; /* "OpenCL 1.2 ..." */
    if (clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL) ||
        clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text, text, NULL) ||
        strlen(text) < strlen("OpenCL 1.2"))
        return 0;
    return (text[7] - '0') * 10 + (text[9] - '0');
}

int mcl_loader_context_version(cl_context context) {
    cl_device_id devices[256];
    if (clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL))
        return 0;
    return mcl_loader_device_version(devices[0]);
}

int mcl_loader_queue_version(cl_command_queue queue) {
    cl_device_id device;
    if (clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL))
        return 0;
    return mcl_loader_device_version(device);
}

int mcl_loader_memory_version(cl_mem memory) {
    cl_context context;
    if (clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof context, &context, NULL))
        return 0;
    return mcl_loader_context_version(context);
}

int mcl_loader_program_version(cl_program program) {
    cl_context context;
    if (clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof context, &context, NULL))
        return 0;
    return mcl_loader_context_version(context);
}

int mcl_loader_kernel_version(cl_kernel kernel) {
    cl_context context;
    if (clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof context, &context, NULL))
        return 0;
    return mcl_loader_context_version(context);
}
