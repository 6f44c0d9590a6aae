/* Platforms, and most of what can go wrong at start-up. */
#include "driver.h"

#pragma weak clIcdGetPlatformIDsKHR

struct _cl_platform_id the_platform = {&dispatch_table};
static struct _cl_platform_id useless_platform = {&dispatch_table};

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    ENTER();
    REQUIRE(platforms ? num_entries > 0 : num_platforms != NULL, CL_INVALID_VALUE);
    const cl_platform_id all[] = {&useless_platform, &the_platform};
    cl_uint count = starts_with_fault("empty_first") || starts_with_fault("broken_first") ? 2 : 1;
    if (starts_with_fault("no_platform"))
        count = 0;
    for (cl_uint i = 0; platforms && i < count && i < num_entries; i++)
        platforms[i] = all[2 - count + i];
    if (num_platforms)
        *num_platforms = count;
    return count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                         size_t *size_ret) {
    ENTER();
    const profile *device = current_profile();
    switch (name) {
    case CL_PLATFORM_PROFILE:
        REPLY_TEXT("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        REPLY_TEXT(device->device_version);
    case CL_PLATFORM_NAME:
        REPLY_TEXT(platform == &useless_platform ? "Clover" : device->platform);
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        REPLY_TEXT("ARM");
    case CL_PLATFORM_EXTENSIONS:
        REPLY_TEXT(device->extensions);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    ENTER();
    REQUIRE(devices ? num_entries > 0 : num_devices != NULL, CL_INVALID_VALUE);
    if (platform == &useless_platform && starts_with_fault("broken_first"))
        return CL_OUT_OF_HOST_MEMORY;
    const bool found = platform != &useless_platform && !starts_with_fault("no_gpu") &&
                       (device_type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT));
    if (num_devices)
        *num_devices = found;
    if (devices && found)
        devices[0] = &the_device;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

void *clGetExtensionFunctionAddress(const char *func_name) {
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return __extension__(void *) clIcdGetPlatformIDsKHR;
    if (strcmp(func_name, "clImportMemoryARM") == 0 && has_extension("cl_arm_import_memory"))
        return __extension__(void *) clImportMemoryARM;
    if (strcmp(func_name, "clGetImageRequirementsInfoEXT") == 0)
        return __extension__(void *) clGetImageRequirementsInfoEXT;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    return platform == &the_platform ? clGetExtensionFunctionAddress(func_name) : NULL;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    return platform == &the_platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}
