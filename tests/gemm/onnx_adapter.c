/* QLinearMatMul over malicl::gemm, for test_gemm_onnx.py to call. */
#include <malicl/gemm.h>

/* `sizes` is the batch, m, n and k. The other arrays have an entry for each of A, B and C, which
 * are dense and row-major. Returns NULL, or the message of an error. */
const char *qlinear_matmul(const int32_t sizes[4], const int32_t types[3], void *const data[3],
                           const int32_t zeros[3], const float scales[3], const void *b_zeros,
                           const float *b_scales);

static cl_int upload(mcl_runtime *rt, const void *data, size_t size, cl_mem *buffer) {
    return data ? mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size, .data = data}, buffer)
                : CL_SUCCESS;
}

static cl_int multiply(mcl_runtime *rt, mcl_gemm_args *x, void *const data[3], const void *b_zeros,
                       const float *b_scales) {
    const size_t c_size = x->batch * x->m * x->n;
    mcl_gemm_plan *plan;
    MCL_TRY(mcl_gemm_plan_create(rt, &(mcl_gemm_desc){.no_tuning = true}, &plan));
    MCL_TRY(upload(rt, data[0], x->batch * x->m * x->k, &x->a.buffer));
    MCL_TRY(upload(rt, data[1], x->k * x->n, &x->b.buffer));
    MCL_TRY(upload(rt, data[2], c_size, &x->c.buffer));
    MCL_TRY(upload(rt, b_zeros, x->n, &x->quantization.b_zeros.buffer));
    MCL_TRY(upload(rt, b_scales, x->n * sizeof *b_scales, &x->quantization.b_scales.buffer));
    MCL_TRY(mcl_gemm_enqueue(plan, x));
    MCL_TRY_CL(
        clEnqueueReadBuffer(rt->queue, x->c.buffer, CL_TRUE, 0, c_size, data[2], 0, NULL, NULL));
    return CL_SUCCESS;
}

const char *qlinear_matmul(const int32_t sizes[4], const int32_t types[3], void *const data[3],
                           const int32_t zeros[3], const float scales[3], const void *b_zeros,
                           const float *b_scales) {
    mcl_gemm_args args = {.batch = (size_t)sizes[0],
                          .m = (size_t)sizes[1],
                          .n = (size_t)sizes[2],
                          .k = (size_t)sizes[3],
                          .a.type = (mcl_type)types[0],
                          .b = {.type = (mcl_type)types[1], .shared = true},
                          .c.type = (mcl_type)types[2],
                          .quantization = {zeros[0], zeros[1], zeros[2], scales[0], scales[1],
                                           scales[2], .b_zeros.type = (mcl_type)types[1]}};
    mcl_runtime *rt;
    cl_int status = mcl_runtime_create(NULL, &rt);
    if (status == CL_SUCCESS)
        status = multiply(rt, &args, data, b_zeros, b_scales);
    mcl_runtime_destroy(rt);
    return status == CL_SUCCESS ? NULL : mcl_error_message();
}
