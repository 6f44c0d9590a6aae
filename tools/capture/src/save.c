/* Saving a recorded launch. */
#include "write.h"

static void run_recorded(void *launch, Malicl__Outcome *outcome) {
    cl_event event;
    const mcl_recorded_launch_replay_desc desc = {.event = &event};
    outcome->status = mcl_recorded_launch_replay(launch, &desc);
    if (outcome->status != CL_SUCCESS)
        return;
    mcl_outcome_await(event, outcome);
    clReleaseEvent(event);
    const mcl_launch_desc *recorded = &((const mcl_recorded_launch *)launch)->desc;
    if (recorded->slice_items || recorded->slice_ms > 0)
        outcome->kernel_ns = 0; /* the event was only the last slice's */
}

static cl_int wait_for_inputs(const mcl_recorded_launch *launch) {
    const mcl_launch_desc *desc = &launch->desc;
    for (cl_uint i = 0; i < desc->wait_count; i++) {
        cl_event event = desc->wait_list[i];
        cl_command_type type;
        cl_int state;
        MCL_TRY_CL(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
        MCL_TRY_CL(
            clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
        if (type == CL_COMMAND_USER && state > CL_COMPLETE)
            return MCL_FAIL(CL_INVALID_EVENT, "the launch waits for a user event that is still "
                                              "pending: complete it before saving");
    }
    if (desc->wait_count)
        MCL_TRY_CL(clWaitForEvents(desc->wait_count, desc->wait_list));
    MCL_TRY_CL(clFinish(launch->queue));
    return CL_SUCCESS;
}

cl_int mcl_capture_save(const char *path, const mcl_recorded_launch *launch,
                        const mcl_capture_save_desc *desc) {
    const mcl_live_launch live = {.queue = launch->queue,
                                  .kernel = launch->kernel,
                                  .args = launch->args,
                                  .arg_count = launch->arg_count,
                                  .range = launch->range,
                                  .source = desc ? desc->source : NULL};
    mcl_description description;
    MCL_TRY(wait_for_inputs(launch));
    cl_int status = mcl_describe(&live, &description);
    if (status == CL_SUCCESS)
        status = mcl_capture_write(path, &description, run_recorded, (void *)launch);
    mcl_runtime_destroy(description.rt);
    return status;
}
