#include "description.h"

#include <string.h>

#define QUERY_ARG(property, value)                                                                 \
    MCL_TRY_CL(clGetKernelArgInfo(typed, index, property, sizeof(value), &(value), NULL))
#define QUERY_SAMPLER(property, value)                                                             \
    MCL_TRY_CL(clGetSamplerInfo(sampler, property, sizeof(value), &(value), NULL))

static const void *bytes_of(const mcl_arg *arg) {
    return arg->kind == MCL_ARG_BYTES ? arg->value.bytes : &arg->value;
}

/* clSetKernelArg takes bytes, so only the declaration is sure to tell a handle from a number, or a
 * NULL buffer from local memory. */
static cl_int apply_declaration(mcl_scope *scope, cl_kernel typed, cl_uint index, mcl_arg *arg,
                                Malicl__Argument *saved) {
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_type_qualifier qualifiers;
    QUERY_ARG(CL_KERNEL_ARG_ADDRESS_QUALIFIER, space);
    QUERY_ARG(CL_KERNEL_ARG_TYPE_QUALIFIER, qualifiers);
    MCL_QUERY_TEXT(scope, saved->name, clGetKernelArgInfo, typed, index, CL_KERNEL_ARG_NAME);
    MCL_QUERY_TEXT(scope, saved->type, clGetKernelArgInfo, typed, index, CL_KERNEL_ARG_TYPE_NAME);

    const bool memory = space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
                        space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                        (qualifiers & CL_KERNEL_ARG_TYPE_PIPE);
    const bool sampler = strcmp(saved->type, "sampler_t") == 0;
    if (strcmp(saved->type, "queue_t") == 0) {
        arg->kind = MCL_ARG_QUEUE;
    } else if ((memory || sampler) && arg->size == sizeof(void *)) {
        void *handle = NULL;
        if (arg->kind != MCL_ARG_LOCAL)
            memcpy(&handle, bytes_of(arg), sizeof handle);
        *arg = sampler ? mcl_arg_sampler(handle) : mcl_arg_mem(handle);
    }
    return CL_SUCCESS;
}

static cl_int describe_sampler(mcl_scope *scope, cl_sampler sampler, Malicl__Argument *saved) {
    cl_bool normalized;
    saved->kind_case = MALICL__ARGUMENT__KIND_SAMPLER;
    saved->sampler = mcl_message_create(scope, &malicl__sampler__descriptor);
    if (!saved->sampler)
        return CL_OUT_OF_HOST_MEMORY;
    QUERY_SAMPLER(CL_SAMPLER_NORMALIZED_COORDS, normalized);
    QUERY_SAMPLER(CL_SAMPLER_ADDRESSING_MODE, saved->sampler->addressing_mode);
    QUERY_SAMPLER(CL_SAMPLER_FILTER_MODE, saved->sampler->filter_mode);
    saved->sampler->normalized_coordinates = normalized != CL_FALSE;
    return CL_SUCCESS;
}

/* A memory object is left for mcl_describe_memory, in `*mem`. */
static cl_int describe_arg(mcl_scope *scope, const mcl_arg *arg, Malicl__Argument *saved,
                           cl_mem *mem) {
    switch (arg->kind) {
    case MCL_ARG_SCALAR:
    case MCL_ARG_BYTES:
        saved->kind_case = MALICL__ARGUMENT__KIND_VALUE;
        saved->value = (ProtobufCBinaryData){arg->size, mcl_scope_alloc(scope, arg->size, 1)};
        if (!saved->value.data)
            return CL_OUT_OF_HOST_MEMORY;
        memcpy(saved->value.data, bytes_of(arg), arg->size);
        return CL_SUCCESS;
    case MCL_ARG_LOCAL:
        saved->kind_case = MALICL__ARGUMENT__KIND_LOCAL_SIZE;
        saved->local_size = arg->size;
        return CL_SUCCESS;
    case MCL_ARG_SAMPLER:
        return describe_sampler(scope, arg->value.sampler, saved);
    case MCL_ARG_MEM:
        saved->kind_case = MALICL__ARGUMENT__KIND_NULL_BUFFER;
        saved->null_buffer = true;
        *mem = arg->value.mem;
        return CL_SUCCESS;
    default:
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "an on-device queue cannot be captured");
    }
}

cl_int mcl_describe_args(const mcl_live_launch *live, cl_kernel typed, mcl_description *description,
                         cl_mem **mems) {
    mcl_scope *scope = description->rt->scope;
    Malicl__Launch *launch = &description->launch;
    if (live->arg_count > MCL_CAPTURE_MAX_ARGS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "the kernel is past the limit of %d arguments",
                        MCL_CAPTURE_MAX_ARGS);
    *mems = mcl_scope_alloc(scope, live->arg_count, sizeof **mems);
    launch->arguments = mcl_scope_alloc(scope, live->arg_count, sizeof *launch->arguments);
    if (!*mems || !launch->arguments)
        return CL_OUT_OF_HOST_MEMORY;

    for (cl_uint i = 0; i < live->arg_count; i++) {
        mcl_arg arg = live->args[i];
        Malicl__Argument *saved = mcl_message_create(scope, &malicl__argument__descriptor);
        if (!saved)
            return CL_OUT_OF_HOST_MEMORY;
        launch->arguments[launch->n_arguments++] = saved;
        if (typed)
            MCL_TRY(apply_declaration(scope, typed, i, &arg, saved));
        const cl_int status = describe_arg(scope, &arg, saved, &(*mems)[i]);
        if (status != CL_SUCCESS)
            return MCL_FAIL(status, "argument %u: %s", i, mcl_error_message());
    }
    return CL_SUCCESS;
}
