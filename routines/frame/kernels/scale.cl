/* The general kernels. For each output pixel they find the position in the frame, filter each view
 * there, and only then convert the colour. So the work depends on the output's size alone, except
 * with a wide filter, and nothing is written but the output. They need no local memory, which a
 * Mali lacks: neighbouring work-items share their reads through the cache.
 *
 * A work-item makes several rows. If the crop is upright, which means neither warped nor on its
 * side, those rows take the same columns of the frame, and the columns are worked out just once.
 *
 *   TO_NV12  1 if the output is NV12
 *   UPRIGHT_LOOPS, ANY_LOOPS  0 if that kind of kernel makes only one row, which frees the
 *            registers that would hold the crop from one row to the next */

/* Where the work-item's pixels lie along one axis of the frame: in the first view (lo), and in the
 * chroma (hi). */
typedef PAIR_TYPE(int8, span, span) spans;

/* How far past the pixels at its ends a position may lie. The cubic needs half a pixel, to match
 * Pillow when it enlarges. A wide filter over the frame's edge gets as much as leaves it a weight
 * to divide by. */
INLINE intp margin_of(floatp ratio, bool overhangs) {
    if (!WIDENS || !overhangs)
        return FILTER == FRAME_BICUBIC ? FRAME_ONE / 2 : 0;
    const floatp stretch = clamp(ratio, (floatp)1.0f, (floatp)(FRAME_MAX_SIDE / 4));
    return convert_intp(stretch * (FILTER == FRAME_BICUBIC ? 0.5f : 0.99f) * FRAME_ONE);
}

/* With the nearest filter, a pixel takes the chroma sample that it shares. The other filters
 * interpolate between the places where the samples are sited. */
INLINE spans spans_at(const frame_source *source, const frame_region *r, int axis, intp position,
                      floatp ratio, bool overhangs) {
    const bool nearest = FILTER == FRAME_NEAREST;
    const int first = ON(axis, r->first), last = ON(axis, r->last);
    const int shift = axis ? CHROMA_DOWN : CHROMA_ACROSS;
    const intp margin = margin_of(ratio, overhangs);
    const intp at =
        clamp(position + nearest * FRAME_ONE / 2, (first << 16) - margin, (last << 16) + margin);
    const span own = span_at(at, ratio, first, last);
    if (!shift)
        return PAIR(spans, own, own);

    const int origin = ON(axis, source->chroma_origin), edge = ON(axis, source->chroma_size) - 1;
    const intp sited =
        nearest ? at >> shift : clamp((at - origin) >> shift, (intp)0, (intp)(edge << 16));
    return PAIR(
        spans, own,
        span_at(sited, ratio * (1.0f / (1 << shift)),
                max(((first << 16) - origin) >> (16 + shift), 0),
                min(((last << 16) - origin + (FRAME_ONE << shift) - 1) >> (16 + shift), edge)));
}

/* What the work-item's pixels in one row take from the frame: across it (lo), and down it (hi). The
 * functions that place one also give the frame's share in each pixel. The rest is padding. */
typedef PAIR_TYPE(int16, spans, spans) footprint;

/* `halves` counts half pixels from the output's edge. */
INLINE intp position_scaled(const frame_region *r, int axis, intp halves) {
    const uint4 a = axis ? r->axes1 : r->axes0; /* a frame_axis */
    const uintp t = as_uintp(halves);
    return as_intp(a.s0 + t * a.s2 + ((a.s1 + t * a.s3) >> 16));
}

/* Each output sample is `spacing` pixels from the next: 2 in the chroma of NV12, and otherwise 1.
 */
INLINE spans spans_scaled(const frame_source *source, const frame_region *r, int axis, intp halves,
                          int spacing, bool overhangs) {
    return spans_at(source, r, axis, position_scaled(r, axis, halves), ON(axis, r->ratio) * spacing,
                    overhangs);
}

/* A chroma sample of an NV12 output goes with the first of its pixels. */
INLINE floatp share_scaled(const frame_region *r, int axis, intp halves) {
    const intp pixel = (halves - 1) >> 1;
    return pixel >= ON(axis, r->begin) && pixel < ON(axis, r->end) ? (floatp)1.0f : (floatp)0.0f;
}

/* Along one axis of a crop that overhangs, the share of the filter's weight that is in the frame.
 */
INLINE floatp share_in_frame(const frame_region *r, int axis, intp halves, int spacing) {
    const intp position = position_scaled(r, axis, halves);
    const int first = ON(axis, r->first), last = ON(axis, r->last);
    if (FILTER == FRAME_NEAREST) {
        const intp pixel = (position + FRAME_ONE / 2) >> 16;
        return pixel >= first && pixel <= last ? (floatp)1.0f : (floatp)0.0f;
    }
    const int low = first - (int)(ON(axis, r->overhang) & 0xFFFF);
    const int high = last + (int)(ON(axis, r->overhang) >> 16);
    const float stretch = WIDENS ? fmax(ON(axis, r->ratio) * spacing, 1.0f) : 1.0f;
    const intp centre = clamp(position, (intp)(low * FRAME_ONE - FRAME_ONE / 2),
                              (intp)(high * FRAME_ONE + FRAME_ONE / 2));
    const span s = QUAD(span, centre, (intp)low, (intp)high, as_intp((floatp)(1.0f / stretch)));
    const int reach = (int)(RADIUS * stretch) + 1;
    floatp inside = 0.0f, total = 0.0f;
    for (int i = 1 - reach; i <= reach; i++) {
        const intp at = UNDER(s) + i;
        const floatp w = at >= low ? weight_of(s, at) : 0.0f;
        inside += at >= first && at <= last ? w : 0.0f;
        total += w;
    }
    return inside / total;
}

/* Only frame_any_crops `may_overhang`, so that the other kernels do not pay for it. */
INLINE footprint place_scaled(const frame_source *source, const frame_region *r, intp x, intp y,
                              int spacing, bool may_overhang, floatp *share) {
    const bool transposed = r->flags & FRAME_TRANSPOSED;
    const bool overhangs = may_overhang ? r->flags & FRAME_OVERHANGS : false;
    const intp across = transposed ? y : x, down = transposed ? x : y;
    *share = share_scaled(r, 0, x) * share_scaled(r, 1, y);
    if (overhangs)
        *share *= share_in_frame(r, 0, across, spacing) * share_in_frame(r, 1, down, spacing);
    return PAIR(footprint, spans_scaled(source, r, 0, across, spacing, overhangs),
                spans_scaled(source, r, 1, down, spacing, overhangs));
}

/* Along one axis, the share of the crop in a pixel at `at`. A blend fades out over one pixel, as if
 * the padding were the crop's neighbour. */
INLINE floatp share_warped(const frame_region *r, int axis, floatp at) {
    const float first = ON(axis, r->first) - ON(axis, r->anchor),
                last = ON(axis, r->last) - ON(axis, r->anchor);
    if (FILTER == FRAME_NEAREST)
        return at >= first - 0.5f && at < last + 0.5f ? (floatp)1.0f : (floatp)0.0f;
    return saturate(at - (first - 1)) * saturate(last + 1 - at);
}

/* One coordinate of a warp's position. On the horizon it is infinite or NaN, which the comparison
 * turns into one that is far outside. */
INLINE floatp project(const frame_region *r, int axis, floatp u, floatp v, floatp scale) {
    const float4 row = axis ? r->warp1 : r->warp0;
    const floatp at = (row.x * u + (row.y * v + row.z)) * scale;
    return fabs(at) < FRAME_MAX_SIDE ? at : (floatp)-FRAME_MAX_SIDE;
}

/* The ratio is how far the position moves for a step across the output and a step down it. */
INLINE spans spans_warped(const frame_source *source, const frame_region *r, int axis, floatp at,
                          floatp scale, int spacing) {
    const float4 row = axis ? r->warp1 : r->warp0;
    const floatp across = (row.x - at * r->warp2.x) * (2 * scale);
    const floatp down = (row.y - at * r->warp2.y) * (2 * scale);
    const floatp ratio = fmin(sqrt(across * across + down * down), (floatp)FRAME_WIDEST_WARP);
    return spans_at(source, r, axis, convert_intp(at * FRAME_ONE) + (ON(axis, r->anchor) << 16),
                    ratio * (float)spacing, false);
}

INLINE footprint place_warped(const frame_source *source, const frame_region *r, intp x, intp y,
                              int spacing, floatp *share) {
    const floatp u = convert_floatp(x - r->end.x), v = convert_floatp(y - r->end.y);
    const floatp scale = 1.0f / (r->warp2.x * u + (r->warp2.y * v + r->warp2.z));
    const floatp at_x = project(r, 0, u, v, scale), at_y = project(r, 1, u, v, scale);
    *share = share_warped(r, 0, at_x) * share_warped(r, 1, at_y);
    return PAIR(footprint, spans_warped(source, r, 0, at_x, scale, spacing),
                spans_warped(source, r, 1, at_y, scale, spacing));
}

/* An NV12 output can do without the frame's `luma` or its `chroma`. */
INLINE samples filter_frame(MEMORY first, MEMORY second, MEMORY third, const frame_source *source,
                            footprint f, bool upright, bool luma, bool chroma) {
    const spans across = f.lo, down = f.hi;
    samples own = samples_of(0.0f, 0.0f, 0.0f, 0.0f), shared = own;
    if (luma)
        own = filter_view(first, view_of(source, 0, upright), across.lo, down.lo);
#if CHROMA_SAMPLES
    if (chroma) {
        shared = filter_view(second, view_of(source, 1, upright), across.hi, down.hi);
        if (CHROMA_SAMPLES == FRAME_CHROMA_PLANES)
            S1(shared) = S0(filter_view(third, view_of(source, 2, upright), across.hi, down.hi));
    }
#endif
    if (FILTER == FRAME_BICUBIC && ALPHA) /* the matrix clips the other three */
        S3(own) = clamp(S3(own), (floatp)0.0f, (floatp)255.0f);
    if (CHROMA_SAMPLES != FRAME_CHROMA_PACKED)
        return combine(own, S0(shared), S1(shared));
    return combine(own, LUMA_SECOND ? S0(shared) : S1(shared),
                   LUMA_SECOND ? S2(shared) : S3(shared));
}

/* Makes the work-item's pixels. An NV12 output has its rows of chroma below its rows of luma. */
INLINE void make_rows(MEMORY first, MEMORY second, MEMORY third, global uchar *dst,
                      global uchar *dst_chroma, const frame_source *source,
                      const frame_target *target, const frame_colour *colour, const frame_region *r,
                      bool upright, bool may_overhang) {
    const int x = (int)get_global_id(0) * PIXELS, row = (int)get_global_id(1) * target->rows;
    const bool chroma = TO_NV12 ? row >= target->chroma_top : false;
    const int top = chroma ? row - target->chroma_top : row, spacing = 1 + chroma;
    const int count = ((target->size.x + chroma) >> chroma) - x;
    const int bottom = min(top + target->rows, (target->size.y + chroma) >> chroma);
    if (count <= 0)
        return;
    if (WIDENS ? SMALL_GROUPS : false) /* on Midgard, a wide filter would spill in that form */
        upright = false;

    const bool apart = TO_NV12 ? colour->keeps_luma : false;
    /* Lanes past the row's end repeat its last pixel, so that the positions stay in order. */
    const intp columns = x + min(LANE_NUMBERS, (intp)(count - 1));
    const intp halves_x = 2 * spacing * columns + (chroma ? target->chroma_origin.x : 1);
    const spans across = spans_scaled(source, r, 0, halves_x, spacing, false);
    const floatp column_share = share_scaled(r, 0, halves_x);
    const bool any_column = most(as_intp(column_share));

    for (int y = top; y < bottom; y++) {
        const intp halves_y = 2 * spacing * y + (chroma ? target->chroma_origin.y : 1);
        const floatp row_share = share_scaled(r, 1, halves_y);
        floatp share = column_share * row_share;
        footprint f = PAIR(footprint, across, spans_scaled(source, r, 1, halves_y, spacing, false));
        if (!upright)
            f = r->flags & FRAME_WARPED
                    ? place_warped(source, r, halves_x, halves_y, spacing, &share)
                    : place_scaled(source, r, halves_x, halves_y, spacing, may_overhang, &share);

        samples p = samples_of(colour->pad.x, colour->pad.y, colour->pad.z, 1.0f);
        /* Over the frame's edge, the cubic's share can be negative or past 1. */
        const bool rings = FILTER == FRAME_BICUBIC ? may_overhang : false;
        if (upright ? any_column && FIRST_LANE(row_share) > 0
                    : most(as_intp(rings ? fabs(share) : share)) > 0) {
            const samples found = filter_frame(first, second, third, source, f, upright,
                                               apart ? !chroma : true, apart ? chroma : true);
            p = blend(p, apply_matrix(found, colour), share);
            if (rings)
                p = samples_of(saturate(S0(p)), saturate(S1(p)), saturate(S2(p)), saturate(S3(p)));
        }
        p = to_values(p, colour);
        if (chroma)
            store_interleaved(dst_chroma +
                                  (target->chroma_offset + y * target->chroma_stride + 2 * x),
                              samples_of(S1(p), S2(p), 0.0f, 0.0f), 2, count);
        else
            store_pixels(dst, target, get_global_id(2), x, y, p, count);
        if (upright ? !UPRIGHT_LOOPS : !ANY_LOOPS)
            break;
    }
}

#define FRAME_KERNEL(name, upright, may_overhang, crops, own_crop)                                 \
    KERNEL name(KERNEL_MEMORY first, KERNEL_MEMORY second, KERNEL_MEMORY third,                    \
                global uchar *restrict dst, global uchar *restrict dst_chroma,                     \
                frame_source source, frame_target target, frame_colour colour, crops) {            \
        const frame_region own = own_crop;                                                         \
        make_rows(first, second, third, dst, dst_chroma, &source, &target, &colour, &own, upright, \
                  may_overhang);                                                                   \
    }

/* One crop comes as an argument, so that nothing has to be sent to the device first. */
FRAME_KERNEL(frame_upright_crop, true, false, frame_region region, region)
FRAME_KERNEL(frame_any_crop, false, false, frame_region region, region)
FRAME_KERNEL(frame_upright_crops, true, false, global const frame_region *table,
             table[get_global_id(2)])
FRAME_KERNEL(frame_any_crops, false, true, global const frame_region *table,
             table[get_global_id(2)])
