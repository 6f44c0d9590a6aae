#include "internal.h"

cl_int mcl_pixels_complete(const mcl_pixels *given, mcl_pixels *full) {
    *full = *given;
    if (!full->channels)
        full->channels = 4;
    if (full->channels != 1 && full->channels != 4)
        return MCL_FAIL(CL_INVALID_VALUE, "pixels have 1 or 4 channels, not %zu", full->channels);
    const size_t row = mcl_size_mul(full->width, full->channels);
    if (!full->row_pitch)
        full->row_pitch = row;
    if (full->row_pitch < row)
        return MCL_FAIL(CL_INVALID_VALUE, "a row pitch of %zu bytes is less than a row of %zu",
                        full->row_pitch, row);
    if (!full->data)
        return MCL_FAIL(CL_INVALID_VALUE, "the pixels have no data");
    return CL_SUCCESS;
}

cl_int mcl_pixels_check_size(const char *name, size_t width, size_t height) {
    if (mcl_size_mul(width, height) > MCL_PICTURE_MAX_PIXELS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s: %zux%zu is past the limit of %zu pixels", name,
                        width, height, MCL_PICTURE_MAX_PIXELS);
    if (mcl_size_max(width, height) > MCL_PICTURE_MAX_SIDE)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s: %zux%zu is past the limit of %zu pixels a side",
                        name, width, height, MCL_PICTURE_MAX_SIDE);
    if (width == 0 || height == 0)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s: a picture of %zux%zu is empty", name, width,
                        height);
    return CL_SUCCESS;
}
