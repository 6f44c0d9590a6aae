/* A runtime for which the routines choose as on another device. */
#ifndef STAND_IN_H
#define STAND_IN_H

#include <malicl/malicl.h>

#include <string.h>

static inline void stand_in_release(void *rt) {
    mcl_runtime_destroy(rt);
}

/* `name` is a Mali, such as "g610", or else "discrete" or "cpu". `rt` owns the result, which shares
 * its queue. */
static inline cl_int stand_in_create(mcl_runtime *rt, const char *name, mcl_runtime **made) {
    const bool discrete = strcmp(name, "discrete") == 0, cpu = strcmp(name, "cpu") == 0;
    const mcl_runtime_desc desc = {.queue = rt->queue, .choose_as = discrete || cpu ? "" : name};
    MCL_TRY(mcl_runtime_create(&desc, made));
    if (discrete || cpu) { /* MALICL_CHOOSE_AS knows only Malis */
        mcl_device_info *device = &(*made)->device;
        device->mali = (mcl_mali_info){0};
        device->type = cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
        device->float_vector_width = cpu ? 16 : 1;
        device->dedicated_local_memory = discrete;
    }
    return mcl_scope_own(rt->scope, *made, stand_in_release);
}

#endif
