/* Builds programs one after another, so that Mesa prints what its compiler made of each kernel.
 * Under emulation the first build takes seconds, and the later ones a small part of that.
 *
 * Usage: build_kernels SECONDS <REQUESTS
 *
 * A request is a folder to work in, the build options and the source, each ended by a zero byte.
 * SECONDS is the CPU time that one build may take. The first build that fails ends the program.
 */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    EXIT_NO_DEVICE = 3,
    EXIT_BAD_SOURCE = 4
};

static bool read_text(char **text) {
    size_t room = 0;
    free(*text);
    *text = NULL;
    return getdelim(text, &room, '\0', stdin) > 0;
}

static bool build(cl_context context, cl_device_id device, const char *options,
                  const char *source) {
    static char log[1 << 20];
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    const cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        printf("the build failed:\n%s\nclBuildProgram returned %d\n", log, status);
    }
    clReleaseProgram(program);
    return status == CL_SUCCESS;
}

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
    const struct itimerval limit = {.it_value.tv_sec = strtol(argv[1], NULL, 10)};

    static char *folder, *options, *source;
    while (read_text(&folder) && read_text(&options) && read_text(&source)) {
        if (chdir(folder) != 0) {
            perror(folder);
            return EXIT_FAILURE;
        }
        setitimer(ITIMER_PROF, &limit, NULL);
        if (!build(context, device, options, source))
            return EXIT_BAD_SOURCE;
        puts("\nbuild_kernels: built");
    }
    return EXIT_SUCCESS;
}
