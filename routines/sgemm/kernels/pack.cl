/* Copies an operand into the order in which sgemm_packed reads it. Transposes, leading dimensions
 * and edges are all settled here, once for each element and not once for each use.
 *
 * A panel is WIDTH lines, stored k by k, and padded with zeros to a multiple of 4 in k.
 * In an image, WIDTH is 4: the pixel (x, k) holds lines 4x to 4x + 3.
 *
 * Build options: WIDTH; TO_IMAGE. */
#if TO_IMAGE
#define TARGET write_only image2d_t
#else
#define TARGET global float4 *restrict
#endif

/* A work-item moves WIDTH lines by 4 values of k. */
kernel void sgemm_pack(uint lines, uint depth, uint panels, global const float *restrict from,
                       uint offset, uint line_stride, uint k_stride, TARGET to) {
    /* Neighbouring work-items read neighbouring memory. */
    const bool along_k = k_stride == 1;
    const uint panel = along_k ? get_global_id(1) : get_global_id(0);
    const uint step = along_k ? get_global_id(0) : get_global_id(1);
    const uint line = panel * WIDTH, k = step * 4;
    if (panel >= panels || k >= depth)
        return;
    from += offset + line * line_stride + k * k_stride;

    float block[4 * WIDTH]; /* [k][line] */
    const bool whole = line + WIDTH <= lines && k + 4 <= depth;
    if (whole && along_k) {
        UNROLL for (uint i = 0; i < WIDTH; i++) {
            float values[4];
            spread(values, vload4(0, from + i * line_stride));
            UNROLL for (uint j = 0; j < 4; j++) block[j * WIDTH + i] = values[j];
        }
    } else if (whole && WIDTH % 4 == 0) {
        UNROLL for (uint j = 0; j < 4; j++) UNROLL for (uint i = 0; i < WIDTH / 4; i++)
            spread(&block[j * WIDTH + 4 * i], vload4(i, from + j * k_stride));
    } else {
        UNROLL for (uint j = 0; j < 4; j++) UNROLL for (uint i = 0; i < WIDTH; i++)
            block[j * WIDTH + i] =
                line + i < lines && k + j < depth ? from[i * line_stride + j * k_stride] : 0;
    }

    UNROLL for (uint i = 0; i < WIDTH; i++) {
        const float4 four =
            (float4)(block[4 * i], block[4 * i + 1], block[4 * i + 2], block[4 * i + 3]);
#if TO_IMAGE
        write_imagef(to, (int2)(panel, k + i), four);
#else
        to[(panel * ((depth + 3) / 4) + step) * WIDTH + i] = four;
#endif
    }
}
