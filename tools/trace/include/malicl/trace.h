/* Reads a trace one record at a time. The trace can be the JSON that `malicl trace` writes, or one
 * of AMD's .atp files, for OpenCL or HSA.
 *
 *     const mcl_trace_record *record;
 *     while ((status = mcl_trace_next(trace, &record)) == CL_SUCCESS && record)
 *         if (record->is_dispatch)
 *             puts(record->dispatch.kernel_name);
 *
 * Times are nanoseconds on the host's clock, from an arbitrary origin. If the trace does not give a
 * value, a number is 0 and a text is "", never NULL. Texts and devices belong to the trace, and
 * stay valid until it is closed. */
#ifndef MALICL_TRACE_H
#define MALICL_TRACE_H

#include <malicl/base.h>
#include <malicl/error.h>
#include <malicl/scope.h>

MCL_BEGIN_DECLS

/* A file that passes one of these limits fails with MCL_ERROR_TOO_LARGE. There is no limit on the
 * size of a file or on its number of records. */
#define MCL_TRACE_MAX_LINE (16 << 20) /* bytes in a line of an .atp file */
#define MCL_TRACE_MAX_TEXT (1 << 16)  /* bytes in a name, or in any JSON string */

typedef struct mcl_trace mcl_trace; /* an open file */

/* The kinds of file that the reader takes. */
typedef enum mcl_trace_format {
    MCL_TRACE_JSON,
    MCL_TRACE_ATP
} mcl_trace_format;

/* The interface that the traced program called. */
typedef enum mcl_trace_api {
    MCL_TRACE_OPENCL,
    MCL_TRACE_HSA
} mcl_trace_api;

/* A device that the program used. An .atp file gives only its name, and for HSA its handle. */
typedef struct mcl_trace_device {
    const char *name;
    uint64_t handle;
    cl_device_type type;
    cl_uint compute_units;
    bool unified_memory, dedicated_local_memory;
    const char *platform_name;
} mcl_trace_device;

/* One call that the program made, as the host saw it. */
typedef struct mcl_trace_call {
    const char *name; /* the function, such as "clFinish" or "hsa_memory_allocate" */
    uint64_t thread;
    uint64_t started_ns, ended_ns;
    const char *result; /* "CL_SUCCESS", an error's name, or what an HSA call returned */
    cl_int status;      /* the OpenCL status, or that of the command if the command failed later */
    bool failed;
    bool blocking;    /* the call waited for the device, as clFinish and a blocking read do */
    uint64_t object;  /* the handle that the call acted on */
    uint64_t created; /* the handle that the call made; for an enqueue, the program's event */
    uint64_t digest;  /* equal for two builds with the same source, options and devices */
} mcl_trace_call;

/* The memory that a call allocates or moves. */
typedef struct mcl_trace_memory {
    uint64_t size;      /* the bytes that were allocated, or that a transfer moved */
    cl_mem_flags flags; /* the flags of an OpenCL allocation */
    union {
        uint64_t parent; /* for a sub-buffer or an image over a buffer, that buffer's handle */
    };
} mcl_trace_memory;

/* In OpenCL, the source and the destination are each "host", "buffer", "image", "svm" or "pattern".
 * In HSA they are the names of agents. */
typedef struct mcl_trace_transfer {
    uint64_t bytes;
    const char *source, *destination;
    uint64_t source_handle, destination_handle;
} mcl_trace_transfer;

/* One launch of a kernel. */
typedef struct mcl_trace_dispatch {
    const char *kernel_name;
    const char *label; /* from mcl_kernel_set_label, such as the name of a network's layer */
    uint64_t kernel_handle;
    cl_uint dimensions;
    uint64_t global[3];      /* work-items, or HSA's grid size; unused dimensions are 0 */
    uint64_t local[3];       /* the work-group size; all three are 0 if the driver chose it */
    uint64_t local_memory;   /* the bytes of local memory in each work-group */
    uint64_t group_multiple; /* the work-group multiple that the driver prefers */
} mcl_trace_dispatch;

/* Where and when a transfer or a dispatch ran. If the command was not timed, `ended_ns` is 0. An
 * HSA command has only `started_ns` and `ended_ns`. */
typedef struct mcl_trace_command {
    uint64_t queue_index, queue_handle;
    uint64_t queued_ns, submitted_ns, started_ns, ended_ns;
    bool no_profiling; /* the driver refused to time the commands of this queue */
} mcl_trace_command;

/* The flags say which members are filled in, and a record can have several. An OpenCL launch is a
 * call and a dispatch, while an HSA dispatch is not a call. Every transfer is also a call and a
 * memory operation. */
typedef struct mcl_trace_record {
    mcl_trace_api api;
    bool is_call, is_memory, is_transfer, is_dispatch;
    uint64_t process; /* the process id, plus 2^32 for each earlier trace in a joined file */
    const mcl_trace_device *device; /* the device of a command or an allocation; never NULL */
    mcl_trace_call call;
    mcl_trace_memory memory;
    mcl_trace_transfer transfer;
    mcl_trace_dispatch dispatch;
    mcl_trace_command command;
    bool is_import; /* the call made an object over memory from outside OpenCL, such as a dma_buf */
} mcl_trace_record;

/* Facts about the whole trace. For JSON they are final only after the last record has been read. */
typedef struct mcl_trace_info {
    mcl_trace_format format;
    const char *program;   /* the command, with its arguments */
    bool complete;         /* no process was killed, and the trace is neither cut nor filtered */
    int signal;            /* the signal that ended the command, or 0 */
    size_t lost_processes; /* processes that the command started, and that were not seen to exit */
    size_t trace_count;    /* more than 1 if several traces were joined into the file */
} mcl_trace_info;

/* Opens a trace, and tells its format from its contents. `scope` owns the trace. If `scope` is
 * NULL, the caller owns it. A JSON trace may come through a pipe, but an .atp file may not. */
cl_int mcl_trace_open(mcl_scope *scope, const char *path, mcl_trace **trace);

/* Releases a trace before its scope does. `trace` may be NULL. */
void mcl_trace_close(mcl_trace *trace);

/* Reads the next record, which stays valid until the next call. At the end `*record` is NULL.
 * If the file is malformed, this function or mcl_trace_open fails with MCL_ERROR_BAD_DATA, and the
 * message gives the line. A JSON trace that was cut short ends early and is not `complete`.
 *
 * The calls of each thread come in order, with one exception. In a JSON trace, an enqueue comes
 * when its command was seen to end, which is at the latest before the clFinish that waited. */
cl_int mcl_trace_next(mcl_trace *trace, const mcl_trace_record **record);

/* Returns the facts about the trace, which owns them. */
const mcl_trace_info *mcl_trace_get_info(const mcl_trace *trace);

/* Returns a value from the header of an .atp file, or NULL if the key is absent. If the key is
 * repeated, its values are joined by line feeds. */
const char *mcl_trace_get_header(const mcl_trace *trace, const char *key);

MCL_END_DECLS

#endif
