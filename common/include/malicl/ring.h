/* A ring of zero-copy frames, with which the CPU fills one frame while the GPU works on another.
 *
 *     while (camera_has_a_frame()) {
 *         const mcl_ring_frame *frame;
 *         MCL_TRY(mcl_ring_acquire(ring, &frame));
 *         camera_read(frame->in.data, frame->in.size);
 *         MCL_TRY(mcl_ring_submit(ring));
 *     }
 *     MCL_TRY(mcl_ring_drain(ring));
 *
 * You give the ring two functions: `process` enqueues a frame's kernels, and `consume` reads its
 * result. The ring calls them on your thread, from within the calls above, and delivers results in
 * order. While one such call is under way, another one returns CL_INVALID_OPERATION, whether it
 * comes from your two functions or from a second thread. */
#ifndef MALICL_RING_H
#define MALICL_RING_H

#include "base.h"
#include "image.h"
#include "mapping.h"
#include "runtime.h"

MCL_BEGIN_DECLS

#define MCL_RING_MAX_DEPTH 64 /* the most frames in flight */

typedef struct mcl_ring mcl_ring; /* the frames and their memory */

/* One place in the ring. The ring owns it, and it is read-only for you. */
typedef struct mcl_ring_frame {
    uint64_t number;      /* counts the submitted frames, from 0 */
    size_t slot;          /* the place in the ring, for indexing your own data about a frame */
    cl_mem input, output; /* for kernels; a slot keeps the same objects for the ring's life */
    mcl_mapping in;       /* write all of the input here, between acquire and submit */
    mcl_mapping out;      /* read the result here, during `consume` */
} mcl_ring_frame;

/* To report a failure, return MCL_FAIL(...). The ring's call then returns that status. */
typedef cl_int (*mcl_ring_fn)(const mcl_ring_frame *frame, void *user);

/* A ring's memory, and your two functions. */
typedef struct mcl_ring_desc {
    /* How many frames can be in flight. The default of 2 is enough for overlap, and more absorb
     * uneven frame times. With 1, the CPU and the GPU take turns. */
    size_t depth;

    /* Each frame has an input and an output. Give a size in bytes for a buffer, or a description
     * for an image. One of the two may be left out, such as an input that is an imported dma_buf.
     */
    size_t input_size, output_size;
    const mcl_image_desc *input_image, *output_image;

    mcl_ring_fn process; /* enqueues work on the runtime's queue, and should not wait for it */
    mcl_ring_fn consume; /* optional: is called when that work has ended */
    void *user;          /* is passed to both */
} mcl_ring_desc;

/* Creates a ring and all of its device memory. `rt` owns the ring. */
cl_int mcl_ring_create(mcl_runtime *rt, const mcl_ring_desc *desc, mcl_ring **ring);

/* Gives you the next frame to fill. If every frame is in flight, the call first waits for the
 * oldest and consumes it. Until you submit the frame, calling this again gives the same one, and
 * you are free not to submit it at all. */
cl_int mcl_ring_acquire(mcl_ring *ring, const mcl_ring_frame **frame);

/* Hands the acquired frame to the device, by calling `process`, and does not wait. If this fails,
 * the frame is dropped, and the earlier frames can still be drained. */
cl_int mcl_ring_submit(mcl_ring *ring);

/* Consumes the frames that have ended, without waiting for any. Call it while you wait for a slow
 * source, so that results do not sit in the ring. */
cl_int mcl_ring_poll(mcl_ring *ring);

/* Waits for every frame in flight and consumes it. The ring can be used again afterwards. */
cl_int mcl_ring_drain(mcl_ring *ring);

/* Returns the number of frames that were submitted and are not consumed yet. */
size_t mcl_ring_in_flight(const mcl_ring *ring);

/* Releases the ring before its runtime does. Frames in flight still run, but are not consumed.
 * `ring` may be NULL. */
void mcl_ring_destroy(mcl_ring *ring);

MCL_END_DECLS

#endif
