/* Reads and writes PNG, JPEG and BMP files. The pixels can have any row pitch, so a picture can be
 * decoded straight into a mapped buffer or image. Open the picture first, to learn its size:
 *
 *     mcl_picture *picture;
 *     MCL_TRY(mcl_picture_open(scope, "in.jpg", &picture));
 *     mcl_pixels pixels = {.width = picture->width, .height = picture->height};
 *     pixels.data = mcl_scope_alloc(scope, pixels.width * pixels.height, 4);
 *     MCL_TRY(mcl_picture_decode(picture, &pixels));
 *     MCL_TRY(mcl_picture_write("out.png", &pixels, NULL));
 *
 * <malicl/pixels.h> has mcl_pixels and the size limits. A JPEG is also limited to 65500 pixels a
 * side. */
#ifndef MALICL_IMAGEIO_H
#define MALICL_IMAGEIO_H

#include <malicl/base.h>
#include <malicl/error.h>
#include <malicl/pixels.h>
#include <malicl/scope.h>

MCL_BEGIN_DECLS

/* An open picture. The library allocates it, and callers only read it. */
typedef struct mcl_picture {
    size_t width, height; /* the size after the picture is turned upright by its Exif orientation */
    bool grey;            /* whether the file has no colour */
    bool alpha;           /* whether the file can have transparent pixels */
} mcl_picture;

/* Reads a file or a pipe into memory, recognises its format by its contents, and checks its header.
 * A file of another format, or with a damaged header, is MCL_ERROR_BAD_DATA.
 *
 * `scope` owns the picture. If `scope` is NULL, the caller must call mcl_picture_close. The file
 * is closed again before this returns, so you may replace it. */
cl_int mcl_picture_open(mcl_scope *scope, const char *path, mcl_picture **picture);

/* Opens a file that is already in memory. The bytes are not copied, so they must outlive the
 * picture. `name` is used in messages. */
cl_int mcl_picture_open_memory(mcl_scope *scope, const void *data, size_t size, const char *name,
                               mcl_picture **picture);

/* Decodes the picture into `pixels`, which must have the picture's size. The padding between rows
 * is left alone. You can decode one picture any number of times.
 *
 * Samples are scaled to 8 bits, with no gamma conversion. If `pixels` has one channel, it receives
 * the BT.601 luma, and alpha is dropped. If the file lacks some of its pixels, the call fails with
 * MCL_ERROR_BAD_DATA, and may have written a part of `pixels`. */
cl_int mcl_picture_decode(const mcl_picture *picture, const mcl_pixels *pixels);

/* The options of mcl_picture_write. */
typedef struct mcl_picture_write_desc {
    /* The picture that the pixels were made from, or NULL. The new file gets its colour profile or
     * gamma. If that picture is grey and the pixels still are, a PNG is written as grey too. */
    const mcl_picture *source;
    int jpeg_quality; /* from 1 to 100; the default is 92 */
} mcl_picture_write_desc;

/* Writes `pixels` in the format that `path` ends in: .png, .jpg, .jpeg or .bmp, in any letter case.
 * `desc` may be NULL.
 *
 * If all pixels are opaque, the file has no alpha channel. A JPEG never has one, so transparent
 * pixels are laid over white. If the call fails, an existing file is left as it was. */
cl_int mcl_picture_write(const char *path, const mcl_pixels *pixels,
                         const mcl_picture_write_desc *desc);

/* Checks that mcl_picture_write accepts this extension and size. Call it before a long
 * computation, so that a mistyped name does not waste the result. */
cl_int mcl_picture_check_output(const char *path, size_t width, size_t height);

/* Releases a picture before its scope would. It does nothing if `picture` is NULL. */
void mcl_picture_close(mcl_picture *picture);

MCL_END_DECLS

#endif
