/* Finds OpenCL when the program runs, so that one binary starts on every board.
 *
 * Link malicl::loader in place of libOpenCL, and make plain cl* calls. You need the functions below
 * only to tell a user what went wrong. The first cl* call tries these libraries in turn:
 *   1. an OpenCL library that the process has already, through LD_PRELOAD or another library;
 *   2. the ICD loader, libOpenCL.so.1 or libOpenCL.so;
 *   3. Arm's driver: libmali.so.1, libmali.so.0, libmali.so, libMali.so and libGLES_mali.so.
 * The loader keeps the first that shows a GPU. If none does, it keeps the first that has a
 * platform. If the variable MALICL_OPENCL_LIBRARY names a library, it tries only that one.
 *
 * If no library loads, clGetPlatformIDs returns CL_PLATFORM_NOT_FOUND_KHR (-1001). If the library
 * lacks a call, or the call is newer than the platform, it fails with CL_INVALID_OPERATION. */
#ifndef MALICL_LOADER_H
#define MALICL_LOADER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the loader found when it tried one library. */
typedef struct mcl_loader_attempt {
    const char *name;         /* the name that was given to dlopen */
    const char *path;         /* the file that was loaded, or NULL */
    const char *error;        /* if `path` is NULL, why the library did not load */
    int status;               /* what its clGetPlatformIDs returned */
    unsigned platforms, gpus; /* how many it showed */
    bool chosen;              /* whether the program's calls go to it */
} mcl_loader_attempt;

/* Returns the libraries that were tried, in order, and stores their number in `count`. It loads
 * OpenCL if no call has done so yet. The array and its texts last as long as the process. */
const mcl_loader_attempt *mcl_loader_get_attempts(size_t *count);

/* Returns why no library is in use, or NULL if one is. The text lasts as long as the process. */
const char *mcl_loader_error(void);

#ifdef __cplusplus
}
#endif

#endif
