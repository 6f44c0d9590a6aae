/* A kernel with its parameters: one way to compute a product. */
#ifndef MALICL_SGEMM_CONFIG_H
#define MALICL_SGEMM_CONFIG_H

#include "product.h"

/* A parameter that a kernel does not use is 0. */
typedef struct sgemm_config {
    mcl_sgemm_kernel kernel;
    unsigned rows, cols;       /* of C, for each work-item */
    unsigned group_x, group_y; /* work-items across and down C; 0 leaves them to mcl_launch */
    unsigned depth;            /* values of k in one turn of the main loop */
    unsigned vector;           /* packed: floats in one multiply-add */
    unsigned images;           /* image: 1 for B alone, 2 for A as well */
    unsigned splits;           /* parts of k; 0 works it out from the shape */
} sgemm_config;

/* What the choice of a kernel depends on. */
typedef enum sgemm_family {
    SGEMM_MIDGARD,
    SGEMM_BIFROST,
    SGEMM_VALHALL, /* and later Malis, and other GPUs without local memory of their own */
    SGEMM_DISCRETE,
    SGEMM_CPU,
    SGEMM_ANY
} sgemm_family;

typedef struct sgemm_target {
    const mcl_device_info *device;
    sgemm_family family;
} sgemm_target;

sgemm_target mcl_sgemm_target_of(const mcl_device_info *device);

static inline bool mcl_sgemm_packs(const sgemm_config *config) {
    return config->kernel == MCL_SGEMM_PACKED || config->kernel == MCL_SGEMM_IMAGE;
}

/* A CPU runs work-groups one after another. Going down the rows first keeps the wider panel, B's,
 * in its cache. A GPU's neighbouring work-items go across, to store neighbouring floats. */
static inline bool mcl_sgemm_rows_first(const sgemm_target *target, const sgemm_config *config) {
    return target->family == SGEMM_CPU && config->kernel == MCL_SGEMM_PACKED;
}

/* The values of k that a work-item packs. A CPU does best with a loop, a GPU with many threads. */
static inline size_t mcl_sgemm_pack_run(const sgemm_target *target) {
    return target->family == SGEMM_CPU ? 16 : 1;
}

/* Whether the kernels can be built with these parameters at all. */
bool mcl_sgemm_config_valid(const sgemm_config *config);

/* Succeeds if the device can run this product so; otherwise the message says why not. */
cl_int mcl_sgemm_config_check(const sgemm_config *config, const sgemm_target *target,
                              const sgemm_product *product);

/* The scratch memory of one operand: an image of width x height, or else a buffer. */
typedef struct sgemm_panels {
    bool image;
    size_t panel_lines, count; /* lines in a panel, and panels */
    size_t depth;              /* of one part of k, padded */
    size_t size;               /* bytes; 0 if there is nothing to pack */
} sgemm_panels;

sgemm_panels mcl_sgemm_panels_of(const sgemm_config *config, const sgemm_product *product,
                                 const sgemm_operand *operand);

/* How k is split. The local kernel runs the parts side by side, to fill the device. The others run
 * them one after another, so that panels stay small and work-groups short. */
typedef struct sgemm_parts {
    size_t count, depth;
    size_t ld, size; /* of the partial products; `size` is in bytes, and 0 if there are none */
} sgemm_parts;

sgemm_parts mcl_sgemm_parts_of(const sgemm_config *config, const sgemm_product *product);

size_t mcl_sgemm_scratch_size(const sgemm_config *config, const sgemm_product *product);

/* Whether the scratch memory stays within the size of A, B and C together. */
bool mcl_sgemm_is_thrifty(const sgemm_config *config, const sgemm_product *product);

/* "packed rows=4 cols=8 ...", and back. Parsing fails on anything but a valid config. */
void mcl_sgemm_config_format(const sgemm_config *config, char *text, size_t size);
bool mcl_sgemm_config_parse(const char *text, sgemm_config *config);

#endif
