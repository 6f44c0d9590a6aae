#include "settings.h"

#include <math.h>

static cl_int parse_colour(const char *text, void *value) {
    colour_option *colour = value;
    double *rgb = colour->rgb;
    colour->given = true;
    if (option_read_numbers(text, rgb, 1) == CL_SUCCESS)
        rgb[1] = rgb[2] = rgb[0];
    else if (option_read_numbers(text, rgb, 3) != CL_SUCCESS)
        return USAGE("one number, or three with commas between them");
    return CL_SUCCESS;
}

static cl_int parse_type(const char *text, void *value) {
    int index;
    MCL_TRY(option_choice(text, OPTION_CHOICES(&index, "f32", "f16")));
    *(mcl_net_precision *)value = index ? MCL_NET_F16 : MCL_NET_F32;
    return CL_SUCCESS;
}

/* Many recipes give these two in levels, such as 123.675 and 58.395. Taken for shares of white,
 * they would leave nothing of the picture, and the labels would look no different. */
static cl_int check(void *user) {
    const settings *o = user;
    for (size_t c = 0; c < 3; c++) {
        if (fabs(o->mean.rgb[c]) > 2 || o->std.rgb[c] > 2)
            return USAGE("--mean and --std are for values from 0 to 1, so divide yours by 255");
        if (o->std.given && o->std.rgb[c] < 1e-4)
            return USAGE("each number of --std must be at least 0.0001");
    }
    if (mcl_size_max(o->short_side, mcl_size_max(o->size[0], o->size[1])) > MCL_FRAME_MAX_SIDE)
        return USAGE("--size and --short-side take at most %d pixels", MCL_FRAME_MAX_SIDE);
    return CL_SUCCESS;
}

int settings_run(int argc, char **argv, cl_int (*run)(sample *s, void *settings)) {
    settings o = {.filter = MCL_FRAME_ANTIALIASED};
    const option_row options[] = {
        {"--model", "M.onnx", option_text, &o.model,
         "a classifier (default: a tiny one that knows five shapes)"},
        {"--labels", "FILE", option_text, &o.labels, "its classes' names, one on each line"},
        {"--top", "N", option_positive, &o.top,
         "the classes to show (default: 5, and 1 for each frame of a video)"},
        {"--type", "NAME", parse_type, &o.precision, "f32 or f16 (default: the model's)"},
        {"--mean", "R,G,B", parse_colour, &o.mean,
         "the input is (level / 255 - mean) / std (default: ImageNet's)"},
        {"--std", "R,G,B", parse_colour, &o.std, "see --mean"},
        {"--bgr", NULL, option_flag, &o.bgr, "put blue first"},
        {"--size", "WxH", option_extent, o.size,
         "of the input, if the model leaves that open (default: 224x224)"},
        {"--short-side", "N", option_positive, &o.short_side,
         "of the scaled frame, before the centre crop (default: 256/224 of the input's)"},
        {"--filter", "NAME", option_choice,
         OPTION_CHOICES(&o.filter, "bilinear", "nearest", "antialiased", "bicubic"),
         "antialiased (default), bicubic, bilinear or nearest"},
        FRAME_INPUT_OPTIONS(&o.input),
        {0},
    };
    const sample_desc desc = {
        .name = "classify",
        .summary = "Names what is in a picture, y4m or raw video, or a camera's frames. - is "
                   "standard input.\nWithout an input, it draws shapes and checks their labels.",
        .operand = FRAME_INPUT_OPERAND,
        .options = options,
        .repeat = 3,
        .settings = &o,
        .check = check,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}
