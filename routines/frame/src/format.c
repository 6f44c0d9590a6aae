#include "format.h"

/* clang-format off */
static const frame_format formats[] = {
    /*                    name      planes           bits mask   samples */
    [MCL_FRAME_NV12]   = {"nv12",   {"Y", "UV"},     8,  0xFF,   1, 2, .shift = {1, 1}},
    [MCL_FRAME_NV21]   = {"nv21",   {"Y", "VU"},     8,  0xFF,   1, 2, .shift = {1, 1}, .swapped = true},
    [MCL_FRAME_NV16]   = {"nv16",   {"Y", "UV"},     8,  0xFF,   1, 2, .shift = {1, 0}},
    [MCL_FRAME_NV61]   = {"nv61",   {"Y", "VU"},     8,  0xFF,   1, 2, .shift = {1, 0}, .swapped = true},
    [MCL_FRAME_NV24]   = {"nv24",   {"Y", "UV"},     8,  0xFF,   1, 2, .shift = {0, 0}},
    [MCL_FRAME_I420]   = {"i420",   {"Y", "U", "V"}, 8,  0xFF,   1, 1, .shift = {1, 1}},
    [MCL_FRAME_YV12]   = {"yv12",   {"Y", "V", "U"}, 8,  0xFF,   1, 1, .shift = {1, 1}, .swapped = true},
    [MCL_FRAME_I422]   = {"i422",   {"Y", "U", "V"}, 8,  0xFF,   1, 1, .shift = {1, 0}},
    [MCL_FRAME_I444]   = {"i444",   {"Y", "U", "V"}, 8,  0xFF,   1, 1, .shift = {0, 0}},
    [MCL_FRAME_I411]   = {"i411",   {"Y", "U", "V"}, 8,  0xFF,   1, 1, .shift = {2, 0}},
    [MCL_FRAME_YUYV]   = {"yuyv",   {"YUYV"},        8,  0xFF,   2, 4, .shift = {1, 0}},
    [MCL_FRAME_YVYU]   = {"yvyu",   {"YVYU"},        8,  0xFF,   2, 4, .shift = {1, 0}, .swapped = true},
    [MCL_FRAME_UYVY]   = {"uyvy",   {"UYVY"},        8,  0xFF,   2, 4, .shift = {1, 0}, .luma_second = true},
    [MCL_FRAME_P010]   = {"p010",   {"Y", "UV"},     16, 0xFFC0, 1, 2, .shift = {1, 1}},
    [MCL_FRAME_NV15]   = {"nv15",   {"Y", "UV"},     10, 0x3FF,  1, 2, .shift = {1, 1}},
    [MCL_FRAME_I010]   = {"i010",   {"Y", "U", "V"}, 16, 0x3FF,  1, 1, .shift = {1, 1}},
    [MCL_FRAME_I210]   = {"i210",   {"Y", "U", "V"}, 16, 0x3FF,  1, 1, .shift = {1, 0}},
    [MCL_FRAME_I410]   = {"i410",   {"Y", "U", "V"}, 16, 0x3FF,  1, 1, .shift = {0, 0}},
    [MCL_FRAME_I012]   = {"i012",   {"Y", "U", "V"}, 16, 0xFFF,  1, 1, .shift = {1, 1}},
    [MCL_FRAME_I212]   = {"i212",   {"Y", "U", "V"}, 16, 0xFFF,  1, 1, .shift = {1, 0}},
    [MCL_FRAME_I412]   = {"i412",   {"Y", "U", "V"}, 16, 0xFFF,  1, 1, .shift = {0, 0}},
    [MCL_FRAME_I016]   = {"i016",   {"Y", "U", "V"}, 16, 0xFFFF, 1, 1, .shift = {1, 1}},
    [MCL_FRAME_I216]   = {"i216",   {"Y", "U", "V"}, 16, 0xFFFF, 1, 1, .shift = {1, 0}},
    [MCL_FRAME_I416]   = {"i416",   {"Y", "U", "V"}, 16, 0xFFFF, 1, 1, .shift = {0, 0}},
    [MCL_FRAME_GREY]   = {"grey",   {"grey"},        8,  0xFF,   1, 0, .shift = {0, 0}},
    [MCL_FRAME_GREY10] = {"grey10", {"grey"},        16, 0x3FF,  1, 0, .shift = {0, 0}},
    [MCL_FRAME_GREY12] = {"grey12", {"grey"},        16, 0xFFF,  1, 0, .shift = {0, 0}},
    [MCL_FRAME_GREY16] = {"grey16", {"grey"},        16, 0xFFFF, 1, 0, .shift = {0, 0}},
    [MCL_FRAME_RGB]    = {"rgb",    {"RGB"},         8,  0xFF,   3, 0, .shift = {0, 0}},
    [MCL_FRAME_BGR]    = {"bgr",    {"BGR"},         8,  0xFF,   3, 0, .shift = {0, 0}, .swapped = true},
    [MCL_FRAME_RGBA]   = {"rgba",   {"RGBA"},        8,  0xFF,   4, 0, .shift = {0, 0}, .alpha = true},
    [MCL_FRAME_BGRA]   = {"bgra",   {"BGRA"},        8,  0xFF,   4, 0, .shift = {0, 0}, .swapped = true, .alpha = true},
    [MCL_FRAME_RGBX]   = {"rgbx",   {"RGBX"},        8,  0xFF,   4, 0, .shift = {0, 0}},
    [MCL_FRAME_BGRX]   = {"bgrx",   {"BGRX"},        8,  0xFF,   4, 0, .shift = {0, 0}, .swapped = true},
};
/* clang-format on */

const char *mcl_frame_format_name(mcl_frame_format format) {
    return (size_t)format < MCL_COUNT(formats) ? formats[format].name : NULL;
}

cl_int mcl_frame_format_find(mcl_frame_format format, const frame_format **row) {
    if ((size_t)format >= MCL_COUNT(formats))
        return MCL_FAIL(CL_INVALID_VALUE, "there is no format %d", (int)format);
    *row = &formats[format];
    return CL_SUCCESS;
}

bool mcl_frame_format_has_images(const frame_format *format) {
    return format->bits != 10 && format->first_samples != 3;
}

size_t mcl_frame_plane_count(const frame_format *format) {
    return format->plane_names[2] ? 3 : format->plane_names[1] ? 2 : 1;
}

size_t mcl_frame_view_count(const frame_format *format) {
    return format->chroma_samples == 0 ? 1 : format->chroma_samples == FRAME_CHROMA_PLANES ? 3 : 2;
}

frame_view mcl_frame_view(const frame_format *format, size_t index, size_t width, size_t height) {
    if (index == 0)
        return (frame_view){0, format->first_samples, width, height};
    return (frame_view){.plane = format->plane_names[index] ? index : 0,
                        .samples = format->chroma_samples,
                        .width = mcl_size_div_up(width, 1U << format->shift[0]),
                        .height = mcl_size_div_up(height, 1U << format->shift[1])};
}

/* The view that spans a plane. At an odd width, a row of YUYV ends with its chroma. */
static frame_view widest_view(const frame_format *format, const mcl_frame_desc *desc,
                              size_t plane) {
    return mcl_frame_view(format, format->chroma_samples == FRAME_CHROMA_PACKED ? 1 : plane,
                          desc->width, desc->height);
}

size_t mcl_frame_row_bytes(const frame_format *format, frame_view view) {
    return mcl_size_div_up(view.width * view.samples * format->bits, 8);
}

mcl_operand mcl_frame_plane_bytes(const frame_format *format, const mcl_frame_desc *desc,
                                  size_t plane) {
    const frame_view view = widest_view(format, desc, plane);
    return (mcl_operand){.name = "a plane",
                         .mem = desc->planes[plane].memory,
                         .offset = desc->planes[plane].offset,
                         .length = mcl_frame_row_bytes(format, view),
                         .repeats = {{desc->planes[plane].stride, view.height}}};
}

cl_int mcl_frame_check_sides(const char *name, size_t width, size_t height) {
    if (width == 0 || height == 0)
        return MCL_FAIL(CL_INVALID_VALUE, "%s of %zux%zu is empty", name, width, height);
    if (width > MCL_FRAME_MAX_SIDE || height > MCL_FRAME_MAX_SIDE)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s of %zux%zu is past the limit of %d pixels a side",
                        name, width, height, MCL_FRAME_MAX_SIDE);
    return CL_SUCCESS;
}

/* A chroma plane is padded in the same proportion as the luma. */
static size_t default_stride(const frame_format *format, const mcl_frame_desc *desc, size_t plane) {
    const size_t least = mcl_frame_row_bytes(format, widest_view(format, desc, plane));
    if (plane == 0)
        return least;
    const size_t scaled = mcl_size_div_up(
        mcl_size_mul(desc->planes[0].stride, format->chroma_samples), 1U << format->shift[0]);
    return mcl_size_max(least, mcl_size_round_up(scaled, format->bits / 8));
}

static cl_int check_plane(const frame_format *format, const mcl_frame_desc *desc, size_t index) {
    const mcl_frame_plane *plane = &desc->planes[index];
    const char *name = format->plane_names[index];
    const mcl_operand bytes = mcl_frame_plane_bytes(format, desc, index);
    if (plane->stride < bytes.length)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "the %s plane has a stride of %zu bytes, but a row of it takes %zu", name,
                        plane->stride, bytes.length);
    if (plane->stride >= MCL_FRAME_MAX_BYTES || mcl_operand_end(&bytes) >= MCL_FRAME_MAX_BYTES)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "the %s plane, at offset %zu with a stride of %zu, reaches past 4 GiB",
                        name, plane->offset, plane->stride);
    if (format->bits == 16 && (plane->offset | plane->stride) % 2)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "the %s plane has 16-bit samples, so its offset (%zu) and its stride (%zu) "
                        "must be even",
                        name, plane->offset, plane->stride);
    return CL_SUCCESS;
}

cl_int mcl_frame_lay_out(mcl_frame_desc *desc, size_t *size) {
    const frame_format *format;
    MCL_TRY(mcl_frame_format_find(desc->format, &format));
    MCL_TRY(mcl_frame_check_sides("a frame", desc->width, desc->height));
    if (desc->rows && desc->rows < desc->height)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "the %s plane has %zu rows, but the frame's height is %zu",
                        format->plane_names[0], desc->rows, desc->height);

    for (size_t i = mcl_frame_plane_count(format); i < MCL_FRAME_MAX_PLANES; i++)
        if (desc->planes[i].memory || desc->planes[i].offset || desc->planes[i].stride)
            return MCL_FAIL(CL_INVALID_VALUE, "%zu planes are given, but %s has only %zu", i + 1,
                            format->name, mcl_frame_plane_count(format));

    mcl_frame_desc full = *desc;
    const size_t rows = mcl_size_max(desc->rows, desc->height);
    size_t end = 0, total = 0;
    for (size_t i = 0; i < mcl_frame_plane_count(format); i++) {
        mcl_frame_plane *plane = &full.planes[i];
        if (!plane->stride)
            plane->stride = default_stride(format, &full, i);
        if (!plane->offset && !plane->memory)
            plane->offset = end;
        MCL_TRY(check_plane(format, &full, i));
        const size_t padded = mcl_frame_view(format, i, full.width, rows).height;
        end = mcl_size_add(plane->offset, mcl_size_mul(plane->stride, padded));
        total = mcl_size_max(total, end);
    }
    *desc = full;
    *size = total;
    return CL_SUCCESS;
}
