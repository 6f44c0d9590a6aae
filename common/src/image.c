#include "internal.h"

size_t mcl_image_row_pitch(const mcl_device_info *device, cl_image_format format, size_t width) {
    const size_t pixels = mcl_size_round_up(width, mcl_size_max(device->image_pitch_alignment, 1));
    return mcl_size_mul(pixels, mcl_image_format_size(format));
}

static cl_int check_size(const mcl_device_info *device, const mcl_image_desc *desc) {
    if (!device->images)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has no images");
    if (desc->width == 0 || desc->height == 0)
        return MCL_FAIL(CL_INVALID_IMAGE_SIZE, "an image of %zux%zu is empty", desc->width,
                        desc->height);
    if (desc->width > device->max_image_width || desc->height > device->max_image_height)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "an image of %zux%zu is past the device's limit of %zux%zu", desc->width,
                        desc->height, device->max_image_width, device->max_image_height);
    const size_t pixels = mcl_size_mul(desc->width, desc->height);
    if (mcl_size_mul(pixels, mcl_image_format_size(desc->format)) > device->max_buffer_size)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "an image of %zux%zu is past the device's limit of %zu bytes", desc->width,
                        desc->height, device->max_buffer_size);
    return CL_SUCCESS;
}

static cl_int check_pitch(size_t pitch, size_t least, size_t step) {
    if (pitch < least || pitch % step != 0)
        return MCL_FAIL(
            CL_INVALID_IMAGE_DESCRIPTOR,
            "the row pitch is %zu bytes, but must be at least %zu and a multiple of %zu", pitch,
            least, step);
    return CL_SUCCESS;
}

/* Also fills in the default pitch. */
static cl_int check_buffer(const mcl_runtime *rt, mcl_image_desc *desc) {
    const mcl_device_info *device = &rt->device;
    if (!device->image_from_buffer)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has no images over buffers");
    if (desc->data)
        return MCL_FAIL(CL_INVALID_VALUE, "an image over a buffer takes its contents from there");

    const size_t step = mcl_import_pitch_alignment(rt->context, device, desc->format);
    const size_t row = mcl_size_mul(desc->width, mcl_image_format_size(desc->format));
    if (!desc->row_pitch)
        desc->row_pitch =
            mcl_size_round_up(mcl_image_row_pitch(device, desc->format, desc->width), step);
    MCL_TRY(check_pitch(desc->row_pitch, mcl_size_round_up(row, step), step));
    size_t size;
    MCL_TRY_CL(clGetMemObjectInfo(desc->buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    if (mcl_size_mul(desc->row_pitch, desc->height) > size)
        return MCL_FAIL(CL_INVALID_IMAGE_SIZE, "%zu rows of %zu bytes do not fit a buffer of %zu",
                        desc->height, desc->row_pitch, size);
    return CL_SUCCESS;
}

static cl_int create(mcl_runtime *rt, const mcl_image_desc *desc, cl_mem *image) {
    /* Over a buffer, the kind of memory is the buffer's and must not be named again. */
    const cl_mem_flags flags =
        desc->buffer ? desc->access | (desc->device_only ? CL_MEM_HOST_NO_ACCESS : 0)
                     : mcl_memory_flags(&rt->device, desc->access, desc->device_only) |
                           (desc->data ? CL_MEM_COPY_HOST_PTR : 0);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = desc->width,
                           .image_height = desc->height,
                           .image_row_pitch = desc->row_pitch};
    shape.buffer = desc->buffer;

    cl_int status;
    cl_mem created =
        clCreateImage(rt->context, flags, &desc->format, &shape, (void *)desc->data, &status);
    /* Drivers differ in the status that they give for a format that they lack. */
    if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED ||
        ((status == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR || status == CL_INVALID_OPERATION) &&
         !mcl_image_format_supported(rt->context, desc->access, desc->format)))
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has no images of %s and %s",
                        mcl_channel_order_name(desc->format.image_channel_order),
                        mcl_channel_type_name(desc->format.image_channel_data_type));
    MCL_TRY(mcl_error_check(status, "clCreateImage"));
    MCL_TRY(mcl_scope_own_mem(rt->scope, created));
    *image = created;
    return CL_SUCCESS;
}

cl_int mcl_image_create(mcl_runtime *rt, const mcl_image_desc *desc, cl_mem *image) {
    mcl_image_desc full = *desc;
    *image = NULL;
    if (!full.format.image_channel_order)
        full.format.image_channel_order = CL_RGBA;
    if (!full.format.image_channel_data_type)
        full.format.image_channel_data_type = CL_UNORM_INT8;
    MCL_TRY(check_size(&rt->device, &full));
    if (full.buffer) {
        MCL_TRY(check_buffer(rt, &full));
    } else if (full.row_pitch && !full.data) {
        return MCL_FAIL(CL_INVALID_VALUE, "`row_pitch` describes `buffer` or `data`; the driver "
                                          "chooses the pitch of any other image");
    } else if (full.row_pitch) {
        const size_t pixel = mcl_size_max(mcl_image_format_size(full.format), 1);
        MCL_TRY(check_pitch(full.row_pitch, full.width * pixel, pixel));
    }
    return create(rt, &full, image);
}
