/* A plan's insides, which the routine's files and its tests share. */
#ifndef MALICL_GEMM_PLAN_H
#define MALICL_GEMM_PLAN_H

#include "run.h"

struct mcl_gemm_plan {
    mcl_plan base;
    gemm_wishes wishes;
    gemm_answer answers[GEMM_ANSWERS];
};

struct mcl_gemm_packed {
    mcl_runtime *rt; /* nested in the plan's */
    mcl_gemm_plan *plan;
    size_t n, k;
    bool column_major;
    gemm_form form;
    gemm_config config; /* that the panels were made for, if `operand` is packed */
    gemm_operand operand;
    gemm_array sums; /* of each line, for 8-bit matrices */
};

/* Describes the product, with any packed B in its place, and chooses its recipe. */
cl_int mcl_gemm_plan_recipe(const mcl_gemm_plan *plan, const mcl_gemm_args *args,
                            gemm_product *product, gemm_recipe *recipe);

/* Begins the commands of a call, which follows the plan's earlier calls. */
cl_int mcl_gemm_plan_begin(mcl_gemm_plan *plan, const mcl_gemm_args *args, mcl_sequence *sequence);

#endif
