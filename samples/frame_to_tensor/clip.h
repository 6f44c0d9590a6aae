/* The clip that stands in for a camera: a signpost at sunset, in NV12. */
#ifndef CLIP_H
#define CLIP_H

#include <malicl/frame.h>

#define CLIP_FRAMES 60

/* Completes `frame`, which is 1280x720 unless it has a size, and paints the part that never moves.
 * `scope` owns the `*size` bytes of `*still`. */
cl_int clip_paint(mcl_scope *scope, mcl_frame_desc *frame, size_t *size, const uint8_t **still);

/* Makes a frame in `data`: the still, with a star that crosses the sky. */
void clip_frame(const mcl_frame_desc *frame, const uint8_t *still, size_t size, size_t number,
                uint8_t *data);

/* Fills in crops that show what the routine can do, for square entries of `side` pixels, and
 * returns their number. The last crop points to `warp`, which straightens the sign. */
size_t clip_tour(const mcl_frame_desc *frame, size_t side, mcl_frame_crop *crops, double warp[9]);

#endif
