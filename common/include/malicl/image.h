/* 2D images, and their formats. */
#ifndef MALICL_IMAGE_H
#define MALICL_IMAGE_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

typedef struct mcl_image_desc {
    size_t width, height;
    cl_image_format format; /* the defaults are CL_RGBA and CL_UNORM_INT8 */
    cl_mem_flags access;    /* what kernels do with it; the default is read and write, or the
                               access of `buffer` */
    bool device_only;       /* scratch memory that the host never maps */
    cl_mem buffer;          /* optional: share this buffer's memory; needs image_from_buffer */
    const void *data;       /* optional first contents, copied in; not together with `buffer` */
    size_t row_pitch;       /* bytes from row to row in `buffer` (default: mcl_image_row_pitch)
                               or in `data` (default: no padding) */
    void *reserved[4];
} mcl_image_desc;

/* Makes an image that `rt` owns, in the same kind of memory as mcl_buffer_create.
 * MCL_ERROR_UNSUPPORTED if the device lacks images, the format, or images over buffers;
 * MCL_ERROR_TOO_LARGE past its limits. */
cl_int mcl_image_create(mcl_runtime *rt, const mcl_image_desc *desc, cl_mem *image);

/* The least row pitch, in bytes, that the device accepts for an image over a buffer. */
size_t mcl_image_row_pitch(const mcl_device_info *device, cl_image_format format, size_t width);

/* The 2D formats that a context supports for `access` (0: read and write), in an array that
 * `scope` owns. */
cl_int mcl_image_format_list(mcl_scope *scope, cl_context context, cl_mem_flags access,
                             cl_image_format **formats, size_t *count);

/* Whether that list holds `format`. False too if the list cannot be had. */
bool mcl_image_format_supported(cl_context context, cl_mem_flags access, cl_image_format format);

/* Bytes in a pixel, or 0 for an unknown format. */
size_t mcl_image_format_size(cl_image_format format);

/* "CL_RGBA", "CL_UNORM_INT8" and so on, as static strings; "unknown" for other values. */
const char *mcl_channel_order_name(cl_channel_order order);
const char *mcl_channel_type_name(cl_channel_type type);

MCL_END_DECLS

#endif
