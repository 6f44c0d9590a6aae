/* The HSA lines of an .atp file. */
#include "atp.h"

#include <string.h>

static const struct memory_row {
    const char *name;
    unsigned char size_at, unit;
} memory_calls[] = {
    {"hsa_memory_allocate", 1, 1},   {"hsa_memory_register", 1, 1},
    {"hsa_memory_deregister", 1, 1}, {"hsa_amd_memory_pool_allocate", 1, 1},
    {"hsa_amd_memory_lock", 1, 1},   {"hsa_memory_copy", 2, 1},
    {"hsa_amd_memory_fill", 2, 4},   {"hsa_amd_interop_map_buffer", 4, 1},
};

/* Where things are in a kernel dispatch packet. */
enum {
    PACKET_SETUP = 1,
    PACKET_GROUP = 2,
    PACKET_GRID = 6,
    PACKET_GROUP_SEGMENT = 10,
    PACKET_ITEMS_READ = 11
};

/* Newer files put `parameter=` before each value. */
static char *value_of(char *argument) {
    const size_t size = strspn(argument, "abcdefghijklmnopqrstuvwxyz_0123456789");
    return size && argument[size] == '=' ? mcl_atp_trim(argument + size + 1) : argument;
}

/* {22} or {handle=22,name=gfx900}. One without a name goes by its handle. */
static cl_int read_agent(mcl_trace *trace, char *text, const char **name, uint64_t *handle) {
    char *named = strstr(text, ",name="), *close = strrchr(text, '}');
    if (*text != '{' || !close) {
        *name = "Unknown_Agent";
        return CL_SUCCESS;
    }
    *close = '\0';
    char *number = value_of(text + 1);
    *handle = mcl_atp_value(number);
    return mcl_atp_keep_name(trace, named && named < close ? named + strlen(",name=") : number,
                             name);
}

static cl_int read_copy(mcl_trace *trace, char **arguments, bool rectangle) {
    mcl_trace_transfer *transfer = &trace->record.transfer;
    uint64_t sizes[3] = {0, 1, 1};
    mcl_atp_list(arguments[4], sizes, 3);
    mcl_trace_set_transfer(&trace->record, sizes[0] * sizes[1] * sizes[2]);
    transfer->source = transfer->destination = "Unknown_Agent";
    if (!*arguments[rectangle ? 6 : 4])
        return CL_SUCCESS;
    if (!rectangle) {
        MCL_TRY(read_agent(trace, arguments[3], &transfer->source, &transfer->source_handle));
        return read_agent(trace, arguments[1], &transfer->destination,
                          &transfer->destination_handle);
    }
    transfer->source = transfer->destination = "Host";
    if (strcmp(arguments[6], "hsaHostToDevice") == 0)
        return read_agent(trace, arguments[5], &transfer->destination,
                          &transfer->destination_handle);
    return read_agent(trace, arguments[5], &transfer->source, &transfer->source_handle);
}

cl_int mcl_atp_hsa_call(mcl_trace *trace, mcl_atp_call *call) {
    mcl_trace_record *record = &trace->record;
    record->call.failed = strstr(call->result, "STATUS_ERROR");
    record->call.blocking = strstr(call->name, "_wait");
    MCL_TRY(mcl_atp_keep_name(trace, call->result, &record->call.result));
    for (size_t i = 0; i < call->count; i++)
        call->arguments[i] = value_of(call->arguments[i]);

    for (size_t i = 0; i < MCL_COUNT(memory_calls); i++)
        if (strcmp(call->name, memory_calls[i].name) == 0) {
            record->is_memory = true;
            record->memory.size =
                mcl_atp_value(call->arguments[memory_calls[i].size_at]) * memory_calls[i].unit;
        }
    const bool rectangle = strcmp(call->name, "hsa_amd_memory_async_copy_rect") == 0;
    if (rectangle || strcmp(call->name, "hsa_amd_memory_async_copy") == 0)
        return read_copy(trace, call->arguments, rectangle);
    return CL_SUCCESS;
}

cl_int mcl_atp_hsa_times(mcl_trace *trace, char *rest) {
    /* A lone number is left over from the profiler's own bookkeeping. */
    if (!trace->record.is_transfer || !strpbrk(rest, " \t"))
        return CL_SUCCESS;
    return mcl_atp_interval(&rest, &trace->record.command);
}

static cl_int read_packet(const char *text, mcl_trace_dispatch *dispatch) {
    uint64_t items[PACKET_ITEMS_READ];
    if (*text != '{' || mcl_atp_list(text, items, PACKET_ITEMS_READ) < PACKET_ITEMS_READ)
        return ATP_MALFORMED("expected a dispatch packet of 15 numbers in braces");
    dispatch->dimensions = items[PACKET_SETUP] & 3;
    dispatch->local_memory = items[PACKET_GROUP_SEGMENT];
    for (size_t i = 0; i < dispatch->dimensions; i++) {
        dispatch->local[i] = items[PACKET_GROUP + i];
        dispatch->global[i] = items[PACKET_GRID + i];
    }
    return CL_SUCCESS;
}

/* `[index] handle`. The handle is the GPU's index in decimal, or in old files the queue in hex. */
static cl_int read_queue(char *rest, mcl_trace_command *command) {
    const char *handle = mcl_atp_word(&rest);
    if (*rest) {
        MCL_TRY(mcl_atp_number(handle, "a queue's index", &command->queue_index));
        handle = mcl_atp_trim(rest);
    }
    if (handle[strspn(handle, "0123456789")] == '\0')
        return mcl_atp_number(handle, "a queue", &command->queue_handle);
    return mcl_atp_handle(handle, "a queue", &command->queue_handle);
}

cl_int mcl_atp_hsa_packet(mcl_trace *trace, char *line) {
    mcl_trace_record *record = &trace->record;
    char *packet = strstr(line, " HSA_PACKET_TYPE_");
    if (packet) {
        *packet++ = '\0';
        if (strcmp(mcl_atp_word(&packet), "HSA_PACKET_TYPE_KERNEL_DISPATCH") != 0)
            return CL_SUCCESS;
        uint64_t id;
        MCL_TRY(mcl_atp_number(mcl_atp_word(&packet), "a packet's id", &id));
        MCL_TRY(read_packet(packet, &record->dispatch));
    }
    record->api = MCL_TRACE_HSA;
    record->is_dispatch = true;
    MCL_TRY(mcl_atp_keep_name(trace, mcl_atp_word(&line), &record->dispatch.kernel_name));
    MCL_TRY(
        mcl_atp_handle(mcl_atp_word(&line), "a kernel object", &record->dispatch.kernel_handle));
    MCL_TRY(mcl_atp_interval(&line, &record->command));

    /* A long name touches the handle after it, and a long handle the index. */
    char *open = strrchr(line, '{'), *close = open ? strchr(open, '}') : NULL;
    if (!close)
        return ATP_MALFORMED("expected an agent's name, and its handle in braces");
    *open = *close = '\0';
    uint64_t handle;
    const char *name;
    MCL_TRY(mcl_atp_number(open + 1, "an agent's handle", &handle));
    MCL_TRY(mcl_atp_keep_name(trace, mcl_atp_trim(line), &name));
    MCL_TRY(mcl_atp_set_device(trace, name, handle));
    return read_queue(close + 1, &record->command);
}
