/* Joins each call of an .atp file with its timestamps. */
#include "atp_layout.h"
#include "formats.h"

#include <string.h>
#include <sys/stat.h>

typedef struct atp_trace {
    mcl_atp_cursor calls, times;
    mcl_atp_thread *thread; /* being read */
    uint64_t index;         /* of its next record */
} atp_trace;

static cl_int take_call(mcl_trace *trace, mcl_atp_call *call) {
    MCL_TRY(mcl_atp_keep_name(trace, call->name, &trace->record.call.name));
    return trace->record.api == MCL_TRACE_HSA ? mcl_atp_hsa_call(trace, call)
                                              : mcl_atp_opencl_call(trace, call);
}

static cl_int parse_call(mcl_trace *trace, char *line) {
    mcl_atp_call call;
    MCL_TRY(mcl_atp_split_call(line, &call));
    return take_call(trace, &call);
}

/* Without a call line, the name is taken from the timestamps, as a call with no arguments. */
static cl_int name_from_times(mcl_trace *trace, const char *line) {
    char text[128];
    size_t size = strcspn(line, " \t");
    /* The longest names touch the time after them; none of those ends in a digit. */
    while (size > 45 && line[size - 1] >= '0' && line[size - 1] <= '9')
        size--;
    if (size + sizeof "()" > sizeof text)
        return ATP_MALFORMED("expected a call's name, not \"%.40s\"", line);
    snprintf(text, sizeof text, "%.*s()", (int)size, line);
    return parse_call(trace, text);
}

static cl_int parse_times(mcl_trace *trace, char *line) {
    mcl_trace_call *call = &trace->record.call;
    uint64_t id;
    MCL_TRY(mcl_atp_number(mcl_atp_word(&line), "a call's id", &id));
    if (!*call->name)
        MCL_TRY(name_from_times(trace, line));
    const size_t size = strlen(call->name);
    if (strncmp(line, call->name, size) != 0 || line[size] > '9')
        return ATP_MALFORMED("these are the times of %.*s, but the call in their place is %s",
                             (int)mcl_size_min(strcspn(line, " \t"), 80), line, call->name);
    line += size;
    MCL_TRY(mcl_atp_number(mcl_atp_word(&line), "the call's start time", &call->started_ns));
    MCL_TRY(mcl_atp_number(mcl_atp_word(&line), "the call's end time", &call->ended_ns));
    if (call->ended_ns < call->started_ns)
        return ATP_MALFORMED("the call ends before it starts");
    return trace->record.api == MCL_TRACE_HSA ? mcl_atp_hsa_times(trace, line)
                                              : mcl_atp_opencl_times(trace, line);
}

/* Gives record `index` of the block to `parse`, if the block is that long. */
static cl_int read_record(mcl_atp_cursor *cursor, const mcl_atp_block *block, uint64_t index,
                          cl_int (*parse)(mcl_trace *trace, char *line)) {
    char *line;
    if (index >= block->count)
        return CL_SUCCESS;
    if (index == 0)
        MCL_TRY(mcl_atp_cursor_seek(cursor, block));
    MCL_TRY(mcl_atp_cursor_read(cursor, &line));
    const cl_int status = line ? parse(cursor->trace, line) : ATP_MALFORMED("the file has shrunk");
    if (status != CL_SUCCESS)
        mcl_trace_blame(cursor->trace, cursor->line);
    return status;
}

static cl_int next_record(mcl_trace *trace, bool *found) {
    atp_trace *state = trace->state;
    mcl_trace_record *record = &trace->record;
    while (state->thread && !*found) {
        const mcl_atp_thread *thread = state->thread;
        const uint64_t index = state->index++;
        /* Timestamps beyond the calls are from an interrupted run, and are dropped. */
        if (index == (thread->calls.line ? thread->calls.count : thread->times.count)) {
            state->thread = thread->next;
            state->index = 0;
        } else if (thread->packets) {
            MCL_TRY(read_record(&state->calls, &thread->calls, index, mcl_atp_hsa_packet));
            *found = record->is_dispatch;
        } else {
            *found = record->is_call = true;
            record->api = thread->api;
            record->call.thread = thread->id;
            MCL_TRY(read_record(&state->calls, &thread->calls, index, parse_call));
            MCL_TRY(read_record(&state->times, &thread->times, index, parse_times));
        }
    }
    return CL_SUCCESS;
}

static const char *header_text(const mcl_trace *trace, const char *key) {
    const char *value = mcl_trace_get_header(trace, key);
    return value ? value : "";
}

static cl_int describe(mcl_trace *trace, const mcl_atp_thread *thread) {
    const char *name = header_text(trace, "Application");
    const char *arguments = header_text(trace, "ApplicationArgs");
    const size_t size = strlen(name) + strlen(arguments) + 2;
    char *program = mcl_scope_alloc(trace->scope, size, 1);
    if (!program)
        return CL_OUT_OF_HOST_MEMORY;
    snprintf(program, size, "%s %s", name, arguments);
    trace->info.format = MCL_TRACE_ATP;
    trace->info.trace_count = 1;
    trace->info.program = mcl_atp_trim(program);
    trace->info.complete = !*header_text(trace, "CLExcludedAPIs") &&
                           !*header_text(trace, "HSAExcludedAPIs") &&
                           !*header_text(trace, "ExcludedAPIs");
    for (; thread; thread = thread->next)
        trace->info.complete &= thread->packets || thread->calls.count == thread->times.count;
    return CL_SUCCESS;
}

cl_int mcl_trace_start_atp(mcl_trace *trace) {
    struct stat info;
    if (fstat(fileno(trace->file), &info) != 0 || !S_ISREG(info.st_mode))
        return MCL_FAIL(MCL_ERROR_IO, "%s is not JSON, and an .atp trace must be an ordinary file",
                        trace->path);
    atp_trace *state = mcl_scope_alloc(trace->scope, 1, sizeof *state);
    if (!state)
        return CL_OUT_OF_HOST_MEMORY;
    trace->state = state;
    trace->next = next_record;
    FILE *second;
    rewind(trace->file);
    MCL_TRY(mcl_trace_open_file(trace, &second));
    MCL_TRY(mcl_atp_cursor_start(trace, trace->file, &state->calls));
    MCL_TRY(mcl_atp_cursor_start(trace, second, &state->times));
    MCL_TRY(mcl_atp_index(&state->calls, &state->thread));
    return describe(trace, state->thread);
}
