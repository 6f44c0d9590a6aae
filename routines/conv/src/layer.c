#include "layer.h"

#include <math.h>

static cl_int describe_axis(conv_layer *layer, size_t axis, size_t pad_after) {
    const char *side = axis ? "height" : "width";
    const size_t size = layer->in_size[axis];
    const size_t reach =
        mcl_size_add(mcl_size_mul(layer->weights->window[axis] - 1, layer->dilation[axis]), 1);
    if (size == 0)
        return MCL_FAIL(CL_INVALID_VALUE, "the input needs a %s", side);
    const size_t numbers[] = {
        size, reach, layer->stride[axis], layer->dilation[axis], layer->pad[axis], pad_after};
    for (size_t i = 0; i < MCL_COUNT(numbers); i++)
        if (numbers[i] > MCL_CONV_MAX_SIDE)
            return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                            "the %s, or its window, stride or padding, is past the limit of %zu",
                            side, MCL_CONV_MAX_SIDE);
    const size_t padded = layer->pad[axis] + size + pad_after;
    if (reach > padded)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "the window spans %zu pixels, but the padded %s is only %zu", reach, side,
                        padded);
    layer->out_size[axis] = (padded - reach) / layer->stride[axis] + 1;
    return CL_SUCCESS;
}

static cl_int describe_tensor(const char *name, size_t pixels, size_t channels,
                              mcl_conv_tensor *t) {
    t->pixel_stride = t->pixel_stride ? t->pixel_stride : channels;
    if (t->pixel_stride < channels)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "the pixel_stride of %s is %zu, but a pixel has %zu channels", name,
                        t->pixel_stride, channels);
    if (mcl_size_add(t->offset, mcl_size_mul(pixels, t->pixel_stride)) > MCL_CONV_MAX_ELEMENTS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s reaches past the limit of %zu elements", name,
                        MCL_CONV_MAX_ELEMENTS);
    return CL_SUCCESS;
}

/* A number that the activation needs must be there, and one that it would ignore must not. */
static cl_int check_activation(const mcl_conv_args *args) {
    const mcl_activation kind = args->activation;
    const char *name = mcl_activation_name(kind);
    const bool bounds = args->clamp_min != 0 || args->clamp_max != 0;
    const bool sloped = kind == MCL_LEAKY_RELU || kind == MCL_HARD_SIGMOID;
    if (!name)
        return MCL_FAIL(CL_INVALID_VALUE, "%d is not an mcl_activation", (int)kind);
    if (kind == MCL_CLAMP && (!bounds || !(args->clamp_min <= args->clamp_max)))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "a clamp needs clamp_min and clamp_max in order, not %g and %g",
                        args->clamp_min, args->clamp_max);
    if (sloped && (args->slope == 0 || !isfinite(args->slope) || !isfinite(args->intercept)))
        return MCL_FAIL(CL_INVALID_VALUE, "%s needs a slope, and finite numbers", name);
    const char *unused = bounds && kind != MCL_CLAMP   ? "clamp_min or clamp_max"
                         : args->slope != 0 && !sloped ? "slope"
                         : args->intercept != 0 && kind != MCL_HARD_SIGMOID ? "intercept"
                                                                            : NULL;
    if (unused)
        return MCL_FAIL(CL_INVALID_VALUE, "the activation %s takes no %s", name, unused);
    if ((kind == MCL_PRELU) != (args->weights->slopes_at != 0))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "weights with slopes and the activation prelu need each other");
    return CL_SUCCESS;
}

static cl_int check_options(const mcl_plan *plan, const mcl_conv_args *args) {
    if (!args->weights)
        return MCL_FAIL(CL_INVALID_VALUE, "a convolution needs weights");
    if (args->weights->plan != plan)
        return MCL_FAIL(CL_INVALID_VALUE, "the weights were packed by another plan");
    if ((args->overflow || args->overflow_mark) && args->weights->type != MCL_F16)
        return MCL_FAIL(CL_INVALID_VALUE, "to watch for overflow takes the type f16");
    return check_activation(args);
}

cl_int mcl_conv_describe(const mcl_plan *plan, const mcl_conv_args *args, conv_layer *layer) {
    MCL_TRY(check_options(plan, args));
    const mcl_conv_weights *w = args->weights;
    const bool clamps = args->activation == MCL_CLAMP;
    *layer = (conv_layer){
        .weights = w,
        .batch = mcl_size_max(args->batch, 1),
        .in_size = {args->width, args->height},
        .stride = {mcl_size_max(args->stride_x, 1), mcl_size_max(args->stride_y, 1)},
        .dilation = {mcl_size_max(args->dilation_x, 1), mcl_size_max(args->dilation_y, 1)},
        .pad = {args->pad_left, args->pad_top},
        .input = args->input,
        .output = args->output,
        .residual = args->residual,
        .has_residual = args->residual.buffer || args->residual.offset ||
                        args->residual.pixel_stride || args->residual_last,
        .residual_last = args->residual_last,
        .curve = mcl_curve_of(args->activation, clamps ? args->clamp_min : args->slope,
                              clamps ? args->clamp_max : args->intercept),
        .overflow = args->overflow,
        .overflow_mark = args->overflow_mark};
    MCL_TRY(describe_axis(layer, 1, args->pad_bottom));
    MCL_TRY(describe_axis(layer, 0, args->pad_right));
    layer->pixels =
        mcl_size_mul(layer->batch, mcl_size_mul(layer->out_size[0], layer->out_size[1]));
    const size_t in_pixels = mcl_size_mul(layer->batch, mcl_size_mul(args->width, args->height));
    MCL_TRY(describe_tensor("the input", in_pixels, w->groups * w->depth, &layer->input));
    MCL_TRY(describe_tensor("the output", layer->pixels, w->groups * w->channels, &layer->output));
    return describe_tensor("the residual", layer->pixels, w->groups * w->channels,
                           &layer->residual);
}

static mcl_operand operand_of(const char *name, const conv_layer *layer, const mcl_conv_tensor *t,
                              size_t pixels, size_t group_channels) {
    const size_t element = mcl_type_size(layer->weights->type);
    return (mcl_operand){name,
                         t->buffer,
                         .read = t != &layer->output,
                         .written = t == &layer->output,
                         .offset = mcl_size_mul(t->offset, element),
                         .length = mcl_size_mul(layer->weights->groups * group_channels, element),
                         .repeats = {{mcl_size_mul(t->pixel_stride, element), pixels}}};
}

mcl_operand mcl_conv_input_of(const conv_layer *layer) {
    return operand_of("the input", layer, &layer->input,
                      layer->batch * layer->in_size[0] * layer->in_size[1], layer->weights->depth);
}

mcl_operand mcl_conv_output_of(const conv_layer *layer) {
    return operand_of("the output", layer, &layer->output, layer->pixels, layer->weights->channels);
}

cl_int mcl_conv_check_buffers(const mcl_runtime *rt, const conv_layer *layer) {
    const mcl_conv_tensor *out = &layer->output, *residual = &layer->residual;
    const bool watched = layer->overflow || layer->overflow_mark;
    mcl_operand operands[] = {
        mcl_conv_input_of(layer),
        mcl_conv_output_of(layer),
        operand_of("the residual", layer, residual, layer->pixels, layer->weights->channels),
        {"the overflow mark", layer->overflow, .read = watched, .written = watched,
         .length = sizeof(cl_uint)}};

    /* Each element is read and then written by one work-item, so the output can be its own
     * residual. */
    operands[1].read = residual->buffer == out->buffer && residual->offset == out->offset &&
                       residual->pixel_stride == out->pixel_stride;
    operands[2].read = layer->has_residual && !operands[1].read;
    return mcl_operands_check(rt, operands, MCL_COUNT(operands));
}
