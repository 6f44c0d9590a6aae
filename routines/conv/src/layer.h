/* Step 1, describe: a caller's arguments, checked and with no default left in them. */
#ifndef MALICL_CONV_LAYER_H
#define MALICL_CONV_LAYER_H

#include "weights.h"

#include <malicl/curve.h>

/* In each pair, x comes first and then y. */
typedef struct conv_layer {
    const mcl_conv_weights *weights;
    size_t batch, pixels; /* `pixels` are those of the whole output */
    size_t in_size[2], out_size[2];
    size_t stride[2], dilation[2], pad[2]; /* `pad` is what lies before the picture */
    mcl_conv_tensor input, output, residual;
    bool has_residual, residual_last;
    mcl_curve curve;
    cl_mem overflow;
    cl_uint overflow_mark;
} conv_layer;

/* Checks everything but the buffers. */
cl_int mcl_conv_describe(const mcl_plan *plan, const mcl_conv_args *args, conv_layer *layer);

cl_int mcl_conv_check_buffers(const mcl_runtime *rt, const conv_layer *layer);

/* The bytes that the layer reads of its input, or writes of its output. */
mcl_operand mcl_conv_input_of(const conv_layer *layer);
mcl_operand mcl_conv_output_of(const conv_layer *layer);

/* The multiply-adds in one element of the output. */
static inline size_t conv_terms_of(const conv_layer *layer) {
    const mcl_conv_weights *w = layer->weights;
    return w->window[0] * w->window[1] * (w->depthwise ? 1 : w->depth);
}

#endif
