/* The built-in choice of a kernel, by device family, type and shape. */
#ifndef MALICL_GEMM_TABLE_H
#define MALICL_GEMM_TABLE_H

#include "balance.h"

#define GEMM_ANY_FAMILY MCL_FAMILY_COUNT

/* How the operand with more lines is stored. */
typedef enum gemm_storage {
    GEMM_EITHER,
    GEMM_ALONG, /* each line is contiguous */
    GEMM_ACROSS /* neighbouring lines are */
} gemm_storage;

/* The products that a row suits. A member that is 0 asks for nothing. */
typedef struct gemm_condition {
    unsigned m, n, k;  /* at least */
    unsigned few;      /* the lesser of m and n is at most this */
    unsigned many;     /* the greater is at least this */
    unsigned deepest;  /* k is at most this */
    unsigned millions; /* of multiply-adds, at most */
    gemm_storage storage;
    unsigned forms;  /* a bit for each gemm_form */
    bool plain;      /* there is no bias, activation or quantisation */
    bool emulated;   /* the device lacks a dot product for bytes, or cl_khr_fp16 for halves */
    bool compact;    /* the few lines can be read without gaps; the tile gets a row for each */
    bool few_along;  /* each of the few lines is contiguous */
    bool on_request; /* never the default: only for a caller who names its kernel */
} gemm_condition;

typedef struct gemm_row {
    mcl_device_family family;
    gemm_config config;
    gemm_condition when;
} gemm_row;

extern const gemm_row mcl_gemm_table[];
extern const size_t mcl_gemm_table_size;

/* Gives the first row that suits the product, among those of `kernel` unless that is MCL_GEMM_AUTO.
 * If that is a row of the local kernel, the family's other such rows compete with it in the model.
 */
cl_int mcl_gemm_table_choose(const gemm_target *target, mcl_gemm_kernel kernel,
                             const gemm_product *product, gemm_config *config);

/* Whether a search should try this row for the product. */
bool mcl_gemm_row_is_promising(const gemm_row *row, const gemm_target *target,
                               const gemm_product *product);

#endif
