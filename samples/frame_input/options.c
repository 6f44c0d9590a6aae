/* The words and numbers of the flags. */
#include "source.h"

#include <math.h>

/* In the order of their enums. The first two start at 1. */
static const char *const matrices[] = {"601", "709", "2020", "240m", NULL};
static const char *const ranges[] = {"limited", "full", NULL};
static const char *const sitings[] = {"left", "centre", "top-left", NULL};

const char *matrix_name(mcl_frame_matrix matrix) {
    return matrices[matrix - 1];
}

const char *range_name(mcl_frame_range range) {
    return ranges[range - 1];
}

const char *siting_name(mcl_frame_siting siting) {
    return sitings[siting];
}

cl_int frame_input_parse_matrix(const char *text, void *flags) {
    int index;
    MCL_TRY(option_choice(text, &(option_choices){&index, matrices}));
    ((frame_input_flags *)flags)->matrix = (mcl_frame_matrix)(index + 1);
    return CL_SUCCESS;
}

cl_int frame_input_parse_range(const char *text, void *flags) {
    int index;
    MCL_TRY(option_choice(text, &(option_choices){&index, ranges}));
    ((frame_input_flags *)flags)->range = (mcl_frame_range)(index + 1);
    return CL_SUCCESS;
}

cl_int frame_input_parse_siting(const char *text, void *flags) {
    frame_input_flags *f = flags;
    f->has_siting = true;
    return option_choice(text, &(option_choices){&f->siting, sitings});
}

cl_int frame_input_parse_plane(const char *text, void *plane) {
    double n[2];
    bool valid = option_read_numbers(text, n, 2) == CL_SUCCESS;
    for (size_t i = 0; valid && i < 2; i++)
        valid = n[i] == floor(n[i]) && n[i] >= (double)i && n[i] < MCL_FRAME_MAX_BYTES;
    if (!valid)
        return USAGE("OFFSET,STRIDE in whole bytes below 4 GiB, with STRIDE from 1");
    *(mcl_frame_plane *)plane = (mcl_frame_plane){.offset = (size_t)n[0], .stride = (size_t)n[1]};
    return CL_SUCCESS;
}

cl_int frame_input_parse_colour(const char *text, void *colour) {
    double rgb[3];
    if (option_read_numbers(text, rgb, 1) == CL_SUCCESS)
        rgb[1] = rgb[2] = rgb[0];
    else if (option_read_numbers(text, rgb, 3) != CL_SUCCESS)
        return USAGE("one number, or three with commas between them");
    *(frame_input_colour *)colour =
        (frame_input_colour){true, {(float)rgb[0], (float)rgb[1], (float)rgb[2]}};
    return CL_SUCCESS;
}

/* Many recipes give these two in levels, such as 123.675 and 58.395. Taken for shares of white,
 * they would leave nothing of the picture, and a network's answer would look no different. */
cl_int frame_input_check_normalisation(const frame_input_colour *mean,
                                       const frame_input_colour *std) {
    for (size_t c = 0; c < 3; c++) {
        if (fabsf(mean->rgb[c]) > 2 || std->rgb[c] > 2)
            return USAGE("--mean and --std are for values from 0 to 1, so divide yours by 255");
        if (std->given && std->rgb[c] < 1e-6F)
            return USAGE("each number of --std must be at least 0.000001");
    }
    return CL_SUCCESS;
}
