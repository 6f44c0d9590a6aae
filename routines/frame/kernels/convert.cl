/* The kernel for 8-bit 4:2:0 frames that are converted but not scaled. It gives what sample.cl
 * gives with far fewer instructions, so that memory sets the speed. A work-item makes a block of
 * PIXELS columns and 2 * PAIRS rows. It loads whole runs of samples, and it interpolates each row
 * of chroma across just once, for all the rows that use it.
 *
 *   PLANAR  1 if U and V have a plane each */

#if PIXELS == 4
typedef uchar2 half_run;
#define SHIFT_RIGHT(pair, run) (floatp)(pair, (run).lo)
#define SHIFT_LEFT(run, pair) (floatp)((run).hi, pair)
#else
typedef uchar8 half_run;
#define SHIFT_RIGHT(pair, run) (floatp)(pair, (run).lo, (run).s89ab, (run).scd)
#define SHIFT_LEFT(run, pair) (floatp)((run).s23, (run).s4567, (run).hi, pair)
#endif

#if ALIGNED
#define LOAD(type, from) (*(global const type *)(from))
#else
#define LOAD(type, from) (((global const struct PASTE(unaligned_, type) *)(from))->value)
#define DECLARE_UNALIGNED(type)                                                                    \
    struct __attribute__((packed)) PASTE(unaligned_, type) {                                       \
        type value;                                                                                \
    }
DECLARE_UNALIGNED(uchar2);
DECLARE_UNALIGNED(half_run);
DECLARE_UNALIGNED(ucharp);
#endif

typedef struct chroma_row {
    floatp u, v;
} chroma_row;

/* Row `y` of the chroma, with a sample for each of the pixels from `x` on. `shares` holds the
 * share of the sample before in an even pixel, and of the sample after in an odd one. */
INLINE chroma_row read_chroma(global const uchar *second, global const uchar *third,
                              const frame_source *source, int x, int y, float2 shares) {
    const uint row = clamp(y, 0, source->chroma_size[1] - 1), own = x / 2;
    const uint left = max(x / 2 - 1, 0);
    const uint right = min(x / 2 + PIXELS / 2, source->chroma_size[0] - 1);
    const uint u = source->offset[1] + row * source->stride[1];
#if PLANAR
    const uint v = source->offset[2] + row * source->stride[2];
    ucharp pairs;
    pairs.even = LOAD(half_run, second + (u + own));
    pairs.odd = LOAD(half_run, third + (v + own));
    const uchar2 before = (uchar2)(second[u + left], third[v + left]);
    const uchar2 after = (uchar2)(second[u + right], third[v + right]);
#else
    const ucharp pairs = LOAD(ucharp, second + (u + 2 * own));
    const uchar2 before = LOAD(uchar2, second + (u + 2 * left));
    const uchar2 after = LOAD(uchar2, second + (u + 2 * right));
#endif
    const floatp run = convert_floatp(pairs);
    const floatp even = run + (SHIFT_RIGHT(convert_float2(before), run) - run) * shares.x;
    const floatp odd = run + (SHIFT_LEFT(run, convert_float2(after)) - run) * shares.y;
    chroma_row result;
    result.u.even = even.even;
    result.u.odd = odd.even;
    result.v.even = even.odd;
    result.v.odd = odd.odd;
    return result;
}

INLINE pixels convert_row(ucharp luma, chroma_row own, chroma_row other, float share,
                          const frame_colour *colour) {
    const pixels p = {convert_floatp(luma), own.u + (other.u - own.u) * share,
                      own.v + (other.v - own.v) * share, 1.0f};
    return to_values(apply_matrix(p, colour), colour);
}

/* The crop starts at the even pixel `corner`. `shares` has the two for read_chroma, and then the
 * same two for rows. */
kernel void frame_convert(global const uchar *restrict first, global const uchar *restrict second,
                          global const uchar *restrict third, global uchar *restrict dst,
                          frame_source source, frame_target target, frame_colour colour,
                          int2 corner, float4 shares) {
    const int x = (int)get_global_id(0) * PIXELS, top = (int)get_global_id(1) * 2 * PAIRS;
    if (x >= target.size[0] || top >= target.size[1])
        return;

    /* The luma's loads all start before the first store has to wait for one. */
    const int2 from = corner + (int2)(x, top);
    ucharp luma[2 * PAIRS];
#pragma unroll
    for (int i = 0; i < 2 * PAIRS; i++) {
        const uint row = min(from.y + i, source.size[1] - 1);
        luma[i] = LOAD(ucharp, first + (source.offset[0] + row * source.stride[0] + from.x));
    }
    chroma_row chroma[PAIRS + 2];
#pragma unroll
    for (int i = 0; i < PAIRS + 2; i++)
        chroma[i] = read_chroma(second, third, &source, from.x, (from.y >> 1) + i - 1, shares.lo);

#pragma unroll
    for (int i = 0; i < 2 * PAIRS; i++) {
        const pixels values = convert_row(luma[i], chroma[i / 2 + 1], chroma[i / 2 + i % 2 * 2],
                                          i % 2 ? shares.w : shares.z, &colour);
        if (top + i < target.size[1])
            store_pixels(dst, &target, 0, x, top + i, values);
    }
}
