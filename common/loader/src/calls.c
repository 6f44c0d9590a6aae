/* The cl* functions, each of which forwards to the library in use. */
#include "internal.h"

/* Deprecated calls are forwarded like the others. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/* clang-format off */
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
#define BEFORE(version, object) BEFORE_##version(object)
#define MISSING(version, name, object) (!mcl_loader_calls()->name || BEFORE(version, object))

/* `otherwise` is the result where the library or the platform lacks the call. */
#define FORWARD(type, name, parameters, arguments, otherwise)                                      \
    type name parameters {                                                                         \
        if (MISSING(ENTRY_SINCE, name, FIRST arguments))                                           \
            return otherwise;                                                                      \
        return mcl_loader_calls()->name arguments;                                                 \
    }

static void *no_object(cl_int *error) {
    if (error)
        *error = CL_INVALID_OPERATION;
    return NULL;
}

#define ENTRY_WITH_SHARING
#define ENTRY_POINT(...) FORWARD(__VA_ARGS__, CL_INVALID_OPERATION)
#define ENTRY_CREATE(...) FORWARD(__VA_ARGS__, no_object(error))
#define ENTRY_MAP ENTRY_CREATE
#define ENTRY_POINTER(...) FORWARD(__VA_ARGS__, NULL)
#define ENTRY_VOID(type, name, parameters, arguments)                                              \
    type name parameters {                                                                         \
        if (!MISSING(ENTRY_SINCE, name, FIRST arguments))                                          \
            mcl_loader_calls()->name arguments;                                                    \
    }
#include "../entry_points.inc"
