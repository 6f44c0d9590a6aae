/* In the scene, x and y both run from 0 to 1, whatever the frame's size. */
#include "clip.h"

#include <math.h>
#include <string.h>

#define FRAMES 60
#define HORIZON 0.66
#define ASPECT (16.0 / 9)

typedef struct colour {
    double r, g, b;
} colour;

/* From the scene to the sign, on which x and y run from 0 to 1. */
static const double to_sign[3][3] = {
    {4.872, -0.209, -3.000}, {0.800, 2.159, -1.216}, {1.647, -0.330, -0.070}};

static colour blend(colour a, colour b, double share) {
    share = fmin(fmax(share, 0), 1);
    return (colour){a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share,
                    a.b + (b.b - a.b) * share};
}

/* Rises from 0 at whole numbers to 1 halfway between them. */
static double zigzag(double x) {
    return 2 * fabs(x - floor(x + 0.5));
}

static colour sign_at(double x, double y) {
    /* clang-format off */
    static const char letters[][21] = {
        "           # #     #",
        "           #       #",
        "####   ##  # #  ## #",
        "# # #    # # # #   #",
        "# # #  ### # # #   #",
        "# # # #  # # # #   #",
        "# # #  ### # #  ## #",
    };
    /* clang-format on */
    static const colour bars[] = {{0.9, 0.2, 0.2}, {1, 0.6, 0.1},   {1, 0.9, 0.2},
                                  {0.2, 0.7, 0.3}, {0.1, 0.6, 0.9}, {0.5, 0.3, 0.8}};
    const colour ink = {0.08, 0.08, 0.2}, paper = {0.98, 0.97, 0.93};
    if (fmax(fabs(x - 0.5), fabs(y - 0.5)) > 0.47)
        return ink;
    if (fabs(x - 0.5) < 0.39 && y > 0.6 && y < 0.87)
        return bars[(int)((x - 0.11) / 0.131)];
    const double column = (x - 0.11) * 25.5, row = (y - 0.16) * 20;
    const bool in_text = column >= 0 && column < 20 && row >= 0 && row < 7;
    return in_text && letters[(int)row][(int)column] == '#' ? ink : paper;
}

static colour landscape_at(double x, double y) {
    if (y > HORIZON) {
        const double depth = 0.34 / (y - HORIZON + 0.06);
        const bool line = zigzag((x - 0.42) * depth * 7) < 0.07 || zigzag(depth * 1.6) < 0.08;
        return line ? (colour){0.1, 0.85, 0.9} : (colour){0.07, 0.06, 0.22};
    }
    if (y > HORIZON - 0.07 * zigzag(x * 4.3 + 0.2) - 0.03 * zigzag(x * 11))
        return (colour){0.2, 0.1, 0.36};
    if (y > HORIZON - 0.03 - 0.15 * zigzag(x * 2.4) - 0.04 * zigzag(x * 7.7))
        return (colour){0.42, 0.17, 0.47};
    const double across = (x - 0.42) * ASPECT, down = y - 0.42;
    const double band = floor(y * 18) / 18 / HORIZON;
    if (across * across + down * down < 0.22 * 0.22)
        return blend((colour){1, 0.96, 0.45}, (colour){1, 0.5, 0.25}, 1.7 * band - 0.55);
    return blend((colour){0.13, 0.12, 0.45}, (colour){1, 0.35, 0.5}, 1.15 * band);
}

static colour scene_at(double x, double y) {
    double p[3];
    for (size_t i = 0; i < 3; i++)
        p[i] = to_sign[i][0] * x + to_sign[i][1] * y + to_sign[i][2];
    const double u = p[0] / p[2], v = p[1] / p[2];
    if (u >= 0 && u < 1 && v >= 0 && v < 1)
        return sign_at(u, v);
    const bool post = fabs(u - 0.5) < 0.035 && v >= 1 && v < 1.5;
    return post ? (colour){0.75, 0.75, 0.8} : landscape_at(x, y);
}

/* Blends two points of the pixel, to smooth the edges. */
static colour pixel_at(const mcl_frame_desc *frame, double x, double y) {
    const double width = (double)frame->width, height = (double)frame->height;
    return blend(scene_at((x + 0.25) / width, (y + 0.25) / height),
                 scene_at((x + 0.75) / width, (y + 0.75) / height), 0.5);
}

static void paint_still(const mcl_frame_desc *frame, uint8_t *data) {
    const mcl_frame_plane *planes = frame->planes;
    for (size_t y = 0; y < frame->height; y++) {
        for (size_t x = 0; x < frame->width; x++) {
            const colour c = pixel_at(frame, (double)x, (double)y);
            const double luma = 0.2126 * c.r + 0.7152 * c.g + 0.0722 * c.b;
            data[y * planes[0].stride + x] = (uint8_t)(16.5 + 219 * luma);
            if (x % 2 == 0 && y % 2 == 0) {
                uint8_t *chroma = data + planes[1].offset + y / 2 * planes[1].stride + x;
                chroma[0] = (uint8_t)(128.5 + 224 * (c.b - luma) / 1.8556);
                chroma[1] = (uint8_t)(128.5 + 224 * (c.r - luma) / 1.5748);
            }
        }
    }
}

/* A frame is the still, with a star that crosses the sky. */
static cl_int paint(const mcl_frame_desc *frame, uint64_t number, void *data, void *user) {
    clip *state = user;
    const size_t size =
        frame->planes[1].offset + frame->planes[1].stride * mcl_size_div_up(frame->height, 2);
    if (!state->still) {
        state->still = mcl_scope_alloc(state->scope, size, 1);
        if (!state->still)
            return CL_OUT_OF_HOST_MEMORY;
        paint_still(frame, state->still);
    }
    const size_t star = mcl_size_min(frame->width, frame->height) / 100 + 1;
    const size_t x = (frame->width - star) * (size_t)(number % FRAMES + 15) / (FRAMES + 15);
    uint8_t *luma = memcpy(data, state->still, size);
    for (size_t y = 0; y < star; y++)
        memset(luma + (frame->height / 10 + y) * frame->planes[0].stride + x, 235, star);
    return CL_SUCCESS;
}

frame_painter clip_painter(clip *state) {
    const mcl_frame_desc layout = {MCL_FRAME_NV12, 1280, 720, .matrix = MCL_FRAME_BT709};
    return (frame_painter){"the clip", layout, FRAMES, paint, state};
}

size_t clip_tour(const mcl_frame_desc *frame, size_t side, mcl_frame_crop *crops, double warp[9]) {
    const size_t width = frame->width, height = frame->height;
    const double from_pixels[3] = {1 / (double)width, 1 / (double)height, 1};
    for (size_t i = 0; i < 9; i++)
        warp[i] = to_sign[i / 3][i % 3] * from_pixels[i % 3] * (i < 6 ? (double)side : 1);
    crops[0] = (mcl_frame_crop){.fit = MCL_FRAME_LETTERBOX};
    crops[1] = (mcl_frame_crop){.fit = MCL_FRAME_CENTRE_CROP};
    crops[2] = (mcl_frame_crop){.x = (ptrdiff_t)(width * 57 / 100),
                                .y = (ptrdiff_t)(height / 5),
                                .width = mcl_size_div_up(width * 37, 100),
                                .height = mcl_size_div_up(height * 66, 100)};
    crops[3] = (mcl_frame_crop){.warp = warp};
    return 4;
}
