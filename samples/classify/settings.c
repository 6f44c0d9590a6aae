#include "settings.h"

static cl_int parse_type(const char *text, void *value) {
    int index;
    MCL_TRY(option_choice(text, OPTION_CHOICES(&index, "f32", "f16")));
    *(mcl_net_precision *)value = index ? MCL_NET_F16 : MCL_NET_F32;
    return CL_SUCCESS;
}

static cl_int check(void *user) {
    const settings *o = user;
    MCL_TRY(frame_input_check_normalisation(&o->mean, &o->std));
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
        {"--mean", "R,G,B", frame_input_parse_colour, &o.mean,
         "the input is (level / 255 - mean) / std (default: ImageNet's)"},
        {"--std", "R,G,B", frame_input_parse_colour, &o.std, "see --mean"},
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
