#include "describe.h"

static cl_int describe_device(mcl_runtime *rt, Malicl__Launch *launch) {
    Malicl__Device *device = mcl_message_create(rt->scope, &malicl__device__descriptor);
    if (!device)
        return CL_OUT_OF_HOST_MEMORY;
    device->name = rt->device.name;
    device->vendor = rt->device.vendor;
    device->platform = rt->device.platform_name;
    device->version = rt->device.device_version;
    device->driver_version = rt->device.driver_version;
    launch->device = device;
    return CL_SUCCESS;
}

static cl_int describe_range(mcl_scope *scope, const mcl_range *range, Malicl__Launch *launch) {
    uint64_t(*sizes)[3] = mcl_scope_alloc(scope, 3, sizeof *sizes);
    if (!sizes)
        return CL_OUT_OF_HOST_MEMORY;
    launch->offset = sizes[0];
    launch->global = sizes[1];
    launch->local = sizes[2];
    launch->n_offset = launch->n_global = range->dimensions;
    launch->n_local = range->local[0] ? range->dimensions : 0;
    for (cl_uint d = 0; d < range->dimensions; d++) {
        launch->offset[d] = range->offset[d];
        launch->global[d] = range->global[d];
        launch->local[d] = range->local[d];
    }
    return CL_SUCCESS;
}

cl_int mcl_describe(const mcl_live_launch *live, mcl_description *description) {
    mcl_runtime_desc own = {.no_profiling = true, .no_cache = true};
    *description = (mcl_description){.launch = MALICL__LAUNCH__INIT};
    MCL_TRY_CL(clGetCommandQueueInfo(live->queue, CL_QUEUE_CONTEXT, sizeof own.context,
                                     &own.context, NULL));
    MCL_TRY_CL(clGetCommandQueueInfo(live->queue, CL_QUEUE_DEVICE, sizeof own.device_id,
                                     &own.device_id, NULL));
    MCL_TRY(mcl_runtime_create(&own, &description->rt));

    mcl_scope *scope = description->rt->scope;
    Malicl__Launch *launch = &description->launch;
    cl_kernel typed;
    cl_mem *mems;
    MCL_QUERY_TEXT(scope, launch->kernel, clGetKernelInfo, live->kernel, CL_KERNEL_FUNCTION_NAME);
    MCL_TRY(describe_device(description->rt, launch));
    MCL_TRY(describe_range(scope, &live->range, launch));
    MCL_TRY(mcl_describe_program(live, description, &typed));
    MCL_TRY(mcl_describe_args(live, typed, description, &mems));
    return mcl_describe_memory(mems, description);
}
