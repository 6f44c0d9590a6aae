/* Builds a program, so that Mesa prints what its compiler made of each kernel.
 * It runs on arm64 over a shim in place of the GPU's kernel driver, where nothing can execute.
 *
 * Usage: build_kernels OPTIONS <SOURCE
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_NO_DEVICE = 3,
    EXIT_BAD_SOURCE = 4
};

/* Holds the source, whose size the caller has checked, and later the build log. */
static char text[(16 << 20) + 1];

/* Takes the place of libdrm's function. Mesa waits on a fence after it uploads a program's constant
 * tables, and crashes because the shim gives it no descriptor for one. Any descriptor will do. */
int drmSyncobjExportSyncFile(int device, unsigned handle, int *sync_file);

int drmSyncobjExportSyncFile(int device, unsigned handle, int *sync_file) {
    (void)device;
    (void)handle;
    *sync_file = dup(STDIN_FILENO);
    return 0;
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_device_id device;
    if (argc != 2 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS)
        return EXIT_NO_DEVICE;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    const char *source = text;
    size_t length = fread(text, 1, sizeof text - 1, stdin);
    cl_program program = clCreateProgramWithSource(context, 1, &source, &length, NULL);
    cl_int status = clBuildProgram(program, 1, &device, argv[1], NULL, NULL);
    if (status != CL_SUCCESS) {
        text[0] = '\0';
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        printf("%s\nclBuildProgram returned %d\n", text, status);
        return EXIT_BAD_SOURCE;
    }
    return EXIT_SUCCESS;
}
