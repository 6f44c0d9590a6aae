/* Operators that only move elements. */
#include "operator.h"

#include <inttypes.h>

net_tensor *mcl_net_op_reshape(const net_call *c) {
    const net_shape *old = &c->in[0]->shape;
    net_shape shape = mcl_net_shape_from(c, 1);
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
        const int64_t start = mcl_net_place_within(starts.values[i], size, 0, size - back);
        const int64_t way = mcl_net_place_within(ends.values[i], size, -back, size - back) - start;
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
    return mcl_net_expand(c->g, c->in[0], mcl_net_shape_from(c, 1));
}

net_tensor *mcl_net_op_tile(const net_call *c) {
    net_tensor *x = c->in[0];
    const net_shape repeats = mcl_net_shape_from(c, 1);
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
    x = mcl_net_transpose(c->g, x,
                          mcl_net_text_is(c, "mode", "DCR", "DCR") ? (int[]){0, 3, 5, 1, 2, 4}
                                                                   : (int[]){0, 1, 3, 5, 2, 4});
    return mcl_net_reshape(
        c->g, x, (net_shape){4, {in[0], in[1] * side * side, in[2] / side, in[3] / side}});
}
