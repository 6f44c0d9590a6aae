/* PoCL itself, except that it refuses a queue with profiling, as Mesa does on a board whose kernel
 * gives no GPU timestamps. It is a driver and not a layer, so that it works beneath any layer. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>

static cl_icd_dispatch pocl;
static void *(*find_in_pocl)(const char *name);

static cl_command_queue refuse(cl_int *error) {
    if (error)
        *error = CL_INVALID_QUEUE_PROPERTIES;
    return NULL;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error) {
    if (properties & CL_QUEUE_PROFILING_ENABLE)
        return refuse(error);
    return pocl.clCreateCommandQueue(context, device, properties, error);
}

static cl_command_queue create_queue_from_list(cl_context context, cl_device_id device,
                                               const cl_queue_properties *list, cl_int *error) {
    for (const cl_queue_properties *pair = list; pair && *pair; pair += 2)
        if (pair[0] == CL_QUEUE_PROPERTIES && (pair[1] & CL_QUEUE_PROFILING_ENABLE))
            return refuse(error);
    return pocl.clCreateCommandQueueWithProperties(context, device, list, error);
}

/* Every handle of PoCL's starts with a pointer to the one table that is changed here. */
static void load_pocl(void) {
    void *library = dlopen("libpocl.so.2", RTLD_LAZY);
    cl_int (*list_platforms)(cl_uint, cl_platform_id *, cl_uint *);
    cl_platform_id platform;
    if (!library)
        return;
    *(void **)&find_in_pocl = dlsym(library, "clGetExtensionFunctionAddress");
    *(void **)&list_platforms = find_in_pocl("clIcdGetPlatformIDsKHR");
    if (list_platforms(1, &platform, NULL) != CL_SUCCESS)
        return;
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    pocl = *table;
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_from_list;
}

void *clGetExtensionFunctionAddress(const char *func_name) {
    if (!find_in_pocl)
        load_pocl();
    return find_in_pocl ? find_in_pocl(func_name) : NULL;
}
