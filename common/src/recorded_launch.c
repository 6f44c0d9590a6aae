#include "launch_internal.h"

/* An OpenCL library before 2.1 lacks this. Being weak, it is then NULL, and not a link error. */
#pragma weak clCloneKernel

static void *copy_into(mcl_scope *scope, const void *items, size_t count, size_t size) {
    void *copy = mcl_scope_alloc(scope, count, size);
    if (copy && count)
        memcpy(copy, items, count * size);
    return copy;
}

/* A second kernel object keeps the arguments from the caller's changes, and the caller's from ours.
 * It is made from the program, since OpenCL before 2.1 has no clCloneKernel. */
static cl_int copy_kernel(mcl_recorded_launch *launch, const mcl_device_info *device,
                          cl_kernel kernel) {
    cl_program program;
    size_t size;
    MCL_TRY_CL(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    MCL_TRY_CL(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size));
    char *name = mcl_scope_alloc(launch->scope, size, 1);
    if (!name)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY_CL(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL));
    cl_int status;
    launch->kernel = clCreateKernel(program, name, &status);
    /* Intel's CPU runtime forgets a released program, even though its kernels live on. */
    if (status == CL_INVALID_PROGRAM && clCloneKernel && device->version >= MCL_VERSION(2, 1, 0))
        launch->kernel = clCloneKernel(kernel, &status);
    MCL_TRY(mcl_error_check(status, "clCreateKernel"));
    return mcl_scope_own_kernel(launch->scope, launch->kernel);
}

static cl_int hold_queue(mcl_scope *scope, cl_command_queue queue) {
    MCL_TRY_CL(clRetainCommandQueue(queue));
    return mcl_scope_own_queue(scope, queue);
}

/* Makes `arg` independent of the caller. */
static cl_int hold_arg(mcl_scope *scope, mcl_arg *arg) {
    if (arg->kind == MCL_ARG_BYTES && arg->value.bytes) {
        arg->value.bytes = copy_into(scope, arg->value.bytes, arg->size, 1);
        return arg->value.bytes ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    }
    if (arg->kind == MCL_ARG_MEM && arg->value.mem) {
        MCL_TRY_CL(clRetainMemObject(arg->value.mem));
        return mcl_scope_own_mem(scope, arg->value.mem);
    }
    if (arg->kind == MCL_ARG_SAMPLER) {
        MCL_TRY_CL(clRetainSampler(arg->value.sampler));
        return mcl_scope_own_sampler(scope, arg->value.sampler);
    }
    return arg->kind == MCL_ARG_QUEUE ? hold_queue(scope, arg->value.queue) : CL_SUCCESS;
}

static cl_int copy_args(mcl_recorded_launch *launch, const mcl_arg *args, size_t arg_count) {
    cl_uint needed;
    MCL_TRY_CL(clGetKernelInfo(launch->kernel, CL_KERNEL_NUM_ARGS, sizeof needed, &needed, NULL));
    if (arg_count != needed)
        return MCL_FAIL(CL_INVALID_KERNEL_ARGS,
                        "kernel %s takes %u arguments, and a recording needs them all, not %zu",
                        mcl_kernel_label_of(launch->kernel).text, needed, arg_count);
    mcl_arg *copies = copy_into(launch->scope, args, arg_count, sizeof *args);
    if (!copies)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < arg_count; i++)
        MCL_TRY(hold_arg(launch->scope, &copies[i]));
    launch->args = copies;
    launch->arg_count = arg_count;
    return CL_SUCCESS;
}

static cl_int copy_desc(mcl_recorded_launch *launch, const mcl_launch_desc *desc) {
    if (desc->event || desc->kernel_ms)
        return MCL_FAIL(CL_INVALID_VALUE, "recording runs nothing, so it cannot fill `event` or "
                                          "`kernel_ms`: leave them NULL");
    MCL_TRY(mcl_wait_list_require(desc->wait_list, desc->wait_count));
    launch->desc = *desc;
    launch->desc.wait_list =
        copy_into(launch->scope, desc->wait_list, desc->wait_count, sizeof(cl_event));
    if (!launch->desc.wait_list)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < desc->wait_count; i++) {
        MCL_TRY_CL(clRetainEvent(desc->wait_list[i]));
        MCL_TRY(mcl_scope_own_event(launch->scope, desc->wait_list[i]));
    }
    return CL_SUCCESS;
}

static cl_int record(mcl_recorded_launch *launch, const mcl_runtime *rt, cl_kernel kernel,
                     const mcl_launch_desc *desc, const mcl_arg *args, size_t arg_count) {
    launch->queue = rt->queue;
    MCL_TRY(hold_queue(launch->scope, rt->queue));
    MCL_TRY(copy_desc(launch, desc));
    MCL_TRY(copy_kernel(launch, &rt->device, kernel));
    MCL_TRY(copy_args(launch, args, arg_count));
    MCL_TRY(mcl_launch_prepare(&rt->device, desc, launch));
    if (launch->range.batch_size)
        mcl_kernel_set_batch_size(rt->device.id, launch->kernel, launch->range.batch_size);
    return CL_SUCCESS;
}

cl_int mcl_recorded_launch_create(mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *desc,
                                  const mcl_arg *args, size_t arg_count,
                                  mcl_recorded_launch **launch) {
    mcl_scope *scope;
    *launch = NULL;
    MCL_TRY(mcl_scope_create(rt->scope, &scope));
    mcl_recorded_launch *created = mcl_scope_alloc(scope, 1, sizeof *created);
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (created) {
        created->scope = scope;
        status = record(created, rt, kernel, desc, args, arg_count);
    }
    if (status == CL_SUCCESS)
        *launch = created;
    else
        mcl_scope_destroy(scope);
    return status;
}

cl_int mcl_recorded_launch_replay(const mcl_recorded_launch *launch,
                                  const mcl_recorded_launch_replay_desc *desc) {
    const mcl_recorded_launch_replay_desc more =
        desc ? *desc : (mcl_recorded_launch_replay_desc){0};
    mcl_launch_desc whole = launch->desc;
    whole.event = more.event;
    whole.kernel_ms = more.kernel_ms;
    cl_event *both = NULL;
    if (more.wait_count) {
        MCL_TRY(mcl_wait_list_require(more.wait_list, more.wait_count));
        both = calloc(mcl_size_add(whole.wait_count, more.wait_count), sizeof *both);
        if (!both)
            return MCL_FAIL_NO_MEMORY();
        memcpy(both, whole.wait_list, whole.wait_count * sizeof *both);
        memcpy(both + whole.wait_count, more.wait_list, more.wait_count * sizeof *both);
        whole.wait_list = both;
        whole.wait_count += more.wait_count;
    }
    const cl_int status = mcl_launch_enqueue(launch, &whole);
    free(both);
    return status;
}

void mcl_recorded_launch_destroy(mcl_recorded_launch *launch) {
    if (launch)
        mcl_scope_destroy(launch->scope);
}
