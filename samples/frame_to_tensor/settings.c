#define _GNU_SOURCE
#include "settings.h"

#include "clip.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define USAGE(...) MCL_FAIL(SAMPLE_BAD_USAGE, __VA_ARGS__)

enum {
    PADDING = 114, /* the grey that YOLO networks are trained with */
    TOUR_SIDE = 224
};

static cl_int parse_crop(const char *text, void *value) {
    double n[4];
    bool valid = option_read_numbers(text, n, 4) == CL_SUCCESS;
    for (size_t i = 0; valid && i < 4; i++)
        valid = n[i] == floor(n[i]) && n[i] >= (i < 2 ? -MCL_FRAME_MAX_SIDE : 1) &&
                n[i] <= MCL_FRAME_MAX_SIDE;
    if (!valid)
        return USAGE("X,Y,W,H in whole pixels up to %d, with W and H from 1", MCL_FRAME_MAX_SIDE);
    *(mcl_frame_crop *)value = (mcl_frame_crop){
        .x = (ptrdiff_t)n[0], .y = (ptrdiff_t)n[1], .width = (size_t)n[2], .height = (size_t)n[3]};
    return CL_SUCCESS;
}

static cl_int parse_warp(const char *text, void *value) {
    settings *o = value;
    o->warped = true;
    if (option_read_numbers(text, o->warp, 9) == CL_SUCCESS)
        return CL_SUCCESS;
    o->warp[6] = o->warp[7] = 0, o->warp[8] = 1;
    return option_read_numbers(text, o->warp, 6) == CL_SUCCESS
               ? CL_SUCCESS
               : USAGE("6 or 9 numbers with commas between them");
}

static cl_int parse_type(const char *text, void *value) {
    int index;
    MCL_TRY(option_choice(text, OPTION_CHOICES(&index, "f32", "f16", "u8")));
    *(mcl_type *)value = (mcl_type[]){MCL_F32, MCL_F16, MCL_U8}[index];
    return CL_SUCCESS;
}

/* With "-o -", the tensors take standard output, and all else goes to standard error. */
static cl_int take_standard_output(settings *o) {
    if (isatty(STDOUT_FILENO))
        return USAGE("-o - writes binary data: send standard output to a file or a pipe");
    o->raw_output = fdopen(dup(STDOUT_FILENO), "wb");
    if (!o->raw_output || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return MCL_FAIL(MCL_ERROR_IO, "cannot write to standard output: %s", strerror(errno));
    return CL_SUCCESS;
}

/* Checks what needs neither the device nor the input. */
static cl_int check(void *user) {
    settings *o = user;
    if (o->warped && o->fit > MCL_FRAME_STRETCH)
        return USAGE("--warp places the picture itself, so it cannot go with --fit");
    if (mcl_size_max(o->size[0], o->size[1]) > MCL_FRAME_MAX_SIDE)
        return USAGE("--size takes at most %d pixels a side", MCL_FRAME_MAX_SIDE);
    if (o->plan.type == MCL_U8 && (o->mean.given || o->std.given))
        return USAGE("--type u8 holds plain levels, so --mean and --std need --type f32 or f16");
    MCL_TRY(frame_input_check_normalisation(&o->mean, &o->std));
    memcpy(o->plan.mean, o->mean.rgb, sizeof o->plan.mean);
    memcpy(o->plan.std, o->std.rgb, sizeof o->plan.std);
    return o->output && strcmp(o->output, "-") == 0 ? take_standard_output(o) : CL_SUCCESS;
}

static cl_int complete_crops(settings *o, const frame_input *input) {
    mcl_frame_placement placement;
    o->crop_count = mcl_size_max(o->crop_count, 1); /* a zeroed crop is the whole frame */
    for (mcl_frame_crop *crop = o->crops; crop < o->crops + o->crop_count; crop++) {
        crop->fit = o->fit < 0 ? MCL_FRAME_STRETCH : (mcl_frame_fit)o->fit;
        crop->warp = o->warped ? o->warp : NULL;
        if (!o->warped)
            memcpy(crop->pixel_shape, input->pixel_shape, sizeof crop->pixel_shape);
        if (mcl_frame_place(input->layout.width, input->layout.height, crop, o->size[0], o->size[1],
                            &placement) != CL_SUCCESS)
            return SAMPLE_BAD_USAGE;
    }
    return CL_SUCCESS;
}

cl_int settings_complete(settings *o, const frame_input *input, bool is_clip) {
    o->tour = is_clip && !o->output && !o->size[0] && o->fit < 0 && !o->crop_count && !o->warped;
    if (is_clip && !o->output)
        o->output = "frame_to_tensor.png";
    if (!o->size[0]) {
        o->size[0] = o->tour ? TOUR_SIDE : input->layout.width;
        o->size[1] = o->tour ? TOUR_SIDE : input->layout.height;
    }

    o->plan.format = input->layout.format;
    o->plan.output = o->bgr ? MCL_FRAME_TO_BGR : MCL_FRAME_TO_RGB;
    o->plan.filter = o->filter >= 0 ? (mcl_frame_filter)o->filter
                     : o->tour      ? MCL_FRAME_ANTIALIASED
                                    : MCL_FRAME_BILINEAR;
    if (!o->tour)
        return complete_crops(o, input);
    o->crop_count = clip_tour(&input->layout, TOUR_SIDE, o->crops, o->warp);
    return CL_SUCCESS;
}

int settings_run(int argc, char **argv, settings *o, cl_int (*run)(sample *s, void *o)) {
    o->plan = (mcl_frame_plan_desc){.pad = {PADDING, PADDING, PADDING}};
    o->std = (frame_input_colour){.rgb = {1, 1, 1}};
    o->fit = o->filter = -1;
    const option_row options[] = {
        {"-o, --output", "OUT", option_text, &o->output,
         "OUT.npy for all tensors, OUT.png for the first, or - for all, raw"},
        {"--size", "WxH", option_extent, o->size, "of a tensor (default: the frame's)"},
        {"--fit", "HOW", option_choice,
         OPTION_CHOICES(&o->fit, "stretch", "letterbox", "crop", "top-left"),
         "stretch (default), letterbox, crop, or top-left for a letterbox there"},
        {"--crop", "X,Y,W,H", option_append, OPTION_LIST(o->crops, &o->crop_count, parse_crop),
         "a rectangle to take, padded past the frame; repeat it for a batch"},
        {"--warp", "M00,M01,...", parse_warp, o,
         "the matrix that OpenCV's warpAffine or warpPerspective takes"},
        {"--filter", "NAME", option_choice,
         OPTION_CHOICES(&o->filter, "bilinear", "nearest", "antialiased", "bicubic"),
         "bilinear (default), nearest, antialiased or bicubic"},
        {"--type", "NAME", parse_type, &o->plan.type, "u8, f16 or f32 (default)"},
        {"--layout", "NAME", option_choice, OPTION_CHOICES(&o->plan.layout, "nchw", "nhwc"),
         "nchw (default) or nhwc"},
        {"--bgr", NULL, option_flag, &o->bgr, "put blue first"},
        {"--mean", "R,G,B", frame_input_parse_colour, &o->mean,
         "a float is (value / 255 - mean) / std"},
        {"--std", "R,G,B", frame_input_parse_colour, &o->std, "see --mean (default: 1,1,1)"},
        FRAME_INPUT_OPTIONS(&o->input),
        {0},
    };
    const sample_desc desc = {
        .name = "frame_to_tensor",
        .summary =
            "Turns a picture, y4m or raw video, or a camera's frames into tensors. - is "
            "standard input.\nWithout an input, it makes a clip and writes frame_to_tensor.png.",
        .operand = FRAME_INPUT_OPERAND,
        .options = options,
        .settings = o,
        .check = check,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}
