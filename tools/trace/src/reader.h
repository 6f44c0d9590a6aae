/* What the readers of the two formats share. */
#ifndef MALICL_TRACE_READER_H
#define MALICL_TRACE_READER_H

#include "dict.h"

#include <malicl/error.h>
#include <malicl/scope.h>
#include <malicl/trace.h>

#include <stdio.h>

#define MCL_FAIL_NO_MEMORY() MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of memory")

struct mcl_trace {
    mcl_scope *scope; /* owns all of this */
    const char *path;
    FILE *file;
    mcl_trace_info info;
    mcl_trace_record record; /* blank when `next` is called */
    mcl_dict texts, devices, header;

    /* The format's own. */
    cl_int (*next)(mcl_trace *trace, bool *found);
    void *state;
};

extern const mcl_trace_record mcl_trace_blank_record;

/* Yields `status`, with a message that starts with the file and the line. */
#define MCL_FAIL_AT(trace, line, status, ...)                                                      \
    (mcl_error_set(__VA_ARGS__), mcl_trace_blame(trace, line), (cl_int)(status))
void mcl_trace_blame(const mcl_trace *trace, uint64_t line);

/* Opens the file once more, for the trace to close. */
cl_int mcl_trace_open_file(mcl_trace *trace, FILE **file);
cl_int mcl_trace_read_failure(const mcl_trace *trace);

/* Has the trace clear a table of the format's when it is closed. */
cl_int mcl_trace_own_dict(mcl_trace *trace, mcl_dict *dict, size_t value_size);

/* A copy that lasts as long as the trace. Equal texts share one. */
cl_int mcl_trace_keep(mcl_trace *trace, const char *text, size_t size, const char **kept);

/* The device with this `key`, which is blank the first time. */
cl_int mcl_trace_device_for(mcl_trace *trace, const void *key, size_t size,
                            mcl_trace_device **device);

/* Sets the record's `status`, `failed` and `result`. */
void mcl_trace_set_status(mcl_trace_record *record, cl_int status);

/* Marks the record as a transfer, and so as a memory operation. */
void mcl_trace_set_transfer(mcl_trace_record *record, uint64_t bytes);

/* Reads the digits at the start of `text`. Returns their end: NULL for none, or on overflow. */
const char *mcl_trace_scan(const char *text, unsigned base, uint64_t *value);

#endif
