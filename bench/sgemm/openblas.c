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
    void *a, *b, *c;
} host_matrices;

static cl_int open_openblas(const match *product, void **state) {
    mcl_runtime *rt = product->rt;
    if (!(rt->device.type & CL_DEVICE_TYPE_CPU))
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device is not the CPU");
    MCL_TRY(match_require_plain(product));
    const char *library = product->openblas_path ? product->openblas_path : "libopenblas.so.0";
    if (contender_load(library, "scipy_cblas_sgemm", &sgemm) != CL_SUCCESS && /* as on PyPI */
        contender_load(library, "cblas_sgemm", &sgemm) != CL_SUCCESS)
        return product->openblas_path ? MCL_ERROR_IO : MCL_ERROR_UNSUPPORTED;
    host_matrices *host = mcl_scope_alloc(rt->scope, 1, sizeof *host);
    if (!host)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY(contender_download(product, 'A', &host->a));
    MCL_TRY(contender_download(product, 'B', &host->b));
    *state = host;
    return contender_download(product, 'C', &host->c);
}

static cl_int multiply(const match *product, void *state) {
    const host_matrices *host = state;
    const mcl_gemm_args *args = &product->args;
    for (size_t i = 0; i < args->batch; i++)
        sgemm(ROW_MAJOR, NO_TRANSPOSE + args->trans_a, NO_TRANSPOSE + args->trans_b, product->m,
              product->n, product->k, 1, (float *)host->a + i * args->m * args->k, product->lda,
              (float *)host->b + i * args->k * args->n, product->ldb, 0,
              (float *)host->c + i * args->m * args->n, product->n);
    return CL_SUCCESS;
}

static cl_int collect(const match *product, void *state) {
    return contender_upload_c(product, ((const host_matrices *)state)->c);
}

const contender openblas_contender = {"openblas", open_openblas, multiply, collect};
