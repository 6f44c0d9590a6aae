/* The table through which the ICD loader calls. A call that no other file defines gets a weak
 * definition here that fails, where an empty entry would crash. */
#include "driver.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cl_int refuse(const char *function, cl_uint since, cl_int *error) {
    const cl_int entered = enter(function, MCL_VERSION(since / 10, since % 10, 0));
    const cl_int status = entered == CL_SUCCESS ? CL_INVALID_OPERATION : entered;
    if (error)
        *error = status;
    return status;
}

#define ABSENT(type, name, parameters, error, ending)                                              \
    __attribute__((weak)) type name parameters {                                                   \
        refuse(#name, ENTRY_SINCE, error);                                                         \
        ending;                                                                                    \
    }
#define ENTRY_POINT(type, name, parameters, arguments)                                             \
    __attribute__((weak)) type name parameters {                                                   \
        return refuse(#name, ENTRY_SINCE, NULL);                                                   \
    }
#define ENTRY_CREATE(type, name, parameters, _) ABSENT(type, name, parameters, error, return NULL)
#define ENTRY_MAP ENTRY_CREATE
#define ENTRY_POINTER(type, name, parameters, _) ABSENT(type, name, parameters, NULL, return NULL)
#define ENTRY_VOID(type, name, parameters, _) ABSENT(type, name, parameters, NULL, return )
#include "entry_points.inc"

const cl_icd_dispatch dispatch_table = {
#define ENTRY_POINT(type, name, parameters, arguments) .name = (name),
#include "entry_points.inc"
};
