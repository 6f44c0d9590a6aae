/* Steps 3 and 4: the register tile over packed operands. The inner loop has no edges and no
 * strides left: it walks two panels from start to end with aligned vector loads.
 *
 * On Mali that loop is bound by the load/store pipe, not by arithmetic. The texture pipe beside it
 * is idle, so reading an operand from an image takes its loads off the busy pipe.
 *
 * Build options: ROWS and COLS; DEPTH, the unrolling (1, 2 or 4); A_IMAGE and B_IMAGE.
 * RUN equals VECTOR. */
#define VECTORS (COLS / VECTOR)

#if A_IMAGE || B_IMAGE
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#endif
#if PER_WORD == 1 /* the texture unit widens halves for nothing */
#define READ_IMAGE read_imagef
#else
#define READ_IMAGE read_imageui
#endif

#if A_IMAGE
#define A_PANELS read_only image2d_t
#define LOAD_A(i) READ_IMAGE(a, exact, (int2)(a_line / 4 + (i), k + step))
#else
#define A_PANELS global const raw *restrict
#define LOAD_A(i) widen4(((global const JOIN(RAW, 4) *)a)[step * ROWS / 4 + (i)])
#endif

#if B_IMAGE
#define B_PANELS read_only image2d_t
#define LOAD_B(i) READ_IMAGE(b, exact, (int2)(b_line / 4 + (i), k + step))
#else
#define B_PANELS global const rawv *restrict
#define LOAD_B(i) widen(b[step * VECTORS + (i)])
#endif

/* `a_lines` and `b_lines` lead from one matrix of a batch to the next, in padded lines. */
KERNEL NAMED(packed)(OUTPUT_ARGS, uint depth, A_PANELS a, uint a_lines, B_PANELS b, uint b_lines) {
    const uint row = get_global_id(1) * ROWS, col = get_global_id(0) * COLS;
    const uint batch = get_global_id(2);
    if (row >= m || col >= n)
        return;
    const uint a_line = batch * a_lines + row, b_line = batch * b_lines + col;
    const uint steps = (depth + 4 * PER_WORD - 1) / (4 * PER_WORD) * 4;
#if !A_IMAGE
    a += a_line * steps;
#endif
#if !B_IMAGE
    b += b_line / VECTOR * steps;
#endif
    wordv sums[ROWS][VECTORS] = {{(wordv)0}};

    for (uint k = 0; k < steps; k += DEPTH) {
        UNROLL
        for (uint step = 0; step < DEPTH; step++) {
            word from_a[ROWS];
#if ROWS % 4 == 0
            UNROLL
            for (uint i = 0; i < ROWS / 4; i++) {
                const JOIN(WORD, 4) four = LOAD_A(i);
                SPREAD4(from_a + 4 * i, four);
            }
#else
            UNROLL
            for (uint r = 0; r < ROWS; r++)
                from_a[r] = widen1(a[step * ROWS + r]);
#endif
            wordv from_b[VECTORS];
            UNROLL
            for (uint v = 0; v < VECTORS; v++)
                from_b[v] = LOAD_B(v);
            UNROLL
            for (uint r = 0; r < ROWS; r++) {
                UNROLL
                for (uint v = 0; v < VECTORS; v++)
                    sums[r][v] = multiply_add(from_a[r], from_b[v], sums[r][v]);
            }
        }
#if !A_IMAGE
        a += DEPTH * ROWS;
#endif
#if !B_IMAGE
        b += DEPTH * VECTORS;
#endif
    }

    STORE_TILE(VECTORS, r, v, total_of(sums[r][v]))
}
