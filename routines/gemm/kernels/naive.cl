/* Step 1: one result a work-item. Each multiply-add needs two loads, so the arithmetic units
 * mostly wait. With a depth of 0 it also serves for C = beta * C. */
kernel void NAMED(naive)(OUTPUT_ARGS, uint depth, OPERAND_ARGS(a), OPERAND_ARGS(b)) {
    const uint col = get_global_id(0), row = get_global_id(1), batch = get_global_id(2);
    if (row >= m || col >= n)
        return;
    a_offset += batch * a_batch_stride + row * a_line_stride;
    b_offset += batch * b_batch_stride + col * b_line_stride;
    word sum = 0;
    for (uint k = 0; k < depth; k += PER_WORD) {
        const raw from_a =
            load_word(a + (a_offset + k * a_k_stride), a_k_stride, depth - k, A_FLIP);
        const raw from_b =
            load_word(b + (b_offset + k * b_k_stride), b_k_stride, depth - k, B_FLIP);
        sum = multiply_add1(widen1(from_a), widen1(from_b), sum);
    }
    store_some(OUTPUT, batch, row, col, 1, total_of1(sum));
}
