/* OpenBLAS, when the OpenCL device is the CPU. Both then use every core. */
#include "contender.h"

enum {
    ROW_MAJOR = 101,
    NO_TRANSPOSE = 111
};

static void (*sgemm)(int layout, int trans_a, int trans_b, int m, int n, int k, float alpha,
                     const float *a, int lda, const float *b, int ldb, float beta, float *c,
                     int ldc);

static void (*sgemv)(int layout, int trans, int rows, int cols, float alpha, const float *a,
                     int lda, const float *x, int x_step, float beta, float *y, int y_step);

typedef struct host_matrices {
    void *a, *b, *c;
} host_matrices;

static cl_int open_openblas(const match *product, void **state) {
    mcl_runtime *rt = product->rt;
    if (!(rt->device.type & CL_DEVICE_TYPE_CPU))
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device is not the CPU");
    MCL_TRY(match_require_plain(product));
    const char *library = product->openblas_path ? product->openblas_path : "libopenblas.so.0";
    const bool from_pypi = contender_load(library, "scipy_cblas_sgemm", &sgemm) == CL_SUCCESS;
    if (!from_pypi && contender_load(library, "cblas_sgemm", &sgemm) != CL_SUCCESS)
        return product->openblas_path ? MCL_ERROR_IO : MCL_ERROR_UNSUPPORTED;
    MCL_TRY(contender_load(library, from_pypi ? "scipy_cblas_sgemv" : "cblas_sgemv", &sgemv));
    host_matrices *host = mcl_scope_alloc(rt->scope, 1, sizeof *host);
    if (!host)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY(contender_download(product, 'A', &host->a));
    MCL_TRY(contender_download(product, 'B', &host->b));
    *state = host;
    return contender_download(product, 'C', &host->c);
}

/* OpenBLAS is several times faster on a single row or column if it is asked for a vector. */
static void multiply_one(const match *product, const float *a, const float *b, float *c) {
    const int m = product->m, n = product->n, k = product->k;
    const bool trans_a = product->args.trans_a, trans_b = product->args.trans_b;
    if (n == 1)
        sgemv(ROW_MAJOR, NO_TRANSPOSE + trans_a, trans_a ? k : m, product->lda, 1, a, product->lda,
              b, 1, 0, c, 1);
    else if (m == 1)
        sgemv(ROW_MAJOR, NO_TRANSPOSE + !trans_b, trans_b ? n : k, product->ldb, 1, b, product->ldb,
              a, 1, 0, c, 1);
    else
        sgemm(ROW_MAJOR, NO_TRANSPOSE + trans_a, NO_TRANSPOSE + trans_b, m, n, k, 1, a,
              product->lda, b, product->ldb, 0, c, n);
}

static cl_int multiply(const match *product, void *state) {
    const host_matrices *host = state;
    const mcl_gemm_args *args = &product->args;
    for (size_t i = 0; i < args->batch; i++)
        multiply_one(product, (float *)host->a + i * args->m * args->k,
                     (float *)host->b + i * args->k * args->n,
                     (float *)host->c + i * args->m * args->n);
    return CL_SUCCESS;
}

static cl_int collect(const match *product, void *state) {
    return contender_upload_c(product, ((const host_matrices *)state)->c);
}

const contender openblas_contender = {"openblas", open_openblas, multiply, collect};
