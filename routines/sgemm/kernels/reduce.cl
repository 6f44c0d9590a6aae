/* Adds up the parts of a product whose k was split between work-groups. The order is fixed, unlike
 * that of atomic additions, so the result is the same from run to run.
 * The parts are m x n matrices, one after another, with rows padded to whole float4s. */
kernel void sgemm_reduce(PRODUCT_ARGS, global const float4 *restrict parts, uint part_count) {
    const uint quads = (n + 3) / 4, row = get_global_id(0) / quads, quad = get_global_id(0) % quads;
    if (row >= m)
        return;
    float4 sum = 0;
#pragma unroll 4
    for (uint part = 0; part < part_count; part++)
        sum += parts[(part * m + row) * quads + quad];
    store4(c + (c_offset + row * ldc + 4 * quad), n - 4 * quad, alpha * sum, beta);
}
