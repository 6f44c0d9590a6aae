/* Runs malicl::frame on noise, and holds the result against the reference. */
#ifndef FRAME_HARNESS_H
#define FRAME_HARNESS_H

#include "frame_reference.h"
#include "test_support.h"

#define IMAGENET .mean = {0.485F, 0.456F, 0.406F}, .std = {0.229F, 0.224F, 0.225F}

/* Kinds of output, with every type and layout among them. Only the last is grey. */
extern const mcl_frame_plan_desc test_outputs[9];

/* How the planes of a test's frame lie in memory. */
typedef enum storage {
    TIGHT,     /* one buffer without padding, which ends with the last sample */
    SCATTERED, /* a buffer a plane, with odd offsets and strides */
    DECODED,   /* one buffer, with strides and rows padded as a decoder pads them */
    IMAGES     /* an image a plane */
} storage;

typedef struct noise_frame {
    mcl_frame *frame;
    frame_reference_job job; /* its `frame` and `memory` are filled in */
} noise_frame;

/* A runtime on the same queue, for which the routine chooses as on a Mali such as "g610", or on a
 * "discrete" GPU or a "cpu". */
mcl_runtime *choosing_as(mcl_runtime *rt, const char *name);

mcl_frame_plan *plan_for(mcl_runtime *rt, const mcl_frame_plan_desc *desc);

noise_frame make_noise(mcl_runtime *rt, mcl_frame_desc desc, storage where, uint64_t *seed);

/* Runs `args` on the frame, into a new buffer or NV12 frame. Every entry must match the reference,
 * and every byte between the rows must be untouched. Returns the largest error, in levels. */
double check_batch(mcl_runtime *rt, mcl_frame_plan *plan, const mcl_frame_plan_desc *desc,
                   const noise_frame *src, mcl_frame_args args, uint64_t *seed);

/* Checks `rounds` batches of random frames, sizes, crops, turns, fits and warps with one plan. */
void check_at_random(mcl_runtime *rt, mcl_frame_plan *plan, const mcl_frame_plan_desc *desc,
                     bool images, size_t rounds);

/* The same for crops that are not scaled, which can take the kernel in convert.cl. */
void check_unscaled(mcl_runtime *rt, mcl_frame_plan *plan, const mcl_frame_plan_desc *desc,
                    size_t rounds);

/* A copy of a buffer's first `size` bytes, which `rt` owns. */
uint8_t *download(mcl_runtime *rt, cl_mem buffer, size_t size);

#endif
