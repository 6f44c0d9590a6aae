/* A command can depend on something that the program does only after its call returns: completing
 * a user event, flushing another queue, or returning from the callback that the call is made in. */
#include "layer_parts.h"

#include <unistd.h>

static atomic_int pending_user_events, failing_user_events, queues;
static atomic_bool uses_callbacks;

bool hazards_user_event_pending(void) {
    return pending_user_events > 0;
}

bool hazards_forbid_waiting(void) {
    return hazards_user_event_pending() || queues > 1 || uses_callbacks;
}

void hazards_let_failures_spread(void) {
    while (failing_user_events > 0)
        usleep(1000);
}

static cl_event create_user_event(cl_context context, cl_int *error) {
    cl_event event = layer_next.clCreateUserEvent(context, error);
    pending_user_events += event != NULL;
    return event;
}

static cl_int set_user_event_status(cl_event event, cl_int state) {
    failing_user_events += state < 0;
    const cl_int status = layer_next.clSetUserEventStatus(event, state);
    failing_user_events -= state < 0;
    pending_user_events -= status == CL_SUCCESS;
    return status;
}

static cl_int set_event_callback(cl_event event, cl_int state,
                                 void(CL_CALLBACK *notify)(cl_event, cl_int, void *), void *user) {
    uses_callbacks = true;
    return layer_next.clSetEventCallback(event, state, notify, user);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error) {
    queues++;
    return layer_next.clCreateCommandQueue(context, device, properties, error);
}

static cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                                     const cl_queue_properties *properties,
                                                     cl_int *error) {
    queues++;
    return layer_next.clCreateCommandQueueWithProperties(context, device, properties, error);
}

static cl_command_queue create_queue_by_extension(cl_context context, cl_device_id device,
                                                  const cl_queue_properties *properties,
                                                  cl_int *error) {
    queues++;
    return layer_next_extensions.clCreateCommandQueueWithPropertiesKHR(context, device, properties,
                                                                       error);
}

void hazards_install(cl_icd_dispatch *table) {
    layer_extension_hooks.clCreateCommandQueueWithPropertiesKHR = create_queue_by_extension;
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event_status;
    table->clSetEventCallback = set_event_callback;
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with_properties;
}
