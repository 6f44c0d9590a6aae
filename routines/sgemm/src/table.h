/* The built-in choice of a kernel, by device family and shape. */
#ifndef MALICL_SGEMM_TABLE_H
#define MALICL_SGEMM_TABLE_H

#include "balance.h"

typedef struct sgemm_row {
    sgemm_family family;
    unsigned min_m, min_n; /* the row suits products at least this large... */
    unsigned min_fill;     /* ...that keep this percentage of the device busy */
    sgemm_config config;
    bool on_request; /* never the default: only for a caller who names its kernel */
} sgemm_row;

extern const sgemm_row mcl_sgemm_table[];
extern const size_t mcl_sgemm_table_size;

/* The first row that suits the product, among those of `kernel` unless that is MCL_SGEMM_AUTO. */
cl_int mcl_sgemm_table_choose(const sgemm_target *target, mcl_sgemm_kernel kernel,
                              const sgemm_product *product, sgemm_config *config);

/* Multiply-adds that one launch may hold, to stay far below a Mali's job time-out; 0 for any. */
double mcl_sgemm_launch_limit(const sgemm_target *target, const sgemm_config *config);

#endif
