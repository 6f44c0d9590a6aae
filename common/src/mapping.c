#include "hazard.h"

#define QUERY_IMAGE(property, field)                                                               \
    MCL_TRY_CL(clGetImageInfo(record->mem, property, sizeof(field), &(field), NULL))

/* What the scope needs to undo a map that the caller left open. It holds a reference to `mem`. */
typedef struct map_record {
    cl_command_queue queue;
    cl_mem mem;
    void *data;
    cl_event mapped; /* NULL if the map blocked */
    bool out_of_order;
    mcl_mapped_mark held;
} map_record;

typedef struct map_request {
    cl_map_flags flags;
    cl_bool blocking;
    mcl_map_desc events;
} map_request;

/* OpenCL refuses a list that comes with a count of 0. */
static mcl_map_desc events_of(const mcl_map_desc *desc) {
    mcl_map_desc events = desc ? *desc : (mcl_map_desc){0};
    events.wait_list = events.wait_count ? events.wait_list : NULL;
    return events;
}

static cl_int unmap(map_record *record, const mcl_map_desc *events) {
    if (!record->data)
        return CL_SUCCESS;
    /* On an out-of-order queue, the unmap could otherwise overtake a map that has not ended. */
    if (record->out_of_order && mcl_event_status(record->mapped) > CL_COMPLETE)
        MCL_TRY_CL(clEnqueueBarrierWithWaitList(record->queue, 1, &record->mapped, NULL));
    MCL_TRY_CL(clEnqueueUnmapMemObject(record->queue, record->mem, record->data, events->wait_count,
                                       events->wait_list, events->event));
    record->data = NULL;
    return CL_SUCCESS;
}

static void release_record(void *object) {
    map_record *record = object;
    unmap(record, &(mcl_map_desc){0});
    mcl_mark_remove(&record->held.mark);
    if (record->mapped)
        clReleaseEvent(record->mapped);
    clReleaseMemObject(record->mem);
    free(record);
}

static cl_int map_buffer(map_record *record, const map_request *request, mcl_mapping *mapping) {
    size_t size;
    cl_int status;
    MCL_TRY_CL(clGetMemObjectInfo(record->mem, CL_MEM_SIZE, sizeof size, &size, NULL));
    record->data =
        clEnqueueMapBuffer(record->queue, record->mem, request->blocking, request->flags, 0, size,
                           request->events.wait_count, request->events.wait_list,
                           request->blocking ? NULL : &record->mapped, &status);
    MCL_TRY(mcl_error_check(status, "clEnqueueMapBuffer"));
    *mapping = (mcl_mapping){.size = size, .width = size, .height = 1, .row_pitch = size};
    return CL_SUCCESS;
}

static cl_int map_image(map_record *record, const map_request *request, mcl_mapping *mapping) {
    size_t origin[3] = {0, 0, 0}, region[3] = {1, 1, 1}, pixel_size, pitch;
    cl_int status;
    QUERY_IMAGE(CL_IMAGE_WIDTH, region[0]);
    QUERY_IMAGE(CL_IMAGE_HEIGHT, region[1]);
    QUERY_IMAGE(CL_IMAGE_ELEMENT_SIZE, pixel_size);
    /* Only the pitch that the map returns is right: CL_IMAGE_ROW_PITCH can differ from it. */
    record->data = clEnqueueMapImage(record->queue, record->mem, request->blocking, request->flags,
                                     origin, region, &pitch, NULL, request->events.wait_count,
                                     request->events.wait_list,
                                     request->blocking ? NULL : &record->mapped, &status);
    MCL_TRY(mcl_error_check(status, "clEnqueueMapImage"));
    *mapping = (mcl_mapping){.size = (region[1] - 1) * pitch + region[0] * pixel_size,
                             .width = region[0],
                             .height = region[1],
                             .row_pitch = pitch};
    return CL_SUCCESS;
}

static cl_int enqueue_map(map_record *record, cl_mem_object_type type, const map_request *request,
                          mcl_mapping *mapping) {
    cl_command_queue_properties properties = 0;
    MCL_TRY(mcl_mark_mapped(&record->held, record->queue, record->mem, request->flags));
    if (!request->blocking)
        MCL_TRY(mcl_queue_properties(record->queue, &properties));
    record->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    const cl_int status = type == CL_MEM_OBJECT_BUFFER ? map_buffer(record, request, mapping)
                                                       : map_image(record, request, mapping);
    if (status == CL_INVALID_OPERATION)
        mcl_error_set("%s; device_only memory cannot be mapped, nor can an import before "
                      "cl_arm_import_memory 1.1.0",
                      mcl_error_message());
    if (status != CL_SUCCESS || request->blocking)
        return status;
    /* Without this, a driver may hold back the commands until somebody waits for them. */
    MCL_TRY_CL(clFlush(record->queue));
    if (request->events.event) {
        MCL_TRY_CL(clRetainEvent(record->mapped));
        *request->events.event = record->mapped;
    }
    return CL_SUCCESS;
}

static cl_int map(mcl_runtime *rt, cl_mem mem, const map_request *request, mcl_mapping *mapping) {
    cl_mem_object_type type;
    *mapping = (mcl_mapping){0};
    MCL_TRY(
        mcl_wait_list_check_on(rt->queue, request->events.wait_list, request->events.wait_count));
    MCL_TRY_CL(clGetMemObjectInfo(mem, CL_MEM_TYPE, sizeof type, &type, NULL));
    if (type != CL_MEM_OBJECT_BUFFER && type != CL_MEM_OBJECT_IMAGE2D)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "only a buffer or a 2D image can be mapped");

    MCL_TRY_CL(clRetainMemObject(mem));
    map_record *record = malloc(sizeof *record);
    if (!record) {
        clReleaseMemObject(mem);
        return MCL_FAIL_NO_MEMORY();
    }
    *record = (map_record){.queue = rt->queue, .mem = mem};
    MCL_TRY(mcl_scope_own(rt->scope, record, release_record));

    const double start = mcl_clock_ms();
    const cl_int status = enqueue_map(record, type, request, mapping);
    if (status != CL_SUCCESS) {
        *mapping = (mcl_mapping){0};
        mcl_scope_release(rt->scope, record);
        return status;
    }
    mcl_count_time(&rt->counters->map_ns, start);
    record->held.begun = request->blocking;
    mapping->data = record->data;
    mapping->record = record;
    return CL_SUCCESS;
}

cl_int mcl_map(mcl_runtime *rt, cl_mem mem, cl_map_flags flags, mcl_mapping *mapping) {
    return map(rt, mem, &(map_request){.flags = flags, .blocking = CL_TRUE}, mapping);
}

cl_int mcl_map_async(mcl_runtime *rt, cl_mem mem, cl_map_flags flags, const mcl_map_desc *desc,
                     mcl_mapping *mapping) {
    return map(rt, mem, &(map_request){.flags = flags, .events = events_of(desc)}, mapping);
}

static cl_int not_open(void) {
    return MCL_FAIL(CL_INVALID_VALUE, "the mapping is not open, or is another runtime's");
}

cl_int mcl_map_wait(mcl_runtime *rt, const mcl_mapping *mapping) {
    map_record *record = mapping->record;
    if (!mcl_scope_owns(rt->scope, record))
        return not_open();
    if (!record->mapped)
        return CL_SUCCESS;
    const double start = mcl_clock_ms();
    const cl_int status = clWaitForEvents(1, &record->mapped);
    record->held.begun = status == CL_SUCCESS;
    mcl_count_time(&rt->counters->map_ns, start);
    return mcl_error_check(status, "clWaitForEvents");
}

bool mcl_map_ready(const mcl_mapping *mapping) {
    const map_record *record = mapping->record;
    return !record || !record->mapped || mcl_event_status(record->mapped) <= CL_COMPLETE;
}

cl_int mcl_unmap_async(mcl_runtime *rt, const mcl_map_desc *desc, mcl_mapping *mapping) {
    const mcl_map_desc events = events_of(desc);
    map_record *record = mapping->record;
    MCL_TRY(mcl_wait_list_check_on(rt->queue, events.wait_list, events.wait_count));
    if (!mcl_scope_disown(rt->scope, record))
        return not_open();
    *mapping = (mcl_mapping){0};
    const double start = mcl_clock_ms();
    cl_int status = unmap(record, &events);
    if (status == CL_SUCCESS && events.event) {
        status = mcl_error_check(clFlush(record->queue), "clFlush");
        if (status != CL_SUCCESS)
            clReleaseEvent(*events.event);
    }
    mcl_count_time(&rt->counters->map_ns, start);
    release_record(record);
    return status;
}

cl_int mcl_unmap(mcl_runtime *rt, mcl_mapping *mapping) {
    return mcl_unmap_async(rt, NULL, mapping);
}
