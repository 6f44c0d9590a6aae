#include "contender.h"

#include <stdlib.h>
#include <string.h>

#define LIBRARY "libclblast.so.1"
enum {
    ROW_MAJOR = 101,
    NO_TRANSPOSE = 111,
    SINGLE_PRECISION = 32,
    MAX_PARAMETERS = 32
};

static int (*sgemm)(int layout, int trans_a, int trans_b, size_t m, size_t n, size_t k, float alpha,
                    cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb,
                    float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue *queue,
                    cl_event *event);

static int (*sgemm_batched)(int layout, int trans_a, int trans_b, size_t m, size_t n, size_t k,
                            float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride,
                            cl_mem b, size_t b_offset, size_t ldb, size_t b_stride, float beta,
                            cl_mem c, size_t c_offset, size_t ldc, size_t c_stride, size_t batch,
                            cl_command_queue *queue, cl_event *event);

/* Gives its Xgemm or XgemmDirect kernel the parameters in a text such as "KWG=32 KWI=2 ...". */
static cl_int override_parameters(cl_device_id device, const char *text) {
    int (*override)(cl_device_id, const char *, int, size_t, const char **, const size_t *);
    char names[MAX_PARAMETERS][32];
    const char *pointers[MAX_PARAMETERS];
    size_t values[MAX_PARAMETERS], count = 0;
    const char *kernel = strstr(text, "WGD=") ? "XgemmDirect" : "Xgemm";
    MCL_TRY(contender_load(LIBRARY, "CLBlastOverrideParameters", &override));
    for (int used; count < MAX_PARAMETERS &&
                   sscanf(text, " %31[A-Z_]=%9zu%n", names[count], &values[count], &used) == 2;
         text += used) {
        pointers[count] = names[count];
        count += strcmp(names[count], "PRECISION") != 0;
    }
    const int status = override(device, kernel, SINGLE_PRECISION, count, pointers, values);
    return status ? MCL_FAIL(CL_INVALID_VALUE, "CLBlast refuses the parameters: error %d", status)
                  : CL_SUCCESS;
}

static cl_int open_clblast(const match *product, void **state) {
    (void)state;
    MCL_TRY(match_require_plain(product));
    MCL_TRY(contender_load(LIBRARY, "CLBlastSgemm", &sgemm));
    MCL_TRY(contender_load(LIBRARY, "CLBlastSgemmStridedBatched", &sgemm_batched));
    return product->clblast_parameters
               ? override_parameters(product->rt->device.id, product->clblast_parameters)
               : CL_SUCCESS;
}

static cl_int multiply(const match *product, void *state) {
    const mcl_gemm_args *args = &product->args;
    (void)state;
    const int trans_a = NO_TRANSPOSE + args->trans_a, trans_b = NO_TRANSPOSE + args->trans_b;
    const size_t m = args->m, n = args->n, k = args->k;
    const size_t lda = (size_t)product->lda, ldb = (size_t)product->ldb;
    cl_command_queue *queue = &product->rt->queue;
    const int status = args->batch > 1
                           ? sgemm_batched(ROW_MAJOR, trans_a, trans_b, m, n, k, 1, args->a.buffer,
                                           0, lda, m * k, args->b.buffer, 0, ldb, k * n, 0,
                                           args->c.buffer, 0, n, m * n, args->batch, queue, NULL)
                           : sgemm(ROW_MAJOR, trans_a, trans_b, m, n, k, 1, args->a.buffer, 0, lda,
                                   args->b.buffer, 0, ldb, 0, args->c.buffer, 0, n, queue, NULL);
    MCL_TRY(mcl_error_check(status, "CLBlastSgemm"));
    return mcl_error_check(clFinish(product->rt->queue), "clFinish");
}

const contender clblast_contender = {"clblast", open_clblast, multiply, NULL};
