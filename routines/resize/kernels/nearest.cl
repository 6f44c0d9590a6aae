/* Each target pixel is a copy of one source pixel. */

kernel void nearest(ARGUMENTS) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= dst_size.x || y >= dst_size.y)
        return;
#if IMAGES
    write_imagef(dst, (int2)(x, y), read_imagef(src, plain, (int2)(columns[x], rows[y])));
#else
    write_word(ROW(dst, dst_layout, y), x, read_word(ROW(src, src_layout, rows[y]), columns[x]));
#endif
}
