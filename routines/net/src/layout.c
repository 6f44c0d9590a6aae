/* Fixes the inputs' sizes, builds the graph from the model, and takes it through each pass. */
#include "layout.h"

#include "operators/operator.h"

#include <inttypes.h>

typedef struct job {
    const net_model *model;
    const mcl_net_plan_desc *desc;
    net_layout *layout;
} job;

/* What the caller says of each input, in the model's order. */
static const mcl_net_input **match_inputs(net_graph *g, const job *j) {
    const net_model *m = j->model;
    const mcl_net_input **given = mcl_net_alloc(g, m->input_count, sizeof *given);
    for (size_t i = 0; i < j->desc->input_count; i++) {
        const mcl_net_input *input = &j->desc->inputs[i];
        size_t at = input->name ? 0 : i;
        while (input->name && at < m->input_count && strcmp(input->name, m->inputs[at].name) != 0)
            at++;
        if (at >= m->input_count && input->name)
            mcl_net_fail(g, CL_INVALID_VALUE, "it has no input \"%.200s\"", input->name);
        if (at >= m->input_count)
            mcl_net_fail(g, CL_INVALID_VALUE, "it has only %zu inputs", m->input_count);
        if (given[at])
            mcl_net_fail(g, CL_INVALID_VALUE, "its input \"%.200s\" is given twice",
                         m->inputs[at].name);
        given[at] = input;
    }
    return given;
}

static net_shape shape_of_input(net_graph *g, const mcl_net_port *port,
                                const mcl_net_input *given) {
    net_shape declared = {.rank = port->rank}, shape = {0};
    memcpy(declared.dims, port->shape, sizeof declared.dims);
    if (!given || !given->rank) {
        declared.dims[0] = declared.dims[0] < 0 ? 1 : declared.dims[0];
        bool open = port->rank < 0 || (given && given->shape[0]);
        for (int i = 0; i < port->rank; i++)
            open |= declared.dims[i] < 0;
        if (open)
            mcl_net_fail(g, CL_INVALID_VALUE,
                         "it has open sizes, so the plan needs its rank and its shape");
        return declared;
    }
    if (given->rank < 0 || given->rank > RANKS)
        mcl_net_fail(g, CL_INVALID_VALUE, "its rank cannot be %d", given->rank);
    bool fits = port->rank < 0 || port->rank == given->rank;
    for (int i = 0; i < given->rank; i++) {
        mcl_net_push(g, &shape,
                     given->shape[i] > MCL_NET_MAX_ELEMENTS ? (int64_t)MCL_NET_MAX_ELEMENTS + 1
                                                            : (int64_t)given->shape[i]);
        fits &= port->rank < 0 || port->shape[i] < 0 || port->shape[i] == shape.dims[i];
    }
    if (!fits)
        mcl_net_fail(g, CL_INVALID_VALUE, "the shape %s does not fit the model's %s%s",
                     mcl_net_spell(&shape).text, mcl_net_spell(&declared).text,
                     strchr(mcl_net_spell(&declared).text, '-') ? ", where -1 is open" : "");
    return shape;
}

/* The view of a port's own buffer. */
static net_view port_view(net_layout *l, size_t port, const net_tensor *x, mcl_type type,
                          bool pixels) {
    int64_t count;
    net_view view =
        mcl_net_dense(&x->shape, pixels ? x->inner : x->shape.rank - 1, pixels ? 4 : 1, &count);
    mcl_net_check_shape(&l->graph, &(net_shape){1, {count}});
    view.store = mcl_net_new_store(l, NET_PORT, pixels ? l->type : type, count);
    view.store->port = port;
    l->ports[port] = mcl_net_new_tensor(&l->graph, x->type, x->shape);
    l->ports[port]->inner = x->inner;
    l->ports[port]->for_conv = pixels;
    return l->ports[port]->view = view;
}

static net_tensor *make_input(net_layout *l, size_t index, const mcl_net_port *port,
                              const mcl_net_input *given) {
    net_graph *g = &l->graph;
    g->layer = port->name, g->kind = "the input";
    net_tensor *x = mcl_net_new_tensor(g,
                                       port->type == MCL_U8    ? NET_UINT8
                                       : port->type == MCL_F16 ? NET_HALF
                                                               : NET_FLOAT,
                                       shape_of_input(g, port, given));
    const bool pixels = given && given->pixels;
    if (pixels && (x->shape.rank != 4 || (x->shape.dims[1] > 4 && x->shape.dims[3] > 4) ||
                   !mcl_net_count(&x->shape)))
        mcl_net_fail(g, CL_INVALID_VALUE,
                     "its shape, %s, is not that of pictures with up to 4 channels",
                     mcl_net_spell(&x->shape).text);
    if (pixels && x->shape.dims[1] <= 4)
        x->inner = 1;
    x->view = port_view(l, index, x, port->type, pixels);
    return x;
}

/* The model's constants serve many plans, so each plan has a copy of the struct. */
static net_tensor *tensor_of(net_graph *g, const net_model *m, net_tensor **tensors,
                             const net_value *value) {
    net_tensor **tensor = &tensors[value - m->values];
    if (!*tensor) {
        *tensor = mcl_net_alloc(g, 1, sizeof **tensor);
        **tensor = value->constant;
    }
    return *tensor;
}

static void lay_out(net_graph *g, void *user) {
    const job *j = user;
    const net_model *m = j->model;
    net_layout *l = j->layout;
    const mcl_net_input **given = match_inputs(g, j);
    net_tensor **tensors = mcl_net_alloc(g, m->value_count, sizeof *tensors);
    l->ports = mcl_net_alloc(g, m->input_count + m->output_count, sizeof *l->ports);
    for (size_t i = 0; i < m->input_count; i++)
        tensors[m->input_values[i] - m->values] = make_input(l, i, &m->inputs[i], given[i]);

    for (net_node *node = m->nodes; node < m->nodes + m->node_count; node++) {
        if (node->done)
            continue;
        const net_call call = mcl_net_call_of(g, m, node);
        for (size_t i = 0; i < node->in_count; i++)
            call.in[i] = node->in[i] ? tensor_of(g, m, tensors, node->in[i]) : NULL;
        mcl_net_lower(&call);
        for (size_t i = 0; i < node->out_count; i++)
            if (node->out[i])
                tensors[node->out[i] - m->values] = call.out[i];
    }

    net_tensor **outputs = mcl_net_alloc(g, m->output_count, sizeof *outputs);
    net_view *views = mcl_net_alloc(g, m->output_count, sizeof *views);
    for (size_t i = 0; i < m->output_count; i++) {
        outputs[i] = tensor_of(g, m, tensors, m->output_values[i]);
        views[i] = port_view(l, m->input_count + i, outputs[i], m->outputs[i].type, false);
    }
    net_step *step;
    TAILQ_FOREACH(step, &g->steps, link)
        step->out->wide |= m->half && step->out->type != NET_HALF;
    mcl_net_fuse(g, outputs, m->output_count);
    mcl_net_place(l, outputs, views, m->output_count);
    mcl_net_fill_arena(l);
}

cl_int mcl_net_lay_out(mcl_scope *scope, const net_model *model, const mcl_net_plan_desc *desc,
                       net_layout *layout) {
    if (desc->input_count && !desc->inputs)
        return MCL_FAIL(CL_INVALID_VALUE, "input_count is %zu, but inputs is NULL",
                        desc->input_count);
    *layout = (net_layout){.type = model->precision == MCL_NET_F32 ? MCL_F32 : MCL_F16};
    return mcl_net_attempt(&layout->graph, scope, model->name, lay_out,
                           &(job){model, desc, layout});
}
