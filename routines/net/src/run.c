/* Running a plan, and learning whether its runs gave an answer. */
#include "plan.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ARGS = 32,
    LAUNCHES_IN_FLUSH = 16 /* a Mali starts on these while the host enqueues the next */
};

static cl_int choose_buffers(mcl_net_plan *plan, const mcl_net_args *args) {
    const size_t inputs = plan->info.input_count, count = inputs + plan->info.output_count;
    for (size_t i = 0; i < count; i++) {
        const cl_mem *given = i < inputs ? args->inputs : args->outputs;
        cl_mem buffer = given ? given[i < inputs ? i : i - inputs] : NULL;
        plan->operands[i].mem = buffer ? buffer : plan->ports[i].buffer;
    }
    return args->inputs || args->outputs ? mcl_operands_check(plan->base.rt, plan->operands, count)
                                         : CL_SUCCESS;
}

/* A launch that uses an input or an output gets this run's buffers for them. */
static cl_int replay(const mcl_net_plan *plan, mcl_sequence *sequence, const net_launch *launch) {
    mcl_arg args[MOST_ARGS];
    for (size_t i = 0; launch->uses_ports && i < launch->recorded->arg_count; i++) {
        const mcl_arg *own = &launch->recorded->args[i];
        args[i] = *own;
        for (size_t port = 0;
             own->kind == MCL_ARG_MEM && port < plan->info.input_count + plan->info.output_count;
             port++)
            if (own->value.mem == plan->ports[port].buffer)
                args[i].value.mem = plan->operands[port].mem;
    }
    return mcl_sequence_replay(sequence, launch->recorded, launch->uses_ports ? args : NULL);
}

static cl_int replay_all(const mcl_net_plan *plan, mcl_sequence *sequence, double *layer_ms) {
    const bool mali = plan->base.target.device->mali.arch != MCL_MALI_NONE;
    for (size_t i = 0; i < plan->info.layer_count; i++) {
        const double before = sequence->kernel_ms;
        MCL_TRY(replay(plan, sequence, &plan->launches[i]));
        if (layer_ms)
            layer_ms[i] = sequence->kernel_ms - before;
        if (mali && (i + 1) % LAUNCHES_IN_FLUSH == 0)
            MCL_TRY_CL(clFlush(plan->base.rt->queue));
    }
    return CL_SUCCESS;
}

static void drop_ended_gates(mcl_net_plan *plan) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->gate_count; i++) {
        const cl_int status = mcl_event_status(plan->gates[i]);
        plan->cancelled |= status < 0;
        if (status > CL_COMPLETE)
            plan->gates[kept++] = plan->gates[i];
        else
            clReleaseEvent(plan->gates[i]);
    }
    plan->gate_count = kept;
}

/* clFinish succeeds after a cancelled run, whose outputs are stale. So the plan keeps watch. */
static cl_int watch_gates(mcl_net_plan *plan, const cl_event *events, size_t count) {
    drop_ended_gates(plan);
    cl_event *gates =
        count ? realloc(plan->gates, (plan->gate_count + count) * sizeof *gates) : NULL;
    if (count && !gates)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    for (size_t i = 0; i < count; i++) {
        plan->gates = gates;
        MCL_TRY_CL(clRetainEvent(events[i]));
        gates[plan->gate_count++] = events[i];
    }
    return CL_SUCCESS;
}

static cl_int enqueue(mcl_net_plan *plan, const mcl_net_args *args) {
    double ms;
    mcl_sequence sequence;
    const mcl_call call = {args->wait_list, args->wait_count, args->event,
                           args->kernel_ms || !args->layer_ms ? args->kernel_ms : &ms,
                           .in_turn = true};
    MCL_TRY(choose_buffers(plan, args));
    MCL_TRY(mcl_sequence_begin(&plan->base, &call, &sequence));
    cl_int status = watch_gates(plan, args->wait_list, args->wait_count);
    if (status == CL_SUCCESS)
        status = replay_all(plan, &sequence, args->layer_ms);
    for (size_t i = 0; status == CL_SUCCESS && i < plan->info.output_count; i++)
        plan->answered[i] |=
            plan->operands[plan->info.input_count + i].mem == plan->info.outputs[i].buffer;
    return mcl_sequence_end(&sequence, status);
}

cl_int mcl_net_enqueue(mcl_net_plan *plan, const mcl_net_args *args) {
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, enqueue(plan, args ? args : &(mcl_net_args){0}));
}

static cl_int check_marks(const mcl_net_plan *plan) {
    cl_command_queue queue = plan->base.rt->queue;
    cl_uint marks[2];
    MCL_TRY_CL(
        clEnqueueReadBuffer(queue, plan->marks, CL_TRUE, 0, sizeof marks, marks, 0, NULL, NULL));
    const size_t layer = mcl_size_min(marks[0], marks[1]);
    if (layer >= plan->info.layer_count)
        return CL_SUCCESS;
    memset(marks, 0xFF, sizeof marks);
    MCL_TRY_CL(
        clEnqueueWriteBuffer(queue, plan->marks, CL_TRUE, 0, sizeof marks, marks, 0, NULL, NULL));
    MCL_TRY_CL(clFinish(queue));
    return MCL_FAIL(MCL_ERROR_WRONG_RESULT,
                    "%s: the node \"%.200s\" overflowed in fp16, or met a NaN, so the outputs are "
                    "NaN: %s",
                    plan->net->model->name, plan->layers[layer].name,
                    plan->net->info.precision == MCL_NET_F32
                        ? "export the model with float32 outputs"
                        : "run it in float32");
}

static cl_int wait_for_runs(mcl_net_plan *plan) {
    MCL_TRY_CL(clFinish(plan->base.rt->queue));
    drop_ended_gates(plan);
    if (plan->cancelled) {
        plan->cancelled = false;
        return MCL_FAIL(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                        "a run gave no outputs, because an event in its wait_list failed");
    }
    return plan->marks ? check_marks(plan) : CL_SUCCESS;
}

cl_int mcl_net_wait(mcl_net_plan *plan) {
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, wait_for_runs(plan));
}

cl_int mcl_net_map_output(mcl_net_plan *plan, mcl_runtime *rt, size_t index, mcl_mapping *mapping) {
    if (index >= plan->info.output_count)
        return MCL_FAIL(CL_INVALID_VALUE, "the model has %zu outputs, and so no output %zu",
                        plan->info.output_count, index);
    MCL_TRY(mcl_net_wait(plan));
    if (!plan->answered[index])
        return MCL_FAIL(CL_INVALID_OPERATION,
                        "no run has written the plan's own output %zu: call mcl_net_enqueue "
                        "first, or map the buffer that you gave to it",
                        index);
    return mcl_map(rt, plan->info.outputs[index].buffer, CL_MAP_READ, mapping);
}
