#include "launch_internal.h"

#include "arg_check.h"
#include "hazard.h"

/* A timed launch starts with this many work-groups, and at most doubles from slice to slice. */
enum {
    FIRST_TIMED_SLICE = 16
};

typedef struct launch_state {
    cl_command_queue queue;
    cl_kernel kernel;
    const mcl_launch_desc *desc;
    bool started;  /* a slice is enqueued, so it is too late to change the work-group */
    cl_event last; /* that slice's event, if one was needed */
    double kernel_ms;
    mcl_clock clock; /* known only if `kernel_ms` is wanted */
} launch_state;

static size_t volume(const size_t sizes[3]) {
    return mcl_size_mul(mcl_size_mul(sizes[0], sizes[1]), sizes[2]);
}

/* The largest box of at most `budget` groups that starts at group `at` and keeps row-major order:
 * whole planes, whole rows, or a part of one row. */
static void cut_slice(const size_t grid[3], const size_t at[3], size_t budget, size_t box[3]) {
    bool whole = true;
    for (size_t d = 0; d < 3; d++) {
        box[d] = whole ? mcl_size_min(grid[d] - at[d], budget) : 1;
        whole = whole && box[d] == grid[d];
        budget /= whole ? mcl_size_max(grid[d], 1) : 1;
    }
}

/* Moves `at` past the box. False when the grid is done. */
static bool advance(const size_t grid[3], const size_t box[3], size_t at[3]) {
    for (size_t d = 0; d < 3; d++) {
        at[d] += box[d];
        if (at[d] < grid[d])
            return true;
        at[d] = 0;
    }
    return false;
}

static cl_int enqueue_slice(launch_state *state, const mcl_range *range, const size_t at[3],
                            const size_t box[3], bool need_event) {
    size_t offset[3], global[3];
    for (size_t d = 0; d < 3; d++) {
        offset[d] = range->offset[d] + at[d] * range->local[d];
        global[d] = box[d] * range->local[d];
    }
    /* Each slice waits for the one before, so the last event covers all on any kind of queue. */
    const cl_uint wait_count = state->started ? 1 : state->desc->wait_count;
    const cl_event *wait_list = state->started ? &state->last : state->desc->wait_list;
    cl_event event = NULL;
    MCL_TRY_CL(clEnqueueNDRangeKernel(state->queue, state->kernel, range->dimensions, offset,
                                      global, range->local, wait_count,
                                      wait_count ? wait_list : NULL, need_event ? &event : NULL));
    if (state->last)
        clReleaseEvent(state->last);
    state->last = event;
    state->started = true;
    return CL_SUCCESS;
}

/* The host's clock must not count what the launch stands behind, so that is waited for first. On an
 * out-of-order queue, only the wait list stands ahead, and other commands may be held for long. */
static cl_int prepare_clock(launch_state *state) {
    const mcl_launch_desc *desc = state->desc;
    cl_command_queue_properties properties;
    MCL_TRY(mcl_queue_properties(state->queue, &properties));
    if (properties & CL_QUEUE_PROFILING_ENABLE)
        return CL_SUCCESS;
    state->clock = MCL_CLOCK_HOST;
    for (cl_uint i = 0; i < desc->wait_count; i++)
        MCL_TRY_CL(clWaitForEvents(1, &desc->wait_list[i]));
    if (!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        MCL_TRY_CL(clFinish(state->queue));
    return CL_SUCCESS;
}

static cl_int wait_for_slice(launch_state *state, double start_ms) {
    if (!state->desc->kernel_ms || state->clock == MCL_CLOCK_HOST) {
        MCL_TRY_CL(clWaitForEvents(1, &state->last));
        state->kernel_ms += mcl_clock_ms() - start_ms;
        return CL_SUCCESS;
    }
    mcl_event_times times;
    MCL_TRY(mcl_event_profile(state->last, &times));
    state->kernel_ms += times.run_ms;
    return CL_SUCCESS;
}

static size_t next_budget(size_t budget, size_t groups, double took_ms, double slice_ms) {
    const double fitting = (double)groups * slice_ms / (took_ms + 1e-6);
    const size_t doubled = mcl_size_mul(mcl_size_min(budget, mcl_size_mul(groups, 2)), 2);
    return fitting < (double)doubled ? mcl_size_max((size_t)fitting, 1) : doubled;
}

static cl_int run_slices(launch_state *state, const mcl_range *range) {
    const mcl_launch_desc *desc = state->desc;
    const bool timed = desc->slice_ms > 0, waits = timed || desc->progress || desc->kernel_ms;
    const size_t group_items = mcl_size_max(volume(range->local), 1);
    const size_t most =
        desc->slice_items ? mcl_size_max(desc->slice_items / group_items, 1) : SIZE_MAX;
    size_t grid[3], at[3] = {0, 0, 0}, box[3], done = 0;
    size_t budget = timed ? FIRST_TIMED_SLICE : SIZE_MAX;
    for (size_t d = 0; d < 3; d++)
        grid[d] = range->global[d] / range->local[d];

    for (bool more = true; more;) {
        const double start = mcl_clock_ms();
        if (timed || desc->slice_items)
            cut_slice(grid, at, mcl_size_min(budget, most), box);
        else /* even if its count of groups is past size_t */
            memcpy(box, grid, sizeof box);
        done = mcl_size_add(done, volume(box));
        MCL_TRY(enqueue_slice(state, range, at, box, waits || desc->event || desc->slice_items));
        more = advance(grid, box, at);
        if (waits)
            MCL_TRY(wait_for_slice(state, start));
        else if (more) /* or the driver may batch the slices into one long job again */
            MCL_TRY_CL(clFlush(state->queue));
        if (timed)
            budget = next_budget(budget, volume(box), mcl_clock_ms() - start, desc->slice_ms);
        if (desc->progress)
            MCL_TRY(desc->progress((double)done / (double)volume(grid), desc->progress_user));
    }
    return CL_SUCCESS;
}

/* With nothing to run, the caller's event still has to follow the wait list. */
static cl_int run_nothing(launch_state *state) {
    const mcl_launch_desc *desc = state->desc;
    if (desc->event || desc->wait_count)
        MCL_TRY_CL(clEnqueueMarkerWithWaitList(state->queue, desc->wait_count,
                                               desc->wait_count ? desc->wait_list : NULL,
                                               &state->last));
    return desc->progress ? desc->progress(1.0, desc->progress_user) : CL_SUCCESS;
}

/* Mali answers CL_OUT_OF_RESOURCES when a kernel's registers allow less than was advertised. */
static bool refuses_group(cl_int status) {
    return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE ||
           status == CL_INVALID_WORK_ITEM_SIZE;
}

static cl_int run(launch_state *state, const mcl_recorded_launch *launch) {
    mcl_group_limits limits = launch->limits;
    mcl_range range = launch->range;
    /* Enqueued behind a failed event, a command would hang PoCL's queue. */
    MCL_TRY(mcl_wait_list_check_on(state->queue, state->desc->wait_list, state->desc->wait_count));
    MCL_TRY(mcl_check_unmapped(state->queue, state->desc, launch->args, launch->arg_count));
    if (volume(range.global) == 0 || state->desc->dry_run)
        return run_nothing(state);
    if (state->desc->kernel_ms)
        MCL_TRY(prepare_clock(state));
    for (;;) {
        const cl_int status = run_slices(state, &range);
        if (!refuses_group(status) || state->started || !range.local_chosen ||
            volume(range.local) == 1)
            return status;
        limits.max_items = volume(range.local) / 2;
        MCL_TRY(mcl_range_plan(&limits, state->desc, &range));
    }
}

static cl_int name_kernel_on_failure(cl_int status, cl_kernel kernel) {
    if (status != CL_SUCCESS)
        mcl_error_set("kernel %s: %s", mcl_kernel_label_of(kernel).text, mcl_error_message());
    return status;
}

cl_int mcl_launch_enqueue(const mcl_recorded_launch *launch, const mcl_launch_desc *desc) {
    launch_state state = {.queue = launch->queue, .kernel = launch->kernel, .desc = desc};
    const cl_int status = run(&state, launch);
    if (status == CL_SUCCESS && desc->event)
        *desc->event = state.last;
    else if (state.last)
        clReleaseEvent(state.last);
    if (status == CL_SUCCESS && desc->kernel_ms)
        *desc->kernel_ms = state.kernel_ms;
    return name_kernel_on_failure(status, launch->kernel);
}

/* Drivers answer too much local memory with CL_OUT_OF_RESOURCES at best, and PoCL aborts. */
static cl_int check_local_memory(const mcl_device_info *device, const mcl_arg *args, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total = mcl_size_add(total, args[i].kind == MCL_ARG_LOCAL ? args[i].size : 0);
    if (total > device->local_memory_size)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "%zu bytes of local memory are past CL_DEVICE_LOCAL_MEM_SIZE, %llu", total,
                        (unsigned long long)device->local_memory_size);
    return CL_SUCCESS;
}

static cl_int plan(const mcl_device_info *device, const mcl_launch_desc *desc,
                   mcl_recorded_launch *launch) {
    if (!(desc->slice_ms >= 0))
        return MCL_FAIL(CL_INVALID_VALUE, "slice_ms is %g, and not a time", desc->slice_ms);
    MCL_TRY(mcl_group_limits_query(device, launch->kernel, &launch->limits));
    return mcl_range_plan(&launch->limits, desc, &launch->range);
}

cl_int mcl_launch_prepare(const mcl_device_info *device, const mcl_launch_desc *desc,
                          mcl_recorded_launch *launch) {
    cl_kernel kernel = launch->kernel;
    const size_t count = launch->arg_count;
    MCL_TRY(name_kernel_on_failure(check_local_memory(device, launch->args, count), kernel));
    if (count && mcl_checks_are_on()) /* with none, the caller has set them beforehand */
        MCL_TRY(name_kernel_on_failure(mcl_arg_count_check(kernel, count), kernel));
    MCL_TRY(mcl_kernel_set_args(kernel, launch->args, count));
    return name_kernel_on_failure(plan(device, desc, launch), kernel);
}

static cl_int launch_once(const mcl_device_info *device, const mcl_launch_desc *desc,
                          mcl_recorded_launch *launch) {
    MCL_TRY(mcl_launch_prepare(device, desc, launch));
    const cl_uint batch = launch->range.batch_size;
    const bool batched = batch && mcl_kernel_set_batch_size(device->id, launch->kernel, batch);
    const cl_int status = mcl_launch_enqueue(launch, desc);
    if (batched) /* or the hint would stay on the kernel for its next launch */
        mcl_kernel_set_batch_size(device->id, launch->kernel, 0);
    return status;
}

cl_int mcl_launch(const mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *desc,
                  const mcl_arg *args, size_t arg_count) {
    mcl_recorded_launch launch = {
        .queue = rt->queue, .kernel = kernel, .args = args, .arg_count = arg_count};
    mcl_mark busy;
    /* A kernel object has one set of arguments, which two launches at once would mix. */
    const cl_int status =
        mcl_mark_add(&busy, MCL_MARK_LAUNCHING, kernel) || arg_count == 0
            ? launch_once(&rt->device, desc, &launch)
            : MCL_FAIL(CL_INVALID_OPERATION,
                       "kernel %s: another call is launching it: give each thread its own kernel",
                       mcl_kernel_label_of(kernel).text);
    mcl_mark_remove(&busy);
    return status;
}
