/* A picture in host memory, as the functions for picture files take it. */
#ifndef MALICL_PIXELS_H
#define MALICL_PIXELS_H

#include "base.h"

MCL_BEGIN_DECLS

/* Reading or writing a larger picture than this fails with MCL_ERROR_TOO_LARGE. */
#define MCL_PICTURE_MAX_PIXELS ((size_t)1 << 28)
#define MCL_PICTURE_MAX_SIDE ((size_t)1000000)
#define MCL_PICTURE_MAX_FILE_SIZE ((size_t)INT32_MAX)

/* Describes 8-bit pixels, with the top row first. It does not own them. */
typedef struct mcl_pixels {
    void *data;
    size_t width, height;
    size_t channels;  /* 1 is grey; 4, the default, is R, G, B and an alpha not premultiplied */
    size_t row_pitch; /* the bytes from one row to the next; by default rows have no padding */
} mcl_pixels;

/* Checks `given`, and copies it to `full` with the defaults filled in. */
cl_int mcl_pixels_complete(const mcl_pixels *given, mcl_pixels *full);

/* Fails if a picture of this size is empty or past the limits. `name` is used in the message. */
cl_int mcl_pixels_check_size(const char *name, size_t width, size_t height);

/* Returns the BT.601 luma of a pixel. A grey pixel keeps its value. */
static inline uint8_t mcl_pixel_luma(const uint8_t rgb[3]) {
    return (uint8_t)((19595U * rgb[0] + 38470U * rgb[1] + 7471U * rgb[2] + 32768U) >> 16);
}

MCL_END_DECLS

#endif
