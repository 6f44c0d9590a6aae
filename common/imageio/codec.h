/* What the formats share. */
#ifndef MALICL_IMAGEIO_CODEC_H
#define MALICL_IMAGEIO_CODEC_H

#include <malicl/error.h>
#include <malicl/file.h>
#include <malicl/imageio.h>

#include <stdlib.h>
#include <string.h>

/* A PNG chunk that describes colour, kept byte for byte. */
typedef struct colour_chunk {
    char name[5];
    uint8_t data[32];
    size_t size;
} colour_chunk;

typedef struct picture_file {
    mcl_picture info; /* first, so that the public pointer is this struct's */
    mcl_scope *scope;
    const struct codec *codec;
    const char *name;
    const uint8_t *data;
    size_t size;
    bool cut_short;   /* the header promises more bytes than there are */
    int orientation;  /* as Exif numbers it; 0 and 1 are upright */
    uint8_t *profile; /* ICC */
    size_t profile_size;
    colour_chunk chunks[4];
    size_t chunk_count;
} picture_file;

typedef struct write_job {
    const char *path;
    mcl_pixels pixels;          /* with its defaults filled in */
    const picture_file *source; /* never NULL */
    bool grey, alpha;           /* what the file should hold */
    int jpeg_quality;
} write_job;

typedef struct codec {
    cl_int (*read_header)(picture_file *file);
    cl_int (*decode)(const picture_file *file, const mcl_pixels *pixels);
    mcl_write_fn encode; /* of a write_job */
} codec;

extern const codec mcl_png_codec, mcl_jpeg_codec, mcl_bmp_codec;

typedef enum stb_format {
    STB_JPEG,
    STB_BMP
} stb_format;
typedef void (*stb_sink)(void *user, void *data, int size);

cl_int mcl_stb_decode(const picture_file *file, const mcl_pixels *pixels);
cl_int mcl_stb_encode(const write_job *job, stb_format format, stb_sink sink, void *user);

static inline uint8_t *pixel_row(const mcl_pixels *pixels, size_t y) {
    return (uint8_t *)pixels->data + y * pixels->row_pitch;
}

/* BT.601, in 16-bit fixed point. The weights add up to 1, so grey stays as it is. */
static inline uint8_t luma(const uint8_t *rgb) {
    return (uint8_t)((19595U * rgb[0] + 38470U * rgb[1] + 7471U * rgb[2] + 32768U) >> 16);
}

/* A profile is for grey or for RGB, and is wrong on the other. */
static inline bool profile_fits(const picture_file *file, bool grey) {
    return file->profile_size >= 128 && memcmp(file->profile + 16, grey ? "GRAY" : "RGB ", 4) == 0;
}

static inline cl_int fail_truncated(const picture_file *file) {
    return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is truncated: it ends early, after %zu bytes",
                    file->name, file->size);
}

#endif
