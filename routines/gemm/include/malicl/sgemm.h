/* C = alpha * op(A) * op(B) + beta * C in float32, on the caller's queue and buffers.
 * <malicl/gemm.h> has the same product in more types, with batches, a bias and activations. */
#ifndef MALICL_SGEMM_H
#define MALICL_SGEMM_H

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

/* The kernels index with 32 bits: a matrix ends within so many floats of its buffer's start. */
#define MCL_SGEMM_MAX_ELEMENTS ((size_t)INT32_MAX)

typedef enum mcl_sgemm_kernel {
    MCL_SGEMM_AUTO,   /* by device and shape: from the tuning file, or else the built-in table */
    MCL_SGEMM_NAIVE,  /* one result a work-item */
    MCL_SGEMM_TILE,   /* a tile of results in registers */
    MCL_SGEMM_PACKED, /* the same, from operands that are first copied into panels */
    MCL_SGEMM_IMAGE,  /* the same, with B packed into an image */
    MCL_SGEMM_LOCAL,  /* operands staged in local memory, for discrete GPUs */
    MCL_SGEMM_THIN,   /* work-items share each sum, for matrix-vector products and their like */
    MCL_SGEMM_BLOCK,  /* a cache-sized block for each work-item, for CPUs */
    MCL_SGEMM_STREAM  /* a few rows or columns on a CPU, with the long matrix read in order */
} mcl_sgemm_kernel;

/* Returns "auto", "naive", "tile" and so on, or NULL for a value past the last. */
const char *mcl_sgemm_kernel_name(mcl_sgemm_kernel kernel);

/* Owns compiled kernels and scratch memory, which it makes on first need and then reuses.
 * For one thread at a time. */
typedef struct mcl_sgemm_plan mcl_sgemm_plan;

/* A constant B, already in the form that the kernel reads. */
typedef struct mcl_sgemm_packed mcl_sgemm_packed;

typedef struct mcl_sgemm_desc {
    mcl_sgemm_kernel kernel;
    const char *tuning_path; /* default: the file that mcl_sgemm_tuning_path names, if it exists */
    bool no_tuning;          /* use the built-in table alone */
} mcl_sgemm_desc;

typedef struct mcl_sgemm_matrix {
    cl_mem buffer;
    size_t offset; /* floats before the first element */
    size_t ld;     /* floats from row to row as stored, or column to column; default: no padding */
} mcl_sgemm_matrix;

typedef struct mcl_sgemm_args {
    size_t m, n, k;    /* op(A) is m x k, op(B) is k x n and C is m x n; any may be 0 */
    bool column_major; /* for all three */
    bool trans_a, trans_b;
    float alpha; /* as in BLAS, so set it: with 0, A and B are not read */
    float beta;  /* with 0, C's old values are ignored, even NaNs; C must still be readable */
    mcl_sgemm_matrix a, b, c;
    const mcl_sgemm_packed *packed_b; /* optional: stands in for `b` and `trans_b` */

    const cl_event *wait_list;
    cl_uint wait_count;
    cl_event *event;   /* optional: completes when C is ready; the caller owns it */
    double *kernel_ms; /* optional: wait, and store the run time, by mcl_runtime_clock's clock */
} mcl_sgemm_args;

/* Makes a plan for the queue of `rt`, in order or out of order; to use a queue of your own, adopt
 * it with mcl_runtime_create. `rt` owns the plan. `desc` may be NULL. */
cl_int mcl_sgemm_plan_create(mcl_runtime *rt, const mcl_sgemm_desc *desc, mcl_sgemm_plan **plan);

/* Releases a plan before its runtime does. Work that is enqueued still runs. Accepts NULL. */
void mcl_sgemm_plan_destroy(mcl_sgemm_plan *plan);

/* Why the plan passed over its tuning file, or NULL if it did not. The plan owns the text. */
const char *mcl_sgemm_plan_warning(const mcl_sgemm_plan *plan);

/* Enqueues the product and returns without waiting. C must not overlap A or B. The same call, on
 * the same device and with the same tuning, gives the same bits every time. */
cl_int mcl_sgemm_enqueue(mcl_sgemm_plan *plan, const mcl_sgemm_args *args);

/* Enqueues the packing of the B in `args`, for any later product with the same n, k and
 * `column_major`. It is laid out for the kernel that suits `args->m`; `a` and `c` are not used, but
 * the wait list and `event` are. Once this has run, B's buffer is no longer needed. The plan owns
 * the result. */
cl_int mcl_sgemm_packed_create(mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                               mcl_sgemm_packed **packed);

/* Releases it before its plan does. Accepts NULL. */
void mcl_sgemm_packed_destroy(mcl_sgemm_packed *packed);

typedef struct mcl_sgemm_choice {
    mcl_sgemm_kernel kernel;
    char parameters[128]; /* as a tuning file spells them */
    bool tuned;           /* from the tuning file */
    size_t scratch_size;  /* bytes of device memory that it needs beside A, B and C */
} mcl_sgemm_choice;

/* How mcl_sgemm_enqueue computes products of this shape. Buffers and factors are not looked at. */
cl_int mcl_sgemm_choose(const mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                        mcl_sgemm_choice *choice);

MCL_END_DECLS

#endif
