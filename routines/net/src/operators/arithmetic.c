/* Elementwise operators, activations, reductions and normalisations. */
#include "operator.h"

#include <math.h>

static net_tensor *with_number(net_graph *g, net_op op, net_tensor *x, double number) {
    return NET_APPLY(g, op, x, mcl_net_scalar(g, number));
}

net_tensor *mcl_net_op_map(const net_call *c) {
    const size_t count = c->node->in_count;
    const net_op op = c->code == NET_MEAN ? NET_ADD : (net_op)c->code;
    net_tensor *result = c->in[0];
    if (c->node->op->most_inputs)
        return NET_APPLY(c->g, op, c->in[0], c->in[1], c->in[2]);
    for (size_t i = 1; i < count; i++)
        result = NET_APPLY(c->g, op, result, c->in[i]);
    return c->code == NET_MEAN ? with_number(c->g, NET_DIV, result, (double)count) : result;
}

net_tensor *mcl_net_op_power(const net_call *c) {
    const net_tensor *power = c->in[1];
    const bool square = power->data && mcl_net_count(&power->shape) == 1 &&
                        power->shape.rank <= c->in[0]->shape.rank && mcl_net_number(power, 0) == 2;
    return square ? NET_APPLY(c->g, NET_MUL, c->in[0], c->in[0]) : mcl_net_op_map(c);
}

static net_tensor *magnitude(net_graph *g, net_tensor *x) {
    return with_number(g, NET_PRELU, x, -1);
}

net_tensor *mcl_net_op_derived(const net_call *c) {
    net_graph *g = c->g;
    net_tensor *x = c->in[0], *y;
    switch (c->code) {
    case NET_NEG:
        return with_number(g, NET_MUL, x, -1);
    case NET_ABS:
        return magnitude(g, x);
    case NET_CEIL:
        y = NET_APPLY(g, NET_FLOOR, with_number(g, NET_MUL, x, -1));
        return with_number(g, NET_MUL, y, -1);
    case NET_RECIPROCAL:
        return NET_APPLY(g, NET_DIV, mcl_net_scalar(g, 1), x);
    case NET_MISH:
        y = mcl_net_activate(g, NET_APPLY(g, NET_SOFTPLUS, x), (net_curve){.kind = MCL_TANH});
        return NET_APPLY(g, NET_MUL, x, y);
    case NET_ELU:
        y = with_number(g, NET_SUB, NET_APPLY(g, NET_EXP, with_number(g, NET_MIN, x, 0)), 1);
        return NET_APPLY(g, NET_MUL_ADD, y, mcl_net_scalar(g, mcl_net_real_of(c, "alpha", 1)),
                         with_number(g, NET_MAX, x, 0));
    case NET_GREATER:
        return NET_APPLY(g, NET_LESS, c->in[1], x);
    default:
        return with_number(g, NET_EQUAL, x, 0);
    }
}

/* x times the sigmoid of `gate`. */
static net_tensor *gated(net_graph *g, net_tensor *x, net_tensor *gate) {
    return NET_APPLY(g, NET_MUL, x, mcl_net_activate(g, gate, (net_curve){.kind = MCL_SIGMOID}));
}

/* Twice the argument of the tanh in GELU's approximation. */
static net_tensor *cubic_of_gelu(net_graph *g, net_tensor *x) {
    const double slope = 1.5957691216;
    net_tensor *factor = NET_APPLY(g, NET_MUL_ADD, NET_APPLY(g, NET_MUL, x, x),
                                   mcl_net_scalar(g, slope * 0.044715), mcl_net_scalar(g, slope));
    return NET_APPLY(g, NET_MUL, x, factor);
}

net_tensor *mcl_net_op_curve(const net_call *c) {
    net_graph *g = c->g;
    net_tensor *x = c->in[0];
    net_curve curve = {.kind = (mcl_activation)c->code};
    if (curve.kind == MCL_RELU)
        curve = (net_curve){MCL_CLAMP, 0, INFINITY};
    else if (curve.kind == MCL_LEAKY_RELU)
        curve.a = mcl_net_real_of(c, "alpha", 0.01F);
    else if (curve.kind == MCL_HARD_SIGMOID)
        curve = (net_curve){curve.kind, mcl_net_real_of(c, "alpha", 0.2F),
                            mcl_net_real_of(c, "beta", 0.5F)};
    else if (curve.kind == MCL_GELU && mcl_net_text_is(c, "approximate", "none", "tanh"))
        return gated(g, x, cubic_of_gelu(g, x));
    else if (curve.kind == MCL_SILU && mcl_net_real_of(c, "alpha", 1) != 1)
        return gated(g, x, with_number(g, NET_MUL, x, mcl_net_real_of(c, "alpha", 1)));
    return mcl_net_activate(g, x, curve);
}

net_tensor *mcl_net_op_clip(const net_call *c) {
    net_tensor *x = c->in[0], *low = c->in[1], *high = c->in[2];
    if (!net_is_real(x->type) || (low && !low->data) || (high && !high->data)) {
        x = low ? NET_APPLY(c->g, NET_MAX, x, low) : x;
        return high ? NET_APPLY(c->g, NET_MIN, x, high) : x;
    }
    const float most = (float)mcl_net_setting(c, "max", 2, INFINITY);
    return mcl_net_activate(
        c->g, x,
        (net_curve){MCL_CLAMP, fminf((float)mcl_net_setting(c, "min", 1, -INFINITY), most), most});
}

/* A vector with a value for each channel, shaped to broadcast over x. */
static net_tensor *over_channels(const net_call *c, net_tensor *vector) {
    const net_shape *shape = &c->in[0]->shape;
    const net_shape along = {shape->rank > 1 ? shape->rank - 1 : 1,
                             {shape->rank > 1 ? shape->dims[1] : 1, 1, 1, 1, 1, 1}};
    return mcl_net_reshape(c->g, vector, along);
}

net_tensor *mcl_net_op_batch_norm(const net_call *c) {
    net_graph *g = c->g;
    net_tensor *variance = with_number(g, NET_ADD, c->in[4], mcl_net_real_of(c, "epsilon", 1e-5F));
    net_tensor *scale = NET_APPLY(g, NET_DIV, c->in[1], NET_APPLY(g, NET_SQRT, variance));
    net_tensor *shift = NET_APPLY(g, NET_SUB, c->in[2], NET_APPLY(g, NET_MUL, c->in[3], scale));
    return NET_APPLY(g, NET_MUL_ADD, c->in[0], over_channels(c, scale), over_channels(c, shift));
}

net_tensor *mcl_net_op_normalize(const net_call *c) {
    net_graph *g = c->g;
    net_tensor *x = c->in[0];
    const bool instance = c->code == NET_GLOBAL;
    const int last = x->shape.rank - 1;
    const int axis = mcl_net_axis(c, instance ? 2 : mcl_net_whole_of(c, "axis", -1), x->shape.rank);
    net_tensor *centred = NET_APPLY(g, NET_SUB, x, mcl_net_reduce(g, NET_ADD, x, axis, last, true));
    net_tensor *variance =
        mcl_net_reduce(g, NET_ADD, NET_APPLY(g, NET_MUL, centred, centred), axis, last, true);
    net_tensor *deviation = NET_APPLY(
        g, NET_SQRT, with_number(g, NET_ADD, variance, mcl_net_real_of(c, "epsilon", 1e-5F)));
    net_tensor *scale = instance ? over_channels(c, c->in[1]) : c->in[1];
    net_tensor *shift = instance ? over_channels(c, c->in[2]) : c->in[2];
    return NET_APPLY(g, shift ? NET_MUL_ADD : NET_MUL, NET_APPLY(g, NET_DIV, centred, deviation),
                     scale, shift);
}

net_tensor *mcl_net_op_reduce(const net_call *c) {
    net_tensor *x = c->in[0];
    const int rank = x->shape.rank, code = c->code & ~NET_GLOBAL;
    const net_list axes = mcl_net_list(c, "axes", 1);
    const unsigned set = c->code & NET_GLOBAL ? ~3U
                         : axes.count         ? mcl_net_axis_set(c, axes, rank)
                         : mcl_net_whole_of(c, "noop_with_empty_axes", 0) ? 0
                                                                          : ~0U;
    net_shape kept = {0};
    x = code == NET_L1 ? magnitude(c->g, x) : code >= NET_L2 ? NET_APPLY(c->g, NET_MUL, x, x) : x;
    for (int axis = 0, first = 0; axis < rank; axis++) { /* one step for each run of neighbours */
        if (!(set >> axis & 1)) {
            mcl_net_push(c->g, &kept, x->shape.dims[axis]);
            first = axis + 1;
        } else if (axis == rank - 1 || !(set >> (axis + 1) & 1)) {
            x = mcl_net_reduce(c->g, code >= NET_MEAN ? NET_ADD : (net_op)code, x, first, axis,
                               code == NET_MEAN);
        }
    }
    x = code == NET_L2 ? NET_APPLY(c->g, NET_SQRT, x) : x;
    return mcl_net_whole_of(c, "keepdims", 1) ? x : mcl_net_reshape(c->g, x, kept);
}

/* Before opset 13, it covers all the axes from `axis` on. */
net_tensor *mcl_net_op_softmax(const net_call *c) {
    net_graph *g = c->g;
    net_tensor *x = c->in[0];
    const int axis =
        mcl_net_axis(c, mcl_net_whole_of(c, "axis", c->opset < 13 ? 1 : -1), x->shape.rank);
    const int last = c->opset < 13 ? x->shape.rank - 1 : axis;
    if (c->code == NET_SOFTMAX)
        return mcl_net_reduce(g, NET_SOFTMAX, x, axis, last, false);
    x = NET_APPLY(g, NET_SUB, x, mcl_net_reduce(g, NET_MAX, x, axis, last, false));
    net_tensor *total = mcl_net_reduce(g, NET_ADD, NET_APPLY(g, NET_EXP, x), axis, last, false);
    return NET_APPLY(g, NET_SUB, x, NET_APPLY(g, NET_LOG, total));
}
