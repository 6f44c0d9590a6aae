/* The filters on the CPU, in double precision, sharing no code with the routine. */
#ifndef IMAGE_SCALING_REFERENCE_H
#define IMAGE_SCALING_REFERENCE_H

#include <malicl/imageio.h>
#include <malicl/resize.h>

/* Compares `dst` with what `desc` makes of `src`, and counts the pixels compared: all of a small
 * picture, and of a large one evenly spread columns that include the first and the last. */
cl_int reference_check(mcl_scope *scope, const mcl_resize_desc *desc, const mcl_pixels *src,
                       const mcl_pixels *dst, size_t *checked);

#endif
