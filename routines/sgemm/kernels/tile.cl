/* Step 2: a work-item keeps ROWS x COLS results in registers, so each value that it loads is used
 * ROWS or COLS times, and it loads four values at once. It reads the caller's matrices as they
 * are, which is best when there is too little reuse to repay packing them.
 *
 * The loop tests no edge. Lines past one repeat the last line, and their sums are dropped.
 *
 * Build options: ROWS; COLS, a multiple of 4; DEPTH, the values of k in one turn: 4, or 1 where
 * registers are scarce; A_ALONG_K and B_ALONG_K, 1 if k_stride is 1; B_ACROSS, 1 if four
 * neighbouring columns of B can be loaded at once. */
#define QUADS (COLS / 4)

INLINE float4 gather(global const float *from, uint4 at) {
    return (float4)(from[at.x], from[at.y], from[at.z], from[at.w]);
}

/* The next four values of a line. */
INLINE float4 load_line(global const float *line, uint k_stride, bool along_k) {
    return along_k ? FOUR(line) : gather(line, (uint4)(0, 1, 2, 3) * k_stride);
}

/* Where four columns of B start. With B_ACROSS they move left at the edge, to stay together. */
INLINE uint4 columns(uint col, uint n, uint line_stride) {
    if (B_ACROSS)
        return min(col, n - 4) + (uint4)(0, 1, 2, 3);
    return min(col + (uint4)(0, 1, 2, 3), (uint4)(n - 1)) * line_stride;
}

/* The next four values of those columns, as four columns for each k. */
INLINE float16 load_columns(global const float *b, uint4 at, uint k_stride) {
#if B_ACROSS
    global const float *b0 = b + at.x, *b1 = b0 + k_stride, *b2 = b1 + k_stride,
                       *b3 = b2 + k_stride;
    return (float16)(FOUR(b0), FOUR(b1), FOUR(b2), FOUR(b3));
#else
    const float16 lines = (float16)(load_line(b + at.x, k_stride, B_ALONG_K),
                                    load_line(b + at.y, k_stride, B_ALONG_K),
                                    load_line(b + at.z, k_stride, B_ALONG_K),
                                    load_line(b + at.w, k_stride, B_ALONG_K));
    return lines.s048c159d26ae37bf;
#endif
}

kernel void sgemm_tile(PRODUCT_ARGS, global const float *a, uint a_offset, uint a_line_stride,
                       uint a_k_stride, global const float *b, uint b_offset, uint b_line_stride,
                       uint b_k_stride) {
    const uint col = get_global_id(0) * COLS, row = get_global_id(1) * ROWS;
    if (row >= m || col >= n)
        return;
    a += a_offset;
    b += b_offset;
    float4 sums[QUADS][ROWS] = {{(float4)0}};

    for (; DEPTH == 4 && depth >= 4; depth -= 4, a += 4 * a_k_stride, b += 4 * b_k_stride) {
        float4 from_a[ROWS];
        UNROLL
        for (uint r = 0; r < ROWS; r++)
            from_a[r] = load_line(a + min(row + r, m - 1) * a_line_stride, a_k_stride, A_ALONG_K);
        UNROLL
        for (uint q = 0; q < QUADS; q++) {
            const float16 from_b =
                load_columns(b, columns(col + 4 * q, n, b_line_stride), b_k_stride);
            UNROLL
            for (uint r = 0; r < ROWS; r++) {
                sums[q][r] += from_a[r].x * from_b.s0123;
                sums[q][r] += from_a[r].y * from_b.s4567;
                sums[q][r] += from_a[r].z * from_b.s89ab;
                sums[q][r] += from_a[r].w * from_b.scdef;
            }
        }
    }
    for (; depth > 0; depth--, a += a_k_stride, b += b_k_stride) { /* what is left */
        UNROLL
        for (uint q = 0; q < QUADS; q++) {
            const uint4 at = columns(col + 4 * q, n, b_line_stride);
            const float4 from_b = B_ACROSS ? FOUR(b + at.x) : gather(b, at);
            UNROLL
            for (uint r = 0; r < ROWS; r++)
                sums[q][r] += a[min(row + r, m - 1) * a_line_stride] * from_b;
        }
    }

    c += c_offset + row * ldc + col;
    UNROLL
    for (uint r = 0; r < ROWS; r++, c += ldc) {
        UNROLL
        for (int q = 0; q < QUADS; q++) {
            const int room = row + r < m ? n - col - 4 * q : 0;
            float4 sum = sums[q][r];
            if (B_ACROSS) /* undo the move to the left */
                sum = room == 3 ? sum.yzww : room == 2 ? sum.zwww : room == 1 ? sum.wwww : sum;
            store4(c + 4 * q, room, alpha * sum, beta);
        }
    }
}
