/* An OpenCL layer that marks each build of a program, so that a reader can tell which of the lines
 * that Mesa's compiler prints belong to which build.
 *
 * MALICL_BUILD_SECONDS is the CPU time that one build may take. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

typedef void(CL_CALLBACK *built_fn)(cl_program program, void *user);

static const cl_icd_dispatch *next;
static pthread_mutex_t one_build = PTHREAD_MUTEX_INITIALIZER;

/* Mesa prints nothing for code that is in its cache, even under another kernel's name. So once a
 * build has loaded the built-in functions, a plain file takes the cache's place. The two are
 * swapped in one step, or a thread of Mesa's could make the folder again in between. */
static void close_cache(cl_context context) {
    const char *source = "kernel void loads_the_built_in_functions(void) {}";
    const char *cache = getenv("MESA_SHADER_CACHE_DIR");
    cl_program program = next->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    next->clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    next->clReleaseProgram(program);
    char *used;
    FILE *file;
    if (!cache || asprintf(&used, "%s.used", cache) < 0 || !(file = fopen(used, "w")) ||
        renameat2(AT_FDCWD, used, AT_FDCWD, cache, RENAME_EXCHANGE) != 0) {
        perror("cannot close Mesa's cache");
        exit(EXIT_FAILURE);
    }
    fclose(file);
    free(used);
}

static void limit_time(const char *seconds) {
    const struct itimerval limit = {.it_value.tv_sec = seconds ? strtol(seconds, NULL, 10) : 0};
    setitimer(ITIMER_PROF, &limit, NULL);
}

static void begin(cl_context context, const char *options) {
    static bool begun;
    pthread_mutex_lock(&one_build);
    if (!begun)
        close_cache(context);
    begun = true;
    printf("\nwatch_builds: building ");
    for (; options && *options; options++)
        putchar(*options == '\n' ? ' ' : *options);
    putchar('\n');
    fflush(stdout); /* setvbuf comes too late for a program that has printed already */
    limit_time(getenv("MALICL_BUILD_SECONDS"));
}

static void end(cl_program program, cl_int status, built_fn built, void *user) {
    static char log[1 << 20];
    cl_device_id device;
    limit_time(NULL);
    if (status != CL_SUCCESS) {
        *log = '\0';
        if (!next->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof device, &device, NULL))
            next->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log,
                                        NULL);
        printf("\nthe build failed:\n%s\nOpenCL returned %d\n", log, status);
    } else if (!next->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof log, log, NULL)) {
        printf("\nwatch_builds: kernels %s\n", log);
    }
    puts("\nwatch_builds: built");
    pthread_mutex_unlock(&one_build);
    if (built) /* only now, or Mesa would have been free to build in the background */
        built(program, user);
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, built_fn built, void *user) {
    cl_context context;
    if (next->clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof context, &context, NULL))
        return CL_INVALID_PROGRAM;
    begin(context, options);
    const cl_int status = next->clBuildProgram(program, count, devices, options, NULL, NULL);
    end(program, status, built, user);
    return status;
}

static cl_program CL_API_CALL link_parts(cl_context context, cl_uint count,
                                         const cl_device_id *devices, const char *options,
                                         cl_uint part_count, const cl_program *parts,
                                         built_fn built, void *user, cl_int *result) {
    cl_int status;
    begin(context, options);
    cl_program program = next->clLinkProgram(context, count, devices, options, part_count, parts,
                                             NULL, NULL, &status);
    end(program, status, program ? built : NULL, user);
    if (result)
        *result = status;
    return program;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof version)
        return CL_INVALID_VALUE;
    memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
    static const cl_icd_dispatch table = {.clBuildProgram = build, .clLinkProgram = link_parts};
    (void)num_entries;
    /* Mesa prints on both streams, and the reader needs their lines whole and in order. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    setvbuf(stderr, NULL, _IOLBF, 0);
    next = target_dispatch;
    *num_entries_ret = sizeof table / sizeof(void *);
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
