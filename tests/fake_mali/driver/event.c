/* Events. Without a back end every command has ended by the time its event exists. */
#include "driver.h"

typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);
typedef struct listener {
    cl_event event;
    event_callback notify;
    void *user;
} listener;

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    ENTER();
    TRY(check(event, KIND_EVENT));
    REQUIRE(event->type == CL_COMMAND_USER, CL_INVALID_EVENT);
    return backend.cl->clSetUserEventStatus(event->base.real, status);
}

/* As in clFinish, the chosen failure comes after the wait. */
cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list) {
    cl_int status = CL_SUCCESS;
    REQUIRE(num_events && event_list, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < num_events; i++)
        TRY(check(event_list[i], KIND_EVENT));
    for (cl_uint i = 0; i < num_events && backend.cl; i++) {
        cl_event real = event_list[i]->base.real;
        const cl_int waited = backend.cl->clWaitForEvents(1, &real);
        status = status ? status : waited;
    }
    ENTER();
    return status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
                      size_t *size_ret) {
    ENTER();
    TRY(check(event, KIND_EVENT));
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        REPLY(void *, event->type == CL_COMMAND_USER ? NULL : event->base.parent);
    case CL_EVENT_CONTEXT:
        REPLY(cl_context, context_of(event));
    case CL_EVENT_COMMAND_TYPE:
        REPLY(cl_command_type, event->type);
    case CL_EVENT_REFERENCE_COUNT:
        REPLY(cl_uint, reference_count(event));
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        if (backend.cl)
            return backend.cl->clGetEventInfo(event->base.real, name, size, value, size_ret);
        REPLY(cl_int, CL_COMPLETE);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                               size_t *size_ret) {
    ENTER();
    TRY(check(event, KIND_EVENT));
    REQUIRE(event->type != CL_COMMAND_USER, CL_PROFILING_INFO_NOT_AVAILABLE);
    if (current_profile()->mesa) /* which answers even without profiling */
        REPLY(cl_ulong, 0);
    REQUIRE(((cl_command_queue)event->base.parent)->properties & CL_QUEUE_PROFILING_ENABLE,
            CL_PROFILING_INFO_NOT_AVAILABLE);
    if (backend.cl)
        return backend.cl->clGetEventProfilingInfo(event->base.real, name, size, value, size_ret);
    REPLY(cl_ulong, 1000000 * (cl_ulong)(name - CL_PROFILING_COMMAND_QUEUED + 1));
}

static void CL_CALLBACK tell(cl_event real, cl_int status, void *user) {
    (void)real;
    listener *to = user;
    to->notify(to->event, status, to->user);
    drop(to->event);
    free(to);
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type, event_callback notify,
                          void *user) {
    ENTER();
    TRY(check(event, KIND_EVENT));
    REQUIRE(notify && command_exec_callback_type >= CL_COMPLETE &&
                command_exec_callback_type <= CL_SUBMITTED,
            CL_INVALID_VALUE);
    listener *to = allocate(sizeof *to);
    *to = (listener){event, notify, user};
    hold(event);
    if (backend.cl)
        return backend.cl->clSetEventCallback(event->base.real, command_exec_callback_type, tell,
                                              to);
    tell(NULL, command_exec_callback_type, to);
    return CL_SUCCESS;
}
