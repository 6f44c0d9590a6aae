/* Reading traces, a record at a time: those of `malicl trace`, and AMD's .atp (OpenCL and HSA).
 *
 *     const mcl_trace_record *record;
 *     while ((status = mcl_trace_next(trace, &record)) == CL_SUCCESS && record)
 *         if (record->is_dispatch)
 *             puts(record->dispatch.kernel_name);
 *
 * Times are nanoseconds on the host's clock, from an arbitrary origin. What a trace does not say is
 * 0 or "": no text is NULL. Texts and devices belong to the trace, and last until it is closed. */
#ifndef MALICL_TRACE_H
#define MALICL_TRACE_H

#include <malicl/base.h>
#include <malicl/error.h>
#include <malicl/scope.h>

MCL_BEGIN_DECLS

/* Past these a file is MCL_ERROR_TOO_LARGE. Its size and its number of records have no limit. */
#define MCL_TRACE_MAX_LINE (16 << 20) /* bytes in a line of an .atp file */
#define MCL_TRACE_MAX_TEXT (1 << 16)  /* bytes in a name, or in any JSON string */

typedef struct mcl_trace mcl_trace;

typedef enum mcl_trace_format {
    MCL_TRACE_JSON,
    MCL_TRACE_ATP
} mcl_trace_format;

typedef enum mcl_trace_api {
    MCL_TRACE_OPENCL,
    MCL_TRACE_HSA
} mcl_trace_api;

/* An .atp file gives only the name, and for HSA the handle. */
typedef struct mcl_trace_device {
    const char *name;
    uint64_t handle;
    cl_device_type type;
    cl_uint compute_units;
    bool unified_memory, dedicated_local_memory;
    void *reserved[8];
} mcl_trace_device;

typedef struct mcl_trace_call {
    const char *name; /* the call's type: "clFinish", "hsa_memory_allocate" */
    uint64_t thread;
    uint64_t started_ns, ended_ns;
    const char *result; /* "CL_SUCCESS", an error's name, or what an HSA call returned */
    cl_int status;      /* OpenCL's; of the command, if that failed after it was enqueued */
    bool failed;
    bool blocking;    /* it waited for the device: clFinish, or a blocking read, say */
    uint64_t object;  /* the handle that it acted on */
    uint64_t created; /* the handle that it made; for an enqueue, the program's event */
    uint64_t digest;  /* of a build from source: equal for equal source, options and devices */
    void *reserved[4];
} mcl_trace_call;

typedef struct mcl_trace_memory {
    uint64_t size;      /* bytes allocated, or moved by a transfer */
    cl_mem_flags flags; /* of an OpenCL allocation */
    void *reserved[2];
} mcl_trace_memory;

/* In OpenCL an end is "host", "buffer", "image", "svm" or "pattern". In HSA it is an agent. */
typedef struct mcl_trace_transfer {
    uint64_t bytes;
    const char *source, *destination;
    uint64_t source_handle, destination_handle;
    void *reserved[2];
} mcl_trace_transfer;

typedef struct mcl_trace_dispatch {
    const char *kernel_name;
    uint64_t kernel_handle;
    cl_uint dimensions;
    uint64_t global[3];      /* work-items: HSA's grid size. 0 past `dimensions` */
    uint64_t local[3];       /* the work-group size; all 0 if the driver chose it */
    uint64_t local_memory;   /* bytes for each work-group */
    uint64_t group_multiple; /* the work-group multiple that the driver prefers */
    void *reserved[4];
} mcl_trace_dispatch;

/* Where and when a transfer or a dispatch ran. HSA has only the last two times. */
typedef struct mcl_trace_command {
    uint64_t queue_index, queue_handle;
    uint64_t queued_ns, submitted_ns, started_ns, ended_ns; /* ended_ns is 0 if it was not timed */
    void *reserved[4];
} mcl_trace_command;

/* A record can be of several kinds. An OpenCL launch is a call and a dispatch; an HSA dispatch is
 * not a call. Every transfer is also a call and a memory operation. */
typedef struct mcl_trace_record {
    mcl_trace_api api;
    bool is_call, is_memory, is_transfer, is_dispatch;
    uint64_t process;
    const mcl_trace_device *device; /* of a command or an allocation; never NULL */
    mcl_trace_call call;
    mcl_trace_memory memory;
    mcl_trace_transfer transfer;
    mcl_trace_dispatch dispatch;
    mcl_trace_command command;
    void *reserved[8];
} mcl_trace_record;

/* For a JSON trace this is only whole once the last record has been read. */
typedef struct mcl_trace_info {
    mcl_trace_format format;
    const char *program; /* with its arguments */
    bool complete; /* no signal ended the program, and the trace is neither cut nor filtered */
    int signal;    /* the one that ended it, if any */
    void *reserved[8];
} mcl_trace_info;

/* Opens a trace, telling its format from its contents. `scope` owns it, or the caller if that is
 * NULL. An .atp file is read at two places at once, so it cannot be a pipe. */
cl_int mcl_trace_open(mcl_scope *scope, const char *path, mcl_trace **trace);

/* Releases a trace before its scope does. Accepts NULL. */
void mcl_trace_close(mcl_trace *trace);

/* `*record` is valid until the next call, and NULL at the end. A malformed file is
 * MCL_ERROR_BAD_DATA, here or on opening, and the message has the line's number. A JSON trace that
 * is cut short simply ends, and is not `complete`.
 *
 * A thread's calls come in order, except that in a JSON trace an enqueue comes when its command was
 * seen to end: before the clFinish that waited for it, at the latest. */
cl_int mcl_trace_next(mcl_trace *trace, const mcl_trace_record **record);

/* The trace owns it. */
const mcl_trace_info *mcl_trace_get_info(const mcl_trace *trace);

/* A value from an .atp file's header, or NULL. Those of a repeated key are joined by line feeds. */
const char *mcl_trace_get_header(const mcl_trace *trace, const char *key);

MCL_END_DECLS

#endif
