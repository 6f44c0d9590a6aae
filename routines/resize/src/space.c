#include "space.h"

#include <stddef.h>

#define AT(member) offsetof(resize_tuning, member)

static const struct {
    const char *name, *values;
    size_t offset;
    resize_path path; /* that it matters to, or 0 for all */
} knobs[] = {
    {"GROUP_X", "8,16,32,64,128,256", AT(group[0]), 0},
    {"GROUP_Y", "1,2,4,8", AT(group[1]), 0},
    {"SAMPLER_ROWS", "1,2,4,8", AT(sampler_rows), RESIZE_TEXTURE_UNIT},
    {"ROWS", "1,2,4,8", AT(two_pass.rows), RESIZE_TWO_PASSES},
    {"VERTICAL_X", "8,16,32,64,128", AT(two_pass.vertical_group[0]), RESIZE_TWO_PASSES},
    {"VERTICAL_Y", "1,2,4,8,16", AT(two_pass.vertical_group[1]), RESIZE_TWO_PASSES},
    {"BATCH", "1,2,4", AT(one_pass.batch), RESIZE_ONE_PASS},
    {"STRIP", "4,8,12,16,24,32,64", AT(one_pass.strip), RESIZE_ONE_PASS},
};

typedef struct space_texts {
    mcl_tune_parameter parameters[MCL_COUNT(knobs)];
    char defaults[32 * MCL_COUNT(knobs)], workload[128];
} space_texts;

cl_int mcl_resize_make_space(mcl_scope *scope, const mcl_resize_desc *desc,
                             const resize_tuning *tuning, const resize_recipe *recipe,
                             mcl_tune_space *space) {
    space_texts *texts = mcl_scope_alloc(scope, 1, sizeof *texts);
    const char *source = mcl_variant_source(scope, &recipe->program);
    if (!texts || !source)
        return CL_OUT_OF_HOST_MEMORY;
    size_t count = 0, used = 0;
    for (size_t i = 0; i < MCL_COUNT(knobs); i++) {
        const size_t value = *(const size_t *)((const char *)tuning + knobs[i].offset);
        if (knobs[i].path && knobs[i].path != recipe->path)
            continue;
        texts->parameters[count++] = (mcl_tune_parameter){
            .name = knobs[i].name, .values = knobs[i].values, .host_only = true};
        used += (size_t)snprintf(texts->defaults + used, sizeof texts->defaults - used, "%s=%zu ",
                                 knobs[i].name, value);
    }
    snprintf(texts->workload, sizeof texts->workload, "%s %zux%zu to %zux%zu, %zu channels%s, %s",
             mcl_resize_filter_name(desc->filter), desc->src_width, desc->src_height,
             desc->dst_width, desc->dst_height, desc->channels,
             desc->premultiplied ? "" : " with alpha",
             desc->memory == MCL_RESIZE_IMAGES ? "images" : "buffers");
    *space = (mcl_tune_space){.source = source,
                              .parameters = texts->parameters,
                              .parameter_count = count,
                              .defaults = texts->defaults,
                              .name = "resize",
                              .workload = texts->workload,
                              .path = desc->tuning_path};
    return CL_SUCCESS;
}

void mcl_resize_apply_variant(const mcl_tune_variant *variant, resize_tuning *tuning) {
    for (size_t i = 0; i < MCL_COUNT(knobs); i++) {
        const long value = mcl_tune_value(variant, knobs[i].name);
        if (value > 0)
            *(size_t *)((char *)tuning + knobs[i].offset) = (size_t)value;
    }
}
