/* Programs. A binary is the back end's, after a header that only the same profile accepts. */
#include "driver.h"

typedef void(CL_CALLBACK *program_callback)(cl_program, void *);

typedef struct binary_header {
    char profile[14];
    bool compiled, prints;
} binary_header;

static void destroy_program(void *self) {
    if (backend.cl)
        backend.cl->clReleaseProgram(((object *)self)->real);
}

/* The back end lacks Arm's built-ins, so they are defined here as their specification has them. */
static const char arm_dots[] =
    "#define ARM_DOT_ACC(sum, bytes) \\\n"
    "    sum __attribute__((overloadable)) fake_dot_acc(bytes a, bytes b, sum acc) { \\\n"
    "        const sum##4 x = convert_##sum##4(a), y = convert_##sum##4(b); \\\n"
    "        return as_##sum(as_uint(acc) + (x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w)); }\n"
    "ARM_DOT_ACC(int, char4) ARM_DOT_ACC(uint, uchar4)\n";
static const char arm_dot[] = "#define arm_dot(a, b) fake_dot_acc(a, b, 0)\n";
static const char arm_dot_acc[] = "#define arm_dot_acc fake_dot_acc\n";

static char *join(cl_uint count, const char **texts, const size_t *lengths) {
    char *joined = NULL;
    size_t size;
    FILE *stream = open_memstream(&joined, &size);
    for (cl_uint i = 0; stream && i < count; i++)
        fwrite(texts[i], 1, lengths && lengths[i] ? lengths[i] : strlen(texts[i]), stream);
    if (stream)
        fclose(stream);
    return joined;
}

static cl_int from_source(cl_context context, cl_uint count, const char **texts,
                          const size_t *lengths, void **made) {
    cl_int status = CL_SUCCESS;
    TRY(check(context, KIND_CONTEXT));
    REQUIRE(count && texts, CL_INVALID_VALUE);
    char *source = join(count, texts, lengths);
    REQUIRE(source, CL_OUT_OF_HOST_MEMORY);
    const bool prints = strstr(source, "printf(");
    const bool dot = has_extension("cl_arm_integer_dot_product_int8");
    const bool dot_acc = has_extension("cl_arm_integer_dot_product_accumulate_int8");
    const char *parts[] = {arm_dots, dot ? arm_dot : "\n", dot_acc ? arm_dot_acc : "\n",
                           "#line 1\n", source};
    const cl_uint first = (dot || dot_acc) && strstr(source, "arm_dot") ? 0 : MCL_COUNT(parts) - 1;
    cl_program real =
        backend.cl ? backend.cl->clCreateProgramWithSource(
                         backend.context, MCL_COUNT(parts) - first, parts + first, NULL, &status)
                   : NULL;
    free(source);
    TRY(status);
    cl_program program = *made = object_create(KIND_PROGRAM, context, real, destroy_program);
    program->prints = prints;
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode) {
    CREATE(errcode, from_source(context, count, strings, lengths, &made));
}

static cl_int from_binary(cl_context context, const unsigned char *binary, size_t size,
                          cl_int *binary_status, void **made) {
    binary_header header;
    cl_int status;
    TRY(check(context, KIND_CONTEXT));
    if (binary_status)
        *binary_status = CL_INVALID_BINARY;
    REQUIRE(backend.cl && size > sizeof header, CL_INVALID_BINARY);
    memcpy(&header, binary, sizeof header);
    REQUIRE(!strncmp(header.profile, current_profile()->key, sizeof header.profile),
            CL_INVALID_BINARY);
    binary += sizeof header;
    size -= sizeof header;
    cl_program real = backend.cl->clCreateProgramWithBinary(backend.context, 1, &backend.device,
                                                            &size, &binary, binary_status, &status);
    TRY(status);
    cl_program program = *made = object_create(KIND_PROGRAM, context, real, destroy_program);
    program->from_binary = true;
    program->compiled = header.compiled;
    program->prints = header.prints;
    return CL_SUCCESS;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode) {
    CREATE(errcode,
           num_devices == 1 && device_list && device_list[0] == &the_device && lengths && binaries
               ? from_binary(context, binaries[0], lengths[0], binary_status, &made)
               : CL_INVALID_VALUE);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, program_callback notify, void *user) {
    ENTER();
    TRY(check(program, KIND_PROGRAM));
    REQUIRE(num_devices == 0 || (device_list && device_list[0] == &the_device), CL_INVALID_DEVICE);
    REQUIRE(backend.cl && !starts_with_fault("no_compiler"), CL_COMPILER_NOT_AVAILABLE);
    const char *standard = options ? strstr(options, "-cl-std=CL") : NULL;
    REQUIRE(!standard || standard[10] <= (char)('0' + CL_VERSION_MAJOR(current_profile()->version)),
            CL_INVALID_BUILD_OPTIONS);

    /* This option of cl_arm_scheduling_controls is for source only, and means nothing to PoCL. */
    char *passed = strdup(options ? options : "");
    char *registers = passed ? strstr(passed, "-fregister-allocation=") : NULL;
    if (registers && !program->from_binary && has_extension("cl_arm_scheduling_controls"))
        memset(registers, ' ', strcspn(registers, " "));
    const cl_int status =
        registers && *registers != ' '
            ? CL_INVALID_BUILD_OPTIONS
            : backend.cl->clBuildProgram(program->base.real, 0, NULL, passed, NULL, NULL);
    free(passed);
    if (program->from_binary)
        COUNT(binary_builds, 1);
    else
        COUNT(source_builds, 1);
    if (notify)
        notify(program, user);
    return status;
}

static cl_int binary_size(cl_program program, size_t *size) {
    TRY(backend.cl->clGetProgramInfo(program->base.real, CL_PROGRAM_BINARY_SIZES, sizeof *size,
                                     size, NULL));
    *size += sizeof(binary_header);
    return CL_SUCCESS;
}

static cl_int fetch_binary(cl_program program, unsigned char *binary) {
    binary_header header = {.compiled = program->compiled, .prints = program->prints};
    snprintf(header.profile, sizeof header.profile, "%s", current_profile()->key);
    memcpy(binary, &header, sizeof header);
    binary += sizeof header;
    return backend.cl->clGetProgramInfo(program->base.real, CL_PROGRAM_BINARIES, sizeof binary,
                                        &binary, NULL);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void *value,
                        size_t *size_ret) {
    size_t length;
    ENTER();
    TRY(check(program, KIND_PROGRAM));
    REQUIRE(backend.cl, CL_INVALID_PROGRAM_EXECUTABLE);
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        REPLY(cl_uint, reference_count(program));
    case CL_PROGRAM_CONTEXT:
        REPLY(cl_context, context_of(program));
    case CL_PROGRAM_DEVICES:
        REPLY(cl_device_id, &the_device);
    case CL_PROGRAM_BINARY_SIZES:
        TRY(binary_size(program, &length));
        REPLY(size_t, length);
    case CL_PROGRAM_BINARIES:
        TRY(reply(NULL, sizeof(void *), size, NULL, size_ret));
        return value && *(void **)value ? fetch_binary(program, *(unsigned char **)value)
                                        : CL_SUCCESS;
    default:
        return backend.cl->clGetProgramInfo(program->base.real, name, size, value, size_ret);
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void *value, size_t *size_ret) {
    ENTER();
    TRY(check(program, KIND_PROGRAM));
    REQUIRE(device == &the_device, CL_INVALID_DEVICE);
    REQUIRE(backend.cl, CL_INVALID_OPERATION);
    return backend.cl->clGetProgramBuildInfo(program->base.real, backend.device, name, size, value,
                                             size_ret);
}
