/* Scenarios about when a launch runs. */
#include "subject.h"

#include <stdlib.h>
#include <string.h>

static cl_int user_event(subject *s, cl_event *event) {
    *event = clCreateUserEvent(s->rt->context, NULL);
    return mcl_scope_own_event(s->rt->scope, *event);
}

static cl_int use_new_queue(subject *s, cl_command_queue_properties properties) {
    s->queue = clCreateCommandQueue(s->rt->context, s->rt->device.id, properties, NULL);
    return mcl_scope_own_queue(s->rt->scope, s->queue);
}

static cl_int three_steps(subject *s) {
    for (cl_uint amount = 1; amount <= 3; amount++)
        MCL_TRY(subject_step(s, amount, NULL, NULL));
    return CL_SUCCESS;
}

/* Three steps behind a user event, which this thread completes once it has enqueued them all. */
static cl_int held(subject *s) {
    cl_event gate, steps[3];
    MCL_TRY(user_event(s, &gate));
    for (cl_uint i = 0; i < 3; i++)
        MCL_TRY(subject_step(s, i + 1, i == 0 ? gate : NULL, &steps[i]));
    MCL_TRY_CL(clSetUserEventStatus(gate, CL_COMPLETE));

    for (size_t i = 0; i < 3; i++) {
        cl_command_type type;
        mcl_event_times times;
        MCL_TRY(mcl_event_profile(steps[i], &times));
        MCL_TRY_CL(clGetEventInfo(steps[i], CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
        if (type != CL_COMMAND_NDRANGE_KERNEL)
            return MCL_FAIL(CL_INVALID_EVENT, "event %zu is not a kernel's", i);
    }
    return CL_SUCCESS;
}

/* The three steps again, each on a queue of its own. */
static cl_int across_queues(subject *s) {
    cl_event last = NULL;
    for (cl_uint amount = 1; amount <= 3; amount++) {
        MCL_TRY(use_new_queue(s, 0));
        MCL_TRY(subject_step(s, amount, last, &last));
        MCL_TRY_CL(clFlush(s->queue));
    }
    return CL_SUCCESS;
}

/* The second launch overtakes the first, which is held until the second has ended. */
static cl_int overtaking(subject *s) {
    cl_event gate, second;
    MCL_TRY(use_new_queue(s, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    MCL_TRY(user_event(s, &gate));
    MCL_TRY(subject_step(s, 2, gate, NULL));
    MCL_TRY(subject_step(s, 1, NULL, &second));
    MCL_TRY_CL(clWaitForEvents(1, &second));
    MCL_TRY_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    return CL_SUCCESS;
}

static cl_int cancelled(subject *s) {
    cl_event gate, step;
    MCL_TRY(use_new_queue(s, 0));
    MCL_TRY(user_event(s, &gate));
    MCL_TRY(subject_step(s, 1, gate, &step));
    MCL_TRY_CL(clSetUserEventStatus(gate, -1));
    if (clWaitForEvents(1, &step) == CL_SUCCESS)
        return MCL_FAIL(CL_INVALID_EVENT, "a cancelled launch succeeded");
    s->queue = s->rt->queue;
    return CL_SUCCESS;
}

/* Exits without waiting for its launch; with "never", without releasing it either. */
static cl_int abandoned(subject *s) {
    cl_event gate;
    MCL_TRY(user_event(s, &gate));
    MCL_TRY(subject_step(s, 1, gate, NULL));
    if (strcmp(s->argument, "never") != 0)
        MCL_TRY_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    exit(EXIT_SUCCESS);
}

/* The driver refuses the first launch. With "queues", the capture is made in the background. */
static cl_int refused(subject *s) {
    const size_t global = WORDS, local = 5;
    if (*s->argument)
        MCL_TRY(use_new_queue(s, 0));
    MCL_TRY(subject_kernel(s, "step_up", &s->step_up));
    MCL_TRY(mcl_kernel_set_args(s->step_up, MCL_ARGS(mcl_arg_mem(s->data), mcl_arg_uint(9))));
    if (clEnqueueNDRangeKernel(s->queue, s->step_up, 1, NULL, &global, &local, 0, NULL, NULL) !=
        CL_INVALID_WORK_GROUP_SIZE)
        return MCL_FAIL(CL_INVALID_VALUE, "the driver's refusal was lost");
    return subject_step(s, 1, NULL, NULL);
}

const scenario order_scenarios[] = {
    {"three_steps", three_steps},
    {"held", held},
    {"across_queues", across_queues},
    {"overtaking", overtaking},
    {"cancelled", cancelled},
    {"abandoned", abandoned},
    {"refused", refused},
    {0},
};
