/* Choosing a work-group size that obeys the limits of both the kernel and the device. mcl_launch
 * does this for you. Use these functions to see its choice, or to enqueue a kernel yourself. */
#ifndef MALICL_RANGE_H
#define MALICL_RANGE_H

#include "base.h"
#include "device.h"
#include "launch.h"

MCL_BEGIN_DECLS

/* The work-groups that one kernel can have on one device. */
typedef struct mcl_group_limits {
    size_t max_items;    /* the most in a work-group, for both the kernel and the device */
    size_t max_sizes[3]; /* the most along each axis */
    size_t required[3];  /* the kernel's reqd_work_group_size, or zeros */
    size_t multiple;     /* the driver prefers work-groups that are a multiple of this */
    size_t target_items; /* the size that the library aims for when the choice is its own */
    size_t max_global;   /* the largest global id on the device, or 0 for the host's limit */
} mcl_group_limits;

/* The sizes that clEnqueueNDRangeKernel takes. An unused axis has a size of 1. */
typedef struct mcl_range {
    cl_uint dimensions;
    size_t offset[3], global[3], local[3];
    bool local_chosen;  /* true if the library chose `local`, not you or the kernel */
    cl_uint batch_size; /* work-groups in a cluster, or 0 if none was given */
} mcl_range;

/* Fills `limits` for a kernel that was built for `device`. */
cl_int mcl_group_limits_query(const mcl_device_info *device, cl_kernel kernel,
                              mcl_group_limits *limits);

/* Finds the range that mcl_launch would try first. If `desc` breaks a limit, the message names that
 * limit. */
cl_int mcl_range_plan(const mcl_group_limits *limits, const mcl_launch_desc *desc,
                      mcl_range *range);

MCL_END_DECLS

#endif
