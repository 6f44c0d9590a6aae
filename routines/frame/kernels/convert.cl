/* The kernel for a crop that is converted but not scaled. It gives what scale.cl gives with far
 * fewer instructions, so that memory sets the speed. A work-item makes a block of PIXELS columns
 * and ROWS rows, from whole runs of samples.
 *
 *   ROWS  an even number */

#if PIXELS == 4
#define PER_PAIR(name) name##2
#else
#define PER_PAIR(name) name##8
#endif
#if BITS == 16
typedef PER_PAIR(ushort) half_run;
typedef ushortp whole_run;
#else
typedef PER_PAIR(uchar) half_run;
typedef ucharp whole_run;
#endif

#define DECLARE_LOAD(type)                                                                         \
    typedef UNALIGNED(type, ALIGNED ? sizeof(type) : SAMPLE_ALIGNMENT) stored_##type;
#define LOAD(type, from) (((global const stored_##type *)(from))->value)
DECLARE_LOAD(half_run)
DECLARE_LOAD(ucharp)
DECLARE_LOAD(ushortp)
DECLARE_LOAD(uintp)
DECLARE_LOAD(ushort)
DECLARE_LOAD(uint)

INLINE global const uchar *row_of(MEMORY memory, view v, int y) {
    return memory + (OFFSET(v) + (uint)clamp(y, 0, HEIGHT(v) - 1) * STRIDE(v));
}

/* Four packed samples of 10 bits: the word at their first byte has two, and the next word two. */
INLINE uintp load_packed(global const uchar *from) {
    uint words[PIXELS], shifts[PIXELS];
    UNROLL
    for (int i = 0; i < PIXELS; i++) {
        words[i] = load(from + i / 4 * 5 + i % 4 / 2, 4);
        shifts[i] = i % 4 * 10 - i % 4 / 2 * 8;
    }
    return JOINED(uintp, words) >> JOINED(uintp, shifts);
}

INLINE samples load_triples(global const uchar *from) {
    float runs[3][PIXELS], reds[PIXELS], greens[PIXELS], blues[PIXELS];
    UNROLL
    for (int i = 0; i < 3; i++) {
        const floatp run = convert_floatp(LOAD(ucharp, from + i * PIXELS));
        SPREAD(runs[i], run);
    }
    UNROLL
    for (int i = 0; i < PIXELS; i++) {
        reds[i] = runs[3 * i / PIXELS][3 * i % PIXELS];
        greens[i] = runs[(3 * i + 1) / PIXELS][(3 * i + 1) % PIXELS];
        blues[i] = runs[(3 * i + 2) / PIXELS][(3 * i + 2) % PIXELS];
    }
    return samples_of(JOINED(floatp, reds), JOINED(floatp, greens), JOINED(floatp, blues), 0.0f);
}

/* PIXELS texels of `count` samples each, from texel x of a row. */
INLINE samples load_run(global const uchar *row, int x, int count) {
    const int bits = count * BITS;
    global const uchar *from = row + (uint)x * bits / 8;
    if (bits == 24)
        return load_triples(from);
    return unpack(bits == 8    ? convert_uintp(LOAD(ucharp, from))
                  : bits == 10 ? load_packed(from)
                  : bits == 16 ? convert_uintp(LOAD(ushortp, from))
                               : LOAD(uintp, from));
}

#if CHROMA_SAMPLES && CHROMA_ACROSS

/* The chroma that the work-item's pixels share (lo: U, V, U, V and so on), and that of the pixels
 * before and after them (hi). */
typedef PAIR_TYPE(float8, floatp, float4) chroma_row;

/* U and V of one texel. */
INLINE float2 load_pair(global const uchar *us, global const uchar *vs, uint x) {
    const uint bits = CHROMA_SAMPLES * BITS, at = x * bits / 8;
    uint2 pair;
    if (CHROMA_SAMPLES == FRAME_CHROMA_PLANES)
        pair = (uint2)(load(us + at, BITS / 8), load(vs + at, BITS / 8));
    else if (CHROMA_SAMPLES == FRAME_CHROMA_PACKED)
        pair = (uint2)LOAD(uint, us + at) >> (LUMA_SECOND ? (uint2)(0, 16) : (uint2)(8, 24));
    else if (BITS == 10)
        pair = (uint2)(load(us + at, 3) >> x * bits % 8) >> (uint2)(0, BITS);
    else
        pair = (uint2)(BITS == 8 ? LOAD(ushort, us + at) : LOAD(uint, us + at)) >> (uint2)(0, BITS);
    return convert_float2(as_int2(pair & MASK));
}

INLINE chroma_row read_chroma(MEMORY second, MEMORY third, const frame_source *source, int x,
                              int y) {
    global const uchar *us = row_of(second, view_of(source, 1, true), y);
    global const uchar *vs = row_of(third, view_of(source, 2, true), y);
    const float4 ends =
        (float4)(load_pair(us, vs, max(x / 2 - 1, 0)),
                 load_pair(us, vs, min((x + PIXELS) / 2, source->chroma_size.x - 1)));
#if CHROMA_SAMPLES == FRAME_CHROMA_PLANES
    whole_run pairs;
    pairs.even = LOAD(half_run, us + (uint)x * BITS / 16);
    pairs.odd = LOAD(half_run, vs + (uint)x * BITS / 16);
    return PAIR(chroma_row, sample_of(convert_uintp(pairs), 0), ends);
#else
    const samples run = load_run(us, x, CHROMA_SAMPLES / 2);
    return PAIR(chroma_row,
                CHROMA_SAMPLES == FRAME_CHROMA_PAIRS ? S0(run)
                : LUMA_SECOND                        ? S0(run)
                                                     : S1(run),
                ends);
#endif
}

INLINE chroma_row blend_rows(chroma_row a, chroma_row b, float share) {
    return PAIR(chroma_row, a.lo + (b.lo - a.lo) * share, a.hi + (b.hi - a.hi) * share);
}

/* U (k = 0) or V for each pixel. `shares` holds the share of the sample before in an even pixel,
 * and that of the sample after in an odd one. */
INLINE floatp spread(chroma_row row, int k, float2 shares) {
    const intp i = LANE_NUMBERS, odd = -(i & 1);
    const floatp own = shuffle(row.lo, as_uintp(i + odd + k));
    floatp other = shuffle(row.lo, as_uintp(((odd ? i + 1 : i - 2) + k) & (PIXELS - 1)));
    other = i == 0 ? (floatp)ON(k, row.hi.lo) : i == PIXELS - 1 ? (floatp)ON(k, row.hi.hi) : other;
    return own + (other - own) * (odd ? (floatp)shares.y : (floatp)shares.x);
}

#endif

/* The crop starts at the even pixel `corner`. `shares` has the two for `spread`, and then the same
 * two for rows. */
KERNEL frame_convert(KERNEL_MEMORY first, KERNEL_MEMORY second, KERNEL_MEMORY third,
                     global uchar *restrict dst, frame_source source, frame_target target,
                     frame_colour colour, int2 corner, float4 shares) {
    const int column = (int)get_global_id(0) * PIXELS, top = (int)get_global_id(1) * ROWS;
    if (column >= target.size.x || top >= target.size.y)
        return;
    /* A row's last run may overlap the one before it. Both then store the same values. */
    const int x = min(column, target.size.x - PIXELS);
    const int2 from = corner + (int2)(x, top);

    /* All the loads start before the first store has to wait for one. */
    samples own[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++)
        own[i] =
            load_run(row_of(first, view_of(&source, 0, true), from.y + i), from.x, FIRST_SAMPLES);
#if CHROMA_SAMPLES && CHROMA_ACROSS
#define CHROMA_ROWS (CHROMA_DOWN ? ROWS / 2 + 2 : ROWS)
    chroma_row chroma[CHROMA_ROWS];
    UNROLL
    for (int i = 0; i < CHROMA_ROWS; i++)
        chroma[i] =
            read_chroma(second, third, &source, from.x, (from.y >> CHROMA_DOWN) + i - CHROMA_DOWN);
#endif

    UNROLL
    for (int i = 0; i < ROWS; i++) {
        floatp u = 0.0f, v = 0.0f;
#if CHROMA_SAMPLES && CHROMA_ACROSS
#if CHROMA_DOWN
        const chroma_row row =
            blend_rows(chroma[i / 2 + 1], chroma[i / 2 + i % 2 * 2], i % 2 ? shares.w : shares.z);
#else
        const chroma_row row = chroma[i];
#endif
        u = spread(row, 0, shares.lo);
        v = spread(row, 1, shares.lo);
#elif CHROMA_SAMPLES
        const samples full =
            load_run(row_of(second, view_of(&source, 1, true), from.y + i), from.x, CHROMA_SAMPLES);
        u = S0(full);
        v = CHROMA_SAMPLES == FRAME_CHROMA_PAIRS
                ? S1(full)
                : S0(load_run(row_of(third, view_of(&source, 2, true), from.y + i), from.x, 1));
#endif
        const samples values = to_values(apply_matrix(combine(own[i], u, v), &colour), &colour);
        if (top + i < target.size.y)
            store_pixels(dst, &target, 0, x, top + i, values, PIXELS);
    }
}
