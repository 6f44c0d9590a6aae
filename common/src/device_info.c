#include "internal.h"

#define QUERY(property, field)                                                                     \
    MCL_TRY_CL(clGetDeviceInfo(info->id, property, sizeof(field), &(field), NULL))

cl_int mcl_device_text(cl_device_id device, cl_device_info property, char **text) {
    size_t size = 0;
    *text = NULL;
    MCL_TRY_CL(clGetDeviceInfo(device, property, 0, NULL, &size));
    char *value = calloc(1, size + 1);
    if (!value)
        return MCL_FAIL_NO_MEMORY();
    const cl_int status = clGetDeviceInfo(device, property, size, value, NULL);
    if (status == CL_SUCCESS)
        *text = value;
    else
        free(value);
    return mcl_error_check(status, "clGetDeviceInfo");
}

static cl_int query_text(cl_device_id device, cl_device_info property, char *field, size_t size) {
    char *text;
    MCL_TRY(mcl_device_text(device, property, &text));
    snprintf(field, size, "%s", text);
    free(text);
    return CL_SUCCESS;
}

static cl_int query_identity(mcl_device_info *info) {
    QUERY(CL_DEVICE_PLATFORM, info->platform);
    QUERY(CL_DEVICE_TYPE, info->type);
    char platform[1024]; /* a driver fails a query that has too little room */
    MCL_TRY_CL(
        clGetPlatformInfo(info->platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL));
    snprintf(info->platform_name, sizeof info->platform_name, "%.*s",
             (int)sizeof info->platform_name - 1, platform);
    MCL_TRY(query_text(info->id, CL_DEVICE_NAME, info->name, sizeof info->name));
    MCL_TRY(query_text(info->id, CL_DEVICE_VENDOR, info->vendor, sizeof info->vendor));
    MCL_TRY(
        query_text(info->id, CL_DEVICE_VERSION, info->device_version, sizeof info->device_version));
    MCL_TRY(
        query_text(info->id, CL_DRIVER_VERSION, info->driver_version, sizeof info->driver_version));

    unsigned major = 1, minor = 0;
    sscanf(info->device_version, "OpenCL %3u.%3u", &major, &minor);
    info->version = MCL_VERSION(major, minor, 0);
    info->mali = mcl_mali_identify(info->name);
    return CL_SUCCESS;
}

static cl_int query_compute(mcl_device_info *info) {
    size_t item_sizes[16] = {1, 1, 1}; /* a device may have more than three dimensions */
    QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, info->compute_units);
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, info->float_vector_width);
    QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, info->max_work_group_size);
    QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes);
    memcpy(info->max_work_item_sizes, item_sizes, sizeof info->max_work_item_sizes);
    MCL_TRY(mcl_extension_find(info->id, "cl_khr_fp16", &info->fp16));
    return mcl_extension_find(info->id, "cl_khr_fp64", &info->fp64);
}

static cl_int query_memory(mcl_device_info *info) {
    cl_bool unified;
    cl_device_local_mem_type local_type;
    cl_ulong max_alloc;
    QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, unified);
    QUERY(CL_DEVICE_LOCAL_MEM_TYPE, local_type);
    QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, info->global_memory_size);
    QUERY(CL_DEVICE_LOCAL_MEM_SIZE, info->local_memory_size);
    QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, max_alloc);
    info->unified_memory = unified;
    info->dedicated_local_memory = local_type == CL_LOCAL;
    /* A 32-bit program can meet a device with more memory than it can address. */
    info->max_buffer_size = max_alloc < PTRDIFF_MAX ? (size_t)max_alloc : PTRDIFF_MAX;
    return CL_SUCCESS;
}

static cl_int query_images(mcl_device_info *info) {
    cl_bool images;
    QUERY(CL_DEVICE_IMAGE_SUPPORT, images);
    info->images = images;
    if (!images)
        return CL_SUCCESS;
    QUERY(CL_DEVICE_IMAGE2D_MAX_WIDTH, info->max_image_width);
    QUERY(CL_DEVICE_IMAGE2D_MAX_HEIGHT, info->max_image_height);

    /* Images over buffers are an extension in OpenCL 1.2, core in 2.x and optional in 3.0,
     * where an alignment of 0 means that they are absent. */
    bool listed;
    MCL_TRY(mcl_extension_find(info->id, "cl_khr_image2d_from_buffer", &listed));
    if (listed || info->version >= MCL_VERSION(2, 0, 0))
        QUERY(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, info->image_pitch_alignment);
    info->image_from_buffer = info->image_pitch_alignment != 0;
    return CL_SUCCESS;
}

cl_int mcl_device_query(cl_device_id device, mcl_device_info *info) {
    *info = (mcl_device_info){.id = device};
    MCL_TRY(query_identity(info));
    MCL_TRY(query_compute(info));
    MCL_TRY(query_memory(info));
    return query_images(info);
}

const mcl_mali_info *mcl_device_model_of(const mcl_device_info *info) {
    return info->choose_as.arch != MCL_MALI_NONE ? &info->choose_as : &info->mali;
}

mcl_device_family mcl_device_family_of(const mcl_device_info *info) {
    const mcl_mali_arch arch = mcl_device_model_of(info)->arch;
    if (arch == MCL_MALI_MIDGARD)
        return MCL_FAMILY_MIDGARD;
    if (arch == MCL_MALI_BIFROST)
        return MCL_FAMILY_BIFROST;
    if (arch != MCL_MALI_NONE)
        return MCL_FAMILY_VALHALL;
    /* Oclgrind claims to be of every type at once. */
    if ((info->type & CL_DEVICE_TYPE_CPU) || !(info->type & CL_DEVICE_TYPE_GPU))
        return MCL_FAMILY_CPU;
    return info->dedicated_local_memory ? MCL_FAMILY_DISCRETE : MCL_FAMILY_VALHALL;
}

const char *mcl_device_family_name(mcl_device_family family) {
    static const char *const names[MCL_FAMILY_COUNT] = {"midgard", "bifrost", "valhall", "discrete",
                                                        "cpu"};
    return (size_t)family < MCL_COUNT(names) ? names[family] : "unknown";
}

const char *mcl_device_describe(const mcl_device_info *info, char *text, size_t size) {
    if (info->mali.model[0])
        snprintf(text, size, "%s (Mali-%s, %s)", info->name, info->mali.model,
                 mcl_mali_arch_name(info->mali.arch));
    else if (info->type & CL_DEVICE_TYPE_GPU)
        snprintf(text, size, "%s (GPU)", info->name);
    else if (info->type & CL_DEVICE_TYPE_CPU)
        snprintf(text, size, "%s (a CPU, not a GPU)", info->name);
    else
        snprintf(text, size, "%s (accelerator)", info->name);
    const size_t used = size ? strlen(text) : 0;
    if (info->choose_as.arch != MCL_MALI_NONE)
        snprintf(text + used, size - used, ", choosing as a Mali-%s", info->choose_as.model);
    return text;
}
