/* Step 5, for discrete GPUs, whose local memory is a fast store of its own. (On Mali it is
 * ordinary memory, and staging through it only adds work.)
 *
 * A work-group computes one block of C, and each work-item ROWS x COLS results of it. The group
 * walks k in slabs of DEPTH, with three on the move: one is multiplied from a local buffer, the
 * next goes into a second buffer, and the one after that is on its way into registers.
 * Dimension 2 splits k between groups, for products with too few blocks to fill the device.
 *
 * Build options: ROWS and COLS, multiples of 4; GROUP_X and GROUP_Y; DEPTH, a multiple of 8;
 * A_ALONG_K and B_ALONG_K, 1 if k_stride is 1; A_WIDTH and B_WIDTH, the floats in one load
 * (1 or 4); C_ALIGNED, 1 if C takes whole float4s. */
#define ITEMS (GROUP_X * GROUP_Y)
#define BLOCK_ROWS (GROUP_Y * ROWS)
#define BLOCK_COLS (GROUP_X * COLS)

/* A slab is stored as [k][line]. The padding spreads a transposing copy over all memory banks. */
#define PITCH(lines) ((lines) + 4)
#define A_SLAB (DEPTH * PITCH(BLOCK_ROWS))
#define SLAB (A_SLAB + DEPTH * PITCH(BLOCK_COLS))
#define MAX_PIECES ((BLOCK_ROWS > BLOCK_COLS ? BLOCK_ROWS : BLOCK_COLS) * DEPTH / ITEMS)

/* One work-item's share of copying one operand. */
typedef struct {
    uint lines, width, along_k; /* constants, once the functions below are inlined */
    uint k_stride;
    uint line, k;             /* of its first piece, within the slab */
    global const float *from; /* the next slab */
    uint offsets[MAX_PIECES]; /* of each piece, from there */
    float4 held[MAX_PIECES];
} copier;

/* Work-items lie side by side in runs along the operand's contiguous direction. */
INLINE uint run_items(const copier *x) {
    return (x->along_k ? 8 : x->lines) / x->width;
}

INLINE bool has_piece(const copier *x, uint piece) {
    return piece < x->lines * DEPTH / (x->width * ITEMS);
}

/* Where a piece is, from the work-item's first. */
INLINE uint piece_line(const copier *x, uint piece) {
    return x->along_k ? piece / (DEPTH / 8) * (ITEMS / run_items(x)) : 0;
}

INLINE uint piece_k(const copier *x, uint piece) {
    return x->along_k ? piece % (DEPTH / 8) * 8 : piece * (ITEMS / run_items(x));
}

/* Lines past the edge repeat the last, and their sums are dropped: the main loop checks nothing. */
INLINE void aim(copier *x, uint first_line, uint line_count, uint line_stride) {
    const uint run = get_local_id(0) / run_items(x);
    const uint in_run = get_local_id(0) % run_items(x) * x->width;
    x->line = x->along_k ? run : in_run;
    x->k = x->along_k ? in_run : run;
    UNROLL
    for (uint i = 0; i < MAX_PIECES; i++) {
        const uint line =
            min(first_line + x->line + piece_line(x, i), line_count - (x->along_k ? 1 : x->width));
        x->offsets[i] =
            line * (x->along_k ? line_stride : 1) + (x->k + piece_k(x, i)) * x->k_stride;
    }
}

/* Reads the next `count` values of k into registers, and zeros for the rest of the slab. */
INLINE void fetch(copier *x, uint count) {
    UNROLL
    for (uint i = 0; i < MAX_PIECES; i++) {
        x->held[i] = 0;
        if (has_piece(x, i) && (count == DEPTH || x->k + piece_k(x, i) < count)) {
            global const float *from = x->from + x->offsets[i];
            x->held[i] = x->width == 4 ? *(global const float4 *)from : (float4)*from;
        }
    }
    x->from += count * x->k_stride;
}

INLINE void deposit(const copier *x, local float *slab) {
    const uint pitch = PITCH(x->lines);
    slab += x->k * pitch + x->line;
    UNROLL
    for (uint i = 0; i < MAX_PIECES; i++) {
        if (!has_piece(x, i))
            continue;
        local float *to = slab + (piece_k(x, i) * pitch + piece_line(x, i));
        if (x->width == 1) {
            to[0] = x->held[i].x;
        } else if (x->along_k) {
            to[0] = x->held[i].x;
            to[pitch] = x->held[i].y;
            to[2 * pitch] = x->held[i].z;
            to[3 * pitch] = x->held[i].w;
        } else {
            *(local float4 *)to = x->held[i];
        }
    }
}

/* A work-item's lines come in fours, a whole group's width apart, so that neighbours read
 * neighbouring float4s and never the same bank. */
INLINE void read_lines(float *a, float *b, local const float *slab, uint k, uint x, uint y) {
    local const float4 *rows = (local const float4 *)slab + y;
    local const float4 *cols = (local const float4 *)(slab + A_SLAB) + x;
    UNROLL
    for (int i = 0; i < ROWS / 4; i++)
        spread(a + 4 * i, rows[k * PITCH(BLOCK_ROWS) / 4 + i * GROUP_Y]);
    UNROLL
    for (int i = 0; i < COLS / 4; i++)
        spread(b + 4 * i, cols[k * PITCH(BLOCK_COLS) / 4 + i * GROUP_X]);
}

/* Down one column and up the next: each multiply-add shares an operand with the one before, which
 * the GPU need not read from its register file again. */
INLINE void multiply(float sums[ROWS][COLS], const float *a, const float *b) {
    UNROLL
    for (uint col = 0; col < COLS; col++) {
        UNROLL
        for (uint i = 0; i < ROWS; i++) {
            const uint row = col % 2 ? ROWS - 1 - i : i;
            sums[row][col] += a[row] * b[col];
        }
    }
}

INLINE void store_block(float sums[ROWS][COLS], uint first_row, uint first_col, PRODUCT_ARGS) {
    UNROLL
    for (uint r = 0; r < ROWS; r++) {
        const uint row = first_row + r / 4 * 4 * GROUP_Y + r % 4;
        UNROLL
        for (uint i = 0; i < COLS; i += 4) {
            const uint col = first_col + i * GROUP_X;
            const float4 product =
                alpha * (float4)(sums[r][i], sums[r][i + 1], sums[r][i + 2], sums[r][i + 3]);
#if C_ALIGNED
            global float4 *to = (global float4 *)(c + (c_offset + row * ldc + col));
            if (row < m && col < n)
                *to = beta == 0 ? product : product + beta * *to;
#else
            if (row < m)
                store4(c + (c_offset + row * ldc + col), n - col, product, beta);
#endif
        }
    }
}

/* Each part of k, `part_depth` long, writes its own m x n matrix, one after another in `c`. */
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
sgemm_local(PRODUCT_ARGS, global const float *restrict a, uint a_offset, uint a_line_stride,
            uint a_k_stride, global const float *restrict b, uint b_offset, uint b_line_stride,
            uint b_k_stride, uint part_depth) {
    local float buffers[2 * SLAB] __attribute__((aligned(16)));
    const uint block_col = (get_group_id(0) + get_global_offset(0) / ITEMS) * BLOCK_COLS;
    const uint block_row = (get_group_id(1) + get_global_offset(1)) * BLOCK_ROWS;
    const uint part = get_group_id(2) + get_global_offset(2), first_k = part * part_depth;
    depth = min(depth - first_k, part_depth);

    /* Each 32 work-items form a patch 4 across and 8 down, which reads the fewest distinct values.
     */
    const uint lane = get_local_id(0) % 32, patch = get_local_id(0) / 32;
    const uint x = patch % (GROUP_X / 4) * 4 + lane % 4;
    const uint y = patch / (GROUP_X / 4) * 8 + lane / 4;

    copier from_a = {BLOCK_ROWS, A_WIDTH, A_ALONG_K, A_ALONG_K ? 1 : a_k_stride};
    copier from_b = {BLOCK_COLS, B_WIDTH, B_ALONG_K, B_ALONG_K ? 1 : b_k_stride};
    from_a.from = a + (a_offset + first_k * a_k_stride);
    from_b.from = b + (b_offset + first_k * b_k_stride);
    aim(&from_a, block_row, m, a_line_stride);
    aim(&from_b, block_col, n, b_line_stride);

    /* The one short slab goes first, so that all those in the main loop are whole. */
    uint slabs = (depth + DEPTH - 1) / DEPTH;
    fetch(&from_a, depth - (slabs - 1) * DEPTH);
    fetch(&from_b, depth - (slabs - 1) * DEPTH);
    deposit(&from_a, buffers);
    deposit(&from_b, buffers + A_SLAB);
    if (slabs > 1) {
        fetch(&from_a, DEPTH);
        fetch(&from_b, DEPTH);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    float sums[ROWS][COLS] = {{0}}, line_a[2][ROWS], line_b[2][COLS];
    int current = 0;
    read_lines(line_a[0], line_b[0], buffers, 0, x, y);
    ROLLED
    for (; slabs > 0; slabs--) {
        UNROLL
        for (uint k = 0; k < DEPTH; k++) {
            if (k == DEPTH - 4) { /* early enough to have landed by the barrier */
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
            fetch(&from_a, DEPTH);
            fetch(&from_b, DEPTH);
        }
    }
    store_block(sums, block_row + 4 * y, block_col + 4 * x, m, n, depth, alpha, beta, c,
                c_offset + part * m * ldc, ldc);
}
