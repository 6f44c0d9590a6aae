#include "conv_reference.h"

#include <malicl/half.h>
#include <math.h>

static size_t or_one(size_t value) {
    return value ? value : 1;
}

static size_t stride_of(const mcl_conv_tensor *tensor, size_t channels) {
    return tensor->pixel_stride ? tensor->pixel_stride : channels;
}

/* From -reach to reach, and exact in the problem's type. */
static float draw(mcl_type type, float reach, uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    const float value = reach * ((float)(*seed >> 40) / (1 << 23) - 1);
    return type == MCL_F16 ? mcl_half_to_float(cl_half_from_float(value, CL_HALF_RTE)) : value;
}

static cl_int draw_array(mcl_runtime *rt, mcl_type type, size_t count, float reach, uint64_t *seed,
                         const float **array) {
    float *values = mcl_scope_alloc(rt->scope, count, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = draw(type, reach, seed);
    *array = values;
    return values ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

/* The buffer ends with the tensor, so that Oclgrind sees any access past it. */
static cl_int draw_tensor(mcl_runtime *rt, mcl_type type, size_t pixels, size_t channels,
                          uint64_t *seed, mcl_conv_tensor *tensor, float **copy) {
    const size_t stride = stride_of(tensor, channels),
                 count = tensor->offset + (pixels - 1) * stride + channels;
    float *values = *copy = mcl_scope_alloc(rt->scope, count, sizeof *values);
    cl_half *halves = mcl_scope_alloc(rt->scope, type == MCL_F16 ? count : 1, sizeof *halves);
    if (!values || !halves)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    for (size_t p = 0; p < pixels; p++)
        for (size_t c = 0; c < channels; c++)
            values[tensor->offset + p * stride + c] = draw(type, 1, seed);
    for (size_t i = 0; type == MCL_F16 && i < count; i++)
        halves[i] = cl_half_from_float(values[i], CL_HALF_RTE);
    const mcl_buffer_desc desc = {.size = count * mcl_type_size(type),
                                  .data = type == MCL_F16 ? (void *)halves : values};
    return mcl_buffer_create(rt, &desc, &tensor->buffer);
}

cl_int conv_problem_fill(mcl_runtime *rt, mcl_conv_plan *plan, uint64_t seed, conv_problem *p) {
    mcl_conv_weights_desc *w = &p->weights;
    mcl_conv_args *args = &p->args;
    mcl_conv_weights *packed;
    const size_t terms = w->in_channels / or_one(w->groups) * w->kernel_height * w->kernel_width;
    MCL_TRY(draw_array(rt, w->type, w->out_channels * terms, 4 / sqrtf((float)terms), &seed,
                       &w->values));
    if (p->has_bias)
        MCL_TRY(draw_array(rt, MCL_F32, w->out_channels, 1, &seed, &w->bias));
    if (args->activation == MCL_PRELU)
        MCL_TRY(draw_array(rt, MCL_F32, w->out_channels, 1, &seed, &w->slopes));
    MCL_TRY(mcl_conv_weights_create(plan, w, &packed));
    args->weights = packed;

    const size_t batch = or_one(args->batch);
    MCL_TRY(draw_tensor(rt, w->type, batch * args->height * args->width, w->in_channels, &seed,
                        &args->input, &p->input));
    MCL_TRY(mcl_conv_choose(plan, args, &p->choice));
    const size_t pixels = batch * p->choice.out_height * p->choice.out_width;
    MCL_TRY(
        draw_tensor(rt, w->type, pixels, w->out_channels, &seed, &args->output, &p->old_output));
    if (p->residual_in_place) {
        args->residual = args->output;
        p->residual = p->old_output;
    } else if (p->has_residual) {
        MCL_TRY(draw_tensor(rt, w->type, pixels, w->out_channels, &seed, &args->residual,
                            &p->residual));
    }
    return CL_SUCCESS;
}

static double activate(const conv_problem *p, size_t channel, double x) {
    const mcl_conv_args *args = &p->args;
    switch (args->activation) {
    case MCL_RELU:
        return fmax(x, 0);
    case MCL_CLAMP:
        return fmin(fmax(x, args->clamp_min), args->clamp_max);
    case MCL_GELU:
        return x * erfc(-x / sqrt(2)) / 2;
    case MCL_SILU:
        return x / (1 + exp(-x));
    case MCL_SIGMOID:
        return 1 / (1 + exp(-x));
    case MCL_TANH:
        return tanh(x);
    case MCL_LEAKY_RELU:
        return x < 0 ? args->slope * x : x;
    case MCL_PRELU:
        return x < 0 ? p->weights.slopes[channel] * x : x;
    case MCL_HARD_SIGMOID:
        return fmin(fmax(args->slope * x + args->intercept, 0), 1);
    case MCL_HARD_SWISH:
        return x * fmin(fmax(x + 3, 0), 6) / 6;
    default:
        return x;
    }
}

static double expected(const conv_problem *p, size_t pixel, size_t channel) {
    const mcl_conv_weights_desc *w = &p->weights;
    const mcl_conv_args *a = &p->args;
    const size_t depth = w->in_channels / or_one(w->groups),
                 taps = w->kernel_height * w->kernel_width;
    const size_t first = channel / (w->out_channels / or_one(w->groups)) * depth;
    const size_t row = pixel / p->choice.out_width, picture = row / p->choice.out_height;
    double sum = w->bias ? w->bias[channel] : 0;
    for (size_t tap = 0; tap < taps; tap++) {
        /* In the padding before the picture, these wrap around to very large numbers. */
        const size_t y = row % p->choice.out_height * or_one(a->stride_y) +
                         tap / w->kernel_width * or_one(a->dilation_y) - a->pad_top;
        const size_t x = pixel % p->choice.out_width * or_one(a->stride_x) +
                         tap % w->kernel_width * or_one(a->dilation_x) - a->pad_left;
        const size_t at =
            a->input.offset + first +
            ((picture * a->height + y) * a->width + x) * stride_of(&a->input, w->in_channels);
        for (size_t c = 0; y < a->height && x < a->width && c < depth; c++)
            sum += (double)p->input[at + c] * w->values[(channel * depth + c) * taps + tap];
    }
    const double residual = p->residual
                                ? p->residual[a->residual.offset + channel +
                                              pixel * stride_of(&a->residual, w->out_channels)]
                                : 0;
    return a->residual_last ? activate(p, channel, sum) + residual
                            : activate(p, channel, sum + residual);
}

static cl_int compare(const conv_problem *p, const mcl_mapping *output, size_t most) {
    const mcl_conv_weights_desc *w = &p->weights;
    const size_t count = output->size / mcl_type_size(w->type), offset = p->args.output.offset;
    const size_t stride = stride_of(&p->args.output, w->out_channels);
    const size_t terms = w->in_channels / or_one(w->groups) * w->kernel_height * w->kernel_width;
    /* The sums are of the order of 1, and their roundings mostly cancel. */
    const double rounding = p->choice.half_sums ? CL_HALF_EPSILON : CL_FLT_EPSILON;
    for (size_t i = 0, checked = mcl_size_min(most, count); i < checked; i++) {
        const size_t at = checked == count ? i
                          : i == 1         ? count - 1
                                           : (size_t)((uint64_t)i * 2654435761U % count);
        const double got = w->type == MCL_F16
                               ? mcl_half_to_float(((const cl_half *)output->data)[at])
                               : ((const float *)output->data)[at];
        const size_t pixel = (at - offset) / stride, channel = (at - offset) % stride;
        const double wanted =
            at >= offset && channel < w->out_channels ? expected(p, pixel, channel) : NAN;
        const double allowed = (16 + 4 * sqrt((double)terms)) * rounding +
                               (w->type == MCL_F16 ? CL_HALF_EPSILON * fabs(wanted) : 0);
        if (isnan(wanted) ? !isnan(got) : !(fabs(got - wanted) <= allowed))
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT,
                            "%s: channel %zu of pixel %zu is %.9g, but should be %.9g",
                            p->choice.parameters, channel, pixel, got, wanted);
    }
    return CL_SUCCESS;
}

cl_int conv_problem_check(mcl_runtime *rt, const conv_problem *problem, size_t most) {
    mcl_mapping output;
    MCL_TRY_CL(clFinish(rt->queue));
    MCL_TRY(mcl_map(rt, problem->args.output.buffer, CL_MAP_READ, &output));
    const cl_int status = compare(problem, &output, most);
    MCL_TRY(mcl_unmap(rt, &output));
    return status;
}
