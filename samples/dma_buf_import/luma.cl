/* The brightness of an RGBA frame: BT.601's weights, in 8-bit fixed point. */
uchar luma(uint4 pixel) {
    return (77 * pixel.x + 150 * pixel.y + 29 * pixel.z + 128) >> 8;
}

/* Any pitch will do for a buffer. Four pixels are one 128-bit load, the widest that a Mali has. */
kernel void luma_of_buffer(global const uchar *frame, global uchar *grey, uint width, uint height,
                           uint pitch) {
    const uint first = get_global_id(0) * 4, y = get_global_id(1);
    if (y >= height)
        return;
    frame += (size_t)y * pitch;
    grey += (size_t)y * width;
    if (first + 4 <= width) {
        const uint16 p = convert_uint16(vload16(0, frame + first * 4));
        vstore4((uchar4)(luma(p.s0123), luma(p.s4567), luma(p.s89ab), luma(p.scdef)), 0,
                grey + first);
    } else {
        for (uint x = first; x < width; x++) /* the tail: up to three pixels */
            grey[x] = luma(convert_uint4(vload4(x, frame)));
    }
}

/* An image knows its own pitch, and is read by the texture unit, which could filter it too. */
kernel void luma_of_image(read_only image2d_t frame, global uchar *grey, uint width, uint height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        grey[(size_t)y * width + x] = luma(read_imageui(frame, (int2)(x, y)));
}
