/* As little work as can be, four RGBA pixels at a time, so that moving the data is what shows. */
kernel void invert(global const uint4 *in, global uint4 *out, uint count) {
    const size_t i = get_global_id(0);
    if (i < count)
        out[i] = ~in[i];
}
