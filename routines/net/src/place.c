/* Gives each tensor a view, and turns the graph's steps into launches. */
#include "layout.h"

net_store *mcl_net_new_store(net_layout *l, net_buffer buffer, mcl_type type, int64_t count) {
    net_store *store = mcl_net_alloc(&l->graph, 1, sizeof *store);
    *store = (net_store){l->stores, buffer, .type = type, .count = count};
    return l->stores = store;
}

static net_view fresh(net_layout *l, const net_tensor *x, int inner, bool padded) {
    int64_t count;
    net_view view = mcl_net_dense(&x->shape, inner, padded ? 4 : 1, &count);
    view.store =
        mcl_net_new_store(l, NET_ARENA, x->wide && !x->for_conv ? MCL_F32 : l->type, count);
    return view;
}

static bool suits_conv(const net_layout *l, const net_shape *shape, const net_view *view,
                       int axis) {
    return view->store->type == l->type && mcl_net_pixel_stride(shape, view, axis);
}

/* Settles where a tensor is to be made. */
static net_view home_of(net_layout *l, net_tensor *x) {
    if (!x->home.store || (x->for_conv && !suits_conv(l, &x->shape, &x->home, x->inner)))
        x->home = fresh(l, x, x->inner, x->for_conv || x->inner != x->shape.rank - 1);
    return x->home;
}

/* The axis of a step's result that stands for the inner axis of its largest operand. */
static int inherited_inner(const net_step *step) {
    const net_tensor *x = step->in[0], *out = step->out;
    for (size_t i = 1; i < step->in_count; i++)
        if (!step->in[i]->data &&
            (x->data || mcl_net_count(&step->in[i]->shape) > mcl_net_count(&x->shape)))
            x = step->in[i];
    int64_t after = 1; /* elements in the axes after it */
    for (int i = x->inner + 1; i < x->shape.rank; i++)
        after *= x->shape.dims[i];
    for (int i = out->shape.rank - 1; i >= 0 && step->kind != NET_MATMUL && x->inner >= 0; i--) {
        const bool same = step->kind == NET_RESHAPE ? after == 1
                          : step->kind == NET_WALK
                              ? step->walk.axes[i] == x->inner && step->walk.steps[i]
                              : i - out->shape.rank == x->inner - x->shape.rank;
        if (same && out->shape.dims[i] > 1)
            return i;
        after = out->shape.dims[i] ? after / out->shape.dims[i] : 0;
    }
    return out->shape.rank - 1;
}

static void choose_inner_axes(net_graph *g) {
    net_step *step;
    TAILQ_FOREACH(step, &g->steps, link) {
        for (size_t i = 0; step->kind == NET_CONV && i <= step->in_count; i++) {
            net_tensor *x = i < step->in_count ? step->in[i] : step->out;
            x->inner = step->conv.axis;
            x->for_conv = true;
        }
    }
    TAILQ_FOREACH(step, &g->steps, link)
        if (!step->out->for_conv)
            step->out->inner = inherited_inner(step);
}

static net_view part_of(net_view whole, int axis, int64_t start) {
    whole.offset += start * whole.strides[axis];
    return whole;
}

/* From the outputs backwards, each Concat and Reshape tells its operands where it wants them. */
static void choose_homes(net_layout *l) {
    net_step *step;
    TAILQ_FOREACH_REVERSE(step, &l->graph.steps, net_steps, link) {
        net_tensor *out = step->out;
        int64_t start = 0;
        for (size_t i = 0; step->kind == NET_JOIN && i < step->in_count; i++) {
            step->in[i]->home = part_of(home_of(l, out), step->axis, start);
            start += step->in[i]->shape.dims[step->axis];
        }
        if (step->kind == NET_RESHAPE && out->home.store && !step->in[0]->home.store)
            step->in[0]->home = mcl_net_reshaped(&out->shape, &out->home, &step->in[0]->shape);
    }
}

/* The tensor's view. A constant gets one when it is first read. */
static net_view view_of(net_layout *l, net_tensor *x) {
    if (!x->view.store) {
        int64_t count;
        x->view = mcl_net_dense(&x->shape, x->inner, x->for_conv ? 4 : 1, &count);
        x->view.store = mcl_net_new_store(l, NET_CONSTANTS, MCL_F32, count);
        x->view.store->constant = x;
    }
    return x->view;
}

/* A launch keeps its own copy of each tensor, whose view may change later. */
static net_tensor *snapshot(net_layout *l, const net_tensor *x, net_view view) {
    net_tensor *copy = mcl_net_new_tensor(&l->graph, x->type, x->shape);
    copy->view = view;
    return copy;
}

static void launch(net_layout *l, net_step *step) {
    if (mcl_net_count(&step->out->shape) == 0)
        return;
    TAILQ_INSERT_TAIL(&l->graph.steps, step, link);
    l->launch_count++;
    for (size_t i = 0; i <= step->in_count; i++) {
        net_store *store = (i < step->in_count ? step->in[i] : step->out)->view.store;
        store->first = store->first ? store->first : l->launch_count;
        store->last = l->launch_count;
        store->read |= i < step->in_count;
    }
}

static bool is_at(const net_shape *shape, const net_view *a, const net_view *b) {
    bool same = a->store == b->store && a->offset == b->offset;
    for (int i = 0; i < shape->rank; i++)
        same &= shape->dims[i] == 1 || a->strides[i] == b->strides[i];
    return same;
}

/* Copies the tensor to `to` unless it is there, and returns `to`. */
static net_view bring(net_layout *l, net_tensor *x, net_view to) {
    net_tensor *from = snapshot(l, x, view_of(l, x));
    if (!is_at(&x->shape, &from->view, &to))
        launch(l, mcl_net_new_step(&l->graph, NET_MAP, snapshot(l, x, to), &from, 1));
    return to;
}

static net_view in_row_major(net_layout *l, const net_tensor *x) {
    return fresh(l, x, x->shape.rank - 1, false);
}

static net_view place_reshape(net_layout *l, net_tensor *x, net_tensor *out) {
    const net_view from = view_of(l, x), view = mcl_net_reshaped(&x->shape, &from, &out->shape);
    if (view.store)
        return view;
    home_of(l, out);
    if (!mcl_net_reshaped(&out->shape, &out->home, &x->shape).store)
        out->home = in_row_major(l, out);
    bring(l, x, mcl_net_reshaped(&out->shape, &out->home, &x->shape));
    return out->home;
}

static net_view place_walk(net_layout *l, net_tensor *x, const net_walk *walk) {
    const net_view from = view_of(l, x);
    net_view view = {from.store, from.offset, {0}};
    for (int i = 0; i < x->shape.rank; i++)
        view.offset += walk->starts[i] * from.strides[i];
    for (int i = 0; i < walk->shape.rank; i++)
        view.strides[i] = walk->steps[i] * from.strides[walk->axes[i]];
    return view;
}

static net_view place_join(net_layout *l, const net_step *step) {
    int64_t start = 0;
    for (size_t i = 0; i < step->in_count; start += step->in[i++]->shape.dims[step->axis])
        bring(l, step->in[i], part_of(step->out->home, step->axis, start));
    return step->out->home;
}

/* The view through which a kernel can read an operand. Later readers share a convolution's copy. */
static net_view operand_view(net_layout *l, const net_step *step, net_tensor *x) {
    const net_view view = view_of(l, x);
    if (step->kind == NET_REDUCE &&
        !mcl_net_line_stride(&x->shape, &view, step->axis, step->last_axis, &(int64_t){0}))
        return bring(l, x, in_row_major(l, x));
    if (step->kind != NET_CONV || suits_conv(l, &x->shape, &view, step->conv.axis))
        return view;
    const net_view copy = bring(l, x, fresh(l, x, step->conv.axis, true));
    return x->data ? copy : (x->view = copy);
}

static net_view place_kernel(net_layout *l, net_step *step) {
    net_tensor *out = step->out;
    net_view view = home_of(l, out);
    if (step->kind == NET_CONV && !suits_conv(l, &out->shape, &view, step->conv.axis))
        view = fresh(l, out, step->conv.axis, true);
    if (step->op == NET_SOFTMAX &&
        !mcl_net_line_stride(&out->shape, &view, step->axis, step->last_axis, &(int64_t){0}))
        view = in_row_major(l, out);
    for (size_t i = 0; i < step->in_count; i++)
        step->in[i] = snapshot(l, step->in[i], operand_view(l, step, step->in[i]));
    step->out = snapshot(l, out, view);
    launch(l, step);
    return view;
}

void mcl_net_place(net_layout *l, net_tensor **outputs, const net_view *output_views,
                   size_t output_count) {
    net_graph *g = &l->graph;
    choose_inner_axes(g);
    for (size_t i = 0; i < output_count; i++)
        outputs[i]->home = output_views[i];
    choose_homes(l);

    net_step *next = TAILQ_FIRST(&g->steps);
    TAILQ_INIT(&g->steps);
    for (net_step *step = next; step; step = next) {
        net_tensor *out = step->out;
        next = TAILQ_NEXT(step, link);
        g->layer = step->name, g->kind = "the node";
        out->view = step->kind == NET_RESHAPE ? place_reshape(l, step->in[0], out)
                    : step->kind == NET_WALK  ? place_walk(l, step->in[0], &step->walk)
                    : step->kind == NET_JOIN  ? place_join(l, step)
                                              : place_kernel(l, step);
    }
    for (size_t i = 0; i < output_count; i++) {
        g->layer = outputs[i]->maker ? outputs[i]->maker->name : "output";
        bring(l, outputs[i], output_views[i]);
    }
    g->layer = NULL;
}
