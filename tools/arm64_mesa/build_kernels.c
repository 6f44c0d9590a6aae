/* Builds programs one after another, so that Mesa prints what its compiler made of each kernel.
 * Under emulation the first build takes seconds, and the later ones a small part of that.
 *
 * Usage: build_kernels <REQUESTS
 *
 * A request is a folder to work in, the build options and the source, each ended by a zero byte.
 * The first build that fails ends the program. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool read_text(char **text) {
    size_t room = 0;
    free(*text);
    *text = NULL;
    return getdelim(text, &room, '\0', stdin) > 0;
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
        fputs("there is no OpenCL device\n", stderr);
        return EXIT_FAILURE;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);

    static char *folder, *options, *source;
    while (read_text(&folder) && read_text(&options) && read_text(&source)) {
        if (chdir(folder) != 0) {
            perror(folder);
            return EXIT_FAILURE;
        }
        const char *text = source;
        cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
        if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS)
            return EXIT_FAILURE;
        clReleaseProgram(program);
    }
    return EXIT_SUCCESS;
}
