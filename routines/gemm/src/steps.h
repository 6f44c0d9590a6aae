/* The single launches that products are made of. */
#ifndef MALICL_GEMM_STEPS_H
#define MALICL_GEMM_STEPS_H

#include "layout.h"

/* Where a call's launches go. In a rehearsal there is no sequence, and each only gets its kernel
 * built. */
typedef struct gemm_call {
    mcl_plan *plan;
    mcl_sequence *sequence;
} gemm_call;

/* The memory that holds an operand's panels. */
mcl_scratch_desc mcl_gemm_panel_memory(const gemm_job *job, const gemm_operand *operand);

/* Packs the job's A or B into `to`, and points `operand` there. */
cl_int mcl_gemm_pack(const gemm_call *call, const gemm_job *job, gemm_operand *operand, cl_mem to);

/* Copies an operand without its padding into `to`, and points `operand` there. */
cl_int mcl_gemm_copy(const gemm_call *call, const gemm_job *job, gemm_operand *operand, cl_mem to);

cl_int mcl_gemm_multiply(const gemm_call *call, const gemm_job *job);

/* Adds up `count` matrices of bare sums for each product of the batch, and finishes them into C. */
cl_int mcl_gemm_reduce(const gemm_call *call, const gemm_job *job, cl_mem sums, size_t count);

#endif
