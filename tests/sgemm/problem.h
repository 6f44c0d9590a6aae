/* A random product with poison all around it, and a float64 answer worked out from the BLAS
 * definition alone. */
#ifndef TEST_SGEMM_PROBLEM_H
#define TEST_SGEMM_PROBLEM_H

#include "plan.h"
#include "test_support.h"

typedef struct problem {
    mcl_runtime *rt; /* nested; owns the rest */
    mcl_sgemm_args args;
    float *a, *b, *c; /* what the buffers started with */
    size_t c_count;
} problem;

/* Completes `shape` with buffers. Offsets and padding are random multiples of `alignment` floats.
 * The padding of A and B is NaN, and so is all of C if beta is 0. */
problem problem_create(mcl_runtime *rt, mcl_sgemm_args shape, size_t alignment, uint64_t *seed);

/* Checks every element of C, and that its padding is untouched. Then destroys the problem. */
void problem_check(problem *p);

/* Creates, multiplies and checks. */
void problem_solve(mcl_sgemm_plan *plan, mcl_sgemm_args shape, size_t alignment, uint64_t *seed);

/* A plan with no tuning file, for `kernel`. */
mcl_sgemm_plan *problem_plan(mcl_runtime *rt, mcl_sgemm_kernel kernel);

#endif
