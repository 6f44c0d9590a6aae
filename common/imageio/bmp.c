/* BMP. stb has the pixels, but it pads a cut file with black, so the length is checked here. */
#include "codec.h"

/* Where the fields are. */
enum {
    PIXELS_AT = 10,
    INFO_SIZE = 14,
    WIDTH = 18,
    HEIGHT = 22,
    BITS = 28,
    COMPRESSION = 30,
    HEADERS_END = 54
};

static uint32_t field(const picture_file *file, size_t at) {
    const uint8_t *b = file->data + at;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static cl_int read_header(picture_file *file) {
    if (file->size >= WIDTH && (field(file, INFO_SIZE) < 40 || field(file, INFO_SIZE) > 124))
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is not a Windows BMP picture", file->name);
    if (file->size < HEADERS_END)
        return fail_truncated(file);
    const uint32_t compression = field(file, COMPRESSION), bits = field(file, BITS) & 0xffff;
    if (compression != 0 && compression != 3) /* 3 is plain pixels with bit masks */
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is a compressed BMP, which cannot be read",
                        file->name);

    const uint32_t height = field(file, HEIGHT); /* negative if the top row comes first */
    file->info.width = field(file, WIDTH);
    file->info.height = height > INT32_MAX ? 0U - height : height;
    file->info.alpha = bits == 32 || (bits == 16 && compression == 3);

    /* Rows are padded to 4 bytes. Some writers leave the last row's padding out. */
    const size_t row_bits = mcl_size_mul(file->info.width, bits);
    const size_t row = mcl_size_div_up(row_bits, 8), pitch = mcl_size_round_up(row, 4);
    const size_t end = mcl_size_add(field(file, PIXELS_AT), mcl_size_mul(pitch, file->info.height));
    file->cut_short = end > file->size + (pitch - row);
    return CL_SUCCESS;
}

static void write_bytes(void *stream, void *data, int size) {
    fwrite(data, 1, (size_t)size, stream);
}

static cl_int encode(FILE *stream, void *user) {
    return mcl_stb_encode(user, STB_BMP, write_bytes, stream);
}

const codec mcl_bmp_codec = {read_header, mcl_stb_decode, encode};
