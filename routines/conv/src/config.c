#include "config.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    size_t offset;
} parameters[] = {
#define PARAMETER(name)                                                                            \
    { #name, offsetof(conv_config, name) }
    PARAMETER(pixels),  PARAMETER(channels), PARAMETER(rows),
    PARAMETER(items),   PARAMETER(across),   PARAMETER(down),
    PARAMETER(sharers), PARAMETER(steps),    PARAMETER(unrolled),
};

static unsigned *parameter(conv_config *config, size_t index) {
    return (unsigned *)((char *)config + parameters[index].offset);
}

bool mcl_conv_config_suits(const conv_config *config, const conv_layer *layer) {
    return config->kernel->suits(config, layer) &&
           config->kernel->range(config, layer).group_items <=
               layer->weights->plan->target.device->max_work_group_size;
}

void mcl_conv_config_format(const conv_config *config, bool whole, char text[CONV_CONFIG_TEXT]) {
    conv_config copy = *config;
    const size_t size = CONV_CONFIG_TEXT;
    size_t used = (size_t)snprintf(text, size, "%s", config->kernel->name);
    for (size_t i = 0; i < MCL_COUNT(parameters) && used < size; i++)
        if (whole || *parameter(&copy, i))
            used += (size_t)snprintf(text + used, size - used, " %s=%u", parameters[i].name,
                                     *parameter(&copy, i));
}

bool mcl_conv_config_parse(const char *text, conv_config *config) {
    static const conv_kernel *const kernels[] = {&mcl_conv_direct, &mcl_conv_depthwise,
                                                 &mcl_conv_staged};
    char word[16], digits[4];
    int used = 0;
    *config = (conv_config){0};
    if (sscanf(text, " %15[a-z]%n", word, &used) != 1)
        return false;
    for (size_t i = 0; i < MCL_COUNT(kernels); i++)
        if (strcmp(word, kernels[i]->name) == 0)
            config->kernel = kernels[i];
    for (text += used; sscanf(text, " %15[a-z]=%3[0-9]%n", word, digits, &used) == 2;
         text += used) {
        size_t i = 0;
        while (i < MCL_COUNT(parameters) && strcmp(word, parameters[i].name) != 0)
            i++;
        if (i == MCL_COUNT(parameters))
            return false;
        *parameter(config, i) = (unsigned)strtoul(digits, NULL, 10);
    }
    return config->kernel && text[strspn(text, " \t")] == '\0';
}
