/* The order of a call's commands. It rests on events alone: a barrier or a marker would also wait
 * for the program's unrelated commands. */
#include "state.h"

#include <stdlib.h>

#include "nothing.cl.h"

typedef struct wait_list {
    const cl_event *events;
    cl_uint count;
    cl_event *owned; /* to free */
} wait_list;

static const mcl_variant nothing = {{nothing_cl}, "nothing", ""};

cl_int mcl_plan_prepare(mcl_plan *plan, size_t upload_slot) {
    cl_kernel kernel;
    MCL_TRY(mcl_plan_kernel(plan, &nothing, &kernel));
    return mcl_scratch_reserve(plan->rt, &plan->state->scratch[upload_slot],
                               (mcl_scratch_desc){.size = MCL_UPLOAD_ROOM}, true);
}

cl_int mcl_sequence_begin(mcl_plan *plan, const mcl_call *call, mcl_sequence *sequence) {
    /* Events cost time, so a plain call on an in-order queue has none. One that can be cancelled
     * holds them all, because PoCL crashes when it cancels a command whose event nobody holds. */
    const bool behind_others = mcl_pending_prune(&plan->state->held);
    *sequence = (mcl_sequence){.plan = plan,
                               .call = *call,
                               .needs_events = plan->out_of_order || call->event ||
                                               call->wait_count || behind_others};
    return mcl_wait_list_check_on(plan->rt->queue, call->wait_list, call->wait_count);
}

/* What the next command waits for. */
static cl_int gather_waits(const mcl_sequence *sequence, wait_list *waits) {
    const mcl_plan *plan = sequence->plan;
    *waits = (wait_list){0};
    if (!sequence->started && sequence->call.wait_count)
        *waits = (wait_list){sequence->call.wait_list, sequence->call.wait_count, NULL};
    if (!plan->out_of_order)
        return CL_SUCCESS;
    if (sequence->started)
        *waits = (wait_list){&sequence->last, 1, NULL};
    if (!sequence->call.in_turn || sequence->has_turn)
        return CL_SUCCESS;

    cl_event previous = mcl_pending_newest(&plan->state->turns);
    if (!previous)
        return CL_SUCCESS;
    cl_event *events = calloc((size_t)waits->count + 1, sizeof *events);
    if (!events)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    for (cl_uint i = 0; i < waits->count; i++)
        events[i] = waits->events[i];
    events[waits->count] = previous;
    *waits = (wait_list){events, waits->count + 1, events};
    return CL_SUCCESS;
}

/* Takes over `command` and `event`, if any, from an enqueue call that gave `status`. */
static cl_int advance(mcl_sequence *sequence, cl_int status, pending_command *command,
                      cl_event event) {
    if (status == CL_SUCCESS && event)
        mcl_pending_add(&sequence->plan->state->held, command, event);
    else
        free(command);
    MCL_TRY(status);
    if (sequence->last)
        clReleaseEvent(sequence->last);
    sequence->last = event;
    sequence->started = true;
    sequence->has_turn = sequence->call.in_turn;
    return CL_SUCCESS;
}

bool mcl_refuses_group(cl_int status) {
    return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE ||
           status == CL_INVALID_WORK_ITEM_SIZE;
}

static cl_int launch_kernel(const mcl_sequence *sequence, cl_kernel kernel, mcl_launch_desc *desc,
                            const mcl_arg *args, size_t arg_count) {
    wait_list waits;
    MCL_TRY(gather_waits(sequence, &waits));
    desc->wait_list = waits.events;
    desc->wait_count = waits.count;
    cl_int status = mcl_launch(sequence->plan->rt, kernel, desc, args, arg_count);
    /* A group that mcl_launch chose could round up an axis that counts a batch, so this halves. */
    while (mcl_refuses_group(status) && (desc->local[0] > 1 || desc->local[1] > 1)) {
        desc->local[desc->local[1] >= desc->local[0]] /= 2;
        status = mcl_launch(sequence->plan->rt, kernel, desc, args, arg_count);
    }
    free(waits.owned);
    return status;
}

cl_int mcl_sequence_launch(mcl_sequence *sequence, const mcl_variant *variant,
                           const mcl_launch_desc *launch, const mcl_arg *args, size_t arg_count) {
    cl_kernel kernel;
    pending_command *command;
    MCL_TRY(mcl_plan_kernel(sequence->plan, variant, &kernel));
    MCL_TRY(mcl_pending_create(NULL, 0, &command));

    cl_event event = NULL;
    double ms = 0;
    mcl_launch_desc desc = *launch;
    desc.event = sequence->needs_events ? &event : NULL;
    desc.kernel_ms = sequence->call.kernel_ms ? &ms : NULL;
    const cl_int status = launch_kernel(sequence, kernel, &desc, args, arg_count);
    sequence->kernel_ms += ms;
    return advance(sequence, status, command, event);
}

static cl_int replay(const mcl_sequence *sequence, const mcl_recorded_launch *recorded,
                     const mcl_arg *args, mcl_recorded_launch_replay_desc desc) {
    wait_list waits;
    MCL_TRY(gather_waits(sequence, &waits));
    mcl_launch_desc again = recorded->desc;
    again.wait_list = desc.wait_list = waits.events;
    again.wait_count = desc.wait_count = waits.count;
    again.event = desc.event;
    again.kernel_ms = desc.kernel_ms;
    const cl_int status =
        args ? mcl_launch(sequence->plan->rt, recorded->kernel, &again, args, recorded->arg_count)
             : mcl_recorded_launch_replay(recorded, &desc);
    free(waits.owned);
    return status;
}

cl_int mcl_sequence_replay(mcl_sequence *sequence, const mcl_recorded_launch *recorded,
                           const mcl_arg *args) {
    pending_command *command = NULL;
    cl_event event = NULL;
    double ms = 0;
    if (sequence->needs_events)
        MCL_TRY(mcl_pending_create(NULL, 0, &command));
    const mcl_recorded_launch_replay_desc desc = {
        .event = command ? &event : NULL, .kernel_ms = sequence->call.kernel_ms ? &ms : NULL};
    const cl_int status = replay(sequence, recorded, args, desc);
    sequence->kernel_ms += ms;
    return advance(sequence, status, command, event);
}

static cl_int take_slot(mcl_sequence *sequence, size_t index, mcl_scratch_desc desc,
                        bool host_writes, cl_mem *mem) {
    scratch_slot *slot = &sequence->plan->state->scratch[index];
    sequence->call.in_turn = true;
    const cl_int status = mcl_scratch_reserve(sequence->plan->rt, slot, desc, host_writes);
    *mem = slot->mem;
    return status;
}

cl_int mcl_sequence_scratch(mcl_sequence *sequence, size_t slot, const mcl_scratch_desc *desc,
                            cl_mem *mem) {
    return take_slot(sequence, slot, *desc, false, mem);
}

static cl_int write_buffer(mcl_sequence *sequence, cl_mem buffer, const pending_command *upload,
                           cl_event *event) {
    wait_list waits;
    MCL_TRY(gather_waits(sequence, &waits));
    const cl_int status =
        clEnqueueWriteBuffer(sequence->plan->rt->queue, buffer, CL_FALSE, 0, upload->size,
                             upload->bytes, waits.count, waits.events, event);
    free(waits.owned);
    return mcl_error_check(status, "clEnqueueWriteBuffer");
}

cl_int mcl_sequence_upload(mcl_sequence *sequence, size_t slot, const void *data, size_t size,
                           cl_mem *buffer) {
    pending_command *upload;
    cl_event event = NULL;
    const mcl_scratch_desc room = {.size = mcl_size_max(size, MCL_UPLOAD_ROOM)};
    MCL_TRY(take_slot(sequence, slot, room, true, buffer));
    MCL_TRY(mcl_pending_create(data, size, &upload));
    const cl_int status = write_buffer(sequence, *buffer, upload, &event);
    return advance(sequence, status, upload, event);
}

/* The plan's next call follows this one, even if this one failed half way. */
static cl_int pass_turn(const mcl_sequence *sequence) {
    pending_command *turn;
    if (!sequence->plan->out_of_order || !sequence->has_turn)
        return CL_SUCCESS;
    MCL_TRY(mcl_pending_create(NULL, 0, &turn));
    mcl_pending_add(&sequence->plan->state->turns, turn, sequence->last);
    return CL_SUCCESS;
}

cl_int mcl_sequence_end(mcl_sequence *sequence, cl_int status) {
    const mcl_call call = sequence->call;
    if (status == CL_SUCCESS && !sequence->started && call.event) {
        sequence->call.kernel_ms = NULL;
        status =
            mcl_sequence_launch(sequence, &nothing, &(mcl_launch_desc){.global = {1}}, NULL, 0);
    }
    const cl_int passed = pass_turn(sequence);
    if (status == CL_SUCCESS)
        status = passed;
    if (status == CL_SUCCESS && call.kernel_ms)
        *call.kernel_ms = sequence->kernel_ms;
    if (status == CL_SUCCESS && call.event)
        *call.event = sequence->last;
    else if (sequence->last)
        clReleaseEvent(sequence->last);
    return status;
}
