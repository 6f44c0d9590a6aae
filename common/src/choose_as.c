/* MALICL_CHOOSE_AS, with which any device gets the kernels of a Mali. */
#include "internal.h"

#include <ctype.h>

/* The least that Arm's driver and Mesa report for a Mali. */
enum {
    GROUP_SIZE = 256,
    LOCAL_MEMORY = 32 * 1024
};

/* A model comes with any number of cores. These are those of the best-known boards. */
static cl_uint usual_units(const mcl_mali_info *mali) {
    if (mcl_mali_is_among(mali, " G31 G310 "))
        return 1;
    if (mcl_mali_is_among(mali, " G52 "))
        return 2;
    return mali->arch == MCL_MALI_5TH_GEN ? 10 : 4;
}

cl_int mcl_device_choose_as(mcl_device_info *device, const char *model) {
    char name[32];
    snprintf(name, sizeof name, "%s%s", strncasecmp(model, "Mali", 4) ? "Mali-" : "", model);
    for (char *c = name; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    const mcl_mali_info mali = mcl_mali_identify(name);
    if (mali.arch == MCL_MALI_NONE || mali.arch == MCL_MALI_UNKNOWN)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "MALICL_CHOOSE_AS is \"%s\", which is no known Mali; try t860, g52, g610 "
                        "or g720",
                        model);
    device->choose_as = mali;
    device->compute_units = usual_units(&mali);
    device->max_work_group_size = mcl_size_min(device->max_work_group_size, GROUP_SIZE);
    if (device->local_memory_size > LOCAL_MEMORY)
        device->local_memory_size = LOCAL_MEMORY;
    return CL_SUCCESS;
}
