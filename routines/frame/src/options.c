#include "options.h"

#include "format.h"

#include <float.h>
#include <math.h>

#define LARGEST_HALF 65504.0

size_t mcl_frame_channels(const mcl_frame_plan_desc *desc) {
    if (desc->output == MCL_FRAME_TO_RGBA || desc->output == MCL_FRAME_TO_BGRA)
        return 4;
    return desc->output == MCL_FRAME_TO_RGB || desc->output == MCL_FRAME_TO_BGR ? 3 : 1;
}

size_t mcl_frame_entry_size(const mcl_frame_plan_desc *desc, size_t width, size_t height) {
    const size_t pixels = mcl_size_mul(width, height);
    if (desc->output != MCL_FRAME_TO_NV12)
        return mcl_size_mul(pixels, mcl_frame_channels(desc) * mcl_type_size(desc->type));
    return mcl_size_add(pixels,
                        mcl_size_mul(mcl_size_round_up(width, 2), mcl_size_div_up(height, 2)));
}

static cl_int check_choice(const char *name, int value, int last) {
    if (value < 0 || value > last)
        return MCL_FAIL(CL_INVALID_VALUE, "there is no %s %d", name, value);
    return CL_SUCCESS;
}

static cl_int check_quantisation(const mcl_frame_plan_desc *desc) {
    if (desc->type != MCL_I8 && desc->scale == 0 && desc->zero_point == 0)
        return CL_SUCCESS;
    if (mcl_type_size(desc->type) != 1)
        return MCL_FAIL(CL_INVALID_VALUE, "a scale and a zero point need the type u8 or i8");
    if (!isnormal(desc->scale) || desc->scale < 0)
        return MCL_FAIL(CL_INVALID_VALUE, "a quantised output needs a scale above 0, not %g",
                        desc->scale);
    const int least = desc->type == MCL_I8 ? -128 : 0;
    if (desc->zero_point < least || desc->zero_point > least + 255)
        return MCL_FAIL(CL_INVALID_VALUE, "the zero point is %d, but must be from %d to %d",
                        desc->zero_point, least, least + 255);
    return CL_SUCCESS;
}

static cl_int settle_nv12(mcl_frame_plan_desc *desc) {
    if ((desc->type && desc->type != MCL_U8) || desc->layout || desc->scale != 0 ||
        desc->zero_point)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "an NV12 output is always plain bytes, so it takes no other type, and no "
                        "layout, scale or zero point");
    desc->type = MCL_U8;
    return CL_SUCCESS;
}

/* Gives all three channels the numbers of the first. */
static cl_int settle_grey(mcl_frame_plan_desc *desc) {
    for (size_t k = 1; k < 3; k++) {
        if ((desc->mean[k] != 0 && desc->mean[k] != desc->mean[0]) ||
            (desc->std[k] != 0 && desc->std[k] != desc->std[0]) ||
            (desc->pad[k] && desc->pad[k] != desc->pad[0]))
            return MCL_FAIL(CL_INVALID_VALUE,
                            "a grey output has one channel, so it takes one mean, std and pad");
        desc->mean[k] = desc->mean[0], desc->std[k] = desc->std[0], desc->pad[k] = desc->pad[0];
    }
    desc->layout = MCL_FRAME_NCHW; /* the two layouts are the same */
    return CL_SUCCESS;
}

static cl_int settle_normalisation(mcl_frame_plan_desc *desc) {
    if (desc->std[0] == 0 && desc->std[1] == 0 && desc->std[2] == 0)
        desc->std[0] = desc->std[1] = desc->std[2] = 1;
    for (size_t k = 0; k < 3; k++) {
        const double mean = desc->mean[k], std = desc->std[k];
        if (!isfinite(mean) || !isnormal(desc->std[k]))
            return MCL_FAIL(CL_INVALID_VALUE, "channel %zu has a mean of %g and a std of %g", k,
                            mean, std);
        if (desc->type == MCL_U8 && desc->scale == 0 && (mean != 0 || std != 1))
            return MCL_FAIL(CL_INVALID_VALUE,
                            "this output holds plain levels from 0 to 255, so it takes no mean or "
                            "std: those need a tensor of floats, or of bytes with a scale");
        const double reach = (1 + fabs(mean)) / fabs(std) / (desc->scale != 0 ? desc->scale : 1);
        if (reach > (desc->type == MCL_F16 ? LARGEST_HALF : FLT_MAX))
            return MCL_FAIL(CL_INVALID_VALUE,
                            "a mean of %g and a std of %g give values that are too large for %s",
                            mean, std, mcl_type_name(desc->type));
    }
    return CL_SUCCESS;
}

cl_int mcl_frame_settle_options(mcl_frame_plan_desc *desc) {
    const frame_format *format;
    MCL_TRY(mcl_frame_format_find(desc->format, &format));
    MCL_TRY(check_choice("filter", (int)desc->filter, MCL_FRAME_BICUBIC));
    MCL_TRY(check_choice("output", (int)desc->output, MCL_FRAME_TO_NV12));
    MCL_TRY(check_choice("layout", (int)desc->layout, MCL_FRAME_NHWC));
    if (desc->type == MCL_I32 || !mcl_type_name(desc->type))
        return MCL_FAIL(CL_INVALID_VALUE, "the output's type must be f32, f16, u8 or i8");
    if (desc->output == MCL_FRAME_TO_NV12)
        MCL_TRY(settle_nv12(desc));
    if (desc->output == MCL_FRAME_TO_GREY)
        MCL_TRY(settle_grey(desc));
    MCL_TRY(check_quantisation(desc));
    return settle_normalisation(desc);
}
