/* Step 1: one result a work-item. Each multiply-add needs two loads, so the arithmetic units
 * mostly wait. With a depth of 0 it also serves for C = beta * C. */
kernel void sgemm_naive(PRODUCT_ARGS, global const float *a, uint a_offset, uint a_line_stride,
                        uint a_k_stride, global const float *b, uint b_offset, uint b_line_stride,
                        uint b_k_stride) {
    const uint col = get_global_id(0), row = get_global_id(1);
    if (row >= m || col >= n)
        return;
    float sum = 0;
    for (uint k = 0; k < depth; k++)
        sum += a[a_offset + row * a_line_stride + k * a_k_stride] *
               b[b_offset + col * b_line_stride + k * b_k_stride];
    store1(c + c_offset + row * ldc + col, alpha * sum, beta);
}
