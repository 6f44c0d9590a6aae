#include "internal.h"

#include <time.h>

const char *mcl_clock_name(mcl_clock clock) {
    return clock == MCL_CLOCK_DEVICE ? "device" : "host";
}

cl_int mcl_queue_properties(cl_command_queue queue, cl_command_queue_properties *properties) {
    MCL_TRY_CL(
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof *properties, properties, NULL));
    return CL_SUCCESS;
}

cl_int mcl_queue_clock(cl_command_queue queue, mcl_clock *clock) {
    cl_command_queue_properties properties;
    MCL_TRY(mcl_queue_properties(queue, &properties));
    *clock = properties & CL_QUEUE_PROFILING_ENABLE ? MCL_CLOCK_DEVICE : MCL_CLOCK_HOST;
    return CL_SUCCESS;
}

/* Some drivers stamp the stages from different clocks, so a later one can read earlier. */
static double milliseconds_between(cl_ulong from_ns, cl_ulong to_ns) {
    return to_ns > from_ns ? (double)(to_ns - from_ns) / 1e6 : 0.0;
}

cl_int mcl_event_profile(cl_event event, mcl_event_times *times) {
    *times = (mcl_event_times){0};
    const struct {
        cl_profiling_info property;
        cl_ulong *value;
    } stamps[] = {
        {CL_PROFILING_COMMAND_QUEUED, &times->queued_ns},
        {CL_PROFILING_COMMAND_SUBMIT, &times->submitted_ns},
        {CL_PROFILING_COMMAND_START, &times->started_ns},
        {CL_PROFILING_COMMAND_END, &times->ended_ns},
    };
    MCL_TRY_CL(clWaitForEvents(1, &event));
    for (size_t i = 0; i < MCL_COUNT(stamps); i++)
        MCL_TRY_CL(clGetEventProfilingInfo(event, stamps[i].property, sizeof(cl_ulong),
                                           stamps[i].value, NULL));
    if (times->ended_ns == 0) /* this is Mesa's answer on a queue without profiling */
        return mcl_error_check(CL_PROFILING_INFO_NOT_AVAILABLE, "clGetEventProfilingInfo");
    times->queued_ms = milliseconds_between(times->queued_ns, times->submitted_ns);
    times->submitted_ms = milliseconds_between(times->submitted_ns, times->started_ns);
    times->run_ms = milliseconds_between(times->started_ns, times->ended_ns);
    return CL_SUCCESS;
}

double mcl_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
