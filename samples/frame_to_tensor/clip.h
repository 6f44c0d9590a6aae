/* The clip that stands in for a camera: a signpost at sunset, in NV12. */
#ifndef CLIP_H
#define CLIP_H

#include "frame_input.h"

typedef struct clip {
    mcl_scope *scope; /* owns `still` */
    uint8_t *still;   /* the part that never moves, once it is painted */
} clip;

/* Gives the painter, for which `state` must last. */
frame_painter clip_painter(clip *state);

/* Fills in crops that show what the routine can do, for square entries of `side` pixels, and
 * returns their number. The last crop points to `warp`, which straightens the sign. */
size_t clip_tour(const mcl_frame_desc *frame, size_t side, mcl_frame_crop *crops, double warp[9]);

#endif
