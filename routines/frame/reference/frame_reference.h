/* What malicl::frame should give, computed on the host in double precision, one pixel at a time.
 * It follows the manual, and shares no arithmetic with the routine. */
#ifndef FRAME_REFERENCE_H
#define FRAME_REFERENCE_H

#include <malicl/frame.h>

/* One entry of a batch. The routine must have accepted all of it. */
typedef struct frame_reference_job {
    mcl_frame_desc frame; /* after mcl_frame_lay_out */
    /* The bytes that each plane's offset counts from. NULL means those of the plane before. */
    const void *memory[MCL_FRAME_MAX_PLANES];
    mcl_frame_plan_desc plan;
    mcl_frame_crop crop;
    size_t width, height;
    size_t dst_stride;        /* 0 for rows without padding */
    mcl_frame_desc dst_frame; /* for an NV12 output, after mcl_frame_lay_out */
} frame_reference_job;

/* Returns the bits in the value of a sample: 8, 10, 12 or 16. */
int frame_reference_bits(mcl_frame_format format);

/* Returns the largest error among every `step`th pixel of the entry that starts at `entry`. For
 * NV12, `entry` is where the planes' offsets count from. The unit is one level of 255, or one step
 * of a quantised output, so rounding to a byte alone gives up to 0.5. */
double frame_reference_error(const frame_reference_job *job, const void *entry, size_t step);

#endif
