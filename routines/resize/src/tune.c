/* mcl_resize_tune: how malicl::tune runs and checks a variant. */
#include "plan.h"
#include "space.h"

typedef struct bench {
    mcl_resize_plan *plan;
    mcl_resize_args args;
    uint64_t expected; /* a hash of the default's result, or 0 until that has run */
} bench;

static cl_int create_picture(const mcl_resize_plan *plan, size_t width, size_t height,
                             cl_mem *mem) {
    const size_t channels = plan->desc.channels;
    const mcl_buffer_desc buffer = {.size = width * height * channels};
    const mcl_image_desc image = {
        .width = width, .height = height, .format = resize_image_format(channels)};
    return plan->desc.memory == MCL_RESIZE_IMAGES ? mcl_image_create(plan->base.rt, &image, mem)
                                                  : mcl_buffer_create(plan->base.rt, &buffer, mem);
}

static cl_int fill_with_noise(mcl_runtime *rt, cl_mem mem) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, mem, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    uint32_t state = 1;
    for (uint8_t *at = mapping.data, *end = at + mapping.size; at < end; at++)
        *at = (uint8_t)((state = state * 1664525U + 1013904223U) >> 24);
    return mcl_unmap(rt, &mapping);
}

static cl_int reset(const mcl_tune_trial *trial, void *user) {
    bench *b = user;
    resize_tuning tuning = b->plan->tuning;
    mcl_resize_apply_variant(trial->variant, &tuning);
    MCL_TRY(mcl_resize_plan_set_tuning(b->plan, &tuning));
    return trial->checked ? fill_with_noise(trial->rt, b->args.dst) : CL_SUCCESS;
}

static cl_int run(const mcl_tune_trial *trial, void *user) {
    bench *b = user;
    b->args.kernel_ms = trial->launch.kernel_ms;
    return mcl_resize_enqueue(b->plan, &b->args);
}

static cl_int check(const mcl_tune_trial *trial, void *user) {
    bench *b = user;
    mcl_mapping mapping;
    MCL_TRY(mcl_map(trial->rt, b->args.dst, CL_MAP_READ, &mapping));
    const size_t row = mapping.size - (mapping.height - 1) * mapping.row_pitch;
    uint64_t hash = 1;
    for (size_t y = 0; y < mapping.height; y++)
        for (const uint8_t *at = mcl_mapping_row(&mapping, y), *end = at + row; at < end; at++)
            hash = hash * 0x100000001B3U + *at;
    if (!b->expected)
        b->expected = hash;
    if (hash != b->expected)
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "the picture differs from the default's");
    return mcl_unmap(trial->rt, &mapping);
}

static cl_int search(mcl_runtime *rt, mcl_runtime *scratch, mcl_resize_desc desc,
                     mcl_tune_desc options, mcl_tune_report *report) {
    bench b = {0};
    mcl_tune_space space;
    if (options.reset || options.run || options.check || options.user || options.has_probe)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "mcl_resize_tune runs and checks the variants itself, so it takes no "
                        "`reset`, `run`, `check`, `user` or `has_probe`");
    desc.no_tuning = true;
    MCL_TRY(mcl_resize_plan_create(scratch, &desc, &b.plan));
    b.plan->base.rt->cache_dir = NULL; /* all the variants but one are never needed again */
    MCL_TRY(create_picture(b.plan, desc.src_width, desc.src_height, &b.args.src));
    MCL_TRY(create_picture(b.plan, desc.dst_width, desc.dst_height, &b.args.dst));
    MCL_TRY(fill_with_noise(scratch, b.args.src));
    MCL_TRY(mcl_resize_make_space(scratch->scope, &b.plan->desc, &b.plan->tuning,
                                  &b.plan->job.recipe, &space));
    options.reset = reset;
    options.run = run;
    options.check = check;
    options.user = &b;
    options.can_slice = true; /* every recipe keeps its launches within the job budget */
    return mcl_tune_search(rt, &space, &options, report);
}

cl_int mcl_resize_tune(mcl_runtime *rt, const mcl_resize_desc *desc, const mcl_tune_desc *options,
                       mcl_tune_report *report) {
    mcl_runtime *scratch;
    MCL_TRY(mcl_runtime_nest(rt, &scratch));
    const cl_int status =
        search(rt, scratch, *desc, options ? *options : (mcl_tune_desc){0}, report);
    mcl_runtime_destroy(scratch);
    return status;
}
