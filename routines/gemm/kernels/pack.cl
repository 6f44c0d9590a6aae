/* Copies an operand into the order in which packed.cl reads it. Transposes, leading dimensions,
 * signs and edges are all settled here, once for each element and not once for each use.
 *
 * A panel is WIDTH lines, stored word by word, and padded with zeros to a multiple of 4 words.
 * In an image, WIDTH is 4: the pixel (x, y) holds word y of lines 4x to 4x + 3.
 * The panels of a batch follow one another.
 *
 * Build options: WIDTH and TO_IMAGE. */
#if TO_IMAGE
#define TARGET write_only image2d_t
#else
#define TARGET global raw *
#endif

/* Each work-item moves one word of each line of a panel. */
KERNEL NAMED(pack)(uint all_lines, uint depth, uint panels, OPERAND_ARGS(a), TARGET to) {
    /* Neighbouring work-items read neighbouring memory. */
    const uint panel = a_k_stride == 1 ? get_global_id(1) : get_global_id(0);
    const uint step = a_k_stride == 1 ? get_global_id(0) : get_global_id(1);
    const uint batch = get_global_id(2), line = panel * WIDTH, place = batch * panels + panel;
    const uint steps = DIV_UP(depth, 4 * PER_WORD) * 4;
    if (panel >= panels || step >= steps)
        return;
    a += a_offset + batch * a_batch_stride + line * a_line_stride + step * PER_WORD * a_k_stride;

    const int lines = all_lines - line, count = depth - step * PER_WORD; /* that are left */
    raw words[WIDTH];
    if (WIDTH % 4 == 0 && a_line_stride == 1 && lines >= WIDTH && count > 0) {
        UNROLL
        for (uint i = 0; i < WIDTH / 4; i++) {
            const rawv four = load_across(a + 4 * i, a_k_stride, count, A_FLIP);
            SPREAD4(words + 4 * i, four);
        }
    } else {
        UNROLL
        for (int i = 0; i < WIDTH; i++, a += a_line_stride)
            words[i] = load_word(a, a_k_stride, i < lines ? count : 0, A_FLIP);
    }

#if TO_IMAGE && PER_WORD == 1
    write_imagef(to, (int2)(place, step), widen((rawv)(LANES(words))));
#elif TO_IMAGE
    write_imageui(to, (int2)(place, step), (rawv)(LANES(words)));
#else
    typedef rawv __attribute__((aligned(sizeof(raw)))) loose;
    to += (place * steps + step) * WIDTH;
    UNROLL
    for (uint i = 0; i + 4 <= WIDTH; i += 4)
        *(global loose *)(to + i) = (rawv)(LIST4(words, i));
    UNROLL
    for (uint i = WIDTH / 4 * 4; i < WIDTH; i++)
        to[i] = words[i];
#endif
}
