#include "launch_internal.h"

cl_int mcl_event_status(cl_event event) {
    cl_int status;
    const cl_int asked =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return asked == CL_SUCCESS ? status : asked;
}

cl_int mcl_wait_list_require(const cl_event *wait_list, cl_uint wait_count) {
    if (wait_count && !wait_list)
        return MCL_FAIL(CL_INVALID_EVENT_WAIT_LIST, "wait_count is %u, but wait_list is NULL",
                        wait_count);
    return CL_SUCCESS;
}

cl_int mcl_wait_list_check(const cl_event *wait_list, cl_uint wait_count) {
    MCL_TRY(mcl_wait_list_require(wait_list, wait_count));
    for (cl_uint i = 0; i < wait_count; i++) {
        const cl_int status = mcl_event_status(wait_list[i]);
        if (status < 0)
            return MCL_FAIL(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                            "event %u of the wait list failed with status %d (%s)", i, status,
                            mcl_error_name(status));
    }
    return CL_SUCCESS;
}
