/* Opens a trace, and hands it to the reader of its format. */
#include "formats.h"

#include <string.h>

/* A JSON trace is told by its first character, which is all that a pipe lets us put back. */
static cl_int start(mcl_trace *trace, const char *path) {
    MCL_TRY(mcl_trace_own_dict(trace, &trace->texts, 0));
    MCL_TRY(mcl_trace_own_dict(trace, &trace->devices, sizeof(mcl_trace_device)));
    MCL_TRY(mcl_trace_keep(trace, path, strlen(path), &trace->path));
    MCL_TRY(mcl_trace_open_file(trace, &trace->file));
    trace->info.program = "";

    uint64_t line = 1;
    int first;
    while ((first = getc(trace->file)) > 0 && strchr(" \t\r\n\xef\xbb\xbf", first))
        line += first == '\n';
    if (ferror(trace->file))
        return mcl_trace_read_failure(trace);
    if (first == EOF)
        return MCL_FAIL_AT(trace, line, MCL_ERROR_BAD_DATA, "the file is empty");
    ungetc(first, trace->file);
    return first == '{' || first == '[' ? mcl_trace_start_json(trace, line)
                                        : mcl_trace_start_atp(trace);
}

cl_int mcl_trace_open(mcl_scope *scope, const char *path, mcl_trace **trace) {
    mcl_scope *own;
    *trace = NULL;
    MCL_TRY(mcl_scope_create(scope, &own));
    mcl_trace *opened = mcl_scope_alloc(own, 1, sizeof *opened);
    if (opened)
        opened->scope = own;
    const cl_int status = opened ? start(opened, path) : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS)
        *trace = opened;
    else
        mcl_scope_destroy(own);
    return status;
}

void mcl_trace_close(mcl_trace *trace) {
    if (trace)
        mcl_scope_destroy(trace->scope);
}

static cl_int after_failure(mcl_trace *trace, bool *found) {
    (void)found;
    return MCL_FAIL(CL_INVALID_OPERATION, "%s cannot be read on after a failure", trace->path);
}

cl_int mcl_trace_next(mcl_trace *trace, const mcl_trace_record **record) {
    bool found = false;
    trace->record = mcl_trace_blank_record;
    const cl_int status = trace->next(trace, &found);
    if (status != CL_SUCCESS)
        trace->next = after_failure;
    *record = status == CL_SUCCESS && found ? &trace->record : NULL;
    return status;
}

const mcl_trace_info *mcl_trace_get_info(const mcl_trace *trace) {
    return &trace->info;
}
