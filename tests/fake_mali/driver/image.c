/* 2D images, whose rows are always padded, and samplers. */
#include "driver.h"

/* The formats that OpenCL 1.2 requires, and those of one channel. */
static const struct {
    cl_uint value, size;
} orders[] = {{CL_RGBA, 4}, {CL_R, 1}, {CL_BGRA, 4}},
  types[] = {{CL_UNORM_INT8, 1},     {CL_SNORM_INT8, 1},   {CL_SIGNED_INT8, 1},
             {CL_UNSIGNED_INT8, 1},  {CL_UNORM_INT16, 2},  {CL_SNORM_INT16, 2},
             {CL_UNSIGNED_INT16, 2}, {CL_SIGNED_INT16, 2}, {CL_HALF_FLOAT, 2},
             {CL_UNSIGNED_INT32, 4}, {CL_SIGNED_INT32, 4}, {CL_FLOAT, 4}};

/* 0 if the format is not supported. */
static size_t pixel_size(cl_image_format format) {
    for (size_t o = 0; o < MCL_COUNT(orders); o++)
        for (size_t t = 0; t < MCL_COUNT(types); t++)
            if (orders[o].value == format.image_channel_order &&
                types[t].value == format.image_channel_data_type &&
                (orders[o].value != CL_BGRA || types[t].size == 1))
                return (size_t)orders[o].size * types[t].size;
    return 0;
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint num_entries, cl_image_format *formats,
                                  cl_uint *num_image_formats) {
    ENTER();
    TRY(check(context, KIND_CONTEXT));
    TRY(mem_check_flags(&(cl_mem_flags){flags & ~POINTER_FLAGS}, NULL));
    REQUIRE(num_entries || !formats, CL_INVALID_VALUE);
    cl_uint count = 0;
    for (size_t i = 0; i < MCL_COUNT(orders) * MCL_COUNT(types); i++) {
        const cl_image_format format = {orders[i / MCL_COUNT(types)].value,
                                        types[i % MCL_COUNT(types)].value};
        if (type != CL_MEM_OBJECT_IMAGE2D || STATE.no_images || !pixel_size(format))
            continue;
        if (formats && count < num_entries)
            formats[count] = format;
        count++;
    }
    if (num_image_formats)
        *num_image_formats = count;
    return CL_SUCCESS;
}

static size_t pitch_alignment(size_t pixel) {
    return has_extension("cl_ext_image_requirements_info")
               ? REQUIRED_PITCH_ALIGNMENT
               : current_profile()->pitch_alignment * pixel;
}

cl_int clGetImageRequirementsInfoEXT(cl_context context, const cl_mem_properties *properties,
                                     cl_mem_flags flags, const cl_image_format *image_format,
                                     const cl_image_desc *image_desc, cl_uint name, size_t size,
                                     void *value, size_t *size_ret) {
    ENTER();
    TRY(check(context, KIND_CONTEXT));
    TRY(mem_check_flags(&flags, NULL));
    REQUIRE(!properties || !*properties, CL_INVALID_PROPERTY);
    REQUIRE(!image_format || pixel_size(*image_format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    REQUIRE(!image_desc || image_desc->image_type == CL_MEM_OBJECT_IMAGE2D,
            CL_INVALID_IMAGE_DESCRIPTOR);
    REQUIRE(name == CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT, CL_INVALID_VALUE);
    REPLY(size_t, REQUIRED_PITCH_ALIGNMENT);
}

static cl_int create_over_buffer(cl_mem buffer, struct _cl_mem shape, void **made) {
    const size_t alignment = pitch_alignment(shape.pixel_size);
    REQUIRE(alignment, CL_INVALID_OPERATION);
    REQUIRE(is_a(buffer, KIND_MEM) && buffer->type == CL_MEM_OBJECT_BUFFER,
            CL_INVALID_IMAGE_DESCRIPTOR);
    TRY(mem_inherit_flags(buffer, &shape.flags));
    REQUIRE(shape.pitch % alignment == 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    REQUIRE(shape.size <= buffer->size, CL_INVALID_IMAGE_SIZE);
    shape.memory = block_hold(buffer->memory);
    shape.data = buffer->data;
    shape.imported = buffer->imported;
    return mem_create(buffer, shape, made);
}

static cl_int create_alone(cl_context context, struct _cl_mem shape, void *host_ptr, void **made) {
    const size_t row = shape.width * shape.pixel_size, host_pitch = shape.pitch;
    TRY(mem_check_flags(&shape.flags, host_ptr));
    if (shape.flags & CL_MEM_USE_HOST_PTR) {
        shape.host_ptr = host_ptr;
        shape.memory = block_wrap(host_ptr, shape.size, false);
    } else {
        shape.pitch = mcl_size_round_up(row, 64);
        shape.size = shape.pitch * shape.height;
        shape.memory = block_create(shape.size);
    }
    if (host_ptr && shape.memory) {
        transfer_run(&(transfer){.to = {.data = shape.memory->data, .row_pitch = shape.pitch},
                                 .from = {.data = host_ptr, .row_pitch = host_pitch},
                                 .region = {row, shape.height, 1}});
        count_copy(row * shape.height);
    }
    return mem_create(context, shape, made);
}

static cl_int create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *desc, void *host_ptr, void **made) {
    TRY(check(context, KIND_CONTEXT));
    REQUIRE(!STATE.no_images, CL_INVALID_OPERATION);
    REQUIRE(format, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    REQUIRE(desc && desc->image_type == CL_MEM_OBJECT_IMAGE2D, CL_INVALID_IMAGE_DESCRIPTOR);
    struct _cl_mem shape = {.type = CL_MEM_OBJECT_IMAGE2D,
                            .flags = flags,
                            .format = *format,
                            .width = desc->image_width,
                            .height = desc->image_height,
                            .pixel_size = pixel_size(*format)};
    if (shape.pixel_size == 0)
        return CL_IMAGE_FORMAT_NOT_SUPPORTED;
    REQUIRE(shape.width - 1 < MAX_IMAGE_SIDE && shape.height - 1 < MAX_IMAGE_SIDE,
            CL_INVALID_IMAGE_SIZE);
    const size_t row = shape.width * shape.pixel_size;
    REQUIRE(host_ptr || desc->buffer || !desc->image_row_pitch, CL_INVALID_IMAGE_DESCRIPTOR);
    shape.pitch = desc->image_row_pitch ? desc->image_row_pitch : row;
    REQUIRE(shape.pitch >= row && shape.pitch % shape.pixel_size == 0, CL_INVALID_IMAGE_DESCRIPTOR);
    shape.size = mcl_size_mul(shape.pitch, shape.height);
    REQUIRE(shape.size <= MAX_ALLOCATION, CL_INVALID_IMAGE_SIZE);
    return desc->buffer ? create_over_buffer(desc->buffer, shape, made)
                        : create_alone(context, shape, host_ptr, made);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *desc, void *host_ptr, cl_int *errcode) {
    CREATE(errcode, create_image(context, flags, format, desc, host_ptr, &made));
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t pitch, void *host_ptr, cl_int *errcode) {
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                .image_width = width,
                                .image_height = height,
                                .image_row_pitch = pitch};
    CREATE(errcode, create_image(context, flags, format, &desc, host_ptr, &made));
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *desc, void *host_ptr, cl_int *errcode) {
    CREATE_SINCE(3, 0, errcode,
                 properties && *properties
                     ? CL_INVALID_PROPERTY
                     : create_image(context, flags, format, desc, host_ptr, &made));
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t size, void *value,
                      size_t *size_ret) {
    ENTER();
    TRY(check(image, KIND_MEM));
    REQUIRE(image->type == CL_MEM_OBJECT_IMAGE2D, CL_INVALID_MEM_OBJECT);
    switch (name) {
    case CL_IMAGE_FORMAT:
        REPLY_BYTES(&image->format, sizeof image->format);
    case CL_IMAGE_ELEMENT_SIZE:
        REPLY(size_t, image->pixel_size);
    case CL_IMAGE_ROW_PITCH:
        REPLY(size_t, image->pitch);
    case CL_IMAGE_WIDTH:
        REPLY(size_t, image->width);
    case CL_IMAGE_HEIGHT:
        REPLY(size_t, image->height);
    case CL_IMAGE_SLICE_PITCH:
    case CL_IMAGE_DEPTH:
    case CL_IMAGE_ARRAY_SIZE:
        REPLY(size_t, 0);
    case CL_IMAGE_BUFFER:
        REPLY(void *, is_a(image->base.parent, KIND_MEM) ? image->base.parent : NULL);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int image_locate(cl_mem image, const size_t origin[3], const size_t region[3], place *where) {
    REQUIRE(origin && region && region[0] && region[1] && region[2] == 1 && origin[2] == 0,
            CL_INVALID_VALUE);
    REQUIRE(mcl_size_add(origin[0], region[0]) <= image->width &&
                mcl_size_add(origin[1], region[1]) <= image->height,
            CL_INVALID_VALUE);
    *where = (place){image->memory,
                     image->data + origin[1] * image->pitch + origin[0] * image->pixel_size,
                     image->pitch, 0};
    return CL_SUCCESS;
}

static void destroy_sampler(void *self) {
    backend.cl->clReleaseSampler(((object *)self)->real);
}

static cl_int create_sampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                             cl_filter_mode filter, void **made) {
    cl_int status;
    TRY(check(context, KIND_CONTEXT));
    REQUIRE(backend.cl && !STATE.no_images, CL_INVALID_OPERATION);
    cl_sampler real =
        backend.cl->clCreateSampler(backend.context, normalized, addressing, filter, &status);
    TRY(status);
    *made = object_create(KIND_SAMPLER, context, real, destroy_sampler);
    return CL_SUCCESS;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int *errcode) {
    CREATE(errcode, create_sampler(context, normalized, addressing, filter, &made));
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode) {
    cl_uint values[] = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST}; /* in their names' order */
    for (; sampler_properties && *sampler_properties; sampler_properties += 2)
        if (sampler_properties[0] - CL_SAMPLER_NORMALIZED_COORDS < MCL_COUNT(values))
            values[sampler_properties[0] - CL_SAMPLER_NORMALIZED_COORDS] =
                (cl_uint)sampler_properties[1];
    CREATE_SINCE(2, 0, errcode, create_sampler(context, values[0], values[1], values[2], &made));
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t size, void *value,
                        size_t *size_ret) {
    ENTER();
    TRY(check(sampler, KIND_SAMPLER));
    if (name == CL_SAMPLER_CONTEXT)
        REPLY(cl_context, context_of(sampler));
    if (name == CL_SAMPLER_REFERENCE_COUNT)
        REPLY(cl_uint, reference_count(sampler));
    return backend.cl->clGetSamplerInfo(sampler->base.real, name, size, value, size_ret);
}
