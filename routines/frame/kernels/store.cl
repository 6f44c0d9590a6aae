/* From samples to stored values: the colour matrix, normalisation, rounding and layout.
 *
 *   PIXELS       the pixels of a row that a work-item makes at once: 1, 4 or 16
 *   TYPE         TYPE_F32, TYPE_F16, TYPE_I8 or TYPE_U8
 *   QUANTISED    1 if a byte has a scale and a zero point, and 0 if it is a plain level
 *   CHANNELS     of the output: 1, 3 or 4
 *   INTERLEAVED  1 for NHWC
 *   SMALL_GROUPS 1 if every work-group is 16 by 4
 *   ALIGNED      1 if every run of PIXELS values is aligned to its size */

/* Mesa gives a Midgard kernel twice the registers if it knows that the work-groups are small. */
#if SMALL_GROUPS
#define KERNEL __attribute__((reqd_work_group_size(16, 4, 1))) kernel void
#else
#define KERNEL kernel void
#endif

/* A type that ends in p has a lane for each of those pixels. */
#if PIXELS == 1
#define PER_PIXEL(name) name
#define FIRST_LANE(vector) (vector)
#else
#define PER_PIXEL(name) JOIN(name, PIXELS)
#define FIRST_LANE(vector) (vector).s0
#endif
typedef PER_PIXEL(float) floatp;
typedef PER_PIXEL(int) intp;
typedef PER_PIXEL(uint) uintp;
typedef PER_PIXEL(ushort) ushortp;
typedef PER_PIXEL(uchar) ucharp;
#define convert_floatp PER_PIXEL(convert_float)
#define convert_intp PER_PIXEL(convert_int)
#define convert_uintp PER_PIXEL(convert_uint)
#define convert_ucharp PER_PIXEL(convert_uchar)
#define as_intp PER_PIXEL(as_int)
#define as_uintp PER_PIXEL(as_uint)

#define COUNT_1 0
#define COUNT_4 (int4)(0, 1, 2, 3)
#define COUNT_16 (int16)(COUNT_4, COUNT_4 + 4, COUNT_4 + 8, COUNT_4 + 12)
#define LANE_NUMBERS JOIN(COUNT_, PIXELS)

/* From a vector to an array and back. Once a loop over the lanes is unrolled, the array is in
 * registers, and copies are shuffles. */
#define SPREAD1(a, v) ((a)[FIRST] = (v))
#define LIST1(a, i) (a)[FIRST + (i)]
#define SPREAD(array, vector) JOIN(SPREAD, PIXELS)(array, vector)
#define JOINED(type, array) (type)(JOIN(LIST, PIXELS)(array, 0))

/* A few values for each pixel are one vector if they fit, and only otherwise a struct. Mesa 25.0
 * can lose a struct's contents when it copies one, so it never gets a PIXELS of 16. */
#if PIXELS == 16
#define QUAD_TYPE(type)                                                                            \
    struct {                                                                                       \
        type##16 s0, s1, s2, s3;                                                                   \
    }
#define PAIR_TYPE(vector, low, high)                                                               \
    struct {                                                                                       \
        low lo;                                                                                    \
        high hi;                                                                                   \
    }
#define QUAD(type, a, b, c, d)                                                                     \
    (type) {                                                                                       \
        a, b, c, d                                                                                 \
    }
#define PAIR(type, a, b)                                                                           \
    (type) {                                                                                       \
        a, b                                                                                       \
    }
#else
#define QUAD_TYPE(type) JOIN(type, JOIN(FOUR_TIMES_, PIXELS))
#define PAIR_TYPE(vector, low, high) vector
#define QUAD(type, a, b, c, d) (type)(a, b, c, d)
#define PAIR(type, a, b) (type)(a, b)
#endif
#define FOUR_TIMES_1 4
#define FOUR_TIMES_4 16
#if PIXELS == 4
#define PART(quad, one, four) (quad).four
#else
#define PART(quad, one, four) (quad).one
#endif
#define S0(quad) PART(quad, s0, s0123)
#define S1(quad) PART(quad, s1, s4567)
#define S2(quad) PART(quad, s2, s89ab)
#define S3(quad) PART(quad, s3, scdef)

/* Y, U and V, the channels of RGBA, or neighbours in a row. The compiler drops what is unused. */
typedef QUAD_TYPE(float) samples;

INLINE samples samples_of(floatp s0, floatp s1, floatp s2, floatp s3) {
    return QUAD(samples, s0, s1, s2, s3);
}

#define VALUE_BYTES (TYPE == TYPE_F32 ? 4 : TYPE == TYPE_F16 ? 2 : 1)

/* A GPU clamps to 0..1 for nothing, as a part of the instruction before. A CPU has one instruction
 * for each comparison, but several for a clamp, which must treat NaN in a certain way. */
INLINE floatp saturate(floatp x) {
#if PIXELS == 16
    x = x > 0.0f ? x : 0.0f;
    return x < 1.0f ? x : 1.0f;
#else
    return clamp(x, 0.0f, 1.0f);
#endif
}

INLINE floatp apply_row(samples p, float4 row) {
    return saturate(S0(p) * row.x + (S1(p) * row.y + (S2(p) * row.z + row.w)));
}

INLINE samples apply_matrix(samples p, const frame_colour *colour) {
    return samples_of(apply_row(p, colour->matrix0), apply_row(p, colour->matrix1),
                      apply_row(p, colour->matrix2), S3(p));
}

/* Adding 1.5 * 2^23 rounds a byte and leaves it in the float's low bits, which is cheaper than a
 * conversion. */
#define TO_LOW_BITS 0x1.8p23f

/* The value to store. */
INLINE floatp to_value(floatp channel, const frame_colour *colour, int k) {
#if TYPE == TYPE_U8 && !QUANTISED
    return channel * 255.0f + TO_LOW_BITS;
#elif QUANTISED
    const floatp value = channel * ELEMENT(colour->gain, k) + ELEMENT(colour->bias, k);
    return clamp(value, colour->least, colour->most) + TO_LOW_BITS;
#else
    return channel * ELEMENT(colour->gain, k) + ELEMENT(colour->bias, k);
#endif
}

INLINE samples to_values(samples p, const frame_colour *colour) {
    return samples_of(to_value(S0(p), colour, 0), to_value(S1(p), colour, 1),
                      to_value(S2(p), colour, 2), to_value(S3(p), colour, 3));
}

INLINE void store_one(global uchar *to, int i, float value) {
#if TYPE == TYPE_F32
    ((global float *)to)[i] = value;
#elif TYPE == TYPE_F16
    vstore_half(value, i, (global half *)to);
#else
    to[i] = (uchar)as_uint(value);
#endif
}

/* vstore would do for this, but PoCL splits it into several stores. */
#define UNALIGNED(type, alignment)                                                                 \
    struct __attribute__((packed, aligned(alignment))) {                                           \
        type value;                                                                                \
    }
typedef UNALIGNED(floatp, ALIGNED ? 4 * PIXELS : 4) float_run;
typedef UNALIGNED(uintp, ALIGNED ? 4 * PIXELS : 4) word_run;
typedef UNALIGNED(ucharp, ALIGNED ? PIXELS : 1) byte_run;

/* Stores the first `count` lanes, or all of them if `count` is more. */
INLINE void store_run(global uchar *to, floatp values, int count) {
#if PIXELS == 1
    store_one(to, 0, values);
#else
    if (count < PIXELS) {
        float lanes[PIXELS];
        SPREAD(lanes, values);
        ROLLED
        for (int i = 0; i < count; i++)
            store_one(to, i, lanes[i]);
        return;
    }
#if TYPE == TYPE_F32
    ((global float_run *)to)->value = values;
#elif TYPE == TYPE_F16 && ALIGNED
    PER_PIXEL(vstorea_half)(values, 0, (global half *)to);
#elif TYPE == TYPE_F16
    PER_PIXEL(vstore_half)(values, 0, (global half *)to);
#else
    ((global byte_run *)to)->value = convert_ucharp(as_uintp(values) & 255);
#endif
#endif
}

/* Stores one pixel of four floats or halves, as a network's input has them. It is aligned. */
INLINE void store_quad(global uchar *to, int i, float4 values) {
#if TYPE == TYPE_F32
    ((global float4 *)to)[i] = values;
#else
    vstorea_half4(values, i, (global half *)to);
#endif
}

/* Stores `count` pixels, with each one's channels side by side. Mesa would keep the arrays of the
 * general case in memory, so the cases that a GPU gets have none. */
INLINE void store_interleaved(global uchar *to, samples p, int channels, int count) {
    const bool whole_pixels = channels == 4 && (ALIGNED || (size_t)to % (4 * VALUE_BYTES) == 0);
    if (VALUE_BYTES == 1 && whole_pixels && count >= PIXELS) {
        ((global word_run *)to)->value = (as_uintp(S0(p)) & 255) | (as_uintp(S1(p)) & 255) << 8 |
                                         (as_uintp(S2(p)) & 255) << 16 | as_uintp(S3(p)) << 24;
        return;
    }
#if PIXELS == 1
    if (whole_pixels) {
        store_quad(to, 0, p);
        return;
    }
    UNROLL
    for (int k = 0; k < 4; k++)
        if (k < channels)
            store_one(to, k, ELEMENT(p, k));
#elif PIXELS == 4 /* only in convert.cl, whose runs are whole and aligned */
    if (whole_pixels) {
        store_quad(to, 0, p.s048c), store_quad(to, 1, p.s159d);
        store_quad(to, 2, p.s26ae), store_quad(to, 3, p.s37bf);
        return;
    }
    store_run(to, p.s0481, PIXELS);
    store_run(to + PIXELS * VALUE_BYTES, p.s5926, PIXELS);
    store_run(to + 2 * PIXELS * VALUE_BYTES, p.sa37b, PIXELS);
#else
    float from[4][PIXELS];
    SPREAD(from[0], S0(p)), SPREAD(from[1], S1(p)), SPREAD(from[2], S2(p)), SPREAD(from[3], S3(p));
    UNROLL
    for (int run = 0; run < 4; run++) {
        float values[PIXELS];
        UNROLL
        for (int i = 0; i < PIXELS; i++) {
            const int index = run * PIXELS + i;
            values[i] = from[index % channels][index / channels % PIXELS];
        }
        if (run < channels)
            store_run(to + run * PIXELS * VALUE_BYTES, JOINED(floatp, values),
                      count * channels - run * PIXELS);
    }
#endif
}

/* Stores up to `count` pixels, which start at (x, y) of an entry. */
INLINE void store_pixels(global uchar *dst, const frame_target *target, uint entry, int x, int y,
                         samples values, int count) {
    const uint row = target->offset + entry * target->entry_stride + (uint)y * target->stride;
#if INTERLEAVED
    store_interleaved(dst + (row + x * CHANNELS * VALUE_BYTES), values, CHANNELS, count);
#else
    const uint at = row + x * VALUE_BYTES, next = target->channel_stride;
    store_run(dst + at, S0(values), count);
    if (CHANNELS >= 3) {
        store_run(dst + (at + next), S1(values), count);
        store_run(dst + (at + 2 * next), S2(values), count);
    }
    if (CHANNELS == 4)
        store_run(dst + (at + 3 * next), S3(values), count);
#endif
}
