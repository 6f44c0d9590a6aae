/* The pixels of JPEG and BMP files, through the system's stb headers. They are compiled in, and
 * privately, so a board needs no libstb and a program can have a copy of its own. */
#include "codec.h"

#ifndef __clang_analyzer__ /* stb is not this project's to lint */
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_WRITE_NO_STDIO
#ifdef __ARM_NEON
#define STBI_NEON
#endif
/* At -O3 under a sanitizer, GCC warns of code that it has inlined from these system headers. */
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <stb_image.h>
#include <stb_image_write.h>
#pragma GCC diagnostic pop

/* Copies RGBA or grey pixels as they were stored to where they belong in the upright picture. */
static void place(const uint8_t *stored, size_t channels, int orientation, const mcl_pixels *to) {
    const bool transposed = orientation >= 5;
    const bool from_right =
        orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
    const bool from_bottom = orientation == 3 || orientation == 4 || orientation >= 7;
    const size_t x_step = (transposed ? to->height : 1) * channels;
    const size_t y_step = (transposed ? 1 : to->width) * channels;
    /* Turning reads down columns. A narrow band of them stays in the cache. */
    const size_t band = transposed ? 64 : to->width;

    for (size_t left = 0; left < to->width; left += band) {
        const size_t right = mcl_size_min(left + band, to->width);
        for (size_t y = 0; y < to->height; y++) {
            const uint8_t *line = stored + (from_bottom ? to->height - 1 - y : y) * y_step;
            uint8_t *row = pixel_row(to, y);
            for (size_t x = left; x < right; x++) {
                const uint8_t *pixel = line + (from_right ? to->width - 1 - x : x) * x_step;
                if (to->channels == 4)
                    memcpy(row + 4 * x, pixel, 4);
                else
                    row[x] = channels == 1 ? *pixel : luma(pixel);
            }
        }
    }
}

cl_int mcl_stb_decode(const picture_file *file, const mcl_pixels *pixels) {
    const int channels = file->info.grey && pixels->channels == 1 ? 1 : 4;
    int width, height, in_file;
    uint8_t *stored =
        stbi_load_from_memory(file->data, (int)file->size, &width, &height, &in_file, channels);
    if (!stored) {
        const char *reason = stbi_failure_reason() ? stbi_failure_reason() : "unknown";
        return strcmp(reason, "outofmem") == 0
                   ? MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "%s: out of memory", file->name)
                   : MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is damaged: %s", file->name, reason);
    }
    const bool transposed = file->orientation >= 5;
    const bool as_promised = (size_t)(transposed ? height : width) == pixels->width &&
                             (size_t)(transposed ? width : height) == pixels->height;
    if (as_promised)
        place(stored, (size_t)channels, file->orientation, pixels);
    stbi_image_free(stored);
    return as_promised
               ? CL_SUCCESS
               : MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is damaged: it has two sizes", file->name);
}

/* stb takes no row pitch. Three channels are the picture laid over white. */
static void pack(const mcl_pixels *pixels, size_t channels, uint8_t *packed) {
    for (size_t y = 0; y < pixels->height; y++) {
        const uint8_t *pixel = pixel_row(pixels, y);
        if (channels == pixels->channels) {
            memcpy(packed, pixel, pixels->width * channels);
            packed += pixels->width * channels;
            continue;
        }
        for (size_t x = 0; x < pixels->width; x++, pixel += 4)
            for (size_t c = 0; c < 3; c++)
                *packed++ = (uint8_t)(255 - ((255 - pixel[c]) * pixel[3] + 127) / 255);
    }
}

cl_int mcl_stb_encode(const write_job *job, stb_format format, stb_sink sink, void *user) {
    const mcl_pixels *pixels = &job->pixels;
    const int width = (int)pixels->width, height = (int)pixels->height;
    const int channels = pixels->channels == 1 ? 1 : (job->alpha && format == STB_BMP ? 4 : 3);
    uint8_t *packed = malloc(pixels->width * pixels->height * (size_t)channels);
    if (!packed)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "%s: out of memory", job->path);
    pack(pixels, (size_t)channels, packed);
    const int written =
        format == STB_JPEG
            ? stbi_write_jpg_to_func(sink, user, width, height, channels, packed, job->jpeg_quality)
            : stbi_write_bmp_to_func(sink, user, width, height, channels, packed);
    free(packed);
    return written ? CL_SUCCESS : MCL_FAIL(MCL_ERROR_IO, "cannot encode %s", job->path);
}
