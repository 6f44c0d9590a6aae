/* The products' entries in a tuning file: the best config found for some shapes. */
#ifndef MALICL_GEMM_TUNING_H
#define MALICL_GEMM_TUNING_H

#include "kernel.h"

typedef struct gemm_tuned {
    size_t m, n, k, batch; /* of the row-major product */
    bool trans_a, trans_b;
    gemm_form form; /* GEMM_FORMS once the entry has been given up */
    gemm_config config;
} gemm_tuned;

typedef struct gemm_tuning {
    gemm_tuned *shapes;
    size_t count;
    const char *warning; /* says what was passed over, or is NULL */
} gemm_tuning;

/* Reads the file into memory that `scope` owns. After a failure `tuning` is empty. A damaged or
 * foreign file is MCL_ERROR_BAD_DATA, but a bad entry costs only itself. */
cl_int mcl_gemm_tuning_load(mcl_scope *scope, const mcl_device_info *device, const char *path,
                            gemm_tuning *tuning);

/* A bad tuning costs only speed, so it is no failure. This adds the last error's message to the
 * warning, with what follows from it. */
cl_int mcl_gemm_tuning_warn(mcl_scope *scope, gemm_tuning *tuning, const char *outcome);

/* Adds the product's shape to the file, or replaces its config. */
cl_int mcl_gemm_tuning_store(const mcl_device_info *device, const char *path,
                             const gemm_product *product, const gemm_config *config,
                             bool *set_aside);

/* Returns the nearest tuned shape, if one is within a factor of 1.5 in every size, and gives its
 * config for this product. */
gemm_tuned *mcl_gemm_tuning_find(const gemm_tuning *tuning, const gemm_product *product,
                                 gemm_config *config);

#endif
