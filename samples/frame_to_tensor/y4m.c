#define _GNU_SOURCE
#include "y4m.h"

#include "options.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    mcl_frame_format format;
    mcl_frame_siting siting;
} colour_spaces[] = {
    {"420mpeg2", MCL_FRAME_I420, MCL_FRAME_SITED_LEFT},
    {"420jpeg", MCL_FRAME_I420, MCL_FRAME_SITED_CENTRE},
    {"420", MCL_FRAME_I420, MCL_FRAME_SITED_CENTRE},
    {"420paldv", MCL_FRAME_I420, MCL_FRAME_SITED_TOP_LEFT},
    {"422", MCL_FRAME_I422, MCL_FRAME_SITED_LEFT},
    {"444", MCL_FRAME_I444, MCL_FRAME_SITED_LEFT},
    {"420p10", MCL_FRAME_I010, MCL_FRAME_SITED_LEFT},
    {"422p10", MCL_FRAME_I210, MCL_FRAME_SITED_LEFT},
    {"444p10", MCL_FRAME_I410, MCL_FRAME_SITED_LEFT},
    {"mono", MCL_FRAME_GREY, MCL_FRAME_SITED_LEFT},
};

static cl_int parse_colour_space(const char *name, mcl_frame_desc *frame) {
    for (size_t i = 0; i < MCL_COUNT(colour_spaces); i++) {
        if (strcasecmp(name, colour_spaces[i].name) == 0) {
            frame->format = colour_spaces[i].format;
            frame->siting = colour_spaces[i].siting;
            return CL_SUCCESS;
        }
    }
    return MCL_FAIL(MCL_ERROR_BAD_DATA,
                    "the colour space C%.32s cannot be read: give ffmpeg -pix_fmt yuv420p", name);
}

cl_int y4m_parse_header(char *tags, mcl_frame_desc *frame) {
    const char *space = NULL, *old_space = "420mpeg2";
    *frame = (mcl_frame_desc){0};
    /* The frame rate, the interlacing and the pixels' shape make no difference here. */
    for (char *rest, *tag = strtok_r(tags, " ", &rest); tag; tag = strtok_r(NULL, " ", &rest)) {
        size_t *side = *tag == 'W' ? &frame->width : *tag == 'H' ? &frame->height : NULL;
        if (side && option_positive(tag + 1, side) != CL_SUCCESS)
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "the y4m header has the bad size %.32s", tag);
        if (*tag == 'C')
            space = tag + 1;
        else if (strncmp(tag, "XYSCSS=", 7) == 0) /* the older way to write the C tag */
            old_space = tag + 7;
        else if (strcmp(tag, "XCOLORRANGE=FULL") == 0)
            frame->range = MCL_FRAME_FULL;
        else if (strcmp(tag, "XCOLORRANGE=LIMITED") == 0)
            frame->range = MCL_FRAME_LIMITED;
    }
    if (!frame->width || !frame->height)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "the y4m header has no %s",
                        frame->width ? "height" : "width");
    return parse_colour_space(space ? space : old_space, frame);
}
