/* A plan's life: its layout, its memory and its recordings. */
#include "plan.h"

#include <stdlib.h>

static cl_int create_buffer(mcl_net_plan *plan, mcl_buffer_desc desc, cl_mem *buffer) {
    plan->info.device_bytes += desc.size;
    return mcl_buffer_create(plan->base.rt, &desc, buffer);
}

static cl_int create_port(mcl_net_plan *plan, size_t index, const net_tensor *x) {
    const mcl_net_info *net = &plan->net->info;
    const bool input = index < net->input_count;
    const net_store *store = x->view.store;
    mcl_net_tensor *port = &plan->ports[index];
    *port = (mcl_net_tensor){
        input ? net->inputs[index].name : net->outputs[index - net->input_count].name, store->type,
        x->shape.rank, .size = mcl_size_mul((size_t)store->count, mcl_type_size(store->type))};
    for (int i = 0; i < port->rank; i++)
        port->shape[i] = (size_t)x->shape.dims[i];
    if (x->for_conv) {
        port->height = port->shape[x->inner == 1 ? 2 : 1];
        port->width = port->shape[x->inner == 1 ? 3 : 2];
    }
    plan->operands[index] = (mcl_operand){port->name, .read = input || store->read,
                                          .written = !input, .length = port->size};
    return create_buffer(plan, (mcl_buffer_desc){.size = port->size}, &port->buffer);
}

static void write_constant(const net_store *store, float *to) {
    const net_tensor *x = store->constant;
    int64_t at[RANKS] = {0};
    for (int64_t i = 0, count = mcl_net_count(&x->shape); i < count;
         i++, mcl_net_advance(&x->shape, at)) {
        int64_t place = store->start;
        for (int axis = 0; axis < x->shape.rank; axis++)
            place += at[axis] * x->view.strides[axis];
        to[place] = (float)mcl_net_number(x, i);
    }
}

/* On the device, a tap holds its offset in the operand, and not its index. */
static void write_taps(const net_step *step, const net_taps *taps, net_tap *to) {
    to[taps->start] = (net_tap){0, 1};
    for (int64_t i = 0; i < taps->size * taps->count; i++)
        to[taps->start + i] =
            (net_tap){(cl_int)(taps->taps[i].index * step->in[0]->view.strides[taps->axis]),
                      taps->taps[i].weight};
}

static cl_int create_constants(mcl_net_plan *plan, mcl_scope *scratch, const net_layout *layout) {
    void *numbers = mcl_scope_alloc(scratch, (size_t)layout->constant_count, sizeof(float));
    const net_step *step;
    if (!numbers)
        return CL_OUT_OF_HOST_MEMORY;
    for (const net_store *store = layout->stores; store; store = store->next)
        if (store->constant && store->first)
            write_constant(store, numbers);
    TAILQ_FOREACH(step, &layout->graph.steps, link)
        for (int i = 0; step->kind == NET_WINDOW && i < 2; i++)
            write_taps(step, &step->taps[i], numbers);
    const mcl_buffer_desc desc = {(size_t)layout->constant_count * sizeof(float), CL_MEM_READ_ONLY,
                                  .device_only = true, .data = numbers};
    return create_buffer(plan, desc, &plan->constants);
}

static cl_int fill_plan(mcl_net_plan *plan, mcl_scope *scratch, const mcl_net_plan_desc *desc) {
    const mcl_net_info *net = &plan->net->info;
    mcl_scope *scope = plan->base.rt->scope;
    net_layout layout;
    MCL_TRY(mcl_net_lay_out(scratch, plan->net->model, desc, &layout));

    const size_t port_count = net->input_count + net->output_count;
    const size_t room = layout.launch_count + 1 + net->output_count;
    plan->ports = mcl_scope_alloc(scope, port_count, sizeof *plan->ports);
    plan->operands = mcl_scope_alloc(scope, port_count, sizeof *plan->operands);
    plan->answered = mcl_scope_alloc(scope, net->output_count, sizeof *plan->answered);
    plan->layers = mcl_scope_alloc(scope, room, sizeof *plan->layers);
    plan->launches = mcl_scope_alloc(scope, room, sizeof *plan->launches);
    if (!plan->ports || !plan->operands || !plan->answered || !plan->layers || !plan->launches)
        return CL_OUT_OF_HOST_MEMORY;
    plan->info = (mcl_net_plan_info){plan->ports,      plan->ports + net->input_count,
                                     net->input_count, net->output_count,
                                     plan->layers,     .device_bytes = plan->net->weight_bytes};
    bool has_halves = layout.type == MCL_F16;
    for (size_t i = 0; i < port_count; i++) {
        MCL_TRY(create_port(plan, i, layout.ports[i]));
        has_halves |= i >= net->input_count && plan->ports[i].type == MCL_F16;
    }
    const size_t arena_size = mcl_size_mul((size_t)layout.arena_count, mcl_type_size(layout.type));
    MCL_TRY(create_buffer(plan, (mcl_buffer_desc){.size = arena_size, .device_only = true},
                          &plan->arena));
    MCL_TRY(create_constants(plan, scratch, &layout));
    const cl_uint none[2] = {CL_UINT_MAX, CL_UINT_MAX};
    if (has_halves)
        MCL_TRY(create_buffer(plan, (mcl_buffer_desc){.size = sizeof none, .data = none},
                              &plan->marks));
    return mcl_net_record(plan, &layout);
}

static void release_gates(void *gates_of) {
    const mcl_net_plan *plan = gates_of;
    for (size_t i = 0; i < plan->gate_count; i++)
        clReleaseEvent(plan->gates[i]);
    free(plan->gates);
}

typedef struct plan_request {
    mcl_net *net;
    const mcl_net_plan_desc *desc;
} plan_request;

static cl_int open_plan(mcl_plan *base, const void *options) {
    mcl_net_plan *plan = (mcl_net_plan *)base;
    const plan_request *request = options;
    mcl_scope *scratch;
    plan->net = request->net;
    MCL_TRY(mcl_scope_own(base->rt->scope, plan, release_gates));
    MCL_TRY(mcl_scope_create(NULL, &scratch));
    const cl_int status = fill_plan(plan, scratch, request->desc);
    mcl_scope_destroy(scratch);
    return status;
}

cl_int mcl_net_plan_create(mcl_net *net, const mcl_net_plan_desc *desc, mcl_net_plan **plan) {
    const plan_request request = {net, desc ? desc : &(mcl_net_plan_desc){0}};
    mcl_plan *base;
    *plan = NULL;
    MCL_TRY(mcl_net_enter(net));
    const cl_int status = mcl_plan_create(net->base.rt, sizeof **plan, open_plan, &request, &base);
    *plan = (mcl_net_plan *)base;
    return mcl_plan_leave(&net->base, status);
}

void mcl_net_plan_destroy(mcl_net_plan *plan) {
    mcl_plan_destroy((mcl_plan *)plan);
}

const mcl_net_plan_info *mcl_net_plan_info_of(const mcl_net_plan *plan) {
    return &plan->info;
}
