/* For discrete GPUs, whose local memory is a fast store of its own. No Mali runs this kernel: its
 * local memory is ordinary memory, and staging through it only adds work.
 *
 * A work-group makes a block of pixels by channels, as a matrix product would. It walks the rows of
 * the weights in slabs, and gathers the inputs that meet them into local memory as it goes. One
 * slab is multiplied while the next goes into a second buffer. If a layer has too few blocks to
 * fill the device, SHARERS work-items take turns at each tile's sums, and meet at the end.
 *
 * Build options: PIXELS and CHANNELS, a work-item's tile; ACROSS and DOWN, the tiles of a block;
 * SHARERS; STEPS, the rows of a slab that one work-item multiplies. */
#define BLOCK_PIXELS (DOWN * PIXELS)
#define BLOCK_RUNS (ACROSS * CHANNELS / 4)
#define RUNS (CHANNELS / 4)
#define SLAB (SHARERS * STEPS)
#define QUADS (SLAB / 4)

/* Sizes in local memory count float4s. The odd pitches spread every access over all the banks.
 * A shallow slab of inputs is turned so that its pixels are neighbours, which the multiplying likes
 * best. A deep one is copied as it comes, since there the copying is what takes the time. */
#define TRANSPOSED (SHARERS <= 2)
#if TRANSPOSED
#define IN_PITCH (BLOCK_PIXELS / 4 + 1)
#define IN_SIZE (SLAB * IN_PITCH)
#else
#define IN_PITCH (QUADS + 1)
#define IN_SIZE (BLOCK_PIXELS * IN_PITCH)
#endif
#define WEIGHT_PITCH (BLOCK_RUNS + 1)
#define BUFFER (IN_SIZE + SLAB * WEIGHT_PITCH)
#define SHARED_SUMS (SHARERS > 1 ? ITEMS * PIXELS * RUNS : 0)

/* A work-item copies the same quad of a slab for a few pixels, and the same row for a few runs. */
#define IN_PIECES DIV_UP(BLOCK_PIXELS *QUADS, ITEMS)
#define WEIGHT_PIECES DIV_UP(BLOCK_RUNS *SLAB, ITEMS)
#if TRANSPOSED
#define QUAD_OF(item) ((item) % 2 + (item) / 32 % (QUADS / 2) * 2)
#define PIXEL_OF(item, piece)                                                                      \
    ((item) / 2 % 16 + (item) / (16 * QUADS) * 16 + (piece) * (ITEMS / QUADS))
#else
#define QUAD_OF(item) ((item) % QUADS)
#define PIXEL_OF(item, piece) ((item) / QUADS + (piece) * (ITEMS / QUADS))
#endif
#define RUN_OF(item, piece) ((item) / SLAB + (piece) * (ITEMS / SLAB))
#define HAS_INPUT(item, piece)                                                                     \
    (BLOCK_PIXELS * QUADS % ITEMS == 0 || PIXEL_OF(item, piece) < BLOCK_PIXELS)
#define HAS_WEIGHT(item, piece) (BLOCK_RUNS * SLAB % ITEMS == 0 || RUN_OF(item, piece) < BLOCK_RUNS)

typedef struct {
    int2 corner[IN_PIECES]; /* of each pixel's window */
    uint start[IN_PIECES];  /* of that corner in the input */
    int2 shift;             /* of the quad's tap from the corner */
    uint channel;           /* the quad's first */
    global const elements *weights[WEIGHT_PIECES];
    int rows_left;
    elements held_input[IN_PIECES], held_weights[WEIGHT_PIECES];
} copier;

INLINE void advance(copier *c, LAYER_ARGS(), uint rows) {
    const uint tap_rows = DIV_UP(depth, 4) * 4;
    ROLLED
    for (c->channel += rows; c->channel >= tap_rows; c->channel -= tap_rows) {
        c->shift.x += dilation.x;
        if (c->shift.x == window.x * dilation.x)
            c->shift = (int2)(0, c->shift.y + dilation.y);
    }
}

INLINE void aim(copier *c, LAYER_ARGS(), uint item, uint first_pixel, uint first_run, uint end_run,
                uint rows) {
    UNROLL
    for (uint i = 0; i < IN_PIECES; i++) {
        const uint pixel = min(first_pixel + PIXEL_OF(item, i), pixels - 1);
        const uint row = pixel / (uint)out_size.x, picture = row / (uint)out_size.y;
        const int2 corner =
            (int2)(pixel - row * out_size.x, row - picture * out_size.y) * stride - pad;
        c->corner[i] = corner;
        c->start[i] =
            in_offset + picture * picture_stride + (corner.y * in_size.x + corner.x) * in_stride;
    }
    UNROLL
    for (uint i = 0; i < WEIGHT_PIECES; i++)
        c->weights[i] = (global const elements *)weights +
                        (min(first_run + RUN_OF(item, i), end_run - 1) * rows + item % SLAB);
    c->rows_left = rows - item % SLAB;
    c->shift = 0;
    c->channel = 0;
    advance(c, LAYER, 4 * QUAD_OF(item));
}

/* Reads the next slab into registers. Nothing looks at it yet, which would wait for the loads. */
INLINE void fetch(copier *c, LAYER_ARGS(), uint item) {
    const uint shift = (c->shift.y * in_size.x + c->shift.x) * in_stride + c->channel;
    const uint height = c->shift.y < window.y * dilation.y ? in_size.y : 0;
    const int room = depth - c->channel;
    UNROLL
    for (uint i = 0; i < IN_PIECES; i++) {
        const uint2 at = as_uint2(c->corner[i] + c->shift);
        global const element *from = input + (c->start[i] + shift);
        c->held_input[i] = 0;
        if (HAS_INPUT(item, i) & (at.x < (uint)in_size.x) & (at.y < height))
            c->held_input[i] = WHOLE ? *(global const placed_run *)from
                                     : (elements)(from[0], room > 1 ? from[1] : (element)0,
                                                  room > 2 ? from[2] : (element)0,
                                                  room > 3 ? from[3] : (element)0);
    }
    UNROLL
    for (uint i = 0; i < WEIGHT_PIECES; i++) {
        c->held_weights[i] = 0;
        if (HAS_WEIGHT(item, i) & (c->rows_left > 0))
            c->held_weights[i] = *c->weights[i];
        c->weights[i] += SLAB;
    }
    c->rows_left -= SLAB;
    advance(c, LAYER, SLAB);
}

INLINE void deposit(const copier *c, local float4 *buffer, uint item) {
    UNROLL
    for (uint i = 0; i < IN_PIECES; i++) {
        if (!HAS_INPUT(item, i))
            continue;
        const float4 quad = widen(c->held_input[i]);
#if TRANSPOSED
        local float *to =
            (local float *)(buffer + 4 * QUAD_OF(item) * IN_PITCH) + PIXEL_OF(item, i);
        to[0] = quad.x;
        to[4 * IN_PITCH] = quad.y;
        to[8 * IN_PITCH] = quad.z;
        to[12 * IN_PITCH] = quad.w;
#else
        buffer[PIXEL_OF(item, i) * IN_PITCH + QUAD_OF(item)] = quad;
#endif
    }
    UNROLL
    for (uint i = 0; i < WEIGHT_PIECES; i++)
        if (HAS_WEIGHT(item, i))
            buffer[IN_SIZE + item % SLAB * WEIGHT_PITCH + RUN_OF(item, i)] =
                widen(c->held_weights[i]);
}

/* Reads what a work-item needs for one step. Its runs are a whole block's width of work-items
 * apart, so that neighbours read neighbouring vectors. */
#if TRANSPOSED
#define TILE_PIXEL(y, p) (4 * (y) + (p) / 4 * 4 * DOWN + (p) % 4)
#else
#define TILE_PIXEL(y, p) ((y) + (p)*DOWN)
#endif
INLINE void read_step(float *in, float *w, local const float4 *buffer, uint step, uint x, uint y,
                      uint sharer) {
    const uint row = sharer * STEPS + step;
#if TRANSPOSED
    UNROLL
    for (uint i = 0; i < PIXELS / 4; i++) {
        const float4 four = buffer[row * IN_PITCH + y + i * DOWN];
        SPREAD4(in + step % 2 * PIXELS + 4 * i, four);
    }
#define INPUT_AT(step, p) in[(step) % 2 * PIXELS + (p)]
#else
    UNROLL
    for (uint p = 0; step % 4 == 0 && p < PIXELS; p++) {
        const float4 four = buffer[TILE_PIXEL(y, p) * IN_PITCH + sharer * (STEPS / 4) + step / 4];
        SPREAD4(in + (step / 4 % 2 * PIXELS + p) * 4, four);
    }
#define INPUT_AT(step, p) in[((step) / 4 % 2 * PIXELS + (p)) * 4 + (step) % 4]
#endif
    UNROLL
    for (uint i = 0; i < RUNS; i++) {
        const float4 four = buffer[IN_SIZE + row * WEIGHT_PITCH + x + i * ACROSS];
        SPREAD4(w + step % 2 * CHANNELS + 4 * i, four);
    }
}

/* Down one channel and up the next: each multiply-add shares an operand with the one before, which
 * the GPU need not read from its register file again. */
INLINE void multiply(float *sums, const float *in, const float *w, uint step) {
    UNROLL
    for (uint c = 0; c < CHANNELS; c++) {
        UNROLL
        for (uint i = 0; i < PIXELS; i++) {
            const uint p = c % 2 ? PIXELS - 1 - i : i;
            sums[p * CHANNELS + c] += INPUT_AT(step, p) * w[step % 2 * CHANNELS + c];
        }
    }
}

KERNEL conv_staged(LAYER_ARGS(restrict), uint4 unused) {
    local float4 buffers[MAX(2 * BUFFER, SHARED_SUMS)];
    const uint item = get_local_id(0), block = (uint)get_global_id(0) / ITEMS;
    const uint group_runs = DIV_UP(channels, 4), group_blocks = DIV_UP(group_runs, BLOCK_RUNS);
    const uint first_pixel = block / (groups * group_blocks) * BLOCK_PIXELS;
    const uint group = block % (groups * group_blocks) / group_blocks;
    const uint first_run = block % group_blocks * BLOCK_RUNS;
    const uint rows = window.x * window.y * DIV_UP(depth, 4) * 4;
    in_offset += group * depth;

    /* Each 32 work-items form a patch, mostly 4 across and 8 down, which reads the fewest distinct
     * values. */
    const uint down = MIN(DOWN, 8), across = MIN(ACROSS, 32 / down);
    const uint x = item % across + item / (across * down) % (ACROSS / across) * across;
    const uint y = item / across % down + item / (ACROSS * down) % (DOWN / down) * down;
    const uint sharer = SHARERS > 1 ? item / (ACROSS * DOWN) : 0;

    copier c;
    aim(&c, LAYER, item, first_pixel, group * group_runs + first_run, (group + 1) * group_runs,
        rows);
    fetch(&c, LAYER, item);
    deposit(&c, buffers, item);
    fetch(&c, LAYER, item);
    barrier(CLK_LOCAL_MEM_FENCE);

    float sums[PIXELS * CHANNELS] = {0}, in[8 * PIXELS], w[2 * CHANNELS];
    uint current = 0;
    read_step(in, w, buffers, 0, x, y, sharer);
    ROLLED
    for (uint slabs = DIV_UP(rows, SLAB); slabs > 0; slabs--) {
        UNROLL
        for (uint step = 0; step < STEPS; step++) {
            if (step == STEPS - 4) /* early enough to have landed by the barrier */
                deposit(&c, buffers + (current ^ BUFFER), item);
            if (step == STEPS - 1) {
                current ^= BUFFER;
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            /* Each step reads the values for the next before it multiplies its own. */
            read_step(in, w, buffers + current, (step + 1) % STEPS, x, y, sharer);
            multiply(sums, in, w, step);
        }
        /* Last in the loop: anywhere earlier, the compiler moves the loads down to their use. */
        if (slabs > 2)
            fetch(&c, LAYER, item);
    }

    float4 patch[PATCH];
#if SHARERS > 1
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (uint i = 0; i < PIXELS * RUNS; i++)
        buffers[(sharer * BLOCK_PIXELS + TILE_PIXEL(y, i / RUNS)) * BLOCK_RUNS + x +
                i % RUNS * ACROSS] = (float4)(LIST4(sums, 4 * i));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= BLOCK_PIXELS * BLOCK_RUNS)
        return;
    EACH_OF_PATCH {
        patch[i] = 0;
        UNROLL
        for (uint other = 0; other < SHARERS; other++)
            patch[i] += buffers[other * BLOCK_PIXELS * BLOCK_RUNS + item + i * ITEMS];
    }
    finish(LAYER, patch, group, 4 * (first_run + item % BLOCK_RUNS),
           first_pixel + item / BLOCK_RUNS, (uint2)(0, ITEMS / BLOCK_RUNS), pixels);
#else
    UNROLL
    for (uint p = 0; p < PIXELS; p += PATCH_PIXELS) {
        EACH_OF_PATCH patch[i] = (float4)(LIST4(sums, p * CHANNELS + 4 * i));
        finish(LAYER, patch, group, 4 * (first_run + x), first_pixel + TILE_PIXEL(y, p),
               (uint2)(4 * ACROSS, TRANSPOSED ? 1 : DOWN), pixels);
    }
#endif
}
