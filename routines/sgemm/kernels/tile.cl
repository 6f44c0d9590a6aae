/* Step 2: a work-item keeps ROWS x COLS results in registers, so each value that it loads is used
 * ROWS or COLS times, and it loads four values at once. It reads the caller's matrices as they
 * are, which is best when there is too little reuse to repay packing them.
 *
 * Build options: ROWS; COLS, a multiple of 4; A_ALONG_K and B_ALONG_K, 1 if k_stride is 1. */
#define QUADS (COLS / 4)

INLINE float4 gather(global const float *from, uint4 at) {
    return (float4)(from[at.x], from[at.y], from[at.z], from[at.w]);
}

/* Four columns of B at one k. Lines past the edge repeat the last, and their sums are dropped. */
INLINE float4 load_across(global const float *b, uint col, uint n, uint line_stride, uint at) {
    if (!B_ALONG_K && col + 4 <= n)
        return vload4(0, b + (at + col));
    return gather(b, at + min(col + (uint4)(0, 1, 2, 3), n - 1) * line_stride);
}

/* Four values of k in one line. */
INLINE float4 load_along(global const float *from, uint at, uint k_stride, bool along_k) {
    return along_k ? vload4(0, from + at) : gather(from, at + (uint4)(0, 1, 2, 3) * k_stride);
}

kernel void sgemm_tile(PRODUCT_ARGS, global const float *a, uint a_offset, uint a_line_stride,
                       uint a_k_stride, global const float *b, uint b_offset, uint b_line_stride,
                       uint b_k_stride) {
    const uint col = get_global_id(0) * COLS, row = get_global_id(1) * ROWS;
    if (row >= m || col >= n)
        return;
    a += a_offset;
    b += b_offset;
    float4 sums[ROWS][QUADS] = {{(float4)0}};

    uint k = 0;
    for (; k + 4 <= depth; k += 4) {
        float4 from_a[ROWS];
        UNROLL for (uint r = 0; r < ROWS; r++) from_a[r] = load_along(
            a, min(row + r, m - 1) * a_line_stride + k * a_k_stride, a_k_stride, A_ALONG_K);

        UNROLL for (uint q = 0; q < QUADS; q++) {
            float4 from_b[4]; /* [k], each four columns */
#if B_ALONG_K
            float4 lines[4];
            UNROLL for (uint i = 0; i < 4; i++) lines[i] =
                vload4(0, b + (min(col + 4 * q + i, n - 1) * b_line_stride + k));
            from_b[0] = (float4)(lines[0].x, lines[1].x, lines[2].x, lines[3].x);
            from_b[1] = (float4)(lines[0].y, lines[1].y, lines[2].y, lines[3].y);
            from_b[2] = (float4)(lines[0].z, lines[1].z, lines[2].z, lines[3].z);
            from_b[3] = (float4)(lines[0].w, lines[1].w, lines[2].w, lines[3].w);
#else
            UNROLL for (uint i = 0; i < 4; i++) from_b[i] =
                load_across(b, col + 4 * q, n, 1, (k + i) * b_k_stride);
#endif
            UNROLL for (uint r = 0; r < ROWS; r++) {
                sums[r][q] += from_a[r].x * from_b[0];
                sums[r][q] += from_a[r].y * from_b[1];
                sums[r][q] += from_a[r].z * from_b[2];
                sums[r][q] += from_a[r].w * from_b[3];
            }
        }
    }
    for (; k < depth; k++) { /* the last one to three */
        UNROLL for (uint q = 0; q < QUADS; q++) {
            const float4 from_b = load_across(b, col + 4 * q, n, b_line_stride, k * b_k_stride);
            UNROLL for (uint r = 0; r < ROWS; r++) sums[r][q] +=
                a[min(row + r, m - 1) * a_line_stride + k * a_k_stride] * from_b;
        }
    }

    UNROLL for (uint r = 0; r < ROWS; r++) UNROLL for (uint q = 0; q < QUADS; q++) if (row + r < m)
        store4(c + (c_offset + (row + r) * ldc), col + 4 * q, n, alpha * sums[r][q], beta);
}
