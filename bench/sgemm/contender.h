/* A library whose SGEMM is timed. The peers are loaded at run time, so none is needed to build. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include <malicl/sgemm.h>

/* One row-major product, C = op(A) op(B), with no padding. */
typedef struct match {
    mcl_runtime *rt; /* owns all that is made for this product */
    mcl_sgemm_args args;
    int m, n, k, lda, ldb;
    bool tuned;                     /* malicl may use its tuning file */
    const char *clblast_parameters; /* optional, as its tuner prints them */
} match;

typedef struct contender {
    const char *name;
    /* MCL_ERROR_UNSUPPORTED if it is not installed, or is not for this device. */
    cl_int (*open)(const match *product, void **state);
    /* Multiplies, and returns when C is complete. This is what is timed. */
    cl_int (*multiply)(const match *product, void *state);
    /* Optional: moves a result that is kept elsewhere into the product's C. */
    cl_int (*collect)(const match *product, void *state);
} contender;

extern const contender malicl_contender, clblast_contender, cublas_contender, openblas_contender;

/* Stores the address of a library's function in the function pointer at `function`. */
cl_int contender_load(const char *library, const char *name, void *function);

/* A host copy of a buffer's first `count` floats, which `rt` owns. */
cl_int contender_download(mcl_runtime *rt, cl_mem buffer, size_t count, float **values);

cl_int contender_upload_c(const match *product, const float *values);

#endif
