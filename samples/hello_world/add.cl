/* One element a work-item. The launch is rounded up to whole work-groups, hence the test. */
kernel void add(global const int *a, global const int *b, global int *sum, ulong count) {
    const size_t i = get_global_id(0);
    if (i < count)
        sum[i] = a[i] + b[i];
}

/* Four elements a work-item. Every Mali moves 128 bits in one load or store, and this kernel does
 * little else, so it needs a quarter of the memory instructions. Midgard adds all four at once. */
kernel void add4(global const int *a, global const int *b, global int *sum, ulong count) {
    const size_t first = get_global_id(0) * 4;
    if (first + 4 <= count) {
        /* A buffer starts aligned, so it can be read as int4s. (Mesa splits vload4 into four.) */
        *(global int4 *)(sum + first) =
            *(global const int4 *)(a + first) + *(global const int4 *)(b + first);
    } else {
        for (size_t i = first; i < count; i++) /* the tail: up to three elements */
            sum[i] = a[i] + b[i];
    }
}
