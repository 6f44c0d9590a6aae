#include "format.h"

#include <string.h>
#include <strings.h>

#define BAD(...) MCL_FAIL(MCL_ERROR_BAD_DATA, __VA_ARGS__)

enum {
    MOST_MODES = 4096
};

/* malicl::frame knows V4L2's names for its formats, but for one that GStreamer uses too. */
static mcl_camera_mode mode_of(uint32_t fourcc) {
    mcl_camera_mode mode = {0};
    for (size_t i = 0; i < 4; i++) {
        const char letter = (char)(fourcc >> 8 * i & 0x7F);
        if (letter > ' ')
            mode.fourcc[i] = letter;
    }
    const bool big_endian = fourcc >> 31;
    mode.readable = !big_endian && fourcc != V4L2_PIX_FMT_YUV444 &&
                    mcl_frame_format_parse(mode.fourcc, &mode.format) == CL_SUCCESS;
    return mode;
}

/* Gives the driver's format number `index`, or 0 past the last. */
static uint32_t offered(const camera_device *device, uint32_t index) {
    struct v4l2_fmtdesc format = {.index = index, .type = device->type};
    return mcl_camera_ask(device, VIDIOC_ENUM_FMT, &format) ? format.pixelformat : 0;
}

/* Adds a mode for each size of a format, and at least one. */
static void add_modes(const camera_device *device, uint32_t fourcc, mcl_camera_mode *modes,
                      size_t *count) {
    mcl_camera_mode mode = mode_of(fourcc);
    struct v4l2_frmsizeenum size = {.pixel_format = fourcc};
    for (; *count < MOST_MODES && mcl_camera_ask(device, VIDIOC_ENUM_FRAMESIZES, &size);
         size.index++) {
        mode.up_to = size.type != V4L2_FRMSIZE_TYPE_DISCRETE;
        mode.width = mode.up_to ? size.stepwise.max_width : size.discrete.width;
        mode.height = mode.up_to ? size.stepwise.max_height : size.discrete.height;
        modes[(*count)++] = mode;
    }
    if (size.index == 0 && *count < MOST_MODES)
        modes[(*count)++] = mode;
}

cl_int mcl_camera_list(mcl_scope *scope, const char *path, mcl_camera_mode **modes, size_t *count) {
    mcl_scope *own;
    camera_device *device;
    *count = 0;
    *modes = mcl_scope_alloc(scope, MOST_MODES, sizeof **modes);
    MCL_TRY(*modes ? mcl_scope_create(NULL, &own) : CL_OUT_OF_HOST_MEMORY);
    const cl_int status = mcl_camera_device_open(own, path, &device);
    uint32_t fourcc;
    for (uint32_t i = 0; status == CL_SUCCESS && (fourcc = offered(device, i)) != 0; i++)
        add_modes(device, fourcc, *modes, count);
    mcl_scope_destroy(own);
    return status;
}

/* The message starts with the camera's path, `problem` and `name`. */
static cl_int refuse_format(const camera_device *device, const char *problem, const char *name) {
    char readable[512] = "", others[512] = "";
    uint32_t fourcc;
    for (uint32_t i = 0; (fourcc = offered(device, i)) != 0; i++) {
        const mcl_camera_mode mode = mode_of(fourcc);
        char *list = mode.readable ? readable : others;
        snprintf(strchr(list, '\0'), sizeof others - strlen(list), " %s", mode.fourcc);
    }
    if (*readable)
        return BAD("%s %s %s. Ask for one of these formats:%s", device->path, problem, name,
                   readable);
    return BAD("%s offers only formats that cannot be read:%s. Have FFmpeg decode them, with: "
               "ffmpeg -f v4l2 -i %s",
               device->path, others, device->path);
}

/* The format of that very name comes first, so that "NM12" has separate planes. */
static cl_int find_format(const camera_device *device, const char *name, uint32_t *found) {
    mcl_frame_format format;
    uint32_t fourcc;
    *found = 0;
    const bool known = mcl_frame_format_parse(name, &format) == CL_SUCCESS;
    for (uint32_t i = 0; known && (fourcc = offered(device, i)) != 0; i++) {
        const mcl_camera_mode mode = mode_of(fourcc);
        if (mode.readable && mode.format == format && (!*found || !strcasecmp(name, mode.fourcc)))
            *found = fourcc;
    }
    return *found ? CL_SUCCESS
                  : refuse_format(device, known ? "does not offer" : "cannot be read as", name);
}

/* A driver does not refuse a size: it answers with another. */
static cl_int check_granted(mcl_scope *scope, const camera_device *device,
                            const mcl_camera_desc *desc, uint32_t fourcc,
                            const struct v4l2_pix_format_mplane *got) {
    if (got->pixelformat != fourcc)
        return refuse_format(device, "does not accept", mode_of(fourcc).fourcc);
    if (!desc->width || (got->width == desc->width && got->height == desc->height))
        return CL_SUCCESS;
    size_t count = 0;
    mcl_camera_mode *modes = mcl_scope_alloc(scope, MOST_MODES, sizeof *modes);
    if (!modes)
        return CL_OUT_OF_HOST_MEMORY;
    add_modes(device, fourcc, modes, &count);
    mcl_error_set("%s has no size %zux%zu in %s. Ask for %ux%u", device->path, desc->width,
                  desc->height, modes->fourcc, got->width, got->height);
    for (const mcl_camera_mode *m = modes; m < modes + count; m++)
        if (m->width && !m->up_to && (m->width != got->width || m->height != got->height))
            mcl_error_set("%s or %zux%zu", mcl_error_message(), m->width, m->height);
    return MCL_ERROR_BAD_DATA;
}

/* Makes a request of either interface in the terms of the multi-planar one. */
static bool ask_format(const camera_device *device, unsigned long request,
                       struct v4l2_pix_format_mplane *pixels) {
    struct v4l2_format format = {.type = device->type};
    const bool planar = V4L2_TYPE_IS_MULTIPLANAR(device->type);
    if (planar)
        format.fmt.pix_mp = *pixels;
    else
        format.fmt.pix =
            (struct v4l2_pix_format){pixels->width, pixels->height, pixels->pixelformat,
                                     .field = pixels->field, .priv = V4L2_PIX_FMT_PRIV_MAGIC};
    if (!mcl_camera_ask(device, request, &format))
        return false;
    const struct v4l2_pix_format *p = &format.fmt.pix;
    *pixels =
        planar ? format.fmt.pix_mp
               : (struct v4l2_pix_format_mplane){p->width,
                                                 p->height,
                                                 p->pixelformat,
                                                 p->field,
                                                 p->colorspace,
                                                 .plane_fmt = {{.bytesperline = p->bytesperline}},
                                                 .num_planes = 1,
                                                 .ycbcr_enc = (uint8_t)p->ycbcr_enc,
                                                 .quantization = (uint8_t)p->quantization};
    return true;
}

static cl_int negotiate(mcl_scope *scope, const camera_device *device, const mcl_camera_desc *desc,
                        struct v4l2_pix_format_mplane *now) {
    if (!ask_format(device, VIDIOC_G_FMT, now))
        return mcl_camera_fail(device, "get its format");
    uint32_t fourcc = now->pixelformat;
    if (desc->format)
        MCL_TRY(find_format(device, desc->format, &fourcc));
    else if (!mode_of(fourcc).readable)
        return refuse_format(device, "is set to a format that cannot be read,",
                             mode_of(fourcc).fourcc);
    const struct v4l2_pix_format_mplane wanted = {
        .width = desc->width ? (uint32_t)mcl_size_min(desc->width, MCL_FRAME_MAX_SIDE) : now->width,
        .height =
            desc->height ? (uint32_t)mcl_size_min(desc->height, MCL_FRAME_MAX_SIDE) : now->height,
        .pixelformat = fourcc,
        .field = now->field};
    if (fourcc != now->pixelformat || wanted.width != now->width || wanted.height != now->height) {
        /* Where the driver lets us try first, a refusal leaves the camera as it was. */
        *now = wanted;
        if (ask_format(device, VIDIOC_TRY_FMT, now))
            MCL_TRY(check_granted(scope, device, desc, fourcc, now));
        *now = wanted;
        if (!ask_format(device, VIDIOC_S_FMT, now))
            return mcl_camera_fail(device, "set its format");
    }
    return check_granted(scope, device, desc, fourcc, now);
}

/* The defaults are those of videodev2.h. V4L2's manual puts chroma between the pixels. */
static cl_int read_colour(const camera_device *device, const struct v4l2_pix_format_mplane *p,
                          mcl_frame_desc *layout) {
    static const mcl_frame_matrix matrices[] = {
        [V4L2_YCBCR_ENC_601] = MCL_FRAME_BT601,          [V4L2_YCBCR_ENC_XV601] = MCL_FRAME_BT601,
        [V4L2_YCBCR_ENC_SYCC] = MCL_FRAME_BT601,         [V4L2_YCBCR_ENC_709] = MCL_FRAME_BT709,
        [V4L2_YCBCR_ENC_XV709] = MCL_FRAME_BT709,        [V4L2_YCBCR_ENC_BT2020] = MCL_FRAME_BT2020,
        [V4L2_YCBCR_ENC_SMPTE240M] = MCL_FRAME_SMPTE240M};
    mcl_frame_desc plain = {.format = layout->format};
    MCL_TRY(mcl_frame_settle_colour(&plain));
    const bool yuv = plain.matrix != 0;
    const unsigned encoding =
        p->ycbcr_enc ? p->ycbcr_enc : V4L2_MAP_YCBCR_ENC_DEFAULT(p->colorspace);
    const unsigned levels = p->quantization
                                ? p->quantization
                                : V4L2_MAP_QUANTIZATION_DEFAULT(!yuv, p->colorspace, encoding);
    const bool extended =
        yuv && (encoding == V4L2_YCBCR_ENC_XV601 || encoding == V4L2_YCBCR_ENC_XV709);
    if (!layout->range)
        layout->range = levels == V4L2_QUANTIZATION_FULL_RANGE && !extended ? MCL_FRAME_FULL
                                                                            : MCL_FRAME_LIMITED;
    if (yuv && !layout->matrix && encoding < MCL_COUNT(matrices))
        layout->matrix = matrices[encoding];
    if (yuv && !layout->matrix)
        return BAD("%s encodes its colours in a way that is no plain matrix (V4L2's encoding %u). "
                   "Ask for an RGB format, or give the nearest matrix",
                   device->path, encoding);
    layout->siting = yuv ? MCL_FRAME_SITED_CENTRE : 0;
    return mcl_frame_settle_colour(layout);
}

static cl_int read_planes(const camera_device *device, const struct v4l2_pix_format_mplane *p,
                          camera_format *format) {
    mcl_frame_plane *planes = format->layout.planes;
    size_t end;
    format->part_count = p->num_planes;
    if (p->num_planes == 0 || p->num_planes > MCL_FRAME_MAX_PLANES)
        return BAD("%s claims to have %u planes", device->path, p->num_planes);
    for (size_t i = 0; i < format->part_count; i++)
        planes[i].stride = p->plane_fmt[i].bytesperline;
    if (mcl_frame_lay_out(&format->layout, &end) != CL_SUCCESS)
        return BAD("%s: %s", device->path, mcl_error_message());
    for (size_t i = format->part_count; i-- > 0;) {
        format->part_sizes[i] = end - planes[i].offset;
        end = planes[i].offset;
        planes[i].offset = 0;
    }
    return CL_SUCCESS;
}

cl_int mcl_camera_settle_format(mcl_scope *scope, const camera_device *device,
                                const mcl_camera_desc *desc, camera_format *format,
                                mcl_camera_info *info) {
    struct v4l2_pix_format_mplane p = {0};
    MCL_TRY(negotiate(scope, device, desc, &p));
    const mcl_camera_mode mode = mode_of(p.pixelformat);
    memcpy(info->fourcc, mode.fourcc, sizeof info->fourcc);
    info->interlaced = V4L2_FIELD_IS_INTERLACED(p.field);
    if (p.field > V4L2_FIELD_NONE && !info->interlaced)
        return BAD("%s sends the fields of a frame apart. Have it weave them, with: "
                   "v4l2-ctl -d %s -v field=interlaced",
                   device->path, device->path);
    info->layout = (mcl_frame_desc){mode.format, p.width, p.height, .matrix = desc->matrix,
                                    .range = desc->range};
    MCL_TRY(read_colour(device, &p, &info->layout));
    format->layout = info->layout;
    return read_planes(device, &p, format);
}
