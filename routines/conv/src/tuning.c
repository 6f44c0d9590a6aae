/* The convolutions' entries in a tuning file. */
#include "plan.h"

#include <string.h>
#include <unistd.h>

#define NAME "conv"

void mcl_conv_spell_key(const conv_layer *layer, char key[CONV_KEY_TEXT]) {
    const mcl_conv_weights *w = layer->weights;
    snprintf(key, CONV_KEY_TEXT,
             "%s%s %zux%zux%zux%zu to %zux%zux%zu groups=%zu window=%zux%zu stride=%zux%zu "
             "dilation=%zux%zu",
             mcl_type_name(w->type), w->half_sums ? " half_sums" : "", layer->batch,
             layer->in_size[1], layer->in_size[0], w->groups * w->depth, layer->out_size[1],
             layer->out_size[0], w->groups * w->channels, w->depthwise ? w->channels : w->groups,
             w->window[1], w->window[0], layer->stride[1], layer->stride[0], layer->dilation[1],
             layer->dilation[0]);
}

static cl_int remember(mcl_conv_plan *plan, const char *key, const conv_config *config) {
    conv_tuned *tuned = mcl_scope_alloc(plan->base.rt->scope, 1, sizeof *tuned);
    if (!tuned)
        return CL_OUT_OF_HOST_MEMORY;
    *tuned = (conv_tuned){.next = plan->tuned, .config = *config};
    snprintf(tuned->key, sizeof tuned->key, "%s", key);
    plan->tuned = tuned;
    return CL_SUCCESS;
}

/* A bad tuning costs only speed, so it is a warning and not a failure. */
cl_int mcl_conv_tuning_load(mcl_conv_plan *plan) {
    const mcl_runtime *rt = plan->base.rt;
    mcl_tuning_entry *entries;
    size_t count;
    if (!plan->tuning_path || access(plan->tuning_path, F_OK) != 0)
        return CL_SUCCESS;
    if (mcl_tuning_read(rt->scope, &rt->device, plan->tuning_path, &entries, &count) !=
        CL_SUCCESS) {
        snprintf(plan->warning, sizeof plan->warning, "%.400s; using the built-in table",
                 mcl_error_message());
        return CL_SUCCESS;
    }
    for (const mcl_tuning_entry *entry = entries; entry < entries + count; entry++) {
        conv_config config;
        if (strcmp(entry->name, NAME) != 0)
            continue;
        if (mcl_conv_config_parse(entry->parameters, &config))
            MCL_TRY(remember(plan, entry->workload, &config));
        else
            snprintf(plan->warning, sizeof plan->warning,
                     "%.300s: \"%.100s\" is not a kernel with its parameters", plan->tuning_path,
                     entry->parameters);
    }
    return CL_SUCCESS;
}

cl_int mcl_conv_tuning_store(mcl_conv_plan *plan, const conv_layer *layer,
                             const conv_config *config, bool *set_aside) {
    char key[CONV_KEY_TEXT], parameters[CONV_CONFIG_TEXT];
    mcl_conv_spell_key(layer, key);
    mcl_conv_config_format(config, false, parameters);
    const mcl_tuning_entry entry = {.name = NAME, .workload = key, .parameters = parameters};
    MCL_TRY(remember(plan, key, config));
    return set_aside
               ? mcl_tuning_store(&plan->base.rt->device, plan->tuning_path, &entry, set_aside)
               : CL_SUCCESS;
}

const conv_config *mcl_conv_tuning_find(const mcl_conv_plan *plan, const conv_layer *layer) {
    char key[CONV_KEY_TEXT];
    if (plan->tuned)
        mcl_conv_spell_key(layer, key);
    for (const conv_tuned *tuned = plan->tuned; tuned; tuned = tuned->next)
        if (strcmp(tuned->key, key) == 0 && mcl_conv_config_suits(&tuned->config, layer))
            return &tuned->config;
    return NULL;
}
