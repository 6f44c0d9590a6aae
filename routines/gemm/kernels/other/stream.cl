/* For CPUs, where a product has a few rows and B runs across its lines. Walking down a strip of B,
 * as a register tile does, would defeat the prefetcher. So a work-item reads DEPTH words of k from
 * left to right, and keeps the running sums of a wide block in local memory, which stays in the
 * first-level cache. A product with a few columns comes here with A and B SWAPPED.
 *
 * Build options: ROWS and COLS, the register tile; GROUP_X, the most tiles across a block; DEPTH;
 * B_ACROSS, 1 if a tile's columns of B can be loaded at once; SWAPPED. RUN equals VECTOR. */
#define VECTORS (COLS / VECTOR)

/* One word of each of the VECTOR lines from `line`. */
INLINE wordv load_lines(global const element *b, uint line, uint lines, uint line_stride,
                        uint k_stride, int count) {
    if (B_ACROSS)
        return widen(load_across(b + line, k_stride, count, B_FLIP));
    raw words[VECTOR];
    ROLLED
    for (uint i = 0; i < VECTOR; i++)
        words[i] = load_word(b + min(line + i, lines - 1) * line_stride, k_stride, count, B_FLIP);
    return widen((rawv)(LANES(words)));
}

/* At the edge, the lines that are read together move left, and some are computed twice. */
INLINE uint first_line(uint col, uint lines) {
    return B_ACROSS ? min(col, lines - COLS) : col;
}

INLINE void take_step(wordv sums[ROWS][VECTORS], local const word *from_a, global const element *b,
                      uint line, uint lines, uint line_stride, uint k_stride, int count) {
    UNROLL
    for (uint v = 0; v < VECTORS; v++) {
        const wordv from_b = load_lines(b, line + v * VECTOR, lines, line_stride, k_stride, count);
        UNROLL
        for (uint r = 0; r < ROWS; r++)
            sums[r][v] = multiply_add(from_a[r], from_b, sums[r][v]);
    }
}

/* Each part of k, `part_depth` long, writes its own m x n matrix, one after another in `c`. */
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
NAMED(stream)(OUTPUT_ARGS, uint depth, OPERAND_ARGS(a), OPERAND_ARGS(b), uint part_depth,
              uint part_count, uint block_rows, uint block_cols) {
    local wordv held[GROUP_X][ROWS][VECTORS];
    local word from_a[DEPTH][ROWS];
    const uint a_lines = SWAPPED ? n : m, b_lines = SWAPPED ? m : n;
    const uint first_col = get_global_id(0) * block_cols, row = get_global_id(1) * block_rows;
    const uint z = get_global_id(2), batch = z / part_count, part = z % part_count;
    const uint tiles = DIV_UP(min(block_cols, b_lines - first_col), COLS);
    a += a_offset + batch * a_batch_stride + part * part_depth * a_k_stride;
    b += b_offset + batch * b_batch_stride + part * part_depth * b_k_stride;
    c_offset += part * m * ldc;
    depth = min(depth - part * part_depth, part_depth);

    for (uint k = 0; k < depth; k += DEPTH * PER_WORD) {
        const uint count = min(depth - k, (uint)DEPTH * PER_WORD);
        for (uint i = 0; i < count; i += PER_WORD) {
            UNROLL
            for (uint r = 0; r < ROWS; r++)
                from_a[i / PER_WORD][r] = widen1(load_word(
                    a + (min(row + r, a_lines - 1) * a_line_stride + (k + i) * a_k_stride),
                    a_k_stride, count - i, A_FLIP));
        }
        ROLLED
        for (uint tile = 0; tile < tiles; tile++) {
            const uint line = first_line(first_col + tile * COLS, b_lines);
            global const element *from = b + k * b_k_stride;
            wordv sums[ROWS][VECTORS];
            UNROLL
            for (uint i = 0; i < ROWS * VECTORS; i++)
                sums[i / VECTORS][i % VECTORS] = k > 0 ? held[tile][i / VECTORS][i % VECTORS] : 0;
            ROLLED
            for (uint step = 0; step < count / PER_WORD; step++, from += PER_WORD * b_k_stride)
                take_step(sums, from_a[step], from, line, b_lines, b_line_stride, b_k_stride,
                          PER_WORD);
            if (count % PER_WORD)
                take_step(sums, from_a[count / PER_WORD], from, line, b_lines, b_line_stride,
                          b_k_stride, count % PER_WORD);
            UNROLL
            for (uint i = 0; i < ROWS * VECTORS; i++)
                held[tile][i / VECTORS][i % VECTORS] = sums[i / VECTORS][i % VECTORS];
        }
    }

    /* Whole runs where they lie in a row of C, and otherwise one result at a time. */
    for (uint r = 0; r < min((uint)ROWS, a_lines - row); r++) {
        for (uint tile = 0; tile < tiles; tile++) {
            const uint col = first_col + tile * COLS, moved = col - first_line(col, b_lines);
            const uint run = SWAPPED || col + COLS > b_lines ? 1 : VECTOR;
            ROLLED
            for (uint i = 0; i < min((uint)COLS, b_lines - col); i += run) {
                const totalv sums = run == 1 ? total_of1(((local word *)held[tile][r])[moved + i])
                                             : total_of(held[tile][r][i / VECTOR]);
                store_some(OUTPUT, batch, SWAPPED ? col + i : row + r, SWAPPED ? row + r : col + i,
                           run, sums);
            }
        }
    }
}
