#include "session.h"

#include "compare.h"
#include "rebuild.h"

#include <math.h>
#include <string.h>

static cl_int check_desc(const mcl_replay_desc *desc) {
    if (!isfinite(desc->tolerance + desc->absolute_tolerance) || desc->tolerance < 0 ||
        desc->absolute_tolerance < 0)
        return MCL_FAIL(CL_INVALID_VALUE, "a tolerance must be finite, and 0 or more");
    if (desc->repeat > MCL_REPLAY_MAX_REPEAT)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%zu runs are past the limit of %d", desc->repeat,
                        MCL_REPLAY_MAX_REPEAT);
    if (desc->element_type && mcl_element_of_name(desc->element_type).class == MCL_ELEMENT_UNKNOWN)
        return MCL_FAIL(CL_INVALID_VALUE, "\"%s\" is not an OpenCL C type such as float or uint",
                        desc->element_type);
    if (desc->driver_local && (desc->local[0] || desc->local[1] || desc->local[2]))
        return MCL_FAIL(CL_INVALID_VALUE, "give a replay either `local` or `driver_local`");
    return CL_SUCCESS;
}

/* Takes the caller's sizes, if it gave any, and adds dimensions if they need them. */
static void override_sizes(const size_t given[3], size_t sizes[3], cl_uint *dimensions) {
    if (!given[0] && !given[1] && !given[2])
        return;
    for (cl_uint d = 0; d < 3; d++) {
        sizes[d] = mcl_size_max(given[d], 1);
        if (sizes[d] > 1 && d >= *dimensions)
            *dimensions = d + 1;
    }
}

static cl_int open_launch(mcl_session *session, const mcl_replay_desc *desc) {
    const mcl_capture *capture = session->capture;
    session->desc = desc;
    session->dimensions = capture->dimensions;
    memset(session->local, 0, sizeof session->local);
    for (size_t d = 0; d < 3; d++) {
        const bool used = d < capture->dimensions;
        session->global[d] = used ? capture->global[d] : 1;
        if (capture->local[0] && !desc->driver_local)
            session->local[d] = used ? capture->local[d] : 1;
    }
    override_sizes(desc->global, session->global, &session->dimensions);
    override_sizes(desc->local, session->local, &session->dimensions);
    return mcl_rebuild_kernel(session->rt, capture, desc, &session->kernel, &session->from_binary);
}

cl_int mcl_session_open_captured(const mcl_session *session, const mcl_replay_desc *desc,
                                 mcl_session *captured) {
    *captured = *session;
    return open_launch(captured, desc);
}

cl_int mcl_session_open(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                        mcl_session *session) {
    MCL_TRY(check_desc(desc));
    *session = (mcl_session){rt, .capture = capture};
    session->elements = mcl_scope_alloc(rt->scope, capture->arg_count, sizeof *session->elements);
    if (!session->elements)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY(open_launch(session, desc));
    return mcl_rebuild_args(rt, capture, &session->args, &session->blocks);
}

typedef struct filling {
    const mcl_capture *capture;
    size_t block;
} filling;

static cl_int fill_slab(void *user, size_t at, void *data, size_t size) {
    const filling *job = user;
    return mcl_capture_read(job->capture, job->block, MCL_CAPTURE_BEFORE, at, size, data);
}

cl_int mcl_session_restore(const mcl_session *session, bool every_block) {
    for (filling job = {session->capture, 0}; job.block < job.capture->block_count; job.block++)
        if (every_block || job.capture->blocks[job.block].changed)
            MCL_TRY(mcl_region_write(session->rt, &session->blocks[job.block], fill_slab, &job));
    return CL_SUCCESS;
}

/* Names the limit that the work-group breaks, if it breaks one. */
static cl_int explain_refusal(const mcl_session *session, mcl_launch_desc asked, cl_int status) {
    const size_t *global = asked.global, *local = asked.local;
    mcl_group_limits limits;
    mcl_range range;
    asked.guards_tail = true;
    MCL_TRY(mcl_group_limits_query(&session->rt->device, session->kernel, &limits));
    MCL_TRY(mcl_range_plan(&limits, &asked, &range));
    if (local[0] && memcmp(range.global, global, sizeof range.global) != 0)
        return MCL_FAIL(status,
                        "a work-group of %zux%zux%zu does not divide the global size %zux%zux%zu",
                        local[0], local[1], local[2], global[0], global[1], global[2]);
    return mcl_error_check(status, "clEnqueueNDRangeKernel");
}

/* mcl_launch would choose a work-group where the program left that to the driver. */
cl_int mcl_session_run(const mcl_session *session, double *ms) {
    mcl_runtime *rt = session->rt;
    mcl_launch_desc range = {.dimensions = session->dimensions};
    for (size_t d = 0; d < 3; d++) {
        const size_t step = session->desc->round_up && session->local[0] ? session->local[d] : 1;
        range.offset[d] = session->capture->offset[d];
        range.global[d] = mcl_size_mul(mcl_size_div_up(session->global[d], step), step);
        range.local[d] = session->local[d];
    }
    MCL_TRY(mcl_kernel_set_args(session->kernel, session->args, session->capture->arg_count));

    cl_event event;
    const double started_ms = mcl_clock_ms();
    const cl_int status =
        clEnqueueNDRangeKernel(rt->queue, session->kernel, range.dimensions, range.offset,
                               range.global, range.local[0] ? range.local : NULL, 0, NULL, &event);
    if (status != CL_SUCCESS)
        return explain_refusal(session, range, status);
    MCL_TRY(mcl_scope_own_event(rt->scope, event));
    MCL_TRY_CL(clWaitForEvents(1, &event));
    mcl_event_times times = {.run_ms = mcl_clock_ms() - started_ms};
    if (mcl_runtime_clock(rt) == MCL_CLOCK_DEVICE)
        MCL_TRY(mcl_event_profile(event, &times));
    *ms = times.run_ms;
    mcl_scope_release(rt->scope, event);
    return CL_SUCCESS;
}

static bool repeats_earlier_arg(const mcl_capture *capture, const mcl_capture_arg *arg) {
    for (const mcl_capture_arg *other = capture->args; other < arg; other++)
        if (mcl_capture_arg_is_memory(other) && other->block == arg->block &&
            other->offset == arg->offset && other->size == arg->size)
            return true;
    return false;
}

cl_int mcl_session_compare(const mcl_session *session, uint8_t *const *expected,
                           mcl_replay_report *report) {
    const mcl_capture *capture = session->capture;
    mcl_comparison comparison = {capture, session->desc, report, session->elements,
                                 .expected = expected};
    for (size_t i = 0; i < capture->arg_count; i++) {
        const mcl_capture_arg *arg = &capture->args[i];
        if (!mcl_capture_arg_is_memory(arg) || repeats_earlier_arg(capture, arg))
            continue;
        mcl_region region = session->blocks[arg->block];
        region.offset = arg->offset;
        region.size = arg->size;
        MCL_TRY(mcl_compare_arg(session->rt, &comparison, i, &region));
    }
    report->compared = true;
    return report->differences ? MCL_FAIL(MCL_ERROR_WRONG_RESULT, "%s", comparison.first)
                               : CL_SUCCESS;
}
