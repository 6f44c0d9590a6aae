/* Packs a layer's weights while the model loads, since they serve inputs of every size. What
 * follows the layer and treats each channel alike goes into them first: a batch norm, a scale, a
 * bias, or PReLU's slopes. */
#include "operators/operator.h"

#include <inttypes.h>
#include <math.h>

/* What is known of a layer's result, channel by channel: scale * sum + shift, and then any slopes.
 */
typedef struct channels {
    int64_t count;
    int rank, axis; /* of the result, as far as the weights tell */
    double *scale, *shift;
    float *slopes;
} channels;

/* Whether a constant has one number, or one for each channel that broadcasts along their axis. */
static bool is_per_channel(const net_value *value, const channels *ch) {
    const net_shape *shape = &value->constant.shape;
    const int axis = ch->axis - (ch->rank - shape->rank);
    const int64_t count = mcl_net_count(shape);
    return value->constant.data && shape->rank <= ch->rank &&
           (count == 1 || (count == ch->count && axis >= 0 && shape->dims[axis] == count));
}

static double of_channel(const net_value *value, int64_t channel) {
    return mcl_net_number(&value->constant,
                          mcl_net_count(&value->constant.shape) == 1 ? 0 : channel);
}

static bool fold_batch_norm(const net_call *c, channels *ch) {
    net_value *const *in = c->node->in;
    for (int i = 1; i < 5; i++)
        if (!in[i]->constant.data || mcl_net_count(&in[i]->constant.shape) != ch->count ||
            ch->axis != 1)
            return false;
    for (int64_t i = 0; i < ch->count; i++) {
        const double factor = of_channel(in[1], i) /
                              sqrt(of_channel(in[4], i) + mcl_net_real_of(c, "epsilon", 1e-5F));
        ch->scale[i] *= factor;
        ch->shift[i] = (ch->shift[i] - of_channel(in[3], i)) * factor + of_channel(in[2], i);
    }
    return true;
}

/* Folds the one reader of `result` into the channels, if it can. */
static bool fold_reader(const net_call *c, const net_value *result, channels *ch) {
    const net_node *node = c->node;
    const net_value *other = node->in[node->in[0] == result];
    const bool first = node->in[0] == result;
    if (node->op->lower == mcl_net_op_batch_norm)
        return first && fold_batch_norm(c, ch);
    const bool commutes = c->code == NET_ADD || c->code == NET_MUL;
    if (node->op->lower != mcl_net_op_map || node->in_count != 2 || !is_per_channel(other, ch) ||
        !(commutes ||
          (first && (c->code == NET_SUB || c->code == NET_DIV || c->code == NET_PRELU))))
        return false;
    if (c->code == NET_PRELU)
        ch->slopes = mcl_net_alloc(c->g, (size_t)ch->count, sizeof *ch->slopes);
    for (int64_t i = 0; i < ch->count; i++) {
        const double value = of_channel(other, i);
        const double factor = c->code == NET_MUL ? value : c->code == NET_DIV ? 1 / value : 1;
        ch->scale[i] *= factor;
        ch->shift[i] = ch->shift[i] * factor + (c->code == NET_ADD   ? value
                                                : c->code == NET_SUB ? -value
                                                                     : 0);
        if (ch->slopes)
            ch->slopes[i] = (float)value;
    }
    return true;
}

static void fold_readers(const net_loader *l, net_node *node, channels *ch) {
    for (net_value *result = node->out[0]; result->readers == 1 && result->reader && !ch->slopes;
         result = node->out[0]) {
        net_node *reader = result->reader;
        const net_call call = mcl_net_call_of(l->g, l->model, reader);
        if (!fold_reader(&call, result, ch))
            return;
        for (size_t i = 0; i < reader->in_count; i++)
            mcl_net_let_go(reader->in[i]);
        reader->done = true;
        node->out[0] = reader->out[0];
    }
}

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
                              const channels *ch) {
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
        NET_NEED(c->g, !mcl_net_has(c, "kernel_shape") || declared[i] == dims[2 + i],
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

/* Takes a node's input 2 as the bias. A Gemm's can be of other shapes, and then stays an input. */
static void take_bias(const net_call *c, bool matrix, channels *ch) {
    const net_value *bias = c->node->in[2];
    const bool fits =
        bias && (matrix ? is_per_channel(bias, ch)
                        : bias->constant.data && mcl_net_count(&bias->constant.shape) == ch->count);
    NET_NEED(c->g, fits || !bias || matrix,
             "its bias is not a constant with a number for each channel");
    for (int64_t i = 0; i < ch->count; i++) {
        ch->scale[i] = mcl_net_real_of(c, "alpha", 1);
        ch->shift[i] = fits ? of_channel(bias, i) * mcl_net_real_of(c, "beta", 1) : 0;
    }
    if (fits) {
        mcl_net_let_go(c->node->in[2]);
        c->node->in[2] = NULL;
    }
}

static void pack(net_loader *l, net_layer *layer, const float *values, const channels *ch) {
    const size_t count = (size_t)layer->out_channels, phases = count / (size_t)ch->count;
    float *bias = mcl_net_alloc(l->g, 2 * count, sizeof *bias),
          *slopes = ch->slopes ? bias + count : NULL;
    for (size_t i = 0; i < count; i++) {
        bias[i] = (float)ch->shift[i / phases];
        bias[count + i] = slopes ? ch->slopes[i / phases] : 0;
    }
    const mcl_net_precision precision = l->model->precision;
    const mcl_conv_weights_desc desc = {precision == MCL_NET_F32 ? MCL_F32 : MCL_F16,
                                        precision == MCL_NET_F16_HALF_SUMS,
                                        (size_t)layer->in_channels,
                                        count,
                                        (size_t)layer->groups,
                                        (size_t)layer->window[0],
                                        (size_t)layer->window[1],
                                        values,
                                        bias,
                                        slopes};
    const cl_int status = l->pack(&desc, l->pack_user, &layer->weights);
    if (status != CL_SUCCESS)
        mcl_net_fail(l->g, status, "%s", mcl_error_message());
    layer->has_slopes = slopes != NULL;
    mcl_scope_release(l->g->scope, values);
}

void mcl_net_pack_layer(net_loader *l, net_node *node) {
    const net_call c = mcl_net_call_of(l->g, l->model, node);
    source s = {&node->in[1]->constant, node->op->weights, .strides = {1, 1}, .dilations = {1, 1}};
    const net_shape *shape = &s.tensor->shape;
    const bool matrix = s.kind == NET_MATRIX,
               usable = s.tensor->data && net_is_real(s.tensor->type) && mcl_net_count(shape) > 0;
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
    channels ch = {layer->out_channels / (s.strides[0] * s.strides[1]), any_rank ? 1 : shape->rank,
                   !any_rank, .slopes = NULL};
    mcl_net_spend(l->g, layer->out_channels);
    ch.scale = mcl_net_alloc(l->g, 2 * (size_t)ch.count, sizeof *ch.scale);
    ch.shift = ch.scale + ch.count;
    take_bias(&c, matrix, &ch);
    if (!node->in[2])
        fold_readers(l, node, &ch);
    l->g->layer = node->name, l->g->kind = node->op->name;
    pack(l, layer, values_of(l->g, &s, layer, &ch), &ch);
    mcl_net_let_go(node->in[1]);
    node->in[1] = NULL;
}
