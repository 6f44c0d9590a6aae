/* Box and bilinear at moderate ratios, with no scratch picture: memory is what a Mali is short of,
 * and this moves each byte once. It needs no local memory and no barrier either.
 *
 * A work-item walks down a strip of one target column. It filters each source row horizontally,
 * with weights that stay in registers, rounds the result to 8 bits as two passes would, and adds
 * it to the few target rows that it has a share in. A target row that is complete is written.
 * Floats are enough: with no negative weights, a level's difference in rounding cannot grow.
 *
 * Build options, beyond those of pixel.cl:
 *   MAX_TAPS   the most source pixels in a horizontal sum
 *   BATCH      source rows that are read together; above 1, `reduce` also reads a step ahead
 *   DENORMALS  1 to unpack a buffer's pixels in a way that needs fast denormals */

/* Adding 2^23 to a float drops its fraction, and leaves the integer in its low bits. That rounds
 * and converts on the FMA units, which are wider than those that convert. */
#define MAGIC 8388608.0f
#define NUDGE (TO_EVEN ? 0.0f : 0x1p-11f) /* so that a half rounds up, as in fixed point */

#if CHANNELS == 1
typedef float colour;
#else
typedef float4 colour;
#endif

#if IMAGES
#define GAIN 1.0f                /* that the weights are multiplied by */
#define TO_LEVELS (colour)255.0f /* from GAIN times an unpacked pixel */
#define OPAQUE 1.0f              /* an unpacked alpha */
#define PLACE(row) (row)
#define PITCH 1
#define FETCH(place, tap) read_imagef(src, plain, (int2)(left + (tap), place))
typedef float4 fetched;

colour unpack(float4 p) {
#if CHANNELS == 1
    return p.x;
#else
    return p;
#endif
}

void store_levels(TARGET dst, uint2 layout, int x, int y, colour levels) {
    write_imagef(dst, (int2)(x, y), (float4)(levels + MAGIC - MAGIC) * (1.0f / 255.0f));
}

#else
#if CHANNELS > 1 && DENORMALS
#define GAIN 0x1p100f
#define TO_LEVELS (float4)(0x1p49f, 0x1p41f, 0x1p33f, 0x1p-100f)
#else
#define GAIN 1.0f
#define TO_LEVELS (colour)1.0f
#endif
#define OPAQUE 255.0f
#define PLACE(row) (src_layout.s0 + left * STEP + (row)*PITCH)
#define PITCH src_layout.s1
#define FETCH(place, tap) read_word(src + (place), tap)
typedef uint fetched;

colour unpack(uint p) {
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

void store_levels(TARGET dst, uint2 layout, int x, int y, colour levels) {
    const uint word = as_uint(convert_uchar4(as_uint4((float4)(levels + MAGIC))));
    write_word(dst + (layout.s0 + y * layout.s1 + x * STEP), 0, word);
}
#endif

#if PREMULTIPLY
#define SCALE (TO_LEVELS * (float4)((float3)(1.0f / OPAQUE), 1.0f))
colour add_tap(colour sum, colour p, float weight) {
    return sum + (float4)(p.xyz, 1.0f) * (weight * p.w);
}

colour divide_by_alpha(colour sum) {
    const float scale = sum.w < 254.5f ? 255.0f * native_recip(sum.w) : 1.0f;
    sum.xyz = min(sum.xyz * (sum.w < 0.5f ? 0.0f : scale), (float3)255.0f);
    return sum;
}
#else
#define SCALE TO_LEVELS
#define add_tap(sum, p, weight) ((sum) + (p) * (weight))
#define divide_by_alpha(sum) (sum)
#endif

/* The two walks below get `count`, which is taps.x, as a constant, so that the compiler keeps only
 * the registers and instructions that it needs. Their pointers are not `restrict`, because
 * Oclgrind cannot run an inlined function that has those. */
#define EACH_TAP(tap)                                                                              \
    EACH(tap, MAX_TAPS)                                                                            \
        if (tap < count)

INLINE float weight_of(global const int4 *fours, int width, int tap) {
    return ((global const int *)(fours + tap / 4 * width))[tap % 4] * (GAIN * 0x1p-22f);
}

/* ---- Any ratio ---------------------------------------------------------------------------- */

#define MAX_OPEN 4 /* target rows that one source row can have a share in */

/* In place of row weights, `walk` gets one of these for each source row, and BATCH spare ones. */
typedef struct __attribute__((aligned(16))) source_row {
    float shares[MAX_OPEN]; /* in the target rows from `oldest` on */
    int oldest;             /* the first target row that earlier source rows did not complete */
    int complete;           /* the same after this row */
} source_row;

INLINE void walk(QUALIFIED_ARGUMENTS(), int strip, int count, int open) {
    const int x = get_global_id(0), top = get_global_id(1) * strip;
    if (x >= dst_size.x || top >= dst_size.y)
        return;
    const int left = columns[x], bottom = min(top + strip, dst_size.y);
    float weights[MAX_TAPS];
    EACH_TAP(tap)
        weights[tap] = weight_of(column_weights + x, dst_size.x, tap);
    colour sums[MAX_OPEN];
    EACH(i, MAX_OPEN)
        sums[i] = NUDGE;

    global const source_row *row = (global const source_row *)row_weights + rows[top];
    const uint last = PLACE(src_size.y - 1);
    uint at = PLACE(rows[top]);
    for (int y = row->oldest; y < bottom; row += BATCH) {
        colour filtered[BATCH];
        EACH(b, BATCH)
            filtered[b] = NUDGE / SCALE;
        EACH_TAP(tap)
            EACH(b, BATCH)
                filtered[b] = add_tap(filtered[b], unpack(FETCH(min(at + b * PITCH, last), tap)),
                                      weights[tap]);
        at += BATCH * PITCH;
        EACH(b, BATCH) {
            const colour levels = filtered[b] * SCALE + MAGIC - MAGIC;
            EACH(i, MAX_OPEN)
                if (i < open)
                    sums[i] += levels * row[b].shares[i];
            ROLLED
            for (const int complete = min(row[b].complete, bottom); y < complete; y++) {
                EACH(i, MAX_OPEN) {
                    if (i == 0 && y >= top) /* Mesa 25.0 would keep `sums[0]` in memory */
                        store_levels(dst, dst_layout, x, y, divide_by_alpha(sums[i]));
                    sums[i] = i + 1 < open ? sums[(i + 1) % MAX_OPEN] : (colour)NUDGE;
                }
            }
        }
    }
}

/* ---- Reductions to a third or more -------------------------------------------------------- */

#define MAX_STEP 3

/* Step y + 1 takes the source rows that complete target row y. They have a share in the next row
 * too, and in no other. With one step for each target row, the loop has little to decide. */
typedef uint8 step_rows; /* the first row, the count, and then two shares for each row */
#define SHARES(step, r) as_float2((r) == 0 ? (step).s23 : (r) == 1 ? (step).s45 : (step).s67)

INLINE void reduce(QUALIFIED_ARGUMENTS(), int strip, int count, int most_rows) {
    const int x = get_global_id(0), top = get_global_id(1) * strip;
    if (x >= dst_size.x || top >= dst_size.y)
        return;
    const int left = columns[x], bottom = min(top + strip, dst_size.y);
    float weights[MAX_TAPS];
    EACH_TAP(tap)
        weights[tap] = weight_of(column_weights + x, dst_size.x, tap);

    global const step_rows *step = (global const step_rows *)row_weights + top;
    const uint last = PLACE(rows[bottom - 1] + taps.y - 1);
    uint at = PLACE((*step).s0);
    fetched ahead[MAX_STEP][MAX_TAPS];
    EACH(r, MAX_STEP)
        if (BATCH > 1 && r < most_rows)
            EACH_TAP(tap)
                ahead[r][tap] = FETCH(min(at + r * PITCH, last), tap);

    colour next = NUDGE;
    step_rows coming = *step;
#if BATCH > 1 /* so that `ahead` and `pixels` swap registers, and nothing is copied */
#pragma unroll 2
#endif
    for (int y = top - 1; y < bottom; y++) {
        const step_rows now = coming;
        coming = *++step;
        at = PLACE(BATCH > 1 ? coming.s0 : now.s0);
        fetched pixels[MAX_STEP][MAX_TAPS];
        EACH(r, MAX_STEP)
            if (BATCH > 1 && r < most_rows)
                EACH_TAP(tap) {
                    pixels[r][tap] = ahead[r][tap];
                    ahead[r][tap] = FETCH(min(at + r * PITCH, last), tap);
                }
        colour sum = next;
        next = NUDGE;
        EACH(r, MAX_STEP)
            if (r < most_rows && (r == 0 || r < now.s1)) {
                colour filtered = NUDGE / SCALE;
                EACH_TAP(tap) {
                    const fetched p =
                        BATCH > 1 ? pixels[r][tap] : FETCH(min(at + r * PITCH, last), tap);
                    filtered = add_tap(filtered, unpack(p), weights[tap]);
                }
                const colour levels = filtered * SCALE + MAGIC - MAGIC;
                sum += levels * SHARES(now, r).x;
                next += levels * SHARES(now, r).y;
            }
        if (y >= top)
            store_levels(dst, dst_layout, x, y, divide_by_alpha(sum));
    }
}

#define KERNEL(name, function, count, most_rows)                                                   \
    kernel void name(ARGUMENTS, int strip) {                                                       \
        function(src, src_layout, dst, dst_layout, src_size, dst_size, taps, columns,              \
                 column_weights, rows, row_weights, strip, count, most_rows);                      \
    }

/* choose.c has the same list. */
KERNEL(walk_any, walk, taps.x, MAX_OPEN)
KERNEL(walk_enlarging, walk, 2, MAX_OPEN)
KERNEL(walk_reducing, walk, taps.x, 2)
KERNEL(reduce_2, reduce, 2, 2)
KERNEL(reduce_3, reduce, 3, 3)
KERNEL(reduce_4, reduce, 4, 2)
KERNEL(reduce_5, reduce, 5, 3)
KERNEL(reduce_6, reduce, 6, 3)
