#include "internal.h"

cl_mem_flags mcl_memory_flags(const mcl_device_info *device, cl_mem_flags access,
                              bool device_only) {
    const cl_mem_flags flags = access ? access : CL_MEM_READ_WRITE;
    if (device_only)
        return flags | CL_MEM_HOST_NO_ACCESS;
    /* On a discrete GPU, kernels would reach host-allocated memory over the bus. */
    return device->unified_memory ? flags | CL_MEM_ALLOC_HOST_PTR : flags;
}

cl_int mcl_buffer_create(mcl_runtime *rt, const mcl_buffer_desc *desc, cl_mem *buffer) {
    *buffer = NULL;
    if (desc->size > rt->device.max_buffer_size)
        return MCL_FAIL(
            MCL_ERROR_TOO_LARGE, "a buffer of %s%zu bytes is past the device's limit of %zu bytes",
            desc->size == SIZE_MAX ? "more than " : "", desc->size, rt->device.max_buffer_size);

    void *data = desc->size ? (void *)desc->data : NULL;
    const cl_mem_flags flags = mcl_memory_flags(&rt->device, desc->access, desc->device_only) |
                               (data ? CL_MEM_COPY_HOST_PTR : 0);
    cl_int status;
    cl_mem created = clCreateBuffer(rt->context, flags, mcl_size_max(desc->size, 1), data, &status);
    MCL_TRY(mcl_error_check(status, "clCreateBuffer"));
    MCL_TRY(mcl_scope_own_mem(rt->scope, created));
    *buffer = created;
    return CL_SUCCESS;
}
