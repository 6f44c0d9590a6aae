/* Reading a frame. Each view of it is a grid of texels, and a texel holds one to four samples. NV12
 * has a view with one sample and a view with two. YUYV has two views of the same bytes: Y with a
 * byte of chroma that is ignored, and at half the width all of Y, U, Y and V.
 *
 *   IMAGES          1 if the views are images, and 0 if they are in buffers
 *   BITS            that a sample takes up: 8, 10 or 16
 *   MASK            the bits of those that hold its value
 *   FIRST_SAMPLES   in a texel of the first view: 1 for luma, 2 for YUYV, 3 or 4 for RGB and RGBA
 *   CHROMA_SAMPLES  in a texel of the second: 0 for none, or a FRAME_CHROMA_ value
 *   CHROMA_ACROSS   0, 1 or 2, if one, two or four columns share their chroma
 *   CHROMA_DOWN     the same for rows
 *   LUMA_SECOND     1 for UYVY
 *   ALPHA           1 if the fourth sample of the first view is alpha */

#if IMAGES
#define MEMORY read_only image2d_t
#define KERNEL_MEMORY MEMORY
#else
#define MEMORY global const uchar *
#define KERNEL_MEMORY MEMORY restrict
#endif

/* The first two of a view's numbers are constants. UPRIGHT means that all the lanes are in one row,
 * of FRAME_UPRIGHT_BYTES or more. */
typedef int8 view;
#define SAMPLES(v) (v).s0 /* in a texel */
#define UPRIGHT(v) (v).s1
#define OFFSET(v) (uint)(v).s2
#define STRIDE(v) (uint)(v).s3
#define WIDTH(v) (v).s4
#define HEIGHT(v) (v).s5

INLINE view view_of(const frame_source *source, int i, bool upright) {
    return (view)(i ? CHROMA_SAMPLES : FIRST_SAMPLES, upright ? 1 : 0,
                  (int)ELEMENT(source->offset, i), (int)ELEMENT(source->stride, i),
                  i ? source->chroma_size : source->size, 0, 0);
}

INLINE samples blend(samples a, samples b, floatp share) {
    return samples_of(S0(a) + (S0(b) - S0(a)) * share, S1(a) + (S1(b) - S1(a)) * share,
                      S2(a) + (S2(b) - S2(a)) * share, S3(a) + (S3(b) - S3(a)) * share);
}

INLINE samples times(samples s, floatp factor) {
    return samples_of(S0(s) * factor, S1(s) * factor, S2(s) * factor, S3(s) * factor);
}

INLINE samples add_weighed(samples sum, samples s, floatp weight) {
    return samples_of(S0(sum) + S0(s) * weight, S1(sum) + S1(s) * weight, S2(sum) + S2(s) * weight,
                      S3(sum) + S3(s) * weight);
}

/* What the colour matrix takes, from a texel of the first view and the chroma. Alpha ends at 1. */
INLINE samples combine(samples first, floatp u, floatp v) {
    if (FIRST_SAMPLES <= 2)
        return samples_of(LUMA_SECOND ? S1(first) : S0(first), u, v, 1.0f);
    S3(first) = ALPHA ? S3(first) * (1.0f / 255) : 1.0f;
    return first;
}

#if IMAGES

/* What a filtered texel is multiplied by, to give the samples that a buffer gives. */
#define SAMPLE_SCALE ((float)((1 << BITS) - 1))

/* A linear sampler would blend four texels in one read, but it may round both its weights and its
 * result to 8 bits. That can put a colour several levels off. */
constant sampler_t nearest_sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

INLINE int texels_a_read(view v) {
    return 1;
}

INLINE samples read_texels(MEMORY memory, view v, int x, int y, int count) {
    return read_imagef(memory, nearest_sampler, (int2)(x, y));
}

#else

#define SAMPLE_SCALE 1.0f

/* A plane may start at any byte, or at any even one if its samples have 16 bits. */
#define SAMPLE_ALIGNMENT (BITS == 16 ? 2 : 1)
typedef UNALIGNED(ushort, SAMPLE_ALIGNMENT) any_ushort;
typedef UNALIGNED(uint, SAMPLE_ALIGNMENT) any_uint;
typedef UNALIGNED(uintp, SAMPLE_ALIGNMENT) any_uintp;

INLINE uint load(global const uchar *from, int bytes) {
    if (bytes == 1)
        return *from;
    if (bytes == 4)
        return ((global const any_uint *)from)->value;
    const uint low = ((global const any_ushort *)from)->value;
    return bytes == 2 ? low : low | (uint)from[2] << 16;
}

INLINE floatp sample_of(uintp bits, int k) {
    return convert_floatp(as_intp(bits >> (k * BITS & 31) & MASK));
}

INLINE samples unpack(uintp bits) {
    return samples_of(sample_of(bits, 0), sample_of(bits, 1), sample_of(bits, 2),
                      sample_of(bits, 3));
}

/* Loads `bytes` bytes for each lane. */
INLINE uintp gather(MEMORY memory, uintp offsets, int bytes) {
    uint from[PIXELS], to[PIXELS];
    SPREAD(from, offsets);
    UNROLL
    for (int i = 0; i < PIXELS; i++)
        to[i] = load(memory + from[i], bytes);
    return JOINED(uintp, to);
}

/* Loads all of a row that has only one to three bytes. */
INLINE uintp gather_tiny_rows(MEMORY memory, uintp offsets, int bytes) {
    uintp bits = 0;
    ROLLED
    for (uint i = 0; i < (uint)bytes; i++)
        bits |= gather(memory, offsets + i, 1) << 8 * i;
    return bits;
}

/* The neighbours that one load of four bytes can bring. */
INLINE int texels_a_read(view v) {
    return (BITS == 8 ? 4 : 2) / SAMPLES(v);
}

/* The samples of `count` texels from x on. Those past the row's end have no meaning. A load that
 * would pass that end starts earlier instead. */
INLINE samples read_texels(MEMORY memory, view v, intp x, intp y, int count) {
    const int bits = SAMPLES(v) * BITS, row_bytes = (WIDTH(v) * bits + 7) >> 3;
    const intp position = x * bits;
    const uintp row = OFFSET(v) + as_uintp(y) * STRIDE(v);
    const int bytes = BITS == 10 && count == 2 ? 4 : (count * bits + 7) / 8;
    if (count > 1 && row_bytes < (UPRIGHT(v) ? 0 : bytes))
        return unpack(gather_tiny_rows(memory, row, row_bytes) >> as_uintp(position));
    const intp at = count > 1 ? min(position >> 3, (intp)(row_bytes - bytes)) : position >> 3;
    /* If the lanes share a row, their offsets in it stay the same from row to row. A CPU then takes
     * them out of their vector only once. */
    const uintp found = PIXELS > 1 && UPRIGHT(v)
                            ? gather(memory + FIRST_LANE(row), as_uintp(at), bytes)
                            : gather(memory, row + as_uintp(at), bytes);
    return unpack(found >> as_uintp(position - 8 * at));
}

#endif
