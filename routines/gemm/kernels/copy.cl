/* Copies a matrix without its padding: how a constant B is kept for kernels that pack nothing. */
kernel void NAMED(copy)(uint runs, uint length, global const element *restrict from, uint offset,
                        uint ld, global element *restrict to) {
    const uint i = get_global_id(0), run = get_global_id(1);
    if (i < length && run < runs)
        to[run * length + i] = from[offset + run * ld + i];
}
