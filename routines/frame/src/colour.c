#include "colour.h"

/* Three channels, each a sum of three others and a constant. */
typedef struct transform {
    double at[3][4];
} transform;

/* The shares of red and of blue in luma. */
static const struct {
    double red, blue;
} luma_shares[] = {
    [MCL_FRAME_BT601] = {0.299, 0.114},
    [MCL_FRAME_BT709] = {0.2126, 0.0722},
    [MCL_FRAME_BT2020] = {0.2627, 0.0593},
    [MCL_FRAME_SMPTE240M] = {0.212, 0.087},
};

/* The sample for black, the steps from there to white, and the same two for chroma. */
typedef struct levels {
    double black, luma_steps, neutral, chroma_steps;
} levels;

cl_int mcl_frame_settle_colour(mcl_frame_desc *desc) {
    const frame_format *format;
    MCL_TRY(mcl_frame_format_find(desc->format, &format));
    if ((size_t)desc->matrix >= MCL_COUNT(luma_shares))
        return MCL_FAIL(CL_INVALID_VALUE, "there is no colour matrix %d", (int)desc->matrix);
    if ((size_t)desc->range > MCL_FRAME_FULL)
        return MCL_FAIL(CL_INVALID_VALUE, "there is no range %d", (int)desc->range);
    if ((size_t)desc->siting > MCL_FRAME_SITED_TOP_LEFT)
        return MCL_FAIL(CL_INVALID_VALUE, "there is no chroma siting %d", (int)desc->siting);
    if (!format->chroma_samples && (desc->matrix || desc->siting))
        return MCL_FAIL(CL_INVALID_VALUE, "%s has no chroma, so it takes no matrix or siting",
                        format->name);

    if (desc->range == MCL_FRAME_RANGE_BY_FORMAT)
        desc->range = format->chroma_samples ? MCL_FRAME_LIMITED : MCL_FRAME_FULL;
    const bool hd_video =
        desc->range == MCL_FRAME_LIMITED && (desc->width >= 1280 || desc->height >= 720);
    if (desc->matrix == MCL_FRAME_MATRIX_BY_SIZE && format->chroma_samples)
        desc->matrix = hd_video ? MCL_FRAME_BT709 : MCL_FRAME_BT601;
    return CL_SUCCESS;
}

static transform after(transform second, transform first) {
    transform both;
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 4; column++) {
            both.at[row][column] = column == 3 ? second.at[row][3] : 0;
            for (size_t k = 0; k < 3; k++)
                both.at[row][column] += second.at[row][k] * first.at[k][column];
        }
    }
    return both;
}

static levels levels_of(const mcl_frame *frame) {
    const unsigned mask = frame->format->mask, step = mask & -mask;
    const double scale = (mask + step) / 256.0; /* from 8 bits to the format's */
    if (frame->desc.range == MCL_FRAME_FULL)
        return (levels){0, mask, 128 * scale, mask};
    return (levels){16 * scale, 219 * scale, 128 * scale, 224 * scale};
}

static const transform swap_outer = {{{0, 0, 1, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}}};

/* To R, G and B from 0 to 1. With `luma_only`, a YUV frame is taken for a grey one. */
static transform samples_to_rgb(const mcl_frame *frame, bool luma_only) {
    const frame_format *format = frame->format;
    const levels l = levels_of(frame);
    const double y = 1 / l.luma_steps, y0 = -l.black * y;
    if (format->first_samples >= 3) {
        const transform rgb = {{{y, 0, 0, y0}, {0, y, 0, y0}, {0, 0, y, y0}}};
        return format->swapped ? after(swap_outer, rgb) : rgb;
    }
    if (luma_only || !format->chroma_samples)
        return (transform){{{y, 0, 0, y0}, {y, 0, 0, y0}, {y, 0, 0, y0}}};

    const double c = 1 / l.chroma_steps, c0 = -l.neutral * c;
    transform yuv = {{{y, 0, 0, y0}, {0, 0, 0, c0}, {0, 0, 0, c0}}};
    yuv.at[1][format->swapped ? 2 : 1] = yuv.at[2][format->swapped ? 1 : 2] = c;
    const double r = luma_shares[frame->desc.matrix].red, b = luma_shares[frame->desc.matrix].blue;
    const double v = 2 * (1 - r), u = 2 * (1 - b), g = 1 - r - b;
    return after((transform){{{1, 0, v, 0}, {1, -b * u / g, -r * v / g, 0}, {1, u, 0, 0}}}, yuv);
}

/* To luma from 0 to 1, and chroma from -0.5 to 0.5. */
static transform rgb_to_yuv(mcl_frame_matrix matrix) {
    const double r = luma_shares[matrix].red, b = luma_shares[matrix].blue, g = 1 - r - b;
    const double v = 2 * (1 - r), u = 2 * (1 - b);
    return (transform){{{r, g, b, 0}, {-r / u, -g / u, 0.5, 0}, {0.5, -g / v, -b / v, 0}}};
}

/* To the output's channels, in which 1 is a level of 255. */
static transform rgb_to_output(mcl_frame_output output, const mcl_frame *dst_frame) {
    if (output == MCL_FRAME_TO_BGR || output == MCL_FRAME_TO_BGRA)
        return swap_outer;
    if (output == MCL_FRAME_TO_GREY)
        return rgb_to_yuv(MCL_FRAME_BT601);
    if (output != MCL_FRAME_TO_NV12)
        return (transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const levels l = levels_of(dst_frame);
    const transform to_levels = {{{l.luma_steps / 255, 0, 0, l.black / 255},
                                  {0, l.chroma_steps / 255, 0, l.neutral / 255},
                                  {0, 0, l.chroma_steps / 255, l.neutral / 255}}};
    return after(to_levels, rgb_to_yuv(dst_frame->desc.matrix));
}

frame_colour mcl_frame_colour_of(const mcl_frame_plan_desc *desc, const mcl_frame *src,
                                 const mcl_frame *dst_frame) {
    const transform to_output = rgb_to_output(desc->output, dst_frame);
    const transform whole =
        after(to_output, samples_to_rgb(src, desc->output == MCL_FRAME_TO_GREY));
    const bool signed_bytes = desc->type == MCL_I8;
    frame_colour colour = {.least = signed_bytes ? -128 : 0, .most = signed_bytes ? 127 : 255};
    colour.keeps_luma =
        dst_frame && src->format->chroma_samples && src->desc.matrix == dst_frame->desc.matrix;
    for (size_t row = 0; row < 3; row++) {
        double pad = to_output.at[row][3];
        for (size_t k = 0; k < 3; k++)
            pad += to_output.at[row][k] * desc->pad[k] / 255;
        colour.pad[row] = (float)(pad < 1 ? pad : 1);
        for (size_t column = 0; column < 4; column++)
            colour.matrix[row][column] = (float)whole.at[row][column];
    }

    const bool reversed = desc->output == MCL_FRAME_TO_BGR || desc->output == MCL_FRAME_TO_BGRA;
    for (size_t channel = 0; channel < 4; channel++) {
        const size_t k = reversed ? 2 - channel : channel;
        const double mean = channel < 3 ? desc->mean[k] : 0, std = channel < 3 ? desc->std[k] : 1;
        const double gain = 1 / (std * (desc->scale != 0 ? desc->scale : 1));
        colour.gain[channel] = (float)gain;
        colour.bias[channel] = (float)(desc->zero_point - mean * gain);
    }
    return colour;
}
