/* The header of a YUV4MPEG2 stream, which is one line of text. Each frame follows it as a line that
 * starts with FRAME, and then the planes without padding. */
#include "source.h"

#include <string.h>
#include <strings.h>

/* clang-format off */
static const struct {
    const char *name;
    mcl_frame_format format;
    mcl_frame_siting siting; /* left, where none is given */
} colour_spaces[] = {
    {"420jpeg", MCL_FRAME_I420, MCL_FRAME_SITED_CENTRE},
    {"420", MCL_FRAME_I420, MCL_FRAME_SITED_CENTRE},
    {"420paldv", MCL_FRAME_I420, MCL_FRAME_SITED_TOP_LEFT},
    {"420mpeg2", MCL_FRAME_I420, 0}, {"422", MCL_FRAME_I422, 0},      {"444", MCL_FRAME_I444, 0},
    {"420p10", MCL_FRAME_I010, 0},   {"422p10", MCL_FRAME_I210, 0},   {"444p10", MCL_FRAME_I410, 0},
    {"420p12", MCL_FRAME_I012, 0},   {"422p12", MCL_FRAME_I212, 0},   {"444p12", MCL_FRAME_I412, 0},
    {"420p16", MCL_FRAME_I016, 0},   {"422p16", MCL_FRAME_I216, 0},   {"444p16", MCL_FRAME_I416, 0},
    {"mono10", MCL_FRAME_GREY10, 0}, {"mono12", MCL_FRAME_GREY12, 0}, {"mono16", MCL_FRAME_GREY16, 0},
    {"mono", MCL_FRAME_GREY, 0},     {"411", MCL_FRAME_I411, 0},
};
/* clang-format on */

static cl_int parse_colour_space(const char *name, mcl_frame_desc *frame) {
    for (size_t i = 0; i < MCL_COUNT(colour_spaces); i++) {
        if (strcasecmp(name, colour_spaces[i].name) == 0) {
            frame->format = colour_spaces[i].format;
            frame->siting = colour_spaces[i].siting;
            return CL_SUCCESS;
        }
    }
    return BAD("the colour space C%.32s cannot be read: give ffmpeg -pix_fmt yuv420p", name);
}

/* A0:0 means that the shape is not known. */
static cl_int parse_pixel_shape(char *tag, unsigned shape[2]) {
    size_t width, height;
    char *colon = strchr(tag, ':');
    if (colon)
        *colon = '\0';
    if (!colon || option_size(tag + 1, &width) || option_size(colon + 1, &height))
        return BAD("the y4m header has a bad pixel shape, which starts with %.32s", tag);
    for (; mcl_size_max(width, height) > 1000000; width /= 2, height /= 2)
        continue;
    const bool square = width == height || !width || !height;
    shape[0] = square ? 0 : (unsigned)width;
    shape[1] = square ? 0 : (unsigned)height;
    return CL_SUCCESS;
}

cl_int y4m_parse_header(source *from, char *tags) {
    mcl_frame_desc *frame = &from->shown.layout;
    const char *space = NULL, *old_space = "420jpeg";
    for (char *rest, *tag = strtok_r(tags, " ", &rest); tag; tag = strtok_r(NULL, " ", &rest)) {
        size_t *side = *tag == 'W' ? &frame->width : &frame->height;
        if ((*tag == 'W' || *tag == 'H') && option_positive(tag + 1, side) != CL_SUCCESS)
            return BAD("the y4m header has the bad size %.32s", tag);
        if (*tag == 'C')
            space = tag + 1;
        else if (*tag == 'A')
            MCL_TRY(parse_pixel_shape(tag, from->shown.pixel_shape));
        else if (*tag == 'I') /* top field first, bottom field first, or mixed */
            from->interlaced = tag[1] == 't' || tag[1] == 'b' || tag[1] == 'm';
        else if (strncmp(tag, "XYSCSS=", 7) == 0) /* the older way to write the C tag */
            old_space = tag + 7;
        else if (strcmp(tag, "XCOLORRANGE=FULL") == 0)
            frame->range = MCL_FRAME_FULL;
        else if (strcmp(tag, "XCOLORRANGE=LIMITED") == 0)
            frame->range = MCL_FRAME_LIMITED;
    }
    if (!frame->width || !frame->height)
        return BAD("the y4m header has no %s", frame->width ? "height" : "width");
    MCL_TRY(parse_colour_space(space ? space : old_space, frame));
    return mcl_frame_lay_out(frame, &from->frame_size);
}
