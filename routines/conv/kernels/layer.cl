/* What the three kernels share: their arguments, and how sums become the output.
 *
 * A tensor is NHWC. Channel c of pixel p is at offset + p * stride + c, where p counts through the
 * rows and the whole batch. Indices are 32-bit, which halves Mali's address arithmetic.
 *
 * The packed weights are vectors of VECTOR output channels. There is one for each input channel of
 * each tap of the window, and these "rows" are padded to a multiple of 4 for each tap. In an image,
 * pixel (v, k) is row k of vector v. In a buffer, all the rows of one vector follow one another.
 * Each group has whole vectors of its own.
 *
 * Build options, where absent means 0:
 *     ITEMS                     the work-items in a block, which is one work-group
 *     FIXED_GROUP               1 if the kernel requires that size
 *     VECTOR                    see above
 *     WHOLE                     1 if the channels of the input and the output fill whole runs
 *     HALF_SUMS                 1 if the sums are fp16
 *     PATCH_PIXELS, PATCH_RUNS  the shape of what `finish` takes at once */
#ifndef WHOLE
#define WHOLE 0
#endif
#if FIXED_GROUP
#define KERNEL __attribute__((reqd_work_group_size(ITEMS, 1, 1))) kernel void
#else
#define KERNEL kernel void
#endif

#if IMAGE
#define WEIGHTS read_only image2d_t
#else
#define WEIGHTS global const element *
#endif

/* The kernels' arguments, the same for a helper, and the lists that pass them on. In a pair, x is
 * the column and y the row. `depth` and `channels` count one group's inputs and outputs.
 * `last_start` is where the last group of the last picture starts, and `pixels` counts the
 * output's. The pointers come first, where Mesa keeps them out of a Midgard's few work registers.
 */
#define LAYER_ARGS(only)                                                                           \
    global const element *only input, global element *output, global const element *residual,      \
        global const floats *only constants, global uint *overflow, WEIGHTS weights, int2 in_size, \
        int2 out_size, int2 window, int2 stride, int2 dilation, int2 pad, uint depth,              \
        uint channels, uint groups, uint pixels, uint in_offset, uint in_stride,                   \
        uint picture_stride, uint last_start, uint out_offset, uint out_stride,                    \
        uint residual_offset, uint residual_stride, uint residual_last, uint bias_at,              \
        uint slopes_at, uint curve, float4 numbers, uint overflow_mark
#define LAYER                                                                                      \
    input, output, residual, constants, overflow, weights, in_size, out_size, window, stride,      \
        dilation, pad, depth, channels, groups, pixels, in_offset, in_stride, picture_stride,      \
        last_start, out_offset, out_stride, residual_offset, residual_stride, residual_last,       \
        bias_at, slopes_at, curve, numbers, overflow_mark

/* Taps in the padding read the zeros that `constants` starts with, so no inner loop tests an edge.
 */
#define ZEROS ((global const element *)constants)

#define PATCH (PATCH_PIXELS * PATCH_RUNS)
#define EACH_OF_PATCH                                                                              \
    UNROLL                                                                                         \
    for (uint i = 0; i < PATCH; i++)

/* Finishes and stores a patch of one group's sums. Its pixels are `step.y` apart and end before
 * `end`, and its runs are `step.x` channels apart. */
INLINE void finish(LAYER_ARGS(), floats *y, uint group, uint channel, uint pixel, uint2 step,
                   uint end) {
#define PIXEL (pixel + i / PATCH_RUNS * step.y)
#define CHANNEL (channel + i % PATCH_RUNS * step.x)
#define ROOM ((int)(channels - CHANNEL))
#define INSIDE (PIXEL < end && ROOM > 0)
#define OF_CHANNEL(start)                                                                          \
    constants[(start + group * DIV_UP(channels, VECTOR) * VECTOR + min(CHANNEL, channels - 1)) /   \
              RUN]
#define ADD_RESIDUAL                                                                               \
    EACH_OF_PATCH if (INSIDE) y[i] += read_run(                                                    \
        residual + (residual_offset + PIXEL * residual_stride + group * channels + CHANNEL),       \
        WHOLE ? RUN : ROOM)

    bool fits = true;
#if HALF_SUMS /* an activation could hide a sum that has overflowed */
    EACH_OF_PATCH fits &= !INSIDE || fit_halves(y[i]);
#endif
    EACH_OF_PATCH y[i] += OF_CHANNEL(bias_at);
    if (residual && !residual_last)
        ADD_RESIDUAL;
    if (slopes_at)
        EACH_OF_PATCH y[i] = y[i] < 0 ? y[i] * OF_CHANNEL(slopes_at) : y[i];
    else
        activate(y, PATCH, curve, numbers);
    if (residual && residual_last)
        ADD_RESIDUAL;
    EACH_OF_PATCH if (INSIDE)
        write_run(output + (out_offset + PIXEL * out_stride + group * channels + CHANNEL),
                  WHOLE ? RUN : ROOM, y[i]);
#if TYPE == TYPE_F16
    EACH_OF_PATCH fits &= !INSIDE || fit_halves(y[i]);
    if (overflow && !fits)
        atomic_min(overflow, overflow_mark);
#endif
}

/* Moves the next patch of a tile of `count` runs to its front. A loop that takes patches from such
 * a queue needs fewer registers than unrolled code, and compiles several times faster. A CPU has
 * no use for this, since it indexes the tile in memory. */
INLINE floats *next_patch(floats *tile, uint count, uint index, floats *patch) {
    EACH_OF_PATCH patch[i] = tile[ITEMS == 1 ? index * PATCH + i : i];
    UNROLL
    for (uint i = PATCH; ITEMS > 1 && i < count; i++)
        tile[i - PATCH] = tile[i];
    return patch;
}
