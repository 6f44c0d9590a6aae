/* Picture files: PNG, JPEG and BMP, to and from memory with any row pitch, such as a mapping.
 * Opening a picture gives its size, so that you can make and map the memory to decode it into. */
#ifndef MALICL_IMAGEIO_H
#define MALICL_IMAGEIO_H

#include <malicl/base.h>
#include <malicl/error.h>
#include <malicl/scope.h>

MCL_BEGIN_DECLS

/* Past any of these, reading and writing fail with MCL_ERROR_TOO_LARGE. */
#define MCL_PICTURE_MAX_PIXELS ((size_t)1 << 28)
#define MCL_PICTURE_MAX_SIDE ((size_t)1000000) /* but 65535 in a JPEG */
#define MCL_PICTURE_MAX_FILE_SIZE ((size_t)INT32_MAX)

/* A view of 8-bit pixels, top row first. It owns nothing. */
typedef struct mcl_pixels {
    void *data;
    size_t width, height;
    size_t channels;  /* 1 is grey; 4, the default, is R, G, B and an alpha not premultiplied */
    size_t row_pitch; /* bytes from row to row; the default is no padding */
    void *reserved[4];
} mcl_pixels;

/* An open picture. Allocated by the library and read-only for callers. */
typedef struct mcl_picture {
    size_t width, height; /* as it is meant to be seen: after a JPEG's Exif orientation */
    bool grey;            /* it has no colour */
    bool alpha;           /* it can have transparent pixels */
    void *reserved[4];
} mcl_picture;

/* Reads a file or a pipe, tells its format by its contents, and checks its header. `scope` owns
 * the picture, or the caller if that is NULL. It keeps no file open.
 * A foreign or damaged file is MCL_ERROR_BAD_DATA. */
cl_int mcl_picture_open(mcl_scope *scope, const char *path, mcl_picture **picture);

/* The same for a file's bytes, which must outlive the picture. `name` is for messages. */
cl_int mcl_picture_open_memory(mcl_scope *scope, const void *data, size_t size, const char *name,
                               mcl_picture **picture);

/* Decodes into `pixels`, which must have the picture's size, and leaves the rows' padding alone.
 * Samples are scaled to 8 bits with no gamma conversion. One channel receives the BT.601 luma,
 * without alpha. May be called more than once. */
cl_int mcl_picture_decode(const mcl_picture *picture, const mcl_pixels *pixels);

typedef struct mcl_picture_write_desc {
    /* Optional: the picture that the pixels were made from. Its colour profile or gamma is carried
     * over, and if it is grey and they still are, a PNG is too. */
    const mcl_picture *source;
    int jpeg_quality; /* 1 to 100; the default is 92 */
    void *reserved[6];
} mcl_picture_write_desc;

/* Writes the format that `path` ends in: .png, .jpg, .jpeg or .bmp, in any letter case. Opaque
 * pixels give a file without alpha; in a JPEG, transparent ones are laid over white.
 * After a failure an existing file is as it was. `desc` may be NULL. */
cl_int mcl_picture_write(const char *path, const mcl_pixels *pixels,
                         const mcl_picture_write_desc *desc);

/* Fails as mcl_picture_write would for this extension and size, before the work is done. */
cl_int mcl_picture_check_output(const char *path, size_t width, size_t height);

/* Releases a picture before its scope does. Accepts NULL. */
void mcl_picture_close(mcl_picture *picture);

MCL_END_DECLS

#endif
