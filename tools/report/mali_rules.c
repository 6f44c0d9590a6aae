/* Advice for a Mali, or another device whose memory is the host's. */
#include "advice.h"

#include <malicl/budget.h>
#include <malicl/mali.h>

#include <inttypes.h>
#include <string.h>

enum {
    /* Less than these is not worth a change. */
    LEAST_COPY_BYTES = 64 << 10,
    LEAST_INITIAL_COPY_BYTES = 1 << 20,
    LEAST_LOCAL_BYTES = 256
};

/* Launches that were sliced by the budget overshoot it now and then. */
#define LONG_KERNEL_MS (2.5 * MCL_BUDGET_MS)

static bool is_unified(const mcl_trace_device *device) {
    return device->unified_memory || mcl_mali_identify(device->name).arch != MCL_MALI_NONE;
}

static bool is_unified_gpu(const mcl_trace_device *device) {
    return !(device->type & CL_DEVICE_TYPE_CPU) && is_unified(device);
}

/* Where a map copies too, as on Mesa, another kind of memory would save nothing. */
static bool has_zero_copy(const mcl_trace_device *device) {
    return is_unified(device) && !maps_copy(device);
}

/* Constants that the host never sees again, such as weights, are rightly copied once. */
static bool copies_at_creation(cl_mem_flags flags) {
    const cl_mem_flags constants = CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
    return flags & CL_MEM_COPY_HOST_PTR && (flags & constants) != constants;
}

static cl_int watch_copies(advisor *adv, const rule *self, const mcl_trace_record *record) {
    const mcl_trace_transfer *moved = &record->transfer;
    finding one = {self, record->call.name, .bytes = record->memory.size};
    if (record->is_transfer && !is_mapping(record->call.name) &&
        (strcmp(moved->source, "host") == 0 || strcmp(moved->destination, "host") == 0))
        one.cost_ns = device_ns(record);
    else if (copies_at_creation(record->memory.flags) && one.bytes >= LEAST_INITIAL_COPY_BYTES)
        one.cost_ns = call_ns(record);
    else
        return CL_SUCCESS;
    return has_zero_copy(record->device) ? advisor_file(adv, &one, NULL) : CL_SUCCESS;
}

static bool judge_copies(const advisor *adv, finding *found) {
    (void)adv;
    return found->bytes >= LEAST_COPY_BYTES &&
           finding_say(found, "%" PRIu64 " copied %" PRIu64 " bytes within the same memory",
                       found->count, found->bytes);
}

static cl_int watch_host_pointers(advisor *adv, const rule *self, const mcl_trace_record *record) {
    if (!(record->memory.flags & CL_MEM_USE_HOST_PTR) || !has_zero_copy(record->device))
        return CL_SUCCESS;
    return advisor_file(adv, &(finding){self, record->call.name, .bytes = record->memory.size},
                        NULL);
}

static bool judge_host_pointers(const advisor *adv, finding *found) {
    (void)adv;
    return finding_say(found, "%" PRIu64 " with CL_MEM_USE_HOST_PTR, of %" PRIu64 " bytes in all",
                       found->count, found->bytes);
}

static cl_int watch_local_memory(advisor *adv, const rule *self, const mcl_trace_record *record) {
    const mcl_trace_dispatch *dispatch = &record->dispatch;
    if (dispatch->local_memory < LEAST_LOCAL_BYTES || record->device->dedicated_local_memory ||
        !is_unified(record->device))
        return CL_SUCCESS;
    return advisor_file(
        adv, &(finding){self, dispatch->kernel_name, .seen = {dispatch->local_memory}}, NULL);
}

static bool judge_local_memory(const advisor *adv, finding *found) {
    (void)adv;
    return finding_say(found,
                       "%" PRIu64 " launched with %" PRIu64 " bytes of local memory, which is "
                       "ordinary memory on this device",
                       found->count, found->seen[0]);
}

/* The cost is the idle lanes' share of the kernel's time. */
static cl_int watch_groups(advisor *adv, const rule *self, const mcl_trace_record *record) {
    const mcl_trace_dispatch *dispatch = &record->dispatch;
    const uint64_t group = group_size(dispatch);
    if (group == 0 || !is_unified_gpu(record->device) ||
        strcmp(record->call.name, "clEnqueueTask") == 0)
        return CL_SUCCESS;
    const cl_uint mali_warp = mcl_mali_identify(record->device->name).warp;
    const uint64_t warp = mali_warp ? mali_warp : dispatch->group_multiple;
    if (warp == 0 || group % warp == 0)
        return CL_SUCCESS;
    const uint64_t idle = warp - group % warp;
    const double share = (double)idle / ((double)group + (double)idle);
    const finding one = {self, dispatch->kernel_name, .seen = {group, warp},
                         .cost_ns = (uint64_t)((double)(device_ns(record) & INT64_MAX) * share)};
    return advisor_file(adv, &one, NULL);
}

static bool judge_groups(const advisor *adv, finding *found) {
    (void)adv;
    return finding_say(found,
                       "%" PRIu64 " launched in work-groups of %" PRIu64 ", on a warp of %" PRIu64,
                       found->count, found->seen[0], found->seen[1]);
}

static cl_int watch_long_kernels(advisor *adv, const rule *self, const mcl_trace_record *record) {
    const uint64_t ns = device_ns(record);
    if (!record->is_dispatch || (double)ns / 1e6 < LONG_KERNEL_MS ||
        !is_unified_gpu(record->device))
        return CL_SUCCESS;
    const mcl_trace_dispatch *dispatch = &record->dispatch;
    const finding one = {self,
                         .subject = *dispatch->label ? dispatch->label : dispatch->kernel_name};
    finding *found;
    MCL_TRY(advisor_file(adv, &one, &found));
    found->seen[0] = ns > found->seen[0] ? ns : found->seen[0];
    return CL_SUCCESS;
}

static bool judge_long_kernels(const advisor *adv, finding *found) {
    (void)adv;
    return finding_say(found,
                       "%" PRIu64 " ran for up to %" PRIu64 " ms; Panfrost ends a job at 500 ms, "
                       "and Panthor at 5 s",
                       found->count, found->seen[0] / 1000000);
}

const rule mali_rules[] = {
    {"avoidable_copy", watch_copies, NULL, judge_copies, "copying",
     "Create the object with CL_MEM_ALLOC_HOST_PTR, map it, and use the data in place.", 0},
    {"use_host_ptr", watch_host_pointers, NULL, judge_host_pointers, "",
     "Mali may copy it at each launch and map. Use CL_MEM_ALLOC_HOST_PTR, or cl_arm_import_memory.",
     0},
    {"local_memory", watch_local_memory, NULL, judge_local_memory, "",
     "Staging adds a copy and a barrier: read global memory directly. Sharing results is fine.", 0},
    {"partial_warp", watch_groups, NULL, judge_groups, "as the idle lanes' share of its time",
     "Make the work-group a multiple of the warp; round the launch up and guard its tail.", 0},
    {"long_kernel", watch_long_kernels, NULL, judge_long_kernels, "",
     "Split the launch into bands with a global offset, as mcl_launch does with slice_items = "
     "mcl_budget_items(...). That keeps the display alive too.",
     0},
    {0},
};
