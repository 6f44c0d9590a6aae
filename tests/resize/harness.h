/* Runs the routine on host pixels, with the tuning row of any family of devices. */
#ifndef RESIZE_HARNESS_H
#define RESIZE_HARNESS_H

#include "plan.h"
#include "reference.h"

/* Makes the plan that a Mali such as "g610", a "discrete" GPU or a "cpu" would get, with the tall
 * strips of a large picture. */
cl_int harness_plan(mcl_runtime *rt, const mcl_resize_desc *desc, const char *device,
                    mcl_resize_plan **plan);

/* Scales between the sizes of `desc`. `src` and `dst` have no padding. On the device, buffers get
 * an offset and a pitch, and writing outside the picture is MCL_ERROR_WRONG_RESULT. */
cl_int harness_scale(mcl_resize_plan *plan, const mcl_resize_desc *desc, const uint8_t *src,
                     uint8_t *dst);

/* Scales random pixels between two sizes, and compares the result with the sample's reference. */
cl_int harness_check(mcl_resize_plan *plan, size_t width, size_t height, size_t new_width,
                     size_t new_height);

#endif
