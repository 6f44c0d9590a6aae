/* The ICD loader's way in, which the old library is built without. */
#include "driver.h"

cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                              cl_uint *num_platforms) {
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}
