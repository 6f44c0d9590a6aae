/* Launching a kernel over any global size.
 *
 *     const mcl_launch_desc desc = {.global = {width, height}, .guards_tail = true};
 *     MCL_TRY(mcl_launch(rt, kernel, &desc, MCL_ARGS(mcl_arg_mem(image), mcl_arg_uint(width)))); */
#ifndef MALICL_LAUNCH_H
#define MALICL_LAUNCH_H

#include "arg.h"
#include "base.h"
#include "dim.h"
#include "runtime.h"

MCL_BEGIN_DECLS

/* A function of yours that is told how much of the work is done, from 0 to 1. To stop the work,
 * return MCL_FAIL(...). */
typedef cl_int (*mcl_progress_fn)(double fraction, void *user);

/* The range of a launch, its slices and its events. */
typedef struct mcl_launch_desc {
    /* The number of work-items along each axis. A launch of none succeeds and runs nothing. */
    size_t global[3];
    /* By default, the axes up to the last size that is not 0 are used. Set this if your last size
     * can be 0, because {w, 0} would otherwise be taken for a row of w work-items. */
    cl_uint dimensions;
    /* The work-group. The default is the kernel's required size, or else the library's choice. */
    size_t local[3];
    size_t offset[3]; /* the first global id */
    /* Set this if the kernel ignores work-items past `global`. The library can then round the
     * global size up to fit a good work-group. */
    bool guards_tail;

    /* Instead of `global` and `local`, you can give threads and blocks. The cluster must divide the
     * blocks. OpenCL has no clusters, so the library passes the cluster's number of work-groups to
     * cl_arm_scheduling_controls as the batch size. Other devices ignore it. */
    mcl_thread_dim threads;
    mcl_block_dim blocks;
    mcl_cluster_dim cluster;

    /* Slicing splits a long launch into short ones, which stay under a Mali's job time-out. A slice
     * is one or more whole work-groups. It is placed by the global offset, so the kernel must find
     * its position from get_global_id alone. With `slice_ms` or `progress`, the call waits for each
     * slice. */
    size_t slice_items;       /* the most work-items in a slice: see mcl_budget_items */
    double slice_ms;          /* time each slice, and size the next one to take this long */
    mcl_progress_fn progress; /* is called after each slice */
    void *progress_user;

    const cl_event *wait_list;
    cl_uint wait_count;
    cl_event *event; /* optional: receives the last slice's event, which you must release */
    /* If this is set, the call waits for the kernel and stores the run time of all its slices here.
     * mcl_runtime_clock tells which clock measured it. */
    double *kernel_ms;
    bool dry_run; /* checks the launch and sets its arguments, but runs no work-item */
} mcl_launch_desc;

/* Sets the kernel's arguments and enqueues it on the runtime's queue. If `arg_count` is 0, the
 * kernel keeps the arguments that it has.
 *
 * If the driver refuses a work-group size that the library chose, the library tries smaller ones.
 * It never changes a size that you gave. If an event in `wait_list` has already failed, the call
 * returns CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST and enqueues nothing. It returns
 * CL_INVALID_OPERATION if one of `args` is still mapped, or if another thread is in a launch of the
 * same kernel object. */
cl_int mcl_launch(const mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *desc,
                  const mcl_arg *args, size_t arg_count);

MCL_END_DECLS

#endif
