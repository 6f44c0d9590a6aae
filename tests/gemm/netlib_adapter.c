/* Fortran's SGEMM over malicl::gemm, for Netlib's tester to call in place of its BLAS.
 * ADAPTER_KERNEL picks the kernel. To show that the tester does call it, it prints how many
 * products it computed, and ADAPTER_SPOIL makes it compute them wrongly. */
#include <malicl/gemm.h>
#include <stdlib.h>
#include <string.h>

void xerbla_(const char *routine, const int *argument, size_t routine_length);
void sgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
            const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
            const float *beta, float *c, const int *ldc);

static mcl_runtime *rt;
static mcl_gemm_plan *plan;
static unsigned long products;

static void finish(void) {
    printf("malicl computed %lu products\n", products);
    mcl_runtime_destroy(rt);
}

static cl_int start(void) {
    const char *name = getenv("ADAPTER_KERNEL");
    mcl_gemm_desc desc = {.no_tuning = true};
    while (name && mcl_gemm_kernel_name(desc.kernel) &&
           strcmp(name, mcl_gemm_kernel_name(desc.kernel)) != 0)
        desc.kernel++;
    MCL_TRY(mcl_runtime_create(NULL, &rt));
    atexit(finish);
    return mcl_gemm_plan_create(rt, &desc, &plan);
}

static size_t bytes(int rows, int cols, int ld) {
    return rows && cols ? (size_t)(ld * (cols - 1) + rows) * sizeof(float) : 0;
}

static cl_int upload(mcl_runtime *call, const float *data, int rows, int cols, int ld,
                     mcl_gemm_matrix *matrix) {
    matrix->ld = (size_t)ld;
    return mcl_buffer_create(call, &(mcl_buffer_desc){.size = bytes(rows, cols, ld), .data = data},
                             &matrix->buffer);
}

static cl_int multiply(mcl_gemm_args args, const float *a, int lda, const float *b, int ldb,
                       float *c, int ldc) {
    const int m = (int)args.m, n = (int)args.n, k = (int)args.k;
    mcl_runtime *call;
    if (!rt)
        MCL_TRY(start());
    MCL_TRY(mcl_runtime_nest(rt, &call));
    MCL_TRY(upload(call, a, args.trans_a ? k : m, args.trans_a ? m : k, lda, &args.a));
    MCL_TRY(upload(call, b, args.trans_b ? n : k, args.trans_b ? k : n, ldb, &args.b));
    MCL_TRY(upload(call, c, m, n, ldc, &args.c));
    MCL_TRY(mcl_gemm_enqueue(plan, &args));
    if (bytes(m, n, ldc))
        MCL_TRY_CL(clEnqueueReadBuffer(rt->queue, args.c.buffer, CL_TRUE, 0, bytes(m, n, ldc), c, 0,
                                       NULL, NULL));
    mcl_runtime_destroy(call);
    products++;
    return CL_SUCCESS;
}

void sgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
            const float *alpha, const float *a, const int *lda, const float *b, const int *ldb,
            const float *beta, float *c, const int *ldc) {
    const bool ta = *trans_a != 'N', tb = *trans_b != 'N';
    /* Fortran reports a bad argument by its position. */
    const bool bad[] = {[1] = !strchr("NTC", *trans_a),
                        [2] = !strchr("NTC", *trans_b),
                        [3] = *m < 0,
                        [4] = *n < 0,
                        [5] = *k < 0,
                        [8] = *lda < 1 || *lda < (ta ? *k : *m),
                        [10] = *ldb < 1 || *ldb < (tb ? *n : *k),
                        [13] = *ldc < 1 || *ldc < *m};
    for (int position = 1; position < (int)MCL_COUNT(bad); position++) {
        if (bad[position]) {
            xerbla_("SGEMM ", &position, 6);
            return;
        }
    }
    const mcl_gemm_args args = {
        .m = (size_t)*m,
        .n = (size_t)*n,
        .k = *alpha == 0 && *beta == 0 ? 0 : (size_t)*k, /* BLAS's way to clear C */
        .column_major = true,
        .trans_a = ta,
        .trans_b = tb,
        .alpha = getenv("ADAPTER_SPOIL") ? *alpha * 1.01F : *alpha,
        .beta = *beta};
    if (multiply(args, a, *lda, b, *ldb, c, *ldc) != CL_SUCCESS) {
        fprintf(stderr, "%s\n", mcl_error_message());
        exit(1);
    }
}
