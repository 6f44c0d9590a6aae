/* A deferred launch stays on the host until the user events in its wait list have completed. The
 * library then dispatches it, which means that it enqueues the kernel. Only the `_wait` and
 * `_profile` functions ever block.
 *
 * The launch takes its place in the queue when it is dispatched, not when it is created. Commands
 * that you enqueue while it is held run before it. If one event releases several launches, they are
 * dispatched in the order of their creation.
 *
 * The first deferred launch starts one background thread, which watches all of them. Any thread
 * may call these functions. */
#ifndef MALICL_DEFERRED_LAUNCH_H
#define MALICL_DEFERRED_LAUNCH_H

#include "base.h"
#include "recorded_launch.h"
#include "timing.h"

MCL_BEGIN_DECLS

typedef struct mcl_deferred_launch mcl_deferred_launch; /* a launch, held or dispatched */

/* Records a launch as mcl_recorded_launch_create does, and holds it. `rt` owns the launch.
 *
 * It is dispatched exactly once, when the last user event of its wait list completes. If none is
 * pending, this call dispatches it. The other events in the list are passed to the driver. If any
 * event in the list fails, the launch fails without running. `slice_ms` and `progress` are refused,
 * because they would block. */
cl_int mcl_deferred_launch_create(mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *desc,
                                  const mcl_arg *args, size_t arg_count,
                                  mcl_deferred_launch **launch);

/* Returns a user event that completes after the kernel, or fails if the launch fails. The launch
 * owns the event, so retain it if you need it for longer.
 *
 * Other deferred launches, and commands on other queues, may wait for this event. While the launch
 * is held, a command on the SAME in-order queue that waited for it would stand ahead of the launch,
 * and neither could run. The library's own calls refuse that, but OpenCL's calls do not. */
cl_event mcl_deferred_launch_event(const mcl_deferred_launch *launch);

/* Tells the launch that an event of its wait list has ended. You need not call this, but it makes
 * the order certain: if that was the last user event, the launch has been dispatched or has failed
 * by the time this returns. If the event has not ended, or is not in the list, the call returns
 * CL_INVALID_EVENT. */
cl_int mcl_deferred_launch_notify(mcl_deferred_launch *launch, cl_event event);

/* Returns true if the launch has been dispatched. */
bool mcl_deferred_launch_dispatched(const mcl_deferred_launch *launch);

/* Waits until the kernel has run. If the launch failed, the call returns the reason. */
cl_int mcl_deferred_launch_wait(const mcl_deferred_launch *launch);

/* Waits in the same way, and then reads the kernel's times. With `slice_items`, they are those of
 * the last slice.
 *
 * If the queue has no profiling, `times->clock` is MCL_CLOCK_HOST. `run_ms` then runs from the
 * dispatch until the library sees the end. It covers all slices and any work ahead of them in the
 * queue, and the other two durations are 0. */
cl_int mcl_deferred_launch_profile(const mcl_deferred_launch *launch, mcl_event_times *times);

/* Returns the recording, which you may read or replay. The deferred launch owns it. */
const mcl_recorded_launch *mcl_deferred_launch_recording(const mcl_deferred_launch *launch);

/* Releases the launch before its runtime does, without waiting. If it is still held, it never runs,
 * and its event fails. If it was dispatched, it runs on, and its event completes as usual. `launch`
 * may be NULL. */
void mcl_deferred_launch_destroy(mcl_deferred_launch *launch);

MCL_END_DECLS

#endif
