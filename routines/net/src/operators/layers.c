/* Convolutions and matrix products. weights.c has packed those whose weights are constants. */
#include "operator.h"

static const net_layer *filters_of(const net_call *c) {
    const net_layer *layer = c->node->layer;
    NET_NEED(c->g, c->in[0]->shape.rank == layer->rank,
             "its input has the shape %s, but its weights have rank %d",
             mcl_net_spell(&c->in[0]->shape).text, layer->rank);
    return layer;
}

/* A convolution along one axis is one with a single row. */
net_tensor *mcl_net_op_conv(const net_call *c) {
    net_tensor *x = c->in[0];
    net_conv conv = {filters_of(c), .axis = 1, .stride = {1, 1}, .dilation = {1, 1}};
    const int count = x->shape.rank - 2, first = 2 - count;
    int64_t reach[2], pads[4];
    mcl_net_fill(c, "strides", count, 1, conv.stride + first);
    mcl_net_fill(c, "dilations", count, 1, conv.dilation + first);
    for (int i = 0; i < 2; i++)
        reach[i] = (conv.layer->window[i] - 1) * conv.dilation[i] + 1;
    mcl_net_pads_of(c, count, x->shape.dims + 2, reach + first, conv.stride + first, pads);
    for (int i = 0; i < count; i++) {
        conv.pads[first + i] = pads[i] + x->pads[i];
        conv.pads[first + i + 2] = pads[count + i] + x->pads[i + 2];
    }
    return mcl_net_convolve(c->g, x->unpadded ? x->unpadded : x, conv);
}

/* A stride of s is a plain convolution that makes s results for each input, as more channels. */
net_tensor *mcl_net_op_conv_transpose(const net_call *c) {
    net_tensor *x = c->in[0];
    net_conv conv = {filters_of(c), .axis = 1, .stride = {1, 1}, .dilation = {1, 1}};
    const int count = x->shape.rank - 2, first = 2 - count;
    const bool upper = mcl_net_text_is(c, "auto_pad", "", "SAME_UPPER");
    const bool same = upper || mcl_net_text_is(c, "auto_pad", "", "SAME_LOWER"),
               sized = mcl_net_attribute(c->node, "output_shape");
    int64_t strides[2] = {1, 1}, pads[4], extra[2], sizes[2], inputs[2] = {1, 1};
    mcl_net_fill(c, "strides", count, 1, strides + first);
    mcl_net_fill(c, "pads", 2 * count, 0, pads);
    mcl_net_fill(c, "output_padding", count, 0, extra);
    mcl_net_fill(c, "output_shape", count, 1, sizes);
    for (int i = 0, at = first; i < count; i++, at++) {
        const int64_t size = x->shape.dims[2 + i],
                      whole = (size - 1) * strides[at] + extra[i] + conv.layer->spread[at];
        sizes[i] = sized ? sizes[i] : same ? size * strides[at] : whole - pads[i] - pads[count + i];
        const int64_t cut = whole > sizes[i] ? whole - sizes[i] : 0;
        pads[i] = !sized && !same ? pads[i] : upper ? cut / 2 : cut - cut / 2;
        const int64_t needed = (pads[i] + sizes[i] + strides[at] - 1) / strides[at];
        inputs[at] = needed > size ? needed : size;
        conv.pads[at] = conv.layer->window[at] - 1;
        conv.pads[at + 2] = inputs[at] - size;
    }
    const int64_t batch = x->shape.dims[0],
                  channels = conv.layer->out_channels / (strides[0] * strides[1]);
    x = mcl_net_convolve(c->g, x, conv);
    x = mcl_net_reshape(
        c->g, x, (net_shape){6, {batch, channels, strides[0], strides[1], inputs[0], inputs[1]}});
    x = mcl_net_transpose(c->g, x, (int[]){0, 1, 4, 2, 5, 3});
    x = mcl_net_reshape(
        c->g, x,
        (net_shape){2 + count,
                    {batch, channels, inputs[first] * strides[first], inputs[1] * strides[1]}});
    for (int i = 0; i < count; i++)
        x = mcl_net_slice(c->g, x, 2 + i, pads[i], sizes[i]);
    return x;
}

/* A product with constant weights is a convolution of one tap, whose channels are the last axis. */
static net_tensor *through_weights(const net_call *c, net_tensor *x) {
    const net_conv conv = {c->node->layer, mcl_net_axis(c, -1, x->shape.rank), .stride = {1, 1},
                           .dilation = {1, 1}};
    return mcl_net_convolve(c->g, x, conv);
}

static net_tensor *matrix_of(const net_call *c, int index, const char *transposed) {
    NET_NEED(c->g, c->in[index]->shape.rank == 2, "its input %d is not a matrix", index);
    return mcl_net_whole_of(c, transposed, 0) ? mcl_net_transpose(c->g, c->in[index], (int[]){1, 0})
                                              : c->in[index];
}

static net_tensor *scaled(const net_call *c, net_tensor *x, const char *factor) {
    const float value = mcl_net_real_of(c, factor, 1);
    return value == 1 ? x : NET_APPLY(c->g, NET_MUL, x, mcl_net_scalar(c->g, value));
}

net_tensor *mcl_net_op_gemm(const net_call *c) {
    net_tensor *a = matrix_of(c, 0, "transA");
    net_tensor *product =
        c->node->layer ? through_weights(c, a)
                       : scaled(c, mcl_net_matmul(c->g, a, matrix_of(c, 1, "transB")), "alpha");
    return c->in[2] ? NET_APPLY(c->g, NET_ADD, product, scaled(c, c->in[2], "beta")) : product;
}

/* A vector counts as a row on the left and a column on the right, and that axis then goes. */
net_tensor *mcl_net_op_matmul(const net_call *c) {
    net_tensor *a = c->in[0], *b = c->in[1];
    if (c->node->layer)
        return through_weights(c, a);
    const bool row = a->shape.rank < 2, column = b->shape.rank < 2;
    a = row ? mcl_net_reshape(c->g, a, (net_shape){2, {1, mcl_net_count(&a->shape)}}) : a;
    b = column ? mcl_net_reshape(c->g, b, (net_shape){2, {mcl_net_count(&b->shape), 1}}) : b;
    net_tensor *product = mcl_net_matmul(c->g, a, b);
    net_shape shape = product->shape;
    if (row)
        shape.dims[shape.rank - 2] = shape.dims[shape.rank - 1];
    shape.rank -= row + column;
    return mcl_net_reshape(c->g, product, shape);
}
