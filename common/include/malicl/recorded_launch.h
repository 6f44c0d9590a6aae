/* A recorded launch holds a kernel, its arguments and its sizes, and can be replayed any number of
 * times. */
#ifndef MALICL_RECORDED_LAUNCH_H
#define MALICL_RECORDED_LAUNCH_H

#include "base.h"
#include "launch.h"
#include "range.h"

MCL_BEGIN_DECLS

/* The library allocates this, and it is read-only for you. It holds a reference to every OpenCL
 * object in it. The contents of buffers and images are not copied, so a replay sees what they hold
 * at that time. */
typedef struct mcl_recorded_launch {
    cl_command_queue queue;
    cl_kernel kernel;    /* its own kernel object, from the same program, with `args` set */
    const mcl_arg *args; /* copies of the arguments, with the bytes of mcl_arg_bytes */
    size_t arg_count;
    mcl_launch_desc desc; /* as given, with a copy of the wait list */
    mcl_range range;      /* what `desc` comes to on this device */
    mcl_group_limits limits;
    mcl_scope *scope; /* private */
} mcl_recorded_launch;

/* Records what mcl_launch would enqueue, and enqueues nothing. `rt` owns the recording.
 *
 * OpenCL cannot read a kernel's arguments back, so `args` must hold all of them. `kernel` itself is
 * not changed. `desc->event` and `desc->kernel_ms` must be NULL, because each replay has its own.
 * Whatever `desc->progress_user` points to must outlive the recording. */
cl_int mcl_recorded_launch_create(mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *desc,
                                  const mcl_arg *args, size_t arg_count,
                                  mcl_recorded_launch **launch);

/* What differs from one replay to the next. */
typedef struct mcl_recorded_launch_replay_desc {
    const cl_event *wait_list; /* events to wait for, besides the recorded ones */
    cl_uint wait_count;
    cl_event *event;   /* optional: receives the launch's event, which you must release */
    double *kernel_ms; /* optional: as in mcl_launch_desc */
} mcl_recorded_launch_replay_desc;

/* Enqueues the launch on its queue. Several threads may do so at once. `desc` may be NULL. */
cl_int mcl_recorded_launch_replay(const mcl_recorded_launch *launch,
                                  const mcl_recorded_launch_replay_desc *desc);

/* Releases the recording before its runtime does. Replays that are already enqueued still run.
 * `launch` may be NULL. */
void mcl_recorded_launch_destroy(mcl_recorded_launch *launch);

MCL_END_DECLS

#endif
