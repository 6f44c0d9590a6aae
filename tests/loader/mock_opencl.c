/* The least that passes for an OpenCL 1.2 library. MOCK_SHOWS says what device it has. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHOWS_NONE = 0,
    SHOWS_CPU = CL_DEVICE_TYPE_CPU,
    SHOWS_GPU = CL_DEVICE_TYPE_GPU
};

static const cl_device_type shown = MOCK_SHOWS;
static char object; /* its address serves as every handle */

static cl_int answer(const void *data, size_t size, void *value) {
    if (value)
        memcpy(value, data, size);
    return CL_SUCCESS;
}

static cl_int answer_handle(void *value) {
    const void *handle = &object;
    return answer(&handle, sizeof handle, value);
}

/* NOLINTBEGIN(misc-unused-parameters,readability-inconsistent-declaration-parameter-name): mocks */
#pragma GCC diagnostic ignored "-Wunused-parameter"

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    if (count)
        *count = shown ? 1 : 0;
    return shown ? answer_handle(platforms) : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id *devices, cl_uint *count) {
    if (count)
        *count = 1;
    return type & shown ? answer_handle(devices) : CL_DEVICE_NOT_FOUND;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                         void *value, size_t *size) {
    const char *text = shown == SHOWS_GPU ? "gpu" : "cpu";
    text = name == CL_PLATFORM_VERSION ? "OpenCL 1.2 mock" : text;
    return answer(text, strlen(text) + 1, value);
}

#define HANDLE_QUERY(function, type)                                                               \
    cl_int function(type handle, cl_uint name, size_t capacity, void *value, size_t *size) {       \
        return answer_handle(value);                                                               \
    }
HANDLE_QUERY(clGetDeviceInfo, cl_device_id)
HANDLE_QUERY(clGetContextInfo, cl_context)
HANDLE_QUERY(clGetCommandQueueInfo, cl_command_queue)
HANDLE_QUERY(clGetMemObjectInfo, cl_mem)
HANDLE_QUERY(clGetProgramInfo, cl_program)
HANDLE_QUERY(clGetKernelInfo, cl_kernel)

/* Gives its arguments back, in order, in the array `host`. */
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *status) {
    const cl_ulong seen[] = {(uintptr_t)context, flags, size};
    *status = answer(seen, sizeof seen, host);
    return (cl_mem)&object;
}

/* An ICD loader exports the newer calls over any driver, and crashes in them over an old one. */
cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *status) {
    abort();
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    abort();
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *data, cl_uint count, const cl_event *events,
                         cl_event *event) {
    abort();
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info name, size_t capacity, void *value, size_t *size) {
    abort();
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int *status) {
    abort();
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *time) {
    abort();
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size,
                                          const void *value) {
    abort();
}
/* NOLINTEND(misc-unused-parameters,readability-inconsistent-declaration-parameter-name) */
