/* Operators that make constants, or that change at most a tensor's type. */
#include "operator.h"

#include <math.h>

net_tensor *mcl_net_op_identity(const net_call *c) {
    NET_SUPPORT(c->g, mcl_net_setting(c, NULL, 2, 0) == 0, "it is in training mode");
    return c->in[0];
}

/* Integers of 8 and 16 bits keep the low bits of a value. */
static double wrapped(double value, net_type type) {
    const double span = exp2(8 * (double)mcl_net_type_size(type));
    const double least = type == NET_INT8 || type == NET_INT16 ? -span / 2 : 0;
    return type > NET_INT16 ? value : trunc(value) - span * floor((trunc(value) - least) / span);
}

/* A cast to a real type rounds nothing. Launches read any type, and write that of their place. */
net_tensor *mcl_net_op_cast(const net_call *c) {
    net_tensor *x = c->in[0];
    const net_type type = c->in[1] ? c->in[1]->type : (net_type)mcl_net_whole_of(c, "to", 0);
    NET_SUPPORT(c->g, mcl_net_type_size(type) && (x->data || net_is_real(type) || type == x->type),
                "it casts to ONNX's type %d", (int)type);
    if (type == x->type)
        return x;
    net_tensor *cast = mcl_net_new_tensor(c->g, type, x->shape);
    if (!x->data) {
        cast->maker = mcl_net_new_step(c->g, NET_RESHAPE, cast, &x, 1);
        TAILQ_INSERT_TAIL(&c->g->steps, cast->maker, link);
    } else if (net_is_real(type)) {
        cast->data = x->data;
        cast->stored = x->stored;
    } else {
        cast = mcl_net_constant(c->g, type, x->shape);
        for (int64_t i = 0, count = mcl_net_count(&x->shape); i < count; i++)
            mcl_net_set(cast, i, wrapped(mcl_net_number(x, i), type));
    }
    return cast;
}

net_tensor *mcl_net_op_constant(const net_call *c) {
    const MaliclOnnx__Node *proto = c->node->proto;
    NET_NEED(c->g, proto->n_attributes == 1 && !c->in[0], "it needs exactly one value");
    return c->node->value.data ? &c->node->value
                               : mcl_net_operand(c, proto->attributes[0]->name, -1);
}

net_tensor *mcl_net_op_fill(const net_call *c) {
    net_tensor *value = mcl_net_scalar(c->g, 0);
    if (c->node->value.data)
        *value = c->node->value;
    return mcl_net_expand(c->g, mcl_net_reshape(c->g, value, (net_shape){0}),
                          mcl_net_shape_from(c, 0));
}

net_tensor *mcl_net_op_range(const net_call *c) {
    const double start = mcl_net_setting(c, NULL, 0, 0), step = mcl_net_setting(c, NULL, 2, 1);
    const double count =
        fmin(fmax(ceil((mcl_net_setting(c, NULL, 1, 0) - start) / step), 0), 0x1p31);
    net_tensor *range = mcl_net_constant(c->g, c->in[0]->type, (net_shape){1, {(int64_t)count}});
    for (int64_t i = 0; i < range->shape.dims[0]; i++)
        mcl_net_set(range, i, start + (double)i * step);
    return range;
}

net_tensor *mcl_net_op_shape(const net_call *c) {
    const net_shape *shape = &c->in[0]->shape;
    const int64_t start =
        mcl_net_place_within(mcl_net_whole_of(c, "start", 0), shape->rank, 0, shape->rank);
    const int64_t end = mcl_net_place_within(mcl_net_whole_of(c, "end", shape->rank), shape->rank,
                                             start, shape->rank);
    net_tensor *sizes = mcl_net_constant(c->g, NET_INT64, (net_shape){1, {end - start}});
    for (int64_t i = start; i < end; i++)
        mcl_net_set(sizes, i - start, (double)shape->dims[i]);
    return c->code == NET_MUL
               ? mcl_net_reshape(c->g, mcl_net_reduce(c->g, NET_MUL, sizes, 0, 0, false),
                                 (net_shape){0})
               : sizes;
}
