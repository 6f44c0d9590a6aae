/* Records a layout's launches: convolutions through malicl::conv, and the rest from steps.cl. */
#include "axes.h"
#include "plan.h"

#include "curve.cl.h"
#include "steps.cl.h"

#include <malicl/curve.h>

enum {
    SPOIL_ITEMS = 1024,
    FULL_UNIT = 1024 /* work-items that keep a GPU's compute unit busy */
};

static size_t group_items(const mcl_target *target) {
    if (target->family == MCL_FAMILY_CPU)
        return 1;
    return target->family == MCL_FAMILY_DISCRETE && target->device->max_work_group_size >= 256 ? 256
                                                                                               : 64;
}

static cl_int record_kernel(mcl_net_plan *plan, const char *kernel, size_t items, double accesses,
                            const mcl_arg *args, size_t arg_count) {
    const mcl_target *target = &plan->base.target;
    const size_t group = group_items(target), index = plan->info.layer_count;
    const bool fixed = target->family != MCL_FAMILY_BIFROST &&
                       target->family != MCL_FAMILY_VALHALL; /* as in conv */
    mcl_variant variant = {{mcl_prelude_cl, mcl_activation_cl, curve_cl, steps_cl}, .name = kernel};
    mcl_variant_define(&variant, "FP16", target->device->fp16);
    mcl_variant_define(&variant, "RUN", group == 1 ? 8 : 4);
    mcl_variant_define(&variant, "ITEMS", group);
    mcl_variant_define(&variant, "FIXED_GROUP", fixed);
    mcl_variant_define(&variant, "NATIVE_CURVES", target->exact_natives);
    const size_t most =
        mcl_budget_items(target->device, 4 * (accesses + 8) * MCL_BUDGET_FLOPS_PER_ACCESS);
    const mcl_launch_desc launch = {.global = {mcl_size_round_up(items, group)},
                                    .local = {fixed ? 0 : group},
                                    .slice_items = items > most ? most : 0};
    snprintf(plan->layers[index].kernel, sizeof plan->layers[index].kernel, "%s",
             kernel + sizeof "net");
    return mcl_plan_record(&plan->net->base, plan->base.rt, &variant, launch, args, arg_count,
                           &plan->launches[index].recorded);
}

static cl_mem buffer_of(const mcl_net_plan *plan, const net_tensor *x) {
    const net_store *store = x->view.store;
    return store->buffer == NET_PORT    ? plan->ports[store->port].buffer
           : store->buffer == NET_ARENA ? plan->arena
                                        : plan->constants;
}

/* Work-items share a result until the device is full, as long as each has a few elements left. */
static cl_int sharers_of(const mcl_target *target, const net_axes *axes) {
    size_t sharers = 1;
    while (2 * sharers <= group_items(target) && 8 * sharers <= (size_t)axes->line.s[0] &&
           sharers * (size_t)axes->sizes.s[6] < FULL_UNIT * target->units)
        sharers *= 2;
    return (cl_int)sharers;
}

/* Operand 0 is the result, and the inputs follow. */
static mcl_arg memory_of(const mcl_net_plan *plan, const net_step *step, size_t operand) {
    return mcl_arg_mem(operand > step->in_count
                           ? NULL
                           : buffer_of(plan, operand ? step->in[operand - 1] : step->out));
}

#define VECTOR(value) mcl_arg_bytes(&(value), sizeof(value))
#define OPERAND(i) memory_of(plan, step, i), VECTOR(axes.operands[i])
#define STEP_ARGS                                                                                  \
    OPERAND(0), OPERAND(1), mcl_arg_mem(plan->marks), VECTOR(axes.sizes), VECTOR(axes.block),      \
        mcl_arg_uint((cl_uint)plan->info.layer_count)

static cl_int record_step(mcl_net_plan *plan, const net_step *step) {
    const bool cpu = group_items(&plan->base.target) == 1;
    net_axes axes = mcl_net_axes_of(step, cpu ? 8 : 4, cpu);
    const size_t items = (size_t)axes.sizes.s[6];
    const double accesses = (double)axes.accesses;
    double *flops = &plan->layers[plan->info.layer_count].flops;
    *flops = (double)mcl_net_count(&step->out->shape);
    if (step->kind == NET_MAP && step->op >= NET_POW)
        return record_kernel(plan, "net_function", items, accesses,
                             MCL_ARGS(STEP_ARGS, OPERAND(2), mcl_arg_uint(step->op)));
    if (step->kind == NET_MAP) {
        const mcl_curve curve = mcl_curve_of(step->curve.kind, step->curve.a, step->curve.b);
        *flops *=
            (step->op != NET_COPY) + (step->op == NET_MUL_ADD) + (step->curve.kind != MCL_IDENTITY);
        return record_kernel(plan, "net_map", items, accesses,
                             MCL_ARGS(STEP_ARGS, OPERAND(2), OPERAND(3), mcl_arg_uint(step->op),
                                      mcl_arg_uint(curve.kind), VECTOR(curve.numbers)));
    }
    if (step->kind == NET_WINDOW) {
        cl_int4 tables[2];
        for (int i = 0; i < 2; i++) { /* an axis with no taps has one that changes nothing */
            const net_taps *taps = &step->taps[i];
            tables[i] = (cl_int4){
                {(cl_int)taps->start, taps->taps ? (cl_int)taps->count : 1, (cl_int)taps->count}};
            *flops *= tables[i].s[1];
        }
        return record_kernel(plan, "net_window", items, accesses,
                             MCL_ARGS(STEP_ARGS, mcl_arg_mem(plan->constants), VECTOR(tables[0]),
                                      VECTOR(tables[1]), mcl_arg_uint(step->op),
                                      mcl_arg_float(step->number)));
    }
    if (step->kind == NET_MATMUL) {
        *flops *= 2.0 * axes.line.s[0];
        return record_kernel(plan, "net_matmul", items, accesses,
                             MCL_ARGS(STEP_ARGS, OPERAND(2), VECTOR(axes.line)));
    }
    *flops = (double)mcl_net_count(&step->in[0]->shape);
    axes.line.s[3] = sharers_of(&plan->base.target, &axes);
    return record_kernel(plan, step->op == NET_SOFTMAX ? "net_softmax" : "net_reduce",
                         items * (size_t)axes.line.s[3], accesses / axes.line.s[3],
                         MCL_ARGS(STEP_ARGS, VECTOR(axes.line), mcl_arg_uint(axes.along),
                                  mcl_arg_uint(step->op), mcl_arg_float(step->number)));
}

cl_int mcl_net_record_conv(mcl_net_plan *plan, size_t index) {
    net_launch *launch = &plan->launches[index];
    mcl_recorded_launch *recorded;
    mcl_conv_choice choice;
    MCL_TRY(mcl_conv_choose(plan->net->conv, &launch->conv, &choice));
    MCL_TRY(mcl_conv_record(plan->net->conv, plan->base.rt, &launch->conv, &recorded));
    mcl_recorded_launch_destroy(launch->recorded);
    launch->recorded = recorded;
    mcl_kernel_set_label(plan->base.rt, recorded->kernel, plan->layers[index].name);
    snprintf(plan->layers[index].kernel, sizeof plan->layers[index].kernel, "%s",
             choice.parameters);
    return CL_SUCCESS;
}

static mcl_conv_tensor pixels_of(const mcl_net_plan *plan, const net_tensor *x, int axis) {
    return (mcl_conv_tensor){buffer_of(plan, x), (size_t)(x->view.store->start + x->view.offset),
                             (size_t)mcl_net_pixel_stride(&x->shape, &x->view, axis)};
}

static cl_int record_conv(mcl_net_plan *plan, const net_step *step) {
    const net_conv *conv = &step->conv;
    const net_shape *in = &step->in[0]->shape;
    const size_t index = plan->info.layer_count;
    const int64_t width = in->rank > conv->axis + 1 ? in->dims[in->rank - 1] : 1,
                  height = in->rank > conv->axis + 2 ? in->dims[2] : 1;
    const bool clamps = step->curve.kind == MCL_CLAMP,
               watched = plan->net->info.precision != MCL_NET_F32;
    plan->launches[index].conv =
        (mcl_conv_args){conv->layer->weights,
                        (size_t)(mcl_net_count(in) / (in->dims[conv->axis] * height * width)),
                        (size_t)height,
                        (size_t)width,
                        (size_t)conv->stride[0],
                        (size_t)conv->stride[1],
                        (size_t)conv->dilation[0],
                        (size_t)conv->dilation[1],
                        (size_t)conv->pads[0],
                        (size_t)conv->pads[1],
                        (size_t)conv->pads[2],
                        (size_t)conv->pads[3],
                        .input = pixels_of(plan, step->in[0], conv->axis),
                        .output = pixels_of(plan, step->out, conv->axis),
                        .residual = step->in_count > 1 ? pixels_of(plan, step->in[1], conv->axis)
                                                       : (mcl_conv_tensor){0},
                        .residual_last = conv->residual_last,
                        .activation = step->curve.kind,
                        .clamp_min = clamps ? step->curve.a : 0,
                        .clamp_max = clamps ? step->curve.b : 0,
                        .slope = clamps ? 0 : step->curve.a,
                        .intercept = clamps ? 0 : step->curve.b,
                        .overflow = watched ? plan->marks : NULL,
                        .overflow_mark = watched ? (cl_uint)index : 0};
    const int64_t terms = conv->layer->in_channels / conv->layer->groups * conv->layer->window[0] *
                          conv->layer->window[1];
    plan->layers[index].flops = 2 * (double)mcl_net_count(&step->out->shape) * (double)terms;
    return mcl_net_record_conv(plan, index);
}

/* Completes the layer that has just been recorded with `status`. */
static cl_int end_layer(mcl_net_plan *plan, cl_int status, const char *name,
                        const net_shape *shape) {
    mcl_net_layer *layer = &plan->layers[plan->info.layer_count];
    net_launch *launch = &plan->launches[plan->info.layer_count++];
    if (status != CL_SUCCESS)
        return MCL_FAIL(status, "%s: the node \"%.200s\": %s", plan->net->model->name, name,
                        mcl_error_message());
    layer->name = name;
    mcl_kernel_set_label(plan->base.rt, launch->recorded->kernel, name);
    layer->rank = shape->rank;
    for (int i = 0; i < shape->rank; i++)
        layer->shape[i] = (size_t)shape->dims[i];
    for (const mcl_arg *arg = launch->recorded->args;
         arg < launch->recorded->args + launch->recorded->arg_count; arg++)
        for (size_t port = 0;
             arg->kind == MCL_ARG_MEM && port < plan->info.input_count + plan->info.output_count;
             port++)
            launch->uses_ports |= arg->value.mem == plan->ports[port].buffer;
    return CL_SUCCESS;
}

cl_int mcl_net_record(mcl_net_plan *plan, const net_layout *layout) {
    static const char check[] = "(check for overflow)";
    const net_step *step;
    if (plan->marks)
        MCL_TRY(end_layer(
            plan, record_kernel(plan, "net_begin", 1, 1, MCL_ARGS(mcl_arg_mem(plan->marks))), check,
            &(net_shape){0}));
    TAILQ_FOREACH(step, &layout->graph.steps, link)
        MCL_TRY(end_layer(plan, (step->kind == NET_CONV ? record_conv : record_step)(plan, step),
                          step->name, &step->out->shape));
    for (size_t i = 0; plan->marks && i < plan->info.output_count; i++) {
        const mcl_net_tensor *output = &plan->info.outputs[i];
        const size_t items = group_items(&plan->base.target) == 1 ? 1 : SPOIL_ITEMS;
        const cl_int status = record_kernel(
            plan, "net_spoil", items, 1,
            MCL_ARGS(mcl_arg_mem(plan->marks), mcl_arg_mem(output->buffer),
                     mcl_arg_uint((cl_uint)(output->size / 2)), mcl_arg_uint((cl_uint)items)));
        MCL_TRY(end_layer(plan, status, check, &layout->ports[plan->info.input_count + i]->shape));
    }
    return CL_SUCCESS;
}
