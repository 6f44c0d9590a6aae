/* A trace added up. Memory grows with the distinct names in it, and by 16 bytes a command. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "objects.h"

/* The calls of one name, the launches of one kernel or label, or the transfers of one kind. */
typedef struct tally {
    const char *name, *source, *destination;
    const char *kernel; /* of a label */
    uint64_t count, failed, bytes;
    uint64_t timed, timed_bytes, total_ns; /* of those that have times */
    uint64_t slowest_ns, slowest_at_ns;    /* how long the slowest took, and when it began */
} tally;

typedef struct interval {
    uint64_t started_ns, ended_ns;
} interval;

typedef struct device_use {
    const char *name;
    uint64_t commands, busy_ns, span_ns;
    interval *intervals; /* of the timed commands; in the end, sorted and without overlaps */
    size_t interval_count, capacity;
} device_use;

typedef struct summary {
    mcl_dict calls, kernels, labels, transfers; /* of tally */
    mcl_dict devices;                           /* of device_use */
    object_table objects;
    uint64_t call_count, launches, first_ns, last_ns;
    uint64_t unprofiled;     /* commands on queues that the driver would not time */
    bool has_hsa, maps_copy; /* the second: on some device that was used */
    uint64_t build_ns, wait_ns, other_call_ns, kernel_ns, transfer_ns;
} summary;

summary summary_start(void);
cl_int summary_add(summary *sum, const mcl_trace_record *record);
void summary_finish(summary *sum);
void summary_free(summary *sum);

/* `name` must be a record's own text. */
const tally *summary_find_call(const summary *sum, const char *name);

/* For how much of `time` the device is not known to have run a command. */
uint64_t summary_idle_ns(const summary *sum, const mcl_trace_device *device, interval time);

static inline uint64_t call_ns(const mcl_trace_record *record) {
    return record->call.ended_ns - record->call.started_ns;
}

static inline uint64_t device_ns(const mcl_trace_record *record) {
    return record->command.ended_ns - record->command.started_ns;
}

/* A map or an unmap, which moves nothing if memory is unified. */
bool is_mapping(const char *call_name);

bool is_compile(const char *call_name);

/* Whether the driver copies for a map even though the device's memory is the host's. */
bool maps_copy(const mcl_trace_device *device);

#endif
