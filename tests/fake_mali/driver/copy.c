/* Reads, writes, copies and fills. All but the fills are counted as copies. */
#include "driver.h"

static const size_t zero[3] = {0, 0, 0};

/* One side of a copy: a buffer, an image, or the application's memory if `mem` is NULL. */
typedef struct side {
    cl_mem_object_type type;
    cl_mem mem;
    const void *host;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
} side;

#define HOST(pointer, ...) ((side){0, NULL, pointer, __VA_ARGS__})
#define BUFFER(buffer, ...) ((side){CL_MEM_OBJECT_BUFFER, buffer, NULL, __VA_ARGS__})
#define IMAGE(image, origin) ((side){CL_MEM_OBJECT_IMAGE2D, image, NULL, origin, 0, 0})
#define AT(offset) (const size_t[]){offset, 0, 0}, 0, 0
#define BYTES(size)                                                                                \
    (const size_t[]) {                                                                             \
        size, 1, 1                                                                                 \
    }

static cl_int locate_linear(side is, const size_t bytes[3], place *where) {
    const size_t row = is.row_pitch ? is.row_pitch : bytes[0];
    const size_t slice = is.slice_pitch ? is.slice_pitch : row * bytes[1];
    REQUIRE(is.origin && row >= bytes[0] && slice >= row * bytes[1], CL_INVALID_VALUE);
    const size_t start = is.origin[2] * slice + is.origin[1] * row + is.origin[0];
    const size_t length = (bytes[2] - 1) * slice + (bytes[1] - 1) * row + bytes[0];
    REQUIRE(is.mem ? mcl_size_add(start, length) <= is.mem->size : is.host != NULL,
            CL_INVALID_VALUE);
    *where = is.mem ? (place){is.mem->memory, is.mem->data + start, row, slice}
                    : (place){NULL, (unsigned char *)is.host + start, row, slice};
    return CL_SUCCESS;
}

static cl_int copy(command *c, side to, side from, const size_t region[3]) {
    TRY(command_begin(c));
    REQUIRE(region && region[0] && region[1] && region[2], CL_INVALID_VALUE);
    transfer work = {.region = {region[0], region[1], region[2]}};
    const side sides[] = {to, from};
    place *places[] = {&work.to, &work.from};
    const cl_mem_flags refusing[] = {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY};
    for (size_t i = 0; i < 2; i++) {
        if (!sides[i].type)
            continue;
        TRY(mem_check_command(c, sides[i].mem, sides[i].type));
        REQUIRE(sides[1 - i].type || !(sides[i].mem->flags & (CL_MEM_HOST_NO_ACCESS | refusing[i])),
                CL_INVALID_OPERATION);
        if (sides[i].type == CL_MEM_OBJECT_IMAGE2D)
            work.region[0] = region[0] * sides[i].mem->pixel_size;
    }
    if (to.type == CL_MEM_OBJECT_IMAGE2D && from.type == to.type)
        REQUIRE(!memcmp(&to.mem->format, &from.mem->format, sizeof to.mem->format),
                CL_IMAGE_FORMAT_MISMATCH);
    for (size_t i = 0; i < 2; i++)
        TRY(sides[i].type == CL_MEM_OBJECT_IMAGE2D
                ? image_locate(sides[i].mem, sides[i].origin, region, places[i])
                : locate_linear(sides[i], work.region, places[i]));
    count_copy(work.region[0] * work.region[1] * work.region[2]);
    return command_transfer(c, &work);
}

#define EVENTS cl_uint num_events, const cl_event *wait_list, cl_event *event

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *ptr, EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_READ_BUFFER, blocking), HOST(ptr, AT(0)),
                BUFFER(buffer, AT(offset)), BYTES(size));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *ptr, EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_WRITE_BUFFER, blocking), BUFFER(buffer, AT(offset)),
                HOST(ptr, AT(0)), BYTES(size));
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size, EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_COPY_BUFFER, false), BUFFER(dst_buffer, AT(dst_offset)),
                BUFFER(src_buffer, AT(src_offset)), BYTES(size));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *origin, const size_t *host_origin,
                               const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row, size_t host_slice,
                               void *ptr, EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_READ_BUFFER_RECT, blocking),
                HOST(ptr, host_origin, host_row, host_slice),
                BUFFER(buffer, origin, buffer_row_pitch, buffer_slice_pitch), region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *region, size_t buffer_row_pitch,
                                size_t buffer_slice_pitch, size_t host_row, size_t host_slice,
                                const void *ptr, EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_WRITE_BUFFER_RECT, blocking),
                BUFFER(buffer, origin, buffer_row_pitch, buffer_slice_pitch),
                HOST(ptr, host_origin, host_row, host_slice), region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch, EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_COPY_BUFFER_RECT, false),
                BUFFER(dst_buffer, dst_origin, dst_row_pitch, dst_slice_pitch),
                BUFFER(src_buffer, src_origin, src_row_pitch, src_slice_pitch), region);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row, size_t slice,
                          void *ptr, EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_READ_IMAGE, blocking), HOST(ptr, zero, row, slice),
                IMAGE(image, origin), region);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                           const size_t *origin, const size_t *region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void *ptr, EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_WRITE_IMAGE, blocking), IMAGE(image, origin),
                HOST(ptr, zero, input_row_pitch, input_slice_pitch), region);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_COPY_IMAGE, false), IMAGE(dst_image, dst_origin),
                IMAGE(src_image, src_origin), region);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem src_image, cl_mem dst_buffer,
                                  const size_t *origin, const size_t *region, size_t offset,
                                  EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_COPY_IMAGE_TO_BUFFER, false), BUFFER(dst_buffer, AT(offset)),
                IMAGE(src_image, origin), region);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_image,
                                  size_t offset, const size_t *origin, const size_t *region,
                                  EVENTS) {
    ENTER();
    return copy(COMMAND(CL_COMMAND_COPY_BUFFER_TO_IMAGE, false), IMAGE(dst_image, origin),
                BUFFER(src_buffer, AT(offset)), region);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, EVENTS) {
    ENTER();
    command *c = COMMAND(CL_COMMAND_FILL_BUFFER, false);
    TRY(command_begin(c));
    TRY(mem_check_command(c, buffer, CL_MEM_OBJECT_BUFFER));
    REQUIRE(pattern && pattern_size - 1 < 128 && !(pattern_size & (pattern_size - 1)) &&
                !((offset | size) & (pattern_size - 1)) &&
                mcl_size_add(offset, size) <= buffer->size,
            CL_INVALID_VALUE);
    block *kept = block_create(pattern_size);
    REQUIRE(kept, CL_OUT_OF_HOST_MEMORY);
    memcpy(kept->data, pattern, pattern_size);
    const transfer work = {.to = {buffer->memory, buffer->data + offset, pattern_size, 0},
                           .from = {kept, kept->data, 0, 0},
                           .region = {pattern_size, size / pattern_size, 1}};
    const cl_int status = command_transfer(c, &work);
    block_drop(kept);
    return status;
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *color,
                          const size_t *origin, const size_t *region, EVENTS) {
    ENTER();
    command *c = COMMAND(CL_COMMAND_FILL_IMAGE, false);
    TRY(command_begin(c));
    TRY(mem_check_command(c, image, CL_MEM_OBJECT_IMAGE2D));
    REQUIRE(backend.cl, CL_INVALID_OPERATION);
    return command_end(c, backend.cl->clEnqueueFillImage(queue->base.real, image->base.real, color,
                                                         origin, region, REAL_EVENTS(c)));
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags, EVENTS) {
    (void)flags;
    ENTER();
    command *c = COMMAND(CL_COMMAND_MIGRATE_MEM_OBJECTS, false);
    TRY(command_begin(c));
    REQUIRE(num_mem_objects && mem_objects, CL_INVALID_VALUE);
    return command_transfer(c, &(transfer){0});
}
