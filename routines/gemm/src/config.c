/* The kernels and families by name, and a config as text. */
#include "kernel.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    const gemm_kernel *kernel;
} kernels[] = {
    [MCL_GEMM_AUTO] = {"auto", NULL},
    [MCL_GEMM_NAIVE] = {"naive", &mcl_gemm_naive},
    [MCL_GEMM_TILE] = {"tile", &mcl_gemm_tile},
    [MCL_GEMM_PACKED] = {"packed", &mcl_gemm_panel},
    [MCL_GEMM_IMAGE] = {"image", &mcl_gemm_image},
    [MCL_GEMM_THIN] = {"thin", &mcl_gemm_thin},
    [MCL_GEMM_LOCAL] = {"local", &mcl_gemm_local},
    [MCL_GEMM_BLOCK] = {"block", &mcl_gemm_block},
    [MCL_GEMM_STREAM] = {"stream", &mcl_gemm_stream},
};

const char *mcl_gemm_kernel_name(mcl_gemm_kernel kernel) {
    return (size_t)kernel < MCL_COUNT(kernels) ? kernels[kernel].name : NULL;
}

const gemm_kernel *mcl_gemm_kernel_of(const gemm_config *config) {
    return kernels[config->kernel].kernel;
}

const gemm_family *mcl_gemm_family_of(const mcl_target *target) {
    static const gemm_family *const families[MCL_FAMILY_COUNT] = {
        [MCL_FAMILY_MIDGARD] = &mcl_gemm_midgard,
        [MCL_FAMILY_BIFROST] = &mcl_gemm_later_mali,
        [MCL_FAMILY_VALHALL] = &mcl_gemm_later_mali,
        [MCL_FAMILY_DISCRETE] = &mcl_gemm_discrete,
        [MCL_FAMILY_CPU] = &mcl_gemm_cpu};
    return families[target->family];
}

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

static bool is_valid(const gemm_config *c) {
    return c->kernel != MCL_GEMM_AUTO && c->rows >= 1 && c->rows <= 20 && c->cols >= 1 &&
           c->cols <= 128 && c->rows * c->cols <= 512 && c->splits <= GEMM_MAX_SPLITS &&
           c->group_x <= 1024 && c->group_y <= 1024 && !c->group_x == !c->group_y &&
           mcl_gemm_kernel_of(c)->valid(c);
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
    return text[strspn(text, " \t")] == '\0' && is_valid(config);
}
