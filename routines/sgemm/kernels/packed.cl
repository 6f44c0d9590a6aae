/* Steps 3 and 4: the register tile over packed operands. The inner loop has no edges and no
 * strides left: it walks two panels from start to end with aligned vector loads.
 *
 * On Mali that loop is bound by the load/store pipe, not by arithmetic. The texture pipe beside it
 * is idle, so reading an operand from an image takes its loads off the busy pipe.
 *
 * Build options: ROWS and COLS; VECTOR, the floats in one multiply-add; DEPTH, the unrolling
 * (1, 2 or 4); A_IMAGE and B_IMAGE; ROWS_FIRST, 1 if dimension 0 runs down the rows. */
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
typedef JOIN(float, VECTOR) floatv;
#define VECTORS (COLS / VECTOR)

#if A_IMAGE || B_IMAGE
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#endif

#if A_IMAGE
#define A_PANELS read_only image2d_t
#define LOAD_A(i) read_imagef(a, exact, (int2)(row / 4 + (i), k + step))
#else
#define A_PANELS global const float *restrict
#define LOAD_A(i) ((global const float4 *)a)[step * ROWS / 4 + (i)]
#endif

#if B_IMAGE
#define B_PANELS read_only image2d_t
#define LOAD_B(i) read_imagef(b, exact, (int2)(col / 4 + (i), k + step))
#else
#define B_PANELS global const floatv *restrict
#define LOAD_B(i) b[step * VECTORS + (i)]
#endif

INLINE void store_vector(global float *to, int room, floatv product, float beta) {
#if VECTOR == 4
    store4(to, room, product, beta);
#elif VECTOR == 8
    store4(to, room, product.lo, beta);
    store4(to + 4, room - 4, product.hi, beta);
#else
    store4(to, room, product.lo.lo, beta);
    store4(to + 4, room - 4, product.lo.hi, beta);
    store4(to + 8, room - 8, product.hi.lo, beta);
    store4(to + 12, room - 12, product.hi.hi, beta);
#endif
}

kernel void sgemm_packed(PRODUCT_ARGS, A_PANELS a, B_PANELS b) {
    const uint row = get_global_id(!ROWS_FIRST) * ROWS, col = get_global_id(ROWS_FIRST) * COLS;
    if (row >= m || col >= n)
        return;
    depth = (depth + 3) & ~3u;
#if !A_IMAGE
    a += row * depth;
#endif
#if !B_IMAGE
    b += col / VECTOR * depth;
#endif
    floatv sums[ROWS][VECTORS] = {{(floatv)0}};

    for (uint k = 0; k < depth; k += DEPTH) {
        UNROLL
        for (uint step = 0; step < DEPTH; step++) {
            float from_a[ROWS];
#if ROWS % 4 == 0
            UNROLL
            for (uint i = 0; i < ROWS / 4; i++)
                spread(&from_a[4 * i], LOAD_A(i));
#else
            UNROLL
            for (uint r = 0; r < ROWS; r++)
                from_a[r] = a[step * ROWS + r];
#endif
            floatv from_b[VECTORS];
            UNROLL
            for (uint v = 0; v < VECTORS; v++)
                from_b[v] = LOAD_B(v);
            UNROLL
            for (uint r = 0; r < ROWS; r++)
                UNROLL
            for (uint v = 0; v < VECTORS; v++)
                sums[r][v] += from_a[r] * from_b[v];
        }
#if !A_IMAGE
        a += DEPTH * ROWS;
#endif
#if !B_IMAGE
        b += DEPTH * VECTORS;
#endif
    }

    c += c_offset + row * ldc + col;
    UNROLL
    for (uint r = 0; r < ROWS; r++, c += ldc) {
        if (row + r < m)
            UNROLL
        for (int i = 0; i < VECTORS; i++)
            store_vector(c + i * VECTOR, n - col - i * VECTOR, alpha * sums[r][i], beta);
    }
}
