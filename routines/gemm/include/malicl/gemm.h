/* Matrix products in float32, fp16 and 8-bit integers, on the caller's queue and buffers.
 *
 * For floating-point matrices a call computes
 *     C = activation(alpha * op(A) * op(B) + beta * C + bias)
 * where op() transposes a matrix or leaves it as it is. For 8-bit matrices it computes the exact
 *     sum = (op(A) - a_zero) * (op(B) - b_zero) + bias
 * and stores that as int32, or scales it to another type as mcl_gemm_quantization describes.
 *
 * A member that is set, and that the call would not use, is an error whose message names it. */
#ifndef MALICL_GEMM_H
#define MALICL_GEMM_H

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

/* The kernels index with 32 bits, so each matrix, with its whole batch, must end within this many
 * elements of the start of its buffer. */
#define MCL_GEMM_MAX_ELEMENTS ((size_t)INT32_MAX)

/* These combinations of types are allowed:
 *     A and B                 C                              bias
 *     F32                     F32                            F32
 *     F16                     F16 or F32                     F16 or F32
 *     I8 or U8, in any mix    I32, I8, U8, F16 or F32        I32
 * Every device takes all of them, whether or not it has fp16 arithmetic or dot products. */
typedef mcl_type mcl_gemm_type;
#define MCL_GEMM_F32 MCL_F32
#define MCL_GEMM_F16 MCL_F16
#define MCL_GEMM_I8 MCL_I8
#define MCL_GEMM_U8 MCL_U8
#define MCL_GEMM_I32 MCL_I32

/* A product takes these activations, though an I32 result takes neither GELU nor SiLU. */
typedef mcl_activation mcl_gemm_activation;
#define MCL_GEMM_IDENTITY MCL_IDENTITY
#define MCL_GEMM_RELU MCL_RELU
#define MCL_GEMM_CLAMP MCL_CLAMP
#define MCL_GEMM_GELU MCL_GELU
#define MCL_GEMM_SILU MCL_SILU

/* The ways to compute a product. Later releases may add more. */
typedef enum mcl_gemm_kernel {
    MCL_GEMM_AUTO,   /* the plan chooses, from the tuning file or else from the built-in table */
    MCL_GEMM_NAIVE,  /* each work-item computes one result */
    MCL_GEMM_TILE,   /* each work-item keeps a tile of results in registers */
    MCL_GEMM_PACKED, /* the same, from operands that are first copied into panels */
    MCL_GEMM_IMAGE,  /* the same, with B packed into an image */
    MCL_GEMM_THIN,   /* work-items share each sum, for matrix-vector products and their like */
    MCL_GEMM_LOCAL,  /* the operands go through local memory, which suits discrete GPUs */
    MCL_GEMM_BLOCK,  /* each work-item computes a cache-sized block, which suits CPUs */
    MCL_GEMM_STREAM  /* a CPU's way with a few rows or columns: it reads the long matrix in order */
} mcl_gemm_kernel;

/* Returns "auto", "naive", "tile" and so on, or NULL for a value past the last. */
const char *mcl_gemm_kernel_name(mcl_gemm_kernel kernel);

/* A plan owns compiled kernels and scratch memory, which it makes on first need and then reuses.
 * One plan serves every type and shape. While one thread is in a call on it, a call from another
 * fails with CL_INVALID_OPERATION. */
typedef struct mcl_gemm_plan mcl_gemm_plan;

/* A constant B, such as a layer's weights, already in the form that the kernel reads. */
typedef struct mcl_gemm_packed mcl_gemm_packed;

/* The options of a plan. */
typedef struct mcl_gemm_desc {
    mcl_gemm_kernel kernel;
    const char *tuning_path; /* default: the file that mcl_gemm_tuning_path names, if it exists */
    bool no_tuning;          /* use the built-in table alone */
    const char *parameters;  /* optional, for experiments: a text like mcl_gemm_choice's, which is
                                then used for every product */
} mcl_gemm_desc;

/* Offsets and strides count elements, not bytes. */
typedef struct mcl_gemm_matrix {
    cl_mem buffer;
    mcl_type type;
    bool shared;   /* every product of a batch uses this one matrix; for A and B only */
    size_t offset; /* of the first element */
    size_t ld;     /* from row to row as stored, or from column to column; default: no padding */
    size_t stride; /* from one matrix of a batch to the next; default: one follows the other */
} mcl_gemm_matrix;

/* One value for each of the n columns of C. Without a buffer, the vector is absent. */
typedef struct mcl_gemm_vector {
    cl_mem buffer;
    mcl_type type;
    size_t offset; /* elements before the first */
} mcl_gemm_vector;

/* How 8-bit numbers stand for real ones: real = scale * (stored - zero), as in ONNX's
 * QLinearMatMul. An I32 result uses the zero points of A and B, and no scale. Any other result is
 *     y = activation(a_scale * b_scale * sum)
 * which F32 and F16 store as it is. I8 and U8 store round(y / c_scale) + c_zero, rounding ties to
 * even and saturating. A scale of 0 stands for 1.
 *
 * A k at which the sum could overflow is MCL_ERROR_TOO_LARGE. The limit is 131,071 for I8 matrices
 * with zero points of 0, and 33,025 at the least. An I32 result saturates if its bias takes it past
 * 32 bits. */
typedef struct mcl_gemm_quantization {
    int32_t a_zero, b_zero, c_zero; /* each within the range of its matrix's type */
    float a_scale, b_scale, c_scale;
    mcl_gemm_vector b_zeros;  /* optional, of B's type: replaces b_zero, column by column */
    mcl_gemm_vector b_scales; /* optional, F32: replaces b_scale, column by column */
} mcl_gemm_quantization;

/* One product, or one batch of them. */
typedef struct mcl_gemm_args {
    size_t m, n, k;    /* op(A) is m x k, op(B) is k x n and C is m x n; any of them may be 0 */
    size_t batch;      /* products of this shape, computed together; 0 stands for 1 */
    bool column_major; /* applies to all three matrices */
    bool trans_a, trans_b;

    /* By default fp16 products are summed in float32. With `half_sums` they are summed in fp16,
     * which is up to twice as fast, but loses accuracy as k grows and overflows past 65504.
     * A device without fp16 arithmetic still sums in float32, as mcl_gemm_choose tells. */
    bool half_sums;

    /* As in BLAS, alpha has no default, and with 0, A and B are not read. With a beta of 0, C's old
     * values are not read, so NaNs in it vanish. Giving A and B with both at 0 is an error: to
     * clear C, pass k = 0. For 8-bit matrices, alpha is 1 or left unset, and beta is 0. */
    float alpha, beta;

    mcl_gemm_matrix a, b, c;
    const mcl_gemm_packed *packed_b; /* optional: stands in for `b` and `trans_b`, and is shared */

    mcl_gemm_vector bias; /* optional: added to every row of every C */
    mcl_activation activation;
    float clamp_min, clamp_max;         /* for MCL_CLAMP; give an infinity for an open side */
    mcl_gemm_quantization quantization; /* for 8-bit matrices */

    const cl_event *wait_list;
    cl_uint wait_count;
    cl_event *event;   /* optional: completes when C is ready; the caller owns it */
    double *kernel_ms; /* optional: wait, and store the run time, by mcl_runtime_clock's clock */
} mcl_gemm_args;

/* Makes a plan for the queue of `rt`, which may be in order or out of order. To use a queue of your
 * own, adopt it with mcl_runtime_create. `rt` owns the plan. `desc` may be NULL. */
cl_int mcl_gemm_plan_create(mcl_runtime *rt, const mcl_gemm_desc *desc, mcl_gemm_plan **plan);

/* Releases a plan before its runtime does. Work that is enqueued still runs. Accepts NULL. */
void mcl_gemm_plan_destroy(mcl_gemm_plan *plan);

/* Says why the plan passed over its tuning file or an entry of it, or returns NULL if it did not.
 * The plan owns the text. */
const char *mcl_gemm_plan_warning(const mcl_gemm_plan *plan);

/* Compiles now whatever mcl_gemm_enqueue needs for these arguments, so that it will not stop to.
 * Nothing is enqueued. A, B and C need no buffers yet, but the rest should be as in the real call.
 */
cl_int mcl_gemm_prepare(mcl_gemm_plan *plan, const mcl_gemm_args *args);

/* Enqueues the product and returns without waiting for it. The same call, on the same device and
 * with the same tuning, gives the same bits every time. If C overlaps anything that the call reads,
 * it returns CL_MEM_COPY_OVERLAP. If an event in `wait_list` has already failed, it returns -14. In
 * both cases it enqueues nothing. */
cl_int mcl_gemm_enqueue(mcl_gemm_plan *plan, const mcl_gemm_args *args);

/* Enqueues the packing of the one matrix B in `args`. The result serves later products with the
 * same n, k, `column_major` and `half_sums`, and is laid out for the kernel that suits `args->m`
 * and `args->batch`. On a Mali, a batch of many thousands that it was not packed for can fail with
 * MCL_ERROR_TOO_LARGE. The buffers of A and C are not used, but the wait list and `event` are. Once
 * the packing has run, B's buffer is no longer needed. The plan owns the result. */
cl_int mcl_gemm_packed_create(mcl_gemm_plan *plan, const mcl_gemm_args *args,
                              mcl_gemm_packed **packed);

/* Releases a packed B before its plan does. Accepts NULL. */
void mcl_gemm_packed_destroy(mcl_gemm_packed *packed);

/* How a plan would compute a product. */
typedef struct mcl_gemm_choice {
    mcl_gemm_kernel kernel;
    char parameters[128];   /* the kernel and its sizes, such as "tile rows=4 cols=4 depth=4" */
    const char *arithmetic; /* a static text: "float sums", "half sums", or for 8-bit matrices
                               "arm_dot_acc", "arm_dot", "cl_khr_integer_dot_product" or
                               "plain C" */
    bool tuned;             /* the choice comes from the tuning file */
    size_t scratch_size;    /* bytes of device memory that it needs beside A, B and C */
} mcl_gemm_choice;

/* Tells how mcl_gemm_enqueue would compute this product. The matrices need no buffers yet. */
cl_int mcl_gemm_choose(const mcl_gemm_plan *plan, const mcl_gemm_args *args,
                       mcl_gemm_choice *choice);

MCL_END_DECLS

#endif
