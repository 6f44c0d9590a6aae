/* How a product is cut up. The local kernel's blocks are large, so a product has few of them and
 * the busiest compute unit sets the time. The kernels that pack must bound their panels. */
#ifndef MALICL_SGEMM_BALANCE_H
#define MALICL_SGEMM_BALANCE_H

#include "config.h"

/* The share of the device that is busy, if it runs the blocks in rounds of two to a unit. */
double mcl_sgemm_fill(const sgemm_target *target, const sgemm_config *config,
                      const sgemm_product *product);

/* The product without a thin fringe of last rows or columns that would cost a whole extra round of
 * blocks, as at 4097 x 4097. The fringe is then a small product of its own. */
sgemm_product mcl_sgemm_body_of(const sgemm_target *target, const sgemm_config *config,
                                const sgemm_product *product);

/* Panels made in advance fix the config, and the other operand may be too large for that. It then
 * goes through in bands of lines, of which this is the first. Otherwise it is the whole product. */
sgemm_product mcl_sgemm_first_band(const sgemm_target *target, const sgemm_config *config,
                                   const sgemm_product *product);

/* Sets `config->splits`, if that is left open. */
void mcl_sgemm_choose_splits(const sgemm_target *target, const sgemm_product *product,
                             sgemm_config *config);

#endif
