#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

/* Adds the pixels to totals[0], and their squares to totals[1]. White pixels overflow 32 bits in
 * the first after 17 million, and in the second after only 66,000.
 *
 * Atomics on one address take turns, so each work-item first sums its own share of the picture in
 * 32-bit registers: the host sees to it that this is at most 65,536 pixels. Local memory would not
 * help on a Mali, where it is ordinary memory. The last vector is padded with zeros. */
kernel void sum_pixels(global const uint4 *vectors, uint count, uint items,
                       volatile global ulong *totals) {
    if (get_global_id(0) >= items)
        return;
    uint4 sum = 0, squares = 0;
    /* Neighbouring work-items read neighbouring vectors, of 16 pixels each. */
    for (uint i = get_global_id(0); i < count; i += items) {
        const uint4 packed = vectors[i];
        for (int shift = 0; shift < 32; shift += 8) {
            const uint4 pixels = packed >> shift & 255;
            sum += pixels;
            squares += pixels * pixels;
        }
    }
    atom_add(&totals[0], (ulong)(sum.x + sum.y + sum.z + sum.w));
    atom_add(&totals[1], (ulong)(squares.x + squares.y + squares.z + squares.w));
}
