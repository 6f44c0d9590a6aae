/* A runtime is a device, a context and a queue. It also has a scope, which owns everything that you
 * create through the runtime. */
#ifndef MALICL_RUNTIME_H
#define MALICL_RUNTIME_H

#include "base.h"
#include "device.h"
#include "scope.h"
#include "timing.h"

MCL_BEGIN_DECLS

#define MCL_CACHE_DEFAULT_LIMIT ((size_t)128 << 20) /* bytes of compiled programs on disk */

/* A function of yours that receives what kernels print. The driver may call it on a thread of its
 * own. `text` need not end in NUL. `complete` is not 0 if the device has no more to print. */
typedef void(CL_CALLBACK *mcl_printf_fn)(const char *text, size_t length, size_t complete,
                                         void *user);

/* The options of mcl_runtime_create. */
typedef struct mcl_runtime_desc {
    const char *device; /* as for mcl_device_find; the default is MALICL_DEVICE, then the best */

    /* A Mali, such as "g610". Every routine then chooses its kernels as on that Mali, within what
     * the real device can do. The default is MALICL_CHOOSE_AS, and "" asks for none. */
    const char *choose_as;

    /* To use handles of your own, set any of these. The runtime retains them, so you keep your own
     * references. A queue brings its context and device with it. From a context alone, the runtime
     * picks the device that `device` names, or else the best. */
    cl_device_id device_id;
    cl_context context;
    cl_command_queue queue;

    bool no_profiling;     /* do not ask for profiling on a new queue: see mcl_runtime_clock */
    bool no_cache;         /* always compile from source, as MALICL_NO_CACHE=1 does */
    const char *cache_dir; /* default: MALICL_CACHE_DIR, or else the user's or the service's */

    /* These control printf in kernels. They apply on a device with cl_arm_printf, if the runtime
     * creates the context. Other drivers print to standard output by themselves. */
    mcl_printf_fn printf_callback; /* the default writes to standard output */
    void *printf_user;             /* must outlive the context */
    size_t printf_buffer_size;     /* in bytes; the default is the driver's */

    /* The most bytes to keep in the cache's folder. Past that, the least recently used programs are
     * deleted. The default is MALICL_CACHE_LIMIT_MB mebibytes, or else MCL_CACHE_DEFAULT_LIMIT. */
    size_t cache_limit;
} mcl_runtime_desc;

/* The library allocates this, and it is read-only for you. You may use its handles in any OpenCL
 * call. Several threads may use one runtime at once. */
typedef struct mcl_runtime {
    mcl_device_info device;
    cl_context context;
    cl_command_queue queue;
    mcl_scope *scope;
    const char *cache_dir;       /* NULL when compiled programs are not cached */
    const char *spare_cache_dir; /* for the programs that a read-only `cache_dir` lacks, or NULL */
    struct mcl_counters *counters; /* private */
    mcl_clock clock;               /* private: call mcl_runtime_clock */
    size_t cache_limit;            /* in bytes */
} mcl_runtime;

/* Where the host's time went, summed over a runtime and all that are nested in it. */
typedef struct mcl_runtime_totals {
    double compile_ms; /* building programs, or loading them from the cache */
    double map_ms;     /* mapping and unmapping, with any waits for earlier kernels */
    size_t programs_compiled, programs_from_cache;
} mcl_runtime_totals;

/* Creates a runtime that you own. `desc` may be NULL. Several threads may call this at once, even
 * as the process's first use of OpenCL. */
cl_int mcl_runtime_create(const mcl_runtime_desc *desc, mcl_runtime **rt);

/* Creates a runtime that shares the handles of `parent` and has a scope of its own. Use one for the
 * objects of one frame, or of one thread. It is destroyed with `parent`, unless you destroy it
 * earlier. */
cl_int mcl_runtime_nest(mcl_runtime *parent, mcl_runtime **rt);

/* Returns the clock that `kernel_ms` is measured on. It is the host's if the queue has no
 * profiling: because the driver refused it, as Mesa does on older Linux kernels, because you set
 * `no_profiling`, or because you adopted such a queue. */
mcl_clock mcl_runtime_clock(const mcl_runtime *rt);

/* Returns the totals since the outermost runtime was created. */
mcl_runtime_totals mcl_runtime_get_totals(const mcl_runtime *rt);

/* Unmaps and releases everything that was created through `rt`, newest first. If the runtime
 * created its queue, the call then waits for the queue to drain. `rt` may be NULL. The error
 * message is kept. */
void mcl_runtime_destroy(mcl_runtime *rt);

MCL_END_DECLS

#endif
