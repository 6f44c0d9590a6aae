#include "hazard.h"

#define QUERY(mem, property, value)                                                                \
    MCL_TRY_CL(clGetMemObjectInfo(mem, property, sizeof(value), &(value), NULL))

/* A kernel's use of some bytes. */
typedef struct use {
    size_t offset, size;
    cl_command_queue in_order_on; /* the launch's queue, or NULL if that is out of order */
    bool waits;                   /* for an event that has not ended, which may follow an unmap */
} use;

/* Follows sub-buffers and images over buffers to the object that owns the memory. */
static cl_int find_root(cl_mem mem, cl_mem *root) {
    while (mem) {
        *root = mem;
        QUERY(*root, CL_MEM_ASSOCIATED_MEMOBJECT, mem);
    }
    return CL_SUCCESS;
}

/* The bytes of `root` that `mem` stands for. An image stands for all of its buffer. */
static cl_int find_bytes(cl_mem mem, cl_mem root, size_t *offset, size_t *size) {
    cl_mem_object_type type;
    *offset = 0;
    *size = SIZE_MAX;
    if (mem == root)
        return CL_SUCCESS;
    QUERY(mem, CL_MEM_TYPE, type);
    if (type != CL_MEM_OBJECT_BUFFER)
        QUERY(mem, CL_MEM_ASSOCIATED_MEMOBJECT, mem);
    QUERY(mem, CL_MEM_OFFSET, *offset);
    QUERY(mem, CL_MEM_SIZE, *size);
    return CL_SUCCESS;
}

cl_int mcl_mark_mapped(mcl_mapped_mark *mapped, cl_command_queue queue, cl_mem mem,
                       cl_map_flags flags) {
    cl_mem root = NULL;
    cl_mem_flags access = 0;
    MCL_TRY(find_root(mem, &root));
    MCL_TRY(find_bytes(mem, root, &mapped->offset, &mapped->size));
    if (flags == CL_MAP_READ)
        QUERY(root, CL_MEM_FLAGS, access);
    mapped->queue = queue;
    if (!(access & CL_MEM_READ_ONLY))
        mcl_mark_add(&mapped->mark, MCL_MARK_MAPPED, root);
    return CL_SUCCESS;
}

static bool clashes(const mcl_mark *mark, const void *user) {
    const mcl_mapped_mark *mapped = (const mcl_mapped_mark *)mark;
    const use *kernel = user;
    return mapped->offset < kernel->offset + kernel->size &&
           kernel->offset < mapped->offset + mapped->size &&
           (mapped->queue == kernel->in_order_on || (mapped->begun && !kernel->waits));
}

static cl_int check_arg(cl_command_queue queue, const mcl_launch_desc *desc, cl_mem mem,
                        size_t index) {
    cl_mem root = NULL;
    MCL_TRY(find_root(mem, &root));
    if (!mcl_mark_find(MCL_MARK_MAPPED, root, NULL, NULL))
        return CL_SUCCESS;

    use kernel = {0};
    cl_command_queue_properties properties;
    MCL_TRY(find_bytes(mem, root, &kernel.offset, &kernel.size));
    MCL_TRY(mcl_queue_properties(queue, &properties));
    kernel.in_order_on = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE ? NULL : queue;
    for (cl_uint i = 0; i < desc->wait_count && desc->wait_list; i++)
        kernel.waits = kernel.waits || mcl_event_status(desc->wait_list[i]) != CL_COMPLETE;
    if (mcl_mark_find(MCL_MARK_MAPPED, root, clashes, &kernel))
        return MCL_FAIL(CL_INVALID_OPERATION,
                        "the memory of argument %zu is still mapped: call mcl_unmap first", index);
    return CL_SUCCESS;
}

cl_int mcl_check_unmapped(cl_command_queue queue, const mcl_launch_desc *desc, const mcl_arg *args,
                          size_t arg_count) {
    for (size_t i = 0; i < arg_count && mcl_marks_exist(MCL_MARK_MAPPED); i++)
        if (args[i].kind == MCL_ARG_MEM && args[i].value.mem)
            MCL_TRY(check_arg(queue, desc, args[i].value.mem, i));
    return CL_SUCCESS;
}

static bool is_bound_for(const mcl_mark *mark, const void *queue) {
    return ((const mcl_held_mark *)mark)->queue == queue;
}

cl_int mcl_wait_list_check_on(cl_command_queue queue, const cl_event *wait_list,
                              cl_uint wait_count) {
    MCL_TRY(mcl_wait_list_check(wait_list, wait_count));
    for (cl_uint i = 0; i < wait_count; i++) {
        cl_command_queue_properties properties;
        if (!mcl_mark_find(MCL_MARK_HELD, wait_list[i], is_bound_for, queue))
            continue;
        MCL_TRY(mcl_queue_properties(queue, &properties));
        if (!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
            return MCL_FAIL(CL_INVALID_EVENT_WAIT_LIST,
                            "event %u of the wait list is a held launch's, which would join this "
                            "queue behind the command that waits for it: defer that command too",
                            i);
    }
    return CL_SUCCESS;
}
