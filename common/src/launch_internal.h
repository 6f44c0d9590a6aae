/* What direct, recorded and deferred launches share. */
#ifndef MALICL_LAUNCH_INTERNAL_H
#define MALICL_LAUNCH_INTERNAL_H

#include "internal.h"

/* Sets the launch's `args` on its `kernel`, and fills in the `limits` and the `range`. */
cl_int mcl_launch_prepare(const mcl_device_info *device, const mcl_launch_desc *desc,
                          mcl_recorded_launch *launch);

/* Enqueues a prepared launch, without changing its kernel object. */
cl_int mcl_launch_enqueue(const mcl_recorded_launch *launch, const mcl_launch_desc *desc);

/* Sets the work-group batch size, or 0 for the driver's own. False if the device cannot. */
bool mcl_kernel_set_batch_size(cl_device_id device, cl_kernel kernel, cl_uint groups);

/* Fails if there is a count without a list. */
cl_int mcl_wait_list_require(const cl_event *wait_list, cl_uint wait_count);

#endif
