/* Kernels and their arguments. */
#include "driver.h"

static void destroy_kernel(void *self) {
    cl_kernel kernel = self;
    backend.cl->clReleaseKernel(kernel->base.real);
    free(kernel->mems);
}

static cl_kernel wrap(cl_program program, cl_kernel real) {
    cl_kernel kernel = object_create(KIND_KERNEL, program, real, destroy_kernel);
    kernel->mems = allocate(MAX_KERNEL_ARGS * sizeof(cl_mem));
    lock();
    if (program->from_binary && !program->compiled)
        COUNT(late_compiles, 1);
    program->compiled = true;
    unlock();
    return kernel;
}

static cl_int create_kernel(cl_program program, const char *name, void **made) {
    cl_int status;
    TRY(check(program, KIND_PROGRAM));
    REQUIRE(backend.cl, CL_INVALID_PROGRAM_EXECUTABLE);
    cl_kernel real = backend.cl->clCreateKernel(program->base.real, name, &status);
    TRY(status);
    *made = wrap(program, real);
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *errcode) {
    CREATE(errcode, create_kernel(program, name, &made));
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret) {
    cl_uint count;
    ENTER();
    TRY(check(program, KIND_PROGRAM));
    REQUIRE(backend.cl, CL_INVALID_PROGRAM_EXECUTABLE);
    TRY(backend.cl->clCreateKernelsInProgram(program->base.real, num_kernels, kernels, &count));
    for (cl_uint i = 0; kernels && i < count; i++)
        kernels[i] = wrap(program, kernels[i]);
    if (num_kernels_ret)
        *num_kernels_ret = count;
    return CL_SUCCESS;
}

static cl_int clone_kernel(cl_kernel source, void **made) {
    cl_int status;
    TRY(check(source, KIND_KERNEL));
    cl_kernel real = backend.cl->clCloneKernel(source->base.real, &status);
    TRY(status);
    cl_kernel kernel = *made = wrap((cl_program)source->base.parent, real);
    memcpy(kernel->mems, source->mems, MAX_KERNEL_ARGS * sizeof(cl_mem));
    kernel->batch_size = source->batch_size;
    kernel->batch_modifier = source->batch_modifier;
    return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel source, cl_int *errcode) {
    CREATE_SINCE(2, 1, errcode, clone_kernel(source, &made));
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    ENTER();
    TRY(check(kernel, KIND_KERNEL));
    REQUIRE(index < MAX_KERNEL_ARGS, CL_INVALID_ARG_INDEX);
    object *handle = NULL;
    if (value && size == sizeof handle)
        memcpy(&handle, value, size);
    if (is_handle(handle)) {
        if (!is_a(handle, KIND_SAMPLER))
            TRY(check(handle, KIND_MEM));
        value = &handle->real;
    }
    TRY(backend.cl->clSetKernelArg(kernel->base.real, index, size, value));
    kernel->mems[index] = is_a(handle, KIND_MEM) ? (cl_mem)handle : NULL;
    return CL_SUCCESS;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                           const void *value) {
    ENTER_SINCE(2, 0);
    TRY(check(kernel, KIND_KERNEL));
    REQUIRE(has_extension("cl_arm_scheduling_controls") && value && size == sizeof(cl_uint),
            CL_INVALID_VALUE);
    if (name == CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_ARM)
        memcpy(&kernel->batch_size, value, size);
    else if (name == CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM)
        memcpy(&kernel->batch_modifier, value, size);
    else
        return CL_INVALID_VALUE;
    return CL_SUCCESS;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t size, void *value,
                       size_t *size_ret) {
    ENTER();
    TRY(check(kernel, KIND_KERNEL));
    switch (name) {
    case CL_KERNEL_REFERENCE_COUNT:
        REPLY(cl_uint, reference_count(kernel));
    case CL_KERNEL_CONTEXT:
        REPLY(cl_context, context_of(kernel));
    case CL_KERNEL_PROGRAM:
        REPLY(void *, kernel->base.parent);
    default:
        return backend.cl->clGetKernelInfo(kernel->base.real, name, size, value, size_ret);
    }
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info name, size_t size,
                          void *value, size_t *size_ret) {
    ENTER();
    TRY(check(kernel, KIND_KERNEL));
    return backend.cl->clGetKernelArgInfo(kernel->base.real, arg_indx, name, size, value, size_ret);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void *value,
                                size_t *size_ret) {
    ENTER();
    TRY(check(kernel, KIND_KERNEL));
    REQUIRE(!device || device == &the_device, CL_INVALID_DEVICE);
    if (name == CL_KERNEL_WORK_GROUP_SIZE)
        REPLY(size_t, current_profile()->kernel_group);
    if (name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
        REPLY(size_t, current_profile()->group_multiple);
    return backend.cl->clGetKernelWorkGroupInfo(kernel->base.real, backend.device, name, size,
                                                value, size_ret);
}
