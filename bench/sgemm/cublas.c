/* cuBLAS on the first CUDA device, in plain float32: no TF32, so no tensor cores. */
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
    DEFAULT_MATH = 0
};

static struct {
    void *handle;
    int (*create)(void **handle);
    int (*set_math_mode)(void *handle, int mode);
    int (*sgemm)(void *handle, int trans_a, int trans_b, int m, int n, int k, const float *alpha,
                 const void *a, int lda, const void *b, int ldb, const float *beta, void *c,
                 int ldc);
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

static cl_int mirror(mcl_runtime *rt, cl_mem buffer, size_t count, void **memory) {
    float *host;
    MCL_TRY(contender_download(rt, buffer, count, &host));
    TRY_CUDA(cuda.allocate(memory, count * sizeof(float)));
    MCL_TRY(mcl_scope_own(rt->scope, *memory, release));
    TRY_CUDA(cuda.copy(*memory, host, count * sizeof(float)));
    return CL_SUCCESS;
}

static cl_int open_cublas(const match *product, void **state) {
    const mcl_sgemm_args *args = &product->args;
    mcl_runtime *rt = product->rt;
    if (!strstr(rt->device.vendor, "NVIDIA"))
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device is not NVIDIA's");
    if (!cuda.handle)
        MCL_TRY(start());
    device_matrices *device = mcl_scope_alloc(rt->scope, 1, sizeof *device);
    if (!device)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY(mirror(rt, args->a.buffer, args->m * args->k, &device->a));
    MCL_TRY(mirror(rt, args->b.buffer, args->k * args->n, &device->b));
    *state = device;
    return mirror(rt, args->c.buffer, args->m * args->n, &device->c);
}

/* cuBLAS is column-major, so it computes C' = B' A'. */
static cl_int multiply(const match *product, void *state) {
    const device_matrices *device = state;
    const float one = 1, zero = 0;
    TRY_CUDA(cuda.sgemm(cuda.handle, product->args.trans_b, product->args.trans_a, product->n,
                        product->m, product->k, &one, device->b, product->ldb, device->a,
                        product->lda, &zero, device->c, product->n));
    TRY_CUDA(cuda.synchronize());
    return CL_SUCCESS;
}

static cl_int collect(const match *product, void *state) {
    const size_t count = product->args.m * product->args.n;
    float *host = mcl_scope_alloc(product->rt->scope, count, sizeof *host);
    if (!host)
        return CL_OUT_OF_HOST_MEMORY;
    TRY_CUDA(cuda.copy(host, ((const device_matrices *)state)->c, count * sizeof *host));
    return contender_upload_c(product, host);
}

const contender cublas_contender = {"cublas", open_cublas, multiply, collect};
