/* Any separable filter at any ratio: `horizontal` into an 8-bit scratch picture, then `vertical`.
 * The arithmetic is Pillow's, in integers. Floats would now and then round a scratch pixel the
 * other way, and the negative lobes of bicubic and Lanczos can make two levels of that.
 *
 * Build options:
 *   IMAGES       1 for 2D images, 0 for buffers
 *   CHANNELS     1 or 4
 *   PREMULTIPLY  1 to weigh colour by alpha
 *   ROWS         rows that a work-item of `horizontal` filters with one load of the weights
 *   NARROW       1 to hold one pixel at a time and not four, for Midgard's eight registers
 *   WIDE         1 to sum two RGBA pixels at a time, for a CPU's 256-bit registers
 *
 * A `layout` is a buffer's offset and row pitch, in pixels. */

#define WEIGHT_BITS 22
#define HALF (1 << (WEIGHT_BITS - 1))
/* A sum starts at HALF, so that this rounds. Oclgrind needs clamp's bounds to be vectors too. */
#define TO_LEVEL(type, sum) clamp((sum) >> WEIGHT_BITS, (type)0, (type)255)

#if CHANNELS == 4
typedef uint stored; /* a pixel in a buffer */
typedef int4 pixel;
typedef int16 four_pixels;
#else
typedef uchar stored;
typedef int pixel;
typedef int4 four_pixels;
#endif

/* How four pixels times their four weights are added up. */
#if CHANNELS == 1 && !NARROW
typedef int4 partial_sums;
#define WEIGH(p, w) (p * w)
#define TOTAL(s) (s.x + s.y + s.z + s.w)
#elif WIDE
typedef int8 partial_sums;
#define WEIGH(p, w) (p.lo * w.s00001111 + p.hi * w.s22223333)
#define TOTAL(s) (s.lo + s.hi)
#else
typedef pixel partial_sums;
#define WEIGH(p, w) (p.s0123 * w.x + p.s4567 * w.y + p.s89ab * w.z + p.scdef * w.w)
#define TOTAL(s) (s)
#endif

/* ---- Reading and writing ------------------------------------------------------------------ */

#if IMAGES
#define SOURCE read_only image2d_t
#define TARGET write_only image2d_t
constant sampler_t plain =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

pixel load(SOURCE src, uint2 layout, int x, int y, bool premultiply) {
    const float4 p = read_imagef(src, plain, (int2)(x, y));
#if CHANNELS == 4
    const float scale = premultiply ? 255.0f * p.w : 255.0f;
    return convert_int4(p * (float4)(scale, scale, scale, 255.0f) + 0.5f);
#else
    return convert_int(p.x * 255.0f + 0.5f);
#endif
}

four_pixels load_four(SOURCE src, uint2 layout, int x, int y, int width) {
    return (four_pixels)(load(src, layout, x, y, PREMULTIPLY),
                         load(src, layout, x + 1, y, PREMULTIPLY),
                         load(src, layout, x + 2, y, PREMULTIPLY),
                         load(src, layout, x + 3, y, PREMULTIPLY));
}

void store(TARGET dst, uint2 layout, int x, int y, pixel p) {
    write_imagef(dst, (int2)(x, y), convert_float4((int4)(p)) * (1.0f / 255.0f));
}

#else
#define SOURCE global const stored *restrict
#define TARGET global stored *restrict
#define ROW(buffer, layout, y) ((buffer) + ((layout).s0 + (y) * (layout).s1))

pixel load(SOURCE src, uint2 layout, int x, int y, bool premultiply) {
#if CHANNELS == 4
    const int4 p = convert_int4(as_uchar4(ROW(src, layout, y)[x]));
    const int4 product = p * (int4)(p.www, 255) + 128;
    return premultiply ? (product + (product >> 8)) >> 8 : p; /* a rounded division by 255 */
#else
    return ROW(src, layout, y)[x];
#endif
}

/* The last four of a row can reach past its end, where the weights are 0. */
four_pixels load_four(SOURCE src, uint2 layout, int x, int y, int width) {
    global const stored *row = ROW(src, layout, y);
    const int4 at = min(x + (int4)(0, 1, 2, 3), (int4)(width - 1));
#if CHANNELS == 4
    const uchar16 p = as_uchar16(
        x + 4 <= width ? vload4(0, row + x) : (uint4)(row[at.x], row[at.y], row[at.z], row[at.w]));
#if PREMULTIPLY && WIDE
    /* As in `load`, but in 16-bit lanes, where a CPU has an instruction for the last step. */
    const uchar16 alpha = as_uchar16(as_uint4(p.s33337777bbbbffff) | 0xff000000u);
    const ushort16 product = convert_ushort16(p) * convert_ushort16(alpha) + (ushort)128;
    return convert_int16(convert_ushort16(convert_uint16(product) * 257u >> 16));
#elif PREMULTIPLY
    /* As in `load`, but with two channels in each word. */
    const uint4 word = as_uint4(p), alpha = word >> 24, low = 0x00ff00ffu;
    uint4 even = (word & low) * alpha + 0x00800080u;
    uint4 odd = (((word >> 8) & 0xffu) | 0x00ff0000u) * alpha + 0x00800080u;
    even += (even >> 8) & low;
    odd += (odd >> 8) & low;
    return convert_int16(as_uchar16(((even >> 8) & low) | (odd & ~low)));
#else
    return convert_int16(p);
#endif
#else
    const uchar4 p =
        x + 4 <= width ? vload4(0, row + x) : (uchar4)(row[at.x], row[at.y], row[at.z], row[at.w]);
    return (int4)(p.x, p.y, p.z, p.w); /* PoCL's convert_int4 goes a byte at a time */
#endif
}

void store(TARGET dst, uint2 layout, int x, int y, pixel p) {
#if CHANNELS == 4
    ROW(dst, layout, y)[x] = as_uint(convert_uchar4(p));
#else
    ROW(dst, layout, y)[x] = (uchar)p;
#endif
}
#endif

/* ---- Alpha -------------------------------------------------------------------------------- */

#if PREMULTIPLY
/* Ringing can take alpha past 255. Clamping it alone would leave the colour too bright. */
int4 limit_alpha(int4 sum) {
    if (sum.w >> WEIGHT_BITS <= 255)
        return sum;
    const float4 exact = convert_float4(sum - HALF);
    return convert_int4(exact * ((255 << WEIGHT_BITS) / exact.w)) + HALF;
}

/* Divides by alpha while the sums still have their fractions. */
int4 unpremultiply(int4 sum) {
    const int alpha = sum.w >> WEIGHT_BITS;
    if (alpha == 255)
        return TO_LEVEL(int4, sum);
    const float4 exact = convert_float4(sum - HALF);
    const float scale = alpha > 0 ? 255.0f / exact.w : 0.0f;
    return clamp((int4)(convert_int3(exact.xyz * scale + 0.5f), alpha), (int4)0, (int4)255);
}
#else
#define limit_alpha(sum) (sum)
#define unpremultiply(sum) TO_LEVEL(pixel, sum)
#endif

/* ---- Kernels ------------------------------------------------------------------------------ */

/* Target pixel x is the sum over `taps` source pixels, from first[x] on. Each four of the weights
 * are side by side for all x, so that neighbouring work-items share cache lines. */
kernel void horizontal(SOURCE src, uint2 src_layout, TARGET dst, uint2 dst_layout, int2 size,
                       global const int *restrict first, global const int4 *restrict weights,
                       int taps, int src_width) {
    const int x = get_global_id(0), top = get_global_id(1) * ROWS;
    if (x >= size.x || top >= size.y)
        return;
    const int left = first[x];
    partial_sums sums[ROWS] = {0};
    weights += x;
    for (int tap = 0; tap < taps; tap += 4, weights += size.x) {
        const int4 w = *weights;
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            const int y = min(top + i, size.y - 1);
#if NARROW
            int4 rest = w;
            for (int t = tap; t < min(tap + 4, taps); t++, rest = rest.yzwx)
                sums[i] += load(src, src_layout, left + t, y, PREMULTIPLY) * rest.x;
#else
            const four_pixels p = load_four(src, src_layout, left + tap, y, src_width);
            sums[i] += WEIGH(p, w);
#endif
        }
    }
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (top + i < size.y)
            store(dst, dst_layout, x, top + i, TO_LEVEL(pixel, limit_alpha(TOTAL(sums[i]) + HALF)));
}

#if IMAGES || NARROW
/* Target row y is the sum over `taps` source rows, from first[y] on. */
kernel void vertical(SOURCE src, uint2 src_layout, TARGET dst, uint2 dst_layout, int2 size,
                     global const int *restrict first, global const int *restrict weights,
                     int taps) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= size.x || y >= size.y)
        return;
    const int top = first[y];
    pixel sum = HALF;
    for (int tap = 0; tap < taps; tap++)
        sum += load(src, src_layout, x, top + tap, false) * weights[y * taps + tap];
    store(dst, dst_layout, x, y, unpremultiply(sum));
}

#else
/* The same for 16 bytes of a row at once. The scratch picture's rows are padded to whole runs. */
kernel void vertical(global const uint4 *restrict src, uint2 src_layout, TARGET dst,
                     uint2 dst_layout, int2 size, global const int *restrict first,
                     global const int *restrict weights, int taps) {
    const int run = 16 / CHANNELS, x = get_global_id(0) * run, y = get_global_id(1);
    if (x >= size.x || y >= size.y)
        return;
    const uint pitch = src_layout.s1 / run;
    src += first[y] * pitch + x / run;
    int16 sum = HALF;
    for (int tap = 0; tap < taps; tap++, src += pitch)
        sum += convert_int16(as_uchar16(*src)) * weights[y * taps + tap];

    int16 levels = TO_LEVEL(int16, sum);
#if PREMULTIPLY
    if (any(sum.s37bf >> WEIGHT_BITS != 255))
        levels = (int16)(unpremultiply(sum.s0123), unpremultiply(sum.s4567),
                         unpremultiply(sum.s89ab), unpremultiply(sum.scdef));
#endif
    uchar16 bytes = convert_uchar16(levels);
    global stored *to = ROW(dst, dst_layout, y) + x;
    if (x + run <= size.x) {
#if CHANNELS == 4
        vstore4(as_uint4(bytes), 0, to);
#else
        vstore16(bytes, 0, to);
#endif
        return;
    }
    for (int i = 0; i < (size.x - x) * CHANNELS; i++, bytes = bytes.s123456789abcdef0)
        ((global uchar *)to)[i] = bytes.s0;
}
#endif
