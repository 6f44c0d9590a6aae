#include "summary.h"

#include <malicl/error.h>
#include <malicl/import.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

summary summary_start(void) {
    const mcl_dict tallies = {.value_size = sizeof(tally)};
    return (summary){tallies,
                     tallies,
                     tallies,
                     tallies,
                     {.value_size = sizeof(device_use)},
                     object_table_start(),
                     .first_ns = UINT64_MAX};
}

void summary_free(summary *sum) {
    for (device_use *use = NULL; (use = mcl_dict_next(&sum->devices, use));)
        free(use->intervals);
    mcl_dict_clear(&sum->calls);
    mcl_dict_clear(&sum->kernels);
    mcl_dict_clear(&sum->labels);
    mcl_dict_clear(&sum->transfers);
    mcl_dict_clear(&sum->devices);
    object_table_free(&sum->objects);
}

bool is_mapping(const char *call_name) {
    return strstr(call_name, "Map") || strstr(call_name, "Unmap");
}

bool is_compile(const char *call_name) {
    return strcmp(call_name, "clBuildProgram") == 0 || strcmp(call_name, "clCompileProgram") == 0 ||
           strcmp(call_name, "clLinkProgram") == 0;
}

/* Mali's drivers do part of their compiling when a kernel is created. */
static bool is_build(const char *call_name) {
    return is_compile(call_name) || strstr(call_name, "clCreateKernel");
}

bool maps_copy(const mcl_trace_device *device) {
    mcl_device_info info = {.unified_memory = true};
    snprintf(info.name, sizeof info.name, "%s", device->name);
    snprintf(info.platform_name, sizeof info.platform_name, "%s", device->platform_name);
    return mcl_map_copies(&info);
}

/* Adds the record to the row that has the same texts. Equal texts have one address. */
static cl_int add_to_row(summary *sum, mcl_dict *rows, const tally *one, interval time) {
    const char *key[] = {one->name, one->source, one->destination, one->kernel};
    tally *row = mcl_dict_get(rows, key, sizeof key);
    if (!row)
        return FAIL_NO_MEMORY();
    if (row->count++ == 0)
        *row = (tally){one->name, one->source, one->destination, one->kernel, .count = 1};
    row->failed += one->failed;
    row->bytes += one->bytes;
    if (time.ended_ns == 0)
        return CL_SUCCESS;

    const uint64_t ns = time.ended_ns - time.started_ns;
    if (row->timed++ == 0 || ns > row->slowest_ns) {
        row->slowest_ns = ns;
        row->slowest_at_ns = time.started_ns;
    }
    row->timed_bytes += one->bytes;
    row->total_ns += ns;
    sum->first_ns = time.started_ns < sum->first_ns ? time.started_ns : sum->first_ns;
    sum->last_ns = time.ended_ns > sum->last_ns ? time.ended_ns : sum->last_ns;
    return CL_SUCCESS;
}

static cl_int add_to_device(summary *sum, const mcl_trace_device *device, interval time) {
    /* Each process has its own handle for a device, so the name has to tell them apart. */
    device_use *use = mcl_dict_get(&sum->devices, device->name, strlen(device->name));
    if (!use)
        return FAIL_NO_MEMORY();
    use->name = device->name;
    if (use->commands++ == 0)
        sum->maps_copy |= maps_copy(device);
    if (time.ended_ns == 0)
        return CL_SUCCESS;
    if (use->interval_count == use->capacity) {
        const size_t capacity = 2 * use->capacity + 16;
        interval *larger = reallocarray(use->intervals, capacity, sizeof *larger);
        if (!larger)
            return FAIL_NO_MEMORY();
        use->intervals = larger;
        use->capacity = capacity;
    }
    use->intervals[use->interval_count++] = time;
    return CL_SUCCESS;
}

cl_int summary_add(summary *sum, const mcl_trace_record *record) {
    const mcl_trace_call *call = &record->call;
    const interval ran = {record->command.started_ns, record->command.ended_ns};
    if (record->is_call) {
        MCL_TRY(add_to_row(sum, &sum->calls, &(tally){call->name, .failed = call->failed},
                           (interval){call->started_ns, call->ended_ns}));
        sum->call_count++;
        *(call->blocking ? &sum->wait_ns : &sum->other_call_ns) += call_ns(record);
    }
    if (record->is_dispatch) {
        const char *kernel = record->dispatch.kernel_name, *label = record->dispatch.label;
        MCL_TRY(add_to_row(sum, &sum->kernels, &(tally){.name = kernel}, ran));
        if (*label)
            MCL_TRY(add_to_row(sum, &sum->labels, &(tally){label, .kernel = kernel}, ran));
        sum->kernel_ns += device_ns(record);
        sum->launches++;
    } else if (record->is_transfer) {
        const mcl_trace_transfer *moved = &record->transfer;
        const tally one = {call->name, moved->source, moved->destination, .bytes = moved->bytes};
        MCL_TRY(add_to_row(sum, &sum->transfers, &one, ran));
        sum->transfer_ns += device_ns(record);
    }
    sum->unprofiled += record->command.no_profiling;
    sum->has_hsa |= record->api == MCL_TRACE_HSA;
    if ((record->is_dispatch || record->is_transfer) && *record->device->name)
        MCL_TRY(add_to_device(sum, record->device, ran));
    return object_table_add(&sum->objects, record);
}

static int by_start(const void *a, const void *b) {
    const interval *x = a, *y = b;
    return (x->started_ns > y->started_ns) - (x->started_ns < y->started_ns);
}

/* Time in which commands overlap counts once. */
static void measure_use(device_use *use) {
    qsort(use->intervals, use->interval_count, sizeof *use->intervals, by_start);
    interval *last = use->intervals;
    for (const interval *at = last + 1; at < use->intervals + use->interval_count; at++)
        if (at->started_ns > last->ended_ns)
            *++last = *at;
        else if (at->ended_ns > last->ended_ns)
            last->ended_ns = at->ended_ns;
    use->interval_count = (size_t)(last - use->intervals) + 1;
    use->span_ns = last->ended_ns - use->intervals[0].started_ns;
    for (const interval *at = use->intervals; at <= last; at++)
        use->busy_ns += at->ended_ns - at->started_ns;
}

const tally *summary_find_call(const summary *sum, const char *name) {
    const char *key[] = {name, NULL, NULL, NULL};
    return mcl_dict_find(&sum->calls, key, sizeof key);
}

static uint64_t overlap_ns(interval a, interval b) {
    const uint64_t start = a.started_ns > b.started_ns ? a.started_ns : b.started_ns;
    const uint64_t end = a.ended_ns < b.ended_ns ? a.ended_ns : b.ended_ns;
    return end > start ? end - start : 0;
}

uint64_t summary_idle_ns(const summary *sum, const mcl_trace_device *device, interval time) {
    const device_use *use = mcl_dict_find(&sum->devices, device->name, strlen(device->name));
    const size_t count = use ? use->interval_count : 0;
    uint64_t idle_ns = overlap_ns(time, time);
    size_t at = 0;
    for (size_t high = count; at < high;) {
        const size_t middle = at + (high - at) / 2;
        if (use->intervals[middle].ended_ns <= time.started_ns)
            at = middle + 1;
        else
            high = middle;
    }
    for (; at < count && use->intervals[at].started_ns < time.ended_ns; at++)
        idle_ns -= overlap_ns(time, use->intervals[at]);
    return idle_ns;
}

void summary_finish(summary *sum) {
    if (sum->first_ns > sum->last_ns)
        sum->first_ns = 0;
    for (const tally *row = NULL; (row = mcl_dict_next(&sum->calls, row));)
        if (is_build(row->name))
            sum->build_ns += row->total_ns;
    sum->other_call_ns -= sum->build_ns < sum->other_call_ns ? sum->build_ns : sum->other_call_ns;
    for (device_use *use = NULL; (use = mcl_dict_next(&sum->devices, use));)
        if (use->interval_count)
            measure_use(use);
}
