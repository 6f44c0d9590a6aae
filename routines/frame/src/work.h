/* Describing: a call's arguments, checked and turned into what the kernels take. */
#ifndef MALICL_FRAME_WORK_H
#define MALICL_FRAME_WORK_H

#include "planes.h"

typedef struct frame_work {
    const mcl_frame_plan_desc *desc; /* with no default left in it */
    const mcl_frame *src;
    cl_mem dst, dst_chroma;
    frame_target target;
    frame_colour colour;
    const mcl_frame_crop *crops;
    size_t count;
} frame_work;

/* Checks everything but the crops, for a plan on `rt`. */
cl_int mcl_frame_describe(const mcl_runtime *rt, const mcl_frame_plan_desc *desc,
                          const mcl_frame_args *args, frame_work *work);

/* Checks `count` crops, starting at `first`, and gives their regions. */
cl_int mcl_frame_describe_crops(const frame_work *work, size_t first, size_t count,
                                frame_region *regions);

#endif
