/* How the pictures are stored, and the arguments that the kernels share. This file follows core's
 * prelude, and with the other files but sampler.cl they make one program. No size is a build
 * option, so that program serves every size.
 *
 * Build options:
 *   IMAGES       1 for 2D images, 0 for buffers
 *   CHANNELS     1 to 4
 *   PREMULTIPLY  1 to weigh colour by alpha, which is the fourth channel
 *   TO_EVEN      1 to round halves to even, and not up as Pillow does. A blend of only two pixels
 *                often ends in exactly a half, so rounding up would brighten the picture */

/* A loop that is unrolled, so that the arrays that it indexes can stay in registers. */
#define EACH(i, limit)                                                                             \
    UNROLL                                                                                         \
    for (int i = 0; i < (limit); i++)

/* A buffer is an array of `stored`, with STEP of them to a pixel. */
#if CHANNELS == 4
typedef uint stored;
#elif CHANNELS == 2
typedef ushort stored;
#else
typedef uchar stored;
#endif
#define STEP (CHANNELS == 3 ? 3 : 1)

#if IMAGES
#define SOURCE read_only image2d_t
#define TARGET write_only image2d_t
#define IF_BUFFER(text)
constant sampler_t plain =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#else
#define SOURCE global const stored *
#define TARGET global stored *
#define IF_BUFFER(text) text
/* A layout is a buffer's offset and row pitch, counted in `stored`. */
#define ROW(buffer, layout, y) ((buffer) + ((layout).s0 + (y) * (layout).s1))

/* A word holds one pixel, with the first channel in its low byte. */
uint read_word(global const stored *row, int x) {
    row += x * STEP;
    return CHANNELS == 3 ? row[0] | row[1] << 8 | row[2] << 16 : row[0];
}

void write_word(global stored *row, int x, uint word) {
    UNROLL
    for (int i = 0; i < STEP; i++)
        row[x * STEP + i] = (stored)(word >> 8 * i);
}
#endif

/* Target column x is a sum over taps.x source columns, from columns[x] on, and target row y is a
 * sum over taps.y source rows, from rows[y] on. The host makes these tables, in double precision,
 * which most Malis lack. Each four column weights are side by side for all x, so that neighbouring
 * work-items share cache lines. The row weights are in the order of the rows. */
#define WEIGHT_BITS 22
#define QUALIFIED_ARGUMENTS(qualifier)                                                             \
    SOURCE IF_BUFFER(qualifier) src, uint2 src_layout, TARGET IF_BUFFER(qualifier) dst,            \
        uint2 dst_layout, int2 src_size, int2 dst_size, int2 taps,                                 \
        global const int *qualifier columns, global const int4 *qualifier column_weights,          \
        global const int *qualifier rows, global const int *qualifier row_weights
#define ARGUMENTS QUALIFIED_ARGUMENTS(restrict)
