/* Operators that make constants, or that only move elements. */
#include "operator.h"

#include <inttypes.h>
#include <math.h>

static net_shape shape_from(const net_call *c, int index) {
    const net_list list = mcl_net_list(c, NULL, index);
    net_shape shape = {0};
    for (size_t i = 0; i < list.count; i++)
        mcl_net_push(c->g, &shape, list.values[i]);
    return shape;
}

net_tensor *mcl_net_op_identity(const net_call *c) {
    NET_SUPPORT(c->g, mcl_net_setting(c, NULL, 2, 0) == 0, "it is in training mode");
    return c->in[0];
}

/* The precision of the network stands in for the model's own casts between real types. */
net_tensor *mcl_net_op_cast(const net_call *c) {
    net_tensor *x = c->in[0];
    const net_type type = c->in[1] ? c->in[1]->type : (net_type)mcl_net_whole_of(c, "to", 0);
    NET_SUPPORT(c->g, mcl_net_type_size(type) && (x->data || net_is_real(type) || type == x->type),
                "it casts to ONNX's type %d", (int)type);
    if (type == x->type || (!x->data && net_is_real(x->type)))
        return x;
    net_tensor *cast = mcl_net_new_tensor(c->g, type, x->shape);
    if (!x->data) {
        cast->maker = mcl_net_new_step(c->g, NET_RESHAPE, cast, &x, 1);
        TAILQ_INSERT_TAIL(&c->g->steps, cast->maker, link);
    } else if (net_is_real(type)) {
        cast->data = x->data;
        cast->stored = x->stored;
    } else {
        const double span = mcl_net_type_size(type) < 4 && type != NET_BOOL
                                ? exp2(8 * (double)mcl_net_type_size(type))
                                : 0;
        const double least = type == NET_INT8 || type == NET_INT16 ? -span / 2 : 0;
        cast = mcl_net_constant(c->g, type, x->shape);
        for (int64_t i = 0, count = mcl_net_count(&x->shape); i < count; i++) {
            const double value = mcl_net_number(x, i);
            mcl_net_set(cast, i,
                        span ? trunc(value) - span * floor((trunc(value) - least) / span) : value);
        }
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
    return mcl_net_expand(c->g, mcl_net_reshape(c->g, value, (net_shape){0}), shape_from(c, 0));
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

/* Counts a negative place from the end, and holds it from `least` to `most`. */
static int64_t place_within(int64_t place, int64_t size, int64_t least, int64_t most) {
    place += place < 0 ? size : 0;
    return place > most ? most : place < least ? least : place;
}

net_tensor *mcl_net_op_shape(const net_call *c) {
    const net_shape *shape = &c->in[0]->shape;
    const int64_t start =
        place_within(mcl_net_whole_of(c, "start", 0), shape->rank, 0, shape->rank);
    const int64_t end =
        place_within(mcl_net_whole_of(c, "end", shape->rank), shape->rank, start, shape->rank);
    net_tensor *sizes = mcl_net_constant(c->g, NET_INT64, (net_shape){1, {end - start}});
    for (int64_t i = start; i < end; i++)
        mcl_net_set(sizes, i - start, (double)shape->dims[i]);
    return c->code == NET_MUL
               ? mcl_net_reshape(c->g, mcl_net_reduce(c->g, NET_MUL, sizes, 0, 0, false),
                                 (net_shape){0})
               : sizes;
}

net_tensor *mcl_net_op_reshape(const net_call *c) {
    const net_shape *old = &c->in[0]->shape;
    net_shape shape = shape_from(c, 1);
    int open = -1;
    for (int i = 0; i < shape.rank; i++) {
        if (shape.dims[i] == 0 && !mcl_net_whole_of(c, "allowzero", 0))
            shape.dims[i] = old->dims[mcl_net_axis(c, i, old->rank)];
        if (shape.dims[i] == -1 && open < 0)
            shape.dims[open = i] = 1;
    }
    mcl_net_check_shape(c->g, &shape);
    if (open >= 0 && mcl_net_count(&shape))
        shape.dims[open] = mcl_net_count(old) / mcl_net_count(&shape);
    return mcl_net_reshape(c->g, c->in[0], shape);
}

net_tensor *mcl_net_op_flatten(const net_call *c) {
    const net_shape *old = &c->in[0]->shape;
    const int64_t given = mcl_net_whole_of(c, "axis", 1);
    const int axis = given == old->rank ? old->rank : mcl_net_axis(c, given, old->rank);
    net_shape shape = {2, {1, 1}};
    for (int i = 0; i < old->rank; i++)
        shape.dims[i >= axis] *= old->dims[i];
    return mcl_net_reshape(c->g, c->in[0], shape);
}

net_tensor *mcl_net_op_squeeze(const net_call *c) {
    const net_shape *old = &c->in[0]->shape;
    const unsigned set = mcl_net_axis_set(c, mcl_net_list(c, "axes", 1), old->rank);
    net_shape shape = {0};
    for (int i = 0; i < old->rank; i++)
        if (set ? !(set >> i & 1) : old->dims[i] != 1)
            mcl_net_push(c->g, &shape, old->dims[i]);
    return mcl_net_reshape(c->g, c->in[0], shape);
}

net_tensor *mcl_net_op_unsqueeze(const net_call *c) {
    const net_list axes = mcl_net_list(c, "axes", 1);
    net_shape shape = c->in[0]->shape;
    for (size_t i = 0; i < axes.count; i++)
        mcl_net_push(c->g, &shape, 1);
    const unsigned set = mcl_net_axis_set(c, axes, shape.rank);
    for (int i = 0, old = 0; i < shape.rank; i++)
        shape.dims[i] = set >> i & 1 ? 1 : c->in[0]->shape.dims[old++];
    return mcl_net_reshape(c->g, c->in[0], shape);
}

net_tensor *mcl_net_op_transpose(const net_call *c) {
    const int rank = c->in[0]->shape.rank;
    const net_list given = mcl_net_list(c, "perm", -1);
    int order[RANKS];
    NET_NEED(c->g, !given.count || mcl_net_axis_set(c, given, rank) == (1U << rank) - 1,
             "its perm leaves out an axis");
    for (int i = 0; i < rank; i++)
        order[i] = given.count ? mcl_net_axis(c, given.values[i], rank) : rank - 1 - i;
    return mcl_net_transpose(c->g, c->in[0], order);
}

net_tensor *mcl_net_op_slice(const net_call *c) {
    net_walk walk = mcl_net_whole(c->in[0]);
    const net_list starts = mcl_net_list(c, "starts", 1), ends = mcl_net_list(c, "ends", 2);
    const net_list axes = mcl_net_list(c, "axes", 3), steps = mcl_net_list(c, NULL, 4);
    NET_NEED(c->g,
             ends.count == starts.count && (!axes.count || axes.count == starts.count) &&
                 (!steps.count || steps.count == starts.count),
             "its starts, ends, axes and steps differ in number");
    mcl_net_axis_set(c, axes, walk.shape.rank);
    for (size_t i = 0; i < starts.count; i++) {
        const int axis = mcl_net_axis(c, axes.count ? axes.values[i] : (int64_t)i, walk.shape.rank);
        const int64_t size = walk.shape.dims[axis], step = steps.count ? steps.values[i] : 1,
                      back = step < 0;
        NET_NEED(c->g, step != 0, "it has a step of 0");
        const int64_t start = place_within(starts.values[i], size, 0, size - back);
        const int64_t way = place_within(ends.values[i], size, -back, size - back) - start;
        walk.starts[axis] = start;
        walk.steps[axis] = step;
        walk.shape.dims[axis] = size && way * step > 0 ? (way + (back ? 1 : -1)) / step + 1 : 0;
    }
    return mcl_net_walk(c->g, c->in[0], &walk);
}

net_tensor *mcl_net_op_split(const net_call *c) {
    net_tensor *x = c->in[0];
    const int axis = mcl_net_axis(c, mcl_net_whole_of(c, "axis", 0), x->shape.rank);
    const net_list sizes = mcl_net_list(c, "split", 1);
    const int64_t count = (int64_t)c->node->out_count, total = x->shape.dims[axis],
                  even = (total + count - 1) / count;
    int64_t start = 0;
    NET_NEED(c->g,
             sizes.count ? (int64_t)sizes.count == count
                         : mcl_net_whole_of(c, "num_outputs", count) == count,
             "its parts and its outputs differ in number");
    for (int64_t i = 0; i < count; i++) {
        const int64_t size = sizes.count            ? sizes.values[i]
                             : even < total - start ? even
                                                    : total - start;
        c->out[i] = mcl_net_slice(c->g, x, axis, start, size);
        start += size;
    }
    NET_NEED(c->g, start == total, "its parts cover %" PRId64 " of %" PRId64 " elements", start,
             total);
    return c->out[0];
}

net_tensor *mcl_net_op_concat(const net_call *c) {
    const int axis = mcl_net_axis(c, mcl_net_whole_of(c, "axis", 1), c->in[0]->shape.rank);
    return c->node->in_count == 1 ? c->in[0] : mcl_net_join(c->g, c->in, c->node->in_count, axis);
}

net_tensor *mcl_net_op_expand(const net_call *c) {
    return mcl_net_expand(c->g, c->in[0], shape_from(c, 1));
}

net_tensor *mcl_net_op_tile(const net_call *c) {
    net_tensor *x = c->in[0];
    const net_shape repeats = shape_from(c, 1);
    NET_NEED(c->g, repeats.rank == x->shape.rank, "it needs a repeat for each axis");
    for (int axis = 0; axis < repeats.rank; axis++) {
        net_shape shape = x->shape, folded = {3, {1, 1, 1}};
        for (int i = 0; i < shape.rank; i++)
            folded.dims[i < axis ? 0 : 2] *= shape.dims[i];
        shape.dims[axis] *= repeats.dims[axis];
        if (repeats.dims[axis] != 1)
            x = mcl_net_reshape(c->g,
                                mcl_net_expand(c->g, mcl_net_reshape(c->g, x, folded),
                                               (net_shape){2, {repeats.dims[axis], 1}}),
                                shape);
    }
    return x;
}

static int64_t block_size_of(const net_call *c) {
    const int64_t side = mcl_net_whole_of(c, "blocksize", 0);
    NET_NEED(c->g, c->in[0]->shape.rank == 4 && side > 0 && side <= 4096,
             "it needs a tensor of rank 4, and a blocksize");
    return side;
}

net_tensor *mcl_net_op_depth_to_space(const net_call *c) {
    const int64_t side = block_size_of(c), *in = c->in[0]->shape.dims,
                  depth = in[1] / (side * side);
    const bool depth_last = mcl_net_text_is(c, "mode", "DCR", "DCR");
    const net_shape split = {
        6, {in[0], depth_last ? side : depth, side, depth_last ? depth : side, in[2], in[3]}};
    net_tensor *x = mcl_net_reshape(c->g, c->in[0], split);
    x = mcl_net_transpose(c->g, x,
                          depth_last ? (int[]){0, 3, 4, 1, 5, 2} : (int[]){0, 1, 4, 2, 5, 3});
    return mcl_net_reshape(c->g, x, (net_shape){4, {in[0], depth, in[2] * side, in[3] * side}});
}

net_tensor *mcl_net_op_space_to_depth(const net_call *c) {
    const int64_t side = block_size_of(c), *in = c->in[0]->shape.dims;
    net_tensor *x = mcl_net_reshape(
        c->g, c->in[0], (net_shape){6, {in[0], in[1], in[2] / side, side, in[3] / side, side}});
    x = mcl_net_transpose(c->g, x, (int[]){0, 3, 5, 1, 2, 4});
    return mcl_net_reshape(
        c->g, x, (net_shape){4, {in[0], in[1] * side * side, in[2] / side, in[3] / side}});
}
