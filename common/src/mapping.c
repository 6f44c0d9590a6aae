#include "internal.h"

#define QUERY_IMAGE(property, field)                                                               \
    MCL_TRY_CL(clGetImageInfo(record->mem, property, sizeof(field), &(field), NULL))

/* What the scope needs to undo a map that the caller left open. It holds a reference to `mem`. */
typedef struct map_record {
    cl_command_queue queue;
    cl_mem mem;
    void *data;
} map_record;

static cl_int unmap(map_record *record) {
    if (record->data)
        MCL_TRY_CL(
            clEnqueueUnmapMemObject(record->queue, record->mem, record->data, 0, NULL, NULL));
    record->data = NULL;
    return CL_SUCCESS;
}

static void release_record(void *object) {
    map_record *record = object;
    unmap(record);
    clReleaseMemObject(record->mem);
    free(record);
}

static cl_int map_buffer(map_record *record, cl_map_flags flags, mcl_mapping *mapping) {
    size_t size;
    cl_int status;
    MCL_TRY_CL(clGetMemObjectInfo(record->mem, CL_MEM_SIZE, sizeof size, &size, NULL));
    record->data = clEnqueueMapBuffer(record->queue, record->mem, CL_TRUE, flags, 0, size, 0, NULL,
                                      NULL, &status);
    MCL_TRY(mcl_error_check(status, "clEnqueueMapBuffer"));
    *mapping = (mcl_mapping){.size = size, .width = size, .height = 1, .row_pitch = size};
    return CL_SUCCESS;
}

static cl_int map_image(map_record *record, cl_map_flags flags, mcl_mapping *mapping) {
    size_t origin[3] = {0, 0, 0}, region[3] = {1, 1, 1}, pixel_size, pitch;
    cl_int status;
    QUERY_IMAGE(CL_IMAGE_WIDTH, region[0]);
    QUERY_IMAGE(CL_IMAGE_HEIGHT, region[1]);
    QUERY_IMAGE(CL_IMAGE_ELEMENT_SIZE, pixel_size);
    /* Only the pitch that the map returns is right: CL_IMAGE_ROW_PITCH can differ from it. */
    record->data = clEnqueueMapImage(record->queue, record->mem, CL_TRUE, flags, origin, region,
                                     &pitch, NULL, 0, NULL, NULL, &status);
    MCL_TRY(mcl_error_check(status, "clEnqueueMapImage"));
    *mapping = (mcl_mapping){.size = (region[1] - 1) * pitch + region[0] * pixel_size,
                             .width = region[0],
                             .height = region[1],
                             .row_pitch = pitch};
    return CL_SUCCESS;
}

cl_int mcl_map(mcl_runtime *rt, cl_mem mem, cl_map_flags flags, mcl_mapping *mapping) {
    cl_mem_object_type type;
    *mapping = (mcl_mapping){0};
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
    const cl_int status = type == CL_MEM_OBJECT_BUFFER ? map_buffer(record, flags, mapping)
                                                       : map_image(record, flags, mapping);
    if (status != CL_SUCCESS) {
        mcl_scope_release(rt->scope, record);
        if (status == CL_INVALID_OPERATION)
            mcl_error_set("%s; device_only memory cannot be mapped, nor can an import before "
                          "cl_arm_import_memory 1.1.0",
                          mcl_error_message());
        return status;
    }
    mcl_count_time(&rt->counters->map_ns, start);
    mapping->data = record->data;
    mapping->record = record;
    return CL_SUCCESS;
}

cl_int mcl_unmap(mcl_runtime *rt, mcl_mapping *mapping) {
    map_record *record = mapping->record;
    if (!mcl_scope_disown(rt->scope, record))
        return MCL_FAIL(CL_INVALID_VALUE, "the mapping is not open, or is another runtime's");
    *mapping = (mcl_mapping){0};
    const double start = mcl_clock_ms();
    const cl_int status = unmap(record);
    mcl_count_time(&rt->counters->map_ns, start);
    release_record(record);
    return status;
}
