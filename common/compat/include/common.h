/* The C++ helper functions that programs written for Arm's 2013 Mali OpenCL SDK call, over malicl.
 *
 * A bool is true on success, and a failure is printed to standard error. The caller owns each
 * handle that it is given; after a failure the handle is null. */
#ifndef MALICL_COMPAT_COMMON_H
#define MALICL_COMPAT_COMMON_H

/* Programs of that time use OpenCL 1.1 calls, such as clCreateImage2D. */
#ifndef CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#endif

#include <malicl/malicl.h>

#include <iostream>
#include <string>

namespace malicl_compat {

inline bool succeeded(cl_int status) {
    if (status != CL_SUCCESS)
        std::cerr << "error: " << mcl_error_message() << '\n';
    return status == CL_SUCCESS;
}

/* Destroys a runtime or a scope on the way out. What the caller is to keep is retained first. */
template <typename T, void (*destroy)(T *)> struct owner {
    T *object;
    owner() : object() {}
    ~owner() {
        destroy(object);
    }
};
typedef owner<mcl_runtime, mcl_runtime_destroy> runtime_owner;
typedef owner<mcl_scope, mcl_scope_destroy> scope_owner;

inline cl_int create_context(cl_context *context) {
    runtime_owner rt;
    MCL_TRY(mcl_runtime_create(NULL, &rt.object));
    MCL_TRY_CL(clRetainContext(rt.object->context));
    *context = rt.object->context;
    return CL_SUCCESS;
}

/* A null `device` is the context's best one. */
inline cl_int adopt(cl_context context, cl_device_id device, runtime_owner &rt) {
    if (!context)
        return MCL_FAIL(CL_INVALID_CONTEXT, "the context is null");
    mcl_runtime_desc desc = mcl_runtime_desc();
    desc.context = context;
    desc.device_id = device;
    return mcl_runtime_create(&desc, &rt.object);
}

inline cl_int create_queue(cl_context context, cl_command_queue *queue, cl_device_id *device) {
    runtime_owner rt;
    MCL_TRY(adopt(context, NULL, rt));
    MCL_TRY_CL(clRetainCommandQueue(rt.object->queue));
    *queue = rt.object->queue;
    *device = rt.object->device.id;
    return CL_SUCCESS;
}

inline cl_int create_program(cl_context context, cl_device_id device, const char *path,
                             cl_program *program) {
    runtime_owner rt;
    MCL_TRY(adopt(context, device, rt));
    mcl_program_desc desc = mcl_program_desc();
    desc.path = path;
    cl_program built;
    MCL_TRY(mcl_program_create(rt.object, &desc, &built));
    MCL_TRY_CL(clRetainProgram(built));
    *program = built;
    return CL_SUCCESS;
}

template <typename Handle>
bool release(Handle handle, cl_int(CL_API_CALL *function)(Handle), const char *name) {
    return !handle || succeeded(mcl_error_check(function(handle), name));
}

} // namespace malicl_compat

/* The name of a status, such as "CL_INVALID_VALUE". */
inline std::string errorNumberToString(cl_int errorNumber) {
    return mcl_error_name(errorNumber);
}

/* A name such as "CL_RGBA". */
inline std::string imageChannelOrderToString(cl_channel_order channelOrder) {
    return mcl_channel_order_name(channelOrder);
}

/* A name such as "CL_UNORM_INT8". */
inline std::string imageChannelDataTypeToString(cl_channel_type channelDataType) {
    return mcl_channel_type_name(channelDataType);
}

/* Whether a status is CL_SUCCESS. Any other is printed. */
inline bool checkSuccess(cl_int errorNumber) {
    return malicl_compat::succeeded(mcl_error_check(errorNumber, "an OpenCL call"));
}

/* A context on the best device of any platform, or on the one that MALICL_DEVICE names. */
inline bool createContext(cl_context *context) {
    *context = NULL;
    return malicl_compat::succeeded(malicl_compat::create_context(context));
}

/* Makes a queue on the context's best device, which is returned too. The queue has profiling if
 * the driver grants it, which Mesa's Mali driver does not. */
inline bool createCommandQueue(cl_context context, cl_command_queue *commandQueue,
                               cl_device_id *device) {
    *commandQueue = NULL;
    *device = NULL;
    return malicl_compat::succeeded(malicl_compat::create_queue(context, commandQueue, device));
}

/* Builds a .cl file, through the binary cache. A failure prints the build log. */
/* NOLINTNEXTLINE(performance-unnecessary-value-param): old code may declare it so itself */
inline bool createProgram(cl_context context, cl_device_id device, std::string filename,
                          cl_program *program) {
    *program = NULL;
    return malicl_compat::succeeded(
        malicl_compat::create_program(context, device, filename.c_str(), program));
}

/* Releases all that is not null, going on past a failure. */
inline bool cleanUpOpenCL(cl_context context, cl_command_queue commandQueue, cl_program program,
                          cl_kernel kernel, cl_mem *memoryObjects, int numberOfMemoryObjects) {
    using malicl_compat::release;
    bool ok = true;
    for (int i = 0; memoryObjects && i < numberOfMemoryObjects; i++)
        ok = release(memoryObjects[i], clReleaseMemObject, "clReleaseMemObject") && ok;
    ok = release(kernel, clReleaseKernel, "clReleaseKernel") && ok;
    ok = release(program, clReleaseProgram, "clReleaseProgram") && ok;
    ok = release(commandQueue, clReleaseCommandQueue, "clReleaseCommandQueue") && ok;
    return release(context, clReleaseContext, "clReleaseContext") && ok;
}

/* Waits for the event, and prints how long it was queued, waited on the device, and ran. */
inline bool printProfilingInfo(cl_event event) {
    mcl_event_times times;
    if (!malicl_compat::succeeded(mcl_event_profile(event, &times)))
        return false;
    std::cout << "queued:    " << times.queued_ms << " ms\n"
              << "submitted: " << times.submitted_ms << " ms\n"
              << "run:       " << times.run_ms << " ms\n";
    return true;
}

/* Prints the 2D formats that kernels can read and write, one a line. */
inline bool printSupported2DImageFormats(cl_context context) {
    using malicl_compat::succeeded;
    malicl_compat::scope_owner scope;
    cl_image_format *formats;
    size_t count;
    if (!succeeded(mcl_scope_create(NULL, &scope.object)) ||
        !succeeded(mcl_image_format_list(scope.object, context, 0, &formats, &count)))
        return false;
    std::cout << count << " 2D image formats:\n";
    for (size_t i = 0; i < count; i++)
        std::cout << "  " << mcl_channel_order_name(formats[i].image_channel_order) << ' '
                  << mcl_channel_type_name(formats[i].image_channel_data_type) << '\n';
    return true;
}

/* Whether the device lists exactly this name. */
/* NOLINTNEXTLINE(performance-unnecessary-value-param): old code may declare it so itself */
inline bool isExtensionSupported(cl_device_id device, std::string extension) {
    cl_device_type type;
    const cl_int status = clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return malicl_compat::succeeded(mcl_error_check(status, "clGetDeviceInfo")) &&
           mcl_extension_supported(device, extension.c_str());
}

#endif
