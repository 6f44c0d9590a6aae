/* How finished sums become elements of C, in the pass that computes them.
 *
 * Build options, where absent means 0:
 *     C_TYPE       an mcl_type
 *     C_ALIGNED    1 if C takes whole, aligned runs
 *     RUN          the neighbours in a row of C that are stored together: 4 (the default), 8 or 16
 *     FUSED        1 if there is a bias, an activation or a quantisation, and then:
 *     ACTIVATION   one of the three below, as in mcl_activation; ReLU is given as a clamp
 *     HALF_BIAS    1 if the bias is fp16
 *     BY_ROW       1 if the caller's columns are the rows here, as in a column-major product */
#define CLAMP 2
#define GELU 3
#define SILU 4

#ifndef FUSED
#define FUSED 0
#endif
#if FORM == BYTE_QUADS && !FUSED && !defined(C_TYPE)
#define C_TYPE TYPE_I32
#elif !defined(C_TYPE)
#define C_TYPE TYPE_F32
#endif
typedef OF_RUN(TOTAL) totals;

#if C_TYPE == TYPE_F32
#define RESULT float
#elif C_TYPE == TYPE_F16
#define RESULT ushort
#elif C_TYPE == TYPE_I8
#define RESULT char
#elif C_TYPE == TYPE_U8
#define RESULT uchar
#else
#define RESULT uint
#endif
typedef RESULT result;
typedef OF_RUN(RESULT) results;

#if C_ALIGNED
typedef results stored_results;
#define WHOLE(room) true
#else
typedef results __attribute__((aligned(sizeof(result)))) stored_results;
#define WHOLE(room) ((room) >= RUN)
#endif

/* Returns the first `room` elements at `from` as a run of `type`, for a `room` from 1 to RUN - 1.
 * Long runs are for CPUs, where a loop compiles much faster than unrolled code. */
#if RUN == 4
#define RETURN_SHORT_RUN(type, from, room)                                                         \
    return (OF_RUN(type))((from)[0], (room) > 1 ? (from)[1] : (type)0,                             \
                          (room) > 2 ? (from)[2] : (type)0, (type)0)
#else
#define RETURN_SHORT_RUN(type, from, room)                                                         \
    type some[RUN] = {0};                                                                          \
    ROLLED                                                                                         \
    for (int i = 0; i < (room); i++)                                                               \
        some[i] = (from)[i];                                                                       \
    return (OF_RUN(type))(OF_RUN(LIST)(some, 0))
#endif

#if HALF_BIAS
#define BIAS ushort
#else
#define BIAS TOTAL
#endif

/* The host's epilogue_numbers. Mesa 25.0 copies a struct to memory if a helper takes it by value,
 * or names its first member. */
typedef struct {
    uint unused;
    uint bias_offset, scales_offset, zeros_offset;
    uint a_sums_offset, a_sums_stride, b_sums_offset, b_sums_stride;
    uint a_zero, b_zero, k; /* the zero points are those of the int8 values that are summed */
    uint zeros_unsigned;
    int int_low, int_high;
    float low, high; /* in steps of c_scale */
    float a_scale, c_scale, c_zero;
} epilogue;

/* The kernels' common arguments, the same for a helper, and the lists with which a kernel and a
 * helper pass them on. Absent vectors are null. Oclgrind cannot run an inlined helper whose
 * pointers are `restrict`. */
#define PLAIN_ARGS(only)                                                                           \
    uint m, uint n, float alpha, float beta, global result *only c, uint c_offset, uint ldc,       \
        uint c_batch_stride
#define PLAIN m, n, alpha, beta, c, c_offset, ldc, c_batch_stride
#if FUSED
#define VECTOR_ARGS(only)                                                                          \
    global const BIAS *only bias, global const float *only scales, global const uchar *only zeros, \
        global const uint *only a_sums, global const uint *only b_sums
#define OUTPUT_ARGS PLAIN_ARGS(restrict), VECTOR_ARGS(restrict), epilogue numbers
#define OUTPUT_PARAMETERS PLAIN_ARGS(), VECTOR_ARGS(), const epilogue *e
#define OUTPUT PLAIN, bias, scales, zeros, a_sums, b_sums, &numbers
#define PASSED_ON PLAIN, bias, scales, zeros, a_sums, b_sums, e
#else
#define OUTPUT_ARGS PLAIN_ARGS(restrict)
#define OUTPUT_PARAMETERS PLAIN_ARGS()
#define OUTPUT PLAIN
#define PASSED_ON PLAIN
#endif

#if C_TYPE == TYPE_F16 || HALF_BIAS
FROM_HALVES(from_halves, RUN)
TO_HALVES(to_halves, RUN)
#endif

/* Reads a run of C, or only the `room` elements that are left in its row. */
INLINE results read_run(global const result *from, int room) {
    if (WHOLE(room))
        return *(global const stored_results *)from;
    RETURN_SHORT_RUN(RESULT, from, room);
}

INLINE void write_run(global result *to, int room, results values) {
    if (WHOLE(room)) {
        *(global stored_results *)to = values;
        return;
    }
#if RUN == 4
    to[0] = values.x;
    if (room > 1)
        to[1] = values.y;
    if (room > 2)
        to[2] = values.z;
#else
    result some[RUN];
    OF_RUN(SPREAD)(some, values);
    ROLLED
    for (int i = 0; i < room; i++)
        to[i] = some[i];
#endif
}

/* alpha * sums + beta * C. With beta 0 the old value is not read, as BLAS requires: 0 * NaN would
 * be NaN. Integers have a beta only where one part of k is added to the parts before it. */
INLINE totals blend(global const result *old, int room, totals sums, float alpha, float beta) {
#if FORM == BYTE_QUADS && C_TYPE == TYPE_I32
    return beta == 0 ? sums : sums + read_run(old, room);
#elif FORM == BYTE_QUADS
    return sums;
#else
    floats product = alpha * sums;
#if C_TYPE == TYPE_F16
    if (beta != 0)
        product += beta * from_halves(read_run(old, room));
#else
    if (beta != 0)
        product += beta * read_run(old, room);
#endif
    return product;
#endif
}

INLINE results narrow(floats y) {
#if C_TYPE == TYPE_F16
    return to_halves(y);
#elif C_TYPE == TYPE_F32
    return y;
#else
    return JOIN(JOIN(convert_, OF_RUN(RESULT)), _sat)(y);
#endif
}

#if FUSED
/* Defines a function that gives a vector's value for each result of a run: the one for its row, or
 * those for its columns, of which `room` exist. */
#define RUN_READER(name, type)                                                                     \
    INLINE OF_RUN(type)                                                                            \
        name(global const type *vector, bool by_row, uint row, uint col, int room) {               \
        typedef OF_RUN(type) __attribute__((aligned(sizeof(type)))) loose;                         \
        if (by_row)                                                                                \
            return vector[row];                                                                    \
        if (WHOLE(room))                                                                           \
            return *(global const loose *)(vector + col);                                          \
        RETURN_SHORT_RUN(type, vector + col, room);                                                \
    }
RUN_READER(read_bias, BIAS)
#ifndef BY_ROW
#define BY_ROW 0
#endif

/* `x` counts steps of `step`, and so does the result. */
INLINE floats activate(floats x, float low, float high, float step) {
#if ACTIVATION == CLAMP
    return hold_between(x, low, high);
#elif ACTIVATION == GELU
    return x * normal_below(x * step);
#elif ACTIVATION == SILU
    return x * logistic(x * step);
#else
    return x;
#endif
}
#endif

#if FUSED && FORM == BYTE_QUADS
RUN_READER(read_zeros, uchar)
RUN_READER(read_scales, float)

/* The sum of (a - za)(b - zb) is that of ab, less zb times that of a, less za times that of b - zb.
 * So the main loop never sees a zero point. */
INLINE results finish(OUTPUT_PARAMETERS, uint batch, uint row, uint col, int room, totals sums) {
    totals b_zero = e->b_zero;
    if (zeros) {
        const uint top = e->zeros_unsigned ? 0 : 0x80;
        b_zero = OF_RUN(convert_uint)(read_zeros(zeros + e->zeros_offset, BY_ROW, row, col, room));
        b_zero = (b_zero ^ top) - 128;
    }
    if (a_sums)
        sums -= b_zero * read_bias(a_sums + (e->a_sums_offset + batch * e->a_sums_stride), !BY_ROW,
                                   row, col, room);
    if (b_sums)
        sums -= e->a_zero * (read_bias(b_sums + (e->b_sums_offset + batch * e->b_sums_stride),
                                       BY_ROW, row, col, room) -
                             e->k * b_zero);
    typedef OF_RUN(int) ints;
    const ints sum = OF_RUN(as_int)(sums);
    ints offset = 0;
    if (bias)
        offset = OF_RUN(as_int)(read_bias(bias + e->bias_offset, BY_ROW, row, col, room));
#if C_TYPE == TYPE_I32
    return OF_RUN(as_uint)(clamp(add_sat(sum, offset), (ints)e->int_low, (ints)e->int_high));
#else
    /* The host sees that the sum fits in 32 bits, but the bias can take it past them. Each of these
     * two parts is exact as a float, so the total is rounded only once. */
    const floats x = 256 * OF_RUN(convert_float)((sum >> 8) + (offset >> 8)) +
                     OF_RUN(convert_float)((sum & 255) + (offset & 255));
    floats scale = alpha;
    if (scales)
        scale = e->a_scale * read_scales(scales + e->scales_offset, BY_ROW, row, col, room) /
                e->c_scale;
    const floats y = activate(x * scale, e->low, e->high, e->c_scale);
    return narrow(sizeof(result) == 1 ? rint(y) + e->c_zero : y);
#endif
}
#else
INLINE results finish(OUTPUT_PARAMETERS, uint batch, uint row, uint col, int room, totals values) {
#if FUSED && HALF_BIAS
    if (bias)
        values += from_halves(read_bias(bias + e->bias_offset, BY_ROW, row, col, room));
#elif FUSED
    if (bias)
        values += read_bias(bias + e->bias_offset, BY_ROW, row, col, room);
#endif
#if FORM == BYTE_QUADS
    return values;
#elif FUSED
    return narrow(activate(values, e->low, e->high, 1));
#else
    return narrow(values);
#endif
}
#endif

/* Stores `room` neighbours in a row of C, or a whole run if there is room for one. */
INLINE void store_some(OUTPUT_PARAMETERS, uint batch, uint row, uint col, int room, totals sums) {
    global result *to = c + (c_offset + batch * c_batch_stride + row * ldc + col);
    write_run(to, room,
              finish(PASSED_ON, batch, row, col, room, blend(to, room, sums, alpha, beta)));
}

/* Stores as much of a run as lies inside C. */
INLINE void store(OUTPUT_PARAMETERS, uint batch, uint row, uint col, totals sums) {
    if (row < m && col < n)
        store_some(PASSED_ON, batch, row, col, n - col, sums);
}

/* Stores a work-item's tile of ROWS rows of `runs` runs, whose corner lies inside C. `sums` gives
 * run v of row r. With much to do for each run, a loop that takes them from a queue needs fewer
 * registers than unrolled code, and compiles several times faster, unless the tile is tiny. */
#if (FUSED || C_TYPE == TYPE_F16) && ROWS * COLS <= 2 * RUN
#define STORE_TILE(runs, r, v, sums)                                                               \
    UNROLL                                                                                         \
    for (uint i = 0; i < ROWS * (runs); i++) {                                                     \
        const uint r = i / (runs), v = i % (runs);                                                 \
        store(OUTPUT, batch, row + r, col + v * RUN, sums);                                        \
    }
#elif FUSED || C_TYPE == TYPE_F16
#define STORE_TILE(runs, r, v, sums)                                                               \
    totals waiting[ROWS * (runs) + 1];                                                             \
    waiting[ROWS * (runs)] = 0;                                                                    \
    UNROLL                                                                                         \
    for (uint r = 0; r < ROWS; r++)                                                                \
        UNROLL                                                                                     \
    for (uint v = 0; v < (runs); v++)                                                              \
        waiting[r * (runs) + v] = (sums);                                                          \
    ROLLED                                                                                         \
    for (uint i = 0; i < ROWS * (runs); i++) {                                                     \
        store(OUTPUT, batch, row + i / (runs), col + i % (runs)*RUN, waiting[FIRST]);              \
        UNROLL                                                                                     \
        for (uint j = 0; j < ROWS * (runs); j++)                                                   \
            waiting[j] = waiting[j + 1];                                                           \
    }
#else
#define STORE_TILE(runs, r, v, sums)                                                               \
    c += c_offset + batch * c_batch_stride + row * ldc + col;                                      \
    UNROLL                                                                                         \
    for (uint r = 0; r < ROWS; r++, c += ldc) {                                                    \
        UNROLL                                                                                     \
        for (uint v = 0; v < (runs); v++) {                                                        \
            const int room = n - col - v * RUN;                                                    \
            if (row + r < m && (v == 0 || room > 0))                                               \
                write_run(c + v * RUN, room, blend(c + v * RUN, room, sums, alpha, beta));         \
        }                                                                                          \
    }
#endif
