/* For CPUs, where a launch costs as much as a small product. One launch does everything, and each
 * work-item computes a large block of C by itself, the way that a CPU's BLAS does.
 *
 * It takes k in chunks of DEPTH words. For each chunk it packs its columns of B into local memory,
 * which stays in the second-level cache, and then runs a register tile down its rows of A. The
 * chunks add up in C, or in local memory if C is of a narrower type than the sums.
 *
 * Build options: ROWS and COLS, the register tile; GROUP_X, the most tiles across a block;
 * GROUP_Y, the most down it if the sums are held; DEPTH; A_ALONG_K and B_ALONG_K, 1 if k_stride
 * is 1. RUN equals VECTOR. */
#define VECTORS (COLS / VECTOR)
#if C_TYPE == (FORM == BYTE_QUADS ? TYPE_I32 : TYPE_F32)
#define HOLDS_SUMS 0
#else
#define HOLDS_SUMS 1
#endif
#define A_IN_PLACE (FORM == FLOATS && A_ALONG_K) /* otherwise it is packed, a strip at a time */
#define STRIP_VECTORS (ROWS % 4 == 0 ? ROWS / 4 : ROWS % 2 == 0 ? ROWS / 2 : ROWS)
#define STRIP (STRIP_VECTORS * VECTOR) /* rows: whole tiles and whole vectors */

/* A CPU does not foresee a walk down the rows of a matrix, since each step is in another page.
 * PoCL ignores OpenCL's own prefetch(). */
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address)
#endif

/* Each round deals the lanes of two vectors out to two others, as one deals cards. */
INLINE void transpose(wordv *square) {
    UNROLL
    for (uint round = 1; round < VECTOR; round *= 2) {
        wordv dealt[VECTOR];
        UNROLL
        for (uint i = 0; i < VECTOR / 2; i++) {
            dealt[i] = (wordv)(square[2 * i].even, square[2 * i + 1].even);
            dealt[i + VECTOR / 2] = (wordv)(square[2 * i].odd, square[2 * i + 1].odd);
        }
        UNROLL
        for (uint i = 0; i < VECTOR; i++)
            square[i] = dealt[i];
    }
}

/* Packs `count` elements of each of `lines` lines into panels that are `width` vectors wide. */
INLINE void pack(local wordv *to, uint width, global const element *from, uint line_stride,
                 uint k_stride, bool along_k, uint lines, uint count, uint flip) {
#define PLACE(vector, step) ((vector) / width * DEPTH * width + (step)*width + (vector) % width)
    const uint steps = (count + PER_WORD - 1) / PER_WORD, vectors = (lines + VECTOR - 1) / VECTOR;
    const uint whole_vectors = along_k ? vectors : lines / VECTOR;
    const uint whole_steps = along_k ? count / (VECTOR * PER_WORD) * VECTOR : count / PER_WORD;
    for (uint v = 0; along_k && v < vectors; v++) {
        for (uint step = 0; step < whole_steps; step += VECTOR) {
            wordv square[VECTOR];
            UNROLL
            for (uint i = 0; i < VECTOR; i++)
                square[i] = widen(load_along(from + min(v * VECTOR + i, lines - 1) * line_stride +
                                                 step * PER_WORD,
                                             1, true, VECTOR * PER_WORD, flip));
            transpose(square);
            UNROLL
            for (uint i = 0; i < VECTOR; i++)
                to[PLACE(v, step + i)] = square[i];
        }
    }
    for (uint step = 0; !along_k && step < whole_steps; step++) {
        for (uint v = 0; v < whole_vectors; v++) {
            global const element *run = from + step * PER_WORD * k_stride + v * VECTOR;
            PREFETCH(run + 16 * PER_WORD * (size_t)k_stride);
            to[PLACE(v, step)] = widen(load_across(run, k_stride, PER_WORD, flip));
        }
    }

    /* The edges go word by word. Stale words could be denormal, which is slow, so the rest is 0. */
    for (uint v = 0; v < (vectors + width - 1) / width * width; v++) {
        for (uint step = v < whole_vectors ? whole_steps : 0; step < steps; step++) {
            to[PLACE(v, step)] = 0;
            ROLLED
            for (uint line = v * VECTOR; line < min(lines, (v + 1) * VECTOR); line++)
                ((local word *)&to[PLACE(v, step)])[line % VECTOR] =
                    widen1(load_word(from + line * line_stride + step * PER_WORD * k_stride,
                                     k_stride, count - step * PER_WORD, flip));
        }
    }
}

#if A_IN_PLACE
typedef global const float *row_pointer;
#define A_STEP 1
#else
typedef local const word *row_pointer;
#define A_STEP STRIP
#endif

/* Adds a chunk of k to a tile of sums. */
INLINE void multiply_tile(wordv sums[ROWS][VECTORS], const row_pointer *rows,
                          local const wordv *panel, uint steps) {
#pragma unroll 2
    for (size_t step = 0; step < steps; step++, panel += VECTORS) {
        UNROLL
        for (uint r = 0; r < ROWS; r++) {
            UNROLL
            for (uint v = 0; v < VECTORS; v++)
                sums[r][v] = multiply_add(rows[r][step * A_STEP], panel[v], sums[r][v]);
        }
    }
}

/* Only the `last` chunk gets the bias and the activation. */
INLINE void store_tile(OUTPUT_PARAMETERS, uint batch, uint row, uint col, wordv sums[ROWS][VECTORS],
                       bool last) {
    global result *corner = c + (c_offset + batch * c_batch_stride + row * ldc + col);
#if !HOLDS_SUMS
    if (!(FUSED && last) && row + ROWS <= m && col + COLS <= n) {
        UNROLL
        for (uint i = 0; i < ROWS * VECTORS; i++) {
            global result *to = corner + i / VECTORS * (size_t)ldc + i % VECTORS * VECTOR;
            write_run(to, RUN,
                      blend(to, RUN, total_of(sums[i / VECTORS][i % VECTORS]), alpha, beta));
        }
        return;
    }
#endif
    totalv done[ROWS * VECTORS];
    UNROLL
    for (uint i = 0; i < ROWS * VECTORS; i++)
        done[i] = total_of(sums[i / VECTORS][i % VECTORS]);
    ROLLED
    for (uint r = 0; r < min((uint)ROWS, m - row); r++) {
        global result *to = corner + r * ldc;
        ROLLED
        for (uint v = 0; v < VECTORS && col + v * VECTOR < n; v++, to += VECTOR) {
            const int room = n - col - v * VECTOR;
            const totalv values = blend(to, room, done[r * VECTORS + v], alpha, beta);
#if FUSED && !HOLDS_SUMS
            if (!last) {
                write_run(to, room, values);
                continue;
            }
#endif
            write_run(to, room, finish(PASSED_ON, batch, row + r, col + v * VECTOR, room, values));
        }
    }
}

/* Each part of k, `part_depth` long, writes its own m x n matrix, one after another in `c`. */
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
NAMED(block)(OUTPUT_ARGS, uint depth, OPERAND_ARGS(a), OPERAND_ARGS(b), uint part_depth,
             uint part_count, uint block_rows, uint block_cols) {
    local wordv panels[GROUP_X * DEPTH * VECTORS], strip[A_IN_PLACE ? 1 : DEPTH * STRIP_VECTORS];
    local wordv held[HOLDS_SUMS ? GROUP_Y * GROUP_X * ROWS * VECTORS : 1];
    const uint first_col = get_global_id(0) * block_cols, first_row = get_global_id(1) * block_rows;
    const uint z = get_global_id(2), batch = z / part_count, part = z % part_count;
    const uint cols = min(block_cols, n - first_col), end_row = min(first_row + block_rows, m);
    a += a_offset + batch * a_batch_stride + part * part_depth * a_k_stride;
    b += b_offset + batch * b_batch_stride + part * part_depth * b_k_stride +
         first_col * b_line_stride;
    c_offset += part * m * ldc;
    depth = min(depth - part * part_depth, part_depth);

    /* The chunks are of even length, so that the last is not much shorter than the others. */
    const uint chunks = DIV_UP(depth, DEPTH * PER_WORD);
    const uint chunk = DIV_UP(DIV_UP(depth, chunks), 4 * PER_WORD) * 4 * PER_WORD;
    for (uint k = 0; k < depth; k += chunk, beta = HOLDS_SUMS ? beta : 1) {
        const uint count = min(depth - k, chunk);
        const bool last = k + count == depth;
        local wordv *kept = held;
        pack(panels, VECTORS, b + k * b_k_stride, b_line_stride, b_k_stride, B_ALONG_K, cols, count,
             B_FLIP);
        for (uint row = first_row; row < end_row; row += ROWS) {
            row_pointer rows[ROWS];
#if A_IN_PLACE
            UNROLL
            for (uint r = 0; r < ROWS; r++)
                rows[r] = a + (min(row + r, m - 1) * a_line_stride + k);
#else
            if ((row - first_row) % STRIP == 0)
                pack(strip, STRIP_VECTORS, a + (row * a_line_stride + k * a_k_stride),
                     a_line_stride, a_k_stride, A_ALONG_K, min((uint)STRIP, end_row - row), count,
                     A_FLIP);
            UNROLL
            for (uint r = 0; r < ROWS; r++)
                rows[r] = (local const word *)strip + (row - first_row) % STRIP + r;
#endif
            ROLLED
            for (uint col = 0; col < cols; col += COLS, kept += HOLDS_SUMS * ROWS * VECTORS) {
                wordv sums[ROWS][VECTORS];
                UNROLL
                for (uint i = 0; i < ROWS * VECTORS; i++)
                    sums[i / VECTORS][i % VECTORS] = HOLDS_SUMS && k > 0 ? kept[i] : 0;
                multiply_tile(sums, rows, panels + col / VECTOR * DEPTH, DIV_UP(count, PER_WORD));
                if (!HOLDS_SUMS || last) {
                    store_tile(OUTPUT, batch, row, first_col + col, sums, last);
                    continue;
                }
                UNROLL
                for (uint i = 0; i < ROWS * VECTORS; i++)
                    kept[i] = sums[i / VECTORS][i % VECTORS];
            }
        }
    }
}
