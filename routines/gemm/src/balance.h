/* How a product is cut up, so that every compute unit has an even share, panels stay small, and no
 * work-group runs into a Mali's job time-out. */
#ifndef MALICL_GEMM_BALANCE_H
#define MALICL_GEMM_BALANCE_H

#include "layout.h"

/* Completes a config for this product and device: above all `splits`, if that is left open. */
void mcl_gemm_balance(const gemm_target *target, const gemm_product *product, gemm_config *config);

/* The time that a completed config of the local kernel takes, in the model's own units. */
double mcl_gemm_modelled_time(const gemm_target *target, const gemm_config *config,
                              const gemm_product *product);

/* C without a thin fringe of last rows or columns that would cost a whole extra round of blocks, as
 * at 4097 x 4097. The fringe is then a small product of its own. */
gemm_window mcl_gemm_body_of(const gemm_target *target, const gemm_config *config,
                             const gemm_product *product);

/* The rows and columns that one work-item of the block or stream kernel takes. */
gemm_window mcl_gemm_block_of(const gemm_target *target, const gemm_config *config,
                              const gemm_product *product);

/* Panels made in advance fix the config, and the other operand may be too large for that. It then
 * goes through in bands of lines, of which this is the first. Otherwise it is the whole of C. */
gemm_window mcl_gemm_first_band(const gemm_target *target, const gemm_config *config,
                                const gemm_product *product);

#endif
