/* Filtering one view of a frame around a position.
 *
 *   FILTER      FRAME_BILINEAR, FRAME_NEAREST, FRAME_ANTIALIASED or FRAME_BICUBIC
 *   CLIPS_ROWS  1 to clip each row's sum to the range of a sample, as Pillow does between its two
 *               passes. Only the cubic can leave that range */

#define WIDENS (FILTER == FRAME_ANTIALIASED || FILTER == FRAME_BICUBIC)
#define RADIUS (FILTER == FRAME_BICUBIC ? 2.0f : 1.0f) /* before the filter is widened */

/* The texels that a pixel takes along one axis of a view. Each filter uses only some of these. */
typedef QUAD_TYPE(int) span;
#define UNDER(s) (S0(s) >> 16) /* the texel whose centre is at the position, or just before it */
#define FRACTION(s) (convert_floatp(S0(s) & 0xFFFF) * (1.0f / FRAME_ONE)) /* past that centre */
#define LOW(s) S1(s) /* the ends of a wide filter's window */
#define HIGH(s) S2(s)
#define SHRINK(s) PER_PIXEL(as_float)(S3(s)) /* 1 over how far the filter is widened */

/* There are `ratio` texels for each output pixel. Those from `low` to `high` may be used. */
INLINE span span_at(intp position, floatp ratio, int low, int high) {
    const floatp stretch = fmax(ratio, (floatp)1.0f);
    const intp fixed_reach =
        convert_intp(fmin(RADIUS * stretch, (floatp)FRAME_MAX_SIDE) * FRAME_ONE);
    const uintp end = as_uintp(position) + as_uintp(fixed_reach) - 1; /* it can pass INT_MAX */
    return QUAD(span, position, max(((position - fixed_reach) >> 16) + 1, (intp)low),
                min(as_intp(end >> 16), (intp)high), as_intp(1.0f / stretch));
}

/* The filter's weight for texel `at`, if that is not past the window's end. */
INLINE floatp weight_of(span s, intp at) {
    const floatp distance = (convert_floatp(at - UNDER(s)) - FRACTION(s)) * SHRINK(s);
#if FILTER == FRAME_BICUBIC
    const floatp t = fmin(fabs(distance), (floatp)RADIUS);
    return at <= HIGH(s) ? FILTER_CUBIC_AT(t) : 0.0f;
#else
    return at <= HIGH(s) ? FILTER_TRIANGLE_AT(distance) : 0.0f;
#endif
}

/* The greatest of the lanes. */
INLINE int most(intp lanes) {
#if PIXELS == 16
    const int8 eight = max(lanes.lo, lanes.hi);
    const int4 four = max(eight.lo, eight.hi);
    return max(max(four.x, four.y), max(four.z, four.w));
#else
    return lanes;
#endif
}

#if FILTER == FRAME_NEAREST

INLINE samples filter_view(MEMORY memory, view v, span across, span down) {
    return times(read_texels(memory, v, UNDER(across), UNDER(down), 1), SAMPLE_SCALE);
}

#elif FILTER == FRAME_BILINEAR

/* Blends a texel with the one to its right. At the end of a row, the fraction is 0. */
INLINE samples read_pair(MEMORY memory, view v, span across, intp y) {
    if (texels_a_read(v) < 2) {
        const intp right = min(UNDER(across) + 1, (intp)(WIDTH(v) - 1));
        return blend(read_texels(memory, v, UNDER(across), y, 1),
                     read_texels(memory, v, right, y, 1), FRACTION(across));
    }
    const samples both = read_texels(memory, v, UNDER(across), y, 2);
    return blend(both, samples_of(SAMPLES(v) == 1 ? S1(both) : S2(both), S3(both), 0.0f, 0.0f),
                 FRACTION(across));
}

INLINE samples filter_view(MEMORY memory, view v, span across, span down) {
    const intp below = min(UNDER(down) + 1, (intp)(HEIGHT(v) - 1));
    return times(blend(read_pair(memory, v, across, UNDER(down)),
                       read_pair(memory, v, across, below), FRACTION(down)),
                 SAMPLE_SCALE);
}

#elif CLIPS_ROWS

INLINE floatp clip(floatp sum) {
    return clamp(sum, (floatp)0.0f, (floatp)(MASK / SAMPLE_SCALE));
}

/* Only grey and RGB come here, so a read brings several texels only if each has one sample. */
INLINE samples filter_view(MEMORY memory, view v, span across, span down) {
    const int count = texels_a_read(v);
    const int width = most(HIGH(across) - LOW(across)), height = most(HIGH(down) - LOW(down));
    samples sum = samples_of(0.0f, 0.0f, 0.0f, 0.0f);
    floatp total = 0.0f;
    for (int row = 0; row <= height; row++) {
        const intp y = LOW(down) + row;
        samples line = samples_of(0.0f, 0.0f, 0.0f, 0.0f);
        floatp line_total = 0.0f;
        for (int column = 0; column <= width; column += count) {
            const intp x = LOW(across) + column;
            samples t = read_texels(memory, v, min(x, HIGH(across)), min(y, HIGH(down)), count);
            UNROLL
            for (int i = 0; i < count; i++) {
                const floatp w = weight_of(across, x + i);
                line = add_weighed(line, t, w);
                line_total += w;
                t = samples_of(S1(t), S2(t), S3(t), 0.0f);
            }
        }
        line = times(line, 1.0f / line_total);
        line = samples_of(clip(S0(line)), clip(S1(line)), clip(S2(line)), clip(S3(line)));
        const floatp w = weight_of(down, y);
        sum = add_weighed(sum, line, w);
        total += w;
    }
    return times(sum, SAMPLE_SCALE / total);
}

#else

/* Sums the window in strips that are one read wide, so that a sample costs one multiply-add. */
INLINE samples filter_view(MEMORY memory, view v, span across, span down) {
    const int count = texels_a_read(v);
    const int width = most(HIGH(across) - LOW(across)), height = most(HIGH(down) - LOW(down));
    samples sum = samples_of(0.0f, 0.0f, 0.0f, 0.0f);
    floatp total = 0.0f;
    for (int column = 0; column <= width; column += count) {
        const intp x = LOW(across) + column;
        samples strip = samples_of(0.0f, 0.0f, 0.0f, 0.0f);
        floatp strip_total = 0.0f;
        for (int row = 0; row <= height; row++) {
            const intp y = LOW(down) + row;
            const floatp w = weight_of(down, y);
            const samples t =
                read_texels(memory, v, min(x, HIGH(across)), min(y, HIGH(down)), count);
            strip = add_weighed(strip, t, w);
            strip_total += w;
        }
        UNROLL
        for (int i = 0; i < 4; i++) {
            const floatp w = i < count ? weight_of(across, x + i) : 0.0f;
            if (i < count) {
                sum = add_weighed(sum, strip, w);
                total += strip_total * w;
            }
            strip = SAMPLES(v) == 1 ? samples_of(S1(strip), S2(strip), S3(strip), 0.0f)
                                    : samples_of(S2(strip), S3(strip), 0.0f, 0.0f);
        }
    }
    return times(sum, SAMPLE_SCALE / total);
}

#endif
