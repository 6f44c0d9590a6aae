/* The layer: a wrapper for each row of entry_points.inc and extension_points.inc, which times the
 * call and records it. */
#include "commands.h"
#include "details.h"
#include "output.h"
#include "profiling.h"
#include "work.h"

#include <malicl/program.h>

/* The wrappers call the driver, but for the few entries that turn profiling on. */
static cl_icd_dispatch profiled;
static layer_extensions profiled_extensions;

/* A call's first argument, if that is an OpenCL object. */
/* clang-format off */
#define HANDLE(x)                                                                                  \
    _Generic((x), cl_platform_id: (x), cl_device_id: (x), cl_context: (x), cl_command_queue: (x),  \
             cl_mem: (x), cl_program: (x), cl_kernel: (x), cl_event: (x), cl_sampler: (x),         \
             layer_command_buffer: (x), default: NULL)
/* clang-format on */
#define FIRST(first, ...) first
#define OBJECT(...) HANDLE(FIRST(__VA_ARGS__, 0))

#define TIMED(made, name, statement)                                                               \
    call made = {#name, clock_ns(), 0, CL_SUCCESS};                                                \
    statement;                                                                                     \
    (made).end_ns = clock_ns()

/* The compiler works this out. */
#define IS(name, other) (__builtin_strcmp(#name, #other) == 0)

static void record_status(const call *made, const void *object, bool waited, bool ends_queue) {
    /* Commands go before the wait that saw them end, and their events keep a queue alive. */
    if (waited || ends_queue)
        commands_collect();
    line out;
    call_begin_event(&out, made, object);
    if (waited)
        LINE_PUT(&out, text, "blocking", "true");
    output_end(&out);
}

static void record_creation(const call *made, const void *object, void *created, bool memory) {
    label_set(created, NULL);
    line out;
    call_begin_event(&out, made, object);
    if (created)
        LINE_PUT(&out, handle, "created", created);
    if (created && memory)
        details_of_memory(&out, made->name, created);
    output_end(&out);
}

#define ENTRY_STATUS(type, name, parameters, arguments)                                            \
    static cl_int trace_##name parameters {                                                        \
        TIMED(made, name, made.status = CALL(name, arguments));                                    \
        record_status(&made, OBJECT arguments, IS(name, clFinish) || IS(name, clWaitForEvents),    \
                      IS(name, clReleaseCommandQueue) || IS(name, clReleaseContext));              \
        return made.status;                                                                        \
    }

/* The status is wanted even if the program does not ask for it, and so is a command's event. */
#define NEED_STATUS                                                                                \
    cl_int own_error = CL_SUCCESS;                                                                 \
    error = error ? error : &own_error
#define NEED_EVENT(name)                                                                           \
    work asked = {WORK_##name};                                                                    \
    cl_event own_event = NULL;                                                                     \
    const bool shared = event != NULL;                                                             \
    event = shared || asked.kind == WORK_NONE ? event : &own_event
#define RECORD_WORK(made)                                                                          \
    work_record(&(made), queue, &asked, event && !(made).status ? *event : NULL, shared)

#define ENTRY_CREATE(type, name, parameters, arguments)                                            \
    static type trace_##name parameters {                                                          \
        NEED_STATUS;                                                                               \
        TIMED(made, name, type result = CALL(name, arguments));                                    \
        made.status = *error;                                                                      \
        record_creation(&made, OBJECT arguments, result,                                           \
                        _Generic(result, cl_mem                                                    \
                                 : true, default                                                   \
                                 : false));                                                        \
        return result;                                                                             \
    }

#define ENTRY_ENQUEUE(type, name, parameters, arguments)                                           \
    static cl_int trace_##name parameters {                                                        \
        NEED_EVENT(name);                                                                          \
        TIMED(made, name, made.status = CALL(name, arguments));                                    \
        RECORD_WORK(made);                                                                         \
        return made.status;                                                                        \
    }

#define ENTRY_MAP(type, name, parameters, arguments)                                               \
    static void *trace_##name parameters {                                                         \
        NEED_STATUS;                                                                               \
        NEED_EVENT(name);                                                                          \
        TIMED(made, name, void *result = CALL(name, arguments));                                   \
        made.status = *error;                                                                      \
        asked.destination.handle = result;                                                         \
        RECORD_WORK(made);                                                                         \
        return result;                                                                             \
    }

#define ENTRY_POINTER(type, name, parameters, arguments)                                           \
    static void *trace_##name parameters {                                                         \
        TIMED(made, name, void *result = CALL(name, arguments));                                   \
        record_status(&made, OBJECT arguments, false, false);                                      \
        return result;                                                                             \
    }

#define ENTRY_NULLARY(type, name, parameters, arguments)                                           \
    static cl_int trace_##name(void) {                                                             \
        TIMED(made, name, made.status = CALL(name, ()));                                           \
        record_status(&made, NULL, false, false);                                                  \
        return made.status;                                                                        \
    }

#define ENTRY_VOID(type, name, parameters, arguments)                                              \
    static void trace_##name parameters {                                                          \
        TIMED(made, name, CALL(name, arguments));                                                  \
        record_status(&made, svm_pointer, false, false);                                           \
    }

#define CALL(name, ...)                                                                            \
    (profiled_extensions.name ? profiled_extensions.name : layer_next_extensions.name) __VA_ARGS__
#define EXTENSION(kind, ...) ENTRY_##kind(__VA_ARGS__)
#include "extension_points.inc"

#undef CALL
#define CALL(name, ...) (profiled.name ? profiled.name : layer_next.name) __VA_ARGS__
#define ENTRY_WITH_SHARING
#include "entry_points.inc"

/* The calls that need more than their kind's wrapper. */

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *user) {
    /* The callback may release the program, so its source is read first. */
    line details, out;
    details.size = 0;
    if (program && (count == 0) == (devices == NULL))
        details_of_build(&details, program, count, devices, options);
    TIMED(made, clBuildProgram,
          made.status = layer_next.clBuildProgram(program, count, devices, options, notify, user));
    call_begin_event(&out, &made, program);
    line_bytes(&out, details.text, details.size);
    output_end(&out);
    return made.status;
}

static void *record_svm(call *made, cl_context context, cl_svm_mem_flags flags, size_t size,
                        void *pointer) {
    made->status = pointer ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    line out;
    call_begin_event(&out, made, context);
    if (pointer) {
        LINE_PUT(&out, handle, "created", pointer);
        details_of_svm(&out, context, flags, size);
    }
    output_end(&out);
    return pointer;
}

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint align) {
    TIMED(made, clSVMAlloc, void *pointer = layer_next.clSVMAlloc(context, flags, size, align));
    return record_svm(&made, context, flags, size, pointer);
}

static void *allocate_arm_svm(cl_context context, cl_svm_mem_flags flags, size_t size,
                              cl_uint align) {
    TIMED(made, clSVMAllocARM,
          void *pointer = layer_next_extensions.clSVMAllocARM(context, flags, size, align));
    return record_svm(&made, context, flags, size, pointer);
}

static cl_int set_kernel_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    if (!value) /* the kernel's local memory may change */
        kernel_forget(kernel);
    return trace_clSetKernelArg(kernel, index, size, value);
}

static cl_int release_kernel(cl_kernel kernel) {
    kernel_forget(kernel);
    return trace_clReleaseKernel(kernel);
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count) {
    cl_uint own_count = 0;
    count = count ? count : &own_count;
    const cl_int status = trace_clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *count; i++)
        label_set(kernels[i], NULL);
    return status;
}

/* The look-up of the tracer's own function reaches no driver, and so is no call to record. */
static void *look_up(cl_platform_id platform, const char *name) {
    if (name && strcmp(name, MCL_LABEL_FUNCTION) == 0)
        return __extension__(void *) label_set;
    return trace_clGetExtensionFunctionAddressForPlatform(platform, name);
}

void layer_install(cl_icd_dispatch *table) {
    if (!output_start())
        return;
    objects_start();
    commands_start();
    profiling_install(&profiled, &profiled_extensions);

#define ENTRY_POINT(type, name, parameters, arguments) table->name = trace_##name;
#define ENTRY_WITH_SHARING
#include "entry_points.inc"
#define EXTENSION(kind, type, name, parameters, arguments)                                         \
    layer_extension_hooks.name = trace_##name;
#include "extension_points.inc"
    table->clBuildProgram = build_program;
    table->clSVMAlloc = allocate_svm;
    layer_extension_hooks.clSVMAllocARM = allocate_arm_svm;
    table->clSetKernelArg = set_kernel_arg;
    table->clReleaseKernel = release_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clGetExtensionFunctionAddressForPlatform = look_up;
}
