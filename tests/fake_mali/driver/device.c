/* The device's answers. */
#include "driver.h"

struct _cl_device_id the_device = {&dispatch_table};

typedef struct number_row {
    cl_device_info name;
    size_t size;
    cl_ulong value;
} number_row;

#define UINT(name, value)                                                                          \
    { CL_DEVICE_##name, sizeof(cl_uint), value }
#define SIZE(name, value)                                                                          \
    { CL_DEVICE_##name, sizeof(size_t), value }
#define LONG(name, value)                                                                          \
    { CL_DEVICE_##name, sizeof(cl_ulong), value }
#define WIDTH(type, value)                                                                         \
    UINT(NATIVE_VECTOR_WIDTH_##type, value), UINT(PREFERRED_VECTOR_WIDTH_##type, value)

static cl_int reply_number(cl_device_info name, size_t size, void *value, size_t *size_ret) {
    const profile *device = current_profile();
    const bool fp64 = has_extension("cl_khr_fp64");
    const cl_ulong ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
    const number_row rows[] = {
        LONG(TYPE, CL_DEVICE_TYPE_GPU),
        UINT(VENDOR_ID, ARM_OR_MESA(0x13B5, 0)),
        UINT(MAX_COMPUTE_UNITS, device->compute_units),
        UINT(MAX_CLOCK_FREQUENCY, ARM_OR_MESA(5, 800)),
        UINT(MAX_WORK_ITEM_DIMENSIONS, 3),
        SIZE(MAX_WORK_GROUP_SIZE, device->max_group),
        WIDTH(CHAR, ARM_OR_MESA(16, 1)),
        WIDTH(SHORT, ARM_OR_MESA(8, 1)),
        WIDTH(INT, ARM_OR_MESA(4, 1)),
        WIDTH(LONG, ARM_OR_MESA(2, 1)),
        WIDTH(FLOAT, ARM_OR_MESA(4, 1)),
        WIDTH(DOUBLE, fp64 ? 2 : 0),
        WIDTH(HALF, 0),
        LONG(SINGLE_FP_CONFIG, ARM_OR_MESA(ieee, CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST)),
        LONG(DOUBLE_FP_CONFIG, fp64 ? ieee : 0),
        UINT(ADDRESS_BITS, 8 * sizeof(void *)),
        UINT(ENDIAN_LITTLE, CL_TRUE),
        UINT(AVAILABLE, !starts_with_fault("unavailable")),
        UINT(COMPILER_AVAILABLE, !starts_with_fault("no_compiler")),
        UINT(LINKER_AVAILABLE, CL_FALSE),
        UINT(ERROR_CORRECTION_SUPPORT, CL_FALSE),
        UINT(HOST_UNIFIED_MEMORY, !STATE.discrete),
        LONG(GLOBAL_MEM_SIZE, (cl_ulong)MAX_ALLOCATION * 4),
        LONG(MAX_MEM_ALLOC_SIZE, MAX_ALLOCATION),
        UINT(MEM_BASE_ADDR_ALIGN, BASE_ALIGNMENT * 8),
        UINT(GLOBAL_MEM_CACHE_TYPE, ARM_OR_MESA(CL_READ_WRITE_CACHE, CL_NONE)),
        UINT(GLOBAL_MEM_CACHELINE_SIZE, ARM_OR_MESA(64, 0)),
        LONG(GLOBAL_MEM_CACHE_SIZE, ARM_OR_MESA(262144, 0)),
        UINT(LOCAL_MEM_TYPE, STATE.discrete ? CL_LOCAL : CL_GLOBAL),
        LONG(LOCAL_MEM_SIZE, LOCAL_MEMORY),
        LONG(MAX_CONSTANT_BUFFER_SIZE, ARM_OR_MESA(65536, 1 << 26)),
        UINT(MAX_CONSTANT_ARGS, ARM_OR_MESA(8, 16)),
        SIZE(MAX_PARAMETER_SIZE, ARM_OR_MESA(1024, 4096)),
        UINT(IMAGE_SUPPORT, !STATE.no_images),
        SIZE(IMAGE2D_MAX_WIDTH, MAX_IMAGE_SIDE),
        SIZE(IMAGE2D_MAX_HEIGHT, MAX_IMAGE_SIDE),
        UINT(IMAGE_PITCH_ALIGNMENT, device->pitch_alignment),
        UINT(IMAGE_BASE_ADDRESS_ALIGNMENT, device->pitch_alignment ? 32 : 0),
        UINT(MAX_READ_IMAGE_ARGS, 128),
        UINT(MAX_WRITE_IMAGE_ARGS, ARM_OR_MESA(8, 64)),
        UINT(MAX_SAMPLERS, ARM_OR_MESA(16, 32)),
        SIZE(PROFILING_TIMER_RESOLUTION, ARM_OR_MESA(1000, 0)),
        SIZE(PRINTF_BUFFER_SIZE, 1 << 20),
        LONG(EXECUTION_CAPABILITIES, CL_EXEC_KERNEL),
        LONG(QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
        UINT(PARTITION_MAX_SUB_DEVICES, 0),
        UINT(REFERENCE_COUNT, 1),
    };
    for (size_t i = 0; i < MCL_COUNT(rows); i++)
        if (rows[i].name == name)
            REPLY_BYTES(&rows[i].value, rows[i].size); /* little-endian, as every Mali's host is */
    return CL_INVALID_VALUE;
}

static cl_int reply_extension_versions(size_t size, void *value, size_t *size_ret) {
    cl_name_version list[64] = {0};
    size_t count = 0;
    int length;
    for (const char *rest = current_extensions();
         count < MCL_COUNT(list) && sscanf(rest, "%63s%n", list[count].name, &length) == 1;
         rest += length, count++)
        list[count].version = strcmp(list[count].name, "cl_arm_import_memory") == 0
                                  ? import_version()
                                  : MCL_VERSION(1, 0, 0);
    REPLY_BYTES(list, count * sizeof *list);
}

/* Queries that an older driver does not know. */
static cl_int reply_optional(cl_device_info name, size_t size, void *value, size_t *size_ret) {
    const cl_uint version = current_profile()->version;
    switch (name) {
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        REQUIRE(has_extension("cl_khr_extended_versioning"), CL_INVALID_VALUE);
        return reply_extension_versions(size, value, size_ret);
    case CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM:
        REQUIRE(has_extension("cl_arm_scheduling_controls"), CL_INVALID_VALUE);
        REPLY(cl_bitfield, CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM |
                               CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM);
    case 0x1075: /* CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR */ {
        const cl_bool accelerated[6] = {!STATE.emulates_dot};
        REQUIRE(has_extension("cl_khr_integer_dot_product"), CL_INVALID_VALUE);
        REPLY_BYTES(accelerated, sizeof accelerated);
    }
    case CL_DEVICE_SVM_CAPABILITIES:
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
        REQUIRE(version >= MCL_VERSION(2, 0, 0), CL_INVALID_VALUE);
        REPLY(cl_bitfield, 0);
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
        REQUIRE(version >= MCL_VERSION(2, 0, 0), CL_INVALID_VALUE);
        REPLY(cl_uint, 0);
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
        REQUIRE(version >= MCL_VERSION(3, 0, 0), CL_INVALID_VALUE);
        REPLY(cl_bitfield, 0);
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
        REQUIRE(version >= MCL_VERSION(3, 0, 0), CL_INVALID_VALUE);
        REPLY(cl_bool, CL_FALSE);
    default:
        return reply_number(name, size, value, size_ret);
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *size_ret) {
    ENTER();
    REQUIRE(device == &the_device, CL_INVALID_DEVICE);
    REQUIRE(!starts_with_fault("no_access"), CL_OUT_OF_HOST_MEMORY);
    const profile *is = current_profile();
    const size_t item_sizes[] = {is->max_group, is->max_group, is->max_group};
    switch (name) {
    case CL_DEVICE_NAME:
        REPLY_TEXT(STATE.device_name ? STATE.device_name : is->name);
    case CL_DEVICE_VERSION:
        REPLY_TEXT(STATE.device_version ? STATE.device_version : is->device_version);
    case CL_DRIVER_VERSION:
        REPLY_TEXT(STATE.driver_version ? STATE.driver_version : is->driver_version);
    case CL_DEVICE_VENDOR:
        REPLY_TEXT(is->mesa ? "Arm" : "ARM");
    case CL_DEVICE_PROFILE:
        REPLY_TEXT("FULL_PROFILE");
    case CL_DEVICE_OPENCL_C_VERSION:
        REPLY_TEXT(CL_VERSION_MAJOR(is->version) == 2 ? "OpenCL C 2.0 " : "OpenCL C 1.2 ");
    case CL_DEVICE_EXTENSIONS:
        REPLY_TEXT(current_extensions());
    case CL_DEVICE_BUILT_IN_KERNELS:
        REPLY_TEXT("");
    case CL_DEVICE_PLATFORM:
        REPLY(cl_platform_id, &the_platform);
    case CL_DEVICE_PARENT_DEVICE:
        REPLY(cl_device_id, NULL);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        REPLY_BYTES(item_sizes, sizeof item_sizes);
    default:
        return reply_optional(name, size, value, size_ret);
    }
}

cl_int clRetainDevice(cl_device_id device) {
    return device == &the_device ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device) {
    return clRetainDevice(device);
}
