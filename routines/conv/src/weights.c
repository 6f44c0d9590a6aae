#include "weights.h"

#include <malicl/half.h>
#include <math.h>
#include <string.h>

static cl_int check_desc(const mcl_conv_weights_desc *desc, size_t groups) {
    if (desc->type != MCL_F32 && desc->type != MCL_F16)
        return MCL_FAIL(CL_INVALID_VALUE, "a convolution's type is f32 or f16");
    if (desc->half_sums && desc->type != MCL_F16)
        return MCL_FAIL(CL_INVALID_VALUE, "half_sums needs the type f16");
    if (!desc->in_channels || !desc->out_channels || !desc->kernel_height || !desc->kernel_width)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "weights need in_channels, out_channels, kernel_height and kernel_width");
    if (desc->in_channels % groups || desc->out_channels % groups)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "%zu groups do not divide %zu input and %zu output channels", groups,
                        desc->in_channels, desc->out_channels);
    return desc->values ? CL_SUCCESS : MCL_FAIL(CL_INVALID_VALUE, "the weights have no values");
}

/* Each family has one order, so that weights need no second packing for another size or tuning. */
static void choose_order(const mcl_conv_weights_desc *desc, size_t groups, mcl_conv_weights *w) {
    const mcl_target *target = &w->plan->target;
    const bool mali = target->family <= MCL_FAMILY_VALHALL;
    w->type = desc->type;
    w->window[0] = desc->kernel_width;
    w->window[1] = desc->kernel_height;
    w->depthwise = groups > 1 && groups == desc->in_channels && groups == desc->out_channels;
    w->groups = w->depthwise ? 1 : groups;
    w->depth = desc->in_channels / w->groups;
    w->channels = desc->out_channels / w->groups;
    w->half_sums = desc->half_sums && mali && target->family != MCL_FAMILY_MIDGARD &&
                   target->half_arithmetic && !w->depthwise;
    w->image = mali && target->device->images && !w->depthwise;
    w->vector = w->half_sums ? 8 : 4;
    if (target->family == MCL_FAMILY_CPU)
        w->vector = target->device->float_vector_width >= 16 && !w->depthwise ? 16 : 8;
}

/* The packed weights as a grid of vectors. */
typedef struct grid {
    size_t vectors, rows;
    size_t vector_step, row_step; /* in elements */
    size_t tap_rows;
} grid;

/* Copies the weights of `lanes` output channels, which have `depth` by `taps` each. */
static void pack_vector(const float *from, size_t lanes, size_t depth, size_t taps, const grid *g,
                        mcl_type type, void *to) {
    for (size_t c = 0; c < depth; c++) {
        for (size_t tap = 0; tap < taps; tap++, from++) {
            const size_t at = (tap * g->tap_rows + c) * g->row_step;
            for (size_t lane = 0; type == MCL_F32 && lane < lanes; lane++)
                ((float *)to)[at + lane] = from[lane * depth * taps];
            for (size_t lane = 0; type == MCL_F16 && lane < lanes; lane++)
                ((cl_half *)to)[at + lane] =
                    cl_half_from_float(from[lane * depth * taps], CL_HALF_RTE);
        }
    }
}

static cl_int upload(mcl_conv_weights *w, const grid *g, void *packed, size_t size) {
    const cl_channel_type channel = w->half_sums         ? CL_UNSIGNED_INT32
                                    : w->type == MCL_F16 ? CL_HALF_FLOAT
                                                         : CL_FLOAT;
    const mcl_image_desc image = {.width = g->vectors,
                                  .height = g->rows,
                                  .format = {CL_RGBA, channel},
                                  .access = CL_MEM_READ_ONLY,
                                  .device_only = true,
                                  .data = packed};
    const mcl_buffer_desc buffer = {
        .size = size, .access = CL_MEM_READ_ONLY, .device_only = true, .data = packed};
    MCL_TRY(w->image ? mcl_image_create(w->rt, &image, &w->packed)
                     : mcl_buffer_create(w->rt, &buffer, &w->packed));
    mcl_scope_release(w->rt->scope, packed);
    w->size += size;
    return CL_SUCCESS;
}

static cl_int pack_values(const float *values, mcl_conv_weights *w) {
    const mcl_device_info *device = w->plan->target.device;
    const size_t taps = mcl_size_mul(w->window[0], w->window[1]),
                 depth = w->depthwise ? 1 : w->depth;
    const size_t group_vectors = mcl_size_div_up(w->channels, w->vector);
    grid g = {.vectors = w->groups * group_vectors,
              .tap_rows = w->depthwise ? 1 : mcl_size_round_up(depth, 4)};
    g.rows = mcl_size_mul(taps, g.tap_rows);
    const size_t count = mcl_size_mul(mcl_size_mul(g.vectors, w->vector), g.rows);
    if (count > MCL_CONV_MAX_ELEMENTS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "the packed weights are past the limit of %zu elements",
                        MCL_CONV_MAX_ELEMENTS);
    for (size_t i = 0; w->type == MCL_F16 && i < w->groups * w->channels * depth * taps; i++)
        if (fabsf(values[i]) > CL_HALF_MAX)
            return MCL_FAIL(CL_INVALID_VALUE, "a weight of %g is past the range of fp16",
                            values[i]);
    w->image &= g.vectors <= device->max_image_width && g.rows <= device->max_image_height;
    g.vector_step = w->image || w->depthwise ? w->vector : g.rows * w->vector;
    g.row_step = w->image || w->depthwise ? g.vectors * w->vector : w->vector;

    const size_t element = mcl_type_size(w->type);
    char *packed = mcl_scope_alloc(w->rt->scope, count, element);
    if (!packed)
        return CL_OUT_OF_HOST_MEMORY;
    mcl_prefer_huge_pages(packed, count * element);
    for (size_t v = 0; v < g.vectors; v++) {
        const size_t first = v % group_vectors * w->vector;
        pack_vector(values + (v / group_vectors * w->channels + first) * depth * taps,
                    mcl_size_min(w->channels - first, w->vector), depth, taps, &g, w->type,
                    packed + v * g.vector_step * element);
    }
    return upload(w, &g, packed, count * element);
}

static cl_int pack_constants(const mcl_conv_weights_desc *desc, mcl_conv_weights *w) {
    const size_t padded = mcl_size_round_up(w->channels, w->vector), each = w->groups * padded;
    w->bias_at = mcl_size_round_up(w->depthwise ? 1 : w->depth, 16);
    w->slopes_at = desc->slopes ? w->bias_at + each : 0;
    const size_t count = mcl_size_max(w->bias_at, w->slopes_at) + each;
    float *constants = mcl_scope_alloc(w->rt->scope, count, sizeof *constants);
    if (!constants)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t g = 0; g < w->groups; g++) {
        const size_t size = w->channels * sizeof *constants;
        if (desc->bias)
            memcpy(constants + w->bias_at + g * padded, desc->bias + g * w->channels, size);
        if (desc->slopes)
            memcpy(constants + w->slopes_at + g * padded, desc->slopes + g * w->channels, size);
    }
    const mcl_buffer_desc buffer = {.size = count * sizeof *constants,
                                    .access = CL_MEM_READ_ONLY,
                                    .device_only = true,
                                    .data = constants};
    MCL_TRY(mcl_buffer_create(w->rt, &buffer, &w->constants));
    mcl_scope_release(w->rt->scope, constants);
    w->size += buffer.size;
    return CL_SUCCESS;
}

cl_int mcl_conv_pack(const mcl_conv_weights_desc *desc, mcl_conv_weights *weights) {
    const size_t groups = mcl_size_max(desc->groups, 1);
    MCL_TRY(check_desc(desc, groups));
    choose_order(desc, groups, weights);
    MCL_TRY(pack_values(desc->values, weights));
    return pack_constants(desc, weights);
}
