/* Step 3, run: a recipe as a series of launches. */
#ifndef MALICL_GEMM_RUN_H
#define MALICL_GEMM_RUN_H

#include "recipe.h"
#include "steps.h"

cl_int mcl_gemm_run(const gemm_call *call, const gemm_recipe *recipe, const gemm_product *product);

/* Finishes C as if every sum were 0, with neither A nor B touched. */
cl_int mcl_gemm_run_empty(const gemm_call *call, const gemm_product *product);

/* Writes the sum of each line of `operand` to `sums`, whose stride it sets. */
cl_int mcl_gemm_run_sums(const gemm_call *call, const gemm_config *config,
                         const gemm_product *product, const gemm_operand *operand,
                         gemm_array *sums);

#endif
