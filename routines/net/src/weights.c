/* Packs a layer's weights while the model loads, since they serve inputs of every size. */
#include "operators/operator.h"

#include <inttypes.h>

/* How the weights that conv takes are read from the model's. */
typedef struct source {
    const net_tensor *tensor;
    net_weights kind;
    bool by_columns;                  /* a matrix of [inputs][outputs] */
    int64_t strides[2], dilations[2]; /* of a ConvTranspose; otherwise the strides are 1 */
} source;

/* Result `phase` of each stride meets the taps phase, phase + stride and so on, in reverse. */
static double transposed_weight(const source *s, const net_layer *layer, int64_t out, int64_t in,
                                const int64_t tap[2]) {
    const int64_t *dims = s->tensor->shape.dims, channel = out / (s->strides[0] * s->strides[1]);
    const int64_t phase[2] = {out / s->strides[1] % s->strides[0], out % s->strides[1]};
    int64_t place =
        (channel / dims[1] * (dims[0] / layer->groups) + in) * dims[1] + channel % dims[1];
    for (int i = 4 - layer->rank; i < 2; i++) {
        const int64_t at = (layer->window[i] - 1 - tap[i]) * s->strides[i] + phase[i];
        if (at >= layer->spread[i] || at % s->dilations[i])
            return 0;
        place = place * dims[layer->rank - 2 + i] + at / s->dilations[i];
    }
    return mcl_net_number(s->tensor, place);
}

static const float *values_of(net_graph *g, const source *s, const net_layer *layer,
                              const net_channels *ch) {
    const net_shape shape = {4,
                             {layer->out_channels, layer->in_channels / layer->groups,
                              layer->window[0], layer->window[1]}};
    bool as_is =
        s->tensor->stored == NET_FLOAT && s->kind != NET_TRANSPOSED_FILTERS && !s->by_columns;
    for (int64_t i = 0; i < ch->count; i++)
        as_is &= ch->scale[i] == 1;
    if (as_is)
        return s->tensor->data;
    mcl_net_check_shape(g, &shape);
    const int64_t count = mcl_net_count(&shape), phases = layer->out_channels / ch->count;
    mcl_net_spend(g, count - mcl_net_count(&s->tensor->shape));
    float *values = mcl_net_alloc(g, (size_t)count, sizeof *values);
    int64_t at[RANKS] = {0};
    for (int64_t i = 0; i < count; i++, mcl_net_advance(&shape, at)) {
        const double weight =
            s->kind == NET_TRANSPOSED_FILTERS
                ? transposed_weight(s, layer, at[0], at[1], at + 2)
                : mcl_net_number(s->tensor, s->by_columns ? at[1] * shape.dims[0] + at[0] : i);
        values[i] = (float)(weight * ch->scale[phases == 1 ? at[0] : at[0] / phases]);
    }
    return values;
}

static void describe_filters(const net_call *c, source *s, net_layer *layer) {
    const int64_t *dims = s->tensor->shape.dims;
    const int count = layer->rank - 2, first = 2 - count;
    int64_t declared[2];
    NET_SUPPORT(c->g, count == 1 || count == 2,
                "its weights have rank %d, and malicl convolves along one or two axes",
                layer->rank);
    layer->groups = mcl_net_whole_of(c, "group", 1);
    NET_NEED(c->g, layer->groups > 0 && dims[0] % layer->groups == 0,
             "its group of %" PRId64 " does not divide %" PRId64 " channels", layer->groups,
             dims[0]);
    mcl_net_fill(c, "kernel_shape", count, 1, declared);
    for (int i = 0; i < count; i++) {
        NET_NEED(c->g, !mcl_net_attribute(c->node, "kernel_shape") || declared[i] == dims[2 + i],
                 "its kernel_shape is not that of its weights");
        layer->window[first + i] = dims[2 + i];
    }
    layer->out_channels = dims[0];
    layer->in_channels = dims[1] * layer->groups;
    if (s->kind == NET_FILTERS)
        return;
    mcl_net_fill(c, "strides", count, 1, s->strides + first);
    mcl_net_fill(c, "dilations", count, 1, s->dilations + first);
    for (int i = 0; i < 2; i++) {
        layer->spread[i] = (layer->window[i] - 1) * s->dilations[i] + 1;
        layer->window[i] = (layer->spread[i] + s->strides[i] - 1) / s->strides[i];
    }
    mcl_net_check_shape(c->g,
                        &(net_shape){4, {dims[1], layer->groups, s->strides[0], s->strides[1]}});
    layer->out_channels = dims[1] * layer->groups * s->strides[0] * s->strides[1];
    layer->in_channels = dims[0];
}

static void pack(net_loader *l, net_layer *layer, const float *values, const net_channels *ch) {
    const size_t count = (size_t)layer->out_channels, phases = count / (size_t)ch->count;
    float *bias = mcl_net_alloc(l->g, 2 * count, sizeof *bias);
    const float *slopes = ch->slopes ? bias + count : NULL;
    for (size_t i = 0; i < count; i++) {
        bias[i] = (float)ch->shift[i / phases];
        bias[count + i] = slopes ? ch->slopes[i / phases] : 0;
    }
    const mcl_net_precision precision = l->model->precision;
    const mcl_conv_weights_desc desc = {.type = precision == MCL_NET_F32 ? MCL_F32 : MCL_F16,
                                        .half_sums = precision == MCL_NET_F16_HALF_SUMS,
                                        .in_channels = (size_t)layer->in_channels,
                                        .out_channels = count,
                                        .groups = (size_t)layer->groups,
                                        .kernel_height = (size_t)layer->window[0],
                                        .kernel_width = (size_t)layer->window[1],
                                        .values = values,
                                        .bias = bias,
                                        .slopes = slopes};
    const cl_int status = l->pack(&desc, l->pack_user, &layer->weights);
    if (status != CL_SUCCESS)
        mcl_net_fail(l->g, status, "%s", mcl_error_message());
    layer->has_slopes = slopes != NULL;
}

void mcl_net_pack_layer(net_loader *l, net_node *node) {
    const net_call c = mcl_net_call_of(l->g, l->model, node);
    source s = {&node->in[1]->constant, node->op->weights, .strides = {1, 1}, .dilations = {1, 1}};
    const net_shape *shape = &s.tensor->shape;
    const bool matrix = s.kind == NET_MATRIX;
    const bool usable = s.tensor->data && net_is_real(s.tensor->type) && mcl_net_count(shape) > 0;
    if (matrix && (!usable || shape->rank != 2))
        return;
    NET_SUPPORT(l->g, usable, "its weights are not a constant of real numbers");
    net_layer *layer = node->layer = mcl_net_keep(l, 1, sizeof *layer);
    *layer = (net_layer){.groups = 1, .window = {1, 1}, .rank = shape->rank};
    if (matrix) {
        s.by_columns = !mcl_net_whole_of(&c, "transB", 0);
        layer->in_channels = shape->dims[!s.by_columns];
        layer->out_channels = shape->dims[s.by_columns];
    } else {
        describe_filters(&c, &s, layer);
    }

    const bool any_rank = node->op->lower == mcl_net_op_matmul;
    net_channels ch = {layer->out_channels / (s.strides[0] * s.strides[1]),
                       any_rank ? 1 : shape->rank, !any_rank, .slopes = NULL};
    const bool shared = node->in[1]->readers > 1; /* each layer packs its own copy */
    mcl_net_spend(l->g, layer->out_channels + (shared ? mcl_net_count(shape) : 0));
    mcl_net_fold_channels(l, node, &ch);
    pack(l, layer, values_of(l->g, &s, layer, &ch), &ch);
    mcl_net_let_go(node->in[1]);
    node->in[1] = NULL;
}
