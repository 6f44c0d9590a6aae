/* The NDRange of a launch: a legal work-group size, from all the limits at once. */
#ifndef MALICL_RANGE_H
#define MALICL_RANGE_H

#include "base.h"
#include "device.h"
#include "launch.h"

MCL_BEGIN_DECLS

typedef struct mcl_group_limits {
    size_t max_items;    /* in a work-group: the lesser of the kernel's and the device's limit */
    size_t max_sizes[3]; /* in each dimension */
    size_t required[3];  /* the kernel's reqd_work_group_size, or zeros */
    size_t multiple;     /* that the driver prefers */
    size_t target_items; /* the size that the library aims for when the choice is its own */
    size_t max_global;   /* a global id's limit, from CL_DEVICE_ADDRESS_BITS; 0 for the host's */
    void *reserved[4];
} mcl_group_limits;

/* What clEnqueueNDRangeKernel takes. Unused dimensions have sizes of 1. */
typedef struct mcl_range {
    cl_uint dimensions;
    size_t offset[3], global[3], local[3];
    bool local_chosen;  /* by the library, and not by the caller or the kernel */
    cl_uint batch_size; /* work-groups in a cluster, or 0 if none was given */
    void *reserved[2];
} mcl_range;

/* Fills `limits` for a kernel that was built for `device`. */
cl_int mcl_group_limits_query(const mcl_device_info *device, cl_kernel kernel,
                              mcl_group_limits *limits);

/* The range that mcl_launch tries first for `desc`. A refusal names the limit that was broken. */
cl_int mcl_range_plan(const mcl_group_limits *limits, const mcl_launch_desc *desc,
                      mcl_range *range);

MCL_END_DECLS

#endif
