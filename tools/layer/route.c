/* The layer's one installation, and the entry points through which an ICD loader asks for it. */
#include "route.h"

#include "extensions.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

/* From cl_layer.h, which older OpenCL headers lack in whole or in part. */
enum {
    LAYER_INFO_API_VERSION = 0x4240,
    LAYER_API_VERSION = 100
};
LAYER_EXPORT cl_int clGetLayerInfo(cl_uint name, size_t capacity, void *value, size_t *size_ret);
LAYER_EXPORT cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                                const cl_icd_dispatch **table_ret);
LAYER_EXPORT cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target,
                                              cl_uint *count_ret, const cl_icd_dispatch **table_ret,
                                              const cl_ulong *properties);
LAYER_EXPORT cl_int clDeinitLayer(void);

cl_icd_dispatch layer_next;
static cl_icd_dispatch table;
static atomic_bool claimed;
static bool claimed_by_loader;

bool route_is_claimed(void) {
    return atomic_load(&claimed);
}

const cl_icd_dispatch *route_claim(const cl_icd_dispatch *next) {
    if (atomic_exchange(&claimed, true))
        return NULL;
    table = layer_next = *next;
    layer_install(&table);
    extensions_install(&table);
    return &table;
}

/* malicl::loader drops an ICD loader that has no GPU for libmali, and takes the layers along. */
static void move_over(const cl_icd_dispatch *next) {
    for (size_t at = 0; at < sizeof table; at += sizeof(void *))
        if (memcmp((char *)&table + at, (char *)&layer_next + at, sizeof(void *)) == 0)
            memcpy((char *)&table + at, (const char *)next + at, sizeof(void *));
    layer_next = *next;
}

/* A layer calls `next` until the process ends, even if the program has closed the loader. */
static void keep_loaded(const cl_icd_dispatch *next) {
    void *address;
    Dl_info info;
    memcpy(&address, &next->clGetEventInfo, sizeof address);
    if (dladdr(address, &info) && !dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD))
        dlerror(); /* it is part of the program itself */
}

cl_int clGetLayerInfo(cl_uint name, size_t capacity, void *value, size_t *size_ret) {
    const cl_uint version = LAYER_API_VERSION;
    if (name != LAYER_INFO_API_VERSION || (value && capacity < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size_ret)
        *size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                   const cl_icd_dispatch **table_ret) {
    if (!target || !count_ret || !table_ret)
        return CL_INVALID_VALUE;
    /* The loader's table may be older and shorter than this build's, or newer and longer. */
    cl_icd_dispatch next = {0};
    const size_t shared = mcl_size_min(count, sizeof next / sizeof(void *));
    memcpy(&next, target, shared * sizeof(void *));
    keep_loaded(&next);
    if (route_claim(&next))
        claimed_by_loader = true;
    else if (claimed_by_loader)
        move_over(&next);
    *table_ret = claimed_by_loader ? &table : target;
    *count_ret = (cl_uint)shared;
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                                 const cl_icd_dispatch **table_ret, const cl_ulong *properties) {
    (void)properties;
    return clInitLayer(count, target, count_ret, table_ret);
}

cl_int clDeinitLayer(void) {
    return CL_SUCCESS;
}
