/* The cl* functions, each of which forwards to the library in use. */
#include "internal.h"

/* Deprecated calls are forwarded like the others. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

typedef void(CL_CALLBACK *context_error_fn)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *context_fn)(cl_context, void *);
typedef void(CL_CALLBACK *memory_fn)(cl_mem, void *);
typedef void(CL_CALLBACK *program_fn)(cl_program, void *);
typedef void(CL_CALLBACK *event_fn)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *native_fn)(void *);
typedef void(CL_CALLBACK *svm_free_fn)(cl_command_queue, cl_uint, void **, void *);

/* clang-format off */
/* EACH(F, types...) is F(type, name) for each type. The last is named p1, the one before it p2. */
#define EACH_1(F, type) F(type, p1)
#define EACH_2(F, type, ...) F(type, p2), EACH_1(F, __VA_ARGS__)
#define EACH_3(F, type, ...) F(type, p3), EACH_2(F, __VA_ARGS__)
#define EACH_4(F, type, ...) F(type, p4), EACH_3(F, __VA_ARGS__)
#define EACH_5(F, type, ...) F(type, p5), EACH_4(F, __VA_ARGS__)
#define EACH_6(F, type, ...) F(type, p6), EACH_5(F, __VA_ARGS__)
#define EACH_7(F, type, ...) F(type, p7), EACH_6(F, __VA_ARGS__)
#define EACH_8(F, type, ...) F(type, p8), EACH_7(F, __VA_ARGS__)
#define EACH_9(F, type, ...) F(type, p9), EACH_8(F, __VA_ARGS__)
#define EACH_10(F, type, ...) F(type, p10), EACH_9(F, __VA_ARGS__)
#define EACH_11(F, type, ...) F(type, p11), EACH_10(F, __VA_ARGS__)
#define EACH_12(F, type, ...) F(type, p12), EACH_11(F, __VA_ARGS__)
#define EACH_13(F, type, ...) F(type, p13), EACH_12(F, __VA_ARGS__)
#define EACH_14(F, type, ...) F(type, p14), EACH_13(F, __VA_ARGS__)
#define PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, picked, ...) picked
#define EACH(F, ...)                                                                               \
    PICK(__VA_ARGS__, EACH_14, EACH_13, EACH_12, EACH_11, EACH_10, EACH_9, EACH_8, EACH_7, EACH_6, \
         EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, none)(F, __VA_ARGS__)
#define PARAMETER(type, name) type name
#define ARGUMENT(type, name) name
#define HEAD(first, ...) first
#define FIRST(...) HEAD(__VA_ARGS__, none)

#define VERSION_OF(object)                                                                         \
    _Generic((object),                                                                             \
        cl_device_id: mcl_loader_device_version,     cl_context: mcl_loader_context_version,       \
        cl_command_queue: mcl_loader_queue_version,  cl_mem: mcl_loader_memory_version,            \
        cl_program: mcl_loader_program_version,      cl_kernel: mcl_loader_kernel_version)(object)
/* clang-format on */

/* A bad object has no version, and goes on to the driver, which has the right error for it. */
static bool too_old(int version, int needed) {
    return version != 0 && version < needed;
}

/* An ICD loader exports every call, and jumps through an old driver's table without looking.
 * So a call newer than 1.2 also asks its first argument for the platform's version. */
#define BEFORE_12(object) false
#define BEFORE_20(object) too_old(VERSION_OF(object), 20)
#define BEFORE_21(object) too_old(VERSION_OF(object), 21)
#define BEFORE_22(object) too_old(VERSION_OF(object), 22)
#define BEFORE_30(object) too_old(VERSION_OF(object), 30)
#define MISSING(version, name, object) (!mcl_loader_calls()->name || BEFORE_##version(object))

#define STATUS(version, name, ...)                                                                 \
    cl_int name(EACH(PARAMETER, __VA_ARGS__)) {                                                    \
        if (MISSING(version, name, FIRST(EACH(ARGUMENT, __VA_ARGS__))))                            \
            return CL_INVALID_OPERATION;                                                           \
        return mcl_loader_calls()->name(EACH(ARGUMENT, __VA_ARGS__));                              \
    }

#define OBJECT(version, name, result, ...)                                                         \
    result name(EACH(PARAMETER, __VA_ARGS__), cl_int *status) {                                    \
        if (!MISSING(version, name, FIRST(EACH(ARGUMENT, __VA_ARGS__))))                           \
            return mcl_loader_calls()->name(EACH(ARGUMENT, __VA_ARGS__), status);                  \
        if (status)                                                                                \
            *status = CL_INVALID_OPERATION;                                                        \
        return NULL;                                                                               \
    }

#define SPECIAL(name)

#include "calls.inc"

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    if (mcl_loader_calls()->clGetPlatformIDs)
        return mcl_loader_calls()->clGetPlatformIDs(num_entries, platforms, num_platforms);
    if (num_platforms)
        *num_platforms = 0;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

void *clGetExtensionFunctionAddress(const char *func_name) {
    if (!mcl_loader_calls()->clGetExtensionFunctionAddress)
        return NULL;
    return mcl_loader_calls()->clGetExtensionFunctionAddress(func_name);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    if (!mcl_loader_calls()->clGetExtensionFunctionAddressForPlatform)
        return NULL;
    return mcl_loader_calls()->clGetExtensionFunctionAddressForPlatform(platform, func_name);
}

cl_int clUnloadCompiler(void) {
    if (!mcl_loader_calls()->clUnloadCompiler)
        return CL_INVALID_OPERATION;
    return mcl_loader_calls()->clUnloadCompiler();
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    if (MISSING(20, clSVMAlloc, context))
        return NULL;
    return mcl_loader_calls()->clSVMAlloc(context, flags, size, alignment);
}

void clSVMFree(cl_context context, void *svm_pointer) {
    if (!MISSING(20, clSVMFree, context))
        mcl_loader_calls()->clSVMFree(context, svm_pointer);
}
