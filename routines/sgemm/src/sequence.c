#include "sequence.h"

/* Takes over `event` as the plan's latest command. */
static cl_int remember(mcl_sgemm_plan *plan, cl_event event) {
    mcl_scope_release(plan->rt->scope, plan->last);
    plan->last = NULL;
    MCL_TRY(mcl_scope_own_event(plan->rt->scope, event));
    plan->last = event;
    return CL_SUCCESS;
}

/* Makes the plan's latest command one that also follows the caller's wait list. The previous call
 * matters too, since it may still be using the scratch memory. */
static cl_int join_wait_list(mcl_sgemm_plan *plan, const mcl_sgemm_args *args) {
    cl_event *events =
        mcl_scope_alloc(plan->rt->scope, (size_t)args->wait_count + 1, sizeof *events);
    cl_event joined;
    if (!events)
        return CL_OUT_OF_HOST_MEMORY;
    cl_uint count = 0;
    for (; count < args->wait_count; count++)
        events[count] = args->wait_list[count];
    if (plan->last)
        events[count++] = plan->last;
    const cl_int status = clEnqueueMarkerWithWaitList(plan->rt->queue, count, events, &joined);
    mcl_scope_release(plan->rt->scope, events);
    MCL_TRY(mcl_error_check(status, "clEnqueueMarkerWithWaitList"));
    return remember(plan, joined);
}

static cl_int launch_preferring(const mcl_runtime *rt, cl_kernel kernel, mcl_launch_desc *launch) {
    const cl_int status = mcl_launch(rt, kernel, launch, NULL, 0);
    const bool refused = status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE ||
                         status == CL_INVALID_WORK_ITEM_SIZE;
    if (!refused || !launch->local[0])
        return status;
    launch->local[0] = launch->local[1] = 0;
    return mcl_launch(rt, kernel, launch, NULL, 0);
}

cl_int mcl_sgemm_sequence_launch(sgemm_sequence *sequence, cl_kernel kernel, mcl_launch_desc launch,
                                 bool last) {
    mcl_sgemm_plan *plan = sequence->plan;
    const mcl_sgemm_args *args = sequence->args;
    const bool first = !sequence->started;
    cl_event event = NULL;
    double ms = 0;
    sequence->started = true;

    if (plan->out_of_order) {
        if (first && args->wait_count)
            MCL_TRY(join_wait_list(plan, args));
        launch.wait_list = &plan->last;
        launch.wait_count = plan->last != NULL;
    } else if (first) {
        launch.wait_list = args->wait_list;
        launch.wait_count = args->wait_count;
    }
    launch.event = plan->out_of_order || (last && args->event) ? &event : NULL;
    launch.kernel_ms = args->kernel_ms ? &ms : NULL;
    MCL_TRY(launch_preferring(plan->rt, kernel, &launch));

    if (args->kernel_ms)
        *args->kernel_ms = first ? ms : *args->kernel_ms + ms;
    if (plan->out_of_order) {
        MCL_TRY(remember(plan, event));
        if (last && args->event)
            MCL_TRY_CL(clRetainEvent(event));
    }
    if (last && args->event)
        *args->event = event;
    return CL_SUCCESS;
}

cl_int mcl_sgemm_sequence_skip(sgemm_sequence *sequence) {
    const mcl_sgemm_args *args = sequence->args;
    if (args->kernel_ms)
        *args->kernel_ms = 0;
    if (!args->event)
        return CL_SUCCESS;
    if (sequence->plan->out_of_order && args->wait_count) {
        MCL_TRY(join_wait_list(sequence->plan, args));
        MCL_TRY_CL(clRetainEvent(sequence->plan->last));
        *args->event = sequence->plan->last;
        return CL_SUCCESS;
    }
    MCL_TRY_CL(clEnqueueMarkerWithWaitList(sequence->plan->rt->queue, args->wait_count,
                                           args->wait_count ? args->wait_list : NULL, args->event));
    return CL_SUCCESS;
}
