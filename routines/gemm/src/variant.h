/* Which kernel each step runs, and with which build options. */
#ifndef MALICL_GEMM_VARIANT_H
#define MALICL_GEMM_VARIANT_H

#include "layout.h"

#include <malicl/core.h>

mcl_variant mcl_gemm_multiply_variant(const gemm_target *target, const gemm_config *config,
                                      const gemm_product *product);
mcl_variant mcl_gemm_pack_variant(const gemm_target *target, const gemm_config *config,
                                  const gemm_product *product, const gemm_operand *operand);
mcl_variant mcl_gemm_reduce_variant(const gemm_target *target, const gemm_product *product,
                                    size_t lanes);
mcl_variant mcl_gemm_copy_variant(const gemm_target *target, const gemm_product *product);

/* A CPU runs work-groups one after another. Going down the rows first keeps the wider panel, B's,
 * in its cache. A GPU's neighbouring work-items go across, to store neighbouring results. */
static inline bool gemm_rows_first(const gemm_target *target, const gemm_config *config) {
    return target->family == MCL_FAMILY_CPU && config->kernel == MCL_GEMM_PACKED;
}

/* The words of k that a work-item packs. A CPU does best with a loop, a GPU with many threads. */
static inline size_t gemm_pack_steps(const gemm_target *target) {
    return target->family == MCL_FAMILY_CPU ? 16 : 1;
}

#endif
