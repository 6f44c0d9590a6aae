/* A launch recorded whole, to replay any number of times. */
#ifndef MALICL_RECORDED_LAUNCH_H
#define MALICL_RECORDED_LAUNCH_H

#include "base.h"
#include "launch.h"
#include "range.h"

MCL_BEGIN_DECLS

/* Allocated by the library and read-only for callers. It holds a reference to every OpenCL object
 * in it. Buffers and images are held, not copied: a replay sees what is in them then. */
typedef struct mcl_recorded_launch {
    cl_command_queue queue;
    cl_kernel kernel;    /* its own kernel object, from the same program, with `args` set */
    const mcl_arg *args; /* copies, of the bytes behind mcl_arg_bytes too */
    size_t arg_count;
    mcl_launch_desc desc; /* as given, with a copy of the wait list */
    mcl_range range;      /* what `desc` comes to on this device */
    mcl_group_limits limits;
    mcl_scope *scope; /* private */
    void *reserved[4];
} mcl_recorded_launch;

/* Records what mcl_launch would enqueue, and enqueues nothing. OpenCL cannot read arguments back,
 * so `args` must hold them all. `kernel` is left as it was. `desc->event` and `desc->kernel_ms`
 * must be NULL: each replay has its own. `rt` owns the recording, which `desc->progress_user` must
 * outlive. */
cl_int mcl_recorded_launch_create(mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *desc,
                                  const mcl_arg *args, size_t arg_count,
                                  mcl_recorded_launch **launch);

typedef struct mcl_recorded_launch_replay_desc {
    const cl_event *wait_list; /* to wait for as well as the recorded events */
    cl_uint wait_count;
    cl_event *event;   /* optional: receives the launch's event, which the caller owns */
    double *kernel_ms; /* optional: wait, and store the device's run time */
    void *reserved[4];
} mcl_recorded_launch_replay_desc;

/* Enqueues the launch on its queue. Several threads may do so at once. `desc` may be NULL. */
cl_int mcl_recorded_launch_replay(const mcl_recorded_launch *launch,
                                  const mcl_recorded_launch_replay_desc *desc);

/* Releases it before its runtime does. Replays that are enqueued still run. Accepts NULL. */
void mcl_recorded_launch_destroy(mcl_recorded_launch *launch);

MCL_END_DECLS

#endif
