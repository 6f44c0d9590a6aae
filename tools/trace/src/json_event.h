/* One event of a JSON trace, with its `args` flattened into it. */
#ifndef MALICL_TRACE_JSON_EVENT_H
#define MALICL_TRACE_JSON_EVENT_H

#include "json.h"

/* A text that is absent is "". */
typedef struct mcl_json_event {
    const char *phase, *category, *name, *command_line;
    uint64_t process, thread, started_ns, duration_ns, id, signal;
    uint64_t object, created, digest, size, flags, dimensions, device_type, compute_units;
    cl_int result;
    uint64_t parent, ended;
    bool blocking, has_size, imported;

    /* This is no event, but the head of another trace, which has been read up to its first event.
     */
    bool is_head;
    uint64_t version;

    mcl_trace_device device;
    mcl_trace_transfer transfer;
    mcl_trace_dispatch dispatch;
    mcl_trace_command command;
} mcl_json_event;

cl_int mcl_json_read_event(mcl_json *json, mcl_json_event *event);

#endif
