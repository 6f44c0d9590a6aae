/* For quickstart.sh: prints the name of the OpenCL library that shows a device, or fails. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <malicl/loader.h>
#include <stdio.h>

static bool has_device(void) {
    cl_platform_id platforms[64];
    cl_uint count, devices;
    if (clGetPlatformIDs(64, platforms, &count) != CL_SUCCESS)
        return false;
    for (cl_uint i = 0; i < count && i < 64; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &devices) == CL_SUCCESS &&
            devices > 0)
            return true;
    return false;
}

int main(void) {
    if (!has_device())
        return 1;
    size_t count;
    const mcl_loader_attempt *attempts = mcl_loader_get_attempts(&count);
    for (size_t i = 0; i < count; i++)
        if (attempts[i].chosen)
            puts(attempts[i].name);
    return 0;
}
