/* 2D images, and their formats. */
#ifndef MALICL_IMAGE_H
#define MALICL_IMAGE_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

/* The shape of an image, and where its pixels come from. */
typedef struct mcl_image_desc {
    size_t width, height;
    cl_image_format format; /* the defaults are CL_RGBA and CL_UNORM_INT8 */
    cl_mem_flags access;    /* what kernels do with it; the default is read and write, or the
                               access of `buffer` */
    bool device_only;       /* set this for scratch memory that the host never maps */
    cl_mem buffer;          /* optional memory to share; the device needs image_from_buffer */
    const void *data;       /* optional contents to copy in, if there is no `buffer` */
    size_t row_pitch;       /* bytes from row to row in `buffer` (default: mcl_image_row_pitch)
                               or in `data` (default: no padding) */
} mcl_image_desc;

/* Creates an image that `rt` owns, in the same kind of memory as mcl_buffer_create uses. If the
 * device lacks images, this format, or images over buffers, the call returns MCL_ERROR_UNSUPPORTED.
 * If the size is past the device's limits, it returns MCL_ERROR_TOO_LARGE. */
cl_int mcl_image_create(mcl_runtime *rt, const mcl_image_desc *desc, cl_mem *image);

/* Returns a row pitch, in bytes, that the device accepts for an image over a buffer. To check a
 * pitch that somebody else chose, use mcl_import_pitch_alignment. */
size_t mcl_image_row_pitch(const mcl_device_info *device, cl_image_format format, size_t width);

/* Lists the 2D formats that a context supports, in an array that `scope` owns. An `access` of 0
 * means reading and writing. */
cl_int mcl_image_format_list(mcl_scope *scope, cl_context context, cl_mem_flags access,
                             cl_image_format **formats, size_t *count);

/* Returns true if that list holds `format`. If the query fails, it returns false. */
bool mcl_image_format_supported(cl_context context, cl_mem_flags access, cl_image_format format);

/* Returns the number of bytes in a pixel, or 0 for an unknown format. */
size_t mcl_image_format_size(cl_image_format format);

/* These return a name such as "CL_RGBA" or "CL_UNORM_INT8", or "unknown", as a static string. */
const char *mcl_channel_order_name(cl_channel_order order);
const char *mcl_channel_type_name(cl_channel_type type);

MCL_END_DECLS

#endif
