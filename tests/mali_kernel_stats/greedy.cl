/* Keeps VECTORS float4 sums alive through a loop. */
kernel void greedy(global float4 *x, uint count) {
    float4 sums[VECTORS];
#pragma unroll
    for (int j = 0; j < VECTORS; j++)
        sums[j] = j;
    for (uint i = 0; i < count; i++) {
#pragma unroll
        for (int j = 0; j < VECTORS; j++)
            sums[j] *= x[i];
    }
#pragma unroll
    for (int j = 0; j < VECTORS; j++)
        x[j] = sums[j];
}
