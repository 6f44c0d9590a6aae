/* A BMP file is a 14-byte file header, an information header of any size, perhaps bit masks and a
 * palette, perhaps a gap, and then rows that are padded to 4 bytes, usually from the bottom up. */
#include "internal.h"

/* Where the fields are in the file. */
enum {
    AT_FILE_SIZE = 2,
    AT_PIXELS_OFFSET = 10,
    AT_HEADER_SIZE = 14,
    AT_WIDTH = 18,
    AT_HEIGHT = 22,
    AT_PLANES = 26,
    AT_BITS = 28,
    AT_COMPRESSION = 30,
    AT_IMAGE_SIZE = 34,
    AT_COLOURS = 46,
    AT_MASKS = 54, /* whether they are in the header or follow it */
    AT_COLOUR_SPACE = 70
};

enum {
    CORE_HEADER = 12, /* OS/2 1.x: 16-bit sizes, and three bytes for each colour of the palette */
    INFO_HEADER = 40,
    ALPHA_HEADER = 56,
    V4_HEADER = 108,
    MAX_HEADER = 4096
};

enum {
    PLAIN,
    RLE8,
    RLE4,
    BIT_FIELDS,
    ALPHA_BIT_FIELDS = 6
};

/* One channel of a 16-bit or 32-bit pixel is levels[(pixel & mask) >> shift]. */
typedef struct bit_field {
    uint32_t mask, shift;
    uint8_t levels[256];
} bit_field;

typedef struct bmp {
    const uint8_t *data;
    size_t size;
    const char *name;
    size_t width, height;
    bool top_down;
    uint32_t header_size, bits, compression;
    size_t start, pitch; /* of the rows */
    bit_field fields[4];
    uint8_t palette[256][4]; /* RGBA */
} bmp;

/* A little-endian number of `bytes` bytes. */
static uint32_t load(const uint8_t *at, size_t bytes) {
    uint32_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value |= (uint32_t)at[i] << 8 * i;
    return value;
}

/* A field that a short header leaves out is 0. */
static uint32_t header_field(const bmp *b, size_t at, size_t bytes) {
    return at + bytes <= AT_HEADER_SIZE + b->header_size ? load(b->data + at, bytes) : 0;
}

static cl_int truncated(const bmp *b) {
    return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is truncated: it ends early, after %zu bytes", b->name,
                    b->size);
}

static cl_int check_coding(const bmp *b) {
    const uint32_t bits = b->bits, compression = b->compression;
    if (compression == PLAIN && (bits == 1 || bits == 2 || bits == 4 || bits == 8 || bits == 24))
        return CL_SUCCESS;
    if ((compression == RLE8 && bits == 8) || (compression == RLE4 && bits == 4))
        return CL_SUCCESS;
    if ((compression == PLAIN || compression == BIT_FIELDS || compression == ALPHA_BIT_FIELDS) &&
        (bits == 16 || bits == 32))
        return CL_SUCCESS;
    if ((compression == 4 || compression == 5) && bits == 0)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is a %s inside a BMP, which cannot be read",
                        b->name, compression == 4 ? "JPEG" : "PNG");
    return MCL_FAIL(MCL_ERROR_BAD_DATA,
                    "%s is a BMP with %u bits a pixel and compression %u, which cannot be read",
                    b->name, bits, compression);
}

static cl_int read_header(bmp *b) {
    const bool signed_bm = b->size >= 2 && memcmp(b->data, "BM", 2) == 0;
    if (signed_bm && b->size < AT_WIDTH)
        return truncated(b);
    b->header_size = signed_bm ? load(b->data + AT_HEADER_SIZE, 4) : 0;
    if (b->header_size < CORE_HEADER || b->header_size > MAX_HEADER)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is not a BMP picture", b->name);
    if (b->size < AT_HEADER_SIZE + b->header_size)
        return truncated(b);

    if (b->header_size == CORE_HEADER) {
        b->width = header_field(b, AT_WIDTH, 2);
        b->height = header_field(b, AT_WIDTH + 2, 2);
        b->bits = header_field(b, AT_WIDTH + 6, 2);
    } else {
        const uint32_t height = header_field(b, AT_HEIGHT, 4);
        b->top_down = height > INT32_MAX;
        b->width = header_field(b, AT_WIDTH, 4);
        b->height = b->top_down ? 0U - height : height;
        b->bits = header_field(b, AT_BITS, 2);
        b->compression = header_field(b, AT_COMPRESSION, 4);
    }
    MCL_TRY(check_coding(b));
    MCL_TRY(mcl_pixels_check_size(b->name, b->width, b->height));
    b->pitch = mcl_size_div_up(b->width * b->bits, 32) * 4;
    return CL_SUCCESS;
}

/* A field of more than 8 bits keeps its top 8. A shorter one is repeated to fill 8, so that its
 * largest value becomes 255. Without a mask, the level is `absent`. */
static void set_field(bit_field *field, uint32_t mask, uint8_t absent) {
    *field = (bit_field){.mask = mask, .levels = {mask ? 0 : absent}};
    if (!mask)
        return;
    const int top = 32 - __builtin_clz(mask), width = top - __builtin_ctz(mask);
    const int kept = width < 8 ? width : 8;
    field->shift = (uint32_t)(top - kept);
    for (unsigned value = 0; value < 1U << kept; value++)
        for (int place = 16 - kept; place > 8 - kept; place -= kept)
            field->levels[value] |= (uint8_t)(value << place >> 8);
}

/* Moves `*end` past the masks, if they follow the header. */
static cl_int read_masks(bmp *b, size_t *end) {
    static const uint32_t usual[2][4] = {{0x7c00, 0x3e0, 0x1f, 0},
                                         {0xff0000, 0xff00, 0xff, 0xff000000}};
    uint32_t masks[4] = {0};
    if (b->compression == PLAIN) {
        memcpy(masks, usual[b->bits == 32], sizeof masks);
    } else {
        const bool alpha = b->compression == ALPHA_BIT_FIELDS || b->header_size >= ALPHA_HEADER;
        const size_t count = alpha ? 4 : 3;
        *end = mcl_size_max(*end, AT_MASKS + 4 * count);
        if (*end > b->size)
            return truncated(b);
        for (size_t c = 0; c < count; c++)
            masks[c] = load(b->data + AT_MASKS + 4 * c, 4) & UINT32_MAX >> (32 - b->bits);
        if (!(masks[0] | masks[1] | masks[2]))
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is damaged: its bit masks are empty", b->name);
    }
    for (size_t c = 0; c < 4; c++)
        set_field(&b->fields[c], masks[c], c == 3 ? 255 : 0);
    return CL_SUCCESS;
}

/* The palette is at `at`, and may be shorter than the header says. Missing colours are black. */
static cl_int read_palette(bmp *b, size_t at) {
    const size_t entry = b->header_size == CORE_HEADER ? 3 : 4, most = (size_t)1 << b->bits;
    const size_t stated = header_field(b, AT_COLOURS, 4);
    size_t count = stated && stated < most ? stated : most;
    if (b->start <= at) /* some writers forget the palette when they work out the offset */
        b->start = at + count * entry;
    if (b->start > b->size)
        return truncated(b);
    count = mcl_size_min(count, (b->start - at) / entry);
    for (size_t i = 0; i < MCL_COUNT(b->palette); i++) {
        for (size_t c = 0; c < 3 && i < count; c++)
            b->palette[i][c] = b->data[at + i * entry + 2 - c];
        b->palette[i][3] = 255;
    }
    return CL_SUCCESS;
}

static uint8_t *row_of(const bmp *b, const mcl_pixels *to, size_t stored_row) {
    const size_t y = b->top_down ? stored_row : b->height - 1 - stored_row;
    return (uint8_t *)to->data + y * to->row_pitch;
}

static inline void put(uint8_t *row, size_t channels, size_t x, const uint8_t rgba[4]) {
    if (channels == 4)
        memcpy(row + 4 * x, rgba, 4);
    else
        row[x] = mcl_pixel_luma(rgba);
}

/* The colour of pixel `x` among indices of `bits` bits each, the first in a byte's high bits. */
static const uint8_t *colour_at(const bmp *b, const uint8_t *indices, size_t x) {
    const size_t bit = x * b->bits;
    return b->palette[indices[bit / 8] >> (8 - b->bits - bit % 8) & ((1U << b->bits) - 1)];
}

/* The codes are pairs of bytes. A count and a byte of indices repeat those. A count of 0 is an
 * escape: 0 ends the row, 1 ends the picture, 2 jumps ahead, and more is a number of literal
 * pixels. Pixels past the end of a row are dropped. Without `to`, this only checks the length. */
static cl_int decode_runs(const bmp *b, const mcl_pixels *to) {
    const uint8_t *at = b->data + b->start, *end = b->data + b->size;
    for (size_t x = 0, y = 0; y < b->height && (y + 1 < b->height || x < b->width);) {
        if (end - at < 2)
            return truncated(b);
        const bool escape = at[0] == 0;
        const size_t count = at[escape];
        size_t extra = 0;
        if (escape && count >= 2)
            extra = count == 2 ? 2 : mcl_size_div_up(count * b->bits, 16) * 2;
        if ((size_t)(end - at) < 2 + extra)
            return truncated(b);

        if (!escape || count > 2) {
            for (size_t i = 0; to && i < count && x + i < b->width; i++)
                put(row_of(b, to, y), to->channels, x + i,
                    escape ? colour_at(b, at + 2, i) : colour_at(b, at + 1, i % (8 / b->bits)));
            x = mcl_size_min(x + count, b->width);
        } else if (count == 2) {
            x = mcl_size_min(x + at[2], b->width);
            y += at[3];
        } else {
            x = 0;
            y = count == 0 ? y + 1 : b->height;
        }
        at += 2 + extra;
    }
    return CL_SUCCESS;
}

static bool has_runs(const bmp *b) {
    return b->compression == RLE8 || b->compression == RLE4;
}

static cl_int parse(const void *file, size_t size, const char *name, bmp *b) {
    *b = (bmp){.data = file, .size = file ? size : 0, .name = name ? name : "the picture"};
    MCL_TRY(read_header(b));
    size_t headers_end = AT_HEADER_SIZE + b->header_size;
    b->start = load(b->data + AT_PIXELS_OFFSET, 4);
    if (b->bits <= 8)
        MCL_TRY(read_palette(b, headers_end));
    else if (b->bits != 24)
        MCL_TRY(read_masks(b, &headers_end));
    b->start = mcl_size_max(b->start, headers_end);
    if (has_runs(b))
        return decode_runs(b, NULL);

    /* Some writers leave out the padding of the last row. */
    const size_t bytes = b->pitch * (b->height - 1) + mcl_size_div_up(b->width * b->bits, 8);
    return mcl_size_add(b->start, bytes) > b->size ? truncated(b) : CL_SUCCESS;
}

cl_int mcl_bmp_inspect(const void *file, size_t size, const char *name, mcl_bmp_info *info) {
    bmp b;
    MCL_TRY(parse(file, size, name, &b));
    *info = (mcl_bmp_info){.width = b.width, .height = b.height, .alpha = b.fields[3].mask != 0};
    return CL_SUCCESS;
}

/* The format says that the fourth byte of a plain 32-bit pixel is unused. Many programs keep alpha
 * there, and the others leave it 0. */
static bool fourth_bytes_are_unused(const bmp *b) {
    for (size_t i = 0; i < b->width * b->height; i++)
        if (b->data[b->start + 4 * i + 3])
            return false;
    return true;
}

static void decode_row(const bmp *b, const uint8_t *from, uint8_t *row, size_t channels) {
    const size_t width = b->width;
    if (b->bits <= 8) {
        for (size_t x = 0; x < width; x++)
            put(row, channels, x, colour_at(b, from, x));
    } else if (b->bits == 24) {
        for (size_t x = 0; x < width; x++, from += 3)
            put(row, channels, x, (uint8_t[]){from[2], from[1], from[0], 255});
    } else {
        for (size_t x = 0; x < width; x++) {
            const uint32_t pixel = b->bits == 16 ? load(from + 2 * x, 2) : load(from + 4 * x, 4);
            uint8_t rgba[4];
            for (size_t c = 0; c < 4; c++)
                rgba[c] = b->fields[c].levels[(pixel & b->fields[c].mask) >> b->fields[c].shift];
            put(row, channels, x, rgba);
        }
    }
}

cl_int mcl_bmp_decode(const void *file, size_t size, const char *name, const mcl_pixels *pixels) {
    bmp b;
    mcl_pixels to;
    MCL_TRY(parse(file, size, name, &b));
    MCL_TRY(mcl_pixels_complete(pixels, &to));
    if (to.width != b.width || to.height != b.height)
        return MCL_FAIL(CL_INVALID_VALUE, "%s is %zux%zu, but the memory for it is %zux%zu", b.name,
                        b.width, b.height, to.width, to.height);
    if (has_runs(&b)) {
        for (size_t y = 0; y < b.height; y++) /* pixels that the codes skip get the first colour */
            for (size_t x = 0; x < b.width; x++)
                put(row_of(&b, &to, y), to.channels, x, b.palette[0]);
        return decode_runs(&b, &to);
    }
    if (b.bits == 32 && b.compression == PLAIN && fourth_bytes_are_unused(&b))
        set_field(&b.fields[3], 0, 255);
    for (size_t y = 0; y < b.height; y++)
        decode_row(&b, b.data + b.start + y * b.pitch, row_of(&b, &to, y), to.channels);
    return CL_SUCCESS;
}

static bool has_transparency(const mcl_pixels *pixels) {
    for (size_t y = 0; pixels->channels == 4 && y < pixels->height; y++)
        for (size_t x = 0; x < pixels->width; x++)
            if (((const uint8_t *)pixels->data)[y * pixels->row_pitch + 4 * x + 3] != 255)
                return true;
    return false;
}

static void store(uint8_t *at, size_t value) {
    for (size_t i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static void write_header(FILE *stream, const mcl_pixels *pixels, bool alpha, size_t pitch) {
    static const uint32_t masks[] = {0xff0000, 0xff00, 0xff, 0xff000000};
    const size_t start = AT_HEADER_SIZE + (alpha ? V4_HEADER : INFO_HEADER);
    uint8_t header[AT_HEADER_SIZE + V4_HEADER] = {'B', 'M', [AT_PLANES] = 1};
    store(header + AT_FILE_SIZE, start + pitch * pixels->height);
    store(header + AT_PIXELS_OFFSET, start);
    store(header + AT_HEADER_SIZE, start - AT_HEADER_SIZE);
    store(header + AT_WIDTH, pixels->width);
    store(header + AT_HEIGHT, pixels->height);
    header[AT_BITS] = alpha ? 32 : 24;
    header[AT_COMPRESSION] = alpha ? BIT_FIELDS : PLAIN;
    store(header + AT_IMAGE_SIZE, pitch * pixels->height);
    for (size_t c = 0; c < 4; c++)
        store(header + AT_MASKS + 4 * c, masks[c]);
    store(header + AT_COLOUR_SPACE, 0x73524742); /* "sRGB" */
    fwrite(header, 1, start, stream);
}

static cl_int write_file(FILE *stream, void *user) {
    const mcl_pixels *pixels = user;
    const bool alpha = has_transparency(pixels), colour = pixels->channels == 4;
    const size_t pitch = mcl_size_round_up(pixels->width * (alpha ? 4 : 3), 4);
    uint8_t *row = calloc(mcl_size_max(pitch, 1), 1);
    if (!row)
        return MCL_FAIL_NO_MEMORY();
    write_header(stream, pixels, alpha, pitch);
    for (size_t y = pixels->height; y-- > 0;) {
        const uint8_t *from = (const uint8_t *)pixels->data + y * pixels->row_pitch;
        uint8_t *to = row;
        for (size_t x = 0; x < pixels->width; x++, from += pixels->channels) {
            *to++ = from[colour ? 2 : 0];
            *to++ = from[colour ? 1 : 0];
            *to++ = from[0];
            if (alpha)
                *to++ = from[3];
        }
        fwrite(row, 1, pitch, stream);
    }
    free(row);
    return CL_SUCCESS;
}

cl_int mcl_bmp_write(const char *path, const mcl_pixels *pixels) {
    mcl_pixels full;
    MCL_TRY(mcl_pixels_check_size(path, pixels->width, pixels->height));
    MCL_TRY(mcl_pixels_complete(pixels, &full));
    return mcl_file_replace(path, write_file, &full);
}
