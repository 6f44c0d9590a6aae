/* Kernels for the harness to judge. Their arguments say which fault to commit. */

/* Stores each index, but leaves out `skipped`. Work-item 0 also stores -7 at `stray`, if not 0. */
kernel void indices(global int *out, int skipped, int stray) {
    const int x = get_global_id(0) - get_global_offset(0),
              y = get_global_id(1) - get_global_offset(1);
    const int i = y * get_global_size(0) + x;
    if (i != skipped && (i != stray || i == 0))
        out[i] = i;
    if (i == 0 && stray)
        out[stray] = -7;
}

/* Copies floats, each moved by so many ULPs. */
kernel void nudge(global const float *in, global float *out, int steps) {
    const size_t i = get_global_id(0);
    out[i] = as_float(as_int(in[i]) + steps);
}

kernel void geometry(global uint *out) {
    if (get_global_id(0) == get_global_offset(0) && get_global_id(1) == get_global_offset(1))
        vstore4(
            (uint4)(get_work_dim(), get_global_size(0), get_local_size(0), get_global_offset(1)), 0,
            out);
}

/* Stores floats as halves, but leaves out `skipped`. */
kernel void narrow(global half *out, global const float *in, int skipped) {
    const int i = get_global_id(0);
    if (i != skipped)
        vstore_half(in[i], i, out);
}
