#include "profiling.h"

#include "objects.h"

/* `asked` is the program's property list, of `count` entries with its end mark. */
static cl_command_queue add_queue(cl_command_queue queue, bool hidden,
                                  const cl_queue_properties *asked, size_t count) {
    queue_state *state = queue ? queue_add(queue) : NULL;
    if (state && hidden) {
        state->profiling_hidden = true;
        state->property_count = count;
        for (size_t i = 0; i < count; i++)
            state->properties[i] = asked[i];
    }
    return queue;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error) {
    cl_command_queue queue = NULL;
    if (!(properties & CL_QUEUE_PROFILING_ENABLE))
        queue = layer_next.clCreateCommandQueue(context, device,
                                                properties | CL_QUEUE_PROFILING_ENABLE, error);
    if (queue)
        return add_queue(queue, true, NULL, 0);
    return add_queue(layer_next.clCreateCommandQueue(context, device, properties, error), false,
                     NULL, 0);
}

/* Copies the list with profiling added. False if it is on already, or is best left alone. */
static bool add_profiling(const cl_queue_properties *asked, cl_queue_properties *list,
                          size_t *count) {
    size_t end = 0, bits = SIZE_MAX;
    for (; asked && asked[end]; end += 2) {
        if (end + 5 > QUEUE_MAX_PROPERTIES)
            return false;
        list[end] = asked[end];
        list[end + 1] = asked[end + 1];
        if (asked[end] == CL_QUEUE_PROPERTIES)
            bits = end + 1;
    }
    *count = asked ? end + 1 : 0;
    if (bits == SIZE_MAX) {
        list[end] = CL_QUEUE_PROPERTIES;
        bits = end + 1;
    }
    if (list[bits] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE))
        return false;
    list[bits] |= CL_QUEUE_PROFILING_ENABLE;
    return true;
}

typedef cl_command_queue (*create_fn)(cl_context, cl_device_id, const cl_queue_properties *,
                                      cl_int *);

static cl_command_queue create_with(create_fn create, cl_context context, cl_device_id device,
                                    const cl_queue_properties *asked, cl_int *error) {
    cl_queue_properties list[QUEUE_MAX_PROPERTIES] = {0};
    size_t count = 0;
    cl_command_queue queue = NULL;
    if (add_profiling(asked, list, &count))
        queue = create(context, device, list, error);
    if (queue)
        return add_queue(queue, true, asked, count);
    return add_queue(create(context, device, asked, error), false, NULL, 0);
}

static cl_command_queue create_queue_with_list(cl_context context, cl_device_id device,
                                               const cl_queue_properties *asked, cl_int *error) {
    return create_with(layer_next.clCreateCommandQueueWithProperties, context, device, asked,
                       error);
}

static cl_command_queue create_queue_by_extension(cl_context context, cl_device_id device,
                                                  const cl_queue_properties *asked, cl_int *error) {
    return create_with(layer_next_extensions.clCreateCommandQueueWithPropertiesKHR, context, device,
                       asked, error);
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                             void *value, size_t *size_ret) {
    const queue_state *state = queue_find(queue);
    const bool hidden = state && state->profiling_hidden;
    if (hidden && name == CL_QUEUE_PROPERTIES_ARRAY) {
        size_t size; /* a driver before OpenCL 3.0 refuses the query */
        const cl_int status = layer_next.clGetCommandQueueInfo(queue, name, 0, NULL, &size);
        size = state->property_count * sizeof state->properties[0];
        if (status != CL_SUCCESS || (value && capacity < size))
            return status != CL_SUCCESS ? status : CL_INVALID_VALUE;
        if (value)
            memcpy(value, state->properties, size);
        if (size_ret)
            *size_ret = size;
        return CL_SUCCESS;
    }
    const cl_int status = layer_next.clGetCommandQueueInfo(queue, name, capacity, value, size_ret);
    if (hidden && name == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value)
        *(cl_command_queue_properties *)value &= ~(cl_bitfield)CL_QUEUE_PROFILING_ENABLE;
    return status;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t capacity,
                                 void *value, size_t *size_ret) {
    cl_command_queue queue = NULL;
    layer_next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL);
    const queue_state *state = queue_find(queue);
    if (state && state->profiling_hidden)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return layer_next.clGetEventProfilingInfo(event, name, capacity, value, size_ret);
}

void profiling_install(cl_icd_dispatch *table, layer_extensions *extensions) {
    extensions->clCreateCommandQueueWithPropertiesKHR = create_queue_by_extension;
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with_list;
    table->clGetCommandQueueInfo = get_queue_info;
    table->clGetEventProfilingInfo = get_profiling_info;
}
