/* Profiles a kernel that waits for a user event, which this same thread completes only later.
 * Enqueueing the kernel and waiting for its profile would deadlock. */
#include "sample.h"
#include "scale.cl.h"

enum {
    FACTOR = 3,
    THREADS = 64 /* in a block, which is a work-group */
};

static size_t count = 1000003;

typedef struct job {
    mcl_runtime *rt;
    cl_kernel kernel;
    cl_mem values;
} job;

/* NVIDIA's driver never finishes releasing a context in which a user event is pending. */
static void end_and_release(void *gate) {
    cl_int status = CL_COMPLETE;
    clGetEventInfo(gate, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
        clSetUserEventStatus(gate, CL_INVALID_OPERATION);
    clReleaseEvent(gate);
}

/* Records a launch that waits for a new user event, and returns at once. */
static cl_int defer(const job *j, cl_event *gate, mcl_deferred_launch **launch) {
    cl_int status;
    *gate = clCreateUserEvent(j->rt->context, &status);
    MCL_TRY(mcl_error_check(status, "clCreateUserEvent"));
    MCL_TRY(mcl_scope_own(j->rt->scope, *gate, end_and_release));
    const mcl_launch_desc desc = {.threads.x = THREADS,
                                  .blocks.x = mcl_size_div_up(count, THREADS),
                                  .wait_list = gate,
                                  .wait_count = 1};
    return mcl_deferred_launch_create(
        j->rt, j->kernel, &desc,
        MCL_ARGS(mcl_arg_mem(j->values), mcl_arg_uint(FACTOR), mcl_arg_ulong(count)), launch);
}

static cl_int fill(const job *j) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(j->rt, j->values, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    for (size_t i = 0; i < count; i++)
        ((cl_uint *)mapping.data)[i] = (cl_uint)i + 1;
    return mcl_unmap(j->rt, &mapping);
}

static cl_int check_runs(const job *j, size_t runs) {
    cl_uint factor = 1;
    for (size_t i = 0; i < runs; i++)
        factor *= FACTOR;
    mcl_mapping mapping;
    MCL_TRY(mcl_map(j->rt, j->values, CL_MAP_READ, &mapping));
    const cl_uint *values = mapping.data;
    for (size_t i = 0; i < count; i++)
        if (values[i] != ((cl_uint)i + 1) * factor)
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "values[%zu] is wrong after %zu runs: %u", i,
                            runs, values[i]);
    return mcl_unmap(j->rt, &mapping);
}

static cl_int hold_then_release(sample *s, const job *j, mcl_deferred_launch **launch) {
    cl_event gate;
    MCL_TRY(defer(j, &gate, launch));

    /* The launch is not on the queue, so this blocking map does not wait behind it. */
    MCL_TRY(fill(j));
    /* The launch has its own copy of the arguments: this changes nothing for it. */
    MCL_TRY(mcl_kernel_set_args(j->kernel, MCL_ARGS(mcl_arg_mem(j->values), mcl_arg_uint(0))));
    report_bool(s->out, "out_before_event", mcl_deferred_launch_dispatched(*launch));

    /* The library would notice by itself. Telling it puts the launch ahead of our next command. */
    MCL_TRY_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    MCL_TRY(mcl_deferred_launch_notify(*launch, gate));
    report_bool(s->out, "out_after_event", mcl_deferred_launch_dispatched(*launch));

    mcl_event_times times;
    MCL_TRY(mcl_deferred_launch_profile(*launch, &times));
    report_number(s->out, "first_run_ms", times.run_ms);
    return check_runs(j, 1);
}

static cl_int replay(sample *s, const job *j, const mcl_recorded_launch *recording) {
    double *times = mcl_scope_alloc(s->rt->scope, s->repeat, sizeof *times);
    if (!times)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < s->repeat; i++)
        MCL_TRY(mcl_recorded_launch_replay(
            recording, &(mcl_recorded_launch_replay_desc){.kernel_ms = &times[i]}));
    s->kernel_ms = sample_median(times, s->repeat);
    report_count(s->out, "replays", s->repeat);
    return check_runs(j, 1 + s->repeat);
}

/* A negative status fails the user event, and with it the launch. */
static cl_int hold_then_fail(sample *s, const job *j) {
    cl_event gate;
    mcl_deferred_launch *launch;
    MCL_TRY(defer(j, &gate, &launch));
    MCL_TRY_CL(clSetUserEventStatus(gate, CL_INVALID_OPERATION));
    const cl_int status = mcl_deferred_launch_wait(launch);
    if (status == CL_SUCCESS)
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "the launch succeeded behind a failed event");
    report_text(s->out, "after_failed_event", "%s", mcl_error_name(status));
    return check_runs(j, 1 + s->repeat); /* no more than before */
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    job j = {.rt = s->rt};
    const mcl_kernel_desc kernel = {.source = scale_cl, .name = "scale"};
    const mcl_buffer_desc buffer = {.size = mcl_size_mul(count, sizeof(cl_uint))};
    MCL_TRY(mcl_kernel_create(s->rt, &kernel, &j.kernel));
    MCL_TRY(mcl_buffer_create(s->rt, &buffer, &j.values));

    mcl_deferred_launch *launch;
    MCL_TRY(hold_then_release(s, &j, &launch));
    MCL_TRY(replay(s, &j, mcl_deferred_launch_recording(launch)));
    return hold_then_fail(s, &j);
}

int main(int argc, char **argv) {
    const option_row options[] = {
        {"--size", "N", option_positive, &count, "elements to scale"},
        {0},
    };
    const sample_desc desc = {
        .name = "deferred_launch",
        .summary = "Holds a launch until its user event completes, then profiles and replays it.",
        .options = options,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}
