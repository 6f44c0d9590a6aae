#include "reader.h"

#include <errno.h>
#include <string.h>

static const mcl_trace_device no_device = {.name = "", .platform_name = ""};
const mcl_trace_record mcl_trace_blank_record = {
    .device = &no_device,
    .call = {.name = "", .result = ""},
    .transfer = {.source = "", .destination = ""},
    .dispatch = {.kernel_name = "", .label = ""},
};

void mcl_trace_blame(const mcl_trace *trace, uint64_t line) {
    mcl_error_set("%s: line %llu: %s", trace->path, (unsigned long long)line, mcl_error_message());
}

cl_int mcl_trace_read_failure(const mcl_trace *trace) {
    return MCL_FAIL(MCL_ERROR_IO, "cannot read %s: %s", trace->path, strerror(errno));
}

static void close_file(void *file) {
    fclose(file);
}

cl_int mcl_trace_open_file(mcl_trace *trace, FILE **file) {
    *file = fopen(trace->path, "rbe");
    return *file ? mcl_scope_own(trace->scope, *file, close_file) : mcl_trace_read_failure(trace);
}

static void clear_dict(void *dict) {
    mcl_dict_clear(dict);
}

cl_int mcl_trace_own_dict(mcl_trace *trace, mcl_dict *dict, size_t value_size) {
    dict->value_size = value_size;
    return mcl_scope_own(trace->scope, dict, clear_dict);
}

cl_int mcl_trace_keep(mcl_trace *trace, const char *text, size_t size, const char **kept) {
    const void *entry = mcl_dict_get(&trace->texts, text, size);
    if (!entry)
        return MCL_FAIL_NO_MEMORY();
    *kept = mcl_dict_key(&trace->texts, entry);
    return CL_SUCCESS;
}

cl_int mcl_trace_device_for(mcl_trace *trace, const void *key, size_t size,
                            mcl_trace_device **device) {
    *device = mcl_dict_get(&trace->devices, key, size);
    if (!*device)
        return MCL_FAIL_NO_MEMORY();
    if (!(*device)->name)
        **device = no_device;
    return CL_SUCCESS;
}

void mcl_trace_set_status(mcl_trace_record *record, cl_int status) {
    record->call.status = status;
    record->call.failed = status != CL_SUCCESS;
    record->call.result = mcl_error_name(status);
}

void mcl_trace_set_transfer(mcl_trace_record *record, uint64_t bytes) {
    record->is_transfer = record->is_memory = true;
    record->transfer.bytes = record->memory.size = bytes;
}

const char *mcl_trace_scan(const char *text, unsigned base, uint64_t *value) {
    const char *at = text;
    uint64_t sum = 0;
    for (;; at++) {
        unsigned digit = (unsigned)(*at - '0');
        if (digit > 9)
            digit = *at >= 'A' ? (unsigned)((*at | ' ') - 'a') + 10 : base;
        if (digit >= base)
            break;
        if (__builtin_mul_overflow(sum, base, &sum) || __builtin_add_overflow(sum, digit, &sum))
            return NULL;
    }
    *value = sum;
    return at == text ? NULL : at;
}

const char *mcl_trace_get_header(const mcl_trace *trace, const char *key) {
    char *const *value = mcl_dict_find(&trace->header, key, strlen(key));
    return value ? *value : NULL;
}
