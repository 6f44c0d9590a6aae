/* Edge strength, (|gx| + |gy|) / 2 cut at 255, from the two Sobel filters:
 *
 *          -1  0  1          -1 -2 -1
 *     gx = -2  0  2     gy =  0  0  0
 *          -1  0  1           1  2  1
 *
 * Past the picture's border, the border's own pixels repeat. Rows are `pitch` bytes apart, which is
 * a multiple of 8. */

/* One pixel in a work-item: eight loads of one byte each, and a store. */
kernel void sobel(global const uchar *in, global uchar *out, uint width, uint height, uint pitch) {
    const uint x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const uint left = max(x, 1u) - 1, right = min(x + 1, width - 1);
    const uint above = (max(y, 1u) - 1) * pitch, row = y * pitch;
    const uint below = min(y + 1, height - 1) * pitch;

    const int gx = in[above + right] + 2 * in[row + right] + in[below + right] - in[above + left] -
                   2 * in[row + left] - in[below + left];
    const int gy = in[below + left] + 2 * in[below + x] + in[below + right] - in[above + left] -
                   2 * in[above + x] - in[above + right];
    out[row + x] = min((abs(gx) + abs(gy)) / 2, 255u);
}

/* vload8 promises no alignment, and Mesa then loads byte by byte. This is one load. */
short8 load8(global const uchar *aligned) {
    return convert_short8(as_uchar8(*(global const uint2 *)aligned));
}

/* The two halves of the filters that run down a column: x is (1 2 1), and y is (-1 0 1). */
short2 column(global const uchar *in, uint above, uint row, uint below, uint x) {
    const short a = in[above + x], b = in[row + x], c = in[below + x];
    return (short2)(a + 2 * b + c, c - a);
}

/* Eight pixels in a work-item. The sums fit in 16 bits, and eight of those fill a 128-bit Midgard
 * register; later Malis work on two at a time. Each row is one aligned load: the neighbours to the
 * left and right come from moving the lanes along, not from loading again. */
kernel void sobel8(global const uchar *in, global uchar *out, uint width, uint height, uint pitch) {
    const uint x = (uint)get_global_id(0) * 8, y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const uint above = (max(y, 1u) - 1) * pitch, row = y * pitch;
    const uint below = min(y + 1, height - 1) * pitch;

    const short8 a = load8(in + (above + x));
    const short8 b = load8(in + (row + x));
    const short8 c = load8(in + (below + x));
    const short2 before = column(in, above, row, below, max(x, 1u) - 1);
    const short2 after = column(in, above, row, below, min(x + 8, width - 1));

    /* The tail: lanes past the last pixel hold the row's padding. They take that pixel's values,
     * which `after` then has, and what they store goes into the padding. */
    const short8 past = (short8)(0, 1, 2, 3, 4, 5, 6, 7) >= (short)min(width - x, 8u);
    const short8 sum = select(a + b + b + c, (short8)after.x, past);
    const short8 rise = select(c - a, (short8)after.y, past);

    const short8 gx =
        (short8)(sum.s1234, sum.s567, after.x) - (short8)(before.x, sum.s012, sum.s3456);
    const short8 gy = (short8)(before.y, rise.s012, rise.s3456) + rise + rise +
                      (short8)(rise.s1234, rise.s567, after.y);
    const ushort8 strength = (abs(gx) + abs(gy)) >> (ushort)1;
    *(global uint2 *)(out + (row + x)) = as_uint2(convert_uchar8_sat(strength));
}
