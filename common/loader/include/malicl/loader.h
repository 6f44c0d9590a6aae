/* Finds OpenCL at run time, so that one binary starts on every driver stack.
 *
 * Link malicl::loader in place of libOpenCL and make plain cl* calls: nothing here has to be
 * called. The first call tries these in turn, and keeps the first that shows a GPU, or else the
 * best one:
 *   1. an OpenCL that the process has already, through LD_PRELOAD or another library;
 *   2. the ICD loader, libOpenCL;
 *   3. Arm's driver itself, libmali or libGLES_mali.
 * If MALICL_OPENCL_LIBRARY names a library, only that one is tried.
 *
 * With no library, clGetPlatformIDs returns CL_PLATFORM_NOT_FOUND_KHR (-1001). A call that the
 * library lacks, or that is newer than its object's platform, fails with CL_INVALID_OPERATION. */
#ifndef MALICL_LOADER_H
#define MALICL_LOADER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mcl_loader_attempt {
    const char *name;  /* as given to dlopen */
    const char *path;  /* the file that was loaded, or else NULL and... */
    const char *error; /* ...why not */
    int status;        /* of its clGetPlatformIDs */
    unsigned platforms, gpus;
    bool chosen;
    void *reserved[4];
} mcl_loader_attempt;

/* The libraries that were tried, in order, after loading OpenCL if no call has yet.
 * The array and its texts last as long as the process. */
const mcl_loader_attempt *mcl_loader_get_attempts(size_t *count);

/* Why no library is in use, or NULL if one is. The text lasts as long as the process. */
const char *mcl_loader_error(void);

#ifdef __cplusplus
}
#endif

#endif
