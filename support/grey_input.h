/* The grey picture that a filter sample works on: the user's file, or else a pattern of any size.
 * It needs malicl::imageio, so a sample that uses it lists grey_input.c among its own sources. */
#ifndef SAMPLE_GREY_INPUT_H
#define SAMPLE_GREY_INPUT_H

#include "sample.h"

#include <malicl/imageio.h>

typedef struct grey_input {
    size_t width, height;
    mcl_picture *picture; /* NULL for the pattern; the sample's runtime owns it */
} grey_input;

/* Opens the sample's operand, or the pattern at `size`, where zeros mean 1920x1080.
 * Reports the width and height. There are at most MCL_PICTURE_MAX_PIXELS. */
cl_int grey_input_open(sample *s, const size_t size[2], grey_input *input);

/* Writes one byte for each pixel, in rows that are `row_pitch` bytes apart. */
cl_int grey_input_read(const grey_input *input, void *data, size_t row_pitch);

/* The index of the neighbour `step` (-1, 0 or 1) away from `i`, repeating the edge. */
static inline size_t grey_input_neighbour(size_t i, int step, size_t count) {
    return step < 0 ? i - (i > 0) : i + (step > 0 && i + 1 < count);
}

#endif
