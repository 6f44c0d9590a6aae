/* Builds a program, so that Mesa prints what its compiler made of each kernel.
 *
 * Usage: build_kernels OPTIONS <SOURCE
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_NO_DEVICE = 3,
    EXIT_BAD_SOURCE = 4
};

/* Holds the source, whose size the caller has checked, and later the build log. */
static char text[(16 << 20) + 1];

int main(int argc, char **argv) {
    /* Mesa prints on both streams, and the reader needs their lines whole and in order. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    setvbuf(stderr, NULL, _IOLBF, 0);
    cl_platform_id platform;
    cl_device_id device;
    if (argc != 2 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return EXIT_NO_DEVICE;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    const char *source = text;
    size_t length = fread(text, 1, sizeof text - 1, stdin);
    cl_program program = clCreateProgramWithSource(context, 1, &source, &length, NULL);
    cl_int status = clBuildProgram(program, 1, &device, argv[1], NULL, NULL);
    if (status != CL_SUCCESS) {
        text[0] = '\0';
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        printf("the build failed:\n%s\nclBuildProgram returned %d\n", text, status);
        return EXIT_BAD_SOURCE;
    }
    return EXIT_SUCCESS;
}
