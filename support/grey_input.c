#include "grey_input.h"

#include <math.h>

cl_int grey_input_open(sample *s, const size_t size[2], grey_input *input) {
    *input = (grey_input){.width = size[0] ? size[0] : 1920, .height = size[1] ? size[1] : 1080};
    if (s->operand && size[0])
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--size is for the built-in pattern, not for a file");
    if (s->operand) {
        MCL_TRY(mcl_picture_open(s->rt->scope, s->operand, &input->picture));
        input->width = input->picture->width;
        input->height = input->picture->height;
    } else if (mcl_size_mul(input->width, input->height) > MCL_PICTURE_MAX_PIXELS ||
               mcl_size_max(input->width, input->height) > MCL_PICTURE_MAX_SIDE) {
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%zux%zu is past the limit of %zu pixels, %zu a side",
                        input->width, input->height, MCL_PICTURE_MAX_PIXELS, MCL_PICTURE_MAX_SIDE);
    }
    report_count(s->out, "width", input->width);
    report_count(s->out, "height", input->height);
    return CL_SUCCESS;
}

/* Rings over a chequerboard, for edges at every angle, and a little noise to show up a misplaced
 * read. x and y are from the centre, in sixths of the shorter side. */
static unsigned char pattern_at(float x, float y, uint32_t noise) {
    const float radius = sqrtf(x * x + y * y);
    const int square = (int)floorf(x) + (int)floorf(y);
    const int level =
        radius < 2.5f ? ((int)(radius * radius * 2) & 1 ? 225 : 25) : (square & 1 ? 160 : 80);
    return (unsigned char)(level + (int)(noise >> 29));
}

cl_int grey_input_read(const grey_input *input, void *data, size_t row_pitch) {
    const size_t width = input->width, height = input->height;
    if (input->picture) {
        const mcl_pixels pixels = {
            .data = data, .width = width, .height = height, .channels = 1, .row_pitch = row_pitch};
        return mcl_picture_decode(input->picture, &pixels);
    }
    const float scale = 6.0f / (float)mcl_size_min(width, height);
    uint64_t seed = 1;
    for (size_t y = 0; y < height; y++) {
        unsigned char *row = (unsigned char *)data + y * row_pitch;
        for (size_t x = 0; x < width; x++)
            row[x] = pattern_at(((float)x - 0.5f * (float)width) * scale,
                                ((float)y - 0.5f * (float)height) * scale, sample_random(&seed));
    }
    return CL_SUCCESS;
}
