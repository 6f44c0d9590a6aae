/* Advice that holds on any device. */
#include "advice.h"

#include <inttypes.h>
#include <string.h>

#define MILLISECOND 1000000u

/* Leaks. */

static cl_int find_leaks(advisor *adv, const rule *self) {
    for (const object *held = NULL; (held = mcl_dict_next(&adv->sum->objects.alive, held));)
        if (held->references > 0)
            MCL_TRY(advisor_file(adv, &(finding){self, held->noun, .bytes = held->size}, NULL));
    return CL_SUCCESS;
}

/* A program that was killed had no chance to release anything. */
static bool judge_leak(const advisor *adv, finding *found) {
    return adv->info->complete && finding_say(found, "%" PRIu64 " never released", found->count) &&
           (found->bytes == 0 || finding_say(found, ", of %" PRIu64 " bytes in all", found->bytes));
}

/* Failures. Asking for devices or properties that may not be there is how one finds out. */

static cl_int watch_failures(advisor *adv, const rule *self, const mcl_trace_record *record) {
    const mcl_trace_call *call = &record->call;
    if (!call->failed || call->status == CL_DEVICE_NOT_FOUND ||
        (call->status == CL_INVALID_VALUE &&
         (!strcmp(call->name, "clGetDeviceInfo") || !strcmp(call->name, "clGetPlatformInfo"))))
        return CL_SUCCESS;
    const finding one = {self, call->name, call->result, .cost_ns = call_ns(record),
                         .seen = {(uint64_t)call->status}};
    return advisor_file(adv, &one, NULL);
}

/* So is asking for a queue with profiling, if the program then gets one without. */
static bool judge_failure(const advisor *adv, finding *found) {
    const cl_int status = (cl_int)found->seen[0];
    const tally *calls = summary_find_call(adv->sum, found->subject);
    if (status == CL_INVALID_QUEUE_PROPERTIES && calls->count > calls->failed)
        return false;
    finding_say(found, "%" PRIu64 " failed with %s", found->count, found->detail);
    return status == 0 || finding_say(found, " (%d)", status);
}

/* Repeated builds. */

static cl_int watch_builds(advisor *adv, const rule *self, const mcl_trace_record *record) {
    if (!record->call.digest || record->call.failed)
        return CL_SUCCESS;
    const uint64_t key[] = {record->process, record->call.digest};
    uint64_t *builds = mcl_dict_get(adv->table, key, sizeof key);
    if (!builds)
        return FAIL_NO_MEMORY();
    if ((*builds)++ == 0)
        return CL_SUCCESS;
    finding *found;
    MCL_TRY(
        advisor_file(adv, &(finding){self, record->call.name, .cost_ns = call_ns(record)}, &found));
    found->seen[0] += *builds == 2;
    return CL_SUCCESS;
}

static bool judge_builds(const advisor *adv, finding *found) {
    (void)adv;
    return finding_say(found,
                       "%" PRIu64 " had the source, options and devices of an earlier build "
                       "(distinct programs: %" PRIu64 ")",
                       found->count, found->seen[0]);
}

/* A clFinish after every launch. */

typedef struct queue_history {
    uint64_t launches; /* since its last clFinish */
    uint64_t enqueued_ns, kernel_ns;
} queue_history;

static cl_int watch_finishes(advisor *adv, const rule *self, const mcl_trace_record *record) {
    const mcl_trace_call *call = &record->call;
    if (!record->is_call || (!record->is_dispatch && strcmp(call->name, "clFinish") != 0))
        return CL_SUCCESS;
    const uint64_t key[] = {record->process, call->object};
    queue_history *queue = mcl_dict_get(adv->table, key, sizeof key);
    if (!queue)
        return FAIL_NO_MEMORY();
    if (record->is_dispatch) {
        *queue = (queue_history){queue->launches + 1, call->started_ns, device_ns(record)};
        return CL_SUCCESS;
    }
    const queue_history last = *queue;
    queue->launches = 0;
    const uint64_t soonest_ns = last.enqueued_ns + last.kernel_ns;
    const uint64_t lost_ns =
        last.kernel_ns && call->ended_ns > soonest_ns ? call->ended_ns - soonest_ns : 0;
    if (last.launches != 1)
        return CL_SUCCESS;
    return advisor_file(adv, &(finding){self, call->name, .cost_ns = lost_ns}, NULL);
}

static bool judge_finishes(const advisor *adv, finding *found) {
    const uint64_t launches = adv->sum->launches;
    return found->count >= 8 && found->count * 2 >= launches &&
           finding_say(found, "%" PRIu64 " of %" PRIu64 " launches had a clFinish of their own",
                       found->count, launches);
}

/* Blocking writes. */

static cl_int watch_writes(advisor *adv, const rule *self, const mcl_trace_record *record) {
    if (!record->is_transfer || !record->call.blocking ||
        !strstr(record->call.name, "clEnqueueWrite"))
        return CL_SUCCESS;
    const finding one = {self, record->call.name, .bytes = record->transfer.bytes,
                         .cost_ns = call_ns(record)};
    return advisor_file(adv, &one, NULL);
}

static bool judge_writes(const advisor *adv, finding *found) {
    (void)adv;
    return (found->count >= 3 || found->bytes >= 1 << 20 || found->cost_ns >= 10 * MILLISECOND) &&
           finding_say(found, "%" PRIu64 " blocking, of %" PRIu64 " bytes in all", found->count,
                       found->bytes);
}

/* Deprecated calls. Not clCreateCommandQueue or clCreateSampler: OpenCL 1.2 has nothing newer. */

static cl_int watch_deprecated(advisor *adv, const rule *self, const mcl_trace_record *record) {
    static const char *const calls[][2] = {
        {"clCreateImage2D", "clCreateImage"},
        {"clCreateImage3D", "clCreateImage"},
        {"clEnqueueBarrier", "clEnqueueBarrierWithWaitList"},
        {"clEnqueueMarker", "clEnqueueMarkerWithWaitList"},
        {"clEnqueueTask", "clEnqueueNDRangeKernel"},
        {"clEnqueueWaitForEvents", "clEnqueueBarrierWithWaitList"},
        {"clGetExtensionFunctionAddress", "clGetExtensionFunctionAddressForPlatform"},
        {"clSetCommandQueueProperty", "a new queue"},
        {"clUnloadCompiler", "clUnloadPlatformCompiler"},
    };
    for (size_t i = 0; i < MCL_COUNT(calls); i++)
        if (strcmp(record->call.name, calls[i][0]) == 0)
            return advisor_file(adv, &(finding){self, calls[i][0], .detail = calls[i][1]}, NULL);
    return CL_SUCCESS;
}

static bool judge_deprecated(const advisor *adv, finding *found) {
    (void)adv;
    return finding_say(found, "%" PRIu64 " made; its replacement is %s", found->count,
                       found->detail);
}

/* Small launches. */

static cl_int watch_sizes(advisor *adv, const rule *self, const mcl_trace_record *record) {
    const mcl_trace_dispatch *dispatch = &record->dispatch;
    if (dispatch->dimensions == 0)
        return CL_SUCCESS;
    const uint64_t units = record->device->compute_units, group = group_size(dispatch);
    const uint64_t enough = units * (record->device->type & CL_DEVICE_TYPE_CPU ? 1 : 64);
    uint64_t items = 1;
    for (cl_uint i = 0; i < dispatch->dimensions; i++)
        items *= dispatch->global[i];
    const uint64_t groups = group && items ? (items - 1) / group + 1 : 0;
    /* Somewhat fewer groups than compute units is often a tuned kernel's best choice. */
    if (items >= enough && (groups == 0 || groups * 2 > units))
        return CL_SUCCESS;
    const finding one = {self, dispatch->kernel_name, .cost_ns = device_ns(record),
                         .seen = {items, groups, units}};
    return advisor_file(adv, &one, NULL);
}

/* The last step of a reduction is small too, and harmless beside the steps before it. Without
 * times, only the number of launches can show that small ones are the program's main work. */
static bool judge_sizes(const advisor *adv, finding *found) {
    const summary *sum = adv->sum;
    if ((found->count < 8 && found->cost_ns < 10 * MILLISECOND) ||
        (sum->kernel_ns ? found->cost_ns < sum->kernel_ns / 4 : found->count <= sum->launches / 2))
        return false;
    finding_say(found, "%" PRIu64 " too small for %" PRIu64 " compute units (work-items: %" PRIu64,
                found->count, found->seen[2], found->seen[0]);
    if (found->seen[1])
        finding_say(found, ", work-groups: %" PRIu64, found->seen[1]);
    return finding_say(found, ")");
}

const rule general_rules[] = {
    {"leak", NULL, find_leaks, judge_leak, "",
     "Release each object once for its creation and once for each retain. An enqueue's event "
     "counts.",
     0},
    {"failed_call", watch_failures, NULL, judge_failure, "in those calls",
     "Check each status. What a failed call should have done has not been done.", 0},
    {"repeated_build", watch_builds, NULL, judge_builds, "building again",
     "Build once and keep the program, or cache its binary.", sizeof(uint64_t)},
    {"finish_after_launch", watch_finishes, NULL, judge_finishes,
     "between enqueue and finish, beyond the kernels' own time",
     "An in-order queue already orders launches. Enqueue them all, and wait once for the result.",
     sizeof(queue_history)},
    {"blocking_write", watch_writes, NULL, judge_writes, "with the host waiting",
     "Pass CL_FALSE, and leave the data alone until the write's event or a later wait.", 0},
    {"deprecated_call", watch_deprecated, NULL, judge_deprecated, "",
     "Use the replacement, which every driver since OpenCL 1.2 has.", 0},
    {"small_launch", watch_sizes, NULL, judge_sizes, "with the device part idle",
     "Batch the work into larger launches, use smaller work-groups, or do it on the host.", 0},
    {0},
};
