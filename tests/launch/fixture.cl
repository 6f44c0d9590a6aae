/* Counts the visits to each cell of a box. Stray work-items count in one more cell, after it. */
kernel void visit(global uint *cells, uint4 size, uint4 offset, int guarded) {
    const uint x = get_global_id(0) - offset.x, y = get_global_id(1) - offset.y;
    const uint z = get_global_id(2) - offset.z;
    if (x < size.x && y < size.y && z < size.z)
        atomic_inc(&cells[(z * size.y + y) * size.x + x]);
    else if (!guarded)
        atomic_inc(&cells[size.x * size.y * size.z]);
}

/* Appends a decimal digit, so the number tells which launches ran, and in what order. */
kernel void append(global uint *number, uint digit) {
    *number = *number * 10 + digit;
}

kernel void tally(global uint *counts, uint index) {
    atomic_inc(&counts[index]);
}

kernel __attribute__((reqd_work_group_size(4, 2, 1))) void shape(global uint *out) {
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0)
        vstore4((uint4)(get_local_size(0), get_local_size(1), get_num_groups(0), get_num_groups(1)),
                0, out);
}

kernel void every_kind(global long *out, int i, uint u, long l, ulong ul, float f, int4 vector,
                       local int *scratch, global int *absent, sampler_t sampler) {
    scratch[1] = vector.w;
    vstore8((long8)(i, u, l, (long)ul, (long)(f * 4), vector.x, scratch[1], absent == 0), 0, out);
}
