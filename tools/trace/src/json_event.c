#include "json_event.h"

typedef enum field_type {
    TEXT,
    COUNT,
    MICROSECONDS,
    HANDLE,
    STATUS,
    FLAG,
    SIZES,
    ARGS,
    EVENTS
} field_type;

typedef struct field {
    const char *key;
    const char *lead; /* ,"key": */
    size_t key_size;
    field_type type;
    size_t offset;
} field;

#define FIELD(key, type, member)                                                                   \
    { key, ",\"" key "\":", sizeof(key) - 1, type, offsetof(mcl_json_event, member) }

/* Both tables are in the order that the tracer writes, and end with {0}. */
static const field event_fields[] = {
    FIELD("ph", TEXT, phase),
    FIELD("pid", COUNT, process),
    FIELD("tid", COUNT, thread),
    FIELD("ts", MICROSECONDS, started_ns),
    FIELD("dur", MICROSECONDS, duration_ns),
    FIELD("cat", TEXT, category),
    FIELD("name", TEXT, name),
    FIELD("args", ARGS, phase),
    FIELD("malicl_trace_version", COUNT, version),
    FIELD("traceEvents", EVENTS, is_head),
    {0},
};

static const field argument_fields[] = {
    FIELD("result", STATUS, result),
    FIELD("object", HANDLE, object),
    FIELD("kernel_name", TEXT, dispatch.kernel_name),
    FIELD("blocking", FLAG, blocking),
    FIELD("created", HANDLE, created),
    FIELD("kernel", HANDLE, dispatch.kernel_handle),
    FIELD("local_memory", COUNT, dispatch.local_memory),
    FIELD("group_multiple", COUNT, dispatch.group_multiple),
    FIELD("dimensions", COUNT, dimensions),
    FIELD("global", SIZES, dispatch.global),
    FIELD("local", SIZES, dispatch.local),
    FIELD("command", COUNT, id),
    FIELD("queue", HANDLE, command.queue_handle),
    FIELD("queue_index", COUNT, command.queue_index),
    FIELD("device", HANDLE, device.handle),
    FIELD("device_name", TEXT, device.name),
    FIELD("queued_ns", COUNT, command.queued_ns),
    FIELD("submitted_ns", COUNT, command.submitted_ns),
    FIELD("started_ns", COUNT, command.started_ns),
    FIELD("ended_ns", COUNT, command.ended_ns),
    FIELD("bytes", COUNT, transfer.bytes),
    FIELD("source", TEXT, transfer.source),
    FIELD("source_handle", HANDLE, transfer.source_handle),
    FIELD("destination", TEXT, transfer.destination),
    FIELD("destination_handle", HANDLE, transfer.destination_handle),
    FIELD("no_profiling", FLAG, command.no_profiling),
    FIELD("label", TEXT, dispatch.label),
    FIELD("size", COUNT, size),
    FIELD("flags", COUNT, flags),
    FIELD("parent", HANDLE, parent),
    FIELD("imported", FLAG, imported),
    FIELD("digest", HANDLE, digest),
    FIELD("device_type", COUNT, device_type),
    FIELD("compute_units", COUNT, compute_units),
    FIELD("unified_memory", FLAG, device.unified_memory),
    FIELD("dedicated_local_memory", FLAG, device.dedicated_local_memory),
    FIELD("platform_name", TEXT, device.platform_name),
    FIELD("ended", COUNT, ended),
    FIELD("command_line", TEXT, command_line),
    FIELD("signal", COUNT, signal),
    {0},
};

static cl_int read_handle(mcl_json *json, uint64_t *value) {
    MCL_TRY(mcl_json_string(json));
    const char *end =
        strncmp(json->text, "0x", 2) ? NULL : mcl_trace_scan(json->text + 2, 16, value);
    return end && !*end ? CL_SUCCESS : mcl_json_unexpected(json, "a handle such as \"0x1f\"");
}

static cl_int read_sizes(mcl_json *json, uint64_t *sizes) {
    MCL_TRY(mcl_json_expect(json, '['));
    for (size_t index = 0;;) {
        MCL_TRY(mcl_json_element(json, &index));
        if (index == 0)
            return CL_SUCCESS;
        if (index > 3)
            return mcl_json_unexpected(json, "at most three sizes");
        MCL_TRY(mcl_json_number(json, 0, &sizes[index - 1]));
    }
}

static cl_int read_object(mcl_json *json, const field *fields, mcl_json_event *event);

static cl_int read_field(mcl_json *json, const field *known, mcl_json_event *event) {
    void *value = (char *)event + known->offset;
    switch (known->type) {
    case TEXT:
        MCL_TRY(mcl_json_string(json));
        return mcl_trace_keep(json->trace, json->text, json->size, value);
    case COUNT:
        event->has_size |= value == &event->size;
        return mcl_json_number(json, 0, value);
    case MICROSECONDS:
        return mcl_json_number(json, 3, value);
    case HANDLE:
        return read_handle(json, value);
    case STATUS:
        return mcl_json_status(json, value);
    case FLAG:
        return mcl_json_bool(json, value);
    case SIZES:
        return read_sizes(json, value);
    case EVENTS:
        event->is_head = true;
        return mcl_json_expect(json, '[');
    default:
        return read_object(json, argument_fields, event);
    }
}

/* The row whose key has just been read, or the one that ends the table. */
static const field *find_field(const mcl_json *json, const field *known) {
    while (known->key && (known->key_size != json->size || known->key[0] != json->text[0] ||
                          memcmp(known->key, json->text, json->size) != 0))
        known++;
    return known;
}

static cl_int read_object(mcl_json *json, const field *fields, mcl_json_event *event) {
    MCL_TRY(mcl_json_expect(json, '{'));
    const field *known = NULL;
    for (size_t index = 0; !event->is_head;) {
        /* Most keys are the one that follows the last in the table. */
        if (known && known->key && known[1].key &&
            mcl_json_take(json, known[1].lead, known[1].key_size + strlen(",\"\":"))) {
            known++;
        } else {
            MCL_TRY(mcl_json_member(json, &index));
            if (index == 0)
                return CL_SUCCESS;
            known = find_field(json, fields);
        }
        MCL_TRY(known->key ? read_field(json, known, event) : mcl_json_skip(json));
    }
    return CL_SUCCESS;
}

cl_int mcl_json_read_event(mcl_json *json, mcl_json_event *event) {
    static const mcl_json_event blank = {
        .phase = "",
        .category = "",
        .name = "",
        .command_line = "",
        .device = {.name = "", .platform_name = ""},
        .transfer = {.source = "", .destination = ""},
        .dispatch = {.kernel_name = "", .label = ""},
    };
    *event = blank;
    return read_object(json, event_fields, event);
}
