/* OpenBLAS, when the OpenCL device is the CPU. Both then use every core. */
#include "contender.h"

enum {
    ROW_MAJOR = 101,
    NO_TRANSPOSE = 111
};

static void (*sgemm)(int layout, int trans_a, int trans_b, int m, int n, int k, float alpha,
                     const float *a, int lda, const float *b, int ldb, float beta, float *c,
                     int ldc);

typedef struct host_matrices {
    float *a, *b, *c;
} host_matrices;

static cl_int open_openblas(const match *product, void **state) {
    const mcl_sgemm_args *args = &product->args;
    mcl_runtime *rt = product->rt;
    if (!(rt->device.type & CL_DEVICE_TYPE_CPU))
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device is not the CPU");
    MCL_TRY(contender_load("libopenblas.so.0", "cblas_sgemm", &sgemm));
    host_matrices *host = mcl_scope_alloc(rt->scope, 1, sizeof *host);
    if (!host)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY(contender_download(rt, args->a.buffer, args->m * args->k, &host->a));
    MCL_TRY(contender_download(rt, args->b.buffer, args->k * args->n, &host->b));
    *state = host;
    return contender_download(rt, args->c.buffer, args->m * args->n, &host->c);
}

static cl_int multiply(const match *product, void *state) {
    const host_matrices *host = state;
    sgemm(ROW_MAJOR, NO_TRANSPOSE + product->args.trans_a, NO_TRANSPOSE + product->args.trans_b,
          product->m, product->n, product->k, 1, host->a, product->lda, host->b, product->ldb, 0,
          host->c, product->n);
    return CL_SUCCESS;
}

static cl_int collect(const match *product, void *state) {
    return contender_upload_c(product, ((const host_matrices *)state)->c);
}

const contender openblas_contender = {"openblas", open_openblas, multiply, collect};
