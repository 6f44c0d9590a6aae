/* Packs rows of bytes into `out`. Before version 1.1.0 of cl_arm_import_memory, a kernel is the
 * only way to read imported memory. */
kernel void malicl_copy_rows(global const uchar *in, ulong offset, uint pitch, uint width,
                             global uchar *out) {
    const uint x = get_global_id(0), y = get_global_id(1);
    if (x < width)
        out[y * width + x] = (in + offset)[y * pitch + x];
}
