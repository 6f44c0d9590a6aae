/* The single launches that products are made of. */
#ifndef MALICL_GEMM_STEPS_H
#define MALICL_GEMM_STEPS_H

#include "balance.h"

#include <malicl/core.h>

/* One call's commands, on its device. */
typedef struct gemm_call {
    mcl_sequence sequence;
    const gemm_target *target;
} gemm_call;

/* The memory that holds an operand's panels. */
mcl_scratch_desc mcl_gemm_panel_memory(const gemm_config *config, const gemm_product *product,
                                       const gemm_operand *operand);

/* Packs the product's A or B into `to`, and points `operand` there. */
cl_int mcl_gemm_pack(gemm_call *call, const gemm_config *config, const gemm_product *product,
                     gemm_operand *operand, cl_mem to);

/* Copies an operand without its padding into `to`, and points `operand` there. */
cl_int mcl_gemm_copy(gemm_call *call, const gemm_product *product, gemm_operand *operand,
                     cl_mem to);

cl_int mcl_gemm_multiply(gemm_call *call, const gemm_config *config, const gemm_product *product);

/* Adds up `count` matrices of bare sums for each product of the batch, and finishes them into C. */
cl_int mcl_gemm_reduce(gemm_call *call, const gemm_product *product, cl_mem sums, size_t count);

#endif
