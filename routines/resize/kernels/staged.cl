/* two_pass.cl's `horizontal`, for a GPU that has local memory of its own, which a Mali has not.
 * There, each source pixel is fetched and premultiplied again by every sum that it is part of: six
 * times for Lanczos. Here, a work-group does that once, and keeps the pixels in local memory.
 *
 * Build options, beyond those of two_pass.cl:
 *   STAGED_ROWS  rows that a work-item filters: a multiple of 4
 *   STAGED_GROUP work-items in a work-group */

#define QUADS (STAGED_ROWS / 4)

/* A work-group is one row of work-items, and `columns` never decreases. An element of `staged`
 * holds four rows of one source column, so that one read serves four sums. */
__attribute__((reqd_work_group_size(STAGED_GROUP, 1, 1))) kernel void
staged_horizontal(ARGUMENTS, local uint4 *restrict staged) {
    const int x = get_global_id(0), top = get_global_id(1) * STAGED_ROWS;
    const int lane = get_local_id(0), last = dst_size.x - 1;
    const int begin = columns[x - lane], left = columns[min(x, last)] - begin;
    const int count = columns[min(x - lane + STAGED_GROUP - 1, last)] - begin + ((taps.x + 3) & ~3);
    uint starts[STAGED_ROWS];
    UNROLL
    for (int i = 0; i < STAGED_ROWS; i++)
        starts[i] = src_layout.s0 + min(top + i, src_size.y - 1) * src_layout.s1;
    ROLLED
    for (int at = lane; at < count; at += STAGED_GROUP) {
        const uint column = min(begin + at, src_size.x - 1) * STEP;
        uint words[STAGED_ROWS];
        UNROLL
        for (int i = 0; i < STAGED_ROWS; i++)
            words[i] = read_word(src + (starts[i] + column), 0);
        UNROLL
        for (int q = 0; q < QUADS; q++)
            staged[q * count + at] = premultiply_four(vload4(q, words));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x > last)
        return;

    /* Channel c is summed with the later channels still above it, which saves masking them off.
     * They are subtracted at the end. Sums wrap around, so the result is exact. */
    uint4 sums[STAGED_ROWS] = {0};
    staged += left;
    column_weights += x;
    ROLLED
    for (int tap = 0; tap < taps.x; tap += 4, staged += 4, column_weights += dst_size.x) {
        const uint4 w = as_uint4(*column_weights);
        const uint weights[4] = {w.x, w.y, w.z, w.w};
        UNROLL
        for (int t = 0; t < 4; t++) {
            UNROLL
            for (int q = 0; q < QUADS; q++) {
                const uint4 p = staged[q * count + t];
                const uint words[4] = {p.x, p.y, p.z, p.w};
                UNROLL
                for (int i = 0; i < 4; i++)
                    sums[4 * q + i] += ((uint4)words[i] >> (uint4)(0, 8, 16, 24)) * weights[t];
            }
        }
    }
    UNROLL
    for (int i = 0; i < STAGED_ROWS; i++) {
        const int4 sum = as_int4(sums[i] - ((uint4)(sums[i].yzw, 0) << 8)) + HALF;
        if (top + i < src_size.y)
            store(dst, dst_layout, x, top + i, TO_LEVEL(int4, limit_alpha(sum)));
    }
}
