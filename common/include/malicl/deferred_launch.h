/* A launch that stays on the host until the user events in its wait list have completed.
 * Nothing here waits for a user event, except the two functions that say so.
 *
 * Order: the launch joins its queue when it goes out, not when it is created. Commands enqueued
 * while it is held come before it, and commands enqueued after it went out come after it.
 * Launches that one event releases go out in the order of their creation.
 *
 * One thread, started by the first launch, watches all of them. Creating and destroying follow the
 * runtime's rule of one thread at a time; the other functions are for any thread. */
#ifndef MALICL_DEFERRED_LAUNCH_H
#define MALICL_DEFERRED_LAUNCH_H

#include "base.h"
#include "recorded_launch.h"
#include "timing.h"

MCL_BEGIN_DECLS

typedef struct mcl_deferred_launch mcl_deferred_launch;

/* Records the launch, as mcl_recorded_launch_create does. It goes out exactly once, when the last
 * user event of the wait list completes: in this call, if none is pending. The list's other events
 * are left to the driver. If any fails, the launch fails without running. `slice_ms` and `progress`
 * would wait, and are refused. `rt` owns the launch. */
cl_int mcl_deferred_launch_create(mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *desc,
                                  const mcl_arg *args, size_t arg_count,
                                  mcl_deferred_launch **launch);

/* A user event that completes after the kernel, or fails if the launch does. It is borrowed: retain
 * it to keep it past the launch. Other deferred launches and other queues may wait for it.
 * While the launch is held, a plain command on the SAME in-order queue must not: it would stand
 * ahead of the launch, and neither could run. */
cl_event mcl_deferred_launch_event(const mcl_deferred_launch *launch);

/* Reports that an event of the wait list has ended. This is optional, but makes the order certain:
 * if it was the last user event, the launch has gone out or failed by the time this returns.
 * An event that has not ended, or is not in the list, is CL_INVALID_EVENT. */
cl_int mcl_deferred_launch_notify(mcl_deferred_launch *launch, cl_event event);

/* Whether the launch went out. */
bool mcl_deferred_launch_dispatched(const mcl_deferred_launch *launch);

/* Waits until the kernel has run. If the launch failed, returns why. */
cl_int mcl_deferred_launch_wait(const mcl_deferred_launch *launch);

/* Waits likewise, and reads the kernel's own profile (its last slice's, with `slice_items`). */
cl_int mcl_deferred_launch_profile(const mcl_deferred_launch *launch, mcl_event_times *times);

/* What was recorded, to read or to replay. The deferred launch owns it. */
const mcl_recorded_launch *mcl_deferred_launch_recording(const mcl_deferred_launch *launch);

/* Releases it before its runtime does, without waiting. A launch that is still held never runs, and
 * its event fails; one that went out runs on, and its event completes as usual. Accepts NULL. */
void mcl_deferred_launch_destroy(mcl_deferred_launch *launch);

MCL_END_DECLS

#endif
