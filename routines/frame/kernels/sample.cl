/* The general kernel. For each output pixel it finds the position in the frame, filters each view
 * there, and only then converts the colour. The work so depends on the output's size alone, except
 * when antialiasing, and nothing is written but the output. It needs no local memory, which a Mali
 * lacks, and neighbouring work-items share their reads through the cache.
 *
 *   FILTER          FRAME_BILINEAR or FRAME_NEAREST, for which LANES is PIXELS; or
 *                   FRAME_ANTIALIASED, for which PIXELS is 1 and the lanes are a window's texels
 *   FIRST_SAMPLES   in a texel of the first view: 1 for luma, 2 for YUYV, 3 or 4 for RGB and RGBA
 *   CHROMA_SAMPLES  in a texel of the second: 0 for none, 1 for planar, 2 for NV12, 4 for YUYV
 *   LUMA_SECOND     1 for UYVY
 *   TO_NV12         1 if the output is NV12 */

/* Where the work-item's pixels lie in one view. */
typedef struct footprint {
    intp x, y;
    int2 first, last; /* the texels that may be used */
    float2 ratio;
    bool on_grid;
} footprint;

#if FILTER == FRAME_ANTIALIASED

INLINE float sum_lanes(floatl values) {
    const union {
        floatl all;
        float at[LANES];
    } lanes = {values};
    float sum = lanes.at[0];
#pragma unroll
    for (int i = 1; i < LANES; i++)
        sum += lanes.at[i];
    return sum;
}

INLINE floatl weights_from(filter_window w, int x) {
    const intl at = x + PASTE(COUNT_, LANES);
    const floatl weights = FILTER_TRIANGLE_AT((convert_floatl(at) - (w.centre - 0.5f)) * w.shrink);
    return at < w.end ? weights : 0.0f;
}

/* The window counts from the texel under the position, which keeps its floats small and exact. */
INLINE filter_window window_at(int position, float ratio, int first, int last) {
    const int base = position >> 16;
    return filter_window_around(FILTER_TRIANGLE, (position & 0xFFFF) * (1.0f / FRAME_ONE) + 0.5f,
                                fmax(ratio, 1.0f), first - base, last + 1 - base);
}

/* Sums the window in strips of LANES columns, so that a texel costs one multiply-add a sample. */
INLINE pixels filter_view(MEMORY memory, view v, footprint f) {
    const filter_window columns = window_at(f.x, f.ratio.x, f.first.x, f.last.x);
    const filter_window rows = window_at(f.y, f.ratio.y, f.first.y, f.last.y);
    float4 sum = 0;
    float total = 0;
    for (int x = columns.begin; x < columns.end; x += LANES) {
        texels strip = {0.0f, 0.0f, 0.0f, 0.0f};
        float strip_total = 0;
        for (int y = rows.begin; y < rows.end; y++) {
            const float weight = filter_weight(FILTER_TRIANGLE, rows, y);
            const texels t = read_run(memory, v, (f.x >> 16) + x, (f.y >> 16) + y);
            strip = (texels){strip.s0 + t.s0 * weight, strip.s1 + t.s1 * weight,
                             strip.s2 + t.s2 * weight, strip.s3 + t.s3 * weight};
            strip_total += weight;
        }
        const floatl weights = weights_from(columns, x);
        sum += (float4)(sum_lanes(strip.s0 * weights), sum_lanes(strip.s1 * weights),
                        sum_lanes(strip.s2 * weights), sum_lanes(strip.s3 * weights));
        total += sum_lanes(weights) * strip_total;
    }
    sum *= 1.0f / total;
    return (pixels){sum.x, sum.y, sum.z, sum.w};
}

#else

INLINE pixels filter_view(MEMORY memory, view v, footprint f) {
    const texels t = FILTER == FRAME_NEAREST ? read_texels(memory, v, f.x >> 16, f.y >> 16)
                                             : read_bilinear(memory, v, f.x, f.y, f.on_grid);
    return (pixels){t.s0, t.s1, t.s2, t.s3};
}

#endif

/* The same footprint in the chroma. With the nearest filter, a pixel takes the sample that it
 * shares. The other filters interpolate between the places where the samples are sited. */
INLINE footprint in_chroma(footprint f, const frame_source *source) {
    const int2 shift = (int2)(source->chroma_shift[0], source->chroma_shift[1]);
    if (FILTER == FRAME_NEAREST) {
        f.x >>= shift.x;
        f.y >>= shift.y;
        return f;
    }
    const int2 origin = (int2)(source->chroma_origin[0], source->chroma_origin[1]);
    const int2 last = (int2)(source->chroma_size[0], source->chroma_size[1]) - 1;
    f.x = clamp((f.x - origin.x) >> shift.x, (intp)0, (intp)(last.x << 16));
    f.y = clamp((f.y - origin.y) >> shift.y, (intp)0, (intp)(last.y << 16));
    f.first = max(((f.first << 16) - origin) >> shift >> 16, (int2)0);
    f.last = min(((((f.last << 16) - origin) >> shift) + FRAME_ONE - 1) >> 16, last);
    f.ratio *= 1.0f - 0.5f * convert_float2(shift);
    return f;
}

#define VIEW(source, i, samples, size)                                                             \
    (view) {                                                                                       \
        samples, source->offset[i], source->stride[i], source->size[0], source->size[1]            \
    }

INLINE pixels filter_frame(MEMORY first, MEMORY second, MEMORY third, const frame_source *source,
                           footprint f) {
    pixels p = filter_view(first, VIEW(source, 0, FIRST_SAMPLES, size), f);
    p.alpha = FIRST_SAMPLES == 4 ? p.alpha * (1.0f / 255) : 1.0f;
#if FIRST_SAMPLES <= 2
    p = (pixels){LUMA_SECOND ? p.b : p.a, 0.0f, 0.0f, p.alpha};
#endif
#if CHROMA_SAMPLES
    f = in_chroma(f, source);
    const pixels chroma = filter_view(second, VIEW(source, 1, CHROMA_SAMPLES, chroma_size), f);
    p.b = CHROMA_SAMPLES != 4 ? chroma.a : LUMA_SECOND ? chroma.a : chroma.b;
    if (CHROMA_SAMPLES == 1)
        p.c = filter_view(third, VIEW(source, 2, 1, chroma_size), f).a;
    else
        p.c = CHROMA_SAMPLES == 2 ? chroma.b : LUMA_SECOND ? chroma.c : chroma.alpha;
#endif
    return p;
}

INLINE intp along_axis(frame_axis axis, intp halves) {
    const uintp t = as_uintp(halves);
    return as_intp(axis.origin + t * axis.step + ((axis.origin_low + t * axis.step_low) >> 16));
}

/* The two `place_` functions take points in half pixels from the output's corner. They fill in the
 * footprint, and return each pixel's share of the frame. The rest of the pixel is padding. */
INLINE floatp place_scaled(const frame_region *r, intp x, int y, footprint *f) {
    const bool transposed = r->flags & FRAME_TRANSPOSED;
    f->x = along_axis(r->axes[0], transposed ? (intp)y : x);
    f->y = along_axis(r->axes[1], transposed ? x : (intp)y);
    f->ratio = (float2)(r->ratio[0], r->ratio[1]);

    /* An NV12 output's chroma sample goes with the first of its pixels. */
    const intp column = (x - 1) >> 1;
    const int row = (y - 1) >> 1, end = row >= r->begin[1] && row < r->end[1] ? r->end[0] : 0;
    return column >= r->begin[0] && column < end ? (floatp)1.0f : (floatp)0.0f;
}

/* Along one axis, the share of the crop in a pixel at `at`. A blend fades out over one pixel, as if
 * the padding were the crop's neighbour. */
INLINE floatp share_inside(floatp at, float first, float last) {
    if (FILTER == FRAME_NEAREST)
        return at >= first - 0.5f && at < last + 0.5f ? (floatp)1.0f : (floatp)0.0f;
    return saturate(at - (first - 1)) * saturate(last + 1 - at);
}

/* On the horizon a position is infinite or NaN, which the comparisons turn into one far outside. */
INLINE floatp keep_finite(floatp at) {
    return at > -16384.0f && at < 16384.0f ? at : (floatp)-16384.0f;
}

INLINE floatp place_warped(const frame_region *r, intp x, int y, footprint *f) {
    const floatp u = convert_floatp(x - r->end[0]);
    const float v = y - r->end[1];
    const floatp scale = 1.0f / (r->warp[6] * u + (r->warp[7] * v + r->warp[8]));
    const floatp at_x = keep_finite((r->warp[0] * u + (r->warp[1] * v + r->warp[2])) * scale);
    const floatp at_y = keep_finite((r->warp[3] * u + (r->warp[4] * v + r->warp[5])) * scale);
    f->x = convert_intp(at_x * FRAME_ONE) + (r->anchor[0] << 16);
    f->y = convert_intp(at_y * FRAME_ONE) + (r->anchor[1] << 16);
#if FILTER == FRAME_ANTIALIASED
    /* How far the position moves for a step across the output, and for a step down it. */
    const float2 at = (float2)(at_x, at_y);
    const float2 across = ((float2)(r->warp[0], r->warp[3]) - at * r->warp[6]) * (2 * scale);
    const float2 down = ((float2)(r->warp[1], r->warp[4]) - at * r->warp[7]) * (2 * scale);
    f->ratio = fmin(sqrt(across * across + down * down), (float2)FRAME_WIDEST_WARP);
#endif
    return share_inside(at_x, r->first[0] - r->anchor[0], r->last[0] - r->anchor[0]) *
           share_inside(at_y, r->first[1] - r->anchor[1], r->last[1] - r->anchor[1]);
}

INLINE bool any_share(floatp share) {
#if PIXELS == 1
    return share > 0.0f;
#else
    const float8 eight = share.lo + share.hi;
    const float4 four = eight.lo + eight.hi;
    return four.x + four.y + four.z + four.w > 0.0f;
#endif
}

/* Makes the work-item's pixels. An NV12 output has its rows of chroma below its rows of luma. */
INLINE void make_pixels(MEMORY first, MEMORY second, MEMORY third, global uchar *dst,
                        global uchar *dst_chroma, const frame_source *source,
                        const frame_target *target, const frame_colour *colour,
                        const frame_region *r) {
    const int x = (int)get_global_id(0) * PIXELS, row = get_global_id(1);
    const bool chroma = TO_NV12 && row >= target->size[1];
    const int y = chroma ? row - target->size[1] : row;
    if (x << chroma >= target->size[0] || y << chroma >= target->size[1])
        return;

    const intp columns = x + PASTE(COUNT_, PIXELS);
    const intp halves_x = chroma ? 4 * columns + target->chroma_origin[0] : 2 * columns + 1;
    const int halves_y = chroma ? 4 * y + target->chroma_origin[1] : 2 * y + 1;
    footprint f = {.first = (int2)(r->first[0], r->first[1]),
                   .last = (int2)(r->last[0], r->last[1]),
                   .on_grid = r->flags & FRAME_ON_GRID};
    const floatp share = r->flags & FRAME_WARPED ? place_warped(r, halves_x, halves_y, &f)
                                                 : place_scaled(r, halves_x, halves_y, &f);

    pixels p = {(floatp)colour->pad[0], (floatp)colour->pad[1], (floatp)colour->pad[2], 1.0f};
    if (any_share(share)) {
        const int rounding = FILTER == FRAME_NEAREST ? FRAME_ONE / 2 : 0;
        f.x = clamp(f.x + rounding, (intp)(f.first.x << 16), (intp)(f.last.x << 16));
        f.y = clamp(f.y + rounding, (intp)(f.first.y << 16), (intp)(f.last.y << 16));
        f.ratio *= chroma ? 2.0f : 1.0f;
        const pixels q = apply_matrix(filter_frame(first, second, third, source, f), colour);
        const floatp rest = 1.0f - share;
        p = (pixels){p.a * rest + q.a * share, p.b * rest + q.b * share, p.c * rest + q.c * share,
                     FIRST_SAMPLES == 4 ? rest + q.alpha * share : 1.0f};
    }

    p = to_values(p, colour);
    if (chroma)
        store_interleaved(dst_chroma + (target->chroma_offset + y * target->chroma_stride + 2 * x),
                          (pixels){p.b, p.c, 0.0f, 0.0f}, 2, (target->size[0] + 1) / 2 - x);
    else
        store_pixels(dst, target, get_global_id(2), x, y, p);
}

/* One crop comes as an argument, so that nothing has to be sent to the device first. */
kernel void frame_one_crop(KERNEL_MEMORY first, KERNEL_MEMORY second, KERNEL_MEMORY third,
                           global uchar *dst, global uchar *dst_chroma, frame_source source,
                           frame_target target, frame_colour colour, frame_region region) {
    make_pixels(first, second, third, dst, dst_chroma, &source, &target, &colour, &region);
}

kernel void frame_many_crops(KERNEL_MEMORY first, KERNEL_MEMORY second, KERNEL_MEMORY third,
                             global uchar *dst, global uchar *dst_chroma, frame_source source,
                             frame_target target, frame_colour colour,
                             global const frame_region *restrict regions) {
    const frame_region region = regions[get_global_id(2)];
    make_pixels(first, second, third, dst, dst_chroma, &source, &target, &colour, &region);
}
