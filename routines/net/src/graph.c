/* The steps' shape rules. */
#include "graph.h"

#include <inttypes.h>
#include <string.h>

net_tensor *mcl_net_new_tensor(net_graph *g, net_type type, net_shape shape) {
    mcl_net_check_shape(g, &shape);
    net_tensor *tensor = mcl_net_alloc(g, 1, sizeof *tensor);
    *tensor = (net_tensor){.shape = shape, .type = type, .inner = shape.rank - 1};
    return tensor;
}

net_step *mcl_net_new_step(net_graph *g, net_step_kind kind, net_tensor *out, net_tensor *const *in,
                           size_t in_count) {
    if ((g->step_count += in_count) > 8 * MCL_NET_MAX_NODES)
        mcl_net_fail(g, MCL_ERROR_TOO_LARGE, "the graph has too many steps");
    net_step *step = mcl_net_alloc(g, 1, sizeof *step);
    *step = (net_step){.kind = kind,
                       .name = g->layer,
                       .out = out,
                       .in_count = in_count,
                       .in = mcl_net_alloc(g, mcl_size_max(in_count, 3), sizeof *in)};
    memcpy(step->in, in, in_count * sizeof *in);
    return step;
}

static net_step *begin(net_graph *g, net_step_kind kind, net_shape shape, net_tensor *const *in,
                       size_t in_count) {
    return mcl_net_new_step(g, kind, mcl_net_new_tensor(g, in[0]->type, shape), in, in_count);
}

static bool only_moves(const net_step *step) {
    return step->kind <= NET_JOIN ||
           (step->kind == NET_WINDOW && step->taps[0].count == 1 && step->taps[1].count <= 1);
}

static bool is_arithmetic(const net_step *step) {
    return step->kind == NET_MAP || step->kind == NET_REDUCE;
}

/* Folds the step, or else adds it to the graph. */
static net_tensor *end(net_graph *g, net_step *step) {
    bool constant = true;
    for (size_t i = 0; i < step->in_count; i++)
        constant &= step->in[i]->data != NULL;
    if (constant && mcl_net_fold(g, step))
        return step->out;
    NET_SUPPORT(g, step->op < NET_EQUAL, "it works on constants alone");
    NET_SUPPORT(g, only_moves(step) || net_is_real(step->out->type),
                "the device does not compute with integers");
    for (size_t i = 0; i < step->in_count && is_arithmetic(step); i++) {
        const net_step *maker = step->in[i]->maker;
        step->in[i]->wide |= maker && is_arithmetic(maker) && maker->name == step->name;
    }
    TAILQ_INSERT_TAIL(&g->steps, step, link);
    step->out->maker = step;
    return step->out;
}

net_tensor *mcl_net_reshape(net_graph *g, net_tensor *x, net_shape shape) {
    if (mcl_net_same_shape(&x->shape, &shape))
        return x;
    net_step *step = begin(g, NET_RESHAPE, shape, &x, 1);
    NET_NEED(g, mcl_net_count(&shape) == mcl_net_count(&x->shape), "the shape %s cannot become %s",
             mcl_net_spell(&x->shape).text, mcl_net_spell(&shape).text);
    return end(g, step);
}

net_walk mcl_net_whole(const net_tensor *x) {
    return (net_walk){x->shape, .axes = {0, 1, 2, 3, 4, 5}, .steps = {1, 1, 1, 1, 1, 1}};
}

net_tensor *mcl_net_walk(net_graph *g, net_tensor *x, const net_walk *walk) {
    net_step *step = begin(g, NET_WALK, walk->shape, &x, 1);
    step->walk = *walk;
    for (int i = 0; i < walk->shape.rank; i++) /* a step that is never taken can be of any length */
        step->walk.steps[i] = walk->shape.dims[i] > 1 ? walk->steps[i] : walk->steps[i] != 0;
    return end(g, step);
}

net_tensor *mcl_net_slice(net_graph *g, net_tensor *x, int axis, int64_t start, int64_t size) {
    net_walk walk = mcl_net_whole(x);
    NET_NEED(g, start >= 0 && size >= 0 && start + size <= x->shape.dims[axis],
             "axis %d of the shape %s has no %" PRId64 " elements from %" PRId64, axis,
             mcl_net_spell(&x->shape).text, size, start);
    walk.starts[axis] = start;
    walk.shape.dims[axis] = size;
    return size == x->shape.dims[axis] ? x : mcl_net_walk(g, x, &walk);
}

net_tensor *mcl_net_transpose(net_graph *g, net_tensor *x, const int *order) {
    net_walk walk = mcl_net_whole(x);
    for (int i = 0; i < x->shape.rank; i++) {
        walk.axes[i] = order[i];
        walk.shape.dims[i] = x->shape.dims[order[i]];
    }
    return mcl_net_walk(g, x, &walk);
}

net_tensor *mcl_net_expand(net_graph *g, net_tensor *x, net_shape shape) {
    net_walk walk = {.shape = mcl_net_broadcast(g, &x->shape, &shape)};
    for (int i = 0, axis = walk.shape.rank - x->shape.rank; i < x->shape.rank; i++, axis++) {
        walk.axes[axis] = i;
        walk.steps[axis] = x->shape.dims[i] == walk.shape.dims[axis];
    }
    return mcl_net_same_shape(&x->shape, &walk.shape) ? x : mcl_net_walk(g, x, &walk);
}

net_tensor *mcl_net_join(net_graph *g, net_tensor *const *parts, size_t count, int axis) {
    net_shape shape = parts[0]->shape;
    for (size_t i = 1; i < count; i++) {
        net_shape other = parts[i]->shape;
        other.dims[axis] = shape.dims[axis];
        NET_NEED(g, mcl_net_same_shape(&shape, &other),
                 "the shapes %s and %s do not join along axis %d",
                 mcl_net_spell(&parts[0]->shape).text, mcl_net_spell(&parts[i]->shape).text, axis);
        shape.dims[axis] += parts[i]->shape.dims[axis];
    }
    net_step *step = begin(g, NET_JOIN, shape, parts, count);
    step->axis = axis;
    return end(g, step);
}

net_tensor *mcl_net_map(net_graph *g, net_op op, net_tensor *const in[3]) {
    net_shape shape = in[0]->shape;
    size_t count = 1;
    for (; count < 3 && in[count]; count++)
        shape = mcl_net_broadcast(g, &shape, &in[count]->shape);
    net_step *step = begin(g, NET_MAP, shape, in, count);
    step->op = op;
    if (op == NET_EQUAL || op == NET_LESS || op == NET_WHERE)
        step->out->type = op == NET_WHERE ? in[count - 1]->type : NET_BOOL;
    return end(g, step);
}

net_tensor *mcl_net_activate(net_graph *g, net_tensor *x, net_curve curve) {
    net_step *step = begin(g, NET_MAP, x->shape, &x, 1);
    step->curve = curve;
    return end(g, step);
}

net_tensor *mcl_net_reduce(net_graph *g, net_op op, net_tensor *x, int axis, int last_axis,
                           bool mean) {
    net_shape shape = x->shape;
    int64_t count = 1;
    for (int i = axis; i <= last_axis; i++) {
        count *= shape.dims[i];
        shape.dims[i] = op == NET_SOFTMAX ? shape.dims[i] : 1;
    }
    NET_SUPPORT(g, count > 0 || x->data, "the device does not reduce an empty axis");
    net_step *step = begin(g, NET_REDUCE, shape, &x, 1);
    step->op = op;
    step->axis = axis;
    step->last_axis = last_axis;
    step->number = mean && count ? 1 / (float)count : 1;
    return end(g, step);
}

net_taps mcl_net_new_taps(net_graph *g, int axis, int64_t size, int64_t count) {
    mcl_net_check_shape(g, &(net_shape){2, {size, count}});
    mcl_net_spend(g, 8 * size * count); /* a tap is far more work than an element */
    return (net_taps){axis, size, count, mcl_net_alloc(g, (size_t)(size * count), sizeof(net_tap)),
                      0};
}

net_tensor *mcl_net_window(net_graph *g, net_op op, net_tensor *x, const net_taps *taps, int count,
                           float otherwise) {
    /* The kernel takes two axes at once, and the host one. */
    for (int first = 0, taken; first < count; first += taken) {
        net_shape shape = x->shape;
        taken = x->data || first + 1 == count ? 1 : 2;
        for (int i = first; i < first + taken; i++)
            shape.dims[taps[i].axis] = taps[i].size;
        net_step *step = begin(g, NET_WINDOW, shape, &x, 1);
        step->op = op;
        step->number = otherwise;
        memcpy(step->taps, taps + first, (size_t)taken * sizeof *taps);
        x = end(g, step);
    }
    return x;
}

net_tensor *mcl_net_matmul(net_graph *g, net_tensor *a, net_tensor *b) {
    const int64_t *left = a->shape.dims + a->shape.rank - 2;
    const int64_t *right = b->shape.dims + b->shape.rank - 2;
    net_shape a_batch = a->shape, b_batch = b->shape;
    a_batch.rank -= 2, b_batch.rank -= 2;
    NET_NEED(g, left[1] == right[0], "the shapes %s and %s do not multiply",
             mcl_net_spell(&a->shape).text, mcl_net_spell(&b->shape).text);
    net_shape shape = mcl_net_broadcast(g, &a_batch, &b_batch);
    mcl_net_push(g, &shape, left[0]);
    mcl_net_push(g, &shape, right[1]);
    return end(g, begin(g, NET_MATMUL, shape, (net_tensor *[]){a, b}, 2));
}

net_tensor *mcl_net_convolve(net_graph *g, net_tensor *x, net_conv conv) {
    const net_layer *layer = conv.layer;
    net_shape shape = x->shape;
    NET_NEED(g, shape.dims[conv.axis] == layer->in_channels,
             "its input has the shape %s, but its weights take %" PRId64 " channels",
             mcl_net_spell(&shape).text, layer->in_channels);
    shape.dims[conv.axis] = layer->out_channels;
    for (int axis = conv.axis + 1; axis < shape.rank; axis++) {
        const int i = axis + 2 - shape.rank;
        const int64_t padded = conv.pads[i] + shape.dims[axis] + conv.pads[i + 2];
        const int64_t reach = (layer->window[i] - 1) * conv.dilation[i] + 1;
        NET_NEED(g, shape.dims[axis] > 0 && padded >= reach,
                 "its input, of the shape %s, is smaller than its window",
                 mcl_net_spell(&x->shape).text);
        shape.dims[axis] = (padded - reach) / conv.stride[i] + 1;
    }
    net_step *step = begin(g, NET_CONV, shape, &x, 1);
    step->conv = conv;
    step->curve.kind = layer->has_slopes ? MCL_PRELU : MCL_IDENTITY;
    return end(g, step);
}
