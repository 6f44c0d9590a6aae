/* Checking a product against float64 arithmetic on the host. */
#ifndef MALICL_SGEMM_VERIFY_H
#define MALICL_SGEMM_VERIFY_H

#include "sgemm.h"

MCL_BEGIN_DECLS

/* What a few elements of C should become. */
typedef struct mcl_sgemm_reference mcl_sgemm_reference;

/* Call this before the product, since it reads the old C. It waits for the queue, maps `a`, `b`
 * (also with `packed_b`) and `c`, and works out every element of a small product. Of a large one
 * it takes some rows and columns, the first and last among them. `rt` owns the result, and C's
 * buffer must last until the check. */
cl_int mcl_sgemm_reference_create(mcl_runtime *rt, const mcl_sgemm_args *args,
                                  mcl_sgemm_reference **reference);

/* Call this after it. An element may be off by about k roundings of its largest partial sum, which
 * says little once k is in the millions; otherwise MCL_ERROR_WRONG_RESULT names it.
 * `worst`, if not NULL, receives the largest error as a fraction of that bound. */
cl_int mcl_sgemm_reference_check(const mcl_sgemm_reference *reference, double *worst);

/* Releases it before its runtime does. Accepts NULL. */
void mcl_sgemm_reference_destroy(mcl_sgemm_reference *reference);

MCL_END_DECLS

#endif
