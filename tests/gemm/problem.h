/* A random product of any type with poison all around it, and a float64 answer that is worked out
 * from the definition in <malicl/gemm.h> alone. */
#ifndef TEST_GEMM_PROBLEM_H
#define TEST_GEMM_PROBLEM_H

#include "test_support.h"

#include <malicl/gemm.h>

/* What a problem gets beside its matrices. */
enum {
    WITH_BIAS = 1 << 0,
    WITH_HALF_BIAS = 1 << 1,
    WITH_ZEROS = 1 << 2,   /* zero points for whole matrices */
    WITH_COLUMNS = 1 << 3, /* a zero point and a scale for each column of B */
    WITH_PACKED_B = 1 << 4,
    ALIGNED = 1 << 5, /* offsets and padding are multiples of 16 elements, and not odd */
    DENSE = 1 << 6,   /* there are no offsets, and `ld` and `stride` keep their defaults */
    FINE = 1 << 7     /* fp16 values use all their bits, even if half sums then have to round */
};

/* Parameters that many tests share, so that their kernels are compiled once. */
#define PROBLEM_PACKING "packed rows=4 cols=4 depth=1 vector=4"

/* What a buffer started with. */
typedef struct contents {
    unsigned char *bytes;
    size_t count; /* of elements */
} contents;

typedef struct problem {
    mcl_runtime *rt; /* nested; owns the rest */
    mcl_gemm_args args;
    unsigned extras;
    contents a, b, c, bias, b_zeros, b_scales;
} problem;

/* Completes `shape` with buffers, and with scales and limits that spread the results over C's
 * range. Floating-point padding is NaN, and so is any matrix that the product must not read. */
problem problem_create(mcl_runtime *rt, mcl_gemm_args shape, unsigned extras, uint64_t *seed);

/* Enqueues the product, after packing B if the problem asks for that. */
void problem_enqueue(problem *p, mcl_gemm_plan *plan);

/* Prepares the product without its matrices, and checks that enqueueing it then builds nothing. */
void problem_enqueue_prepared(problem *p, mcl_gemm_plan *plan);

/* Returns an element of op(A), op(B) or C, as it was at the start. */
double problem_element(const problem *p, char matrix, size_t batch, size_t row, size_t col);

/* Waits for the queue, and returns a copy of C's buffer. */
contents problem_read(const problem *p);

/* Returns an element of such a copy. */
double problem_result(const problem *p, contents c, size_t batch, size_t row, size_t col);

/* Describes the first wrong element of C, or change to its padding. Returns NULL if all is right.
 */
const char *problem_fault(const problem *p);

/* Fails the test at any fault, and destroys the problem. */
void problem_check(problem *p);

/* Creates, multiplies and checks. */
void problem_solve(mcl_runtime *rt, mcl_gemm_plan *plan, mcl_gemm_args shape, unsigned extras,
                   uint64_t *seed);

/* Returns a plan with no tuning file. `parameters` may be NULL, or a kernel's name alone. */
mcl_gemm_plan *problem_plan(mcl_runtime *rt, const char *parameters);

/* Returns a runtime on the queue of `rt`, which owns it. Its plans choose as on the Mali of this
 * name, or as on a "discrete" GPU or a "cpu", and the device at hand executes their kernels. */
mcl_runtime *problem_runtime_as(mcl_runtime *rt, const char *name);

/* A kind of product, without its sizes. */
typedef struct draw {
    mcl_gemm_args shape;
    unsigned extras;
} draw;

/* The types take 13 turns, and the rest is chance. */
draw problem_draw(size_t turn, uint64_t *seed);

/* Sets m, n and k as the kernels see them, rounded up if the draw is an aligned one. */
void problem_resize(draw *d, const size_t sizes[3]);

/* Returns arguments with these types, and an alpha of 1. */
mcl_gemm_args problem_typed(mcl_type a, mcl_type b, mcl_type c);

static inline bool problem_is_integer(mcl_type type) {
    return type != MCL_F32 && type != MCL_F16;
}

#endif
