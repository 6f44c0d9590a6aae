/* What the launch tests share: the kernels of fixture.cl, and user events. */
#ifndef LAUNCH_FIXTURE_H
#define LAUNCH_FIXTURE_H

#include "test_support.h"

/* These belong to `rt`. */
cl_kernel fixture_kernel(mcl_runtime *rt, const char *name);
cl_mem fixture_zeros(mcl_runtime *rt, size_t count); /* of cl_uint */

/* One value, by a blocking read on the runtime's queue. */
cl_uint fixture_read(const mcl_runtime *rt, cl_mem buffer, size_t index);

cl_uint fixture_references(cl_mem buffer);
cl_int fixture_status(cl_event event);

/* Launches `visit` over `desc`, and asserts that each work-item of the range ran exactly once. */
void assert_covers(mcl_runtime *rt, cl_kernel visit, const mcl_launch_desc *desc);

#endif
