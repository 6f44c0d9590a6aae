/* Scaling by the texture unit. One read fetches four pixels, blends them and converts them to
 * float, in hardware and through a cache that is laid out for 2D neighbours. */

constant sampler_t bilinear =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

/* The source's size over the target's is scale + scale_rest: in one float, it would put the far
 * end of a panorama visibly out of place. A work-item makes ROWS pixels of a column. */
kernel void scale_by_sampler(read_only image2d_t src, write_only image2d_t dst, float2 scale,
                             float2 scale_rest) {
    const int2 size = get_image_dim(dst);
    const int2 first = (int2)(get_global_id(0), get_global_id(1) * ROWS);

    /* All the reads start before the first write has to wait for one. */
    float4 colour[ROWS];
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        /* Pixel n covers n to n + 1. Without the half, the picture shifts up and to the left. */
        const float2 centre = convert_float2(first + (int2)(0, i)) + 0.5f;
        colour[i] = read_imagef(src, bilinear, centre * scale + centre * scale_rest);
    }
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (first.x < size.x && first.y + i < size.y)
            write_imagef(dst, first + (int2)(0, i), colour[i]);
}
