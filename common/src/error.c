#include "internal.h"

#include <stdarg.h>

typedef struct error_row {
    cl_int status;
    const char *name;
    const char *cause; /* the likely one, where the name does not say it */
} error_row;

#define ROW(status, cause)                                                                         \
    { status, #status, cause }

static const error_row errors[] = {
    ROW(CL_SUCCESS, NULL),
    ROW(CL_DEVICE_NOT_FOUND, "no device of that type"),
    ROW(CL_DEVICE_NOT_AVAILABLE, "another process may hold the device"),
    ROW(CL_COMPILER_NOT_AVAILABLE, "this driver takes only binaries"),
    ROW(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device is out of memory"),
    ROW(CL_OUT_OF_RESOURCES, "a work-group too large for the kernel's registers, a kernel that "
                             "faulted or timed out, or no device memory"),
    ROW(CL_OUT_OF_HOST_MEMORY, "no host memory; on Mali also no access to /dev/mali0"),
    ROW(CL_PROFILING_INFO_NOT_AVAILABLE, "the queue has profiling off, or this is a user event"),
    ROW(CL_MEM_COPY_OVERLAP, NULL),
    ROW(CL_IMAGE_FORMAT_MISMATCH, NULL),
    ROW(CL_IMAGE_FORMAT_NOT_SUPPORTED, NULL),
    ROW(CL_BUILD_PROGRAM_FAILURE, "the compiler rejected the source"),
    ROW(CL_MAP_FAILURE, NULL),
    ROW(CL_MISALIGNED_SUB_BUFFER_OFFSET,
        "the offset is no multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN"),
    ROW(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        "a command or a user event that it waited for failed"),
    ROW(CL_COMPILE_PROGRAM_FAILURE, NULL),
    ROW(CL_LINKER_NOT_AVAILABLE, NULL),
    ROW(CL_LINK_PROGRAM_FAILURE, NULL),
    ROW(CL_DEVICE_PARTITION_FAILED, NULL),
    ROW(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, NULL),
    ROW(CL_INVALID_VALUE, NULL),
    ROW(CL_INVALID_DEVICE_TYPE, NULL),
    ROW(CL_INVALID_PLATFORM, NULL),
    ROW(CL_INVALID_DEVICE, NULL),
    ROW(CL_INVALID_CONTEXT, "a released context, or objects of different contexts"),
    ROW(CL_INVALID_QUEUE_PROPERTIES, NULL),
    ROW(CL_INVALID_COMMAND_QUEUE, NULL),
    ROW(CL_INVALID_HOST_PTR, NULL),
    ROW(CL_INVALID_MEM_OBJECT, "a null or released buffer or image"),
    ROW(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "a bad format, or a row pitch that is not aligned"),
    ROW(CL_INVALID_IMAGE_SIZE, NULL),
    ROW(CL_INVALID_SAMPLER, NULL),
    ROW(CL_INVALID_BINARY, "the binary is for another device or driver"),
    ROW(CL_INVALID_BUILD_OPTIONS, NULL),
    ROW(CL_INVALID_PROGRAM, NULL),
    ROW(CL_INVALID_PROGRAM_EXECUTABLE, "the program is not built"),
    ROW(CL_INVALID_KERNEL_NAME, "the program has no kernel of that name"),
    ROW(CL_INVALID_KERNEL_DEFINITION, NULL),
    ROW(CL_INVALID_KERNEL, NULL),
    ROW(CL_INVALID_ARG_INDEX, "more arguments than the kernel has"),
    ROW(CL_INVALID_ARG_VALUE, NULL),
    ROW(CL_INVALID_ARG_SIZE, "the host's type differs from the kernel's"),
    ROW(CL_INVALID_KERNEL_ARGS, "an argument was never set"),
    ROW(CL_INVALID_WORK_DIMENSION, NULL),
    ROW(CL_INVALID_WORK_GROUP_SIZE,
        "the work-group is too large, or does not divide the global size"),
    ROW(CL_INVALID_WORK_ITEM_SIZE, "one dimension of the work-group is too large"),
    ROW(CL_INVALID_GLOBAL_OFFSET, NULL),
    ROW(CL_INVALID_EVENT_WAIT_LIST, NULL),
    ROW(CL_INVALID_EVENT, NULL),
    ROW(CL_INVALID_OPERATION, "the driver or the object does not allow this call"),
    ROW(CL_INVALID_GL_OBJECT, NULL),
    ROW(CL_INVALID_BUFFER_SIZE, "0, or past CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
    ROW(CL_INVALID_MIP_LEVEL, NULL),
    ROW(CL_INVALID_GLOBAL_WORK_SIZE, NULL),
    ROW(CL_INVALID_PROPERTY, NULL),
    ROW(CL_INVALID_IMAGE_DESCRIPTOR, NULL),
    ROW(CL_INVALID_COMPILER_OPTIONS, NULL),
    ROW(CL_INVALID_LINKER_OPTIONS, NULL),
    ROW(CL_INVALID_DEVICE_PARTITION_COUNT, NULL),
    ROW(CL_INVALID_PIPE_SIZE, NULL),
    ROW(CL_INVALID_DEVICE_QUEUE, NULL),
    ROW(CL_INVALID_SPEC_ID, NULL),
    ROW(CL_MAX_SIZE_RESTRICTION_EXCEEDED, NULL),
    /* Extensions, by number: older headers lack their names. */
    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR", NULL},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "no vendor driver, or no .icd file that names it"},
    {-1002, "CL_INVALID_D3D10_DEVICE_KHR", NULL},
    {-1003, "CL_INVALID_D3D10_RESOURCE_KHR", NULL},
    {-1004, "CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR", NULL},
    {-1005, "CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR", NULL},
    {-1006, "CL_INVALID_D3D11_DEVICE_KHR", NULL},
    {-1007, "CL_INVALID_D3D11_RESOURCE_KHR", NULL},
    {-1008, "CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR", NULL},
    {-1009, "CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR", NULL},
    {-1010, "CL_INVALID_DX9_MEDIA_ADAPTER_KHR", NULL},
    {-1011, "CL_INVALID_DX9_MEDIA_SURFACE_KHR", NULL},
    {-1012, "CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR", NULL},
    {-1013, "CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR", NULL},
    {-1057, "CL_DEVICE_PARTITION_FAILED_EXT", NULL},
    {-1058, "CL_INVALID_PARTITION_COUNT_EXT", NULL},
    {-1059, "CL_INVALID_PARTITION_NAME_EXT", NULL},
    {-1092, "CL_EGL_RESOURCE_NOT_ACQUIRED_KHR", NULL},
    {-1093, "CL_INVALID_EGL_OBJECT_KHR", NULL},
    {-1108, "CL_COMMAND_TERMINATED_ITSELF_WITH_FAILURE_ARM", NULL},
    {-1121, "CL_CONTEXT_TERMINATED_KHR", NULL},
    {-1138, "CL_INVALID_COMMAND_BUFFER_KHR", NULL},
    {-1139, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR", NULL},
    {-1140, "CL_INCOMPATIBLE_COMMAND_QUEUE_KHR", NULL},
    {-1141, "CL_INVALID_MUTABLE_COMMAND_KHR", NULL},
    {-1142, "CL_INVALID_SEMAPHORE_KHR", NULL},
    ROW(MCL_ERROR_UNSUPPORTED, NULL),
    ROW(MCL_ERROR_IO, NULL),
    ROW(MCL_ERROR_BAD_DATA, NULL),
    ROW(MCL_ERROR_TOO_LARGE, NULL),
    ROW(MCL_ERROR_WRONG_RESULT, NULL),
};

static _Thread_local char message[MCL_MESSAGE_SIZE];

static const error_row *find_error(cl_int status) {
    for (size_t i = 0; i < MCL_COUNT(errors); i++)
        if (errors[i].status == status)
            return &errors[i];
    return NULL;
}

const char *mcl_error_message(void) {
    return message;
}

const char *mcl_error_name(cl_int status) {
    const error_row *row = find_error(status);
    return row ? row->name : "unknown error";
}

void mcl_error_set(const char *format, ...) {
    char text[MCL_MESSAGE_SIZE]; /* an argument may point into `message` */
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    memcpy(message, text, strlen(text) + 1);
}

void mcl_error_set_call(cl_int status, const char *call) {
    const error_row *row = find_error(status);
    const char *cause = row ? row->cause : NULL;
    mcl_error_set("%.*s failed with %s (%d)%s%s", (int)strcspn(call, "("), call,
                  mcl_error_name(status), status, cause ? ": " : "", cause ? cause : "");
}

mcl_kernel_label mcl_kernel_label_of(cl_kernel kernel) {
    mcl_kernel_label label;
    if (clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof label.text, label.text, NULL))
        return (mcl_kernel_label){"?"};
    return label;
}
