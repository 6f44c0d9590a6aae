/* Launches, under the profile's limits, and the output of printf in kernels. */
#include "driver.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct range {
    cl_uint dimensions;
    const size_t *offset, *global, *local;
} range;

static cl_int check_group(cl_kernel kernel, const range *r) {
    const profile *device = current_profile();
    size_t items = 1, required[3];
    cl_ulong local_memory;
    for (cl_uint d = 0; d < r->dimensions; d++) {
        REQUIRE(r->global[d] || device->version >= MCL_VERSION(2, 1, 0),
                CL_INVALID_GLOBAL_WORK_SIZE);
        if (!r->local)
            continue;
        REQUIRE(r->local[d] <= device->max_group, CL_INVALID_WORK_ITEM_SIZE);
        REQUIRE(r->local[d] && r->global[d] % r->local[d] == 0, CL_INVALID_WORK_GROUP_SIZE);
        items *= r->local[d];
    }
    TRY(check_unless_mesa(items <= device->max_group, CL_INVALID_WORK_GROUP_SIZE));
    TRY(backend.cl->clGetKernelWorkGroupInfo(kernel->base.real, backend.device,
                                             CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                                             required, NULL));
    TRY(backend.cl->clGetKernelWorkGroupInfo(kernel->base.real, backend.device,
                                             CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory,
                                             &local_memory, NULL));
    /* A compiler fits its registers to a size that the kernel requires. */
    const size_t fitting = required[0] || !device->fitting_group ? SIZE_MAX : device->fitting_group;
    REQUIRE(items <= (STATE.group_limit ? STATE.group_limit : fitting), CL_OUT_OF_RESOURCES);
    REQUIRE(local_memory <= LOCAL_MEMORY, CL_OUT_OF_RESOURCES);
    return CL_SUCCESS;
}

static cl_int check_arguments(cl_kernel kernel) {
    for (size_t i = 0; i < MAX_KERNEL_ARGS; i++) {
        cl_mem mem = kernel->mems[i];
        if (!mem)
            continue;
        TRY(check(mem, KIND_MEM));
        if (mem_map_count(mem, CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))
            misuse("a launch on memory that is mapped for writing");
        if (mem->host_ptr)
            count_copy(mem->size);
    }
    return CL_SUCCESS;
}

static void record(cl_kernel kernel, const range *r) {
    lock();
    COUNT(launches, 1);
    for (cl_uint d = 0; d < 3; d++) {
        const bool used = d < r->dimensions;
        STATE.last_launch.offset[d] = used && r->offset ? r->offset[d] : 0;
        STATE.last_launch.global[d] = used ? r->global[d] : 1;
        STATE.last_launch.local[d] = used && r->local ? r->local[d] : !used;
    }
    STATE.last_launch.batch_size = kernel->batch_size;
    STATE.last_launch.batch_modifier = kernel->batch_modifier;
    unlock();
}

static cl_int forward(command *c, cl_kernel kernel, const range *r) {
    if (starts_with_fault("idle_kernels"))
        return command_transfer(c, &(transfer){0});
    return command_end(c, backend.cl->clEnqueueNDRangeKernel(c->queue->base.real, kernel->base.real,
                                                             r->dimensions, r->offset, r->global,
                                                             r->local, REAL_EVENTS(c)));
}

/* PoCL prints to standard output. Arm's driver gives the text to the callback, or drops it. */
static cl_int forward_catching_output(command *c, cl_kernel kernel, const range *r) {
    cl_context context = context_of(kernel);
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO), caught = memfd_create("printf", MFD_CLOEXEC);
    dup2(caught, STDOUT_FILENO);
    c->blocking = true;
    const cl_int status = forward(c, kernel, r);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);

    const size_t written = (size_t)lseek(caught, 0, SEEK_END);
    const size_t room = STATE.printf_buffer_size ? STATE.printf_buffer_size : written;
    const size_t length = mcl_size_min(written, room);
    char *text = allocate(length + 1);
    text[length] = '!'; /* the text comes with a length, and need not end in NUL */
    if (context->print && length && pread(caught, text, length, 0) > 0)
        context->print(text, length, length == written, context->user);
    free(text);
    close(caught);
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    ENTER();
    command *c = COMMAND(CL_COMMAND_NDRANGE_KERNEL, false);
    const range r = {work_dim, offset, global, local};
    TRY(command_begin(c));
    TRY(check(kernel, KIND_KERNEL));
    REQUIRE(context_of(kernel) == context_of(queue), CL_INVALID_CONTEXT);
    REQUIRE(work_dim >= 1 && work_dim <= 3, CL_INVALID_WORK_DIMENSION);
    REQUIRE(global, CL_INVALID_GLOBAL_WORK_SIZE);
    const cl_int refusal = check_group(kernel, &r);
    COUNT(refused_launches, refusal != CL_SUCCESS);
    TRY(refusal);
    TRY(check_arguments(kernel));
    record(kernel, &r);
    if (((cl_program)kernel->base.parent)->prints && has_extension("cl_arm_printf"))
        return forward_catching_output(c, kernel, &r);
    return forward(c, kernel, &r);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint num_events,
                     const cl_event *wait_list, cl_event *event) {
    const size_t one = 1;
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, num_events, wait_list, event);
}
