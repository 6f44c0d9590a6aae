/* PoCL, opened directly: the loader has been told to see only this driver. */
#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>

back_end backend;

static void load(void) {
    const char *name = getenv("FAKE_MALI_BACKEND");
    void *library = dlopen(name && *name ? name : "libpocl.so.2", RTLD_LAZY);
    void *(*find)(const char *);
    cl_int (*list_platforms)(cl_uint, cl_platform_id *, cl_uint *);
    if (!library)
        return;
    *(void **)&find = dlsym(library, "clGetExtensionFunctionAddress");
    *(void **)&list_platforms = find("clIcdGetPlatformIDsKHR");

    cl_platform_id platform;
    if (list_platforms(1, &platform, NULL) != CL_SUCCESS)
        return;
    const cl_icd_dispatch *cl = platform->dispatch;
    if (cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &backend.device, NULL) != CL_SUCCESS)
        return;
    backend.context = cl->clCreateContext(NULL, 1, &backend.device, NULL, NULL, NULL);
    backend.cl = backend.context ? cl : NULL;
}

void backend_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
}
