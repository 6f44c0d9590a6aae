/* Build options: VECTOR, a float type; CHAINS; TURNS. */

/* Independent chains of multiply-adds, enough to hide their latency. Every chain tends to
 * b / (1 - a), which the host checks, and the compiler cannot know. */
kernel void arithmetic(global VECTOR *out, float a, float b) {
    VECTOR x[CHAINS];
#pragma unroll
    for (int i = 0; i < CHAINS; i++)
        x[i] = out[get_global_id(0)] + (float)i;
    for (int turn = 0; turn < TURNS; turn += 16) {
#pragma unroll
        for (int i = 0; i < 16 * CHAINS; i++)
            x[i % CHAINS] = x[i % CHAINS] * a + b;
    }
#pragma unroll
    for (int i = 1; i < CHAINS; i++)
        x[0] += x[i];
    out[get_global_id(0)] = x[0] / CHAINS;
}

kernel void copy(global const float4 *from, global float4 *to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}
