/* The OpenCL lines of an .atp file. */
#include "atp.h"

#include <string.h>

enum {
    DEVICE_NAME_WIDTH = 30
};

/* Positions of arguments, from 0. Position 0 is the queue, and stands for "it has none". */
static const struct transfer_row {
    const char *name, *source, *destination;
    unsigned char source_at, destination_at, blocking_at, size_at;
} transfers[] = {
    {"clEnqueueReadBuffer", "buffer", "host", 1, 5, 2, 4},
    {"clEnqueueWriteBuffer", "host", "buffer", 5, 1, 2, 4},
    {"clEnqueueMapBuffer", "buffer", "host", 1, 0, 2, 5},
    {"clEnqueueUnmapMemObject", "host", "buffer", 2, 1, 0, 0},
    {"clEnqueueCopyBuffer", "buffer", "buffer", 1, 2, 0, 5},
    {"clEnqueueFillBuffer", "pattern", "buffer", 0, 1, 0, 5},
    {"clEnqueueReadBufferRect", "buffer", "host", 1, 10, 2, 5},
    {"clEnqueueWriteBufferRect", "host", "buffer", 10, 1, 2, 5},
    {"clEnqueueCopyBufferRect", "buffer", "buffer", 1, 2, 0, 5},
    {"clEnqueueReadImage", "image", "host", 1, 7, 2, 0},
    {"clEnqueueWriteImage", "host", "image", 7, 1, 2, 0},
    {"clEnqueueMapImage", "image", "host", 1, 0, 2, 0},
    {"clEnqueueCopyImage", "image", "image", 1, 2, 0, 0},
    {"clEnqueueFillImage", "pattern", "image", 0, 1, 0, 0},
    {"clEnqueueCopyImageToBuffer", "image", "buffer", 1, 2, 0, 0},
    {"clEnqueueCopyBufferToImage", "buffer", "image", 1, 2, 0, 0},
    {"clEnqueueSVMMemcpy", "svm", "svm", 3, 2, 1, 4},
    {"clEnqueueSVMMemFill", "pattern", "svm", 0, 1, 0, 4},
    {"clEnqueueSVMMap", "svm", "host", 3, 3, 1, 4},
    {"clEnqueueSVMUnmap", "host", "svm", 1, 1, 0, 0},
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static uint64_t value_at(const mcl_atp_call *call, size_t position) {
    return position ? mcl_atp_value(call->arguments[position]) : 0;
}

static void read_transfer(mcl_trace_record *record, const mcl_atp_call *call) {
    for (const struct transfer_row *row = transfers; row < transfers + MCL_COUNT(transfers);
         row++) {
        if (strcmp(call->name, row->name) != 0)
            continue;
        uint64_t sizes[3] = {0, 1, 1}; /* one number, or a region */
        if (row->size_at)
            mcl_atp_list(call->arguments[row->size_at], sizes, 3);
        mcl_trace_set_transfer(record, sizes[0] * sizes[1] * sizes[2]);
        record->transfer.source = row->source;
        record->transfer.destination = row->destination;
        record->transfer.source_handle = value_at(call, row->source_at);
        record->transfer.destination_handle = value_at(call, row->destination_at);
        record->call.blocking = strcmp(call->arguments[row->blocking_at], "CL_TRUE") == 0;
        return;
    }
}

static void read_enqueue(mcl_trace_record *record, const mcl_atp_call *call, bool is_map) {
    mcl_trace_dispatch *dispatch = &record->dispatch;
    const size_t after_event = is_map ? 2 : 1;
    record->command.queue_handle = record->call.object;
    if (call->count > after_event && strcmp(call->name, "clEnqueueWaitForEvents") != 0)
        record->call.created = value_at(call, call->count - after_event);

    if (strcmp(call->name, "clEnqueueNDRangeKernel") == 0) {
        dispatch->dimensions = (cl_uint)mcl_atp_list(call->arguments[4], dispatch->global, 3);
        mcl_atp_list(call->arguments[5], dispatch->local, 3);
    } else if (strcmp(call->name, "clEnqueueTask") == 0) {
        dispatch->global[0] = dispatch->local[0] = dispatch->dimensions = 1;
    } else {
        read_transfer(record, call);
        if (is_map)
            record->transfer.destination_handle = mcl_atp_value(call->result);
        return;
    }
    record->is_dispatch = true;
    dispatch->kernel_handle = value_at(call, 1);
}

static cl_mem_flags read_flags(const char *text) {
#define FLAG(name)                                                                                 \
    { #name, name }
    static const struct {
        const char *name;
        cl_mem_flags bit;
    } names[] = {
        FLAG(CL_MEM_READ_WRITE),      FLAG(CL_MEM_WRITE_ONLY),
        FLAG(CL_MEM_READ_ONLY),       FLAG(CL_MEM_USE_HOST_PTR),
        FLAG(CL_MEM_ALLOC_HOST_PTR),  FLAG(CL_MEM_COPY_HOST_PTR),
        FLAG(CL_MEM_HOST_WRITE_ONLY), FLAG(CL_MEM_HOST_READ_ONLY),
        FLAG(CL_MEM_HOST_NO_ACCESS),  FLAG(CL_MEM_SVM_FINE_GRAIN_BUFFER),
        FLAG(CL_MEM_SVM_ATOMICS),
    };
    cl_mem_flags flags = mcl_atp_value(text);
    for (size_t i = 0; i < MCL_COUNT(names); i++)
        flags |= strstr(text, names[i].name) ? names[i].bit : 0;
    return flags;
}

static void read_allocation(mcl_trace_record *record, const mcl_atp_call *call) {
    const char *name = call->name;
    uint64_t region[2] = {0, 0};
    if (strcmp(name, "clCreateBuffer") == 0 || strcmp(name, "clSVMAlloc") == 0) {
        record->memory.size = value_at(call, 2);
    } else if (strcmp(name, "clCreateSubBuffer") == 0) {
        mcl_atp_list(call->arguments[3], region, 2);
        record->memory.size = region[1];
    } else if (strcmp(name, "clCreatePipe") == 0) {
        record->memory.size = value_at(call, 2) * value_at(call, 3);
    } else if (!starts_with(name, "clCreateImage")) {
        return;
    }
    record->is_memory = true;
    record->memory.flags = read_flags(call->arguments[1]);
}

/* `text` is an error's name or number, perhaps in brackets. False if it is neither. */
static bool read_status(const char *text, cl_int *status) {
    text += *text == '[';
    *status = CL_SUCCESS;
    if (*text == '-') {
        *status = -(cl_int)(mcl_atp_value(text + 1) & INT32_MAX);
        return true;
    }
    const size_t size = strcspn(text, "]");
    for (cl_int known = 0; starts_with(text, "CL_") && known >= -1100; known--) {
        const char *name = mcl_error_name(known);
        if (strlen(name) == size && strncmp(name, text, size) == 0) {
            *status = known;
            return true;
        }
        known = known == -99 ? -999 : known; /* from the core's errors to the extensions' */
    }
    return false;
}

static cl_int read_result(mcl_trace *trace, const mcl_atp_call *call, bool returns_handle) {
    mcl_trace_call *out = &trace->record.call;
    const char *last = call->arguments[call->count ? call->count - 1 : 0];
    cl_int status;
    if (read_status(returns_handle ? last : call->result, &status)) {
        mcl_trace_set_status(&trace->record, status);
        return CL_SUCCESS;
    }
    /* An error that has no name here, or a handle for which the program took no status. */
    out->failed =
        returns_handle ? strcmp(call->result, "NULL") == 0 : starts_with(call->result, "CL_");
    if (out->failed)
        return mcl_atp_keep_name(trace, call->result, &out->result);
    mcl_trace_set_status(&trace->record, CL_SUCCESS);
    return CL_SUCCESS;
}

cl_int mcl_atp_opencl_call(mcl_trace *trace, mcl_atp_call *call) {
    mcl_trace_record *record = &trace->record;
    const char *name = call->name;
    const bool is_map = starts_with(name, "clEnqueueMap");
    const bool creates = (starts_with(name, "clCreate") && !starts_with(name, "clCreateSubDev") &&
                          strcmp(name, "clCreateKernelsInProgram") != 0) ||
                         strcmp(name, "clSVMAlloc") == 0 || strcmp(name, "clLinkProgram") == 0 ||
                         strcmp(name, "clCloneKernel") == 0;
    MCL_TRY(read_result(trace, call, creates || is_map));
    const char *object = call->arguments[strcmp(name, "clSVMFree") == 0];
    record->call.object = starts_with(object, "0x") ? mcl_atp_value(object) : 0;
    record->call.blocking = strcmp(name, "clFinish") == 0 || strcmp(name, "clWaitForEvents") == 0;
    if (record->call.failed)
        return CL_SUCCESS;
    if (creates) {
        record->call.created = mcl_atp_value(call->result);
        read_allocation(record, call);
    } else if (starts_with(name, "clEnqueue")) {
        read_enqueue(record, call, is_map);
    }
    return CL_SUCCESS;
}

/* Reads `device handle name {global} {local}` from the right, since a long device name touches the
 * handle. Leaves the device's name in `tail`. */
static cl_int read_kernel_tail(mcl_trace *trace, char *tail) {
    mcl_trace_dispatch *dispatch = &trace->record.dispatch;
    uint64_t *lists[] = {dispatch->local, dispatch->global};
    for (size_t i = 0; i < MCL_COUNT(lists); i++) {
        char *list = strrchr(tail, '{');
        if (!list || !strchr(list, '}'))
            return ATP_MALFORMED("expected a kernel's global and local sizes, as in {64,64} {8,8}");
        memset(lists[i], 0, sizeof dispatch->local);
        dispatch->dimensions = (cl_uint)mcl_atp_list(list, lists[i], 3);
        *list = '\0';
    }
    char *name = strrchr(mcl_atp_trim(tail), ' ');
    if (!name || dispatch->dimensions == 0)
        return ATP_MALFORMED("expected a kernel's handle, name and global size");
    *name++ = '\0';
    char *handle = NULL;
    for (char *at = mcl_atp_trim(tail); (at = strstr(at, "0x")); at++)
        handle = at;
    if (!handle)
        return ATP_MALFORMED("expected a kernel's handle");
    MCL_TRY(mcl_atp_handle(handle, "a kernel's handle", &dispatch->kernel_handle));
    *handle = '\0';
    trace->record.is_dispatch = true;
    return mcl_atp_keep_name(trace, name, &dispatch->kernel_name);
}

/* Reads `device [bytes]`, of which the first may be empty or touch the second. Leaves the device's
 * name in `tail`. */
static cl_int read_transfer_tail(mcl_trace_record *record, char *tail) {
    char *rest = tail, known[24];
    const size_t size = strlen(mcl_atp_word(&rest));
    size_t digits = size;
    while (digits > 0 && tail[digits - 1] >= '0' && tail[digits - 1] <= '9')
        digits--;
    const size_t known_size =
        (size_t)snprintf(known, sizeof known, "%llu", (unsigned long long)record->transfer.bytes);
    uint64_t bytes = record->transfer.bytes;
    if (*rest) {
        MCL_TRY(mcl_atp_number(rest, "a count of bytes", &bytes));
    } else if (bytes && size >= DEVICE_NAME_WIDTH + known_size &&
               strcmp(tail + size - known_size, known) == 0) {
        tail[size - known_size] = '\0';
    } else if (digits < size && (digits == 0 || size > DEVICE_NAME_WIDTH) &&
               !strstr(record->call.name, "Unmap")) {
        digits = digits ? mcl_size_max(digits, DEVICE_NAME_WIDTH) : 0;
        MCL_TRY(mcl_atp_number(tail + digits, "a count of bytes", &bytes));
        tail[digits] = '\0';
    }
    /* The writer keeps this size in 32 bits, and the call's argument whole. */
    if (bytes != (uint32_t)record->transfer.bytes || bytes == 0)
        mcl_trace_set_transfer(record, bytes ? bytes : record->transfer.bytes);
    return CL_SUCCESS;
}

cl_int mcl_atp_opencl_times(mcl_trace *trace, char *rest) {
    mcl_trace_record *record = &trace->record;
    mcl_trace_command *command = &record->command;
    uint64_t type, unused;
    if (!*rest)
        return CL_SUCCESS;
    MCL_TRY(mcl_atp_number(mcl_atp_word(&rest), "a command type", &type));
    mcl_atp_word(&rest);
    MCL_TRY(mcl_atp_number(mcl_atp_word(&rest), "a queued time", &command->queued_ns));
    MCL_TRY(mcl_atp_number(mcl_atp_word(&rest), "a submitted time", &command->submitted_ns));
    MCL_TRY(mcl_atp_interval(&rest, command));
    MCL_TRY(mcl_atp_number(mcl_atp_word(&rest), "a queue's number", &command->queue_index));
    MCL_TRY(mcl_atp_handle(mcl_atp_word(&rest), "a queue's handle", &command->queue_handle));
    MCL_TRY(mcl_atp_number(mcl_atp_word(&rest), "a context's number", &unused));
    MCL_TRY(mcl_atp_handle(mcl_atp_word(&rest), "a context's handle", &unused));

    if (type == CL_COMMAND_NDRANGE_KERNEL || type == CL_COMMAND_TASK)
        MCL_TRY(read_kernel_tail(trace, rest));
    else if (record->is_transfer)
        MCL_TRY(read_transfer_tail(record, rest));
    const char *device;
    MCL_TRY(mcl_atp_keep_name(trace, mcl_atp_word(&rest), &device));
    return mcl_atp_set_device(trace, device, 0);
}
