/* Everything between a frame's samples and the stored values, as one matrix and one scaling. */
#ifndef MALICL_FRAME_COLOUR_H
#define MALICL_FRAME_COLOUR_H

#include "planes.h"

/* `desc` has no default left in it. `dst_frame` is NULL unless the output is NV12. */
frame_colour mcl_frame_colour_of(const mcl_frame_plan_desc *desc, const mcl_frame *src,
                                 const mcl_frame *dst_frame);

#endif
