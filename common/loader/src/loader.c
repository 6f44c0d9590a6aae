/* Chooses the OpenCL library. None is ever closed: a driver may have started threads. */
#include "internal.h"

static const char *const icd_loaders[] = {"libOpenCL.so.1", "libOpenCL.so"};
static const char *const mali_drivers[] = {"libmali.so.1", "libmali.so.0", "libmali.so",
                                           "libMali.so", "libGLES_mali.so"};

enum {
    MAX_ATTEMPTS = 1 + COUNT(icd_loaders) + COUNT(mali_drivers)
};

static struct {
    mcl_loader_attempt attempts[MAX_ATTEMPTS];
    char errors[MAX_ATTEMPTS][1024];
    size_t count;
    mcl_loader_attempt *best;
    cl_icd_dispatch library;      /* the entry points of `best` */
    const cl_icd_dispatch *calls; /* the same, behind any layers */
    char error[1200];
} state;

static void find_calls(void *library, cl_icd_dispatch *calls) {
#define ENTRY_WITH_SHARING
#define ENTRY_POINT(type, name, parameters, arguments) find_function(library, #name, &calls->name);
#include "../entry_points.inc"
}

/* clGetPlatformIDs where no library could be loaded. */
static cl_int CL_API_CALL no_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    (void)room;
    (void)platforms;
    if (count)
        *count = 0;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

static void count_gpus(const cl_icd_dispatch *calls, mcl_loader_attempt *attempt) {
    cl_platform_id platforms[64];
    cl_uint count = 0;
    attempt->status = calls->clGetPlatformIDs(COUNT(platforms), platforms, &count);
    attempt->platforms = attempt->status == CL_SUCCESS ? count : 0;
    for (size_t i = 0; i < attempt->platforms && i < COUNT(platforms); i++)
        if (calls->clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 0, NULL, &count) == CL_SUCCESS)
            attempt->gpus += count;
}

static int rank(const mcl_loader_attempt *attempt) {
    return !attempt ? 0 : attempt->gpus ? 3 : attempt->platforms ? 2 : 1;
}

static bool found_gpu(void) {
    return state.best && state.best->gpus;
}

/* Records what the library offers, and keeps it if it beats those before it. `library` is the
 * result of dlopen, taken just before. Returns whether it is an OpenCL library. */
static bool try_library(const char *name, void *library) {
    char *error = state.errors[state.count];
    mcl_loader_attempt *attempt = &state.attempts[state.count++];
    *attempt = (mcl_loader_attempt){.name = name, .status = CL_PLATFORM_NOT_FOUND_KHR};

    Dl_info file;
    if (!library || !dlsym(library, "clGetDeviceIDs") ||
        !dladdr(dlsym(library, "clGetPlatformIDs"), &file)) {
        snprintf(error, sizeof state.errors[0], "%s", dlerror());
        attempt->error = error;
        return false;
    }
    attempt->path = file.dli_fname;

    cl_icd_dispatch calls = {0};
    find_calls(library, &calls);
    count_gpus(&calls, attempt);
    if (rank(attempt) > rank(state.best)) {
        state.best = attempt;
        state.library = calls;
    }
    return true;
}

static bool try_name(const char *name) {
    return try_library(name, dlopen(name, RTLD_LAZY | RTLD_LOCAL));
}

/* Returns whether a Mali driver was chosen over what came before it. */
static bool search(void) {
    Dl_info file;
    void *present = dlsym(RTLD_DEFAULT, "clGetPlatformIDs");
    if (present && dladdr(present, &file))
        try_library(file.dli_fname, dlopen(NULL, RTLD_LAZY));

    /* Both names are one library, so the second is only for when the first is absent. */
    for (size_t i = 0; i < COUNT(icd_loaders) && !found_gpu(); i++)
        if (try_name(icd_loaders[i]))
            break;

    const mcl_loader_attempt *before = state.best;
    for (size_t i = 0; i < COUNT(mali_drivers) && !found_gpu(); i++)
        try_name(mali_drivers[i]);
    return state.best != before;
}

/* A copy that lasts, or NULL if the variable is unset or empty. */
static char *copy_variable(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? strdup(value) : NULL;
}

static void load(void) {
    char *layers = copy_variable("OPENCL_LAYERS"); /* first: ocl-icd cuts it short in place */
    const char *named = copy_variable("MALICL_OPENCL_LIBRARY");
    bool direct = false;
    state.library.clGetPlatformIDs = no_platforms;
    if (named)
        try_name(named);
    else
        direct = search();

    state.calls = &state.library;
    if (state.best) {
        state.best->chosen = true;
        state.calls = mcl_loader_add_layers(&state.library, layers, !direct);
    } else if (named) {
        snprintf(state.error, sizeof state.error, "MALICL_OPENCL_LIBRARY: %s", state.errors[0]);
    } else {
        snprintf(state.error, sizeof state.error,
                 "none of libOpenCL, libmali, libMali and libGLES_mali could be loaded");
    }
    free(layers);
}

const cl_icd_dispatch *mcl_loader_calls(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return state.calls;
}

const mcl_loader_attempt *mcl_loader_get_attempts(size_t *count) {
    mcl_loader_calls();
    *count = state.count;
    return state.attempts;
}

const char *mcl_loader_error(void) {
    mcl_loader_calls();
    return state.best ? NULL : state.error;
}
