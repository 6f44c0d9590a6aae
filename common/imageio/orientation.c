/* The Exif orientation of a JPEG or a PNG: reading it, and turning the picture upright. */
#include "codec.h"

#ifdef MCL_WITH_EXIF
#include <libexif/exif-data.h>

static int orientation_in(const uint8_t *data, size_t size) {
    ExifData *exif = exif_data_new_from_data(data, (unsigned)size);
    if (!exif)
        return 0;
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const int orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                                ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                                : 0;
    exif_data_unref(exif);
    return orientation <= 8 ? orientation : 0;
}
#else
#define orientation_in(data, size) 0
#endif

cl_int mcl_exif_read(picture_file *file, const uint8_t *data, size_t size) {
    /* libexif wants the name that a JPEG's segment has. A PNG's chunk usually lacks it. */
    const size_t named = has_exif_name(data, size) ? sizeof EXIF_NAME : 0;
    const size_t whole_size = sizeof EXIF_NAME + size - named;
    uint8_t *whole = mcl_scope_alloc(file->scope, whole_size, 1);
    if (!whole)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(whole, EXIF_NAME, sizeof EXIF_NAME);
    memcpy(whole + sizeof EXIF_NAME, data + named, size - named);
    file->orientation = orientation_in(whole, whole_size);
    mcl_scope_release(file->scope, whole);
    return CL_SUCCESS;
}

void mcl_exif_place(int orientation, const mcl_pixels *strip, size_t first_row,
                    const mcl_pixels *upright) {
    const bool transposed = is_on_its_side(orientation);
    const bool from_right =
        orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
    const bool from_bottom = orientation == 3 || orientation == 4 || orientation >= 7;
    const ptrdiff_t channels = (ptrdiff_t)upright->channels, pitch = (ptrdiff_t)upright->row_pitch;
    const ptrdiff_t across = from_right ? -channels : channels, down = from_bottom ? -pitch : pitch;
    /* The steps in the upright picture for a step along a stored row, and to the next one. */
    const ptrdiff_t x_step = transposed ? down : across, y_step = transposed ? across : down;
    uint8_t *corner = pixel_row(upright, from_bottom ? upright->height - 1 : 0) +
                      (from_right ? upright->width - 1 : 0) * upright->channels;

    /* A turn writes down columns. Small squares keep both sides in the cache. */
    const size_t width = strip->width, side = transposed ? 16 : width;
    for (size_t top = 0; top < strip->height; top += STRIP_ROWS) {
        const size_t bottom = mcl_size_min(top + STRIP_ROWS, strip->height);
        for (size_t left = 0; left < width; left += side) {
            const size_t right = mcl_size_min(left + side, width);
            for (size_t y = top; y < bottom; y++) {
                const uint8_t *from = pixel_row(strip, y);
                uint8_t *to = corner + (ptrdiff_t)(first_row + y) * y_step;
                for (size_t x = left; channels == 4 && x < right; x++)
                    memcpy(to + (ptrdiff_t)x * x_step, from + 4 * x, 4);
                for (size_t x = left; channels == 1 && x < right; x++)
                    to[(ptrdiff_t)x * x_step] = from[x];
            }
        }
    }
}
