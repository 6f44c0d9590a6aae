#include "internal.h"

#include <pthread.h>
#include <strings.h>

/* There only in a program that has malicl::loader. */
extern const char *mcl_loader_error(void) __attribute__((weak, visibility("hidden")));

typedef struct device_scan {
    mcl_scope *scope;
    mcl_device_info *devices;
    size_t count;
} device_scan;

static cl_int add_device(device_scan *scan, cl_device_id id) {
    cl_bool available;
    MCL_TRY_CL(clGetDeviceInfo(id, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL));
    if (!available)
        return MCL_FAIL(CL_DEVICE_NOT_AVAILABLE, "a device is listed but not available");
    mcl_device_info info;
    MCL_TRY(mcl_device_query(id, &info));

    mcl_device_info *grown = mcl_scope_alloc(scan->scope, scan->count + 1, sizeof info);
    if (!grown)
        return CL_OUT_OF_HOST_MEMORY;
    if (scan->count)
        memcpy(grown, scan->devices, scan->count * sizeof info);
    grown[scan->count++] = info;
    mcl_scope_release(scan->scope, scan->devices);
    scan->devices = grown;
    return CL_SUCCESS;
}

/* A failure here or in add_device only leaves its message, in case nothing else is found. */
static void add_platform(device_scan *scan, cl_platform_id platform) {
    cl_device_id ids[256];
    cl_uint count = 0;
    const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MCL_COUNT(ids), ids, &count);
    if (status == CL_DEVICE_NOT_FOUND || mcl_error_check(status, "clGetDeviceIDs") != CL_SUCCESS)
        return;
    for (size_t i = 0; i < mcl_size_min(count, MCL_COUNT(ids)); i++)
        add_device(scan, ids[i]);
}

cl_int mcl_device_list(mcl_scope *scope, mcl_device_info **devices, size_t *count) {
    device_scan scan = {.scope = scope};
    cl_platform_id platforms[64];
    cl_uint platform_count = 0;

    mcl_error_set("no platform has one (Mesa needs RUSTICL_ENABLE=panfrost)");
    /* Drivers start up in the first of these calls. PoCL, for one, crashes or lists no device if a
     * second thread comes in meanwhile. */
    static pthread_mutex_t scan_lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&scan_lock);
    const cl_int status = clGetPlatformIDs(MCL_COUNT(platforms), platforms, &platform_count);
    if (mcl_error_check(status, "clGetPlatformIDs") == CL_SUCCESS)
        for (size_t i = 0; i < mcl_size_min(platform_count, MCL_COUNT(platforms)); i++)
            add_platform(&scan, platforms[i]);
    pthread_mutex_unlock(&scan_lock);

    *devices = scan.devices;
    *count = scan.count;
    if (scan.count > 0)
        return CL_SUCCESS;
    const char *no_library = mcl_loader_error ? mcl_loader_error() : NULL;
    return MCL_FAIL(CL_DEVICE_NOT_FOUND, "no working OpenCL device: %s",
                    no_library ? no_library : mcl_error_message());
}

static int preference(const mcl_device_info *device) {
    if (device->mali.arch != MCL_MALI_NONE)
        return 3;
    if (device->type & CL_DEVICE_TYPE_GPU)
        return 2;
    return device->type & CL_DEVICE_TYPE_CPU ? 1 : 0;
}

static bool matches(const mcl_device_info *device, size_t index, size_t count, const char *spec) {
    if (strcasecmp(spec, "gpu") == 0)
        return device->type & CL_DEVICE_TYPE_GPU;
    if (strcasecmp(spec, "cpu") == 0)
        return device->type & CL_DEVICE_TYPE_CPU;

    /* A number is an index, unless it has the three digits of a model, as in 610 or 4090. */
    const size_t digits = strspn(spec, "0123456789");
    if (digits > 0 && !spec[digits] && (digits < 3 || strtoul(spec, NULL, 10) < count))
        return strtoul(spec, NULL, 10) == index;

    char model[32];
    snprintf(model, sizeof model, "Mali-%s", device->mali.model); /* "G610" finds Mali-LODX */
    return strcasestr(device->name, spec) || (device->mali.model[0] && strcasestr(model, spec));
}

cl_int mcl_device_choose(const mcl_device_info *devices, size_t count, const char *spec,
                         size_t *index) {
    spec = spec ? spec : "";
    size_t best = count;
    for (size_t i = 0; i < count; i++)
        if (matches(&devices[i], i, count, spec) &&
            (best == count || preference(&devices[i]) > preference(&devices[best])))
            best = i;
    if (best < count) {
        *index = best;
        return CL_SUCCESS;
    }
    mcl_error_set("no device matches \"%s\"; the devices are:", spec);
    for (size_t i = 0; i < count; i++)
        mcl_error_set("%s\n  %zu: %s", mcl_error_message(), i, devices[i].name);
    return CL_DEVICE_NOT_FOUND;
}

static cl_int find_in(mcl_scope *scope, const char *spec, mcl_device_info *info) {
    mcl_device_info *devices;
    size_t count, index;
    MCL_TRY(mcl_device_list(scope, &devices, &count));
    MCL_TRY(mcl_device_choose(devices, count, spec, &index));
    *info = devices[index];
    return CL_SUCCESS;
}

cl_int mcl_device_find(const char *spec, mcl_device_info *info) {
    mcl_scope *scope;
    MCL_TRY(mcl_scope_create(NULL, &scope));
    const cl_int status = find_in(scope, spec ? spec : getenv("MALICL_DEVICE"), info);
    mcl_scope_destroy(scope);
    return status;
}
