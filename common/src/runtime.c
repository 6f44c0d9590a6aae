#include "internal.h"

#include "cache.h"

/* Context properties of cl_arm_printf. */
enum {
    PRINTF_CALLBACK_ARM = 0x40B0,
    PRINTF_BUFFERSIZE_ARM = 0x40B1
};

/* A runtime lives in its own scope, as the oldest object there. */
static cl_int allocate(mcl_scope *parent, mcl_runtime **rt) {
    mcl_scope *scope;
    *rt = NULL;
    MCL_TRY(mcl_scope_create(parent, &scope));
    *rt = mcl_scope_alloc(scope, 1, sizeof **rt);
    if (!*rt) {
        mcl_scope_destroy(scope);
        return CL_OUT_OF_HOST_MEMORY;
    }
    (*rt)->scope = scope;
    return CL_SUCCESS;
}

static cl_int choose_from_context(mcl_runtime *rt, cl_context context, const char *spec) {
    size_t size, index;
    MCL_TRY_CL(clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size));
    const size_t count = size / sizeof(cl_device_id);
    cl_device_id *ids = mcl_scope_alloc(rt->scope, count, sizeof *ids);
    mcl_device_info *devices = mcl_scope_alloc(rt->scope, count, sizeof *devices);
    if (!ids || !devices)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY_CL(clGetContextInfo(context, CL_CONTEXT_DEVICES, size, ids, NULL));
    for (size_t i = 0; i < count; i++)
        MCL_TRY(mcl_device_query(ids[i], &devices[i]));
    MCL_TRY(mcl_device_choose(devices, count, spec, &index));
    rt->device = devices[index];
    return CL_SUCCESS;
}

static cl_int open_device(mcl_runtime *rt, const mcl_runtime_desc *desc) {
    if (desc->device_id)
        return mcl_device_query(desc->device_id, &rt->device);
    if (desc->context)
        return choose_from_context(rt, desc->context, desc->device);
    return mcl_device_find(desc->device, &rt->device);
}

/* Arm's driver drops a kernel's output unless the context has a callback for it. */
static void CL_CALLBACK print_to_stdout(const char *text, size_t length, size_t complete,
                                        void *user) {
    (void)complete, (void)user;
    fwrite(text, 1, length, stdout);
    fflush(stdout);
}

/* The printf callback gets the context's user data, which OpenCL allows only with one of these. */
static void CL_CALLBACK ignore_notice(const char *text, const void *data, size_t size, void *user) {
    (void)text, (void)data, (void)size, (void)user;
}

static cl_int create_context(mcl_runtime *rt, const mcl_runtime_desc *desc) {
    cl_context_properties properties[7] = {CL_CONTEXT_PLATFORM,
                                           (cl_context_properties)rt->device.platform};
    void *user = NULL;
    bool arm_printf;
    MCL_TRY(mcl_extension_find(rt->device.id, "cl_arm_printf", &arm_printf));
    if (arm_printf) {
        properties[2] = PRINTF_CALLBACK_ARM;
        properties[3] = (cl_context_properties)(desc->printf_callback ? desc->printf_callback
                                                                      : print_to_stdout);
        properties[4] = desc->printf_buffer_size ? PRINTF_BUFFERSIZE_ARM : 0;
        properties[5] = (cl_context_properties)desc->printf_buffer_size;
        user = desc->printf_user;
    }
    cl_int status;
    rt->context =
        clCreateContext(properties, 1, &rt->device.id, user ? ignore_notice : NULL, user, &status);
    return mcl_error_check(status, "clCreateContext");
}

static cl_int open_context(mcl_runtime *rt, const mcl_runtime_desc *desc) {
    if (!desc->context) {
        MCL_TRY(create_context(rt, desc));
    } else if (desc->printf_callback || desc->printf_buffer_size) {
        return MCL_FAIL(CL_INVALID_VALUE, "printf is set up when a context is created, so an "
                                          "adopted context cannot take a callback or a size");
    } else {
        MCL_TRY_CL(clRetainContext(desc->context));
        rt->context = desc->context;
    }
    return mcl_scope_own_context(rt->scope, rt->context);
}

/* Some drivers crash if the process exits while they still run commands. */
static void drain_and_release(void *queue) {
    clFinish(queue);
    clReleaseCommandQueue(queue);
}

static cl_int open_queue(mcl_runtime *rt, const mcl_runtime_desc *desc) {
    if (desc->queue) {
        MCL_TRY_CL(clRetainCommandQueue(desc->queue));
        rt->queue = desc->queue;
        MCL_TRY(mcl_scope_own_queue(rt->scope, rt->queue));
        return mcl_queue_clock(rt->queue, &rt->clock);
    }
    /* Without timestamps from the kernel driver, Mesa lists profiling and yet refuses it. */
    cl_int status = CL_INVALID_QUEUE_PROPERTIES;
    if (!desc->no_profiling)
        rt->queue =
            clCreateCommandQueue(rt->context, rt->device.id, CL_QUEUE_PROFILING_ENABLE, &status);
    if (status == CL_INVALID_QUEUE_PROPERTIES) {
        rt->clock = MCL_CLOCK_HOST;
        rt->queue = clCreateCommandQueue(rt->context, rt->device.id, 0, &status);
    }
    MCL_TRY(mcl_error_check(status, "clCreateCommandQueue"));
    return mcl_scope_own(rt->scope, rt->queue, drain_and_release);
}

static cl_int take_handles_from_queue(mcl_runtime_desc *desc) {
    cl_context context;
    cl_device_id device;
    MCL_TRY_CL(
        clGetCommandQueueInfo(desc->queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL));
    MCL_TRY_CL(clGetCommandQueueInfo(desc->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL));
    if ((desc->context && desc->context != context) ||
        (desc->device_id && desc->device_id != device))
        return MCL_FAIL(CL_INVALID_VALUE, "the queue belongs to another context or device");
    desc->context = context;
    desc->device_id = device;
    return CL_SUCCESS;
}

static cl_int open_runtime(mcl_runtime *rt, mcl_runtime_desc desc) {
    rt->counters = mcl_scope_alloc(rt->scope, 1, sizeof *rt->counters);
    if (!rt->counters)
        return CL_OUT_OF_HOST_MEMORY;
    if (desc.device && *desc.device && (desc.device_id || desc.queue))
        return MCL_FAIL(CL_INVALID_VALUE, "`device_id` or `queue` fixes the device, so `device` "
                                          "cannot choose one");
    if (desc.no_profiling && desc.queue)
        return MCL_FAIL(CL_INVALID_VALUE, "`no_profiling` cannot change an adopted queue");
    if (desc.queue)
        MCL_TRY(take_handles_from_queue(&desc));
    MCL_TRY(open_device(rt, &desc));
    const char *model = desc.choose_as ? desc.choose_as : mcl_setting("MALICL_CHOOSE_AS");
    if (model && *model)
        MCL_TRY(mcl_device_choose_as(&rt->device, model));
    MCL_TRY(open_context(rt, &desc));
    MCL_TRY(open_queue(rt, &desc));
    return mcl_cache_open(rt, &desc);
}

cl_int mcl_runtime_create(const mcl_runtime_desc *desc, mcl_runtime **rt) {
    MCL_TRY(allocate(NULL, rt));
    const cl_int status = open_runtime(*rt, desc ? *desc : (mcl_runtime_desc){0});
    if (status != CL_SUCCESS) {
        mcl_runtime_destroy(*rt);
        *rt = NULL;
    }
    return status;
}

cl_int mcl_runtime_nest(mcl_runtime *parent, mcl_runtime **rt) {
    mcl_runtime nested = *parent;
    MCL_TRY(allocate(parent->scope, rt));
    nested.scope = (*rt)->scope;
    **rt = nested;
    return CL_SUCCESS;
}

mcl_clock mcl_runtime_clock(const mcl_runtime *rt) {
    return rt->clock;
}

mcl_runtime_totals mcl_runtime_get_totals(const mcl_runtime *rt) {
    return (mcl_runtime_totals){.compile_ms = (double)rt->counters->compile_ns / 1e6,
                                .map_ms = (double)rt->counters->map_ns / 1e6,
                                .programs_compiled = rt->counters->programs_compiled,
                                .programs_from_cache = rt->counters->programs_from_cache};
}

void mcl_runtime_destroy(mcl_runtime *rt) {
    if (rt)
        mcl_scope_destroy(rt->scope);
}
