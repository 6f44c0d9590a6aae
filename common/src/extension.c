#include "internal.h"

/* cl_name_version and its query, which OpenCL 3.0 and cl_khr_extended_versioning share. */
#define EXTENSIONS_WITH_VERSION 0x1060
typedef struct versioned_name {
    cl_uint version;
    char name[64];
} versioned_name;

cl_int mcl_extension_find(cl_device_id device, const char *name, bool *found) {
    char *list, *rest;
    MCL_TRY(mcl_device_text(device, CL_DEVICE_EXTENSIONS, &list));
    const char *word = strtok_r(list, " ", &rest);
    while (word && strcmp(word, name) != 0)
        word = strtok_r(NULL, " ", &rest);
    *found = word != NULL;
    free(list);
    return CL_SUCCESS;
}

bool mcl_extension_supported(cl_device_id device, const char *name) {
    bool found;
    return mcl_extension_find(device, name, &found) == CL_SUCCESS && found;
}

static bool reports_versions(cl_device_id device) {
    char *version;
    unsigned major = 1;
    if (mcl_device_text(device, CL_DEVICE_VERSION, &version) == CL_SUCCESS)
        sscanf(version, "OpenCL %3u", &major);
    free(version);
    return major >= 3 || mcl_extension_supported(device, "cl_khr_extended_versioning");
}

/* Of an extension that the device has. */
static cl_uint version_of(cl_device_id device, const char *name) {
    cl_uint version = MCL_VERSION(1, 0, 0);
    size_t size = 0;
    if (!reports_versions(device) ||
        clGetDeviceInfo(device, EXTENSIONS_WITH_VERSION, 0, NULL, &size) != CL_SUCCESS || !size)
        return version;

    versioned_name *list = malloc(size);
    if (list && clGetDeviceInfo(device, EXTENSIONS_WITH_VERSION, size, list, NULL) == CL_SUCCESS)
        for (size_t i = 0; i < size / sizeof *list; i++)
            if (strncmp(list[i].name, name, sizeof list[i].name) == 0 && list[i].version != 0)
                version = list[i].version;
    free(list);
    return version;
}

cl_uint mcl_extension_version(cl_device_id device, const char *name) {
    return mcl_extension_supported(device, name) ? version_of(device, name) : 0;
}

cl_int mcl_extension_require(cl_device_id device, const char *name, cl_uint version) {
    bool listed;
    MCL_TRY(mcl_extension_find(device, name, &listed));
    if (!listed)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device lacks the extension %s", name);
    const cl_uint found = version ? version_of(device, name) : 0;
    if (found < version)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has %s %u.%u.%u, but %u.%u.%u is needed",
                        name, CL_VERSION_MAJOR(found), CL_VERSION_MINOR(found),
                        CL_VERSION_PATCH(found), CL_VERSION_MAJOR(version),
                        CL_VERSION_MINOR(version), CL_VERSION_PATCH(version));
    return CL_SUCCESS;
}
