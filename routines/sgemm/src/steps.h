/* The single launches that products are made of. `last` marks the last of a call. */
#ifndef MALICL_SGEMM_STEPS_H
#define MALICL_SGEMM_STEPS_H

#include "sequence.h"

/* Makes `scratch` an image of at least width x height, or a buffer of `width` bytes. */
cl_int mcl_sgemm_reserve(mcl_runtime *rt, sgemm_scratch *scratch, bool image, size_t width,
                         size_t height);

/* Packs the product's A or B, if the kernel wants that, into memory of `owner`, and points
 * `operand` there. */
cl_int mcl_sgemm_pack(sgemm_sequence *sequence, const sgemm_config *config,
                      const sgemm_product *product, sgemm_operand *operand, mcl_runtime *owner,
                      sgemm_scratch *scratch, bool last);

cl_int mcl_sgemm_multiply(sgemm_sequence *sequence, const sgemm_config *config,
                          const sgemm_product *product, sgemm_parts parts, bool last);

/* Adds up the parts of k that the local kernel left in `partials`, into C. */
cl_int mcl_sgemm_reduce(sgemm_sequence *sequence, const sgemm_config *config,
                        const sgemm_product *product, cl_mem partials, sgemm_parts parts,
                        bool last);

/* Copies an operand without its padding into memory of `owner`, and points `operand` there. */
cl_int mcl_sgemm_copy(sgemm_sequence *sequence, size_t k, sgemm_operand *operand,
                      mcl_runtime *owner);

#endif
