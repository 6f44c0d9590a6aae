/* A convolution of any shape, straight from the input. A work-item keeps a tile of PIXELS pixels by
 * CHANNELS channels in registers, and walks over the window and the input's channels.
 *
 * On Mali that loop is bound by loads, and not by arithmetic. So the input comes through the
 * load/store pipe, four channels at a time, while the weights come from an image through the
 * texture pipe beside it. A CPU runs the same loop with wide vectors and its weights in a buffer.
 *
 * Build options: PIXELS and CHANNELS; IMAGE, 1 if the weights are an image. */
#define VECTORS (CHANNELS / VECTOR)
#define RUNS (CHANNELS / RUN)

/* A sum is one vector of channels, and a quad is four neighbouring channels of the input. */
#if HALF_SUMS
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half8 sum;
typedef half4 quad;
#if FP16
#define floats_of convert_float4
#else /* NVIDIA's compiler has the arithmetic, but not these built-ins, and casts only pairs */
#define as_half4(bits)                                                                             \
    (half4)(__builtin_astype((bits).lo, half2), __builtin_astype((bits).hi, half2))
#define as_half8(bits) (half8)(as_half4((bits).lo), as_half4((bits).hi))
#define floats_of(halves) __builtin_convertvector(halves, float4)
#endif
#define quad_of as_half4
#define run_of(sums, i) floats_of((i) % 2 ? (sums)[(i) / 2].hi : (sums)[(i) / 2].lo)
#else
typedef floats sum;
typedef float4 quad;
#define quad_of widen
#define run_of(sums, i) (sums)[i]
#endif

#if IMAGE
constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
typedef int2 weights_at; /* the tile's first vector, and the row */
#define WEIGHTS_AT(vector, rows) (int2)(vector, 0)
#define NEXT_ROWS(at, count) (at).y += (count)
#if HALF_SUMS
#define READ_WEIGHTS(v, row) as_half8(read_imageui(weights, nearest, at + (int2)(v, row)))
#else /* the texture unit widens halves for nothing */
#define READ_WEIGHTS(v, row) read_imagef(weights, nearest, at + (int2)(v, row))
#endif
#else
typedef global const JOIN(ELEMENT, VECTOR) * weights_at;
#define WEIGHTS_AT(vector, rows) ((weights_at)weights + (vector) * (rows))
#define NEXT_ROWS(at, count) (at) += (count)
#if HALF_SUMS
#define READ_WEIGHTS(v, row) as_half8(at[apart[v] + (row)])
#else
#define READ_WEIGHTS(v, row) widen(at[apart[v] + (row)])
#endif
#endif

typedef global const element *tap;

/* Points at what each of the tile's pixels sees through one tap. `at` is the first pixel's column
 * and row, and `start` is where its picture begins. Pixels past the batch's end stay in
 * its last picture, and their sums are dropped. */
INLINE void aim(tap *taps, LAYER_ARGS(), int2 at, uint start, int2 shift) {
    UNROLL
    for (uint p = 0; p < PIXELS; p++) {
        const uint2 from = as_uint2(at * stride + shift);
        const bool inside = (from.x < in_size.x) & (from.y < in_size.y);
        taps[p] = inside ? input + (start + (from.y * in_size.x + from.x) * in_stride) : ZEROS;
        const bool next_row = ++at.x == out_size.x;
        at.x = next_row ? 0 : at.x;
        at.y += next_row;
        const bool next_picture = at.y == out_size.y;
        at.y = next_picture ? 0 : at.y;
        start = next_picture ? min(start + picture_stride, last_start) : start;
    }
}

#if ITEMS > 1
/* Every read of the input is one of these. It takes `count` channels: 4, 2 or 1. */
INLINE quad read_input(tap from, uint count) {
    typedef JOIN(ELEMENT, 2) PLACED(2) placed_pair;
    return quad_of(count == 4   ? *(global const placed_run *)from
                   : count == 2 ? (*(global const placed_pair *)from).xyxy
                                : (elements)*from);
}

/* Adds the products of `n` input channels, from `c` on. */
INLINE void multiply(sum *sums, const tap *taps, size_t c, uint n, WEIGHTS weights, weights_at at,
                     const size_t *apart) {
    quad in[PIXELS];
    UNROLL
    for (uint p = 0; p < PIXELS; p++)
        in[p] = read_input(taps[p] + c, n);
    UNROLL
    for (uint i = 0; i < n; i++) {
        UNROLL
        for (uint v = 0; v < VECTORS; v++) {
            const sum w = READ_WEIGHTS(v, i);
            UNROLL
            for (uint p = 0; p < PIXELS; p++)
                sums[p * VECTORS + v] += (i == 0   ? in[p].x
                                          : i == 1 ? in[p].y
                                          : i == 2 ? in[p].z
                                                   : in[p].w) *
                                         w;
        }
    }
}

/* Adds every tap of the window, for the tile whose first pixel is in column and row `first`. */
INLINE void add_window(sum *sums, LAYER_ARGS(), int2 first, uint start, weights_at at,
                       const size_t *apart) {
#define MULTIPLY(c, n) (multiply(sums, ELEMENTS(taps), c, n, weights, at, apart), NEXT_ROWS(at, n))
    ROLLED
    for (int2 tap_at = 0; tap_at.y < window.y;) {
        tap taps[PIXELS];
        aim(ELEMENTS(taps), LAYER, first, start, tap_at * dilation - pad);
        uint left = depth;
        ROLLED
        for (; left >= 4; left -= 4) {
            MULTIPLY(0, 4);
            UNROLL
            for (uint p = 0; p < PIXELS; p++)
                taps[p] += 4;
        }
        if (left & 2)
            MULTIPLY(0, 2);
        if (left & 1)
            MULTIPLY(left & 2, 1);
        NEXT_ROWS(at, -left & 3);
        tap_at = tap_at.x + 1 < window.x ? tap_at + (int2)(1, 0) : (int2)(0, tap_at.y + 1);
    }
}
#else
/* The same on a CPU, which takes one channel at a time. A tile that is clear of the picture's edges
 * aims only once, since each further tap is a fixed distance away. */
INLINE void add_window(sum *sums, LAYER_ARGS(), int2 first, uint start, weights_at at,
                       const size_t *apart) {
    const int left = first.x * stride.x - pad.x, top = first.y * stride.y - pad.y;
    const bool clear = first.x + PIXELS <= out_size.x && left >= 0 && top >= 0 &&
                       left + (PIXELS - 1) * stride.x + (window.x - 1) * dilation.x < in_size.x &&
                       top + (window.y - 1) * dilation.y < in_size.y;
    tap taps[PIXELS];
    UNROLL
    for (uint p = 0; p < PIXELS; p++)
        taps[p] = input + (start + (top * in_size.x + left + p * stride.x) * in_stride);
    ROLLED
    for (int y = 0; y < window.y; y++) {
        ROLLED
        for (int x = 0; x < window.x; x++) {
            size_t c = clear ? (y * dilation.y * in_size.x + x * dilation.x) * in_stride : 0;
            if (!clear)
                aim(ELEMENTS(taps), LAYER, first, start, (int2)(x, y) * dilation - pad);
            ROLLED
            for (const size_t end = c + depth; c < end; c++) {
                sum w[VECTORS];
                UNROLL
                for (uint v = 0; v < VECTORS; v++)
                    w[v] = READ_WEIGHTS(v, 0);
                UNROLL
                for (uint i = 0; i < PIXELS * VECTORS; i++)
                    sums[i] += widen1(taps[i / VECTORS][c]) * w[i % VECTORS];
                NEXT_ROWS(at, 1);
            }
            NEXT_ROWS(at, -depth & 3);
        }
    }
}
#endif

/* A pixel's column, row and picture. */
INLINE int4 place_of(uint pixel, int2 out_size) {
    const uint row = pixel / (uint)out_size.x, picture = row / (uint)out_size.y;
    return (int4)(pixel - row * out_size.x, row - picture * out_size.y, picture, 0);
}

/* `tile` counts the tiles of channels through all the groups. */
INLINE void make_tile(LAYER_ARGS(), uint pixel, int4 place, uint tile) {
    const uint group_tiles = DIV_UP(channels, CHANNELS), group_vectors = DIV_UP(channels, VECTOR);
    const uint rows = window.x * window.y * DIV_UP(depth, 4) * 4;
    uint group = groups > 1 ? tile / group_tiles : 0;
    uint channel = (tile - group * group_tiles) * CHANNELS;
    const uint vector = group * group_vectors + channel / VECTOR;
    const uint start = in_offset + place.z * picture_stride + group * depth;
    weights_at at = WEIGHTS_AT(vector, rows);

    /* Vectors past the group's last repeat it, and their sums are dropped. */
    size_t apart[VECTORS];
    UNROLL
    for (uint v = 0; v < VECTORS; v++)
        apart[v] = min(v, (channels - channel - 1) / VECTOR) * rows;

    sum sums[PIXELS * VECTORS] = {(sum)0};
    add_window(ELEMENTS(sums), LAYER, place.xy, start, at, ELEMENTS(apart));

#if ITEMS > 1 /* a Mali has no registers to keep these through the loop */
    group = groups > 1 ? vector / group_vectors : 0;
    channel = (vector - group * group_vectors) * VECTOR;
#endif
#if ITEMS == 1 && TYPE == TYPE_F32
    /* The commonest tile goes straight from the registers to the output. */
    if (curve == CURVE_CLAMP && !slopes_at && !residual && pixel + PIXELS <= pixels &&
        channel + CHANNELS <= channels) {
        global const floats *bias = constants + (bias_at / RUN + vector);
        global element *to =
            output + (out_offset + pixel * out_stride + group * channels + channel);
        UNROLL
        for (uint i = 0; i < PIXELS * RUNS; i++)
            write_run(to + i / RUNS * out_stride + i % RUNS * RUN, RUN,
                      hold_between(sums[i] + bias[i % RUNS], numbers.x, numbers.y));
        return;
    }
#endif
    floats done[PIXELS * RUNS], patch[PATCH];
    UNROLL
    for (uint i = 0; i < PIXELS * RUNS; i++)
        done[i] = run_of(sums, i);
    const uint end = min(pixel + PIXELS, pixels);
    const uint patches = PATCH == PIXELS * RUNS ? 1 : (end - pixel) * (RUNS / PATCH_RUNS);
    ROLLED
    for (uint i = 0; i < patches; i++)
        finish(LAYER, next_patch(ELEMENTS(done), PIXELS * RUNS, i, ELEMENTS(patch)), group,
               channel + i * PATCH % RUNS * RUN, pixel + i * PATCH / RUNS, (uint2)(RUN, 1), pixels);
}

/* A block is `block.x` tiles of channels by `block.y` tiles of pixels. A GPU has a work-item for
 * each tile, and a CPU has one for the whole block. Each `block.z` blocks in a row share the larger
 * operand: the input if `block.w` is 1, and otherwise the weights. */
KERNEL conv_direct(LAYER_ARGS(restrict), uint4 block) {
    const uint id = get_global_id(0), slow = id / ITEMS / block.z,
               fast = id / ITEMS - slow * block.z;
    const uint2 first = (block.w ? (uint2)(fast, slow) : (uint2)(slow, fast)) * block.xy;
    const uint2 end = (uint2)(groups * DIV_UP(channels, CHANNELS), DIV_UP(pixels, PIXELS));
#if ITEMS == 1
    for (uint y = first.y; y < min(first.y + block.y, end.y); y++) {
        const int4 place = place_of(y * PIXELS, out_size);
        for (uint x = first.x; x < min(first.x + block.x, end.x); x++)
            make_tile(LAYER, y * PIXELS, place, x);
    }
#else /* block.x is a power of two */
    const uint x = first.x + (id & (block.x - 1));
    const uint y = first.y + (id % ITEMS >> popcount(block.x - 1));
    if (x < end.x && y < end.y)
        make_tile(LAYER, y * PIXELS, place_of(y * PIXELS, out_size), x);
#endif
}
