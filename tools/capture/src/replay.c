#include <malicl/replay.h>

#include "compare.h"
#include "element.h"
#include "rebuild.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct replay {
    mcl_runtime *rt;
    const mcl_capture *capture;
    cl_kernel kernel;
    mcl_region *blocks;
    mcl_launch_desc range; /* `local` is zeros for the driver's choice */
    size_t filling;        /* the block that is being restored */
} replay;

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

static mcl_launch_desc choose_range(const mcl_capture *capture, const mcl_replay_desc *desc) {
    mcl_launch_desc range = {.dimensions = capture->dimensions};
    for (size_t d = 0; d < 3; d++) {
        const bool used = d < capture->dimensions;
        range.offset[d] = capture->offset[d];
        range.global[d] = used ? capture->global[d] : 1;
        if (capture->local[0] && !desc->driver_local)
            range.local[d] = used ? capture->local[d] : 1;
    }
    override_sizes(desc->global, range.global, &range.dimensions);
    override_sizes(desc->local, range.local, &range.dimensions);
    return range;
}

/* Names the limit that the work-group breaks, if it breaks one. */
static cl_int explain_refusal(const replay *job, cl_int status) {
    const size_t *global = job->range.global, *local = job->range.local;
    mcl_launch_desc rounded = job->range;
    mcl_group_limits limits;
    mcl_range range;
    rounded.guards_tail = true;
    MCL_TRY(mcl_group_limits_query(&job->rt->device, job->kernel, &limits));
    MCL_TRY(mcl_range_plan(&limits, &rounded, &range));
    if (local[0] && memcmp(range.global, global, sizeof range.global) != 0)
        return MCL_FAIL(status,
                        "a work-group of %zux%zux%zu does not divide the global size %zux%zux%zu",
                        local[0], local[1], local[2], global[0], global[1], global[2]);
    return mcl_error_check(status, "clEnqueueNDRangeKernel");
}

static cl_int fill_slab(void *user, size_t at, void *data, size_t size) {
    const replay *job = user;
    return mcl_capture_read(job->capture, job->filling, MCL_CAPTURE_BEFORE, at, size, data);
}

/* Not through mcl_launch, which would choose a work-group where the program left it to the driver.
 * `ms` may be NULL. */
static cl_int run_once(replay *job, double *ms) {
    for (job->filling = 0; job->filling < job->capture->block_count; job->filling++)
        MCL_TRY(mcl_region_write(job->rt, &job->blocks[job->filling], fill_slab, job));

    const mcl_launch_desc *range = &job->range;
    cl_event event;
    const cl_int status = clEnqueueNDRangeKernel(
        job->rt->queue, job->kernel, range->dimensions, range->offset, range->global,
        range->local[0] ? range->local : NULL, 0, NULL, &event);
    if (status != CL_SUCCESS)
        return explain_refusal(job, status);
    MCL_TRY(mcl_scope_own_event(job->rt->scope, event));
    MCL_TRY_CL(clWaitForEvents(1, &event));
    if (ms) {
        mcl_event_times times;
        MCL_TRY(mcl_event_profile(event, &times));
        *ms = times.run_ms;
    }
    mcl_scope_release(job->rt->scope, event);
    return CL_SUCCESS;
}

static bool repeats_earlier_arg(const mcl_capture *capture, const mcl_capture_arg *arg) {
    for (const mcl_capture_arg *other = capture->args; other < arg; other++)
        if (mcl_capture_arg_is_memory(other) && other->block == arg->block &&
            other->offset == arg->offset && other->size == arg->size)
            return true;
    return false;
}

static cl_int compare(const replay *job, mcl_comparison *comparison) {
    for (size_t i = 0; i < job->capture->arg_count; i++) {
        const mcl_capture_arg *arg = &job->capture->args[i];
        if (!mcl_capture_arg_is_memory(arg) || repeats_earlier_arg(job->capture, arg))
            continue;
        mcl_region region = job->blocks[arg->block];
        region.offset = arg->offset;
        region.size = arg->size;
        MCL_TRY(mcl_compare_arg(job->rt, comparison, i, &region));
    }
    comparison->report->compared = true;
    return CL_SUCCESS;
}

static int order_times(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static cl_int time_runs(replay *job, size_t count, mcl_replay_report *report) {
    double *ms = mcl_scope_alloc(job->rt->scope, count, sizeof *ms);
    if (!ms)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < count; i++)
        MCL_TRY(run_once(job, &ms[i]));
    qsort(ms, count, sizeof *ms, order_times);
    report->kernel_ms = (ms[(count - 1) / 2] + ms[count / 2]) / 2;
    report->fastest_ms = ms[0];
    return CL_SUCCESS;
}

static cl_int run(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                  mcl_replay_report *report) {
    replay job = {.rt = rt, .capture = capture, .range = choose_range(capture, desc)};
    mcl_comparison comparison = {.capture = capture, .desc = desc, .report = report};
    MCL_TRY(check_desc(desc));
    MCL_TRY(mcl_rebuild_kernel(rt, capture, desc, &job.kernel, &report->from_binary));
    MCL_TRY(mcl_rebuild_args(rt, capture, job.kernel, &job.blocks));
    MCL_TRY(run_once(&job, NULL));
    if (capture->status == CL_SUCCESS)
        MCL_TRY(compare(&job, &comparison));
    if (desc->repeat)
        MCL_TRY(time_runs(&job, desc->repeat, report));
    return report->differences ? MCL_FAIL(MCL_ERROR_WRONG_RESULT, "%s", comparison.first)
                               : CL_SUCCESS;
}

cl_int mcl_capture_replay(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                          mcl_replay_report *report) {
    const mcl_replay_desc defaults = {0};
    mcl_replay_report unwanted;
    mcl_runtime *scratch;
    report = report ? report : &unwanted;
    *report = (mcl_replay_report){0};
    MCL_TRY(mcl_runtime_nest(rt, &scratch));
    const cl_int status = run(scratch, capture, desc ? desc : &defaults, report);
    mcl_runtime_destroy(scratch);
    return status;
}
