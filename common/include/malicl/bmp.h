/* BMP files, which need no other library. For PNG and JPEG as well, use <malicl/imageio.h>.
 *
 * The reader takes Windows and OS/2 headers, 1 to 32 bits a pixel, bit fields, and 4-bit and 8-bit
 * run-length coding. A damaged file is MCL_ERROR_BAD_DATA, and `name` is used in its message. */
#ifndef MALICL_BMP_H
#define MALICL_BMP_H

#include "base.h"
#include "pixels.h"

MCL_BEGIN_DECLS

/* What a file's header says. */
typedef struct mcl_bmp_info {
    size_t width, height;
    bool alpha; /* whether the file can have transparent pixels */
} mcl_bmp_info;

/* Checks the `size` bytes of a file, and describes its picture. */
cl_int mcl_bmp_inspect(const void *file, size_t size, const char *name, mcl_bmp_info *info);

/* Decodes the bytes of a file into `pixels`, which must have the picture's size. */
cl_int mcl_bmp_decode(const void *file, size_t size, const char *name, const mcl_pixels *pixels);

/* Writes a 24-bit file, or a 32-bit one if any pixel is transparent. If the call fails, an
 * existing file is left as it was. */
cl_int mcl_bmp_write(const char *path, const mcl_pixels *pixels);

MCL_END_DECLS

#endif
