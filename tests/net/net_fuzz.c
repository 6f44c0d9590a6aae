/* A libFuzzer target for all that runs on the host: loading, folding, fusing and planning memory.
 * Beside the sanitizers' checks, every launch has to stay inside its memory. */
#include "axes.h"

#include <stdlib.h>
#include <string.h>

enum {
    OPEN_SIZE = 6
};

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "%s\n", what);
        abort();
    }
}

/* Reads all that conv would, so that a short array shows. */
static cl_int pack(const mcl_conv_weights_desc *desc, void *user,
                   const mcl_conv_weights **weights) {
    const size_t each = desc->in_channels / desc->groups * desc->kernel_height * desc->kernel_width;
    const size_t last = desc->out_channels - 1;
    *(volatile float *)user = desc->values[last * each + each - 1] + desc->bias[last] +
                              (desc->slopes ? desc->slopes[last] : 0);
    *weights = user;
    return CL_SUCCESS;
}

static void check_view(const net_tensor *x) {
    int64_t least = x->view.offset, most = least;
    for (int i = 0; i < x->shape.rank; i++)
        *(x->view.strides[i] < 0 ? &least : &most) += x->view.strides[i] * (x->shape.dims[i] - 1);
    require(!mcl_net_count(&x->shape) || (least >= 0 && most < x->view.store->count),
            "a view leaves its store");
}

static void check_launch(const net_step *step) {
    check_view(step->out);
    require(step->out->view.store->buffer != NET_CONSTANTS, "a launch writes to a constant");
    for (size_t i = 0; i < step->in_count; i++)
        check_view(step->in[i]);
    for (const net_taps *t = step->taps; step->kind == NET_WINDOW && t < step->taps + 2; t++)
        for (int64_t i = 0; i < t->size * t->count; i++)
            require(t->taps[i].index >= 0 && t->taps[i].index < step->in[0]->shape.dims[t->axis],
                    "a tap leaves its axis");
    for (size_t i = 0; step->kind == NET_CONV && i <= step->in_count; i++) {
        const net_tensor *x = i ? step->in[i - 1] : step->out;
        require(mcl_net_pixel_stride(&x->shape, &x->view, step->conv.axis),
                "a convolution cannot use its view");
    }
    for (int cpu = 0; step->kind != NET_CONV && cpu < 2; cpu++)
        require(mcl_net_axes_of(step, cpu ? 8 : 4, cpu).sizes.s[6] > 0, "a launch is empty");
}

static void check_arena(const net_layout *l) {
    for (const net_store *a = l->stores; a; a = a->next) {
        const int64_t size = (int64_t)mcl_type_size(a->type), end = (a->start + a->count) * size;
        if (a->buffer != NET_ARENA || !a->first || !a->count)
            continue;
        require(end <= l->arena_count * (int64_t)mcl_type_size(l->type),
                "a store leaves the arena");
        for (const net_store *b = l->stores; b; b = b->next) {
            const int64_t start = b->start * (int64_t)mcl_type_size(b->type);
            require(b == a || b->buffer != NET_ARENA || !b->count || b->first > a->last ||
                        b->last < a->first || start < a->start * size || start >= end,
                    "two live stores overlap");
        }
    }
}

static void plan(mcl_scope *scope, const net_model *model, bool pixels) {
    mcl_net_input *inputs = mcl_scope_alloc(scope, model->input_count, sizeof *inputs);
    net_layout layout;
    const net_step *step;
    for (size_t i = 0; i < model->input_count; i++) {
        const mcl_net_port *port = &model->inputs[i];
        inputs[i] = (mcl_net_input){.rank = port->rank < 0 ? 4 : port->rank, .pixels = pixels};
        for (int axis = 0; axis < inputs[i].rank; axis++)
            inputs[i].shape[axis] =
                port->rank < 0 || port->shape[axis] < 0 ? OPEN_SIZE : (size_t)port->shape[axis];
    }
    if (mcl_net_lay_out(scope, model, &(mcl_net_plan_desc){inputs, model->input_count}, &layout))
        return;
    TAILQ_FOREACH(step, &layout.graph.steps, link)
        check_launch(step);
    check_arena(&layout);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const mcl_net_desc desc = {.data = data, .size = size, .precision = size % 3};
    mcl_scope *scope;
    net_model *model;
    float sink;
    require(mcl_scope_create(NULL, &scope) == CL_SUCCESS, "there is no memory");
    if (mcl_net_model_load(scope, &desc, pack, &sink, &model) == CL_SUCCESS) {
        plan(scope, model, false);
        plan(scope, model, true);
    }
    mcl_scope_destroy(scope);
    return 0;
}
