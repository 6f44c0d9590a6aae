/* Reading the name of a format. */
#define _GNU_SOURCE
#include <malicl/frame.h>

#include <string.h>

/* What FFmpeg, V4L2 and GStreamer call each format. "bgr32" and "rgb32" are left out, because
 * FFmpeg and V4L2 mean different orders by them. "y444" is GStreamer's. */
static const char *const other_names[MCL_FRAME_BGRX + 1] = {
    [MCL_FRAME_NV12] = " nm12 nv12m ",
    [MCL_FRAME_NV21] = " nm21 nv21m ",
    [MCL_FRAME_NV16] = " nm16 nv16m ",
    [MCL_FRAME_NV61] = " nm61 nv61m ",
    [MCL_FRAME_I420] = " yuv420p yu12 ym12 yuv420 yuv420m iyuv ",
    [MCL_FRAME_YV12] = " ym21 yvu420 yvu420m ",
    [MCL_FRAME_I422] = " yuv422p 422p ym16 yuv422m y42b ",
    [MCL_FRAME_I444] = " yuv444p ym24 yuv444m y444 ",
    [MCL_FRAME_I411] = " yuv411p 411p y41b ",
    [MCL_FRAME_YUYV] = " yuyv422 yuy2 ",
    [MCL_FRAME_YVYU] = " yvyu422 ",
    [MCL_FRAME_UYVY] = " uyvy422 ",
    [MCL_FRAME_P010] = " p010le p010_10le ",
    [MCL_FRAME_NV15] = " nv12_10le40 ",
    [MCL_FRAME_I010] = " yuv420p10le yuv420p10 i420_10le ",
    [MCL_FRAME_I210] = " yuv422p10le yuv422p10 i422_10le ",
    [MCL_FRAME_I410] = " yuv444p10le yuv444p10 y444_10le ",
    [MCL_FRAME_I012] = " yuv420p12le yuv420p12 i420_12le ",
    [MCL_FRAME_I212] = " yuv422p12le yuv422p12 i422_12le ",
    [MCL_FRAME_I412] = " yuv444p12le yuv444p12 y444_12le ",
    [MCL_FRAME_I016] = " yuv420p16le yuv420p16 ",
    [MCL_FRAME_I216] = " yuv422p16le yuv422p16 ",
    [MCL_FRAME_I416] = " yuv444p16le yuv444p16 y444_16le ",
    [MCL_FRAME_GREY] = " gray gray8 y800 ",
    [MCL_FRAME_GREY10] = " gray10le gray10 y10 ",
    [MCL_FRAME_GREY12] = " gray12le gray12 y12 ",
    [MCL_FRAME_GREY16] = " gray16le gray16 y16 gray16_le ",
    [MCL_FRAME_RGB] = " rgb24 rgb3 ",
    [MCL_FRAME_BGR] = " bgr24 bgr3 ",
    [MCL_FRAME_RGBA] = " ab24 rgba32 ",
    [MCL_FRAME_BGRA] = " ar24 abgr32 ",
    [MCL_FRAME_RGBX] = " rgb0 xb24 rgbx32 ",
    [MCL_FRAME_BGRX] = " bgr0 xr24 xbgr32 bgr4 ",
};

static bool is_name_of(mcl_frame_format format, const char *name) {
    char word[32];
    snprintf(word, sizeof word, " %s ", name);
    return strcasecmp(name, mcl_frame_format_name(format)) == 0 ||
           (other_names[format] && !strchr(name, ' ') && strcasestr(other_names[format], word));
}

static bool is_jpegs(const char *name) {
    return strncasecmp(name, "yuvj", 4) == 0 && strlen(name) == strlen("yuvj420p");
}

static cl_int find(const char *name, const char *as_given, mcl_frame_format *format) {
    for (mcl_frame_format f = 0; mcl_frame_format_name(f); f++) {
        if (is_name_of(f, name)) {
            *format = f;
            return CL_SUCCESS;
        }
    }
    mcl_error_set("\"%s\" is not one of the formats", as_given);
    for (mcl_frame_format f = 0; mcl_frame_format_name(f); f++)
        mcl_error_set("%s%s %s", mcl_error_message(), f ? "," : "", mcl_frame_format_name(f));
    return MCL_ERROR_BAD_DATA;
}

cl_int mcl_frame_format_parse(const char *name, mcl_frame_format *format) {
    if (is_jpegs(name))
        return MCL_FAIL(MCL_ERROR_BAD_DATA,
                        "\"%s\" names a range as well as a format: use mcl_frame_desc_parse_format",
                        name);
    return find(name, name, format);
}

cl_int mcl_frame_desc_parse_format(const char *name, mcl_frame_desc *desc) {
    if (!is_jpegs(name))
        return find(name, name, &desc->format);
    char without_j[16];
    snprintf(without_j, sizeof without_j, "yuv%s", name + 4);
    MCL_TRY(find(without_j, name, &desc->format));
    desc->range = MCL_FRAME_FULL;
    desc->siting = MCL_FRAME_SITED_CENTRE;
    return CL_SUCCESS;
}
