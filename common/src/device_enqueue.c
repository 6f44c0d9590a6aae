#include "internal.h"

/* An OpenCL 1.2 library lacks this function. Being weak, it is then NULL, and not a link error. */
#pragma weak clCreateCommandQueueWithProperties

#define QUERY(property, field)                                                                     \
    MCL_TRY_CL(clGetDeviceInfo(device->id, property, sizeof(field), &(field), NULL))

/* Every OpenCL 2.x device should have it; in 3.0 it is optional. */
static bool advertises_enqueue(const mcl_device_info *device) {
    if (device->version < MCL_VERSION(3, 0, 0))
        return device->version >= MCL_VERSION(2, 0, 0);
    cl_bitfield capabilities = 0; /* PoCL fills only half of it */
    clGetDeviceInfo(device->id, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, sizeof capabilities,
                    &capabilities, NULL);
    return (capabilities & CL_DEVICE_QUEUE_SUPPORTED) != 0;
}

cl_int mcl_device_enqueue_query(const mcl_device_info *device, mcl_device_enqueue_info *info) {
    *info = (mcl_device_enqueue_info){0};
    if (!advertises_enqueue(device) ||
        clGetDeviceInfo(device->id, CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof info->max_queues,
                        &info->max_queues, NULL) != CL_SUCCESS ||
        info->max_queues == 0)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "%s (OpenCL %u.%u) has no device-side enqueue",
                        device->name, CL_VERSION_MAJOR(device->version),
                        CL_VERSION_MINOR(device->version));
    if (!clCreateCommandQueueWithProperties)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED,
                        "device-side enqueue needs an OpenCL library of version 2.0 or later");
    QUERY(CL_DEVICE_MAX_ON_DEVICE_EVENTS, info->max_events);
    QUERY(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, info->preferred_queue_size);
    QUERY(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, info->max_queue_size);
    /* Without the option, compilers take OpenCL C 1.2. A 3.0 device need not accept CL2.0. */
    info->options = device->version >= MCL_VERSION(3, 0, 0) ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
    return CL_SUCCESS;
}

/* A context that has a default queue gives that one again, whatever is asked for. */
static cl_int check_default(cl_command_queue queue, const mcl_device_queue_desc *wanted) {
    cl_command_queue_properties flags;
    cl_uint size;
    MCL_TRY(mcl_queue_properties(queue, &flags));
    MCL_TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_SIZE, sizeof size, &size, NULL));
    if (size < wanted->size || (wanted->profiling && !(flags & CL_QUEUE_PROFILING_ENABLE)))
        return MCL_FAIL(CL_INVALID_VALUE, "the context has a default queue already, which is "
                                          "smaller or has no profiling");
    return CL_SUCCESS;
}

cl_int mcl_device_queue_create(mcl_runtime *rt, const mcl_device_queue_desc *desc,
                               cl_command_queue *queue) {
    const mcl_device_queue_desc wanted = desc ? *desc : (mcl_device_queue_desc){0};
    mcl_device_enqueue_info info;
    if (queue)
        *queue = NULL;
    MCL_TRY(mcl_device_enqueue_query(&rt->device, &info));
    if (wanted.size > info.max_queue_size)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "a queue of %zu bytes is past CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, %u",
                        wanted.size, info.max_queue_size);

    cl_command_queue_properties flags = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if (!wanted.secondary)
        flags |= CL_QUEUE_ON_DEVICE_DEFAULT;
    if (wanted.profiling)
        flags |= CL_QUEUE_PROFILING_ENABLE;
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, CL_QUEUE_SIZE,
                                              wanted.size ? wanted.size : info.preferred_queue_size,
                                              0};
    cl_int status;
    cl_command_queue created =
        clCreateCommandQueueWithProperties(rt->context, rt->device.id, properties, &status);
    MCL_TRY(mcl_error_check(status, "clCreateCommandQueueWithProperties"));
    MCL_TRY(mcl_scope_own_queue(rt->scope, created));
    if (!wanted.secondary && (wanted.size || wanted.profiling))
        MCL_TRY(check_default(created, &wanted));
    if (queue)
        *queue = created;
    return CL_SUCCESS;
}
