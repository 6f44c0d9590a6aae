/* A library whose matrix product is timed. The peers are loaded at run time, so none is needed to
 * build. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include <malicl/gemm.h>

/* One row-major product, C = op(A) op(B), or a batch of them, with no padding. */
typedef struct match {
    mcl_runtime *rt; /* owns all that is made for this product */
    mcl_gemm_args args;
    char name[96];
    int m, n, k, lda, ldb;
    bool tuned;                     /* malicl may use its tuning file */
    const char *parameters;         /* optional: malicl's kernel, as mcl_gemm_desc takes it */
    const char *clblast_parameters; /* optional, as its tuner prints them */
    const char *openblas_path;
} match;

/* The bytes of matrix 'A', 'B' or 'C', with its whole batch. */
size_t match_size(const match *product, char name);

/* Fails with MCL_ERROR_UNSUPPORTED unless the product is float32, with no bias or activation. */
cl_int match_require_plain(const match *product);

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

/* A host copy of matrix 'A', 'B' or 'C', which the product's runtime owns. */
cl_int contender_download(const match *product, char name, void **values);

cl_int contender_upload_c(const match *product, const void *values);

#endif
