/* What follows from a config, a product and a device: the parts of k, the scratch memory, and
 * whether the device can run it so. */
#ifndef MALICL_GEMM_LAYOUT_H
#define MALICL_GEMM_LAYOUT_H

#include "config.h"
#include "product.h"

/* The dot product for bytes: DOT in types.cl. */
typedef enum gemm_dot {
    GEMM_DOT_PLAIN,
    GEMM_DOT_KHRONOS,
    GEMM_DOT_ARM
} gemm_dot;

/* All that a choice depends on, beside the product. */
typedef struct gemm_target {
    const mcl_device_info *device;
    mcl_device_family family;
    gemm_dot dot;
    bool half_arithmetic;
} gemm_target;

static inline size_t gemm_units(const gemm_target *target) {
    return mcl_size_max(target->device->compute_units, 1);
}

/* The thin and stream kernels take the operand with fewer lines as their A. */
typedef struct gemm_sides {
    gemm_operand few, many;
    bool swapped;
} gemm_sides;

/* For the other kernels, `few` is A and `many` is B. */
gemm_sides mcl_gemm_sides_of(const gemm_config *config, const gemm_product *product);

/* The scratch memory of one operand: an image of count x steps, or else a buffer. */
typedef struct gemm_panels {
    bool image;
    size_t panel_lines, count; /* lines in a panel, and panels for one matrix */
    size_t matrices;
    size_t steps; /* words in one part of k, padded */
    size_t size;  /* bytes; 0 if there is nothing to pack */
} gemm_panels;

gemm_panels mcl_gemm_panels_of(const gemm_config *config, const gemm_product *product,
                               const gemm_operand *operand);

/* How k is split. */
typedef struct gemm_parts {
    size_t count, depth;
    size_t kept; /* matrices of partial sums that each product keeps outside C */
    size_t size; /* their bytes, for the whole batch */
} gemm_parts;

gemm_parts mcl_gemm_parts_of(const gemm_config *config, const gemm_product *product);

/* The work-groups that one part of k takes, for a kernel that requires their size. */
size_t mcl_gemm_group_count(const gemm_config *config, const gemm_product *product);

/* Whether the block kernel keeps running sums in local memory, because C cannot hold them. */
bool mcl_gemm_holds_sums(const gemm_product *product);

/* The bytes of local memory that a work-group needs. */
size_t mcl_gemm_local_size(const gemm_config *config, const gemm_product *product);

size_t mcl_gemm_scratch_size(const gemm_config *config, const gemm_product *product);

/* Whether the scratch memory stays within the size of A, B and C together. */
bool mcl_gemm_is_thrifty(const gemm_config *config, const gemm_product *product);

/* What one work-item spends on one value of k, in the operations that mcl_budget_flops counts. */
double mcl_gemm_item_flops(const gemm_config *config);

/* Returns why the device cannot run this product so, or NULL if it can. */
const char *mcl_gemm_obstacle(const gemm_target *target, const gemm_config *config,
                              const gemm_product *product);

/* The same as a status, with a message. */
cl_int mcl_gemm_config_check(const gemm_target *target, const gemm_config *config,
                             const gemm_product *product);

#endif
