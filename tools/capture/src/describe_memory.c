/* Finds which arguments share memory. Each is traced to a range of the object that owns its
 * storage, and ranges that overlap become one block. So the unused rest of a pool is left out. */
#include "description.h"

#define QUERY_MEM(mem, property, value)                                                            \
    MCL_TRY_CL(clGetMemObjectInfo(mem, property, sizeof(value), &(value), NULL))
#define QUERY_IMAGE(property, value)                                                               \
    MCL_TRY_CL(clGetImageInfo(range->mem, property, sizeof(value), &(value), NULL))

typedef struct span {
    cl_mem mem, root;
    bool root_is_buffer;
    size_t start, end; /* in the root */
    Malicl__Memory *saved;
} span;

static cl_int check_type(cl_mem_object_type type) {
    static const struct {
        cl_mem_object_type type;
        const char *name;
    } refused[] = {
        {CL_MEM_OBJECT_PIPE, "a pipe"},
        {CL_MEM_OBJECT_IMAGE3D, "a 3D image"},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, "an array of 2D images"},
        {CL_MEM_OBJECT_IMAGE1D, "a 1D image"},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, "an array of 1D images"},
        {CL_MEM_OBJECT_IMAGE1D_BUFFER, "a 1D image over a buffer"},
    };
    if (type == CL_MEM_OBJECT_BUFFER || type == CL_MEM_OBJECT_IMAGE2D)
        return CL_SUCCESS;
    const char *name = "this kind of memory object";
    for (size_t i = 0; i < MCL_COUNT(refused); i++)
        if (refused[i].type == type)
            name = refused[i].name;
    return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "%s cannot be captured", name);
}

static cl_int find_root(span *range) {
    for (cl_mem parent = range->mem; parent;) {
        cl_mem_object_type type;
        size_t offset = 0;
        range->root = parent;
        QUERY_MEM(range->root, CL_MEM_TYPE, type);
        QUERY_MEM(range->root, CL_MEM_ASSOCIATED_MEMOBJECT, parent);
        range->root_is_buffer = type == CL_MEM_OBJECT_BUFFER;
        if (parent && range->root_is_buffer)
            QUERY_MEM(range->root, CL_MEM_OFFSET, offset);
        range->start += offset;
    }
    return CL_SUCCESS;
}

static cl_int describe_image(mcl_scope *scope, span *range, size_t *size) {
    cl_image_format format;
    size_t width, height, pitch;
    QUERY_IMAGE(CL_IMAGE_FORMAT, format);
    QUERY_IMAGE(CL_IMAGE_WIDTH, width);
    QUERY_IMAGE(CL_IMAGE_HEIGHT, height);
    QUERY_IMAGE(CL_IMAGE_ROW_PITCH, pitch);
    if (mcl_image_format_size(format) == 0)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "an image of format 0x%x, 0x%x cannot be captured",
                        format.image_channel_order, format.image_channel_data_type);
    Malicl__Image *image = mcl_message_create(scope, &malicl__image__descriptor);
    if (!image)
        return CL_OUT_OF_HOST_MEMORY;
    image->channel_order = format.image_channel_order;
    image->channel_type = format.image_channel_data_type;
    image->width = width;
    image->height = height;
    image->row_pitch = mcl_size_max(pitch, width * mcl_image_format_size(format));
    range->saved->image = image;
    *size = (size_t)image->row_pitch * height;
    return CL_SUCCESS;
}

static cl_int find_span(mcl_scope *scope, cl_mem mem, Malicl__Argument *arg, span *range) {
    cl_mem_object_type type;
    size_t size;
    QUERY_MEM(mem, CL_MEM_TYPE, type);
    MCL_TRY(check_type(type));
    MCL_TRY_CL(clRetainMemObject(mem));
    MCL_TRY(mcl_scope_own_mem(scope, mem));
    range->mem = mem;
    range->saved = mcl_message_create(scope, &malicl__memory__descriptor);
    if (!range->saved)
        return CL_OUT_OF_HOST_MEMORY;
    arg->kind_case = MALICL__ARGUMENT__KIND_MEMORY;
    arg->memory = range->saved;

    if (type == CL_MEM_OBJECT_IMAGE2D)
        MCL_TRY(describe_image(scope, range, &size));
    else
        QUERY_MEM(mem, CL_MEM_SIZE, size);
    MCL_TRY(find_root(range));
    range->end = range->start + size;
    return CL_SUCCESS;
}

static bool overlaps(const span *a, const span *b) {
    return a->root == b->root && a->start < b->end && b->start < a->end;
}

/* Grows `hull` over every span that it reaches. Its `mem` stays set only if they are one object. */
static void grow_hull(span *hull, const span *spans, size_t count) {
    for (bool grew = true; grew;) {
        grew = false;
        for (const span *other = spans; other < spans + count; other++) {
            if (!overlaps(hull, other))
                continue;
            grew = grew || other->start < hull->start || other->end > hull->end;
            hull->start = mcl_size_min(hull->start, other->start);
            hull->end = mcl_size_max(hull->end, other->end);
            hull->mem = other->mem == hull->mem ? hull->mem : NULL;
        }
    }
}

/* An image that shares nothing is saved as its pixels, even if it lies over a buffer: more devices
 * can replay that. */
static cl_int find_region(const span *hull, mcl_region *region) {
    const Malicl__Image *image = hull->mem ? hull->saved->image : NULL;
    if (image) {
        const cl_image_format format = {image->channel_order, image->channel_type};
        *region = (mcl_region){
            .mem = hull->mem, .width = (size_t)image->width, .height = (size_t)image->height};
        region->size = region->width * region->height * mcl_image_format_size(format);
        region->under = hull->root_is_buffer ? hull->root : NULL;
        region->offset = hull->start;
        region->row_pitch = (size_t)image->row_pitch;
    } else if (hull->mem) {
        *region = (mcl_region){.mem = hull->mem, .size = hull->end - hull->start};
    } else if (hull->root_is_buffer) {
        *region =
            (mcl_region){.mem = hull->root, .offset = hull->start, .size = hull->end - hull->start};
    } else {
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "two views of one image cannot be captured");
    }
    return CL_SUCCESS;
}

static cl_int add_block(mcl_description *description, span hull, const span *spans, size_t count) {
    Malicl__Launch *launch = &description->launch;
    mcl_region *region = &description->blocks[launch->n_blocks];
    Malicl__Block *block = mcl_message_create(description->rt->scope, &malicl__block__descriptor);
    if (!block)
        return CL_OUT_OF_HOST_MEMORY;
    cl_mem_flags flags;
    grow_hull(&hull, spans, count);
    MCL_TRY(find_region(&hull, region));
    QUERY_MEM(region->mem, CL_MEM_FLAGS, flags);
    flags &= CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    block->access = flags ? flags : CL_MEM_READ_WRITE;
    block->size = region->size;
    block->is_image = region->height != 0;

    for (const span *member = spans; member < spans + count; member++) {
        if (!overlaps(&hull, member))
            continue;
        Malicl__Memory *saved = member->saved;
        saved->block = (uint32_t)launch->n_blocks;
        saved->offset = member->start - hull.start;
        saved->size = block->is_image ? block->size : member->end - member->start;
        if (block->is_image)
            saved->image->row_pitch = region->size / region->height;
    }
    launch->blocks[launch->n_blocks++] = block;
    return CL_SUCCESS;
}

cl_int mcl_describe_memory(const cl_mem *mems, mcl_description *description) {
    mcl_scope *scope = description->rt->scope;
    Malicl__Launch *launch = &description->launch;
    const size_t most = launch->n_arguments;
    span *spans = mcl_scope_alloc(scope, most, sizeof *spans);
    launch->blocks = mcl_scope_alloc(scope, most, sizeof *launch->blocks);
    description->blocks = mcl_scope_alloc(scope, most, sizeof *description->blocks);
    if (!spans || !launch->blocks || !description->blocks)
        return CL_OUT_OF_HOST_MEMORY;

    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
        if (!mems[i])
            continue;
        const cl_int status = find_span(scope, mems[i], launch->arguments[i], &spans[count++]);
        if (status != CL_SUCCESS)
            return MCL_FAIL(status, "argument %zu: %s", i, mcl_error_message());
    }
    for (size_t i = 0; i < count; i++)
        if (spans[i].saved->size == 0) /* in no block yet */
            MCL_TRY(add_block(description, spans[i], spans, count));
    return CL_SUCCESS;
}
