/* Copies the source pixel that two tables name. The host makes them, in double precision, which
 * most Malis lack. IMAGES, CHANNELS and `layout` are as in two_pass.cl. */

#if IMAGES
#define SOURCE read_only image2d_t
#define TARGET write_only image2d_t
constant sampler_t plain = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#elif CHANNELS == 4
#define SOURCE global const uint *restrict
#define TARGET global uint *restrict
#else
#define SOURCE global const uchar *restrict
#define TARGET global uchar *restrict
#endif

kernel void nearest(SOURCE src, uint2 src_layout, TARGET dst, uint2 dst_layout, int2 size,
                    global const int *restrict columns, global const int *restrict rows) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= size.x || y >= size.y)
        return;
#if IMAGES
    write_imagef(dst, (int2)(x, y), read_imagef(src, plain, (int2)(columns[x], rows[y])));
#else
    dst[dst_layout.s0 + y * dst_layout.s1 + x] =
        src[src_layout.s0 + rows[y] * src_layout.s1 + columns[x]];
#endif
}
