/* Runs malicl::resize on host pixels, as any device's tuning row would. */
#ifndef RESIZE_HARNESS_H
#define RESIZE_HARNESS_H

#include "reference.h"
#include "tuning.h"

/* `src` and `dst` have no padding. Buffers get an offset and a pitch, which must stay untouched.
 * `tuning` names a row, or is NULL for the device's own. */
cl_int harness_scale(mcl_runtime *rt, const mcl_resize_desc *desc, const char *tuning,
                     const uint8_t *src, uint8_t *dst);

/* The same on random pixels, checked against the sample's reference. */
cl_int harness_check(mcl_runtime *rt, const mcl_resize_desc *desc, const char *tuning);

#endif
