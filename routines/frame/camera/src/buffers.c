#include "buffers.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool mcl_camera_ask_buffer(const camera_buffers *buffers, unsigned long request, uint32_t index,
                           camera_state *state) {
    const uint32_t type = buffers->device->type;
    struct v4l2_buffer *b = &state->buffer;
    *state = (camera_state){.buffer = {.index = index, .type = type, .memory = V4L2_MEMORY_MMAP}};
    if (V4L2_TYPE_IS_MULTIPLANAR(type)) {
        b->m.planes = state->planes;
        b->length = (uint32_t)buffers->format.part_count;
    }
    const bool done = mcl_camera_ask(buffers->device, request, b);
    if (!V4L2_TYPE_IS_MULTIPLANAR(type))
        state->planes[0] =
            (struct v4l2_plane){b->bytesused, b->length, .m.mem_offset = b->m.offset};
    return done;
}

static void release_buffers(void *object) {
    camera_buffers *buffers = object;
    uint32_t type = buffers->device->type;
    mcl_camera_ask(buffers->device, VIDIOC_STREAMOFF, &type);
    for (camera_buffer *b = buffers->at; b < buffers->at + buffers->count; b++) {
        if (b->last_use)
            clReleaseEvent(b->last_use);
        for (size_t i = 0; i < MCL_FRAME_MAX_PLANES && b->parts[i].data; i++)
            munmap(b->parts[i].data, b->parts[i].length);
    }
}

static cl_int map_buffer(camera_buffers *buffers, uint32_t index) {
    camera_state state;
    if (!mcl_camera_ask_buffer(buffers, VIDIOC_QUERYBUF, index, &state))
        return mcl_camera_fail(buffers->device, "find its buffers");
    for (size_t i = 0; i < buffers->format.part_count; i++) {
        const struct v4l2_plane *plane = &state.planes[i];
        if (plane->length < buffers->format.part_sizes[i])
            return MCL_FAIL(MCL_ERROR_BAD_DATA,
                            "%s has buffers of %u bytes, but its format needs %zu: ask for another "
                            "format or size",
                            buffers->device->path, plane->length, buffers->format.part_sizes[i]);
        void *data = mmap(NULL, plane->length, PROT_READ, MAP_SHARED, buffers->device->descriptor,
                          plane->m.mem_offset);
        if (data == MAP_FAILED)
            return mcl_camera_fail(buffers->device, "map its buffers");
        buffers->at[index].parts[i] = (camera_part){.data = data, .length = plane->length};
    }
    return CL_SUCCESS;
}

/* Drivers whose frames pass through the CPU take their memory from videobuf2-vmalloc, which cleans
 * the CPU's caches only when a device first maps a buffer. Linux names a dma_buf's maker from 5.3.
 */
static cl_int check_filled_by_hardware(const camera_device *device, int dma_buf) {
    char path[48], line[128], maker[64] = "";
    snprintf(path, sizeof path, "/proc/self/fdinfo/%d", dma_buf);
    FILE *facts = fopen(path, "re");
    while (facts && !*maker && fgets(line, sizeof line, facts))
        if (sscanf(line, "exp_name: %63s", maker) != 1)
            *maker = '\0';
    if (facts)
        fclose(facts);
    if (strstr(maker, "vmalloc") || strncmp((const char *)device->about.bus_info, "usb", 3) == 0)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED,
                        "the CPU fills the camera's buffers, so an import could show stale lines");
    return *maker ? CL_SUCCESS
                  : MCL_FAIL(MCL_ERROR_UNSUPPORTED,
                             "Linux does not say who fills the camera's buffers");
}

static cl_int import_part(mcl_runtime *rt, camera_buffers *buffers, uint32_t index, uint32_t part,
                          bool vouched) {
    struct v4l2_exportbuffer exported = {buffers->device->type, index, part,
                                         .flags = O_RDWR | O_CLOEXEC};
    CAMERA_TRY(buffers->device, VIDIOC_EXPBUF, &exported, "export its buffers");
    cl_int status = vouched ? CL_SUCCESS : check_filled_by_hardware(buffers->device, exported.fd);
    if (status == CL_SUCCESS)
        status = mcl_import_dma_buf(rt, exported.fd, &(mcl_import_desc){.access = CL_MEM_READ_ONLY},
                                    &buffers->at[index].parts[part].memory);
    close(exported.fd);
    return status;
}

/* Imports all the buffers, or none. */
static cl_int import_all(camera_buffers *buffers, bool vouched) {
    mcl_runtime *owner;
    MCL_TRY(mcl_extension_require(buffers->rt->device.id, "cl_arm_import_memory", 0));
    MCL_TRY(mcl_runtime_nest(buffers->rt, &owner));
    cl_int status = CL_SUCCESS;
    for (uint32_t index = 0; index < buffers->count; index++)
        for (uint32_t part = 0; status == CL_SUCCESS && part < buffers->format.part_count; part++)
            status = import_part(owner, buffers, index, part, vouched);
    if (status != CL_SUCCESS)
        mcl_runtime_destroy(owner);
    return status;
}

/* The copies have a queue of their own, so that they need not wait for earlier frames' kernels. */
static cl_int prepare_copies(camera_buffers *buffers) {
    mcl_runtime *rt = buffers->rt;
    cl_int status;
    buffers->copy_queue = clCreateCommandQueue(rt->context, rt->device.id, 0, &status);
    MCL_TRY(mcl_error_check(status, "clCreateCommandQueue"));
    MCL_TRY(mcl_scope_own_queue(rt->scope, buffers->copy_queue));
    for (camera_buffer *b = buffers->at; b < buffers->at + buffers->count; b++) {
        for (camera_part *part = b->parts; part < b->parts + buffers->format.part_count; part++) {
            const mcl_buffer_desc desc = {.size = part->length, .access = CL_MEM_READ_ONLY};
            MCL_TRY(mcl_buffer_create(rt, &desc, &part->memory));
        }
    }
    return CL_SUCCESS;
}

cl_int mcl_camera_make_buffers(camera_buffers *buffers, uint32_t count,
                               mcl_camera_transfer transfer, mcl_camera_info *info) {
    struct v4l2_requestbuffers request = {count, buffers->device->type, .memory = V4L2_MEMORY_MMAP};
    CAMERA_TRY(buffers->device, VIDIOC_REQBUFS, &request, "make its buffers");
    buffers->count = (uint32_t)mcl_size_min(request.count, VIDEO_MAX_FRAME);
    MCL_TRY(mcl_scope_own(buffers->rt->scope, buffers, release_buffers));
    for (uint32_t index = 0; index < buffers->count; index++)
        MCL_TRY(map_buffer(buffers, index));

    const cl_int status = transfer == MCL_CAMERA_COPY
                              ? MCL_FAIL(MCL_ERROR_UNSUPPORTED, "copies were asked for")
                              : import_all(buffers, transfer == MCL_CAMERA_IMPORT);
    info->imports = status == CL_SUCCESS;
    if (info->imports || transfer == MCL_CAMERA_IMPORT)
        return status;
    const size_t size = strlen(mcl_error_message()) + 1;
    char *why = mcl_scope_alloc(buffers->rt->scope, size, 1);
    if (!why)
        return CL_OUT_OF_HOST_MEMORY;
    info->why_copies = memcpy(why, mcl_error_message(), size);
    return prepare_copies(buffers);
}

bool mcl_camera_is_whole(const camera_buffers *buffers, const camera_state *state) {
    for (size_t i = 0; i < buffers->format.part_count; i++) {
        const size_t end =
            mcl_size_add(state->planes[i].data_offset, buffers->format.part_sizes[i]);
        if (end > state->planes[i].bytesused ||
            end > buffers->at[state->buffer.index].parts[i].length)
            return false;
    }
    return !(state->buffer.flags & V4L2_BUF_FLAG_ERROR);
}

cl_int mcl_camera_show(camera_buffers *buffers, const camera_state *state) {
    const camera_format *format = &buffers->format;
    camera_buffer *b = &buffers->at[state->buffer.index];
    mcl_frame_desc layout = format->layout;
    bool moved = !b->frame;
    /* The driver says only now where the data starts in each part. */
    for (size_t i = 0; i < MCL_FRAME_MAX_PLANES && layout.planes[i].stride; i++) {
        const size_t part = mcl_size_min(i, format->part_count - 1);
        layout.planes[i].memory = b->parts[part].memory;
        layout.planes[i].offset += state->planes[part].data_offset;
        moved |= layout.planes[i].offset != b->shown.layout.planes[i].offset;
        b->shown.data[i] = b->parts[part].data;
    }
    if (moved) {
        mcl_frame_destroy(b->frame);
        MCL_TRY(mcl_frame_create(buffers->rt, &layout, &b->frame));
    }
    b->shown.frame = b->frame;
    b->shown.layout = layout;
    for (size_t i = 0; buffers->copy_queue && i < format->part_count; i++)
        MCL_TRY_CL(clEnqueueWriteBuffer(buffers->copy_queue, b->parts[i].memory, CL_TRUE, 0,
                                        state->planes[i].data_offset + format->part_sizes[i],
                                        b->parts[i].data, 0, NULL, NULL));
    /* A blocking write may return before the device's memory has the bytes. */
    return buffers->copy_queue ? mcl_error_check(clFinish(buffers->copy_queue), "clFinish")
                               : CL_SUCCESS;
}
