/* A device, a context and a queue, with a scope that owns what is created through them. */
#ifndef MALICL_RUNTIME_H
#define MALICL_RUNTIME_H

#include "base.h"
#include "device.h"
#include "scope.h"
#include "timing.h"

MCL_BEGIN_DECLS

/* Gets what kernels print, perhaps on a thread of the driver's. `text` need not end in NUL.
 * `complete` is not 0 if the device has no more. */
typedef void(CL_CALLBACK *mcl_printf_fn)(const char *text, size_t length, size_t complete,
                                         void *user);

typedef struct mcl_runtime_desc {
    const char *device; /* as for mcl_device_find; the default is MALICL_DEVICE, then the best */

    /* To adopt handles of your own, set any of these. They are retained, so you keep your
     * references. A queue implies its context and device; a context, its best device. */
    cl_device_id device_id;
    cl_context context;
    cl_command_queue queue;

    bool no_profiling;     /* do not ask for profiling on a new queue: see mcl_runtime_clock */
    bool no_cache;         /* always compile from source, as MALICL_NO_CACHE=1 does */
    const char *cache_dir; /* default: MALICL_CACHE_DIR, XDG_CACHE_HOME/malicl, ~/.cache/malicl */

    /* For printf in kernels, on a device with cl_arm_printf and in a context that the runtime
     * creates. Other drivers print to standard output by themselves. */
    mcl_printf_fn printf_callback; /* default: write to standard output */
    void *printf_user;             /* must outlive the context */
    size_t printf_buffer_size;     /* bytes; the default is the driver's */
    void *reserved[5];
} mcl_runtime_desc;

/* Allocated by the library and read-only for callers, who may use the handles in any OpenCL call.
 * Creating, mapping and releasing through one runtime are for one thread at a time. */
typedef struct mcl_runtime {
    mcl_device_info device;
    cl_context context;
    cl_command_queue queue;
    mcl_scope *scope;
    const char *cache_dir;         /* NULL when compiled programs are not cached */
    struct mcl_counters *counters; /* private */
    mcl_clock clock;               /* private: call mcl_runtime_clock */
    void *reserved[3];
} mcl_runtime;

/* Where host time went, over a runtime and all that are nested in it. */
typedef struct mcl_runtime_totals {
    double compile_ms; /* building programs, or loading them from the cache */
    double map_ms;     /* mapping and unmapping; a map also waits for the kernels before it */
    size_t programs_compiled, programs_from_cache;
    void *reserved[4];
} mcl_runtime_totals;

/* Makes a runtime that the caller owns. `desc` may be NULL. */
cl_int mcl_runtime_create(const mcl_runtime_desc *desc, mcl_runtime **rt);

/* Makes a runtime with the handles of `parent` and a scope of its own: for the objects of one
 * frame, say. It is destroyed with `parent`, unless you destroy it earlier. */
cl_int mcl_runtime_nest(mcl_runtime *parent, mcl_runtime **rt);

/* Returns the clock that `kernel_ms` is measured on. It is the host's if the queue has no
 * profiling: because the driver refused it, as Mesa does on older Linux kernels, because you set
 * `no_profiling`, or because you adopted such a queue. */
mcl_clock mcl_runtime_clock(const mcl_runtime *rt);

mcl_runtime_totals mcl_runtime_get_totals(const mcl_runtime *rt);

/* Unmaps and releases everything created through `rt`, newest first. If it created the queue, it
 * then waits for that to drain. Accepts NULL, and leaves the error message as it was. */
void mcl_runtime_destroy(mcl_runtime *rt);

MCL_END_DECLS

#endif
