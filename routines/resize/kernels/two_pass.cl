/* Any separable filter at any ratio: `horizontal` into an 8-bit scratch picture, then `vertical`.
 * The arithmetic is Pillow's, in integers. Floats would now and then round a scratch pixel the
 * other way, and the negative lobes of bicubic and Lanczos can make two levels of that.
 *
 * Build options, beyond those of pixel.cl:
 *   ROWS    rows that a work-item of `horizontal` filters with one load of the weights
 *   NARROW  1 to hold one pixel at a time and not four, for Midgard's eight registers
 *   WIDE    1 to sum two pixels at a time, for a CPU's 256-bit registers */

#define HALF (1 << (WEIGHT_BITS - 1))
/* A sum starts at HALF, so that these round. Oclgrind needs clamp's bounds to be vectors too. */
#if TO_EVEN /* only for filters that do not ring */
#define TO_LEVEL(type, sum) (((sum) - ((sum) >> WEIGHT_BITS & 1)) >> WEIGHT_BITS)
#else
#define TO_LEVEL(type, sum) clamp((sum) >> WEIGHT_BITS, (type)0, (type)255)
#endif

/* Pixels of two or three channels leave lanes unused, which a GPU's compiler removes. */
#if CHANNELS == 1
typedef int pixel;
typedef int4 four_pixels;
#else
typedef int4 pixel;
typedef int16 four_pixels;
#endif

/* How four pixels times their four weights are added up. */
#if CHANNELS == 1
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
pixel load(SOURCE src, uint2 layout, int x, int y, bool premultiply) {
    const float4 p = read_imagef(src, plain, (int2)(x, y));
#if CHANNELS == 1
    return convert_int(p.x * 255.0f + 0.5f);
#else
    const float scale = premultiply ? 255.0f * p.w : 255.0f;
    return convert_int4(p * (float4)(scale, scale, scale, 255.0f) + 0.5f);
#endif
}

#define REACH 0 /* the sampler clamps a read that is past the edge */

four_pixels load_four(SOURCE src, uint2 layout, int x, int y) {
    return (four_pixels)(load(src, layout, x, y, PREMULTIPLY),
                         load(src, layout, x + 1, y, PREMULTIPLY),
                         load(src, layout, x + 2, y, PREMULTIPLY),
                         load(src, layout, x + 3, y, PREMULTIPLY));
}

void store(TARGET dst, uint2 layout, int x, int y, pixel p) {
    write_imagef(dst, (int2)(x, y), convert_float4((int4)(p)) * (1.0f / 255.0f));
}

#else
/* These need no more alignment than a pixel has. PoCL runs vload and vstore a byte at a time. */
#define LOOSE __attribute__((packed, aligned(sizeof(stored))))
typedef struct LOOSE {
    uint all;
} loose_word;
typedef struct LOOSE {
    uint4 all;
} loose_words;

pixel load(SOURCE src, uint2 layout, int x, int y, bool premultiply) {
#if CHANNELS == 1
    return ROW(src, layout, y)[x];
#else
    const int4 p = convert_int4(as_uchar4(read_word(ROW(src, layout, y), x)));
    const int4 product = p * (int4)(p.www, 255) + 128;
    return premultiply ? (product + (product >> 8)) >> 8 : p; /* a rounded division by 255 */
#endif
}

/* Premultiplies four pixels as `load` does one. */
uint4 premultiply_four(uint4 words) {
#if PREMULTIPLY
    /* Each word holds two channels. */
    const uint4 alpha = words >> 24, low = 0x00ff00ffu;
    uint4 even = (words & low) * alpha + 0x00800080u;
    uint4 odd = (((words >> 8) & 0xffu) | 0x00ff0000u) * alpha + 0x00800080u;
    even += (even >> 8) & low;
    odd += (odd >> 8) & low;
    return ((even >> 8) & low) | (odd & ~low);
#else
    return words;
#endif
}

#define REACH (CHANNELS == 3 ? 6 : 4) /* pixels that load_four touches */

four_pixels load_four(SOURCE src, uint2 layout, int x, int y) {
    global const stored *first = ROW(src, layout, y) + x * STEP;
#if CHANNELS == 1
    const uchar4 p = as_uchar4(((global const loose_word *)first)->all);
    return (int4)(p.x, p.y, p.z, p.w); /* PoCL's convert_int4 goes a byte at a time */
#elif CHANNELS == 3
    return convert_int16(as_uchar16(((global const loose_words *)first)->all).s0123345667899abc);
#elif PREMULTIPLY && WIDE
    /* In 16-bit lanes, a CPU has an instruction for the division. */
    const uchar16 p = as_uchar16(vload4(0, first));
    const uchar16 alpha = as_uchar16(as_uint4(p.s33337777bbbbffff) | 0xff000000u);
    const ushort16 product = convert_ushort16(p) * convert_ushort16(alpha) + (ushort)128;
    return convert_int16(convert_ushort16(convert_uint16(product) * 257u >> 16));
#else
    return convert_int16(as_uchar16(premultiply_four(convert_uint4(vload4(0, first)))));
#endif
}

void store(TARGET dst, uint2 layout, int x, int y, pixel p) {
#if CHANNELS == 1
    ROW(dst, layout, y)[x] = (uchar)p;
#else
    write_word(ROW(dst, layout, y), x, as_uint(convert_uchar4(p)));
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

/* `dst` is the scratch picture, which has the target's width and the source's height. */
kernel void horizontal(ARGUMENTS) {
    const int x = get_global_id(0), top = get_global_id(1) * ROWS;
    if (x >= dst_size.x || top >= src_size.y)
        return;
    const int left = columns[x];
    int ys[ROWS]; /* at the bottom, a work-item repeats the last row */
    EACH(i, ROWS)
        ys[i] = min(top + i, src_size.y - 1);
    column_weights += x;

    /* Four taps at a time, while their pixels exist. The weights are padded with zeros. */
    const int end = NARROW ? 0 : min(taps.x, src_size.x - left - REACH + 1);
    partial_sums fours[ROWS];
    EACH(i, ROWS)
        fours[i] = 0;
    int tap = 0;
    for (; tap < end; tap += 4, column_weights += dst_size.x) {
        const int4 w = *column_weights;
        EACH(i, ROWS) {
            const four_pixels p = load_four(src, src_layout, left + tap, ys[i]);
            fours[i] += WEIGH(p, w);
        }
    }
    pixel sums[ROWS];
    EACH(i, ROWS)
        sums[i] = TOTAL(fours[i]) + HALF;
    for (; tap < taps.x; column_weights += dst_size.x) {
        int4 w = *column_weights;
        for (const int stop = min(tap + 4, taps.x); tap < stop; tap++, w = w.yzwx)
            EACH(i, ROWS)
                sums[i] += load(src, src_layout, left + tap, ys[i], PREMULTIPLY) * w.x;
    }
    EACH(i, ROWS)
        store(dst, dst_layout, x, ys[i], TO_LEVEL(pixel, limit_alpha(sums[i])));
}

#if IMAGES || NARROW
kernel void vertical(ARGUMENTS) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= dst_size.x || y >= dst_size.y)
        return;
    const int top = rows[y];
    pixel sum = HALF;
    for (int tap = 0; tap < taps.y; tap++)
        sum += load(src, src_layout, x, top + tap, false) * row_weights[y * taps.y + tap];
    store(dst, dst_layout, x, y, unpremultiply(sum));
}

#else
/* A work-item makes 16 bytes of a row. The scratch picture's rows are padded to whole runs. */
kernel void vertical(ARGUMENTS) {
    const int run = 16 / sizeof(stored), x = get_global_id(0) * run, y = get_global_id(1);
    const int rest = dst_size.x * STEP - x;
    if (rest <= 0 || y >= dst_size.y)
        return;
    const uint pitch = src_layout.s1 / run;
    global const uint4 *from =
        (global const uint4 *)src + (rows[y] * pitch + (uint)get_global_id(0));
    row_weights += y * taps.y;
#if WIDE
    int16 sum = HALF;
    for (int tap = 0; tap < taps.y; tap++, from += pitch)
        sum += convert_int16(as_uchar16(*from)) * row_weights[tap];
#else
    /* Each byte is summed with the later bytes of its word still above it, which saves masking them
     * off. They are subtracted at the end. Sums wrap around, so the result is exact. */
    uint4 sums[4] = {0};
#pragma unroll 4
    for (int tap = 0; tap < taps.y; tap++, from += pitch)
        EACH(i, 4)
            sums[i] += (*from >> 8 * i) * (uint)row_weights[tap];
    EACH(i, 3)
        sums[i] -= sums[i + 1] << 8;
    const int16 sum =
        as_int16((uint16)(sums[0], sums[1], sums[2], sums[3])).s048c159d26ae37bf + HALF;
#endif

    int16 levels = TO_LEVEL(int16, sum);
#if PREMULTIPLY
    if (!WIDE || any(sum.s37bf >> WEIGHT_BITS != 255))
        levels = (int16)(unpremultiply(sum.s0123), unpremultiply(sum.s4567),
                         unpremultiply(sum.s89ab), unpremultiply(sum.scdef));
#endif
    uchar16 bytes = convert_uchar16(levels);
    global stored *to = ROW(dst, dst_layout, y) + x;
    if (rest >= run) {
        if (!WIDE &&
            (size_t)to % 16 == 0) /* a GPU splits a store that it cannot know to be aligned */
            *(global uint4 *)to = as_uint4(bytes);
        else
            ((global loose_words *)to)->all = as_uint4(bytes);
        return;
    }
    for (int i = 0; i < rest * (int)sizeof(stored); i++, bytes = bytes.s123456789abcdef0)
        ((global uchar *)to)[i] = bytes.s0;
}
#endif
