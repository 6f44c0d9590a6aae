/* Turns the events of `malicl trace` into records. An enqueue and its command are two events, often
 * far apart: the first waits here for the second. */
#include "formats.h"
#include "json_event.h"

#include <string.h>

enum {
    FORMAT_VERSION = 3
};

/* Kept small, since a program can have a million commands in flight. */
typedef struct waiting_call {
    const char *name, *kernel_name, *label;
    uint64_t started_ns, ended_ns, created;
    uint32_t thread;
    bool blocking;
} waiting_call;

typedef struct json_trace {
    mcl_json json;
    size_t index;         /* in traceEvents */
    mcl_dict waiting;     /* by process and command */
    waiting_call *orphan; /* at the end, the next whose command never came */
    mcl_dict running;     /* the processes that did not end by their own will */
    uint64_t version;     /* of the trace being read; 0 until that member has come */
    size_t ends;          /* the traces in the file that were closed */
    bool stopped;         /* a process could not record all of its calls */
} json_trace;

static void set_call(mcl_trace_record *record, const waiting_call *call) {
    record->is_call = true;
    record->call.name = call->name;
    record->call.thread = call->thread;
    record->call.started_ns = call->started_ns;
    record->call.ended_ns = call->ended_ns;
    record->call.created = call->created;
    record->call.blocking = call->blocking;
    record->is_dispatch = *call->kernel_name;
    record->dispatch.kernel_name = call->kernel_name;
    record->dispatch.label = call->label;
    mcl_trace_set_status(record, CL_SUCCESS);
}

static cl_int find_device(mcl_trace *trace, const mcl_json_event *event,
                          mcl_trace_device **device) {
    const uint64_t key[] = {event->process, event->device.handle};
    MCL_TRY(mcl_trace_device_for(trace, key, sizeof key, device));
    (*device)->handle = event->device.handle;
    if (*event->device.name)
        (*device)->name = event->device.name;
    return CL_SUCCESS;
}

static cl_int take_metadata(mcl_trace *trace, const mcl_json_event *event) {
    json_trace *state = trace->state;
    if (strcmp(event->name, "malicl_start") == 0) {
        trace->info.program = *trace->info.program ? trace->info.program : event->command_line;
    } else if (strcmp(event->name, "malicl_process") == 0) {
        void *entry = mcl_dict_get(&state->running, &event->process, sizeof event->process);
        if (!entry)
            return MCL_FAIL_NO_MEMORY();
        if (event->ended)
            mcl_dict_remove(&state->running, entry);
    } else if (strcmp(event->name, "malicl_cut") == 0) {
        state->stopped = true;
    } else if (strcmp(event->name, "malicl_end") == 0) {
        /* The command's own process is known by its status, however it left. */
        void *entry = mcl_dict_find(&state->running, &event->process, sizeof event->process);
        if (entry)
            mcl_dict_remove(&state->running, entry);
        trace->info.signal = event->signal ? (int)(event->signal & 0xff) : trace->info.signal;
        state->ends++;
    } else if (strcmp(event->name, "malicl_device") == 0) {
        mcl_trace_device *device;
        MCL_TRY(find_device(trace, event, &device));
        *device = event->device;
        device->type = event->device_type;
        device->compute_units = (cl_uint)event->compute_units;
    }
    return CL_SUCCESS;
}

static cl_int take_call(mcl_trace *trace, const mcl_json_event *event, bool *found) {
    json_trace *state = trace->state;
    mcl_trace_record *record = &trace->record;
    const waiting_call call = {event->name,
                               event->dispatch.kernel_name,
                               event->dispatch.label,
                               event->started_ns,
                               event->started_ns + event->duration_ns,
                               event->created,
                               (uint32_t)event->thread,
                               event->blocking};
    if (call.ended_ns < call.started_ns)
        return mcl_json_unexpected(&state->json, "a call that ends before 2^64 ns");
    record->process = event->process;
    if (event->id) {
        const uint64_t key[] = {event->process, event->id};
        waiting_call *waiting = mcl_dict_get(&state->waiting, key, sizeof key);
        if (!waiting)
            return MCL_FAIL_NO_MEMORY();
        *found = waiting->name; /* a process that calls exec numbers its commands anew */
        if (*found)
            set_call(record, waiting);
        *waiting = call;
        return CL_SUCCESS;
    }

    *found = true;
    set_call(record, &call);
    mcl_trace_set_status(record, event->result);
    record->call.object = event->object;
    record->call.digest = event->digest;
    record->is_memory = event->has_size;
    record->memory = (mcl_trace_memory){event->size, event->flags, .parent = event->parent};
    record->is_import = event->imported;
    mcl_trace_device *device;
    if (event->device.handle) {
        MCL_TRY(find_device(trace, event, &device));
        record->device = device;
    }
    return CL_SUCCESS;
}

static cl_int take_command(mcl_trace *trace, const mcl_json_event *event, bool dispatch) {
    json_trace *state = trace->state;
    mcl_trace_record *record = &trace->record;
    const uint64_t key[] = {event->process, event->id};
    waiting_call *waiting = mcl_dict_find(&state->waiting, key, sizeof key);
    const char *fault = !waiting                ? "this command has no call before it"
                        : event->dimensions > 3 ? "a dispatch has at most three dimensions"
                        : event->command.ended_ns < event->command.started_ns
                            ? "this command ends before it starts"
                            : NULL;
    if (fault)
        return MCL_FAIL_AT(trace, state->json.line, MCL_ERROR_BAD_DATA, "%s", fault);
    set_call(record, waiting);
    mcl_dict_remove(&state->waiting, waiting);
    mcl_trace_set_status(record, event->result);
    record->process = event->process;
    record->call.object = event->command.queue_handle;
    record->command = event->command;
    record->is_dispatch = dispatch;
    if (dispatch) {
        const mcl_trace_dispatch of_call = record->dispatch;
        record->dispatch = event->dispatch;
        record->dispatch.kernel_name = *of_call.label ? of_call.kernel_name : event->name;
        record->dispatch.label = of_call.label;
        record->dispatch.dimensions = (cl_uint)event->dimensions;
    } else {
        record->transfer = event->transfer;
        mcl_trace_set_transfer(record, event->transfer.bytes);
    }
    mcl_trace_device *device;
    MCL_TRY(find_device(trace, event, &device));
    record->device = device;
    return CL_SUCCESS;
}

static cl_int take_event(mcl_trace *trace, const mcl_json_event *event, bool *found) {
    if (strcmp(event->category, "call") == 0)
        return take_call(trace, event, found);
    const bool dispatch = strcmp(event->category, "dispatch") == 0;
    *found = dispatch || strcmp(event->category, "transfer") == 0;
    if (*found)
        return take_command(trace, event, dispatch);
    return strcmp(event->phase, "M") == 0 ? take_metadata(trace, event) : CL_SUCCESS;
}

static cl_int next_orphan(mcl_trace *trace, bool *found) {
    json_trace *state = trace->state;
    *found = state->orphan;
    if (*found) {
        set_call(&trace->record, state->orphan);
        memcpy(&trace->record.process, mcl_dict_key(&state->waiting, state->orphan),
               sizeof trace->record.process);
        state->orphan = mcl_dict_next(&state->waiting, state->orphan);
    }
    return CL_SUCCESS;
}

static cl_int check_version(json_trace *state, bool must_be_known) {
    mcl_json *json = &state->json;
    if (state->version > FORMAT_VERSION)
        return MCL_FAIL_AT(json->trace, json->line, MCL_ERROR_BAD_DATA,
                           "the trace is of version %llu, and this malicl reads up to %d: "
                           "use a newer one",
                           (unsigned long long)state->version, FORMAT_VERSION);
    if (state->version == 0 && must_be_known)
        return MCL_FAIL_AT(json->trace, json->line, MCL_ERROR_BAD_DATA,
                           "this JSON is not from malicl trace, which writes an object with "
                           "\"malicl_trace_version\" and \"traceEvents\"");
    return CL_SUCCESS;
}

static cl_int begin_events(mcl_trace *trace, const mcl_json_event *head) {
    json_trace *state = trace->state;
    state->index = 0;
    state->version = head->version;
    trace->info.trace_count++;
    MCL_TRY(check_version(state, !head->is_head));
    return head->is_head ? CL_SUCCESS : mcl_json_unexpected(&state->json, "\"traceEvents\"");
}

static cl_int read_head(mcl_trace *trace) {
    json_trace *state = trace->state;
    mcl_json_event head = {0};
    if (!mcl_json_accept(&state->json, '['))
        MCL_TRY(mcl_json_read_event(&state->json, &head));
    return begin_events(trace, &head);
}

/* Reads the members after the events. Another trace may follow them, as `cat` joins files. */
static cl_int read_tail(mcl_trace *trace, bool *at_end) {
    json_trace *state = trace->state;
    mcl_json *json = &state->json;
    for (size_t index = 1;;) {
        MCL_TRY(mcl_json_member(json, &index));
        if (index == 0)
            break;
        const bool at_version = strcmp(json->text, "malicl_trace_version") == 0;
        MCL_TRY(at_version ? mcl_json_number(json, 0, &state->version) : mcl_json_skip(json));
    }
    MCL_TRY(check_version(state, true));
    for (const char *mark = "\xef\xbb\xbf"; *mark && mcl_json_accept(json, *mark);)
        mark++;
    *at_end = mcl_json_at_end(json);
    return *at_end ? CL_SUCCESS : read_head(trace);
}

static cl_int read_to_record(mcl_trace *trace, bool *found) {
    json_trace *state = trace->state;
    for (bool at_end = false; !*found && !at_end;) {
        mcl_json_event event;
        MCL_TRY(mcl_json_element(&state->json, &state->index));
        if (state->index == 0) {
            MCL_TRY(read_tail(trace, &at_end));
            continue;
        }
        MCL_TRY(mcl_json_read_event(&state->json, &event));
        /* Joined traces can have the same process numbers. */
        event.process += (uint64_t)(trace->info.trace_count - 1) << 32;
        /* A head comes among the events if the trace before it was never closed. */
        MCL_TRY(event.is_head ? begin_events(trace, &event) : take_event(trace, &event, found));
    }
    return CL_SUCCESS;
}

static cl_int next_record(mcl_trace *trace, bool *found) {
    json_trace *state = trace->state;
    mcl_trace_info *info = &trace->info;
    const cl_int status = read_to_record(trace, found);
    if (status == CL_SUCCESS && *found)
        return CL_SUCCESS;
    if (status == MCL_ERROR_BAD_DATA && state->version == 0)
        return check_version(state, true);
    if (status != CL_SUCCESS && !state->json.cut)
        return status;
    info->lost_processes = state->running.count;
    info->complete = status == CL_SUCCESS && state->ends >= info->trace_count && !info->signal &&
                     !info->lost_processes && !state->stopped;
    state->orphan = mcl_dict_next(&state->waiting, NULL);
    trace->next = next_orphan;
    return next_orphan(trace, found);
}

cl_int mcl_trace_start_json(mcl_trace *trace, uint64_t line) {
    json_trace *state = mcl_scope_alloc(trace->scope, 1, sizeof *state);
    if (!state)
        return CL_OUT_OF_HOST_MEMORY;
    state->json.trace = trace;
    state->json.line = line;
    state->json.at = state->json.end = state->json.buffer;
    trace->info.format = MCL_TRACE_JSON;
    trace->state = state;
    trace->next = next_record;
    MCL_TRY(mcl_trace_own_dict(trace, &state->waiting, sizeof(waiting_call)));
    MCL_TRY(mcl_trace_own_dict(trace, &state->running, 0));
    return read_head(trace);
}
