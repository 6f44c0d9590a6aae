#include "config.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TILE = 512,
    MAX_GROUP = 1024,
    MAX_BLOCK = 32768,
    MAX_CHUNK = 4096
};

static const struct {
    const char *name;
    size_t offset;
} parameters[] = {
#define PARAMETER(name)                                                                            \
    { #name, offsetof(gemm_config, name) }
    PARAMETER(rows),  PARAMETER(cols),   PARAMETER(group_x), PARAMETER(group_y),
    PARAMETER(depth), PARAMETER(vector), PARAMETER(images),  PARAMETER(splits),
};

static unsigned *parameter(gemm_config *config, size_t index) {
    return (unsigned *)((char *)config + parameters[index].offset);
}

const char *mcl_gemm_kernel_name(mcl_gemm_kernel kernel) {
    static const char *const names[] = {"auto",  "naive", "tile",  "packed", "image",
                                        "local", "thin",  "block", "stream"};
    return (size_t)kernel < MCL_COUNT(names) ? names[kernel] : NULL;
}

static bool power_of_two(unsigned value, unsigned low, unsigned high) {
    return value >= low && value <= high && (value & (value - 1)) == 0;
}

unsigned mcl_gemm_copied_lines(unsigned lines) {
    unsigned copied = 16;
    while (copied < lines)
        copied *= 2;
    return copied;
}

/* The group copies a slab in equal shares, one word at a time if need be. */
static bool valid_local_side(unsigned tile, unsigned group, unsigned items) {
    return tile % 4 == 0 && tile <= 20 && power_of_two(group, 1, 64) && tile * group <= 512 &&
           items <= 8 * mcl_gemm_copied_lines(tile * group);
}

static bool valid_local(const gemm_config *c) {
    const unsigned items = c->group_x * c->group_y;
    return items >= 32 && c->group_x >= 4 && power_of_two(c->depth, 8, 64) && !c->vector &&
           valid_local_side(c->rows, c->group_y, items) &&
           valid_local_side(c->cols, c->group_x, items);
}

static bool has_whole_vectors(const gemm_config *c) {
    return power_of_two(c->vector, 4, 16) && c->cols % c->vector == 0;
}

bool mcl_gemm_config_valid(const gemm_config *c) {
    if (c->rows < 1 || c->rows > 20 || c->cols < 1 || c->cols > 128 ||
        c->rows * c->cols > MAX_TILE || c->splits > GEMM_MAX_SPLITS || c->group_x > MAX_GROUP ||
        c->group_y > MAX_GROUP || !c->group_x != !c->group_y ||
        (c->images && c->kernel != MCL_GEMM_IMAGE))
        return false;
    const unsigned items = c->group_x * c->group_y;
    if (c->kernel < MCL_GEMM_BLOCK && (items > MAX_GROUP || items * c->rows * c->cols > MAX_BLOCK))
        return false;

    switch (c->kernel) {
    case MCL_GEMM_NAIVE:
        return c->rows == 1 && c->cols == 1 && !c->depth && !c->vector;
    case MCL_GEMM_TILE:
        return c->cols % 4 == 0 && (c->depth == 1 || c->depth == 4) && !c->vector;
    case MCL_GEMM_PACKED:
        return power_of_two(c->depth, 1, 4) && has_whole_vectors(c);
    case MCL_GEMM_IMAGE:
        return power_of_two(c->depth, 1, 4) && !c->vector && c->cols % 4 == 0 &&
               (c->images == 1 || (c->images == 2 && c->rows % 4 == 0));
    case MCL_GEMM_LOCAL:
        return valid_local(c);
    case MCL_GEMM_THIN:
        return items && c->cols <= 16 && power_of_two(c->depth, 1, 16) &&
               power_of_two(c->vector, 4, 16);
    case MCL_GEMM_BLOCK:
        return items && power_of_two(c->depth, 16, MAX_CHUNK) && has_whole_vectors(c);
    case MCL_GEMM_STREAM:
        return c->group_y == 1 && power_of_two(c->depth, 1, MAX_CHUNK) && has_whole_vectors(c);
    default:
        return false;
    }
}

void mcl_gemm_config_format(const gemm_config *config, char text[GEMM_CONFIG_TEXT]) {
    gemm_config copy = *config;
    const size_t size = GEMM_CONFIG_TEXT;
    size_t used = (size_t)snprintf(text, size, "%s", mcl_gemm_kernel_name(config->kernel));
    for (size_t i = 0; i < MCL_COUNT(parameters) && used < size; i++)
        if (*parameter(&copy, i))
            used += (size_t)snprintf(text + used, size - used, " %s=%u", parameters[i].name,
                                     *parameter(&copy, i));
}

bool mcl_gemm_config_parse(const char *text, gemm_config *config) {
    char word[16], digits[8];
    int used = 0;
    *config = (gemm_config){0};
    if (sscanf(text, " %15[a-z]%n", word, &used) != 1)
        return false;
    for (mcl_gemm_kernel kernel = MCL_GEMM_NAIVE; mcl_gemm_kernel_name(kernel); kernel++)
        if (strcmp(word, mcl_gemm_kernel_name(kernel)) == 0)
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
    return text[strspn(text, " \t")] == '\0' && mcl_gemm_config_valid(config);
}
