#include "internal.h"

#include "cache.h"

static cl_int read_source(mcl_scope *scope, const mcl_program_desc *desc, const char **source) {
    if (!desc->source == !desc->path)
        return MCL_FAIL(CL_INVALID_VALUE, "a program needs either a source or a path");
    *source = desc->source;
    if (desc->path) {
        char *text;
        size_t size;
        MCL_TRY(mcl_file_read(scope, desc->path, MCL_PROGRAM_MAX_FILE_SIZE, &text, &size));
        if (strlen(text) != size)
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s holds NUL bytes: save it as UTF-8 text",
                            desc->path);
        *source = text;
    }
    if (strncmp(*source, "\xEF\xBB\xBF", 3) == 0) /* a byte-order mark, which compilers reject */
        *source += 3;
    return CL_SUCCESS;
}

/* The log, owned by `scope`, or NULL if there is none. */
static const char *build_log(mcl_scope *scope, cl_program program, cl_device_id device) {
    size_t size = 0;
    if (clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) || size <= 2)
        return NULL;
    char *log = mcl_scope_alloc(scope, size + 1, 1);
    if (!log || clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL))
        return NULL;
    return log;
}

/* `scratch` owns the temporaries. `*program` is the caller's to release, built or not. */
static cl_int build(mcl_runtime *scratch, mcl_scope *log_owner, const mcl_program_desc *desc,
                    mcl_build_report *report, cl_program *program) {
    const char *source, *options = desc->options ? desc->options : "";
    MCL_TRY(read_source(scratch->scope, desc, &source));
    if (mcl_checks_are_on())
        options = mcl_scope_printf(scratch->scope, "-cl-kernel-arg-info %s", options);
    if (!options)
        return CL_OUT_OF_HOST_MEMORY;

    const mcl_cache_entry entry =
        desc->no_cache ? (mcl_cache_entry){0} : mcl_cache_locate(scratch, source, options);
    *program = mcl_cache_load(scratch, &entry, options);
    report->from_cache = *program != NULL;
    if (report->from_cache)
        return CL_SUCCESS;

    cl_int status;
    *program = clCreateProgramWithSource(scratch->context, 1, &source, NULL, &status);
    MCL_TRY(mcl_error_check(status, "clCreateProgramWithSource"));
    status = clBuildProgram(*program, 1, &scratch->device.id, options, NULL, NULL);
    report->log = build_log(log_owner, *program, scratch->device.id);
    if (mcl_error_check(status, "clBuildProgram") != CL_SUCCESS)
        return MCL_FAIL(status, "%s%s%s%s%s", desc->path ? desc->path : "", desc->path ? ": " : "",
                        mcl_error_message(), report->log ? "\n" : "",
                        report->log ? report->log : "");
    mcl_cache_store(scratch, &entry, *program);
    return CL_SUCCESS;
}

cl_int mcl_program_create(mcl_runtime *rt, const mcl_program_desc *desc, cl_program *program) {
    const double start = mcl_clock_ms();
    mcl_build_report report = {0};
    mcl_runtime *scratch;
    cl_program built = NULL;
    *program = NULL;

    MCL_TRY(mcl_runtime_nest(rt, &scratch));
    const cl_int status =
        build(scratch, desc->report ? rt->scope : scratch->scope, desc, &report, &built);
    mcl_runtime_destroy(scratch);
    report.compile_ms = mcl_clock_ms() - start;
    mcl_count_time(&rt->counters->compile_ns, start);
    if (desc->report)
        *desc->report = report;

    if (status != CL_SUCCESS) {
        if (built)
            clReleaseProgram(built);
        return status;
    }
    MCL_TRY(mcl_scope_own_program(rt->scope, built));
    if (report.from_cache)
        rt->counters->programs_from_cache++;
    else
        rt->counters->programs_compiled++;
    *program = built;
    return CL_SUCCESS;
}

cl_int mcl_kernel_create(mcl_runtime *rt, const mcl_kernel_desc *desc, cl_kernel *kernel) {
    *kernel = NULL;
    if (!desc->name)
        return MCL_FAIL(CL_INVALID_VALUE, "a kernel needs a name");
    cl_program program = desc->program;
    if (program && (desc->source || desc->path || (desc->options && *desc->options)))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "kernel %s: `program` is built already, so it takes no `source`, `path` or "
                        "`options`",
                        desc->name);
    if (!program) {
        const mcl_program_desc from = {
            .source = desc->source, .path = desc->path, .options = desc->options};
        MCL_TRY(mcl_program_create(rt, &from, &program));
    }
    cl_int status;
    cl_kernel created = clCreateKernel(program, desc->name, &status);
    if (!desc->program)
        mcl_scope_release(rt->scope, program); /* the kernel keeps it alive */
    if (mcl_error_check(status, "clCreateKernel") != CL_SUCCESS)
        return MCL_FAIL(status, "kernel %s: %s", desc->name, mcl_error_message());
    MCL_TRY(mcl_scope_own_kernel(rt->scope, created));
    *kernel = created;
    return CL_SUCCESS;
}

void mcl_kernel_set_label(const mcl_runtime *rt, cl_kernel kernel, const char *label) {
    void (*set_label)(cl_kernel, const char *);
    void *address =
        clGetExtensionFunctionAddressForPlatform(rt->device.platform, MCL_LABEL_FUNCTION);
    memcpy(&set_label, &address, sizeof set_label);
    if (set_label)
        set_label(kernel, label);
}
