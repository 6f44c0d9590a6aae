/* A trace added up. Memory grows with the distinct names in it, and by 16 bytes a command. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "dict.h"

#include <malicl/trace.h>

#define FAIL_NO_MEMORY() MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of memory")

/* The calls of one name, the launches of one kernel, or the transfers of one kind. */
typedef struct tally {
    const char *name, *source, *destination;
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
    interval *intervals;
    size_t capacity;
} device_use;

typedef struct summary {
    mcl_dict calls, kernels, transfers; /* of tally */
    mcl_dict devices;                   /* of device_use */
    uint64_t call_count, first_ns, last_ns;
    uint64_t build_ns, wait_ns, other_call_ns, kernel_ns, transfer_ns;
} summary;

summary summary_start(void);
cl_int summary_add(summary *sum, const mcl_trace_record *record);
void summary_finish(summary *sum);
void summary_free(summary *sum);

static inline uint64_t call_ns(const mcl_trace_record *record) {
    return record->call.ended_ns - record->call.started_ns;
}

static inline uint64_t device_ns(const mcl_trace_record *record) {
    return record->command.ended_ns - record->command.started_ns;
}

/* A map or an unmap, which moves nothing if memory is unified. */
bool is_mapping(const char *call_name);

#endif
