/* From samples to stored values: the colour matrix, normalisation, rounding and layout.
 *
 *   PIXELS       the pixels of a row that a work-item makes: 1, 4 or 16
 *   TYPE         FRAME_FLOATS, FRAME_HALVES, FRAME_LEVELS or FRAME_QUANTISED
 *   CHANNELS     of the output: 1, 3 or 4
 *   INTERLEAVED  1 for NHWC
 *   ALIGNED      1 if every run of PIXELS values is whole, and aligned to its size */

#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)
#define INLINE static inline __attribute__((always_inline))

/* A type that ends in p has a lane for each of the work-item's pixels. */
#if PIXELS == 1
#define PER_PIXEL(name) name
#else
#define PER_PIXEL(name) PASTE(name, PIXELS)
#endif
typedef PER_PIXEL(float) floatp;
typedef PER_PIXEL(int) intp;
typedef PER_PIXEL(uint) uintp;
typedef PER_PIXEL(uchar) ucharp;
#define convert_floatp PER_PIXEL(convert_float)
#define convert_intp PER_PIXEL(convert_int)
#define convert_ucharp PER_PIXEL(convert_uchar)
#define as_intp PER_PIXEL(as_int)
#define as_uintp PER_PIXEL(as_uint)

#define COUNT_1 0
#define COUNT_4 (int4)(0, 1, 2, 3)
#define COUNT_8 (int8)(COUNT_4, COUNT_4 + 4)
#define COUNT_16 (int16)(COUNT_8, COUNT_8 + 8)

#define VALUE_BYTES (TYPE == FRAME_FLOATS ? 4 : TYPE == FRAME_HALVES ? 2 : 1)

/* Y, U and V, or the channels of RGBA. The compiler drops the members that nothing uses. */
typedef struct pixels {
    floatp a, b, c, alpha;
} pixels;

typedef union pixel_lanes {
    floatp all;
    float at[PIXELS];
} pixel_lanes;

/* A GPU clamps to 0..1 for nothing, as a part of the instruction before. A CPU has one instruction
 * for each comparison, but several for a clamp, which must treat NaN in a certain way. */
INLINE floatp saturate(floatp x) {
#if PIXELS > 4
    x = x > 0.0f ? x : 0.0f;
    return x < 1.0f ? x : 1.0f;
#else
    return clamp(x, 0.0f, 1.0f);
#endif
}

INLINE floatp apply_row(pixels p, const float row[4]) {
    return saturate(p.a * row[0] + (p.b * row[1] + (p.c * row[2] + row[3])));
}

INLINE pixels apply_matrix(pixels p, const frame_colour *colour) {
    return (pixels){apply_row(p, colour->matrix[0]), apply_row(p, colour->matrix[1]),
                    apply_row(p, colour->matrix[2]), p.alpha};
}

/* The value to store. For a byte, adding 1.5 * 2^23 rounds it and leaves it in the float's low
 * bits, which is cheaper than a conversion. */
INLINE floatp to_value(floatp channel, const frame_colour *colour, int k) {
#if TYPE == FRAME_LEVELS
    return channel * 255.0f + 0x1.8p23f;
#elif TYPE == FRAME_QUANTISED
    const floatp value = channel * colour->gain[k] + colour->bias[k];
    return clamp(value, colour->least, colour->most) + 0x1.8p23f;
#else
    return channel * colour->gain[k] + colour->bias[k];
#endif
}

INLINE void store_one(global uchar *to, int i, float value) {
#if TYPE == FRAME_FLOATS
    ((global float *)to)[i] = value;
#elif TYPE == FRAME_HALVES
    vstore_half(value, i, (global half *)to);
#else
    to[i] = (uchar)as_uint(value);
#endif
}

/* Stores the first `count` lanes, or all of them if `count` is more. */
INLINE void store_run(global uchar *to, floatp values, int count) {
#if PIXELS == 1
    store_one(to, 0, values);
#else
    if (!ALIGNED && count < PIXELS) {
        const pixel_lanes lanes = {values};
#pragma unroll 1
        for (int i = 0; i < count; i++)
            store_one(to, i, lanes.at[i]);
        return;
    }
#if TYPE == FRAME_HALVES
    PER_PIXEL(vstore_half)(values, 0, (global half *)to);
#elif TYPE == FRAME_FLOATS && ALIGNED
    *(global floatp *)to = values;
#elif TYPE == FRAME_FLOATS
    PER_PIXEL(vstore)(values, 0, (global float *)to);
#elif ALIGNED
    *(global ucharp *)to = convert_ucharp(as_uintp(values) & 255);
#else
    PER_PIXEL(vstore)(convert_ucharp(as_uintp(values) & 255), 0, to);
#endif
#endif
}

typedef struct __attribute__((packed)) unaligned_words {
    uintp value;
} unaligned_words;

/* Stores `count` pixels, with each one's channels side by side. */
INLINE void store_interleaved(global uchar *to, pixels p, int channels, int count) {
    if (VALUE_BYTES == 1 && channels == 4 && (ALIGNED || count >= PIXELS)) {
        const uintp words = (as_uintp(p.a) & 255) | (as_uintp(p.b) & 255) << 8 |
                            (as_uintp(p.c) & 255) << 16 | as_uintp(p.alpha) << 24;
        if (ALIGNED)
            *(global uintp *)to = words;
        else
            ((global unaligned_words *)to)->value = words;
        return;
    }
    /* Once the loops are unrolled, these arrays are registers, and the copies are shuffles. */
    const pixel_lanes from[4] = {{p.a}, {p.b}, {p.c}, {p.alpha}};
#pragma unroll
    for (int run = 0; run < 4; run++) {
        if (run >= channels)
            break;
        pixel_lanes values;
#pragma unroll
        for (int i = 0; i < PIXELS; i++)
            values.at[i] = from[(run * PIXELS + i) % channels].at[(run * PIXELS + i) / channels];
        store_run(to + run * PIXELS * VALUE_BYTES, values.all, count * channels - run * PIXELS);
    }
}

INLINE pixels to_values(pixels p, const frame_colour *colour) {
    return (pixels){to_value(p.a, colour, 0), to_value(p.b, colour, 1), to_value(p.c, colour, 2),
                    to_value(p.alpha, colour, 3)};
}

/* Stores the work-item's pixels, which start at (x, y) of an entry. */
INLINE void store_pixels(global uchar *dst, const frame_target *target, uint entry, int x, int y,
                         pixels values) {
    const int count = target->size[0] - x;
    const uint row = target->offset + entry * target->entry_stride + (uint)y * target->stride;
#if INTERLEAVED
    store_interleaved(dst + (row + x * CHANNELS * VALUE_BYTES), values, CHANNELS, count);
#else
    const uint at = row + x * VALUE_BYTES, next = target->channel_stride;
    store_run(dst + at, values.a, count);
    if (CHANNELS >= 3) {
        store_run(dst + (at + next), values.b, count);
        store_run(dst + (at + 2 * next), values.c, count);
    }
    if (CHANNELS == 4)
        store_run(dst + (at + 3 * next), values.alpha, count);
#endif
}
