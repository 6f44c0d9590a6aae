#include "layout.h"

enum {
    WORD_SIZE = 4,
    FREE_SCRATCH = 256 * 1024 /* bytes too few to give up speed for */
};

/* A single line whose elements are neighbours runs along k, whatever the caller calls it. */
static gemm_operand as_vector(gemm_operand operand) {
    operand.along_k |= operand.lines == 1 && operand.ld == 1;
    return operand;
}

gemm_sides mcl_gemm_sides_of(const gemm_config *config, const gemm_product *product) {
    if (config->kernel != MCL_GEMM_THIN && config->kernel != MCL_GEMM_STREAM)
        return (gemm_sides){product->a, product->b, false};
    if (product->b.lines < product->a.lines)
        return (gemm_sides){as_vector(product->b), as_vector(product->a), true};
    return (gemm_sides){as_vector(product->a), as_vector(product->b), false};
}

gemm_panels mcl_gemm_panels_of(const gemm_config *config, const gemm_product *product,
                               const gemm_operand *operand) {
    if (!gemm_packs(config) || operand->packed)
        return (gemm_panels){0};
    const size_t tile = operand->is_b ? config->cols : config->rows;
    const size_t lines = mcl_size_round_up(operand->lines, tile);
    const size_t per_word = gemm_per_word(product->form);
    gemm_panels panels = {
        .image = config->images >= (operand->is_b ? 1 : 2),
        .matrices = operand->stride ? product->batch : 1,
        .steps = 4 * mcl_size_div_up(mcl_gemm_parts_of(config, product).depth, 4 * per_word)};
    panels.panel_lines = panels.image ? 4 : tile;
    panels.count = lines / panels.panel_lines;
    panels.size = mcl_size_mul(mcl_size_mul(mcl_size_mul(lines, panels.matrices), panels.steps),
                               per_word * mcl_gemm_type_size(operand->type));
    return panels;
}

/* The words of k that a part is a multiple of. */
static size_t part_step(const gemm_config *config) {
    return config->kernel == MCL_GEMM_LOCAL  ? config->depth
           : config->kernel == MCL_GEMM_THIN ? config->vector * mcl_size_min(config->group_y, 8)
                                             : 4;
}

gemm_parts mcl_gemm_parts_of(const gemm_config *config, const gemm_product *product) {
    const size_t step = part_step(config) * gemm_per_word(product->form);
    if (config->splits <= 1 || product->k <= step)
        return (gemm_parts){.count = 1, .depth = product->k};
    gemm_parts parts = {.depth =
                            mcl_size_round_up(mcl_size_div_up(product->k, config->splits), step)};
    parts.count = mcl_size_div_up(product->k, parts.depth);
    parts.kept = gemm_splits_side_by_side(config) ? parts.count : mcl_gemm_holds_sums(product);
    const size_t results = mcl_size_mul(product->a.lines, mcl_size_round_up(product->b.lines, 4));
    parts.size = mcl_size_mul(mcl_size_mul(results, product->batch), parts.kept * WORD_SIZE);
    return parts;
}

size_t mcl_gemm_group_count(const gemm_config *c, const gemm_product *product) {
    const bool thin = c->kernel == MCL_GEMM_THIN || c->kernel == MCL_GEMM_STREAM;
    const size_t m = product->a.lines, n = product->b.lines;
    const size_t down = thin ? mcl_size_div_up(mcl_size_min(m, n), c->rows)
                             : mcl_size_div_up(m, (size_t)c->rows * c->group_y);
    const size_t across =
        mcl_size_div_up(thin ? mcl_size_max(m, n) : n, (size_t)c->cols * c->group_x);
    return mcl_size_mul(mcl_size_mul(down, across), product->batch);
}

bool mcl_gemm_holds_sums(const gemm_product *product) {
    return product->c.type != mcl_gemm_sum_type(product);
}

size_t mcl_gemm_local_size(const gemm_config *c, const gemm_product *product) {
    const size_t rows = (size_t)c->rows * c->group_y, cols = (size_t)c->cols * c->group_x;
    const size_t strip = (size_t)c->rows * c->vector / (c->rows % 4 == 0 ? 4 : 2 - c->rows % 2);
    switch (c->kernel) {
    case MCL_GEMM_LOCAL:
        return (size_t)WORD_SIZE * 2 * c->depth *
               (mcl_gemm_copied_lines((unsigned)rows) + mcl_gemm_copied_lines((unsigned)cols) + 8);
    case MCL_GEMM_THIN:
        return WORD_SIZE * cols * c->rows * (c->group_y | 1);
    case MCL_GEMM_BLOCK:
        return WORD_SIZE * ((cols + strip) * c->depth + mcl_gemm_holds_sums(product) * rows * cols);
    case MCL_GEMM_STREAM:
        return WORD_SIZE * rows * (cols + c->depth);
    default:
        return 0;
    }
}

size_t mcl_gemm_scratch_size(const gemm_config *config, const gemm_product *product) {
    return mcl_size_add(mcl_size_add(mcl_gemm_panels_of(config, product, &product->a).size,
                                     mcl_gemm_panels_of(config, product, &product->b).size),
                        mcl_gemm_parts_of(config, product).size);
}

static double operand_size(const gemm_product *product, const gemm_operand *operand) {
    return (double)operand->lines * (double)product->k * (double)mcl_gemm_type_size(operand->type) *
           (operand->stride ? (double)product->batch : 1);
}

bool mcl_gemm_is_thrifty(const gemm_config *config, const gemm_product *p) {
    const size_t scratch = mcl_gemm_scratch_size(config, p);
    const double c_size = (double)p->a.lines * (double)p->b.lines * (double)p->batch *
                          (double)mcl_gemm_type_size(p->c.type);
    return scratch <= FREE_SCRATCH ||
           (double)scratch <= operand_size(p, &p->a) + operand_size(p, &p->b) + c_size;
}

double mcl_gemm_item_flops(const gemm_config *config) {
    /* Less reuse means more loads for each multiply-add, and a lower rate. */
    const unsigned tile = config->rows * config->cols;
    const double flops = 2.0 * tile * (tile < 8 ? 16 : tile < 16 || !gemm_packs(config) ? 4 : 1);
    return config->kernel == MCL_GEMM_THIN ? flops / config->group_y : flops;
}

static const char too_large[] = "its scratch memory is past the device's limit";
static const char image_too_large[] = "its image is past the device's limit";

/* The kernels index halves in panels, and everything else by the word. */
static bool fits_buffer(const mcl_device_info *device, const gemm_product *product, size_t size) {
    return size <= device->max_buffer_size &&
           size / (product->form == GEMM_HALVES ? 2 : WORD_SIZE) <= MCL_GEMM_MAX_ELEMENTS;
}

static const char *panel_obstacle(const mcl_device_info *device, const gemm_config *config,
                                  const gemm_product *product, const gemm_operand *operand) {
    const gemm_panels panels = mcl_gemm_panels_of(config, product, operand);
    if (panels.image && !device->images)
        return "the device has no images";
    if (panels.image && (mcl_size_mul(panels.count, panels.matrices) > device->max_image_width ||
                         panels.steps > device->max_image_height))
        return image_too_large;
    return fits_buffer(device, product, panels.size) ? NULL : too_large;
}

const char *mcl_gemm_obstacle(const gemm_target *target, const gemm_config *config,
                              const gemm_product *product) {
    const mcl_device_info *device = target->device;
    const bool fixed_group = config->kernel == MCL_GEMM_LOCAL || config->kernel == MCL_GEMM_THIN;
    if (fixed_group &&
        (size_t)config->group_x * config->group_y >
            mcl_size_min(device->max_work_group_size, device->max_work_item_sizes[0]))
        return "the device has no work-groups of that size";
    if (mcl_gemm_local_size(config, product) > device->local_memory_size)
        return "the device has too little local memory";
    if (!fits_buffer(device, product, mcl_gemm_parts_of(config, product).size))
        return too_large;
    const char *obstacle = panel_obstacle(device, config, product, &product->a);
    return obstacle ? obstacle : panel_obstacle(device, config, product, &product->b);
}

cl_int mcl_gemm_config_check(const gemm_target *target, const gemm_config *config,
                             const gemm_product *product) {
    const char *obstacle = mcl_gemm_obstacle(target, config, product);
    char text[GEMM_CONFIG_TEXT];
    if (!obstacle)
        return CL_SUCCESS;
    mcl_gemm_config_format(config, text);
    return MCL_FAIL(obstacle == too_large || obstacle == image_too_large ? MCL_ERROR_TOO_LARGE
                                                                         : MCL_ERROR_UNSUPPORTED,
                    "\"%s\" cannot compute this product: %s", text, obstacle);
}
