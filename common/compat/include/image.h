/* The picture functions of Arm's 2013 Mali OpenCL SDK, over <malicl/bmp.h>.
 *
 * Pixels are packed, with the top row first. Each function returns true on success. After a null
 * pointer, a negative size or a bad file, it prints the cause to standard error and returns false.
 * The conversions may work in place, if the memory has room for the larger of the two forms. */
#ifndef MALICL_COMPAT_IMAGE_H
#define MALICL_COMPAT_IMAGE_H

#include "common.h"

#include <new>

namespace malicl_compat {

inline bool convertible(const void *in, const void *out, int width, int height) {
    if (!in || !out)
        return succeeded(MCL_FAIL(CL_INVALID_VALUE, "a pointer to pixels is null"));
    if (width < 0 || height < 0)
        return succeeded(MCL_FAIL(CL_INVALID_VALUE, "a picture cannot be %dx%d", width, height));
    return true;
}

inline size_t pixel_count(int width, int height) {
    return static_cast<size_t>(width) * static_cast<size_t>(height);
}

/* Describes new RGBA pixels, which `scope` owns. */
inline cl_int allocate_pixels(mcl_scope *scope, size_t width, size_t height, mcl_pixels *pixels) {
    *pixels = mcl_pixels();
    pixels->width = width;
    pixels->height = height;
    pixels->data = mcl_scope_alloc(scope, width * height, 4);
    return pixels->data ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

inline cl_int load_bitmap(mcl_scope *scope, const char *path, mcl_pixels *pixels) {
    char *file;
    size_t size;
    mcl_bmp_info info;
    MCL_TRY(mcl_file_read(scope, path, MCL_PICTURE_MAX_FILE_SIZE, &file, &size));
    MCL_TRY(mcl_bmp_inspect(file, size, path, &info));
    MCL_TRY(allocate_pixels(scope, info.width, info.height, pixels));
    return mcl_bmp_decode(file, size, path, pixels);
}

} // namespace malicl_compat

/* Computes 0.2126 R + 0.7152 G + 0.0722 B in float, and truncates it. */
inline bool RGBToLuminance(const unsigned char *rgb, unsigned char *luminance, int width,
                           int height) {
    if (!malicl_compat::convertible(rgb, luminance, width, height))
        return false;
    for (size_t i = 0; i < malicl_compat::pixel_count(width, height); i++) {
        /* volatile rounds each product. A fused multiply-add would truncate some pixels to
         * another level on an Arm board than on a PC. */
        const volatile float r = 0.2126f * float(rgb[3 * i]), g = 0.7152f * float(rgb[3 * i + 1]),
                             b = 0.0722f * float(rgb[3 * i + 2]);
        luminance[i] = static_cast<unsigned char>(r + g + b);
    }
    return true;
}

/* Repeats each value in all three channels. */
inline bool luminanceToRGB(const unsigned char *luminance, unsigned char *rgb, int width,
                           int height) {
    if (!malicl_compat::convertible(luminance, rgb, width, height))
        return false;
    for (size_t i = malicl_compat::pixel_count(width, height); i-- > 0;)
        rgb[3 * i] = rgb[3 * i + 1] = rgb[3 * i + 2] = luminance[i];
    return true;
}

/* Adds an alpha of 255. */
inline bool RGBToRGBA(const unsigned char *rgb, unsigned char *rgba, int width, int height) {
    if (!malicl_compat::convertible(rgb, rgba, width, height))
        return false;
    for (size_t i = malicl_compat::pixel_count(width, height); i-- > 0;) {
        rgba[4 * i + 3] = 255;
        for (size_t c = 3; c-- > 0;)
            rgba[4 * i + c] = rgb[3 * i + c];
    }
    return true;
}

/* Drops the alpha. */
inline bool RGBAToRGB(const unsigned char *rgba, unsigned char *rgb, int width, int height) {
    if (!malicl_compat::convertible(rgba, rgb, width, height))
        return false;
    for (size_t i = 0; i < malicl_compat::pixel_count(width, height); i++)
        for (size_t c = 0; c < 3; c++)
            rgb[3 * i + c] = rgba[4 * i + c];
    return true;
}

/* Reads any BMP file as RGB. The caller frees `*imageData` with delete[]. It is null after a
 * failure. */
/* NOLINTNEXTLINE(performance-unnecessary-value-param): old code may declare it so itself */
inline bool loadFromBitmap(std::string filename, int *width, int *height,
                           unsigned char **imageData) {
    using malicl_compat::succeeded;
    if (imageData)
        *imageData = NULL;
    if (!width || !height || !imageData)
        return succeeded(MCL_FAIL(CL_INVALID_VALUE, "a pointer for the picture is null"));
    malicl_compat::scope_owner scope;
    mcl_pixels rgba;
    if (!succeeded(mcl_scope_create(NULL, &scope.object)) ||
        !succeeded(malicl_compat::load_bitmap(scope.object, filename.c_str(), &rgba)))
        return false;
    *imageData = new (std::nothrow) unsigned char[3 * rgba.width * rgba.height];
    if (!*imageData)
        return succeeded(MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "%s: out of memory", filename.c_str()));
    *width = static_cast<int>(rgba.width);
    *height = static_cast<int>(rgba.height);
    return RGBAToRGB(static_cast<unsigned char *>(rgba.data), *imageData, *width, *height);
}

/* Writes RGB pixels as a 24-bit BMP file. After a failure, an existing file is as it was. */
/* NOLINTNEXTLINE(performance-unnecessary-value-param): old code may declare it so itself */
inline bool saveToBitmap(std::string filename, int width, int height,
                         const unsigned char *imageData) {
    using malicl_compat::succeeded;
    const size_t columns = static_cast<size_t>(width), rows = static_cast<size_t>(height);
    malicl_compat::scope_owner scope;
    mcl_pixels rgba;
    return malicl_compat::convertible(imageData, imageData, width, height) &&
           succeeded(mcl_pixels_check_size(filename.c_str(), columns, rows)) &&
           succeeded(mcl_scope_create(NULL, &scope.object)) &&
           succeeded(malicl_compat::allocate_pixels(scope.object, columns, rows, &rgba)) &&
           RGBToRGBA(imageData, static_cast<unsigned char *>(rgba.data), width, height) &&
           succeeded(mcl_bmp_write(filename.c_str(), &rgba));
}

#endif
