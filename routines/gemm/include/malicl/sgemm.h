/* C = alpha * op(A) * op(B) + beta * C in float32. That is what <malicl/gemm.h> computes when no
 * type is given, so each of these names is an alias of the one there with "gemm" for "sgemm". */
#ifndef MALICL_SGEMM_H
#define MALICL_SGEMM_H

#include "gemm.h"
#include "gemm_tune.h"

/* The type of that name with "gemm" for "sgemm". */
typedef mcl_gemm_plan mcl_sgemm_plan;
typedef mcl_gemm_desc mcl_sgemm_desc;
typedef mcl_gemm_matrix mcl_sgemm_matrix;
typedef mcl_gemm_args mcl_sgemm_args;
typedef mcl_gemm_packed mcl_sgemm_packed;
typedef mcl_gemm_tune_desc mcl_sgemm_tune_desc;
typedef mcl_gemm_tune_report mcl_sgemm_tune_report;

/* The function of that name with "gemm" for "sgemm". */
#define mcl_sgemm_plan_create mcl_gemm_plan_create
#define mcl_sgemm_plan_destroy mcl_gemm_plan_destroy
#define mcl_sgemm_enqueue mcl_gemm_enqueue
#define mcl_sgemm_packed_create mcl_gemm_packed_create
#define mcl_sgemm_packed_destroy mcl_gemm_packed_destroy
#define mcl_sgemm_tune mcl_gemm_tune

#endif
