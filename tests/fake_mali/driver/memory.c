/* Buffers, and what they share with images. */
#include "driver.h"

typedef void(CL_CALLBACK *mem_callback)(cl_mem, void *);
typedef struct destructor {
    struct destructor *next;
    mem_callback notify;
    void *user;
} destructor;

/* What has to wait until no command uses a memory object any more. */
typedef struct remains {
    block *memory;
    cl_mem handle;
    destructor *destructors;
} remains;

static void CL_CALLBACK bury(cl_mem real, void *user) {
    (void)real;
    remains *left = user;
    while (left->destructors) {
        destructor *first = left->destructors;
        left->destructors = first->next;
        first->notify(left->handle, first->user);
        free(first);
    }
    block_drop(left->memory);
    free(left);
}

static void destroy_mem(void *self) {
    cl_mem mem = self;
    remains *left = allocate(sizeof *left);
    mem_forget_maps(mem);
    lock();
    *left = (remains){mem->memory, mem, mem->destructors};
    *mem = (struct _cl_mem){.base = mem->base};
    unlock();
    if (!backend.cl) {
        bury(NULL, left);
        return;
    }
    backend.cl->clSetMemObjectDestructorCallback(mem->base.real, bury, left);
    backend.cl->clReleaseMemObject(mem->base.real);
}

static cl_mem create_real(const struct _cl_mem *shape, cl_int *status) {
    const cl_mem_flags flags = (shape->flags & ACCESS_FLAGS) | CL_MEM_USE_HOST_PTR;
    if (shape->type == CL_MEM_OBJECT_BUFFER)
        return backend.cl->clCreateBuffer(backend.context, flags, shape->size, shape->data, status);
    const cl_image_desc desc = {.image_type = shape->type,
                                .image_width = shape->width,
                                .image_height = shape->height,
                                .image_row_pitch = shape->pitch};
    return backend.cl->clCreateImage(backend.context, flags, &shape->format, &desc, shape->data,
                                     status);
}

cl_int mem_create(void *parent, struct _cl_mem shape, void **made) {
    REQUIRE(shape.memory, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    if (!shape.data)
        shape.data = shape.memory->data;
    cl_int status = CL_SUCCESS;
    cl_mem real = backend.cl ? create_real(&shape, &status) : NULL;
    if (status != CL_SUCCESS) {
        block_drop(shape.memory);
        return status;
    }
    lock();
    cl_mem mem = *made = object_create(KIND_MEM, parent, real, destroy_mem);
    shape.base = mem->base;
    *mem = shape;
    unlock();
    return CL_SUCCESS;
}

static bool several(cl_mem_flags bits) {
    return bits & (bits - 1);
}

cl_int mem_check_flags(cl_mem_flags *flags, const void *host_ptr) {
    REQUIRE(!(*flags & ~(ACCESS_FLAGS | HOST_FLAGS | POINTER_FLAGS)), CL_INVALID_VALUE);
    REQUIRE(!several(*flags & ACCESS_FLAGS) && !several(*flags & HOST_FLAGS), CL_INVALID_VALUE);
    REQUIRE(!(*flags & CL_MEM_USE_HOST_PTR) || !several(*flags & POINTER_FLAGS), CL_INVALID_VALUE);
    REQUIRE(!host_ptr == !(*flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)),
            CL_INVALID_HOST_PTR);
    if (!(*flags & ACCESS_FLAGS))
        *flags |= CL_MEM_READ_WRITE;
    return CL_SUCCESS;
}

cl_int mem_inherit_flags(cl_mem parent, cl_mem_flags *flags) {
    const cl_mem_flags access = *flags & ACCESS_FLAGS;
    REQUIRE(!(*flags & POINTER_FLAGS), CL_INVALID_VALUE);
    REQUIRE(!access || (parent->flags & (CL_MEM_READ_WRITE | access)), CL_INVALID_VALUE);
    *flags |= parent->flags & (POINTER_FLAGS | (access ? 0 : ACCESS_FLAGS) |
                               (*flags & HOST_FLAGS ? 0 : HOST_FLAGS));
    return CL_SUCCESS;
}

static cl_int create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                            void **made) {
    TRY(check(context, KIND_CONTEXT));
    TRY(mem_check_flags(&flags, host_ptr));
    REQUIRE(size > 0 && size <= MAX_ALLOCATION, CL_INVALID_BUFFER_SIZE);
    struct _cl_mem shape = {.type = CL_MEM_OBJECT_BUFFER, .flags = flags, .size = size};
    shape.host_ptr = flags & CL_MEM_USE_HOST_PTR ? host_ptr : NULL;
    const bool shares = shape.host_ptr && !current_profile()->mesa; /* Panfrost keeps a copy */
    shape.memory = shares ? block_wrap(host_ptr, size, false) : block_create(size);
    if (host_ptr && shape.memory) {
        memmove(shape.memory->data, host_ptr, size);
        count_copy(size);
    }
    return mem_create(context, shape, made);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode) {
    CREATE(errcode, create_buffer(context, flags, size, host_ptr, &made));
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr,
                                    cl_int *errcode) {
    CREATE_SINCE(3, 0, errcode,
                 properties && *properties ? CL_INVALID_PROPERTY
                                           : create_buffer(context, flags, size, host_ptr, &made));
}

static cl_int create_sub_buffer(cl_mem buffer, cl_mem_flags flags, const cl_buffer_region *region,
                                void **made) {
    TRY(check(buffer, KIND_MEM));
    REQUIRE(buffer->type == CL_MEM_OBJECT_BUFFER && is_a(buffer->base.parent, KIND_CONTEXT),
            CL_INVALID_MEM_OBJECT);
    TRY(mem_inherit_flags(buffer, &flags));
    REQUIRE(region && mcl_size_add(region->origin, region->size) <= buffer->size, CL_INVALID_VALUE);
    REQUIRE(region->size > 0, CL_INVALID_BUFFER_SIZE);
    TRY(check_unless_mesa(region->origin % BASE_ALIGNMENT == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET));
    const struct _cl_mem shape = {
        .type = CL_MEM_OBJECT_BUFFER,
        .flags = flags,
        .memory = block_hold(buffer->memory),
        .data = buffer->data + region->origin,
        .size = region->size,
        .offset = region->origin,
        .host_ptr = buffer->host_ptr ? (char *)buffer->host_ptr + region->origin : NULL,
        .imported = buffer->imported};
    return mem_create(buffer, shape, made);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *buffer_create_info, cl_int *errcode) {
    CREATE(errcode, create_sub_buffer(
                        buffer, flags,
                        type == CL_BUFFER_CREATE_TYPE_REGION ? buffer_create_info : NULL, &made));
}

cl_int clSetMemObjectDestructorCallback(cl_mem mem, mem_callback notify, void *user) {
    ENTER();
    TRY(check(mem, KIND_MEM));
    REQUIRE(notify, CL_INVALID_VALUE);
    destructor *added = allocate(sizeof *added);
    *added = (destructor){mem->destructors, notify, user};
    mem->destructors = added;
    return CL_SUCCESS;
}

cl_int clGetMemObjectInfo(cl_mem mem, cl_mem_info name, size_t size, void *value,
                          size_t *size_ret) {
    ENTER();
    TRY(check(mem, KIND_MEM));
    switch (name) {
    case CL_MEM_TYPE:
        REPLY(cl_mem_object_type, mem->type);
    case CL_MEM_FLAGS:
        REPLY(cl_mem_flags, mem->flags);
    case CL_MEM_SIZE:
        REPLY(size_t, mem->size);
    case CL_MEM_HOST_PTR:
        REPLY(void *, mem->host_ptr);
    case CL_MEM_MAP_COUNT:
        REPLY(cl_uint, mem_map_count(mem, ~(cl_map_flags)0));
    case CL_MEM_REFERENCE_COUNT:
        REPLY(cl_uint, reference_count(mem));
    case CL_MEM_CONTEXT:
        REPLY(cl_context, context_of(mem));
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        REPLY(void *, is_a(mem->base.parent, KIND_MEM) ? mem->base.parent : NULL);
    case CL_MEM_OFFSET:
        REPLY(size_t, mem->offset);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int mem_check_command(const command *c, cl_mem mem, cl_mem_object_type type) {
    TRY(check(mem, KIND_MEM));
    REQUIRE(mem->type == type, CL_INVALID_MEM_OBJECT);
    REQUIRE(context_of(mem) == context_of(c->queue), CL_INVALID_CONTEXT);
    REQUIRE(!mem->imported || import_version() >= MCL_VERSION(1, 1, 0), CL_INVALID_OPERATION);
    return CL_SUCCESS;
}
