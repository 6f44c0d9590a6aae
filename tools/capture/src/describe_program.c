#include "description.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LIMITS = 2
};

static const char no_source[] =
    "The program has no source: it was loaded as a binary, or linked from parts. The capture "
    "replays only on the same kind of device and driver, unless you supply the source.";
static const char has_includes[] =
    "The source includes other files, which the capture does not hold. On another kind of device "
    "or driver, a replay needs those files or a source that stands alone.";
static const char enqueues_kernels[] =
    "The source enqueues kernels from the device. A replay makes no on-device queue, so those "
    "kernels do not run.";

/* Passes over what may stand before the # of a directive, and between that and its name. */
static const char *skip_blanks(const char *at) {
    for (;;) {
        at += strspn(at, " \t\v\f\xef\xbb\xbf"); /* the last three are a byte-order mark */
        const char *comment_end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (comment_end)
            at = comment_end + 2;
        else if (at[0] == '\\' && (at[1] == '\r' || at[1] == '\n'))
            at += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
        else
            return at;
    }
}

static bool includes_files(const char *source, const char *options) {
    for (const char *line = source; line; line = strpbrk(line, "\r\n")) {
        line = skip_blanks(line + strspn(line, "\r\n"));
        if (*line == '#' && strncmp(skip_blanks(line + 1), "include", 7) == 0)
            return true;
    }
    return strncmp(options, "-include", 8) == 0 || strstr(options, " -include");
}

static ProtobufCBinaryData text_bytes(const char *text) {
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static cl_int read_binary(mcl_runtime *rt, cl_program program, ProtobufCBinaryData *binary) {
    cl_uint count;
    MCL_TRY_CL(clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL));
    cl_device_id *devices = mcl_scope_alloc(rt->scope, count, sizeof *devices);
    size_t *sizes = mcl_scope_alloc(rt->scope, count, sizeof *sizes);
    uint8_t **all = mcl_scope_alloc(rt->scope, count, sizeof *all);
    if (!devices || !sizes || !all)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY_CL(clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof *devices, devices, 0));
    MCL_TRY_CL(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, 0));
    for (cl_uint i = 0; i < count; i++) {
        all[i] = mcl_scope_alloc(rt->scope, sizes[i], 1);
        if (!all[i])
            return CL_OUT_OF_HOST_MEMORY;
        if (devices[i] == rt->device.id)
            *binary = (ProtobufCBinaryData){sizes[i], all[i]};
    }
    MCL_TRY_CL(clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *all, all, NULL));
    return CL_SUCCESS;
}

static bool knows_types(cl_kernel kernel) {
    size_t size;
    return clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, 0, NULL, &size) == CL_SUCCESS;
}

/* Drivers keep argument types only if asked. A second build asks, and leaves the program's alone.
 */
static cl_kernel find_typed(mcl_runtime *rt, cl_kernel kernel, const char *name, const char *source,
                            const char *options) {
    if (knows_types(kernel))
        return kernel;
    char *asking;
    if (!*source || asprintf(&asking, "%s -cl-kernel-arg-info", options) < 0)
        return NULL;
    const mcl_kernel_desc desc = {.name = name, .source = source, .options = asking};
    const cl_int status = mcl_kernel_create(rt, &desc, &kernel);
    free(asking);
    return status == CL_SUCCESS && knows_types(kernel) ? kernel : NULL;
}

cl_int mcl_describe_program(const mcl_live_launch *live, mcl_description *description,
                            cl_kernel *typed) {
    mcl_runtime *rt = description->rt;
    Malicl__Launch *launch = &description->launch;
    cl_program program;
    char *own_source, *options;
    MCL_TRY_CL(clGetKernelInfo(live->kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    MCL_QUERY_TEXT(rt->scope, own_source, clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    MCL_QUERY_TEXT(rt->scope, options, clGetProgramBuildInfo, program, rt->device.id,
                   CL_PROGRAM_BUILD_OPTIONS);
    const char *source = !*own_source && live->source ? live->source : own_source;

    Malicl__Program *saved = mcl_message_create(rt->scope, &malicl__program__descriptor);
    launch->limits = mcl_scope_alloc(rt->scope, MAX_LIMITS, sizeof *launch->limits);
    if (!saved || !launch->limits)
        return CL_OUT_OF_HOST_MEMORY;
    launch->program = saved;
    saved->source = text_bytes(source);
    saved->options = text_bytes(options);
    if (!*source || includes_files(source, options)) {
        launch->limits[launch->n_limits++] = (char *)(*source ? has_includes : no_source);
        MCL_TRY(read_binary(rt, program, &saved->binary));
    }
    if (strstr(source, "get_default_queue"))
        launch->limits[launch->n_limits++] = (char *)enqueues_kernels;
    if (malicl__program__get_packed_size(saved) > MCL_CAPTURE_MAX_PROGRAM_SIZE)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "the program is past the limit of %zu bytes",
                        MCL_CAPTURE_MAX_PROGRAM_SIZE);

    *typed = live->arg_count ? find_typed(rt, live->kernel, launch->kernel, source, options) : NULL;
    return CL_SUCCESS;
}
