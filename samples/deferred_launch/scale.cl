/* Running this twice gives another result than running it once, so the host can count the runs. */
kernel void scale(global uint *values, uint factor, ulong count) {
    const size_t i = get_global_id(0);
    if (i < count)
        values[i] *= factor;
}
