/* Reading a frame. Each view of it is a grid of texels, and a texel holds one to four samples. NV12
 * has a view with one sample and a view with two. YUYV has two views of the same bytes: Y with a
 * byte of chroma that is ignored, and at half the width all of Y, U, Y and V.
 *
 *   IMAGES  1 if the views are images, and 0 if they are in buffers
 *   LANES   the texels that are read together: 1 for images
 *   BITS    that a sample takes up: 8, 10 or 16
 *   MASK    the bits of those that hold its value */

/* A type that ends in l has LANES lanes. */
#if LANES == 1
#define PER_LANE(name) name
#else
#define PER_LANE(name) PASTE(name, LANES)
#endif
typedef PER_LANE(float) floatl;
typedef PER_LANE(int) intl;
typedef PER_LANE(uint) uintl;
#define convert_floatl PER_LANE(convert_float)
#define convert_uintl PER_LANE(convert_uint)
#define as_intl PER_LANE(as_int)
#define as_uintl PER_LANE(as_uint)

typedef struct texels {
    floatl s0, s1, s2, s3;
} texels;

typedef struct view {
    int samples; /* in a texel: always a constant */
    uint offset, stride;
    int width, height;
} view;

INLINE texels blend(texels a, texels b, floatl share) {
    return (texels){a.s0 + (b.s0 - a.s0) * share, a.s1 + (b.s1 - a.s1) * share,
                    a.s2 + (b.s2 - a.s2) * share, a.s3 + (b.s3 - a.s3) * share};
}

#if IMAGES

#define MEMORY read_only image2d_t
#define KERNEL_MEMORY MEMORY

constant sampler_t nearest_sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear_sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

INLINE texels from_image(float4 texel) {
    texel *= (float)((1 << BITS) - 1);
    return (texels){texel.x, texel.y, texel.z, texel.w};
}

INLINE texels read_texels(MEMORY memory, view v, int x, int y) {
    return from_image(read_imagef(memory, nearest_sampler, (int2)(x, y)));
}

INLINE texels read_run(MEMORY memory, view v, int x, int y) {
    return read_texels(memory, v, x, y);
}

/* The texture unit blends four texels in one read, but it rounds their weights to 8 bits. That can
 * be three levels off at a sharp edge of colour, so it blends only where those weights are exact.
 */
INLINE texels read_bilinear(MEMORY memory, view v, int x, int y, bool on_grid) {
    if (BITS == 8 && on_grid) {
        const float2 at = convert_float2((int2)(x, y)) * (1.0f / FRAME_ONE) + 0.5f;
        return from_image(read_imagef(memory, linear_sampler, at));
    }
    const int2 at = (int2)(x, y) >> 16;
    const float2 share = convert_float2((int2)(x, y) & 0xFFFF) * (1.0f / FRAME_ONE);
    const float4 top = mix(read_imagef(memory, nearest_sampler, at),
                           read_imagef(memory, nearest_sampler, at + (int2)(1, 0)), share.x);
    const float4 bottom = mix(read_imagef(memory, nearest_sampler, at + (int2)(0, 1)),
                              read_imagef(memory, nearest_sampler, at + 1), share.x);
    return from_image(mix(top, bottom, share.y));
}

#else

#define MEMORY global const uchar *
#define KERNEL_MEMORY MEMORY restrict

/* A plane may start at any byte, or at any even one if its samples have 16 bits. */
#define UNALIGNED(type)                                                                            \
    struct __attribute__((packed, aligned(BITS == 16 ? 2 : 1))) {                                  \
        type value;                                                                                \
    }
typedef UNALIGNED(ushort) unaligned_ushort;
typedef UNALIGNED(uint) unaligned_uint;
typedef UNALIGNED(PER_LANE(uchar)) unaligned_ucharl;
typedef UNALIGNED(PER_LANE(ushort)) unaligned_ushortl;
typedef UNALIGNED(uintl) unaligned_uintl;

INLINE uint load(global const uchar *from, int bytes) {
    if (bytes == 1)
        return *from;
    if (bytes == 4)
        return ((global const unaligned_uint *)from)->value;
    const uint low = ((global const unaligned_ushort *)from)->value;
    return bytes == 2 ? low : low | (uint)from[2] << 16;
}

/* Loads `bytes` bytes for each lane. */
INLINE uintl gather(MEMORY memory, uintl offsets, int bytes) {
    union {
        uintl all;
        uint at[LANES];
    } from = {offsets}, to;
#pragma unroll
    for (int i = 0; i < LANES; i++)
        to.at[i] = load(memory + from.at[i], bytes);
    return to.all;
}

INLINE floatl sample_of(uintl bits, int k) {
    return convert_floatl(as_intl(bits >> (k * BITS & 31) & MASK));
}

INLINE texels unpack(uintl bits) {
    return (texels){sample_of(bits, 0), sample_of(bits, 1), sample_of(bits, 2), sample_of(bits, 3)};
}

/* The offset of the byte where each texel starts. */
INLINE uintl locate(view v, intl x, intl y) {
    const int bits = v.samples * BITS;
    return v.offset + as_uintl(y) * v.stride + as_uintl(bits % 8 ? x * bits >> 3 : x * (bits / 8));
}

/* Packed 10-bit samples start inside a byte, but never reach into one more byte for that. */
INLINE texels read_texels(MEMORY memory, view v, intl x, intl y) {
    const int bits = v.samples * BITS;
    const uintl loaded = gather(memory, locate(v, x, y), (bits + 7) / 8);
    return unpack(bits % 8 ? loaded >> as_uintl(x * bits & 7) : loaded);
}

/* LANES texels of one row, starting at x. Lanes past the row's end repeat its last texel. */
INLINE texels read_run(MEMORY memory, view v, int x, int y) {
    const int bits = v.samples * BITS;
    if (x + LANES > v.width || (bits != 8 && bits != 16 && bits != 32))
        return read_texels(memory, v, min(x + PASTE(COUNT_, LANES), (intl)(v.width - 1)), y);
    global const uchar *from = memory + (v.offset + (uint)y * v.stride + x * (bits / 8));
    return unpack(bits == 8    ? convert_uintl(((global const unaligned_ucharl *)from)->value)
                  : bits == 16 ? convert_uintl(((global const unaligned_ushortl *)from)->value)
                               : ((global const unaligned_uintl *)from)->value);
}

/* Blends each texel with the one to its right. Small texels come two to a load. */
INLINE texels read_pair(MEMORY memory, view v, intl x, intl y, floatl share) {
    const int bits = v.samples * BITS;
    if ((bits == 8 || bits == 16) && v.width > 1) {
        const uintl both = gather(memory, locate(v, x, y), bits / 4);
        return blend(unpack(both), unpack(both >> (bits & 31)), share);
    }
    return blend(read_texels(memory, v, x, y), read_texels(memory, v, x + (v.width > 1), y), share);
}

/* At the last column or row, the four texels move back by one, and the share becomes 1. */
INLINE texels read_bilinear(MEMORY memory, view v, intl x, intl y, bool on_grid) {
    const intl left = min(x >> 16, (intl)max(v.width - 2, 0)),
               top = min(y >> 16, (intl)max(v.height - 2, 0));
    const floatl across = convert_floatl(x - (left << 16)) * (1.0f / FRAME_ONE);
    const floatl down = convert_floatl(y - (top << 16)) * (1.0f / FRAME_ONE);
    return blend(read_pair(memory, v, left, top, across),
                 read_pair(memory, v, left, top + (v.height > 1), across), down);
}

#endif
