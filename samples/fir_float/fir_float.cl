/* A 3x3 filter over floats.
 *
 * The input has a margin of repeated pixels all round, and rows of both pictures are padded to
 * whole vectors, so that the kernel needs no test for a border or a tail. Output pixel x,y is made
 * from input pixels x,y to x+2,y+2. `width` and `pitch` count vectors: a float4 pointer
 * promises alignment and gets one 128-bit load, where Mesa splits a vload4 into four.
 *
 * Loads are what limit this on a Mali, so a work-item makes a block 4 pixels wide and ROWS high.
 * It loads each row of input once, and that row serves three rows of output. */
#define ROWS 8

/* The weights are arguments and not a buffer, so that reading them takes no loads. */
kernel void fir_float(global const float4 *in, global float4 *out, uint width, uint height,
                      uint pitch, float4 top, float4 middle, float4 bottom) {
    const uint x = get_global_id(0), y = (uint)get_global_id(1) * ROWS;
    if (x >= width || y >= height)
        return;
    const uint start = y * pitch + x, end = (min(y + ROWS, height) + 2) * pitch;

    /* The sums so far, for the two rows of output that still wait for input. */
    float4 older = 0.0f, newer = 0.0f;
    for (uint at = start; at < end; at += pitch) {
        const float4 left = in[at], next = in[at + 1];
        const float4 centre = (float4)(left.yzw, next.x), right = (float4)(left.zw, next.xy);
        if (at >= start + 2 * pitch)
            out[at - 2 * pitch] = older + bottom.x * left + bottom.y * centre + bottom.z * right;
        older = newer + middle.x * left + middle.y * centre + middle.z * right;
        newer = top.x * left + top.y * centre + top.z * right;
    }
}
