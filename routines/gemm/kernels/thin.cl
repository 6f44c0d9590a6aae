/* Matrix-vector products, and others with a few rows or a small C. Each element of B is used only
 * a few times, so the speed is that of reading B once, and there are too few results to give every
 * work-item its own. GROUP_Y work-items, the "lanes", therefore share each sum. They take turns
 * along k, and meet once at the end, in a fixed order. Dimension 2 can split k between groups too.
 *
 * Neighbouring work-items always read neighbouring memory. With B_ACROSS they lie across the lines
 * of B, and otherwise along k. A product with a few columns comes here with A and B SWAPPED.
 *
 * Build options: ROWS and COLS, the results of a work-item; GROUP_X work-items across C; GROUP_Y;
 * DEPTH, the steps that are read ahead; A_ALONG_K, B_ALONG_K and B_ACROSS, as in tile.cl; SWAPPED;
 * A_DENSE, 1 if A is ROWS lines side by side, with no padding;
 * A_ONES, 1 if A is all ones and has no buffer, which gives the sums of B's lines. */
#define ITEMS (GROUP_X * GROUP_Y)
#define BLOCK_COLS (GROUP_X * COLS)
#define STRIDE (GROUP_Y * STEP) /* from one of a lane's steps to its next */
#define ONES 0x01010101

#if B_ACROSS
/* A step is one word of k, for vectors of neighbouring lines. */
#define STEP PER_WORD
#define SUMS (COLS / VECTOR)
typedef wordv partial;

typedef word a_words;

INLINE void load_step(a_words *from_a, wordv *from_b, global const element *a, const uint *a_at,
                      uint a_k_stride, global const element *b, const uint *b_at, uint b_k_stride,
                      int count) {
    UNROLL
    for (uint r = 0; r < ROWS; r++)
        from_a[r] = A_ONES ? ONES : widen1(load_word(a + a_at[r], a_k_stride, count, A_FLIP));
    UNROLL
    for (uint v = 0; v < SUMS; v++)
        from_b[v] = widen(load_across(b + b_at[FIRST] + v * VECTOR, b_k_stride, count, B_FLIP));
}
#define add_products multiply_add

INLINE total lane_total(const partial *sums, uint col) {
    word picked = 0;
#define PICK_LANE(s) picked = LANE_NUMBER(s) == col % VECTOR ? sums[col / VECTOR].s : picked
    EACH_LANE(PICK_LANE);
    return total_of1(picked);
}
#else
/* A step is a vector of words along k. A vector unit keeps a sum for each of its lanes. */
#define STEP (VECTOR * PER_WORD)
#define SUMS COLS
#if SIMD
typedef wordv partial;
#define add_products multiply_add
#else
typedef word partial;

INLINE partial add_products(wordv a, wordv b, partial sum) {
#define ADD_LANE(s) sum = multiply_add1(a.s, b.s, sum)
    EACH_LANE(ADD_LANE);
    return sum;
}
#endif

INLINE void load_rows(wordv *rows, global const element *a, const uint *at, uint k_stride,
                      int count) {
    if (A_DENSE && count == STEP) {
        word all[ROWS * VECTOR], row[VECTOR];
        UNROLL
        for (uint r = 0; r < ROWS; r++)
            spread_into(&all[r * VECTOR], widen(load_along(a + r * VECTOR, 1, true, STEP, 0)));
        UNROLL
        for (uint r = 0; r < ROWS; r++) {
            UNROLL
            for (uint i = 0; i < VECTOR; i++)
                row[i] = all[i * ROWS + r];
            rows[r] = (wordv)(LANES(row));
        }
        return;
    }
    UNROLL
    for (uint r = 0; r < ROWS; r++)
        rows[r] =
            A_ONES ? (wordv)ONES : widen(load_along(a + at[r], k_stride, A_ALONG_K, count, A_FLIP));
}

typedef wordv a_words;

INLINE void load_step(a_words *from_a, wordv *from_b, global const element *a, const uint *a_at,
                      uint a_k_stride, global const element *b, const uint *b_at, uint b_k_stride,
                      int count) {
    load_rows(from_a, a, a_at, a_k_stride, count);
    UNROLL
    for (uint i = 0; i < COLS; i++)
        from_b[i] = widen(load_along(b + b_at[i], b_k_stride, B_ALONG_K, count, B_FLIP));
}

INLINE total lane_total(const partial *sums, uint col) {
#if SIMD
    total sum = 0;
#define ADD_TOTAL(s) sum += total_of1(sums[col].s)
    EACH_LANE(ADD_TOTAL);
    return sum;
#else
    return total_of1(sums[col]);
#endif
}
#endif

INLINE void add_step(partial *sums, const a_words *from_a, const wordv *from_b) {
    UNROLL
    for (uint i = 0; i < ROWS * SUMS; i++)
        sums[i] = add_products(from_a[i / SUMS], from_b[i % SUMS], sums[i]);
}

/* At the edge, the lines that are read together move left, and some are computed twice. */
INLINE uint first_line(uint col, uint lines) {
    return B_ACROSS ? min(col, lines - COLS) : col;
}

/* Each part of k, `part_depth` long, writes its own m x n matrix, one after another in `c`. */
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
NAMED(thin)(OUTPUT_ARGS, uint depth, OPERAND_ARGS(a), OPERAND_ARGS(b), uint part_depth,
            uint part_count) {
    local total shared[ROWS * BLOCK_COLS][GROUP_Y | 1]; /* an odd pitch uses every memory bank */
    const uint a_lines = SWAPPED ? n : m, b_lines = SWAPPED ? m : n;
    const uint item = get_local_id(0), z = get_global_id(2);
    const uint block_col = (uint)get_global_id(0) / ITEMS * BLOCK_COLS;
    const uint row = (uint)get_global_id(1) * ROWS, batch = z / part_count, part = z % part_count;
    const uint x = B_ACROSS ? item % GROUP_X : item / GROUP_Y;
    const uint lane = B_ACROSS ? item / GROUP_X : item % GROUP_Y;
    const uint col = first_line(block_col + x * COLS, b_lines);

    uint a_at[ROWS], b_at[COLS];
    UNROLL
    for (uint r = 0; r < ROWS; r++)
        a_at[r] = min(row + r, a_lines - 1) * a_line_stride;
    UNROLL
    for (uint i = 0; i < COLS; i++)
        b_at[i] = B_ACROSS ? col : min(col + i, b_lines - 1) * b_line_stride;
    a_k_stride = A_ALONG_K ? 1 : A_DENSE ? ROWS : a_k_stride;
    b_k_stride = B_ALONG_K ? 1 : b_k_stride;
    const uint first_k = part * part_depth + lane * STEP;
    a += a_offset + batch * a_batch_stride + first_k * a_k_stride;
    b += b_offset + batch * b_batch_stride + first_k * b_k_stride;

#define AHEAD(d) ELEMENTS(from_a) + (d)*ROWS, ELEMENTS(from_b) + (d)*SUMS
#define ADD(d) add_step(ELEMENTS(sums), AHEAD(d))
#define LOAD_NEXT(d, count)                                                                        \
    (load_step(AHEAD(d), a, ELEMENTS(a_at), a_k_stride, b, ELEMENTS(b_at), b_k_stride, count),     \
     a += STRIDE * a_k_stride, b += STRIDE * b_k_stride, left -= STRIDE)
#define HAS_WHOLE_TURN (left >= (DEPTH - 1) * STRIDE + STEP)

    /* Each turn reads the steps of the next, so that DEPTH loads are always on their way. */
    partial sums[ROWS * SUMS] = {(partial)0};
    a_words from_a[DEPTH * ROWS];
    wordv from_b[DEPTH * SUMS];
    int left = min(depth - part * part_depth, part_depth) - lane * STEP;
    if (DEPTH > 1 ? HAS_WHOLE_TURN : false) {
        UNROLL
        for (uint d = 0; d < DEPTH; d++)
            LOAD_NEXT(d, STEP);
        ROLLED
        while (HAS_WHOLE_TURN) {
            UNROLL
            for (uint d = 0; d < DEPTH; d++) {
                ADD(d);
                LOAD_NEXT(d, STEP);
            }
        }
        UNROLL
        for (uint d = 0; d < DEPTH; d++)
            ADD(d);
    }
    while (left >= STEP) {
        LOAD_NEXT(0, STEP);
        ADD(0);
    }
    if (STEP > 1 ? left > 0 : false) {
        LOAD_NEXT(0, left);
        ADD(0);
    }

    UNROLL
    for (uint r = 0; r < ROWS; r++) {
        UNROLL
        for (uint i = 0; i < COLS; i++)
            shared[(r * GROUP_X + x) * COLS + i][lane] = lane_total(ELEMENTS(sums) + r * SUMS, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    c_offset += part * m * ldc;
    ROLLED
    for (uint first = 0; first < ROWS * BLOCK_COLS; first += ITEMS) { /* mostly only once */
        const uint i = first + item;
        const uint a_line = row + i / BLOCK_COLS, start = block_col + i % BLOCK_COLS / COLS * COLS;
        const uint b_line = first_line(start, b_lines) + i % COLS;
        if (i >= ROWS * BLOCK_COLS || a_line >= a_lines || b_line >= b_lines || b_line < start)
            continue;
        total sum = 0;
        for (uint other = 0; other < GROUP_Y; other++)
            sum += shared[i][other];
        store_some(OUTPUT, batch, SWAPPED ? b_line : a_line, SWAPPED ? a_line : b_line, 1, sum);
    }
}
