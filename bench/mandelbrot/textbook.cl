/* The peer: one pixel in a work-item, tested at every step, with the sample's colours. */
kernel void textbook(global uchar4 *pixels, int width, int height, float step, int limit,
                     float centre_x, float centre_y) {
    const int column = get_global_id(0), row = get_global_id(1);
    if (column >= width || row >= height)
        return;
    const float cx = centre_x + (column - 0.5f * (width - 1)) * step;
    const float cy = centre_y - (row - 0.5f * (height - 1)) * step;
    float x = 0.0f, y = 0.0f;
    int count = 0;
    for (; count < limit && x * x + y * y <= 65536.0f; count++) {
        const float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
    }

    uchar4 colour = (uchar4)(0, 0, 0, 255);
    if (x * x + y * y > 65536.0f) {
        const float smooth = count + 2.0f - native_log2(native_log2(x * x + y * y));
        const float3 phase = 0.11f * native_sqrt(fmax(smooth, 0.0f)) + (float3)(0.25f, 0.35f, 0.5f);
        const float3 t = fabs(2.0f * (phase - floor(phase)) - 1.0f);
        colour.xyz = convert_uchar3(t * t * (765.0f - 510.0f * t) + 0.5f);
    }
    pixels[row * width + column] = colour;
}
