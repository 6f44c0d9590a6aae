/* Programs and kernels, compiled once and then loaded from the on-disk cache. */
#ifndef MALICL_PROGRAM_H
#define MALICL_PROGRAM_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

#define MCL_PROGRAM_MAX_FILE_SIZE ((size_t)64 << 20) /* bytes in a .cl file */

/* What a build did. */
typedef struct mcl_build_report {
    bool from_cache;
    double compile_ms; /* compiling, or loading from the cache */
    const char *log;   /* the compiler's whole log, or NULL if it has none; the runtime owns it */
    void *reserved[4];
} mcl_build_report;

typedef struct mcl_program_desc {
    const char *source;       /* OpenCL C text, or else... */
    const char *path;         /* ...a file that holds it */
    const char *options;      /* for the compiler */
    bool no_cache;            /* neither read nor write the cache for this program */
    mcl_build_report *report; /* optional; filled after a failed build too */
    void *reserved[4];
} mcl_program_desc;

/* Builds a program that `rt` owns. If the compiler rejects it, the message holds the build log.
 * Source that includes other files is always compiled, since those files may have changed.
 * So is a program with -cl-kernel-arg-info, which a binary need not honour. */
cl_int mcl_program_create(mcl_runtime *rt, const mcl_program_desc *desc, cl_program *program);

typedef struct mcl_kernel_desc {
    const char *name;
    cl_program program; /* a built program, or else these three, as in mcl_program_desc: */
    const char *source;
    const char *path;
    const char *options;
    void *reserved[4];
} mcl_kernel_desc;

/* Makes a kernel that `rt` owns, building its program first if need be. */
cl_int mcl_kernel_create(mcl_runtime *rt, const mcl_kernel_desc *desc, cl_kernel *kernel);

MCL_END_DECLS

#endif
