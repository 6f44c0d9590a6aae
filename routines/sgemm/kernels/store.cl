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
#define ROLLED _Pragma("unroll 1")
#define INLINE static inline __attribute__((always_inline))

/* The kernels' common arguments. */
#define PRODUCT_ARGS                                                                               \
    uint m, uint n, uint depth, float alpha, float beta, global float *restrict c, uint c_offset,  \
        uint ldc

/* Four floats at any float's address. Mesa turns vload4 into four loads, but this into one. */
typedef float4 __attribute__((aligned(4))) loose4;
#define FOUR(pointer) (*(global loose4 *)(pointer))

/* With beta 0 the old value is not read, as BLAS requires: 0 * NaN would be NaN. */
INLINE void store1(global float *to, float product, float beta) {
    *to = beta == 0 ? product : product + beta * *to;
}

/* Stores four neighbours in a row of C, or only the `room` that are left in it. */
INLINE void store4(global float *to, int room, float4 product, float beta) {
    if (room >= 4) {
        if (beta != 0)
            product += beta * FOUR(to);
        FOUR(to) = product;
        return;
    }
    if (room > 0)
        store1(to, product.x, beta);
    if (room > 1)
        store1(to + 1, product.y, beta);
    if (room > 2)
        store1(to + 2, product.z, beta);
}

/* Spreads a vector over an array, whose elements unrolled loops can then index. */
INLINE void spread(float *to, float4 values) {
    to[0] = values.x;
    to[1] = values.y;
    to[2] = values.z;
    to[3] = values.w;
}
