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
    cl_int (*read_header)(picture_file *file); /* gives the size as it is stored */
    cl_int (*decode)(const picture_file *file, const mcl_pixels *pixels); /* upright */
    cl_int (*save)(write_job *job);
} codec;

extern const codec mcl_png_codec, mcl_jpeg_codec;

#define EXIF_NAME "Exif\0" /* with the literal's own NUL, it is six bytes */
#define STRIP_ROWS 32

static inline bool has_exif_name(const uint8_t *data, size_t size) {
    return size >= sizeof EXIF_NAME && memcmp(data, EXIF_NAME, sizeof EXIF_NAME - 1) == 0;
}

static inline bool is_on_its_side(int orientation) {
    return orientation >= 5;
}

/* Sets the file's orientation from its Exif data. Damaged data leaves the picture as it is. */
cl_int mcl_exif_read(picture_file *file, const uint8_t *data, size_t size);

/* Copies a strip of stored rows, from `first_row` on, to its place in the upright picture. */
void mcl_exif_place(int orientation, const mcl_pixels *strip, size_t first_row,
                    const mcl_pixels *upright);

static inline uint8_t *pixel_row(const mcl_pixels *pixels, size_t y) {
    return (uint8_t *)pixels->data + y * pixels->row_pitch;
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
