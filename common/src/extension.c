#include "internal.h"

/* cl_name_version and its query, which OpenCL 3.0 and cl_khr_extended_versioning share. */
#define EXTENSIONS_WITH_VERSION 0x1060
typedef struct versioned_name {
    cl_uint version;
    char name[64];
} versioned_name;

bool mcl_extension_supported(cl_device_id device, const char *name) {
    char *list, *rest;
    if (mcl_device_text(device, CL_DEVICE_EXTENSIONS, &list) != CL_SUCCESS)
        return false;
    const char *word = strtok_r(list, " ", &rest);
    while (word && strcmp(word, name) != 0)
        word = strtok_r(NULL, " ", &rest);
    const bool found = word != NULL;
    free(list);
    return found;
}

static bool reports_versions(cl_device_id device) {
    char *version;
    unsigned major = 1;
    if (mcl_device_text(device, CL_DEVICE_VERSION, &version) == CL_SUCCESS)
        sscanf(version, "OpenCL %3u", &major);
    free(version);
    return major >= 3 || mcl_extension_supported(device, "cl_khr_extended_versioning");
}

cl_uint mcl_extension_version(cl_device_id device, const char *name) {
    if (!mcl_extension_supported(device, name))
        return 0;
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

cl_int mcl_extension_require(cl_device_id device, const char *name, cl_uint version) {
    const cl_uint found = mcl_extension_version(device, name);
    if (found == 0)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device lacks the extension %s", name);
    if (found < version)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has %s %u.%u.%u, but %u.%u.%u is needed",
                        name, CL_VERSION_MAJOR(found), CL_VERSION_MINOR(found),
                        CL_VERSION_PATCH(found), CL_VERSION_MAJOR(version),
                        CL_VERSION_MINOR(version), CL_VERSION_PATCH(version));
    return CL_SUCCESS;
}
