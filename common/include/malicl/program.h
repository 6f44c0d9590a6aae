/* Building programs and kernels. A program is compiled once, and is then loaded from a cache on
 * disk. */
#ifndef MALICL_PROGRAM_H
#define MALICL_PROGRAM_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

#define MCL_PROGRAM_MAX_FILE_SIZE ((size_t)64 << 20) /* the most bytes in a .cl file */

/* What a build did. */
typedef struct mcl_build_report {
    bool from_cache;
    double compile_ms; /* the time spent compiling, or loading from the cache */
    const char *log;   /* the compiler's whole log, or NULL if it has none; the runtime owns it */
} mcl_build_report;

/* What to build, and how. */
typedef struct mcl_program_desc {
    const char *source;       /* the OpenCL C text; give either this or `path` */
    const char *path;         /* a file that holds the text */
    const char *options;      /* options for the compiler */
    bool no_cache;            /* neither read nor write the cache for this program */
    mcl_build_report *report; /* optional; it is filled even if the build fails */
} mcl_program_desc;

/* Builds a program that `rt` owns. If the compiler rejects it, the message holds the build log.
 *
 * Source that includes other files is never cached, since those files may change. Nor is a program
 * that is built with -cl-kernel-arg-info, since a binary need not keep that information.
 * MALICL_CHECK=1 adds that option to every build. */
cl_int mcl_program_create(mcl_runtime *rt, const mcl_program_desc *desc, cl_program *program);

/* Which kernel to create, and from what. */
typedef struct mcl_kernel_desc {
    const char *name;
    cl_program program; /* a built program; give either this or the next three */
    const char *source;
    const char *path;
    const char *options;
} mcl_kernel_desc;

/* Creates a kernel that `rt` owns. If `program` is NULL, the call first builds one as
 * mcl_program_create does. */
cl_int mcl_kernel_create(mcl_runtime *rt, const mcl_kernel_desc *desc, cl_kernel *kernel);

/* Names the later launches of this kernel object in a trace and in its report. The text is copied,
 * and NULL removes the label. A recorded launch has a kernel of its own, so label that one. Outside
 * `malicl trace` the call does nothing. */
void mcl_kernel_set_label(const mcl_runtime *rt, cl_kernel kernel, const char *label);

/* The tracer gives a `void (cl_kernel, const char *label)` of this name to a program that calls
 * clGetExtensionFunctionAddressForPlatform. No driver has it. */
#define MCL_LABEL_FUNCTION "clSetKernelLabelMALICL"

MCL_END_DECLS

#endif
