/* Checking a product of any type against float64 arithmetic on the host. */
#ifndef MALICL_GEMM_VERIFY_H
#define MALICL_GEMM_VERIFY_H

#include "gemm.h"

MCL_BEGIN_DECLS

/* What some elements of C should become. */
typedef struct mcl_gemm_reference mcl_gemm_reference;

/* Call this before the product, since it reads the old C. It waits for the queue, and maps the
 * buffers in `args`, among them `b` even if `packed_b` is set. It works out every element of a
 * small product. Of a large one it takes some rows and columns, with the first and the last.
 * `rt` owns the result, which retains C's buffer. */
cl_int mcl_gemm_reference_create(mcl_runtime *rt, const mcl_gemm_args *args,
                                 mcl_gemm_reference **reference);

/* Call this after the product. An I32 element must be exact. A floating-point one may be off by
 * about k roundings of its largest partial sum, which says little once k is in the millions.
 * For an element that is further off, the call returns MCL_ERROR_WRONG_RESULT and names it.
 * `worst`, if not NULL, receives the largest error as a fraction of what is allowed. */
cl_int mcl_gemm_reference_check(const mcl_gemm_reference *reference, double *worst);

/* Releases a reference before its runtime does. Accepts NULL. */
void mcl_gemm_reference_destroy(mcl_gemm_reference *reference);

MCL_END_DECLS

#endif
