/* The tuning file: the best config found for some shapes, on one device and driver. */
#ifndef MALICL_SGEMM_TUNING_H
#define MALICL_SGEMM_TUNING_H

#include "config.h"

enum {
    SGEMM_MAX_TUNED_SHAPES = 256,
    SGEMM_MAX_TUNING_SIZE = 1 << 20
};

typedef struct sgemm_tuned {
    size_t m, n, k; /* of the row-major product */
    bool trans_a, trans_b;
    sgemm_config config;
} sgemm_tuned;

typedef struct sgemm_tuning {
    size_t count;
    sgemm_tuned shapes[SGEMM_MAX_TUNED_SHAPES];
} sgemm_tuning;

/* After a failure `tuning` is empty. A damaged or foreign file is MCL_ERROR_BAD_DATA. */
cl_int mcl_sgemm_tuning_load(const char *path, const mcl_device_info *device, sgemm_tuning *tuning);

cl_int mcl_sgemm_tuning_save(const char *path, const mcl_device_info *device,
                             const sgemm_tuning *tuning);

/* Adds the product's shape, or replaces its config. */
cl_int mcl_sgemm_tuning_put(sgemm_tuning *tuning, const sgemm_product *product,
                            const sgemm_config *config);

/* The config of the nearest tuned shape, if one is within a factor of 1.5 in every size. */
bool mcl_sgemm_tuning_find(const sgemm_tuning *tuning, const sgemm_product *product,
                           sgemm_config *config);

#endif
