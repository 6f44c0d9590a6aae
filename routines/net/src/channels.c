/* What follows a layer and treats each channel alike goes into its weights: a bias, a batch norm, a
 * scale, or PReLU's slopes. */
#include "operators/operator.h"

#include <math.h>

/* Whether a constant has one number, or one for each channel that broadcasts along their axis. */
static bool is_per_channel(const net_value *value, const net_channels *ch) {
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

static bool fold_batch_norm(const net_call *c, net_channels *ch) {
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
static bool fold_reader(const net_call *c, const net_value *result, net_channels *ch) {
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

static void fold_readers(const net_loader *l, net_node *node, net_channels *ch) {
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

/* Takes a node's input 2 as the bias. A Gemm's can be of other shapes, and then stays an input. */
static void take_bias(const net_call *c, bool matrix, net_channels *ch) {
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

void mcl_net_fold_channels(const net_loader *l, net_node *node, net_channels *ch) {
    const net_call c = mcl_net_call_of(l->g, l->model, node);
    ch->scale = mcl_net_alloc(l->g, 2 * (size_t)ch->count, sizeof *ch->scale);
    ch->shift = ch->scale + ch->count;
    take_bias(&c, node->op->weights == NET_MATRIX, ch);
    if (!node->in[2])
        fold_readers(l, node, ch);
    l->g->layer = node->name, l->g->kind = node->op->name;
}
