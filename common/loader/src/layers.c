/* OPENCL_LAYERS for the stacks that ignore it: a driver loaded directly, or an old ICD loader.
 * This is how tracing and capture reach such a driver. */
#include "internal.h"

enum {
    MAX_LAYERS = 8,
    ENTRIES = sizeof(cl_icd_dispatch) / sizeof(void *)
};

typedef cl_int(CL_API_CALL *init_layer_fn)(cl_uint entries, const cl_icd_dispatch *target,
                                           cl_uint *layer_entries, const cl_icd_dispatch **layer);

typedef union table {
    cl_icd_dispatch calls;
    void *entries[ENTRIES];
} table;

/* Fills `merged` with the layer's entry points, and with those of `target` where it has none. */
static bool add_layer(const char *path, const cl_icd_dispatch *target, table *merged) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    init_layer_fn init;
    const cl_icd_dispatch *calls;
    cl_uint count;
    if (!library || !find_function(library, "clInitLayer", &init) ||
        init(ENTRIES, target, &count, &calls) != CL_SUCCESS)
        return false;

    table layer = {0};
    memcpy(&layer, calls, (count < ENTRIES ? count : ENTRIES) * sizeof(void *));
    merged->calls = *target;
    /* What the driver lacks stays missing: the layer would forward it to a null pointer. */
    for (size_t i = 0; i < ENTRIES; i++)
        if (layer.entries[i] && merged->entries[i])
            merged->entries[i] = layer.entries[i];
    return true;
}

const cl_icd_dispatch *mcl_loader_add_layers(const cl_icd_dispatch *calls, char *list,
                                             bool loader_applies) {
    static table tables[MAX_LAYERS];
    size_t used = 0;
    for (const char *path; used < MAX_LAYERS && (path = strsep(&list, ":"));) {
        if (!*path || (loader_applies && dlopen(path, RTLD_LAZY | RTLD_NOLOAD)))
            continue;
        if (add_layer(path, calls, &tables[used]))
            calls = &tables[used++].calls;
    }
    return calls;
}
