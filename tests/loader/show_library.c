/* Makes plain OpenCL calls through malicl::loader, and prints what that tried. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <malicl/loader.h>
#include <stdio.h>

int main(void) {
    cl_platform_id platform;
    char name[256];
    cl_int status = clGetPlatformIDs(1, &platform, NULL);
    if (status == CL_SUCCESS)
        status = clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (status == CL_SUCCESS)
        printf("platform %s\n", name);
    else
        printf("status %d\n", status);

    size_t count;
    const mcl_loader_attempt *attempts = mcl_loader_get_attempts(&count);
    for (const mcl_loader_attempt *a = attempts; a < attempts + count; a++)
        if (a->path)
            printf("%s %s platforms=%u gpus=%u\n", a->chosen ? "chose" : "passed", a->name,
                   a->platforms, a->gpus);
        else
            printf("failed %s: %s\n", a->name, a->error);
    if (mcl_loader_error())
        printf("error %s\n", mcl_loader_error());
    return 0;
}
