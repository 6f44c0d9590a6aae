#include "planes.h"

#include "tuning.h"

#include <string.h>

typedef struct memory_facts {
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size;
} memory_facts;

static cl_int query_memory(cl_mem memory, memory_facts *facts) {
    MCL_TRY_CL(clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof facts->type, &facts->type, NULL));
    MCL_TRY_CL(clGetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof facts->flags, &facts->flags, NULL));
    MCL_TRY_CL(clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof facts->size, &facts->size, NULL));
    return CL_SUCCESS;
}

static frame_view view_of(const mcl_frame *frame, size_t index) {
    return mcl_frame_view(frame->format, index, frame->desc.width, frame->desc.height);
}

static cl_image_format image_format_of(const frame_format *format, frame_view view) {
    return (cl_image_format){view.samples == 1   ? CL_R
                             : view.samples == 2 ? CL_RG
                                                 : CL_RGBA,
                             format->bits == 8 ? CL_UNORM_INT8 : CL_UNORM_INT16};
}

static cl_int check_image(const mcl_frame *frame, frame_view view, cl_mem image) {
    const frame_format *format = frame->format;
    const char *name = format->plane_names[view.plane];
    if (!mcl_frame_format_has_images(format) || format->chroma_samples == FRAME_CHROMA_PACKED)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "the %s plane of %s must be a buffer", name,
                        format->name);
    const cl_image_format wanted = image_format_of(format, view);
    cl_image_format actual;
    size_t width, height;
    MCL_TRY_CL(clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof actual, &actual, NULL));
    MCL_TRY_CL(clGetImageInfo(image, CL_IMAGE_WIDTH, sizeof width, &width, NULL));
    MCL_TRY_CL(clGetImageInfo(image, CL_IMAGE_HEIGHT, sizeof height, &height, NULL));
    if (memcmp(&actual, &wanted, sizeof wanted) != 0)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "the %s plane's image must be of %s and %s", name,
                        mcl_channel_order_name(wanted.image_channel_order),
                        mcl_channel_type_name(wanted.image_channel_data_type));
    if (width < view.width || height < view.height)
        return MCL_FAIL(CL_INVALID_VALUE, "the %s plane is %zux%zu, but its image is %zux%zu", name,
                        view.width, view.height, width, height);
    return CL_SUCCESS;
}

/* Checks the memory of one view, and retains it. */
static cl_int adopt_view(mcl_frame *frame, size_t index) {
    const frame_view view = view_of(frame, index);
    const mcl_frame_plane *plane = &frame->desc.planes[view.plane];
    const char *name = frame->format->plane_names[view.plane];
    if (!plane->memory)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "the %s plane has no memory", name);
    memory_facts facts;
    MCL_TRY(query_memory(plane->memory, &facts));
    const bool buffer = facts.type == CL_MEM_OBJECT_BUFFER;
    if ((!buffer && facts.type != CL_MEM_OBJECT_IMAGE2D) ||
        (index > 0 && buffer != (frame->buffers[0] != NULL)))
        return MCL_FAIL(CL_INVALID_MEM_OBJECT,
                        "the %s plane is of the wrong kind: all the planes must be buffers, or all "
                        "2D images",
                        name);

    const mcl_operand bytes = mcl_frame_plane_bytes(frame->format, &frame->desc, view.plane);
    const size_t end = mcl_operand_end(&bytes);
    if (!buffer)
        MCL_TRY(check_image(frame, view, plane->memory));
    else if (end > facts.size)
        return MCL_FAIL(
            CL_INVALID_VALUE,
            "the %s plane does not fit its buffer: %zu rows at offset %zu with a stride "
            "of %zu need %zu bytes, but the buffer holds %zu",
            name, view.height, plane->offset, plane->stride, end, facts.size);

    MCL_TRY_CL(clRetainMemObject(plane->memory));
    MCL_TRY(mcl_scope_own_mem(frame->rt->scope, plane->memory));
    (buffer ? frame->buffers : frame->images)[index] = plane->memory;
    frame->access[view.plane] = facts.flags;
    const size_t row_bytes = mcl_frame_row_bytes(frame->format, view);
    frame->least_row_bytes = index ? mcl_size_min(frame->least_row_bytes, row_bytes) : row_bytes;
    frame->source.offset[index] = (cl_uint)plane->offset;
    frame->source.stride[index] = (cl_uint)plane->stride;
    return CL_SUCCESS;
}

/* `given` is the caller's description, with its defaults. */
static cl_int check_options_for_images(const mcl_frame *frame, const mcl_frame_desc *given) {
    for (size_t i = 0; i < mcl_frame_plane_count(frame->format); i++)
        if (!given->planes[i].memory || given->planes[i].offset || given->planes[i].stride)
            return MCL_FAIL(CL_INVALID_VALUE,
                            "the %s plane is an image, so it needs memory of its own, and takes no "
                            "offset or stride",
                            frame->format->plane_names[i]);
    if (given->rows || given->no_images)
        return MCL_FAIL(CL_INVALID_VALUE, "`rows` and `no_images` are for planes in buffers");
    return CL_SUCCESS;
}

static cl_int locate_planes(mcl_frame *frame) {
    const frame_format *format = frame->format;
    for (size_t i = 0; i < mcl_frame_plane_count(format); i++) {
        mcl_operand *plane = &frame->planes[i];
        *plane = mcl_frame_plane_bytes(format, &frame->desc, i);
        plane->image = !frame->buffers[0];
        MCL_TRY(mcl_operand_locate(frame->rt, plane));
        for (size_t before = 0; before < i; before++)
            if (mcl_operands_overlap(&frame->planes[before], plane))
                return MCL_FAIL(CL_MEM_COPY_OVERLAP, "the %s plane overlaps the %s plane%s",
                                format->plane_names[i], format->plane_names[before],
                                plane->offset || plane->image
                                    ? ""
                                    : ": give it an offset, or leave its memory out so that it "
                                      "follows the plane before");
    }
    return CL_SUCCESS;
}

/* Whether a view meets the driver's rules for an image over a buffer. The address of the image's
 * first pixel has two: one for any sub-buffer, in bits, and one for images, in pixels. */
static bool image_fits(const mcl_frame *frame, size_t index) {
    const mcl_device_info *device = &frame->rt->device;
    const frame_view view = view_of(frame, index);
    const mcl_frame_plane *plane = &frame->desc.planes[view.plane];
    const cl_image_format format = image_format_of(frame->format, view);
    cl_uint bits = 0, pixels = 0;
    clGetDeviceInfo(device->id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
    clGetDeviceInfo(device->id, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, sizeof pixels, &pixels,
                    NULL);
    const size_t pitch = mcl_import_pitch_alignment(frame->rt->context, device, format);
    return plane->offset % mcl_size_max(bits / 8, 1) == 0 &&
           plane->offset % mcl_size_max(pixels * mcl_image_format_size(format), 1) == 0 &&
           plane->stride % mcl_size_max(pitch, 1) == 0 &&
           mcl_image_format_supported(frame->rt->context, CL_MEM_READ_ONLY, format);
}

static cl_int lay_image(mcl_runtime *rt, const mcl_frame *frame, size_t index, cl_mem *image) {
    const frame_view view = view_of(frame, index);
    const mcl_frame_plane *plane = &frame->desc.planes[view.plane];
    cl_mem buffer = plane->memory;
    if (plane->offset) {
        const cl_buffer_region region = {plane->offset, mcl_size_mul(plane->stride, view.height)};
        cl_int status;
        buffer = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        MCL_TRY(mcl_error_check(status, "clCreateSubBuffer"));
        MCL_TRY(mcl_scope_own_mem(rt->scope, buffer));
    }
    const mcl_image_desc desc = {.width = view.width,
                                 .height = view.height,
                                 .format = image_format_of(frame->format, view),
                                 .access = CL_MEM_READ_ONLY,
                                 .buffer = buffer,
                                 .row_pitch = plane->stride};
    return mcl_image_create(rt, &desc, image);
}

/* Lays an image over every view, or over none. A driver may still refuse one, such as over an
 * import or over a last row without its padding. The buffers then serve. */
static cl_int lay_images(mcl_frame *frame) {
    const size_t count = mcl_frame_view_count(frame->format);
    for (size_t i = 0; i < count; i++)
        if (!image_fits(frame, i))
            return CL_SUCCESS;
    mcl_runtime *owner;
    MCL_TRY(mcl_runtime_nest(frame->rt, &owner));
    for (size_t i = 0; i < count; i++) {
        if (lay_image(owner, frame, i, &frame->images[i]) != CL_SUCCESS) {
            mcl_runtime_destroy(owner);
            memset(frame->images, 0, sizeof frame->images);
            break;
        }
    }
    return CL_SUCCESS;
}

static frame_source describe_source(const frame_format *format, const mcl_frame_desc *desc) {
    const frame_view chroma = mcl_frame_view(format, 1, desc->width, desc->height);
    const bool between[2] = {desc->siting == MCL_FRAME_SITED_CENTRE,
                             desc->siting != MCL_FRAME_SITED_TOP_LEFT};
    frame_source source = {.size = {(int)desc->width, (int)desc->height},
                           .chroma_size = {(int)chroma.width, (int)chroma.height}};
    for (size_t axis = 0; axis < 2; axis++)
        source.chroma_origin[axis] =
            between[axis] ? ((1 << format->shift[axis]) - 1) * FRAME_ONE / 2 : 0;
    return source;
}

static cl_int open_frame(mcl_frame *frame) {
    const mcl_frame_desc given = frame->desc;
    mcl_frame_desc *desc = &frame->desc;
    size_t size;
    MCL_TRY(mcl_frame_format_find(desc->format, &frame->format));
    MCL_TRY(mcl_frame_lay_out(desc, &size));
    MCL_TRY(mcl_frame_settle_colour(desc));
    for (size_t i = 1; i < MCL_FRAME_MAX_PLANES; i++)
        if (!desc->planes[i].memory)
            desc->planes[i].memory = desc->planes[i - 1].memory;

    frame->source = describe_source(frame->format, desc);
    const size_t count = mcl_frame_view_count(frame->format);
    for (size_t i = 0; i < count; i++)
        MCL_TRY(adopt_view(frame, i));
    if (!frame->buffers[0])
        MCL_TRY(check_options_for_images(frame, &given));
    MCL_TRY(locate_planes(frame));
    if (frame->buffers[0] && !desc->no_images &&
        mcl_frame_prefers_images(&frame->rt->device, frame->format))
        MCL_TRY(lay_images(frame));
    for (size_t i = count; i < FRAME_VIEWS; i++) {
        frame->buffers[i] = frame->buffers[0];
        frame->images[i] = frame->images[0];
    }
    return CL_SUCCESS;
}

cl_int mcl_frame_create(mcl_runtime *rt, const mcl_frame_desc *desc, mcl_frame **frame) {
    mcl_runtime *own;
    *frame = NULL;
    MCL_TRY(mcl_runtime_nest(rt, &own));
    mcl_frame *made = mcl_scope_alloc(own->scope, 1, sizeof *made);
    if (made)
        *made = (mcl_frame){.rt = own, .desc = *desc};
    const cl_int status = made ? open_frame(made) : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS)
        *frame = made;
    else
        mcl_runtime_destroy(own);
    return status;
}

void mcl_frame_destroy(mcl_frame *frame) {
    if (frame)
        mcl_runtime_destroy(frame->rt);
}

cl_int mcl_frame_check_access(const mcl_runtime *rt, const mcl_frame *frame, bool written) {
    const char *name = written ? "dst_frame" : "src";
    if (frame->rt->context != rt->context)
        return MCL_FAIL(CL_INVALID_CONTEXT, "%s belongs to another context than the plan", name);
    for (size_t i = 0; i < mcl_frame_plane_count(frame->format); i++)
        if (frame->access[i] & (written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY))
            return MCL_FAIL(CL_INVALID_MEM_OBJECT, "the %s plane of %s is %s-only for kernels",
                            frame->format->plane_names[i], name, written ? "read" : "write");
    return CL_SUCCESS;
}

cl_int mcl_frame_check_apart(const mcl_frame *frame, const mcl_operand *output) {
    for (size_t i = 0; i < mcl_frame_plane_count(frame->format); i++) {
        mcl_operand plane = frame->planes[i];
        plane.name = "src";
        plane.read = true;
        MCL_TRY(mcl_operands_check_pair(output, &plane));
    }
    return CL_SUCCESS;
}
