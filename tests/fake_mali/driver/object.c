/* Handles. They come from a ring, so a released one stays recognisable for a long time. */
#include "driver.h"

typedef union slot {
    object base;
    struct _cl_context context;
    struct _cl_command_queue queue;
    struct _cl_mem mem;
    struct _cl_program program;
    struct _cl_kernel kernel;
    struct _cl_event event;
} slot;

static slot slots[1 << 15];
static size_t next_slot;

static const cl_int invalid_status[] = {
    [KIND_CONTEXT] = CL_INVALID_CONTEXT, [KIND_QUEUE] = CL_INVALID_COMMAND_QUEUE,
    [KIND_MEM] = CL_INVALID_MEM_OBJECT,  [KIND_SAMPLER] = CL_INVALID_SAMPLER,
    [KIND_PROGRAM] = CL_INVALID_PROGRAM, [KIND_KERNEL] = CL_INVALID_KERNEL,
    [KIND_EVENT] = CL_INVALID_EVENT,
};

void *object_create(kind type, void *parent, void *real, void (*destroy)(void *self)) {
    lock();
    for (size_t tried = 0; slots[next_slot % MCL_COUNT(slots)].base.kind != KIND_FREE; next_slot++)
        if (++tried == MCL_COUNT(slots)) {
            misuse("so many live objects");
            abort();
        }
    slot *made = &slots[next_slot++ % MCL_COUNT(slots)];
    memset(made, 0, sizeof *made);
    made->base = (object){&dispatch_table, type, 1, 0, parent, real, destroy};
    if (parent)
        hold(parent);
    COUNT(live_objects, 1);
    unlock();
    return made;
}

bool is_handle(const void *pointer) {
    const uintptr_t offset = (uintptr_t)pointer - (uintptr_t)slots;
    return offset < sizeof slots && offset % sizeof(slot) == 0;
}

bool is_a(const void *handle, kind type) {
    return is_handle(handle) && ((const object *)handle)->kind == type;
}

cl_int check(const void *handle, kind type) {
    if (is_a(handle, KIND_FREE))
        misuse("use of a released object");
    return is_a(handle, type) ? CL_SUCCESS : invalid_status[type];
}

void hold(void *handle) {
    lock();
    ((object *)handle)->holds++;
    unlock();
}

void drop(void *handle) {
    for (object *self = handle; self;) {
        lock();
        const bool last = --self->holds == 0 && self->references == 0;
        unlock();
        if (!last)
            return;
        object *parent = self->parent;
        if (self->destroy)
            self->destroy(self);
        lock();
        self->kind = KIND_FREE;
        self->real = NULL;
        unlock();
        self = parent;
    }
}

cl_context context_of(void *handle) {
    object *self = handle;
    while (self->parent)
        self = self->parent;
    return (cl_context)self;
}

cl_uint reference_count(const void *handle) {
    lock();
    const cl_uint count = ((const object *)handle)->references;
    unlock();
    return count;
}

bool any_mem(bool (*test)(cl_mem mem, const void *user), const void *user) {
    bool found = false;
    lock();
    for (size_t i = 0; i < mcl_size_min(next_slot, MCL_COUNT(slots)) && !found; i++)
        found = slots[i].base.kind == KIND_MEM && test(&slots[i].mem, user);
    unlock();
    return found;
}

static cl_int retain(void *handle, kind type) {
    TRY(check(handle, type));
    lock();
    if (((object *)handle)->references++ == 0)
        COUNT(live_objects, 1);
    unlock();
    return CL_SUCCESS;
}

static cl_int release(void *handle, kind type) {
    TRY(check(handle, type));
    object *self = handle;
    lock();
    const bool owned = self->references > 0;
    self->holds++;
    if (owned && --self->references == 0)
        DISCOUNT(live_objects);
    unlock();
    drop(self);
    if (!owned)
        misuse("a second release");
    return owned ? CL_SUCCESS : invalid_status[type];
}

/* A release is never the chosen failure: no caller could do anything about it. */
#define DEFINE_COUNTING(Name, handle_type, handle, type)                                           \
    cl_int clRetain##Name(handle_type handle) {                                                    \
        ENTER();                                                                                   \
        return retain(handle, type);                                                               \
    }                                                                                              \
    cl_int clRelease##Name(handle_type handle) {                                                   \
        return release(handle, type);                                                              \
    }

DEFINE_COUNTING(Context, cl_context, context, KIND_CONTEXT)
DEFINE_COUNTING(CommandQueue, cl_command_queue, command_queue, KIND_QUEUE)
DEFINE_COUNTING(MemObject, cl_mem, mem, KIND_MEM)
DEFINE_COUNTING(Sampler, cl_sampler, sampler, KIND_SAMPLER)
DEFINE_COUNTING(Program, cl_program, program, KIND_PROGRAM)
DEFINE_COUNTING(Kernel, cl_kernel, kernel, KIND_KERNEL)
DEFINE_COUNTING(Event, cl_event, event, KIND_EVENT)
