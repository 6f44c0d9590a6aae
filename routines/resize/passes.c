/* From a plan's sizes and filter to its kernels. */
#include "nearest.cl.h"
#include "one_pass.cl.h"
#include "plan.h"
#include "sampler.cl.h"
#include "tables.h"
#include "two_pass.cl.h"

#include <stdio.h>

/* Past this, one_pass has too few work-items, each with too far to walk. */
#define ONE_PASS_MAX_ROW_TAPS 32

typedef struct pass_desc {
    const char *name;
    cl_program program;
    size_t items[2];
    size_t reads; /* of pixels, by one work-item */
} pass_desc;

static cl_int build(mcl_resize_plan *plan, const char *source, const char *options,
                    cl_program *program) {
    const mcl_resize_desc *desc = &plan->desc;
    char all[256]; /* -w: on x86, PoCL prints notes on how 512-bit vectors are passed */
    snprintf(all, sizeof all, "-w -DIMAGES=%d -DCHANNELS=%zu -DPREMULTIPLY=%d %s",
             desc->memory == MCL_RESIZE_IMAGES, desc->channels, !desc->premultiplied, options);
    return mcl_program_create(plan->rt, &(mcl_program_desc){.source = source, .options = all},
                              program);
}

/* `args` are the kernel's last ones: those that follow its pictures. */
static cl_int add_pass(mcl_resize_plan *plan, const pass_desc *desc, const mcl_arg *args,
                       size_t arg_count) {
    resize_pass *pass = &plan->passes[plan->pass_count++];
    MCL_TRY(mcl_kernel_create(
        plan->rt, &(mcl_kernel_desc){.program = desc->program, .name = desc->name}, &pass->kernel));
    const cl_uint first = resize_uses_sampler(&plan->desc) ? 2 : 4;
    for (cl_uint i = 0; i < arg_count; i++) {
        const void *value = args[i].kind == MCL_ARG_BYTES ? args[i].value.bytes : &args[i].value;
        MCL_TRY_CL(clSetKernelArg(pass->kernel, first + i, args[i].size, value));
    }

    const resize_tuning *tuning = &plan->tuning;
    pass->launch = (mcl_launch_desc){
        .global = {desc->items[0], desc->items[1]},
        .guards_tail = true,
        .slice_items = mcl_size_div_up(tuning->slice_reads, desc->reads),
    };
    mcl_group_limits limits;
    MCL_TRY(mcl_group_limits_query(&plan->rt->device, pass->kernel, &limits));
    if (tuning->group[0] * tuning->group[1] <= limits.max_items &&
        tuning->group[0] <= limits.max_sizes[0] && tuning->group[1] <= limits.max_sizes[1]) {
        pass->launch.local[0] = tuning->group[0];
        pass->launch.local[1] = tuning->group[1];
    }
    return CL_SUCCESS;
}

/* A table of 32-bit values, as a kernel argument. */
static cl_int upload(mcl_resize_plan *plan, const void *values, size_t count, mcl_arg *arg) {
    const mcl_buffer_desc desc = {
        .size = count * 4, .access = CL_MEM_READ_ONLY, .device_only = true, .data = values};
    cl_mem buffer;
    MCL_TRY(mcl_buffer_create(plan->rt, &desc, &buffer));
    *arg = mcl_arg_mem(buffer);
    return CL_SUCCESS;
}

static cl_int upload_interleaved(mcl_resize_plan *plan, mcl_scope *temporary, const resize_axis *x,
                                 mcl_arg *arg) {
    const cl_int *weights = mcl_resize_interleave(temporary, x);
    return weights ? upload(plan, weights, x->to * mcl_size_round_up(x->taps, 4), arg)
                   : CL_OUT_OF_HOST_MEMORY;
}

static cl_int plan_sampler(mcl_resize_plan *plan) {
    const mcl_resize_desc *desc = &plan->desc;
    const size_t rows = plan->tuning.sampler_rows;
    const double x = (double)desc->src_width / (double)desc->dst_width;
    const double y = (double)desc->src_height / (double)desc->dst_height;
    const cl_float2 scale = {{(float)x, (float)y}};
    const cl_float2 rest = {{(float)(x - scale.s[0]), (float)(y - scale.s[1])}};

    char options[32];
    snprintf(options, sizeof options, "-DROWS=%zu", rows);
    pass_desc pass = {.name = "scale_by_sampler",
                      .items = {desc->dst_width, mcl_size_div_up(desc->dst_height, rows)},
                      .reads = rows};
    MCL_TRY(mcl_program_create(
        plan->rt, &(mcl_program_desc){.source = sampler_cl, .options = options}, &pass.program));
    return add_pass(
        plan, &pass,
        MCL_ARGS(mcl_arg_bytes(&scale, sizeof scale), mcl_arg_bytes(&rest, sizeof rest)));
}

static cl_int plan_nearest(mcl_resize_plan *plan, const resize_axis *x, const resize_axis *y) {
    const cl_int2 size = {{(cl_int)x->to, (cl_int)y->to}};
    pass_desc pass = {.name = "nearest", .items = {x->to, y->to}, .reads = 1};
    mcl_arg columns, rows;
    MCL_TRY(build(plan, nearest_cl, "", &pass.program));
    MCL_TRY(upload(plan, x->first, x->to, &columns));
    MCL_TRY(upload(plan, y->first, y->to, &rows));
    return add_pass(plan, &pass, MCL_ARGS(mcl_arg_bytes(&size, sizeof size), columns, rows));
}

static cl_int plan_one_pass(mcl_resize_plan *plan, mcl_scope *temporary, const resize_axis *x,
                            const resize_axis *y, const resize_shares *shares) {
    const resize_tuning *tuning = &plan->tuning;
    /* Strips overlap by a few source rows, so they are as tall as still fills the device. */
    const size_t busy =
        mcl_size_max(tuning->one_pass.busy_items * plan->rt->device.compute_units, 1);
    const size_t strip = mcl_size_min(mcl_size_div_up(x->to * y->to, busy), tuning->one_pass.strip);
    const cl_int2 size = {{(cl_int)x->to, (cl_int)y->to}};

    cl_device_fp_config floats;
    MCL_TRY_CL(clGetDeviceInfo(plan->rt->device.id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats,
                               &floats, NULL));
    char options[96];
    snprintf(options, sizeof options, "-DTAPS=%zu -DOPEN=%zu -DBATCH=%zu -DDENORMALS=%d", x->taps,
             shares->open, tuning->one_pass.batch,
             tuning->one_pass.denormals && (floats & CL_FP_DENORM));
    pass_desc pass = {.name = "one_pass",
                      .items = {x->to, mcl_size_div_up(y->to, strip)},
                      .reads = x->taps * (strip * mcl_size_div_up(y->from, y->to) + y->taps)};
    mcl_arg columns, weights, rows, oldest, row_shares;
    MCL_TRY(build(plan, one_pass_cl, options, &pass.program));
    MCL_TRY(upload(plan, x->first, x->to, &columns));
    MCL_TRY(upload_interleaved(plan, temporary, x, &weights));
    MCL_TRY(upload(plan, y->first, y->to, &rows));
    MCL_TRY(upload(plan, shares->oldest, shares->count, &oldest));
    MCL_TRY(upload(plan, shares->shares, shares->count * 4, &row_shares));
    return add_pass(plan, &pass,
                    MCL_ARGS(mcl_arg_bytes(&size, sizeof size), columns, weights, rows, oldest,
                             row_shares, mcl_arg_int((cl_int)y->from), mcl_arg_int((cl_int)strip)));
}

static cl_int make_scratch(mcl_resize_plan *plan, size_t width, size_t height) {
    const size_t channels = plan->desc.channels;
    const size_t pitch = mcl_size_round_up(width * channels, 64); /* whole cache lines */
    const size_t size = mcl_size_mul(pitch, height);
    if (size > plan->rt->device.max_buffer_size || size / channels > UINT32_MAX)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "the picture of %zux%zu between the two passes is past the device's "
                        "limit; scale the height first, in a step of its own",
                        width, height);
    plan->scratch.layout.s[1] = (cl_uint)(pitch / channels);
    if (plan->desc.memory == MCL_RESIZE_BUFFERS)
        return mcl_buffer_create(plan->rt, &(mcl_buffer_desc){.size = size, .device_only = true},
                                 &plan->scratch.mem);
    const mcl_image_desc image = {.width = width,
                                  .height = height,
                                  .format = resize_image_format(channels),
                                  .device_only = true};
    return mcl_image_create(plan->rt, &image, &plan->scratch.mem);
}

static cl_int plan_two_passes(mcl_resize_plan *plan, mcl_scope *temporary, const resize_axis *x,
                              const resize_axis *y) {
    const size_t rows = plan->tuning.two_pass.rows;
    const bool narrow = plan->tuning.two_pass.narrow;
    char options[64];
    snprintf(options, sizeof options, "-DROWS=%zu -DNARROW=%d -DWIDE=%d", rows, narrow,
             plan->tuning.two_pass.wide);
    cl_program program;
    mcl_arg first, weights;
    MCL_TRY(make_scratch(plan, x->to, y->from));
    MCL_TRY(build(plan, two_pass_cl, options, &program));

    cl_int2 size = {{(cl_int)x->to, (cl_int)y->from}};
    const pass_desc horizontal = {
        "horizontal", program, {x->to, mcl_size_div_up(y->from, rows)}, rows * x->taps};
    MCL_TRY(upload(plan, x->first, x->to, &first));
    MCL_TRY(upload_interleaved(plan, temporary, x, &weights));
    MCL_TRY(add_pass(plan, &horizontal,
                     MCL_ARGS(mcl_arg_bytes(&size, sizeof size), first, weights,
                              mcl_arg_int((cl_int)x->taps), mcl_arg_int((cl_int)x->from))));

    size.s[1] = (cl_int)y->to;
    const size_t run =
        narrow || plan->desc.memory == MCL_RESIZE_IMAGES ? 1 : 16 / plan->desc.channels;
    const pass_desc vertical = {
        "vertical", program, {mcl_size_div_up(x->to, run), y->to}, run * y->taps};
    MCL_TRY(upload(plan, y->first, y->to, &first));
    MCL_TRY(upload(plan, y->weights, y->to * y->taps, &weights));
    return add_pass(
        plan, &vertical,
        MCL_ARGS(mcl_arg_bytes(&size, sizeof size), first, weights, mcl_arg_int((cl_int)y->taps)));
}

static cl_int plan_from_tables(mcl_resize_plan *plan, mcl_scope *temporary) {
    const mcl_resize_desc *desc = &plan->desc;
    resize_axis x, y;
    MCL_TRY(mcl_resize_make_axis(temporary, desc->filter, desc->src_width, desc->dst_width, &x));
    MCL_TRY(mcl_resize_make_axis(temporary, desc->filter, desc->src_height, desc->dst_height, &y));
    /* Any filter comes to this at the same size, and so does an enlargement by box. */
    if (x.taps == 1 && y.taps == 1)
        return plan_nearest(plan, &x, &y);

    const bool rings = x.rings || y.rings;
    if (!rings && x.taps <= plan->tuning.one_pass.taps && y.taps <= ONE_PASS_MAX_ROW_TAPS) {
        resize_shares shares;
        MCL_TRY(mcl_resize_make_shares(temporary, &y, plan->tuning.one_pass.batch, &shares));
        if (shares.open <= RESIZE_MAX_OPEN)
            return plan_one_pass(plan, temporary, &x, &y, &shares);
    }
    return plan_two_passes(plan, temporary, &x, &y);
}

cl_int mcl_resize_make_passes(mcl_resize_plan *plan) {
    if (resize_uses_sampler(&plan->desc))
        return plan_sampler(plan);
    mcl_scope *temporary;
    MCL_TRY(mcl_scope_create(NULL, &temporary));
    const cl_int status = plan_from_tables(plan, temporary);
    mcl_scope_destroy(temporary);
    return status;
}
