#include "summary.h"

#include <malicl/error.h>

#include <stdlib.h>
#include <string.h>

summary summary_start(void) {
    const mcl_dict tallies = {.value_size = sizeof(tally)};
    return (summary){
        tallies, tallies, tallies, {.value_size = sizeof(device_use)}, .first_ns = UINT64_MAX};
}

void summary_free(summary *sum) {
    for (device_use *use = NULL; (use = mcl_dict_next(&sum->devices, use));)
        free(use->intervals);
    mcl_dict_clear(&sum->calls);
    mcl_dict_clear(&sum->kernels);
    mcl_dict_clear(&sum->transfers);
    mcl_dict_clear(&sum->devices);
}

bool is_mapping(const char *call_name) {
    return strstr(call_name, "Map") || strstr(call_name, "Unmap");
}

/* Mali's drivers do part of their compiling when a kernel is created. */
static bool is_build(const char *name) {
    static const char *const names[] = {"clBuildProgram", "clCompileProgram", "clLinkProgram",
                                        "clCreateKernel", "clCreateKernelsInProgram"};
    for (size_t i = 0; i < MCL_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

/* Adds the record to the row of that name, and of those ends if it is a transfer. */
static cl_int add_to_row(summary *sum, mcl_dict *rows, const tally *one, interval time) {
    const char *key[] = {one->name, one->source, one->destination}; /* equal texts are one text */
    tally *row = mcl_dict_get(rows, key, sizeof key);
    if (!row)
        return FAIL_NO_MEMORY();
    if (row->count++ == 0)
        *row = (tally){one->name, one->source, one->destination, .count = 1};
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
    if (use->commands == use->capacity) {
        const size_t capacity = 2 * use->capacity + 16;
        interval *larger = reallocarray(use->intervals, capacity, sizeof *larger);
        if (!larger)
            return FAIL_NO_MEMORY();
        use->intervals = larger;
        use->capacity = capacity;
    }
    use->name = device->name;
    use->intervals[use->commands++] = time;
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
        MCL_TRY(
            add_to_row(sum, &sum->kernels, &(tally){.name = record->dispatch.kernel_name}, ran));
        sum->kernel_ns += device_ns(record);
    } else if (record->is_transfer) {
        const mcl_trace_transfer *moved = &record->transfer;
        const tally one = {call->name, moved->source, moved->destination, .bytes = moved->bytes};
        MCL_TRY(add_to_row(sum, &sum->transfers, &one, ran));
        sum->transfer_ns += device_ns(record);
    }
    return ran.ended_ns && *record->device->name ? add_to_device(sum, record->device, ran)
                                                 : CL_SUCCESS;
}

static int by_start(const void *a, const void *b) {
    const interval *x = a, *y = b;
    return (x->started_ns > y->started_ns) - (x->started_ns < y->started_ns);
}

/* Time in which commands overlap counts once. */
static void measure_use(device_use *use) {
    qsort(use->intervals, (size_t)use->commands, sizeof *use->intervals, by_start);
    uint64_t reached = 0;
    for (const interval *at = use->intervals; at < use->intervals + use->commands; at++)
        if (at->ended_ns > reached) {
            use->busy_ns += at->ended_ns - (at->started_ns > reached ? at->started_ns : reached);
            reached = at->ended_ns;
        }
    use->span_ns = reached - use->intervals[0].started_ns;
}

void summary_finish(summary *sum) {
    if (sum->first_ns > sum->last_ns)
        sum->first_ns = 0;
    for (const tally *row = NULL; (row = mcl_dict_next(&sum->calls, row));)
        if (is_build(row->name))
            sum->build_ns += row->total_ns;
    sum->other_call_ns -= sum->build_ns < sum->other_call_ns ? sum->build_ns : sum->other_call_ns;
    for (device_use *use = NULL; (use = mcl_dict_next(&sum->devices, use));)
        measure_use(use);
}
