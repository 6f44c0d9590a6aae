/* MALICL_CHECK=1: compares arguments with the parameters that the kernel declares. Drivers check
 * little more than sizes, and take an int for a float or a number for a buffer in silence. */
#include "arg_check.h"

typedef struct parameter {
    char name[128], type[128];
    cl_kernel_arg_address_qualifier address;
} parameter;

typedef struct number_type {
    size_t size; /* 0 for a type that is not built in, such as a struct or a typedef */
    bool is_float, is_vector;
} number_type;

static mcl_scalar_class class_of(const mcl_arg *arg) {
    const bool has_class = arg->kind == MCL_ARG_SCALAR && arg->size <= MCL_CLASS_BYTE &&
                           arg->value.scalar[MCL_CLASS_BYTE] <= MCL_SCALAR_FLOAT;
    return has_class ? (mcl_scalar_class)arg->value.scalar[MCL_CLASS_BYTE] : MCL_SCALAR_UNKNOWN;
}

/* False if the program was not built with -cl-kernel-arg-info. */
static bool query_parameter(cl_kernel kernel, cl_uint index, parameter *p) {
    if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof p->name, p->name, NULL))
        snprintf(p->name, sizeof p->name, "?");
    return !clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof p->address,
                               &p->address, NULL) &&
           !clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof p->type, p->type,
                               NULL);
}

static number_type read_number_type(const char *name) {
    static const struct {
        const char *name;
        size_t size;
        bool is_float;
    } scalars[] = {{"char", 1, false},   {"uchar", 1, false}, {"short", 2, false},
                   {"ushort", 2, false}, {"int", 4, false},   {"uint", 4, false},
                   {"long", 8, false},   {"ulong", 8, false}, {"half", 2, true},
                   {"float", 4, true},   {"double", 8, true}};
    static const struct {
        const char *suffix;
        size_t lanes;
    } widths[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
    for (size_t s = 0; s < MCL_COUNT(scalars); s++) {
        const size_t length = strlen(scalars[s].name);
        for (size_t w = 0; w < MCL_COUNT(widths) && !strncmp(name, scalars[s].name, length); w++)
            if (strcmp(name + length, widths[w].suffix) == 0)
                return (number_type){scalars[s].size * widths[w].lanes, scalars[s].is_float, w > 0};
    }
    return (number_type){0};
}

/* 0 for an argument that is not a memory object, or is a null one. */
static cl_mem_object_type memory_type(const mcl_arg *arg) {
    cl_mem_object_type type = 0;
    if (arg->kind == MCL_ARG_MEM && arg->value.mem)
        clGetMemObjectInfo(arg->value.mem, CL_MEM_TYPE, sizeof type, &type, NULL);
    return type;
}

static const char *describe(const mcl_arg *arg) {
    const cl_mem_object_type memory = memory_type(arg);
    switch (arg->kind) {
    case MCL_ARG_MEM:
        return !memory ? "a null buffer" : memory == CL_MEM_OBJECT_BUFFER ? "a buffer" : "an image";
    case MCL_ARG_SAMPLER:
        return "a sampler";
    case MCL_ARG_LOCAL:
        return "local memory";
    case MCL_ARG_QUEUE:
        return "a queue";
    default:
        return class_of(arg) == MCL_SCALAR_FLOAT     ? "a float"
               : class_of(arg) == MCL_SCALAR_INTEGER ? "an integer"
                                                     : "plain data";
    }
}

/* What the parameter needs, or NULL if the argument is of that kind. */
static const char *unmet_kind(const parameter *p, const mcl_arg *arg) {
    const cl_mem_object_type memory = memory_type(arg);
    if (p->address == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return arg->kind == MCL_ARG_LOCAL ? NULL : "local memory";
    if (strchr(p->type, '*'))
        return arg->kind == MCL_ARG_MEM && (!memory || memory == CL_MEM_OBJECT_BUFFER) ? NULL
                                                                                       : "a buffer";
    if (p->address == CL_KERNEL_ARG_ADDRESS_GLOBAL)
        return memory && memory != CL_MEM_OBJECT_BUFFER ? NULL : "an image";
    if (strcmp(p->type, "sampler_t") == 0)
        return arg->kind == MCL_ARG_SAMPLER ? NULL : "a sampler";
    if (strcmp(p->type, "queue_t") == 0)
        return arg->kind == MCL_ARG_QUEUE ? NULL : "a queue";

    const number_type number = read_number_type(p->type);
    if (!number.size) /* a typedef could even stand for a sampler */
        return arg->kind == MCL_ARG_MEM || arg->kind == MCL_ARG_LOCAL ? "a value" : NULL;
    const mcl_scalar_class given = class_of(arg);
    const bool fits =
        (arg->kind == MCL_ARG_SCALAR || arg->kind == MCL_ARG_BYTES) &&
        (!given || (!number.is_vector && number.is_float == (given == MCL_SCALAR_FLOAT)));
    return fits ? NULL : number.is_vector ? "a vector" : number.is_float ? "a float" : "an integer";
}

static cl_int compare(const parameter *p, const mcl_arg *arg) {
    const char *needed = unmet_kind(p, arg);
    if (needed)
        return MCL_FAIL(CL_INVALID_ARG_VALUE, "it needs %s, but was given %s", needed,
                        describe(arg));
    const size_t size = read_number_type(p->type).size;
    if (size && p->address == CL_KERNEL_ARG_ADDRESS_PRIVATE && size != arg->size)
        return MCL_FAIL(CL_INVALID_ARG_SIZE, "it needs %zu byte%s, but was given %zu", size,
                        size == 1 ? "" : "s", arg->size);
    return CL_SUCCESS;
}

cl_int mcl_arg_check(cl_kernel kernel, cl_uint index, const mcl_arg *arg) {
    parameter p;
    return query_parameter(kernel, index, &p) ? compare(&p, arg) : CL_SUCCESS;
}

mcl_parameter_label mcl_parameter_label_of(cl_kernel kernel, cl_uint index) {
    mcl_parameter_label label = {""};
    parameter p;
    if (query_parameter(kernel, index, &p))
        snprintf(label.text, sizeof label.text, " (%s %s)", p.type, p.name);
    return label;
}

cl_int mcl_arg_count_check(cl_kernel kernel, size_t arg_count) {
    cl_uint needed;
    MCL_TRY_CL(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof needed, &needed, NULL));
    if (arg_count < needed)
        return MCL_FAIL(CL_INVALID_KERNEL_ARGS,
                        "it takes %u arguments, but was given %zu: argument %zu%s is missing",
                        needed, arg_count, arg_count,
                        mcl_parameter_label_of(kernel, (cl_uint)arg_count).text);
    if (arg_count > needed)
        return MCL_FAIL(CL_INVALID_KERNEL_ARGS, "it takes %u arguments, but was given %zu", needed,
                        arg_count);
    return CL_SUCCESS;
}
