/* A depthwise convolution, where each channel is filtered by itself. It has only a few
 * multiply-adds for each element, so its speed is that of its loads. A work-item makes one run of
 * channels for a tile of PIXELS by ROWS pixels, and uses each load in every window that holds it.
 *
 * For that, the compiler knows the common windows. Any other is walked one tap at a time.
 * The weights are a buffer, in which all the channels of one tap follow one another.
 *
 * Build options: PIXELS and ROWS; SIDE and STRIDE, for a square window with no dilation, or 0. */
#if SIDE
#define TAPS SIDE     /* that one pass covers in each direction */
#define APART(axis) 1 /* from one input that the tile reads to the next */
#else
#define SIDE 0
#define TAPS 1
#define STRIDE 1
#define APART(axis) stride.axis
#endif
#if ROWS == 1
#define UNROLL_DEPTH ROLLED
#else
#define UNROLL_DEPTH UNROLL
#endif
#define SPAN(count) (((count)-1) * STRIDE + TAPS)

/* Adds TAPS by TAPS taps, the first of which lies at `corner` for the tile's first pixel. */
INLINE void add_taps(floats *sums, LAYER_ARGS(), global const elements *filter, uint runs,
                     int2 corner, int room) {
    /* With one row, the loop has no need to be unrolled, and Mesa would then run out of registers.
     */
    UNROLL_DEPTH
    for (int y = 0; y < (ROWS == 1 && SIDE ? window.y : SPAN(ROWS)); y++) {
        const int from_y = corner.y + y * APART(y);
        const uint row = in_offset + from_y * in_size.x * in_stride;
        floats in[SPAN(PIXELS)];
        UNROLL
        for (int x = 0; x < SPAN(PIXELS); x++) {
            const int from_x = corner.x + x * APART(x);
            const bool inside = ((uint)from_x < (uint)in_size.x) & ((uint)from_y < (uint)in_size.y);
            in[x] =
                read_run(inside ? input + (row + from_x * in_stride) : ZEROS, WHOLE ? RUN : room);
        }
        UNROLL
        for (int i = 0; i < ROWS * TAPS; i++) {
            const int r = i / TAPS, tap_x = i % TAPS, tap_y = y - r * STRIDE;
            if (ROWS > 1 && (tap_y < 0 || tap_y >= TAPS))
                continue;
            const floats w = widen(filter[(tap_y * TAPS + tap_x) * runs]);
            UNROLL
            for (int p = 0; p < PIXELS; p++)
                sums[r * PIXELS + p] += in[p * STRIDE + tap_x] * w;
        }
    }
}

INLINE void make_tile(LAYER_ARGS(), uint picture, int2 at, uint run) {
    const uint runs = DIV_UP(channels, RUN);
    const int room = channels - run * RUN;
    global const elements *filter = (global const elements *)weights + run;
    in_offset += picture * picture_stride + run * RUN;

    floats sums[ROWS * PIXELS] = {(floats)0}, patch[PATCH];
#if SIDE
    add_taps(ELEMENTS(sums), LAYER, filter, runs, at * STRIDE - pad, room);
#else
    const int2 corner = at * stride - pad;
    ROLLED
    for (int2 tap = 0; tap.y < window.y; filter += runs) {
        add_taps(ELEMENTS(sums), LAYER, filter, runs, corner + tap * dilation, room);
        tap = tap.x + 1 < window.x ? tap + (int2)(1, 0) : (int2)(0, tap.y + 1);
    }
#endif
    const int2 end = min(at + (int2)(PIXELS, ROWS), out_size);
    const uint patches = (end.y - at.y - 1) * (PIXELS / PATCH) + DIV_UP(end.x - at.x, PATCH);
    ROLLED
    for (uint i = 0; i < (PATCH == ROWS * PIXELS ? 1 : patches); i++) {
        const uint row = (picture * out_size.y + at.y + i * PATCH / PIXELS) * out_size.x;
        finish(LAYER, next_patch(ELEMENTS(sums), ROWS * PIXELS, i, ELEMENTS(patch)), 0, run * RUN,
               row + at.x + i * PATCH % PIXELS, 1, row + out_size.x);
    }
}

/* On a GPU, neighbouring work-items take neighbouring runs. On a CPU, one takes a row of tiles. */
KERNEL conv_depthwise(LAYER_ARGS(restrict), uint4 count) {
    const uint id = get_global_id(0), runs = DIV_UP(channels, RUN);
    const uint across = DIV_UP((uint)out_size.x, PIXELS), down = DIV_UP((uint)out_size.y, ROWS);
    if (id >= count.x)
        return;
#if ITEMS == 1
    for (uint x = 0; x < across; x++)
        for (uint run = 0; run < runs; run++)
            make_tile(LAYER, id / down, (int2)(x * PIXELS, id % down * ROWS), run);
#else
    const uint tile = id / runs, row = tile / across, picture = row / down;
    make_tile(LAYER, picture, (int2)((tile - row * across) * PIXELS, (row - picture * down) * ROWS),
              id - tile * runs);
#endif
}
