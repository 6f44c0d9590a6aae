/* Step 2: a work-item keeps ROWS x COLS results in registers, so each word that it loads is used
 * ROWS or COLS times, and it loads four words at once. It reads the caller's matrices as they
 * are, which is best when there is too little reuse to repay packing them.
 *
 * The loop tests no edge. Lines past one repeat the last line, and their sums are dropped.
 *
 * Build options: ROWS; COLS, a multiple of 4; DEPTH, the words of k in one turn: 4, or 1 where
 * registers are scarce; A_ALONG_K and B_ALONG_K, 1 if k_stride is 1; B_ACROSS, 1 if four
 * neighbouring columns of B can be loaded at once. */
#define QUADS (COLS / 4)
#define TURN (4 * PER_WORD)

/* Where four columns of B start. With B_ACROSS they move left at the edge, to stay together. */
INLINE uint4 columns(uint col, uint n, uint line_stride) {
    if (B_ACROSS)
        return min(col, n - 4) + (uint4)(0, 1, 2, 3);
    return min(col + (uint4)(0, 1, 2, 3), (uint4)(n - 1)) * line_stride;
}

/* Undoes that move, where only `room` columns exist. */
INLINE wordv move_back(wordv sum, int room) {
    return !B_ACROSS   ? sum
           : room == 3 ? sum.yzww
           : room == 2 ? sum.zwww
           : room == 1 ? sum.wwww
                       : sum;
}

/* The next word of each of those columns. */
INLINE wordv load_step(global const element *b, uint4 at, uint k_stride, int count) {
    if (B_ACROSS)
        return widen(load_across(b + at.x, k_stride, count, B_FLIP));
    return widen((rawv)(load_word(b + at.x, k_stride, count, B_FLIP),
                        load_word(b + at.y, k_stride, count, B_FLIP),
                        load_word(b + at.z, k_stride, count, B_FLIP),
                        load_word(b + at.w, k_stride, count, B_FLIP)));
}

/* The next four words of those columns, as four columns for each word. */
INLINE JOIN(WORD, 16) load_turn(global const element *b, uint4 at, uint k_stride) {
#if B_ACROSS
    const uint step = PER_WORD * k_stride;
    global const element *b1 = b + step, *b2 = b1 + step, *b3 = b2 + step;
    return (JOIN(WORD, 16))(load_step(b, at, k_stride, TURN), load_step(b1, at, k_stride, TURN),
                            load_step(b2, at, k_stride, TURN), load_step(b3, at, k_stride, TURN));
#else
#define LINE(start) widen(load_along(b + (start), k_stride, B_ALONG_K, TURN, B_FLIP))
    return ((JOIN(WORD, 16))(LINE(at.x), LINE(at.y), LINE(at.z), LINE(at.w))).s048c159d26ae37bf;
#endif
}

KERNEL NAMED(tile)(OUTPUT_ARGS, uint depth, OPERAND_ARGS(a), OPERAND_ARGS(b)) {
    const uint col = get_global_id(0) * COLS, row = get_global_id(1) * ROWS;
    const uint batch = get_global_id(2);
    if (row >= m || col >= n)
        return;
    a += a_offset + batch * a_batch_stride;
    b += b_offset + batch * b_batch_stride;
    a_k_stride = A_ALONG_K ? 1 : a_k_stride;
    b_k_stride = B_ALONG_K ? 1 : b_k_stride;
    wordv sums[QUADS][ROWS] = {{(wordv)0}};

    int left = depth;
    for (; DEPTH == 4 && left >= TURN; left -= TURN) {
        wordv from_a[ROWS];
        UNROLL
        for (uint r = 0; r < ROWS; r++)
            from_a[r] = widen(load_along(a + min(row + r, m - 1) * a_line_stride, a_k_stride,
                                         A_ALONG_K, TURN, A_FLIP));
        UNROLL
        for (uint q = 0; q < QUADS; q++) {
            const JOIN(WORD, 16) from_b =
                load_turn(b, columns(col + 4 * q, n, b_line_stride), b_k_stride);
            UNROLL
            for (uint r = 0; r < ROWS; r++) {
                sums[q][r] = multiply_add(from_a[r].x, from_b.s0123, sums[q][r]);
                sums[q][r] = multiply_add(from_a[r].y, from_b.s4567, sums[q][r]);
                sums[q][r] = multiply_add(from_a[r].z, from_b.s89ab, sums[q][r]);
                sums[q][r] = multiply_add(from_a[r].w, from_b.scdef, sums[q][r]);
            }
        }
        a += TURN * a_k_stride;
        b += TURN * b_k_stride;
    }
    for (; left > 0; left -= PER_WORD, a += PER_WORD * a_k_stride, b += PER_WORD * b_k_stride) {
        const int count = PER_WORD == 1 ? 1 : left;
        UNROLL
        for (uint q = 0; q < QUADS; q++) {
            const wordv from_b =
                load_step(b, columns(col + 4 * q, n, b_line_stride), b_k_stride, count);
            UNROLL
            for (uint r = 0; r < ROWS; r++) {
                const raw from_a =
                    load_word(a + min(row + r, m - 1) * a_line_stride, a_k_stride, count, A_FLIP);
                sums[q][r] = multiply_add(widen1(from_a), from_b, sums[q][r]);
            }
        }
    }

    STORE_TILE(QUADS, r, q, total_of(move_back(sums[q][r], n - col - 4 * q)))
}
