#include "rebuild.h"

#include <string.h>

static cl_int load_binary(mcl_runtime *rt, const mcl_capture *capture, cl_program *program) {
    const unsigned char *binary = capture->binary;
    cl_int status;
    *program = clCreateProgramWithBinary(rt->context, 1, &rt->device.id, &capture->binary_size,
                                         &binary, NULL, &status);
    MCL_TRY(mcl_error_check(status, "clCreateProgramWithBinary"));
    MCL_TRY(mcl_scope_own_program(rt->scope, *program));
    MCL_TRY_CL(clBuildProgram(*program, 1, &rt->device.id, capture->options, NULL, NULL));
    return CL_SUCCESS;
}

static cl_int build_program(mcl_runtime *rt, const mcl_capture *capture,
                            const mcl_replay_desc *desc, cl_program *program, bool *from_binary) {
    const bool swapped = desc->source || desc->path;
    /* Drivers are not all careful with binaries that are not their own. */
    const bool binary_fits = capture->binary && strcmp(capture->device.name, rt->device.name) == 0;
    if (swapped || capture->source) {
        const mcl_program_desc from = {.source = swapped ? desc->source : capture->source,
                                       .path = desc->path,
                                       .options = desc->options ? desc->options : capture->options};
        const cl_int status = mcl_program_create(rt, &from, program);
        if (status == CL_SUCCESS || swapped || desc->options || !binary_fits)
            return status;
    } else if (desc->options) {
        return MCL_FAIL(CL_INVALID_VALUE, "the capture has no source to build with other options");
    } else if (!binary_fits) {
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED,
                        "the capture has no source, and no binary for %s: it was made on %s",
                        rt->device.name, capture->device.name);
    }
    *from_binary = true;
    if (load_binary(rt, capture, program) != CL_SUCCESS)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "this driver refuses the binary made by %s: %s",
                        capture->device.device_version, mcl_error_message());
    return CL_SUCCESS;
}

cl_int mcl_rebuild_kernel(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                          cl_kernel *kernel, bool *from_binary) {
    mcl_kernel_desc from = {.name = capture->kernel};
    cl_uint count;
    MCL_TRY(build_program(rt, capture, desc, &from.program, from_binary));
    MCL_TRY(mcl_kernel_create(rt, &from, kernel));
    MCL_TRY_CL(clGetKernelInfo(*kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    if (count != capture->arg_count)
        return MCL_FAIL(CL_INVALID_KERNEL_ARGS,
                        "kernel %s takes %u arguments, but %zu were captured", capture->kernel,
                        count, capture->arg_count);
    return CL_SUCCESS;
}

static cl_int create_image(mcl_runtime *rt, const mcl_capture_arg *arg, cl_mem_flags access,
                           cl_mem buffer, cl_mem *image) {
    const mcl_image_desc desc = {.width = arg->image.width,
                                 .height = arg->image.height,
                                 .format = arg->image.format,
                                 .access = access,
                                 .buffer = buffer,
                                 .row_pitch = buffer ? arg->image.row_pitch : 0};
    return mcl_image_create(rt, &desc, image);
}

static cl_int create_block(mcl_runtime *rt, const mcl_capture_block *block,
                           const mcl_capture_arg *user, mcl_region *region) {
    region->size = block->size;
    if (!block->is_image) {
        const mcl_buffer_desc desc = {.size = block->size, .access = block->access};
        return mcl_buffer_create(rt, &desc, &region->mem);
    }
    region->width = user->image.width;
    region->height = user->image.height;
    return create_image(rt, user, block->access, NULL, &region->mem);
}

static cl_int create_view(mcl_runtime *rt, const mcl_capture_arg *arg, const mcl_region *block,
                          cl_mem *mem) {
    *mem = block->mem;
    if (arg->size != block->size) {
        const cl_buffer_region range = {.origin = arg->offset, .size = arg->size};
        cl_int status;
        *mem = clCreateSubBuffer(block->mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &range, &status);
        if (status == CL_MISALIGNED_SUB_BUFFER_OFFSET)
            return MCL_FAIL(MCL_ERROR_UNSUPPORTED,
                            "it starts %zu bytes into memory that it shares, which is finer than "
                            "this device's CL_DEVICE_MEM_BASE_ADDR_ALIGN",
                            arg->offset);
        MCL_TRY(mcl_error_check(status, "clCreateSubBuffer"));
        MCL_TRY(mcl_scope_own_mem(rt->scope, *mem));
    }
    if (arg->kind == MCL_CAPTURE_ARG_IMAGE && !block->height)
        return create_image(rt, arg, 0, *mem, mem);
    return CL_SUCCESS;
}

static cl_int create_sampler(mcl_runtime *rt, const mcl_capture_arg *arg, cl_sampler *sampler) {
    if (!rt->device.images)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has no images, and so no samplers");
    cl_int status;
    *sampler = clCreateSampler(rt->context, arg->sampler.normalized_coordinates,
                               arg->sampler.addressing_mode, arg->sampler.filter_mode, &status);
    MCL_TRY(mcl_error_check(status, "clCreateSampler"));
    return mcl_scope_own_sampler(rt->scope, *sampler);
}

static cl_int create_arg(mcl_runtime *rt, const mcl_capture *capture, mcl_region *blocks,
                         const mcl_capture_arg *from, mcl_arg *arg) {
    switch (from->kind) {
    case MCL_CAPTURE_ARG_VALUE:
        *arg = mcl_arg_bytes(from->value, from->size);
        return CL_SUCCESS;
    case MCL_CAPTURE_ARG_LOCAL:
        *arg = mcl_arg_local(from->size);
        if (from->size > rt->device.local_memory_size)
            return MCL_FAIL(MCL_ERROR_UNSUPPORTED,
                            "%zu bytes of local memory are past the device's limit of %llu",
                            from->size, (unsigned long long)rt->device.local_memory_size);
        return CL_SUCCESS;
    case MCL_CAPTURE_ARG_SAMPLER:
        *arg = mcl_arg_sampler(NULL);
        return create_sampler(rt, from, &arg->value.sampler);
    case MCL_CAPTURE_ARG_NULL_BUFFER:
        *arg = mcl_arg_mem(NULL);
        return CL_SUCCESS;
    default:
        *arg = mcl_arg_mem(NULL);
        if (!blocks[from->block].mem)
            MCL_TRY(create_block(rt, &capture->blocks[from->block], from, &blocks[from->block]));
        return create_view(rt, from, &blocks[from->block], &arg->value.mem);
    }
}

cl_int mcl_rebuild_args(mcl_runtime *rt, const mcl_capture *capture, mcl_arg **args,
                        mcl_region **blocks) {
    *args = mcl_scope_alloc(rt->scope, capture->arg_count, sizeof **args);
    *blocks = mcl_scope_alloc(rt->scope, capture->block_count, sizeof **blocks);
    if (!*args || !*blocks)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < capture->arg_count; i++) {
        const cl_int status = create_arg(rt, capture, *blocks, &capture->args[i], &(*args)[i]);
        if (status != CL_SUCCESS)
            return MCL_FAIL(status, "argument %zu: %s", i, mcl_error_message());
    }
    return CL_SUCCESS;
}
