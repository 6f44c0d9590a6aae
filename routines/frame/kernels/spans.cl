/* Filtering one view of a frame around a position.
 *
 *   FILTER  FRAME_BILINEAR, FRAME_NEAREST or FRAME_ANTIALIASED */

/* The texels that a pixel takes along one axis of a view. Each filter uses only some members. */
typedef struct span {
    intp unused;
    intp under;       /* the texel whose centre is at the position, or just before it */
    floatp fraction;  /* from that centre to the position */
    intp first, last; /* of the antialiased filter's window */
    floatp shrink;    /* 1 over the reach of that window */
} span;

/* There are `ratio` texels for each output pixel. Those from `low` to `high` may be used. */
INLINE span span_at(intp position, floatp ratio, int low, int high) {
    const floatp reach = fmax(ratio, (floatp)1.0f);
    const intp fixed_reach = convert_intp(fmin(reach, (floatp)16384.0f) * FRAME_ONE);
    span s;
    s.under = position >> 16;
    s.fraction = convert_floatp(position & 0xFFFF) * (1.0f / FRAME_ONE);
    s.first = max(((position - fixed_reach) >> 16) + 1, (intp)low);
    s.last = min((position + fixed_reach - 1) >> 16, (intp)high);
    s.shrink = 1.0f / reach;
    return s;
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

INLINE samples filter_view(MEMORY memory, view v, span across, span down, bool on_grid) {
    return times(read_texels(memory, v, across.under, down.under, 1), SAMPLE_SCALE);
}

#elif FILTER == FRAME_BILINEAR

/* Blends a texel with the one to its right. At the end of a row, the fraction is 0. */
INLINE samples read_pair(MEMORY memory, view v, span across, intp y) {
    if (texels_a_read(v) < 2) {
        const intp right = min(across.under + 1, (intp)(v.width - 1));
        return blend(read_texels(memory, v, across.under, y, 1),
                     read_texels(memory, v, right, y, 1), across.fraction);
    }
    const samples both = read_texels(memory, v, across.under, y, 2);
    return blend(both, samples_of(v.samples == 1 ? both.s1 : both.s2, both.s3, 0.0f, 0.0f),
                 across.fraction);
}

INLINE samples filter_view(MEMORY memory, view v, span across, span down, bool on_grid) {
#if IMAGES && BITS == 8
    /* The texture unit blends four texels in one read, but it rounds their weights to 8 bits. At a
     * sharp edge that can be three levels off, so it blends only where those weights are exact. */
    if (on_grid) {
        const float2 at = (float2)(across.under + across.fraction, down.under + down.fraction);
        return times(from_texel(read_imagef(memory, linear_sampler, at + 0.5f)), SAMPLE_SCALE);
    }
#endif
    const intp below = min(down.under + 1, (intp)(v.height - 1));
    return times(blend(read_pair(memory, v, across, down.under),
                       read_pair(memory, v, across, below), down.fraction),
                 SAMPLE_SCALE);
}

#else

INLINE floatp weight_of(span s, intp at) {
    const floatp distance = (convert_floatp(at - s.under) - s.fraction) * s.shrink;
    return at <= s.last ? FILTER_TRIANGLE_AT(distance) : 0.0f;
}

/* Sums the window in strips that are one read wide, so that a sample costs one multiply-add. */
INLINE samples filter_view(MEMORY memory, view v, span across, span down, bool on_grid) {
    const int count = texels_a_read(v);
    const int width = most(across.last - across.first), height = most(down.last - down.first);
    samples sum = samples_of(0.0f, 0.0f, 0.0f, 0.0f);
    floatp total = 0.0f;
    for (int column = 0; column <= width; column += count) {
        const intp x = across.first + column;
        samples strip = samples_of(0.0f, 0.0f, 0.0f, 0.0f);
        floatp strip_total = 0.0f;
        for (int row = 0; row <= height; row++) {
            const intp y = down.first + row;
            const floatp w = weight_of(down, y);
            const samples t = read_texels(memory, v, min(x, across.last), min(y, down.last), count);
            strip = samples_of(strip.s0 + t.s0 * w, strip.s1 + t.s1 * w, strip.s2 + t.s2 * w,
                               strip.s3 + t.s3 * w);
            strip_total += w;
        }
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const floatp w = i < count ? weight_of(across, x + i) : 0.0f;
            if (i < count) {
                sum = samples_of(sum.s0 + strip.s0 * w, sum.s1 + strip.s1 * w,
                                 sum.s2 + strip.s2 * w, sum.s3 + strip.s3 * w);
                total += strip_total * w;
            }
            strip = v.samples == 1 ? samples_of(strip.s1, strip.s2, strip.s3, 0.0f)
                                   : samples_of(strip.s2, strip.s3, 0.0f, 0.0f);
        }
    }
    return times(sum, SAMPLE_SCALE / total);
}

#endif
