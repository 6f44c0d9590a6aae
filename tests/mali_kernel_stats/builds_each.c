/* builds_each SOURCE [OPTIONS]... builds the source with each set of options. "exit" ends it. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_device_id device;
    puts("A line before OpenCL starts settles how the output is buffered.");
    fflush(stdout);
    if (argc < 2 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    const char *source = argv[1];
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[i], "exit") == 0)
            return 3;
        cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        clBuildProgram(program, 1, &device, argv[i], NULL, NULL);
        clReleaseProgram(program);
    }
    return 0;
}
