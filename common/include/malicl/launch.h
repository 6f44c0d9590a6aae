/* Launching a kernel over any global size. */
#ifndef MALICL_LAUNCH_H
#define MALICL_LAUNCH_H

#include "arg.h"
#include "base.h"
#include "dim.h"
#include "runtime.h"

MCL_BEGIN_DECLS

/* Told how much is done, from 0 to 1. To stop the work, fail with MCL_FAIL. */
typedef cl_int (*mcl_progress_fn)(double fraction, void *user);

typedef struct mcl_launch_desc {
    size_t global[3];   /* work-items; a launch of none succeeds and runs nothing */
    cl_uint dimensions; /* default: up to the last global size that is not 0. Set it if your
                           last size can be 0, or {w, 0} is taken for a row of w */
    size_t local[3];    /* default: the kernel's required size, or else the library's choice */
    size_t offset[3];
    bool guards_tail; /* the kernel ignores work-items past `global`, so that can be rounded up */

    /* Instead of `global` and `local`, a launch can be given as threads and blocks. The cluster
     * must divide the blocks. It is only a hint: its count of work-groups becomes the batch size of
     * cl_arm_scheduling_controls where the device can set that, and elsewhere it does nothing. */
    mcl_thread_dim threads;
    mcl_block_dim blocks;
    mcl_cluster_dim cluster;

    /* Slicing splits a long launch into short ones, to stay under Mali's job time-outs. It works
     * through the global offset, so the kernel must find its place by get_global_id alone.
     * A slice is whole work-groups, and at least one. */
    size_t slice_items;       /* most work-items in a slice */
    double slice_ms;          /* aim for slices this long, by timing each; waits for them */
    mcl_progress_fn progress; /* called after each slice; waits for them */
    void *progress_user;

    const cl_event *wait_list;
    cl_uint wait_count;
    cl_event *event;   /* optional: receives the last slice's event, which the caller owns */
    double *kernel_ms; /* optional: wait, and store the device's run time over all slices */
    void *reserved[8];
} mcl_launch_desc;

/* Sets the arguments (none if `arg_count` is 0) and enqueues the kernel on the runtime's queue.
 * If the driver refuses a work-group size that the library chose, smaller ones are tried;
 * the caller's own size is never changed. Behind an event that has failed, nothing is enqueued. */
cl_int mcl_launch(const mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *desc,
                  const mcl_arg *args, size_t arg_count);

MCL_END_DECLS

#endif
