#include "config.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TILE = 512,
    MAX_GROUP = 1024,
    MAX_BLOCK = 32768,
    MAX_SPLITS = 256
};
enum {
    FREE_SCRATCH = 256 * 1024
}; /* bytes too few to give up speed for */

static const struct {
    const char *name;
    size_t offset;
} parameters[] = {
#define PARAMETER(name)                                                                            \
    { #name, offsetof(sgemm_config, name) }
    PARAMETER(rows),  PARAMETER(cols),   PARAMETER(group_x), PARAMETER(group_y),
    PARAMETER(depth), PARAMETER(vector), PARAMETER(images),  PARAMETER(splits),
};

static unsigned *parameter(sgemm_config *config, size_t index) {
    return (unsigned *)((char *)config + parameters[index].offset);
}

const char *mcl_sgemm_kernel_name(mcl_sgemm_kernel kernel) {
    static const char *const names[] = {"auto", "naive", "tile", "packed", "image", "local"};
    return (size_t)kernel < MCL_COUNT(names) ? names[kernel] : NULL;
}

sgemm_target mcl_sgemm_target_of(const mcl_device_info *device) {
    sgemm_target target = {.device = device, .family = SGEMM_VALHALL};
    if (device->mali.arch == MCL_MALI_MIDGARD)
        target.family = SGEMM_MIDGARD;
    else if (device->mali.arch == MCL_MALI_BIFROST)
        target.family = SGEMM_BIFROST;
    else if (device->mali.arch != MCL_MALI_NONE)
        target.family = SGEMM_VALHALL;
    else if (!(device->type & CL_DEVICE_TYPE_GPU))
        target.family = SGEMM_CPU;
    else if (device->dedicated_local_memory)
        target.family = SGEMM_DISCRETE;
    return target;
}

static bool power_of_two(unsigned value, unsigned low, unsigned high) {
    return value >= low && value <= high && (value & (value - 1)) == 0;
}

/* The group has to copy a slab of `lines` in equal shares, one float at a time if need be. */
static bool shares_slab(const sgemm_config *c, unsigned lines) {
    const unsigned items = c->group_x * c->group_y;
    return lines <= items && items <= 8 * lines;
}

static bool valid_local(const sgemm_config *c) {
    return power_of_two(c->rows, 4, 16) && power_of_two(c->cols, 4, 16) &&
           power_of_two(c->group_x, 4, 32) && power_of_two(c->group_y, 8, 32) &&
           power_of_two(c->depth, 8, 64) && shares_slab(c, c->rows * c->group_y) &&
           shares_slab(c, c->cols * c->group_x) && !c->vector && !c->images;
}

bool mcl_sgemm_config_valid(const sgemm_config *c) {
    if (c->rows < 1 || c->rows > 16 || c->cols < 1 || c->cols > 64 ||
        c->rows * c->cols > MAX_TILE || c->splits > MAX_SPLITS || c->group_x > MAX_GROUP ||
        c->group_y > MAX_GROUP || !c->group_x != !c->group_y)
        return false;
    const unsigned items = c->group_x * c->group_y;
    if (items > MAX_GROUP || items * c->rows * c->cols > MAX_BLOCK)
        return false;

    switch (c->kernel) {
    case MCL_SGEMM_NAIVE:
        return c->rows == 1 && c->cols == 1 && !c->depth && !c->vector && !c->images;
    case MCL_SGEMM_TILE:
        return c->cols % 4 == 0 && (c->depth == 1 || c->depth == 4) && !c->vector && !c->images;
    case MCL_SGEMM_PACKED:
        return power_of_two(c->depth, 1, 4) && power_of_two(c->vector, 4, 16) &&
               c->cols % c->vector == 0 && !c->images;
    case MCL_SGEMM_IMAGE:
        return power_of_two(c->depth, 1, 4) && !c->vector && c->cols % 4 == 0 &&
               (c->images == 1 || (c->images == 2 && c->rows % 4 == 0));
    case MCL_SGEMM_LOCAL:
        return valid_local(c);
    default:
        return false;
    }
}

sgemm_panels mcl_sgemm_panels_of(const sgemm_config *config, const sgemm_product *product,
                                 const sgemm_operand *operand) {
    if (!mcl_sgemm_packs(config) || operand->packed)
        return (sgemm_panels){0};
    const size_t tile = operand->is_b ? config->cols : config->rows;
    const size_t lines = mcl_size_round_up(operand->lines, tile);
    sgemm_panels panels = {.image = config->images >= (operand->is_b ? 1 : 2),
                           .depth =
                               mcl_size_round_up(mcl_sgemm_parts_of(config, product).depth, 4)};
    panels.panel_lines = panels.image ? 4 : tile;
    panels.count = lines / panels.panel_lines;
    panels.size = mcl_size_mul(mcl_size_mul(lines, panels.depth), sizeof(float));
    return panels;
}

sgemm_parts mcl_sgemm_parts_of(const sgemm_config *config, const sgemm_product *product) {
    if (config->splits <= 1 || product->k <= mcl_size_max(config->depth, 4))
        return (sgemm_parts){.count = 1, .depth = product->k};
    sgemm_parts parts = {.ld = mcl_size_round_up(product->b.lines, 4)};
    parts.depth = mcl_size_round_up(mcl_size_div_up(product->k, config->splits),
                                    mcl_size_max(config->depth, 4));
    parts.count = mcl_size_div_up(product->k, parts.depth);
    if (config->kernel == MCL_SGEMM_LOCAL)
        parts.size =
            mcl_size_mul(mcl_size_mul(product->a.lines, parts.ld), parts.count * sizeof(float));
    return parts;
}

size_t mcl_sgemm_scratch_size(const sgemm_config *config, const sgemm_product *product) {
    return mcl_size_add(mcl_size_add(mcl_sgemm_panels_of(config, product, &product->a).size,
                                     mcl_sgemm_panels_of(config, product, &product->b).size),
                        mcl_sgemm_parts_of(config, product).size);
}

bool mcl_sgemm_is_thrifty(const sgemm_config *config, const sgemm_product *product) {
    const double m = (double)product->a.lines, n = (double)product->b.lines, k = (double)product->k;
    const size_t scratch = mcl_sgemm_scratch_size(config, product);
    return scratch <= FREE_SCRATCH || (double)scratch <= (m * k + k * n + m * n) * sizeof(float);
}

static cl_int check_scratch(const mcl_device_info *device, size_t size) {
    if (size > device->max_buffer_size || size / sizeof(float) > MCL_SGEMM_MAX_ELEMENTS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "%zu bytes of scratch memory are past the device's limit", size);
    return CL_SUCCESS;
}

static cl_int check_panels(const mcl_device_info *device, sgemm_panels panels) {
    if (panels.image && !device->images)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has no images");
    if (panels.image &&
        (panels.count > device->max_image_width || panels.depth > device->max_image_height))
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "an image of %zux%zu is past the device's limit of %zux%zu", panels.count,
                        panels.depth, device->max_image_width, device->max_image_height);
    return check_scratch(device, panels.size);
}

static cl_int check_local(const sgemm_config *c, const mcl_device_info *device) {
    const size_t items = (size_t)c->group_x * c->group_y;
    const size_t pitches = c->rows * c->group_y + c->cols * c->group_x + 8;
    if (items > mcl_size_min(device->max_work_group_size, device->max_work_item_sizes[0]))
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has no work-groups of %zu", items);
    if (pitches * c->depth * 2 * sizeof(float) > device->local_memory_size)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has too little local memory");
    return CL_SUCCESS;
}

cl_int mcl_sgemm_config_check(const sgemm_config *config, const sgemm_target *target,
                              const sgemm_product *product) {
    if (config->kernel == MCL_SGEMM_LOCAL)
        MCL_TRY(check_local(config, target->device));
    MCL_TRY(check_panels(target->device, mcl_sgemm_panels_of(config, product, &product->a)));
    MCL_TRY(check_panels(target->device, mcl_sgemm_panels_of(config, product, &product->b)));
    return check_scratch(target->device, mcl_sgemm_parts_of(config, product).size);
}

void mcl_sgemm_config_format(const sgemm_config *config, char *text, size_t size) {
    sgemm_config copy = *config;
    size_t used = (size_t)snprintf(text, size, "%s", mcl_sgemm_kernel_name(config->kernel));
    for (size_t i = 0; i < MCL_COUNT(parameters) && used < size; i++)
        if (*parameter(&copy, i))
            used += (size_t)snprintf(text + used, size - used, " %s=%u", parameters[i].name,
                                     *parameter(&copy, i));
}

bool mcl_sgemm_config_parse(const char *text, sgemm_config *config) {
    char word[16], digits[8];
    int used = 0;
    *config = (sgemm_config){0};
    if (sscanf(text, " %15[a-z]%n", word, &used) != 1)
        return false;
    for (mcl_sgemm_kernel kernel = MCL_SGEMM_NAIVE; mcl_sgemm_kernel_name(kernel); kernel++)
        if (strcmp(word, mcl_sgemm_kernel_name(kernel)) == 0)
            config->kernel = kernel;

    for (text += used; sscanf(text, " %15[a-z_]=%7[0-9]%n", word, digits, &used) == 2;
         text += used) {
        size_t i = 0;
        while (i < MCL_COUNT(parameters) && strcmp(word, parameters[i].name) != 0)
            i++;
        if (i == MCL_COUNT(parameters))
            return false;
        *parameter(config, i) = (unsigned)strtoul(digits, NULL, 10);
    }
    return text[strspn(text, " \t")] == '\0' && mcl_sgemm_config_valid(config);
}
