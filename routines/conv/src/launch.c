#include "launch.h"

#include "curve.cl.h"
#include "layer.cl.h"
#include "tensor.cl.h"

#include <string.h>

static bool is_aligned(const conv_layer *layer) {
    const mcl_conv_weights *w = layer->weights;
    size_t starts = w->groups > 1 ? w->depth | w->channels : 0;
    const mcl_conv_tensor *tensors[] = {&layer->input, &layer->output, &layer->residual};
    for (size_t i = 0; i < (layer->has_residual ? 3 : 2); i++)
        starts |= tensors[i]->offset | tensors[i]->pixel_stride;
    return starts % 4 == 0;
}

static mcl_variant variant_of(const conv_layer *layer, const conv_config *config, size_t items,
                              bool fixed) {
    const mcl_conv_weights *w = layer->weights;
    const mcl_target *target = &w->plan->target;
    mcl_variant variant = {
        {mcl_prelude_cl, mcl_activation_cl, curve_cl, tensor_cl, layer_cl, config->kernel->source},
        .name = config->kernel->function};
    mcl_variant_define(&variant, "TYPE", w->type);
    mcl_variant_define(&variant, "FP16", w->type == MCL_F16 && target->device->fp16);
    mcl_variant_define(&variant, "RUN", conv_run_of(w));
    mcl_variant_define(&variant, "VECTOR", w->vector);
    mcl_variant_define(&variant, "ITEMS", items);
    mcl_variant_define(&variant, "FIXED_GROUP", fixed);
    mcl_variant_define(&variant, "NATIVE_CURVES", target->exact_natives);
    mcl_variant_define(&variant, "ALIGNED", target->family != MCL_FAMILY_CPU && is_aligned(layer));
    mcl_variant_define(&variant, "PIXELS", config->pixels);
    config->kernel->define(config, layer, &variant);
    return variant;
}

/* Every size has been checked against the limits of conv.h. */
#define SIZE(value) mcl_arg_uint((cl_uint)(value))
#define TENSOR(t) SIZE((t).offset), SIZE((t).pixel_stride)
#define VECTOR(value) mcl_arg_bytes(&(value), sizeof(value))

/* LAYER_ARGS of layer.cl, and then the kernel's own. */
static void set_args(const conv_layer *layer, conv_launch *l) {
    const mcl_conv_weights *w = layer->weights;
    const size_t *pairs[] = {layer->in_size, layer->out_size, w->window,
                             layer->stride,  layer->dilation, layer->pad};
    for (size_t i = 0; i < MCL_COUNT(pairs); i++)
        l->pairs[i] = (cl_int2){{(cl_int)pairs[i][0], (cl_int)pairs[i][1]}};
    const size_t picture = layer->in_size[0] * layer->in_size[1] * layer->input.pixel_stride;
    l->numbers = layer->curve.numbers;
    const mcl_arg args[] = {
        mcl_arg_mem(layer->input.buffer),
        mcl_arg_mem(layer->output.buffer),
        mcl_arg_mem(layer->residual.buffer),
        mcl_arg_mem(w->constants),
        mcl_arg_mem(layer->overflow),
        mcl_arg_mem(w->packed),
        VECTOR(l->pairs[0]),
        VECTOR(l->pairs[1]),
        VECTOR(l->pairs[2]),
        VECTOR(l->pairs[3]),
        VECTOR(l->pairs[4]),
        VECTOR(l->pairs[5]),
        SIZE(w->depth),
        SIZE(w->channels),
        SIZE(w->groups),
        SIZE(layer->pixels),
        TENSOR(layer->input),
        SIZE(picture),
        SIZE(layer->input.offset + (layer->batch - 1) * picture + (w->groups - 1) * w->depth),
        TENSOR(layer->output),
        TENSOR(layer->residual),
        SIZE(layer->residual_last),
        SIZE(w->bias_at),
        SIZE(w->slopes_at),
        SIZE(layer->curve.kind),
        VECTOR(l->numbers),
        SIZE(layer->overflow_mark),
        VECTOR(l->last)};
    _Static_assert(sizeof args <= sizeof l->args, "the arguments fit");
    memcpy(l->args, args, sizeof args);
    l->arg_count = MCL_COUNT(args);
}

cl_int mcl_conv_make_launch(const conv_layer *layer, const conv_config *config,
                            conv_launch *launch) {
    const mcl_target *target = &layer->weights->plan->target;
    const conv_range range = config->kernel->range(config, layer);
    if (range.items > UINT32_MAX - range.group_items)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "the convolution needs more than 2^32 work-items");

    /* Mesa gives a Midgard kernel twice the registers if it knows that the work-groups are small.
     * Later Malis gain nothing, so there a driver may still refuse the size and get a smaller. */
    const bool fixed =
        config->kernel == &mcl_conv_staged ||
        (target->family != MCL_FAMILY_BIFROST && target->family != MCL_FAMILY_VALHALL);
    /* A small tile needs more loads for each multiply-add, and the epilogue counts as 32 terms. */
    const double flops = (range.item_elements < 16 || layer->weights->depthwise ? 16.0 : 4.0) *
                         (double)range.item_elements * (double)(range.terms + 32);
    const size_t most = mcl_budget_items(target->device, flops);
    launch->variant = variant_of(layer, config, range.group_items, fixed);
    launch->desc = (mcl_launch_desc){.global = {range.items},
                                     .local = {fixed ? 0 : range.group_items},
                                     .slice_items = range.items > most ? most : 0};
    launch->last = range.arg;
    set_args(layer, launch);
    return CL_SUCCESS;
}
