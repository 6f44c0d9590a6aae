/* What the kernels share; the host puts this text before each of them.
 *
 * They all see a row-major product. A "line" is a row of op(A) or a column of op(B): k floats
 * that meet in one dot product. Element (line, k) of an operand is at
 *     offset + line * line_stride + k * k_stride
 * and one of the two strides is 1. Indices are 32-bit, which halves Mali's address arithmetic.
 *
 * Every loop of fixed length asks to be unrolled, and every helper to be inlined: only then do
 * Arm's older compilers keep the arrays in registers. */
#define UNROLL _Pragma("unroll")
#define INLINE static inline __attribute__((always_inline))

/* The kernels' common arguments. */
#define PRODUCT_ARGS                                                                               \
    uint m, uint n, uint depth, float alpha, float beta, global float *restrict c, uint c_offset,  \
        uint ldc

/* With beta 0 the old value is not read, as BLAS requires: 0 * NaN would be NaN. */
INLINE void store1(global float *to, float product, float beta) {
    *to = beta == 0 ? product : product + beta * *to;
}

/* Stores four neighbours in a row of C, or as many as come before its end. */
INLINE void store4(global float *row, uint col, uint n, float4 product, float beta) {
    global float *to = row + col;
    if (col + 4 <= n) {
        if (beta != 0)
            product += beta * vload4(0, to);
        vstore4(product, 0, to);
        return;
    }
    if (col < n)
        store1(to, product.x, beta);
    if (col + 1 < n)
        store1(to + 1, product.y, beta);
    if (col + 2 < n)
        store1(to + 2, product.z, beta);
}

/* Spreads a vector over an array, whose elements unrolled loops can then index. */
INLINE void spread(float *to, float4 values) {
    to[0] = values.x;
    to[1] = values.y;
    to[2] = values.z;
    to[3] = values.w;
}
