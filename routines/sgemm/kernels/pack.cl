/* Copies an operand into the order in which sgemm_packed reads it. Transposes, leading dimensions
 * and edges are all settled here, once for each element and not once for each use.
 *
 * A panel is WIDTH lines, stored k by k, and padded with zeros to a multiple of 4 in k.
 * In an image, WIDTH is 4: the pixel (x, k) holds lines 4x to 4x + 3.
 *
 * Build options: WIDTH; TO_IMAGE; RUN, the values of k that a work-item moves. */
#if TO_IMAGE
#define TARGET write_only image2d_t
#else
#define TARGET global float *
#endif

/* Moves one k of one panel, of which only `count` lines may exist. */
INLINE void move(global const float *from, uint line_stride, int count, TARGET to, uint panel,
                 uint k, uint padded_depth) {
    float values[WIDTH];
    if (WIDTH % 4 == 0 && line_stride == 1 && count >= WIDTH) {
        UNROLL
        for (uint i = 0; i < WIDTH / 4; i++)
            spread(&values[4 * i], FOUR(from + 4 * i));
    } else {
        UNROLL
        for (int i = 0; i < WIDTH; i++, from += line_stride)
            values[i] = i < count ? *from : 0;
    }

#if TO_IMAGE
    write_imagef(to, (int2)(panel, k), (float4)(values[0], values[1], values[2], values[3]));
#else
    to += (panel * padded_depth + k) * WIDTH;
    UNROLL
    for (uint i = 0; i + 4 <= WIDTH; i += 4)
        FOUR(to + i) = (float4)(values[i], values[i + 1], values[i + 2], values[i + 3]);
    UNROLL
    for (uint i = WIDTH / 4 * 4; i < WIDTH; i++)
        to[i] = values[i];
#endif
}

kernel void sgemm_pack(uint lines, uint depth, uint panels, global const float *restrict from,
                       uint offset, uint line_stride, uint k_stride, TARGET to) {
    /* Neighbouring work-items read neighbouring memory. */
    const uint panel = k_stride == 1 ? get_global_id(1) : get_global_id(0);
    const uint first = (k_stride == 1 ? get_global_id(0) : get_global_id(1)) * RUN;
    const uint line = panel * WIDTH, padded_depth = (depth + 3) & ~3u;
    if (panel >= panels || first >= padded_depth)
        return;
    from += offset + line * line_stride + first * k_stride;

    if (RUN > 1 && line + WIDTH <= lines && first + RUN <= depth) { /* far from any edge */
        for (uint i = 0; i < RUN; i++, from += k_stride)
            move(from, line_stride, WIDTH, to, panel, first + i, padded_depth);
        return;
    }
    for (uint i = 0; i < RUN && first + i < padded_depth; i++, from += k_stride)
        move(from, line_stride, first + i < depth ? lines - line : 0, to, panel, first + i,
             padded_depth);
}
