/* Enough to show that a kernel runs, sees the host's writes, and is seen by the host. */
kernel void probe(global uint *values) {
    const uint i = get_global_id(0);
    values[i] = values[i] * 3 + i;
}
