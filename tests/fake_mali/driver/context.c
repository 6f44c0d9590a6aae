/* Contexts and queues. */
#include "driver.h"

typedef void(CL_CALLBACK *notify_callback)(const char *, const void *, size_t, void *);

static cl_int read_properties(const cl_context_properties *list, struct _cl_context *shape) {
    size_t count = 0;
    for (; list && list[count]; count += 2) {
        const bool arm_printf = has_extension("cl_arm_printf");
        REQUIRE(count + 2 < MCL_COUNT(shape->properties), CL_INVALID_PROPERTY);
        if (list[count] == CL_PRINTF_CALLBACK_ARM && arm_printf)
            memcpy(&shape->print, &list[count + 1], sizeof shape->print);
        else if (list[count] == CL_PRINTF_BUFFERSIZE_ARM && arm_printf)
            STATE.printf_buffer_size = (size_t)list[count + 1];
        else
            REQUIRE(list[count] == CL_CONTEXT_PLATFORM, CL_INVALID_PROPERTY);
    }
    if (list) {
        shape->property_count = count + 1;
        memcpy(shape->properties, list, shape->property_count * sizeof *list);
    }
    return CL_SUCCESS;
}

static cl_int create_context(const cl_context_properties *properties, cl_int device_status,
                             notify_callback notify, void *user, void **made) {
    struct _cl_context shape = {.user = user};
    TRY(device_status);
    REQUIRE(!starts_with_fault("no_access"), CL_OUT_OF_HOST_MEMORY);
    TRY(read_properties(properties, &shape));
    REQUIRE(notify || !user, CL_INVALID_VALUE);
    if (starts_with_fault("crash"))
        abort();
    backend_load();
    cl_context context = *made = object_create(KIND_CONTEXT, NULL, NULL, NULL);
    shape.base = context->base;
    *context = shape;
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, notify_callback notify, void *user,
                           cl_int *errcode) {
    const bool ours = num_devices == 1 && devices && devices[0] == &the_device;
    CREATE(errcode,
           create_context(properties, ours ? CL_SUCCESS : CL_INVALID_DEVICE, notify, user, &made));
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   notify_callback notify, void *user, cl_int *errcode) {
    cl_uint count;
    CREATE(errcode, create_context(properties, clGetDeviceIDs(&the_platform, type, 0, NULL, &count),
                                   notify, user, &made));
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value,
                        size_t *size_ret) {
    ENTER();
    TRY(check(context, KIND_CONTEXT));
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        REPLY(cl_uint, reference_count(context));
    case CL_CONTEXT_NUM_DEVICES:
        REPLY(cl_uint, 1);
    case CL_CONTEXT_DEVICES:
        REPLY(cl_device_id, &the_device);
    case CL_CONTEXT_PROPERTIES:
        REPLY_BYTES(context->properties, context->property_count * sizeof *context->properties);
    default:
        return CL_INVALID_VALUE;
    }
}

static void destroy_queue(void *self) {
    if (backend.cl)
        backend.cl->clReleaseCommandQueue(((object *)self)->real);
}

static cl_int create_queue(cl_context context, cl_device_id device,
                           cl_command_queue_properties properties, void **made) {
    TRY(check(context, KIND_CONTEXT));
    REQUIRE(device == &the_device, CL_INVALID_DEVICE);
    REQUIRE(!(properties & CL_QUEUE_ON_DEVICE), CL_INVALID_QUEUE_PROPERTIES);
    const bool timestamps = !STATE.no_profiling && !current_profile()->mesa;
    REQUIRE(timestamps || !(properties & CL_QUEUE_PROFILING_ENABLE), CL_INVALID_QUEUE_PROPERTIES);
    cl_int status = CL_SUCCESS;
    cl_command_queue real =
        backend.cl
            ? backend.cl->clCreateCommandQueue(backend.context, backend.device, properties, &status)
            : NULL;
    TRY(status);
    cl_command_queue queue = *made = object_create(KIND_QUEUE, context, real, destroy_queue);
    queue->properties = properties;
    return CL_SUCCESS;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode) {
    CREATE(errcode, create_queue(context, device, properties, &made));
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode) {
    cl_command_queue_properties bits = 0;
    for (; properties && *properties; properties += 2)
        if (properties[0] == CL_QUEUE_PROPERTIES)
            bits = properties[1];
    CREATE_SINCE(2, 0, errcode, create_queue(context, device, bits, &made));
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size,
                             void *value, size_t *size_ret) {
    ENTER();
    TRY(check(queue, KIND_QUEUE));
    switch (name) {
    case CL_QUEUE_CONTEXT:
        REPLY(cl_context, context_of(queue));
    case CL_QUEUE_DEVICE:
        REPLY(cl_device_id, &the_device);
    case CL_QUEUE_REFERENCE_COUNT:
        REPLY(cl_uint, reference_count(queue));
    case CL_QUEUE_PROPERTIES:
        REPLY(cl_command_queue_properties, queue->properties);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clFlush(cl_command_queue queue) {
    ENTER();
    TRY(check(queue, KIND_QUEUE));
    COUNT(flushes, 1);
    return backend.cl ? backend.cl->clFlush(queue->base.real) : CL_SUCCESS;
}

/* The chosen failure comes after the wait, as when a job faults: nothing is left running. */
cl_int clFinish(cl_command_queue queue) {
    TRY(check(queue, KIND_QUEUE));
    if (backend.cl)
        TRY(backend.cl->clFinish(queue->base.real));
    return enter(__func__, 0);
}
