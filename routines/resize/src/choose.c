#include "choose.h"

#include "nearest.cl.h"
#include "one_pass.cl.h"
#include "pixel.cl.h"
#include "sampler.cl.h"
#include "staged.cl.h"
#include "two_pass.cl.h"

#include <string.h>

/* Past this, one_pass has too few work-items, each with too far to walk. */
#define ONE_PASS_MAX_ROW_TAPS 32

/* OpenCL promises this much local memory. */
#define MAX_STAGED_BYTES 32768

/* The Mali rows fit in registers under Mesa's compiler: tests/resize/resize_defaults.c
 * checks that. They were not timed. The other two were, on NVIDIA's H100 and on PoCL. */
static const resize_tuning tunings[MCL_FAMILY_COUNT] = {
    [MCL_FAMILY_MIDGARD] = {.images = true,
                            .group = {16, 4},
                            .sampler_rows = 1,
                            .two_pass = {.rows = 1, .narrow = true, .vertical_group = {16, 4}}},
    [MCL_FAMILY_BIFROST] = {.images = true,
                            .group = {16, 4},
                            .sampler_rows = 2,
                            .two_pass = {.rows = 1, .vertical_group = {16, 4}},
                            .one_pass = {.taps = 8, .batch = 1, .strip = 16, .busy_items = 2048}},
    [MCL_FAMILY_VALHALL] = {.images = true,
                            .group = {16, 4},
                            .sampler_rows = 2,
                            .two_pass = {.rows = 2, .vertical_group = {16, 4}},
                            .one_pass = {.taps = 8, .batch = 1, .strip = 16, .busy_items = 4096}},
    [MCL_FAMILY_DISCRETE] =
        {.group = {128, 1},
         .sampler_rows = 8,
         .two_pass = {.rows = 2, .staged_rows = 8, .vertical_group = {32, 8}},
         .one_pass = {.taps = 12, .batch = 4, .denormals = true, .strip = 12, .busy_items = 2048}},
    [MCL_FAMILY_CPU] = {.group = {128, 1},
                        .sampler_rows = 1,
                        .two_pass = {.rows = 8, .wide = true, .vertical_group = {128, 1}}},
};

const resize_tuning *mcl_resize_default_tuning(mcl_device_family family) {
    return &tunings[family];
}

static bool has_one_pass(const mcl_resize_desc *desc, const resize_tuning *tuning) {
    const bool rings = desc->filter == MCL_RESIZE_BICUBIC || desc->filter == MCL_RESIZE_LANCZOS;
    return tuning->one_pass.taps && !rings;
}

static bool has_staging(const mcl_resize_desc *desc, const resize_tuning *tuning) {
    return tuning->two_pass.staged_rows && desc->memory == MCL_RESIZE_BUFFERS && desc->channels > 1;
}

static const char *const one_pass_kernels[] = {"walk_any", "walk_enlarging", "walk_reducing",
                                               "reduce_2", "reduce_3",       "reduce_4",
                                               "reduce_5", "reduce_6"};

/* One program has every kernel that the filter can need, so that no size compiles another. */
static void choose_program(const mcl_resize_desc *desc, const resize_tuning *tuning,
                           resize_recipe *recipe) {
    mcl_variant *program = &recipe->program;
    const char **source = program->sources, **kernel = recipe->kernels;
    if (resize_uses_texture_unit(desc)) {
        *source = sampler_cl;
        *kernel = "scale_by_sampler";
        mcl_variant_define(program, "ROWS", tuning->sampler_rows);
        return;
    }
    *source++ = mcl_prelude_cl;
    *source++ = pixel_cl;
    *source++ = nearest_cl;
    *kernel++ = "nearest";
    mcl_variant_define(program, "IMAGES", desc->memory == MCL_RESIZE_IMAGES);
    mcl_variant_define(program, "CHANNELS", desc->channels);
    mcl_variant_define(program, "PREMULTIPLY", !desc->premultiplied);
    mcl_variant_define(program, "TO_EVEN", desc->filter == MCL_RESIZE_SAMPLER);
    if (desc->filter == MCL_RESIZE_NEAREST)
        return;

    *source++ = two_pass_cl;
    *kernel++ = "horizontal";
    *kernel++ = "vertical";
    mcl_variant_define(program, "ROWS", tuning->two_pass.rows);
    mcl_variant_define(program, "NARROW", tuning->two_pass.narrow);
    mcl_variant_define(program, "WIDE", tuning->two_pass.wide);
    if (has_staging(desc, tuning)) {
        *source++ = staged_cl;
        *kernel++ = "staged_horizontal";
        mcl_variant_define(program, "STAGED_ROWS", tuning->two_pass.staged_rows);
        mcl_variant_define(program, "STAGED_GROUP", tuning->group[0]);
    }
    if (has_one_pass(desc, tuning)) {
        *source = one_pass_cl;
        memcpy(kernel, one_pass_kernels, sizeof one_pass_kernels);
        mcl_variant_define(program, "MAX_TAPS", tuning->one_pass.taps);
        mcl_variant_define(program, "BATCH", tuning->one_pass.batch);
        mcl_variant_define(program, "DENORMALS", tuning->one_pass.denormals);
    }
}

typedef struct chooser {
    const resize_work *work;
    const resize_tuning *tuning;
    const mcl_device_info *device;
    resize_recipe *recipe;
} chooser;

/* Each work-item reads `reads` pixels. Weighing one costs about as much as reading it. */
static resize_pass *add_pass(const chooser *c, const char *kernel, size_t width, size_t height,
                             size_t reads) {
    const double flops = (double)(reads + 1) * 2 * MCL_BUDGET_FLOPS_PER_ACCESS;
    resize_pass *pass = &c->recipe->passes[c->recipe->pass_count++];
    *pass = (resize_pass){.kernel = kernel,
                          .launch = {.global = {width, height},
                                     .local = {c->tuning->group[0], c->tuning->group[1]},
                                     .guards_tail = true,
                                     .slice_items = mcl_budget_items(c->device, flops)}};
    return pass;
}

static void add_one_pass(const chooser *c) {
    /* By the taps across: a kernel, and the most source rows that it takes for one target row. */
    static const struct {
        const char *kernel;
        size_t step;
    } reducers[] = {
        [2] = {"reduce_2", 2}, {"reduce_3", 3}, {"reduce_4", 2}, {"reduce_5", 3}, {"reduce_6", 3}};
    const resize_axis *x = &c->work->x, *y = &c->work->y;
    const char *kernel = x->taps == 2   ? "walk_enlarging"
                         : y->open <= 2 ? "walk_reducing"
                                        : "walk_any";
    if (x->taps < MCL_COUNT(reducers) && y->open <= 2 && y->step <= reducers[x->taps].step) {
        kernel = reducers[x->taps].kernel;
        c->recipe->steps = y->to + 2;
    } else {
        c->recipe->source_rows = y->from + c->tuning->one_pass.batch;
    }

    /* Strips overlap by a few source rows, so they are as tall as still fills the device. */
    const size_t busy = mcl_size_max(c->tuning->one_pass.busy_items * c->device->compute_units, 1);
    const size_t strip =
        mcl_size_min(mcl_size_div_up(x->to * y->to, busy), c->tuning->one_pass.strip);
    const size_t reads = x->taps * (strip * mcl_size_div_up(y->from, y->to) + y->taps);
    add_pass(c, kernel, x->to, mcl_size_div_up(y->to, strip), reads)->strip = strip;
}

/* The most source columns that a work-group of staged.cl holds, or SIZE_MAX if it cannot serve. */
static size_t staged_columns(const resize_axis *x, size_t group) {
    size_t span = 0;
    for (size_t i = 1; i < x->to; i++) {
        if (x->first[i] < x->first[i - 1])
            return SIZE_MAX;
        span = mcl_size_max(span, (size_t)(x->first[i] - x->first[i - i % group]));
    }
    return span + mcl_size_round_up(x->taps, 4);
}

static cl_int add_two_passes(const chooser *c) {
    const mcl_resize_desc *desc = &c->work->desc;
    const resize_axis *x = &c->work->x, *y = &c->work->y;
    const resize_tuning *tuning = c->tuning;
    const bool images = desc->memory == MCL_RESIZE_IMAGES;
    const size_t row = x->to * desc->channels, unit = resize_unit(desc->channels);
    const size_t pitch = mcl_size_round_up(row, 64); /* whole cache lines */
    const size_t size = mcl_size_mul(pitch, y->from);
    if (size > c->device->max_buffer_size || size / unit > UINT32_MAX)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "the picture of %zux%zu between the two passes is past the device's "
                        "limit; scale the height first, in a step of its own",
                        x->to, y->from);
    const mcl_scratch_desc image = {
        .width = x->to, .height = y->from, .format = resize_image_format(desc->channels)};
    c->recipe->scratch = images ? image : (mcl_scratch_desc){.size = size};
    c->recipe->scratch_pitch = pitch / unit;

    const size_t local_bytes =
        has_staging(desc, tuning)
            ? mcl_size_mul(staged_columns(x, tuning->group[0]), 4 * tuning->two_pass.staged_rows)
            : SIZE_MAX;
    const bool staged = local_bytes <= MAX_STAGED_BYTES;
    const size_t each = staged ? tuning->two_pass.staged_rows : tuning->two_pass.rows;
    resize_pass *pass = add_pass(c, staged ? "staged_horizontal" : "horizontal", x->to,
                                 mcl_size_div_up(y->from, each), each * x->taps);
    if (staged) {
        pass->local_bytes = local_bytes;
        pass->launch.local[1] = 1;
    }

    const bool by_pixel = images || tuning->two_pass.narrow; /* or by runs of 16 bytes */
    pass = add_pass(c, "vertical", by_pixel ? x->to : mcl_size_div_up(row, 16), y->to,
                    (by_pixel ? 1 : 4) * y->taps);
    pass->launch.local[0] = tuning->two_pass.vertical_group[0];
    pass->launch.local[1] = tuning->two_pass.vertical_group[1];
    return CL_SUCCESS;
}

static resize_path path_for(const resize_work *work, const resize_tuning *tuning) {
    const resize_axis *x = &work->x, *y = &work->y;
    if (resize_uses_texture_unit(&work->desc))
        return RESIZE_TEXTURE_UNIT;
    /* Any filter comes to one tap at the same size, and so does box when it enlarges. */
    if (x->taps == 1 && y->taps == 1)
        return RESIZE_COPY;
    const bool fits = x->taps <= tuning->one_pass.taps && y->taps <= ONE_PASS_MAX_ROW_TAPS &&
                      y->open <= RESIZE_MAX_OPEN;
    return has_one_pass(&work->desc, tuning) && fits ? RESIZE_ONE_PASS : RESIZE_TWO_PASSES;
}

cl_int mcl_resize_choose(const resize_work *work, const resize_tuning *tuning,
                         const mcl_device_info *device, resize_recipe *recipe) {
    const mcl_resize_desc *desc = &work->desc;
    const size_t width = desc->dst_width, height = desc->dst_height, rows = tuning->sampler_rows;
    const chooser c = {work, tuning, device, recipe};
    *recipe = (resize_recipe){.path = path_for(work, tuning)};
    choose_program(desc, tuning, recipe);
    if (recipe->path == RESIZE_TWO_PASSES)
        return add_two_passes(&c);
    if (recipe->path == RESIZE_ONE_PASS)
        add_one_pass(&c);
    else if (recipe->path == RESIZE_TEXTURE_UNIT)
        add_pass(&c, "scale_by_sampler", width, mcl_size_div_up(height, rows), rows);
    else
        add_pass(&c, "nearest", width, height, 1);
    return CL_SUCCESS;
}
