/* Box and bilinear at moderate ratios, with no scratch picture: memory is what a Mali is short of,
 * and this moves each byte once. It needs no local memory and no barrier either.
 *
 * A work-item walks down a strip of one target column. It filters each source row horizontally,
 * with weights that stay in registers, rounds the result to 8 bits as two passes would, and adds
 * it to the few target rows that it has a share in. A target row that is complete is written.
 * Floats are enough: with no negative weights, a level's difference in rounding cannot grow.
 *
 * Build options, beyond IMAGES, CHANNELS and PREMULTIPLY as in two_pass.cl:
 *   TAPS       source pixels in a horizontal sum
 *   OPEN       target rows that one source row can have a share in: at most 4
 *   BATCH      source rows that are read together, to keep more loads in flight
 *   DENORMALS  1 to unpack a buffer's pixels in a way that needs fast denormals */

/* Adding 2^23 to a float drops its fraction, and leaves the integer in its low bits. That rounds
 * and converts on the FMA units, which are wider than those that convert. */
#define MAGIC 8388608.0f
#define NUDGE 0x1p-11f /* so that a half rounds up, as in fixed point */

#if CHANNELS == 4
typedef uint stored;
typedef float4 pixel;
#else
typedef uchar stored;
typedef float pixel;
#endif

#if IMAGES
#define SOURCE read_only image2d_t
#define TARGET write_only image2d_t
#define GAIN 1.0f               /* that the weights are multiplied by */
#define TO_LEVELS (pixel)255.0f /* from GAIN times a loaded pixel */
#define OPAQUE 1.0f             /* a loaded alpha */
constant sampler_t plain =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

pixel load(SOURCE src, int left, int y, int tap) {
    const float4 p = read_imagef(src, plain, (int2)(left + tap, y));
#if CHANNELS == 4
    return p;
#else
    return p.x;
#endif
}

void store(TARGET dst, uint2 layout, int x, int y, pixel levels) {
    write_imagef(dst, (int2)(x, y), (float4)(levels + MAGIC - MAGIC) * (1.0f / 255.0f));
}

#else
#define SOURCE global const stored *restrict
#define TARGET global stored *restrict
#define OPAQUE 255.0f
#if CHANNELS == 4 && DENORMALS
#define GAIN 0x1p100f
#define TO_LEVELS (float4)(0x1p49f, 0x1p41f, 0x1p33f, 0x1p-100f)
#else
#define GAIN 1.0f
#define TO_LEVELS (pixel)1.0f
#endif

/* The kernel steps `src` along, to the first tap of the row. */
pixel load(SOURCE src, int left, int y, int tap) {
    const stored p = src[tap];
#if CHANNELS == 1
    return p;
#elif DENORMALS
    /* The low 24 bits of a word, read as a float, are that integer times 2^-149. So a mask can
     * stand in for a conversion, which on NVIDIA has an eighth of the arithmetic's throughput. */
    return (float4)(as_float(p & 0xff), as_float(p & 0xff00), as_float(p & 0xff0000), p >> 24);
#else
    return convert_float4(as_uchar4(p));
#endif
}

void store(TARGET dst, uint2 layout, int x, int y, pixel levels) {
#if CHANNELS == 4
    dst[layout.s0 + y * layout.s1 + x] = as_uint(convert_uchar4(as_uint4(levels + MAGIC)));
#else
    dst[layout.s0 + y * layout.s1 + x] = (uchar)as_uint(levels + MAGIC);
#endif
}
#endif

/* One pixel of the scratch picture that is never stored, in levels from 0 to 255. */
pixel filter_row(SOURCE src, int left, int y, const float *weights) {
#if PREMULTIPLY
    const pixel scale = TO_LEVELS * (float4)((float3)(1.0f / OPAQUE), 1.0f);
#else
    const pixel scale = TO_LEVELS;
#endif
    pixel sum = NUDGE / scale;
#pragma unroll
    for (int tap = 0; tap < TAPS; tap++) {
        const pixel p = load(src, left, y, tap);
#if PREMULTIPLY
        sum += (float4)(p.xyz, 1.0f) * (weights[tap] * p.w);
#else
        sum += p * weights[tap];
#endif
    }
    return sum * scale + MAGIC - MAGIC;
}

pixel unpremultiply(pixel sum) {
#if PREMULTIPLY
    if (sum.w < 254.5f)
        sum.xyz =
            min(sum.xyz * (sum.w < 0.5f ? 0.0f : 255.0f * native_recip(sum.w)), (float3)255.0f);
#endif
    return sum;
}

/* `columns` and `column_weights` are the tables of two_pass.cl's `horizontal`. Source row r has
 * shares[r] in the target rows from oldest[r] on, so those before oldest[r + 1] are then complete.
 * Both have BATCH spare entries. Target row y needs nothing above source row rows[y]. */
kernel void one_pass(SOURCE src, uint2 src_layout, TARGET dst, uint2 dst_layout, int2 size,
                     global const int *restrict columns, global const int *restrict column_weights,
                     global const int *restrict rows, global const int *restrict oldest,
                     global const float4 *restrict shares, int src_height, int strip) {
    const int x = get_global_id(0), top = get_global_id(1) * strip;
    if (x >= size.x || top >= size.y)
        return;
    const int left = columns[x], bottom = min(top + strip, size.y);
    float weights[TAPS];
#pragma unroll
    for (int tap = 0; tap < TAPS; tap++)
        weights[tap] = column_weights[(tap / 4 * size.x + x) * 4 + tap % 4] * (GAIN * 0x1p-22f);

    pixel sums[OPEN];
#pragma unroll
    for (int i = 0; i < OPEN; i++)
        sums[i] = NUDGE;

    /* Pointers are stepped: on Valhall, each index costs ten instructions of 64-bit arithmetic. */
    int r = rows[top];
    oldest += r;
    shares += r;
#if !IMAGES
    src += src_layout.s0 + r * src_layout.s1 + left;
#endif
    for (int y = *oldest; y < bottom; oldest += BATCH, shares += BATCH) {
        pixel filtered[BATCH];
        float4 share[BATCH];
        int complete[BATCH];
#pragma unroll
        for (int b = 0; b < BATCH; b++) {
            filtered[b] = filter_row(src, left, r++, weights);
#if !IMAGES
            src += r < src_height ? src_layout.s1 : 0;
#endif
            share[b] = shares[b];
            complete[b] = min(oldest[b + 1], bottom);
        }
#pragma unroll
        for (int b = 0; b < BATCH; b++) {
            const float each[4] = {share[b].x, share[b].y, share[b].z, share[b].w};
#pragma unroll
            for (int i = 0; i < OPEN; i++)
                sums[i] += filtered[b] * each[i];

#pragma unroll 1
            while (y < complete[b]) {
                if (y >= top)
                    store(dst, dst_layout, x, y, unpremultiply(sums[0]));
                y++;
#pragma unroll
                for (int i = 0; i < OPEN; i++)
                    sums[i] = i + 1 < OPEN ? sums[(i + 1) % OPEN] : (pixel)NUDGE;
            }
        }
    }
}
