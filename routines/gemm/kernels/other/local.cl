/* Step 5, for discrete GPUs, whose local memory is a fast store of its own. (On Mali it is
 * ordinary memory, and staging through it only adds work.)
 *
 * A work-group computes one block of C, and each work-item ROWS x COLS results of it. The group
 * walks k in slabs of DEPTH words, with three on the move: one is multiplied from a local buffer,
 * the next goes into a second buffer, and the one after that is on its way into registers.
 * Dimension 2 splits k between groups, for products with too few blocks to fill the device.
 *
 * Build options: ROWS and COLS, multiples of 4; GROUP_X and GROUP_Y; DEPTH, a multiple of 8;
 * A_ALONG_K and B_ALONG_K, 1 if k_stride is 1; A_WIDTH and B_WIDTH, the words in one load
 * (1 or 4); FLAT_PATCH, 1 if storing C is most of the work. */
#define ITEMS (GROUP_X * GROUP_Y)
#define BLOCK_ROWS (GROUP_Y * ROWS)
#define BLOCK_COLS (GROUP_X * COLS)

/* A slab is stored as [k][line], for a number of lines that is rounded up to a power of two so that
 * it can be shared out evenly. The padding spreads a transposing copy over all memory banks. */
#define COPIED(lines)                                                                              \
    ((lines) > 256   ? 512                                                                         \
     : (lines) > 128 ? 256                                                                         \
     : (lines) > 64  ? 128                                                                         \
     : (lines) > 32  ? 64                                                                          \
     : (lines) > 16  ? 32                                                                          \
                     : 16)
#define A_LINES COPIED(BLOCK_ROWS)
#define B_LINES COPIED(BLOCK_COLS)
#define PITCH(lines) ((lines) + 4)
#define A_SLAB (DEPTH * PITCH(A_LINES))
#define SLAB (A_SLAB + DEPTH * PITCH(B_LINES))
#define SLAB_DEPTH (DEPTH * PER_WORD)
#define MAX_PIECES (MAX(A_LINES, B_LINES) * DEPTH / ITEMS)

/* Words on their way from memory. NVIDIA's compiler would unpack a vector of halves at once, and so
 * wait for the load. */
#if FORM == HALVES
typedef uint2 in_flight;
#define LANDED as_ushort4
#else
typedef rawv in_flight;
#define LANDED
#endif

/* One work-item's share of copying one operand. */
typedef struct {
    uint lines, width, along_k, flip; /* constants, once the functions below are inlined */
    uint k_stride;
    uint line, k;               /* of its first piece, within the slab */
    global const element *from; /* the next slab */
    uint offsets[MAX_PIECES];   /* of each piece, from there */
    in_flight held[MAX_PIECES];
} copier;

/* Work-items lie side by side in runs along the operand's contiguous direction. */
INLINE uint run_items(const copier *x) {
    return min((x->along_k ? 8 : x->lines) / x->width, (uint)ITEMS);
}

/* The pieces that a work-item takes from one run, if that is longer than the group. */
INLINE uint run_pieces(const copier *x) {
    return (x->along_k ? DEPTH : x->lines) / x->width / run_items(x);
}

/* Where a piece is, from the work-item's first. */
INLINE uint piece_along(const copier *x, uint piece) {
    return piece % run_pieces(x) * run_items(x) * x->width;
}

INLINE uint piece_line(const copier *x, uint piece) {
    return x->along_k ? piece / run_pieces(x) * (ITEMS / run_items(x)) : piece_along(x, piece);
}

INLINE uint piece_k(const copier *x, uint piece) {
    return x->along_k ? piece_along(x, piece) : piece / run_pieces(x) * (ITEMS / run_items(x));
}

INLINE bool has_piece(const copier *x, uint piece) {
    return piece < x->lines * DEPTH / (x->width * ITEMS);
}

/* Lines past the edge repeat the last, and their sums are dropped: the main loop checks nothing. */
INLINE void aim(copier *x, uint first_line, uint end_line, uint line_stride) {
    const uint run = (uint)get_local_id(0) / run_items(x);
    const uint in_run = (uint)get_local_id(0) % run_items(x) * x->width;
    x->line = x->along_k ? run : in_run;
    x->k = x->along_k ? in_run : run;
    UNROLL
    for (uint i = 0; i < MAX_PIECES; i++) {
        const uint line =
            min(first_line + x->line + piece_line(x, i), end_line - (x->along_k ? 1 : x->width));
        x->offsets[i] =
            line * (x->along_k ? line_stride : 1) + (x->k + piece_k(x, i)) * PER_WORD * x->k_stride;
    }
}

/* Four words as they lie in memory. Nothing looks at them yet, which would wait for the load. */
INLINE in_flight fetch_four(const copier *x, global const element *from, int count) {
#if PER_WORD > 1
#define ROW(type, i) ((i) < count ? *(global const type *)(from + (i)*x->k_stride) : (type)x->flip)
    if (!x->along_k)
#if PER_WORD == 2
        return (rawv)(ROW(uint2, 0), ROW(uint2, 1));
#else
        return (rawv)(ROW(uint, 0), ROW(uint, 1), ROW(uint, 2), ROW(uint, 3));
#endif
#endif
    return *(global const in_flight *)from;
}

INLINE wordv words_of(const copier *x, rawv four) {
#if PER_WORD == 2
    four = x->along_k ? four : as_uint4(as_ushort8(four).s04152637);
#elif PER_WORD == 4
    four = x->along_k ? four : as_uint4(as_uchar16(four).s048c159d26ae37bf);
#endif
    return widen(FLIPPED(four, x->flip));
}

/* Reads the next `count` elements of k into registers, and zeros for the rest of the slab. */
INLINE void fetch(copier *x, uint count) {
    UNROLL
    for (uint i = 0; i < MAX_PIECES; i++) {
        const int left = count == SLAB_DEPTH ? PER_WORD : count - (x->k + piece_k(x, i)) * PER_WORD;
        global const element *from = x->from + x->offsets[i];
        x->held[i] = x->width == 4 ? (raw)x->flip : 0;
        if (has_piece(x, i) && left > 0)
            x->held[i] = x->width == 4 ? fetch_four(x, from, left)
                                       : (in_flight)load_word(from, x->k_stride, left, x->flip);
    }
    x->from += count * x->k_stride;
}

INLINE void deposit(const copier *x, local word *slab) {
    const uint pitch = PITCH(x->lines);
    slab += x->k * pitch + x->line;
    UNROLL
    for (uint i = 0; i < MAX_PIECES; i++) {
        if (!has_piece(x, i))
            continue;
        local word *to = slab + (piece_k(x, i) * pitch + piece_line(x, i));
        const wordv words = words_of(x, LANDED(x->held[i]));
        if (x->width == 1) {
            to[0] = widen1((raw)x->held[i].x);
        } else if (x->along_k) {
            to[0] = words.x;
            to[pitch] = words.y;
            to[2 * pitch] = words.z;
            to[3 * pitch] = words.w;
        } else {
            *(local wordv *)to = words;
        }
    }
}

/* A work-item's lines come in fours, a whole group's width apart, so that neighbours read
 * neighbouring vectors and never the same bank. */
INLINE void read_lines(word *a, word *b, local const word *slab, uint k, uint x, uint y) {
    local const wordv *rows = (local const wordv *)slab + y;
    local const wordv *cols = (local const wordv *)(slab + A_SLAB) + x;
    UNROLL
    for (int i = 0; i < ROWS / 4; i++)
        spread_into(a + 4 * i, rows[k * PITCH(A_LINES) / 4 + i * GROUP_Y]);
    UNROLL
    for (int i = 0; i < COLS / 4; i++)
        spread_into(b + 4 * i, cols[k * PITCH(B_LINES) / 4 + i * GROUP_X]);
}

/* Down one column and up the next: each multiply-add shares an operand with the one before, which
 * the GPU need not read from its register file again. The order of the columns changes only how the
 * compiler deals out registers, where the widest tile gains 3% by starting from the right. */
#if COLS > 8 && C_ALIGNED && FORM != HALVES
#define NTH_COLUMN(i) (COLS - 1 - (i))
#else
#define NTH_COLUMN(i) (i)
#endif
INLINE void multiply(word sums[ROWS][COLS], const word *a, const word *b) {
    UNROLL
    for (uint i = 0; i < ROWS * COLS; i++) {
        const uint col = NTH_COLUMN(i / ROWS), row = i / ROWS % 2 ? ROWS - 1 - i % ROWS : i % ROWS;
        sums[row][col] = multiply_add1(a[row], b[col], sums[row][col]);
    }
}

/* Each part of k, `part_depth` long, writes its own m x n matrix, one after another in `c`. */
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
NAMED(local)(OUTPUT_ARGS, uint depth, OPERAND_ARGS(a), OPERAND_ARGS(b), uint part_depth,
             uint part_count) {
    local word buffers[2 * SLAB] __attribute__((aligned(16)));
    const uint block_col = (get_group_id(0) + get_global_offset(0) / ITEMS) * BLOCK_COLS;
    const uint block_row = (get_group_id(1) + get_global_offset(1)) * BLOCK_ROWS;
    const uint z = get_group_id(2) + get_global_offset(2), batch = z / part_count;
    const uint part = z % part_count, first_k = part * part_depth;
    depth = min(depth - first_k, part_depth);

    /* Each 32 work-items form a patch. One of 4 across and 8 down reads the fewest distinct values,
     * and a flat one stores to the fewest cache lines. */
#if FLAT_PATCH
    const uint across = MIN(GROUP_X, 32), down = 32 / across;
#else
    const uint down = MIN(GROUP_Y, 8), across = 32 / down;
#endif
    const uint lane = (uint)get_local_id(0) % 32, patch = (uint)get_local_id(0) / 32;
    const uint x = patch % (GROUP_X / across) * across + lane % across;
    const uint y = patch / (GROUP_X / across) * down + lane / across;

    copier from_a = {A_LINES, A_WIDTH, A_ALONG_K, A_FLIP, A_ALONG_K ? 1 : a_k_stride};
    copier from_b = {B_LINES, B_WIDTH, B_ALONG_K, B_FLIP, B_ALONG_K ? 1 : b_k_stride};
    from_a.from = a + (a_offset + batch * a_batch_stride + first_k * a_k_stride);
    from_b.from = b + (b_offset + batch * b_batch_stride + first_k * b_k_stride);
    aim(&from_a, block_row, min(m, block_row + BLOCK_ROWS), a_line_stride);
    aim(&from_b, block_col, min(n, block_col + BLOCK_COLS), b_line_stride);

    /* The one short slab goes first, so that all those in the main loop are whole. */
    uint slabs = (depth + SLAB_DEPTH - 1) / SLAB_DEPTH;
    fetch(&from_a, depth - (slabs - 1) * SLAB_DEPTH);
    fetch(&from_b, depth - (slabs - 1) * SLAB_DEPTH);
    deposit(&from_a, buffers);
    deposit(&from_b, buffers + A_SLAB);
    if (slabs > 1) {
        fetch(&from_a, SLAB_DEPTH);
        fetch(&from_b, SLAB_DEPTH);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    word sums[ROWS][COLS] = {{0}}, line_a[2][ROWS], line_b[2][COLS];
    int current = 0;
    read_lines(line_a[0], line_b[0], buffers, 0, x, y);
    ROLLED
    for (; slabs > 0; slabs--) {
        UNROLL
        for (uint k = 0; k < DEPTH; k++) {
            /* Early enough to have landed by the barrier. For halves, a branch is faster. */
            if (k == DEPTH - 4 && (FORM != HALVES || slabs > 1)) {
                deposit(&from_a, buffers + (current ^ SLAB));
                deposit(&from_b, buffers + (current ^ SLAB) + A_SLAB);
            }
            if (k == DEPTH - 1) {
                current ^= SLAB;
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            /* Each step reads the values for the next before it multiplies its own. */
            read_lines(line_a[(k + 1) % 2], line_b[(k + 1) % 2], buffers + current, (k + 1) % DEPTH,
                       x, y);
            multiply(sums, line_a[k % 2], line_b[k % 2]);
        }
        /* Last in the loop: anywhere earlier, the compiler moves the loads down to their use. */
        if (slabs > 2) {
            fetch(&from_a, SLAB_DEPTH);
            fetch(&from_b, SLAB_DEPTH);
        }
    }

    c_offset += part * m * ldc;
    UNROLL
    for (uint r = 0; r < ROWS; r++) {
        const uint row = block_row + 4 * y + r / 4 * 4 * GROUP_Y + r % 4;
        UNROLL
        for (uint i = 0; i < COLS; i += 4)
            store(OUTPUT, batch, row, block_col + 4 * x + i * GROUP_X,
                  total_of((wordv)(LIST4(sums[r], i))));
    }
}
