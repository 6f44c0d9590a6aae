/* A frame's number seeds its shape, size, place, angle, colours and noise. */
#include "shapes.h"

#include <math.h>

const char *const shape_names[SHAPE_COUNT] = {"circle", "square", "triangle", "cross", "ring"};

shape_kind shape_in_frame(uint64_t number) {
    return (shape_kind)(sample_random(&number) % SHAPE_COUNT);
}

/* Each shape is upright and about 2 across, with its middle at 0, 0. */
static bool is_inside(shape_kind kind, float x, float y) {
    const float across = fabsf(x), along = fabsf(y), radius = sqrtf(x * x + y * y);
    switch (kind) {
    case CIRCLE:
        return radius < 0.85F;
    case SQUARE:
        return across < 0.72F && along < 0.72F;
    case TRIANGLE:
        return y > -0.5F && 1.732F * across + y < 1;
    case CROSS:
        return (across < 0.95F && along < 0.3F) || (across < 0.3F && along < 0.95F);
    default:
        return radius > 0.5F && radius < 0.9F;
    }
}

static float around(uint64_t *seed, float middle, float reach) {
    return middle + reach * sample_random_float(seed);
}

static cl_int paint(const mcl_frame_desc *frame, uint64_t number, void *data, void *user) {
    const shape_kind kind = shape_in_frame(number);
    const float width = (float)frame->width, height = (float)frame->height;
    const float side = fminf(width, height);
    uint64_t seed = ~number;
    const float size = side * around(&seed, 0.29F, 0.04F), angle = around(&seed, 0, 3.1416F);
    const float middle_x = around(&seed, width / 2, side * 0.07F);
    const float middle_y = around(&seed, height / 2, side * 0.07F);
    const float cosine = cosf(angle) / size, sine = sinf(angle) / size;
    float colours[2][3];
    for (size_t c = 0; c < 3; c++) {
        colours[0][c] = around(&seed, 55, 40);
        colours[1][c] = around(&seed, 195, 45);
    }
    uint8_t *pixel = data;
    for (size_t row = 0; row < frame->height; row++) {
        for (size_t column = 0; column < frame->width; column++) {
            const float x = (float)column + 0.5F - middle_x, y = (float)row + 0.5F - middle_y;
            const float *colour =
                colours[is_inside(kind, x * cosine + y * sine, y * cosine - x * sine)];
            const float noise = around(&seed, 0, 12);
            for (size_t c = 0; c < 3; c++)
                *pixel++ = (uint8_t)(colour[c] + noise);
        }
    }
    (void)user;
    return CL_SUCCESS;
}

const frame_painter shapes_painter = {
    "drawn shapes", {MCL_FRAME_RGB, 160, .height = 120}, .frames = 10, .paint = paint};
