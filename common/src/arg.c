#include "arg_check.h"

static mcl_arg scalar(const void *value, size_t size, mcl_scalar_class class) {
    mcl_arg arg = {.kind = MCL_ARG_SCALAR, .size = size};
    memcpy(arg.value.scalar, value, size);
    arg.value.scalar[MCL_CLASS_BYTE] = (unsigned char)class;
    return arg;
}

mcl_arg mcl_arg_mem(cl_mem mem) {
    return (mcl_arg){.kind = MCL_ARG_MEM, .size = sizeof mem, .value.mem = mem};
}

mcl_arg mcl_arg_sampler(cl_sampler sampler) {
    return (mcl_arg){.kind = MCL_ARG_SAMPLER, .size = sizeof sampler, .value.sampler = sampler};
}

mcl_arg mcl_arg_queue(cl_command_queue queue) {
    return (mcl_arg){.kind = MCL_ARG_QUEUE, .size = sizeof queue, .value.queue = queue};
}

mcl_arg mcl_arg_local(size_t size) {
    return (mcl_arg){.kind = MCL_ARG_LOCAL, .size = size};
}

mcl_arg mcl_arg_bytes(const void *bytes, size_t size) {
    return (mcl_arg){.kind = MCL_ARG_BYTES, .size = size, .value.bytes = bytes};
}

mcl_arg mcl_arg_int(cl_int value) {
    return scalar(&value, sizeof value, MCL_SCALAR_INTEGER);
}

mcl_arg mcl_arg_uint(cl_uint value) {
    return scalar(&value, sizeof value, MCL_SCALAR_INTEGER);
}

mcl_arg mcl_arg_long(cl_long value) {
    return scalar(&value, sizeof value, MCL_SCALAR_INTEGER);
}

mcl_arg mcl_arg_ulong(cl_ulong value) {
    return scalar(&value, sizeof value, MCL_SCALAR_INTEGER);
}

mcl_arg mcl_arg_float(cl_float value) {
    return scalar(&value, sizeof value, MCL_SCALAR_FLOAT);
}

static const void *value_of(const mcl_arg *arg) {
    if (arg->kind == MCL_ARG_LOCAL)
        return NULL;
    return arg->kind == MCL_ARG_BYTES ? arg->value.bytes : &arg->value;
}

static cl_int set_arg(cl_kernel kernel, cl_uint index, const mcl_arg *arg, bool checked) {
    if (checked)
        MCL_TRY(mcl_arg_check(kernel, index, arg));
    MCL_TRY_CL(clSetKernelArg(kernel, index, arg->size, value_of(arg)));
    return CL_SUCCESS;
}

cl_int mcl_kernel_set_args(cl_kernel kernel, const mcl_arg *args, size_t arg_count) {
    const bool checked = mcl_checks_are_on();
    for (cl_uint i = 0; i < arg_count; i++) {
        const cl_int status = set_arg(kernel, i, &args[i], checked);
        if (status != CL_SUCCESS)
            return MCL_FAIL(
                status, "kernel %s, argument %u%s: %s", mcl_kernel_label_of(kernel).text, i,
                checked ? mcl_parameter_label_of(kernel, i).text : "", mcl_error_message());
    }
    return CL_SUCCESS;
}
