/* What direct, recorded and deferred launches share. */
#ifndef MALICL_LAUNCH_INTERNAL_H
#define MALICL_LAUNCH_INTERNAL_H

#include "internal.h"

/* Sets the arguments, and plans the range within the limits that the kernel then has. */
cl_int mcl_launch_prepare(const mcl_device_info *device, cl_kernel kernel,
                          const mcl_launch_desc *desc, const mcl_arg *args, size_t arg_count,
                          mcl_group_limits *limits, mcl_range *range);

/* Enqueues a prepared kernel, without changing the kernel object. */
cl_int mcl_launch_enqueue(cl_command_queue queue, cl_kernel kernel, const mcl_launch_desc *desc,
                          const mcl_group_limits *limits, const mcl_range *range);

/* Sets the work-group batch size, or 0 for the driver's own. False if the device cannot. */
bool mcl_kernel_set_batch_size(cl_device_id device, cl_kernel kernel, cl_uint groups);

/* Fails if there is a count without a list. */
cl_int mcl_wait_list_require(const cl_event *wait_list, cl_uint wait_count);

#endif
