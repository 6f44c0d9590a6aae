/* cuBLAS on the first CUDA device, without tensor cores: plain float32, or fp16 with half sums. */
#include "contender.h"

#include <stdlib.h>
#include <string.h>

#define DRIVER "libcuda.so.1"
#define TRY_CUDA(call)                                                                             \
    do {                                                                                           \
        const int cuda_status = (call);                                                            \
        if (cuda_status)                                                                           \
            return MCL_FAIL(CL_OUT_OF_RESOURCES, "%s failed with %d", #call, cuda_status);         \
    } while (0)

enum {
    DEFAULT_MATH = 0,
    DEFAULT_ALGORITHM = -1,
    REAL_16F = 2,
    COMPUTE_16F_PEDANTIC = 65
};

static struct {
    void *handle;
    int (*create)(void **handle);
    int (*set_math_mode)(void *handle, int mode);
    int (*sgemm)(void *handle, int trans_a, int trans_b, int m, int n, int k, const float *alpha,
                 const void *a, int lda, const void *b, int ldb, const float *beta, void *c,
                 int ldc);
    int (*sgemm_batched)(void *handle, int trans_a, int trans_b, int m, int n, int k,
                         const float *alpha, const void *a, int lda, long long a_stride,
                         const void *b, int ldb, long long b_stride, const float *beta, void *c,
                         int ldc, long long c_stride, int batch);
    int (*gemm)(void *handle, int trans_a, int trans_b, int m, int n, int k, const void *alpha,
                const void *a, int a_type, int lda, const void *b, int b_type, int ldb,
                const void *beta, void *c, int c_type, int ldc, int compute_type, int algorithm);
    int (*allocate)(void **memory, size_t size);
    int (*release)(void *memory);
    int (*copy)(void *to, const void *from, size_t size);
    int (*synchronize)(void);
} cuda;

typedef struct device_matrices {
    void *a, *b, *c;
} device_matrices;

static cl_int start(void) {
    const char *library = "libcublas.so.13";
    if (contender_load(library, "cublasCreate_v2", &cuda.create) != CL_SUCCESS)
        library = "libcublas.so.12";
    MCL_TRY(contender_load(library, "cublasCreate_v2", &cuda.create));
    MCL_TRY(contender_load(library, "cublasSetMathMode", &cuda.set_math_mode));
    MCL_TRY(contender_load(library, "cublasSgemm_v2", &cuda.sgemm));
    MCL_TRY(contender_load(library, "cublasSgemmStridedBatched", &cuda.sgemm_batched));
    MCL_TRY(contender_load(library, "cublasGemmEx", &cuda.gemm));
    MCL_TRY(contender_load(DRIVER, "cuMemAlloc_v2", &cuda.allocate));
    MCL_TRY(contender_load(DRIVER, "cuMemFree_v2", &cuda.release));
    MCL_TRY(contender_load(DRIVER, "cuMemcpy", &cuda.copy));
    MCL_TRY(contender_load(DRIVER, "cuCtxSynchronize", &cuda.synchronize));
    TRY_CUDA(cuda.create(&cuda.handle));
    TRY_CUDA(cuda.set_math_mode(cuda.handle, DEFAULT_MATH));
    return CL_SUCCESS;
}

static void release(void *memory) {
    cuda.release(memory);
}

static cl_int mirror(const match *product, char name, void **memory) {
    void *host;
    MCL_TRY(contender_download(product, name, &host));
    TRY_CUDA(cuda.allocate(memory, match_size(product, name)));
    MCL_TRY(mcl_scope_own(product->rt->scope, *memory, release));
    TRY_CUDA(cuda.copy(*memory, host, match_size(product, name)));
    return CL_SUCCESS;
}

static cl_int open_cublas(const match *product, void **state) {
    const mcl_gemm_args *args = &product->args;
    mcl_runtime *rt = product->rt;
    if (!strstr(rt->device.vendor, "NVIDIA"))
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device is not NVIDIA's");
    if (!args->half_sums || args->batch > 1 || args->activation)
        MCL_TRY(match_require_plain(product));
    if (!cuda.handle)
        MCL_TRY(start());
    device_matrices *device = mcl_scope_alloc(rt->scope, 1, sizeof *device);
    if (!device)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY(mirror(product, 'A', &device->a));
    MCL_TRY(mirror(product, 'B', &device->b));
    *state = device;
    return mirror(product, 'C', &device->c);
}

/* cuBLAS is column-major, so it computes C' = B' A'. */
static cl_int multiply(const match *product, void *state) {
    const device_matrices *device = state;
    const mcl_gemm_args *args = &product->args;
    const int m = product->m, n = product->n, k = product->k, lda = product->lda,
              ldb = product->ldb;
    const float one = 1, zero = 0;
    const cl_half half_one = 0x3C00, half_zero = 0;
    if (args->half_sums)
        TRY_CUDA(cuda.gemm(cuda.handle, args->trans_b, args->trans_a, n, m, k, &half_one, device->b,
                           REAL_16F, ldb, device->a, REAL_16F, lda, &half_zero, device->c, REAL_16F,
                           n, COMPUTE_16F_PEDANTIC, DEFAULT_ALGORITHM));
    else if (args->batch > 1)
        TRY_CUDA(cuda.sgemm_batched(cuda.handle, args->trans_b, args->trans_a, n, m, k, &one,
                                    device->b, ldb, (long long)k * n, device->a, lda,
                                    (long long)m * k, &zero, device->c, n, (long long)m * n,
                                    (int)args->batch));
    else
        TRY_CUDA(cuda.sgemm(cuda.handle, args->trans_b, args->trans_a, n, m, k, &one, device->b,
                            ldb, device->a, lda, &zero, device->c, n));
    TRY_CUDA(cuda.synchronize());
    return CL_SUCCESS;
}

static cl_int collect(const match *product, void *state) {
    void *host = mcl_scope_alloc(product->rt->scope, match_size(product, 'C'), 1);
    if (!host)
        return CL_OUT_OF_HOST_MEMORY;
    TRY_CUDA(cuda.copy(host, ((const device_matrices *)state)->c, match_size(product, 'C')));
    return contender_upload_c(product, host);
}

const contender cublas_contender = {"cublas", open_cublas, multiply, collect};
