#include "describe.h"

#include <malicl/core.h>

static bool fits_images(const mcl_device_info *device, const mcl_resize_desc *desc) {
    return mcl_size_max(desc->src_width, desc->dst_width) <= device->max_image_width &&
           mcl_size_max(desc->src_height, desc->dst_height) <= device->max_image_height;
}

cl_int mcl_resize_describe_pixels(const mcl_runtime *rt, bool prefer_images,
                                  mcl_resize_desc *desc) {
    if (!desc->channels)
        desc->channels = 4;
    if (desc->channels > 4)
        return MCL_FAIL(CL_INVALID_VALUE, "a picture has 1 to 4 channels, not %zu", desc->channels);
    if (!mcl_resize_filter_name(desc->filter))
        return MCL_FAIL(CL_INVALID_VALUE, "%d is not a filter", (int)desc->filter);
    if ((unsigned)desc->memory > MCL_RESIZE_IMAGES)
        return MCL_FAIL(CL_INVALID_VALUE, "%d is not a kind of memory", (int)desc->memory);
    const bool sampler = desc->filter == MCL_RESIZE_SAMPLER;
    desc->premultiplied |= desc->channels < 4 || sampler || desc->filter == MCL_RESIZE_NEAREST;
    if (desc->memory == MCL_RESIZE_BUFFERS)
        return CL_SUCCESS;

    const bool has_images =
        rt->device.images && desc->channels != 3 &&
        mcl_image_format_supported(rt->context, 0, resize_image_format(desc->channels));
    if (desc->memory == MCL_RESIZE_IMAGES && !has_images)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED,
                        "the device has no %zu-channel 8-bit images; use buffers", desc->channels);
    if (desc->memory == MCL_RESIZE_BEST_MEMORY)
        desc->memory = (prefer_images || sampler) && has_images && fits_images(&rt->device, desc)
                           ? MCL_RESIZE_IMAGES
                           : MCL_RESIZE_BUFFERS;
    return CL_SUCCESS;
}

static cl_int check_size(const mcl_device_info *device, size_t width, size_t height,
                         size_t channels) {
    if (width == 0 || height == 0)
        return MCL_FAIL(CL_INVALID_VALUE, "a picture of %zux%zu is empty", width, height);
    if (width > MCL_RESIZE_MAX_SIDE || height > MCL_RESIZE_MAX_SIDE)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "a picture of %zux%zu is past the limit of %zu pixels a side", width,
                        height, MCL_RESIZE_MAX_SIDE);
    if (mcl_size_mul(width * channels, height) > device->max_buffer_size)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "a picture of %zux%zu is past the device's limit of %zu bytes", width,
                        height, device->max_buffer_size);
    return CL_SUCCESS;
}

cl_int mcl_resize_describe_work(const mcl_runtime *rt, const mcl_resize_desc *desc,
                                resize_work *work) {
    const mcl_device_info *device = &rt->device;
    MCL_TRY(check_size(device, desc->src_width, desc->src_height, desc->channels));
    MCL_TRY(check_size(device, desc->dst_width, desc->dst_height, desc->channels));
    if (desc->memory == MCL_RESIZE_IMAGES && !fits_images(device, desc))
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "%zux%zu is past the device's limit of %zux%zu for images; use buffers",
                        mcl_size_max(desc->src_width, desc->dst_width),
                        mcl_size_max(desc->src_height, desc->dst_height), device->max_image_width,
                        device->max_image_height);
    *work = (resize_work){.desc = *desc};
    if (resize_uses_texture_unit(desc))
        return CL_SUCCESS;
    MCL_TRY(
        mcl_resize_make_axis(rt->scope, desc->filter, desc->src_width, desc->dst_width, &work->x));
    return mcl_resize_make_axis(rt->scope, desc->filter, desc->src_height, desc->dst_height,
                                &work->y);
}

/* One of a call's two pictures. */
typedef struct picture {
    const char *name;
    cl_mem mem;
    size_t width, height, offset, pitch;
} picture;

/* `bytes` is the located image. */
static cl_int check_image(const picture *p, const mcl_operand *bytes, size_t channels) {
    cl_image_format format;
    const cl_image_format wanted = resize_image_format(channels);
    MCL_TRY_CL(clGetImageInfo(p->mem, CL_IMAGE_FORMAT, sizeof format, &format, NULL));
    if (format.image_channel_order != wanted.image_channel_order ||
        format.image_channel_data_type != wanted.image_channel_data_type)
        return MCL_FAIL(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "%s must be of %s and CL_UNORM_INT8",
                        p->name, mcl_channel_order_name(wanted.image_channel_order));
    const size_t width = bytes->length / channels, height = bytes->repeats[0].count;
    if (width != p->width || height != p->height)
        return MCL_FAIL(CL_INVALID_IMAGE_SIZE, "%s is %zux%zu, but the scaling is for %zux%zu",
                        p->name, width, height, p->width, p->height);
    if (p->offset || p->pitch)
        return MCL_FAIL(CL_INVALID_VALUE, "%s is an image, which takes no offset or pitch",
                        p->name);
    return CL_SUCCESS;
}

static cl_int locate(const mcl_runtime *rt, const mcl_resize_desc *desc, const picture *p,
                     bool written, mcl_operand *bytes, resize_surface *surface) {
    const size_t row = p->width * desc->channels, pitch = p->pitch ? p->pitch : row;
    const size_t unit = resize_unit(desc->channels);
    *bytes = (mcl_operand){p->name,
                           p->mem,
                           .image = desc->memory == MCL_RESIZE_IMAGES,
                           .read = !written,
                           .written = written,
                           .offset = p->offset,
                           .length = row,
                           .repeats = {{pitch, p->height}}};
    *surface = (resize_surface){.mem = p->mem};
    MCL_TRY(mcl_operand_locate(rt, bytes));
    if (bytes->image)
        return check_image(p, bytes, desc->channels);

    if (pitch < row)
        return MCL_FAIL(CL_INVALID_VALUE, "%s_row_pitch is %zu bytes, less than a row of %zu",
                        p->name, pitch, row);
    if (pitch % unit || p->offset % unit)
        return MCL_FAIL(CL_INVALID_VALUE, "%s_offset and %s_row_pitch must be multiples of %zu",
                        p->name, p->name, unit);
    if (mcl_operand_end(bytes) / unit > UINT32_MAX) /* the kernels index with 32 bits */
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s ends past the limit of %zu GiB", p->name,
                        4 * unit);
    surface->layout = (cl_uint2){{(cl_uint)(p->offset / unit), (cl_uint)(pitch / unit)}};
    return CL_SUCCESS;
}

cl_int mcl_resize_describe_memory(const mcl_runtime *rt, const mcl_resize_desc *desc,
                                  const mcl_resize_args *args, resize_surface *src,
                                  resize_surface *dst) {
    const picture from = {
        "src", args->src, desc->src_width, desc->src_height, args->src_offset, args->src_row_pitch};
    const picture to = {
        "dst", args->dst, desc->dst_width, desc->dst_height, args->dst_offset, args->dst_row_pitch};
    mcl_operand read, written;
    MCL_TRY(locate(rt, desc, &from, false, &read, src));
    MCL_TRY(locate(rt, desc, &to, true, &written, dst));
    return mcl_operands_check_pair(&written, &read);
}
