/* Maps. Each is at a new address, an image's has a pitch of its own, and the unmap poisons it. */
#include "driver.h"

#define WRITING ((cl_map_flags)(CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))

typedef struct map {
    struct map *next;
    cl_map_flags flags;
    bool blocked;  /* so the commands before it are known to have ended */
    transfer back; /* from the application's view to the object */
} map;

cl_uint mem_map_count(cl_mem mem, cl_map_flags flags) {
    cl_uint count = 0;
    lock();
    for (const map *open = mem->maps; open; open = open->next)
        count += (open->flags & flags) != 0;
    unlock();
    return count;
}

/* A map that was never unmapped stays in the count. */
void mem_forget_maps(cl_mem mem) {
    while (mem->maps) {
        map *open = mem->maps;
        mem->maps = open->next;
        block_drop(open->back.from.memory);
        free(open);
    }
    block_drop(mem->last_unmapped);
}

static cl_int check_map_flags(cl_mem mem, cl_map_flags flags) {
    REQUIRE(flags == CL_MAP_WRITE_INVALIDATE_REGION ||
                !(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)),
            CL_INVALID_VALUE);
    REQUIRE(!(mem->flags & CL_MEM_HOST_NO_ACCESS), CL_INVALID_OPERATION);
    REQUIRE(!(mem->flags & CL_MEM_HOST_READ_ONLY && flags & WRITING), CL_INVALID_OPERATION);
    REQUIRE(!(mem->flags & CL_MEM_HOST_WRITE_ONLY && flags & CL_MAP_READ), CL_INVALID_OPERATION);
    return CL_SUCCESS;
}

/* Maps `rows` rows of `row` bytes at `stored`. `*pitch` is the wish, and then the fact. */
static cl_int open_map(command *c, cl_mem mem, cl_map_flags flags, place stored, size_t row,
                       size_t rows, size_t *pitch, void **made) {
    TRY(check_map_flags(mem, flags));
    place view = stored;
    if (mem->host_ptr) { /* the address has to be the application's */
        block_hold(view.memory);
        view.data = (unsigned char *)mem->host_ptr + (stored.data - mem->data);
    } else {
        view.memory = block_create((rows - 1) * *pitch + row);
        REQUIRE(view.memory, CL_MAP_FAILURE);
        view.data = view.memory->data;
        view.row_pitch = *pitch;
    }
    const bool apart = view.data != stored.data;
    const bool filled = apart && flags != CL_MAP_WRITE_INVALIDATE_REGION;
    const cl_int status =
        command_transfer(c, &(transfer){view, stored, {row, rows, filled}, false});
    if (status != CL_SUCCESS) {
        block_drop(view.memory);
        return status;
    }
    if (!(mem->flags & CL_MEM_ALLOC_HOST_PTR) && !mem->imported)
        count_copy(row * rows);

    map *open = allocate(sizeof *open);
    const bool written = apart && (flags & WRITING);
    lock();
    *open =
        (map){mem->maps, flags, c->blocking, {stored, view, {row, rows, written}, !mem->host_ptr}};
    mem->maps = open;
    unlock();
    COUNT(open_maps, 1);
    *pitch = view.row_pitch;
    *made = view.data;
    return CL_SUCCESS;
}

static cl_int map_buffer(command *c, cl_mem buffer, cl_map_flags flags, size_t offset, size_t size,
                         void **made) {
    TRY(command_begin(c));
    TRY(mem_check_command(c, buffer, CL_MEM_OBJECT_BUFFER));
    REQUIRE(size > 0 && mcl_size_add(offset, size) <= buffer->size, CL_INVALID_VALUE);
    const place stored = {buffer->memory, buffer->data + offset, 0, 0};
    return open_map(c, buffer, flags, stored, size, 1, &(size_t){0}, made);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint num_events,
                         const cl_event *wait_list, cl_event *event, cl_int *errcode) {
    CREATE(errcode, map_buffer(COMMAND(CL_COMMAND_MAP_BUFFER, blocking), buffer, flags, offset,
                               size, &made));
}

static cl_int map_image(command *c, cl_mem image, cl_map_flags flags, const size_t *origin,
                        const size_t *region, size_t *pitch, void **made) {
    place stored;
    TRY(command_begin(c));
    TRY(mem_check_command(c, image, CL_MEM_OBJECT_IMAGE2D));
    TRY(image_locate(image, origin, region, &stored));
    REQUIRE(pitch, CL_INVALID_VALUE);
    *pitch = image->pitch + 64;
    return open_map(c, image, flags, stored, region[0] * image->pixel_size, region[1], pitch, made);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch,
                        size_t *slice_pitch, cl_uint num_events, const cl_event *wait_list,
                        cl_event *event, cl_int *errcode) {
    if (slice_pitch)
        *slice_pitch = 0;
    CREATE(errcode, map_image(COMMAND(CL_COMMAND_MAP_IMAGE, blocking), image, flags, origin, region,
                              row_pitch, &made));
}

static map *take_map(cl_mem mem, const void *data) {
    lock();
    map **link = &mem->maps;
    while (*link && (*link)->back.from.data != data)
        link = &(*link)->next;
    map *found = *link;
    if (found)
        *link = found->next;
    unlock();
    return found;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem mem, void *mapped_ptr,
                               cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    ENTER();
    command *c = COMMAND(CL_COMMAND_UNMAP_MEM_OBJECT, false);
    TRY(command_begin(c));
    TRY(check(mem, KIND_MEM));
    map *open = take_map(mem, mapped_ptr);
    REQUIRE(open, CL_INVALID_VALUE);
    DISCOUNT(open_maps);

    /* At once where that is allowed, so that a use after the unmap always meets the poison. */
    const bool now = open->blocked && num_events == 0;
    if (now)
        transfer_run(&open->back);
    const cl_int status = command_transfer(c, now ? &(transfer){0} : &open->back);

    /* Kept until the next unmap, so that the next map cannot be at the same address. */
    lock();
    block_drop(mem->last_unmapped);
    mem->last_unmapped = open->back.from.memory;
    unlock();
    free(open);
    return status;
}
