/* The OpenCL entry points that a preloaded layer exports. They lead to the library that the program
 * would have called: through the layer, unless that library is a loader which has loaded it too. */
#include "extensions.h"
#include "route.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static pthread_mutex_t bind_lock = PTHREAD_MUTEX_INITIALIZER;
static cl_icd_dispatch driver;
static void *driver_base;
static const cl_icd_dispatch *_Atomic entrance; /* the layer's table, or &driver */

static _Thread_local const cl_icd_dispatch *starting; /* the library that this thread is starting */
static _Thread_local unsigned nesting;                /* calls under way on this thread */

/* The start of the object in which `library` finds OpenCL; NULL for none, or for this layer. */
static void *opencl_base(void *library) {
    void *base = base_of(real_dlsym(library, "clGetPlatformIDs"));
    return base == base_of(&driver) ? NULL : base;
}

static void read_table(void *library, cl_icd_dispatch *table) {
#define ENTRY_POINT(type, name, parameters, arguments) {#name, offsetof(cl_icd_dispatch, name)},
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {
#define ENTRY_WITH_SHARING
#include "entry_points.inc"
    };
    for (size_t i = 0; i < MCL_COUNT(entries); i++) {
        void *symbol = real_dlsym(library, entries[i].name);
        memcpy((char *)table + entries[i].offset, &symbol, sizeof symbol);
    }
}

/* Makes `library` the driver. A loader reads OPENCL_LAYERS in its first call, so one call is made
 * to learn whether it does. A library that the program `opened` is only taken if the layer has no
 * other way in, and if it has platforms: without them the program will try another. */
static void bind_driver(void *library, bool opened) {
    cl_icd_dispatch table = {0};
    cl_uint platforms = 0;
    Dl_info info;
    read_table(library, &table);
    starting = &table;
    table.clGetPlatformIDs(0, NULL, &platforms);
    starting = NULL;
    if (opened && (platforms == 0 || route_is_claimed()))
        return;
    if (!dladdr(real_dlsym(library, "clGetPlatformIDs"), &info))
        return;
    dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD); /* never closed: the table points into it */

    pthread_mutex_lock(&bind_lock);
    if (!atomic_load(&entrance)) {
        driver = table;
        driver_base = info.dli_fbase;
        const cl_icd_dispatch *layer = route_claim(&driver);
        atomic_store(&entrance, layer ? layer : &driver);
    }
    pthread_mutex_unlock(&bind_lock);
}

/* Offers `take` each library that was loaded after this layer, until it returns true. RTLD_NEXT
 * would miss a library that came in with a plug-in, such as a Python module. */
static void search_libraries(bool (*take)(void *library)) {
    Dl_info info;
    struct link_map *object;
    if (!dladdr1(&driver, &info, (void **)&object, RTLD_DL_LINKMAP))
        return;
    for (bool taken = false; !taken && (object = object->l_next);) {
        void *library = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
        taken = library && take(library);
        if (library)
            dlclose(library);
    }
    dlerror(); /* the failed look-ups are not the program's */
}

static bool take_driver(void *library) {
    if (opencl_base(library))
        bind_driver(library, false);
    return atomic_load(&entrance);
}

/* The table for a call from `caller`. A call made during another is either a callback of the
 * program's, or the driver using its own entry points. */
static const cl_icd_dispatch *enter(const void *caller) {
    if (starting)
        return starting;
    if (!atomic_load(&entrance))
        search_libraries(take_driver);
    const cl_icd_dispatch *table = atomic_load(&entrance);
    if (!table)
        return &driver;
    if (nesting > 0 && table != &driver) {
        const void *base = base_of(caller);
        if (base == driver_base || base == base_of(&driver))
            return &driver;
    }
    return table;
}

/* `missing` is the result where the driver has no such entry point, or there is no driver. */
#define FORWARD(type, name, parameters, arguments, missing)                                        \
    LAYER_EXPORT type name parameters {                                                            \
        const cl_icd_dispatch *table = enter(__builtin_return_address(0));                         \
        if (!(starting ? starting : &driver)->name)                                                \
            return missing;                                                                        \
        nesting++;                                                                                 \
        type result = table->name arguments;                                                       \
        nesting--;                                                                                 \
        return result;                                                                             \
    }

static cl_int no_status(const char *name) {
    return strcmp(name, "clGetPlatformIDs") ? CL_INVALID_OPERATION : CL_PLATFORM_NOT_FOUND_KHR;
}

static void *no_object(cl_int *error) {
    if (error)
        *error = CL_INVALID_OPERATION;
    return NULL;
}

#define ENTRY_POINT(...) FORWARD(__VA_ARGS__, no_status(__func__))
#define ENTRY_CREATE(...) FORWARD(__VA_ARGS__, no_object(error))
#define ENTRY_MAP ENTRY_CREATE
#define ENTRY_POINTER(...) FORWARD(__VA_ARGS__, NULL)
#define ENTRY_VOID(type, name, parameters, arguments)                                              \
    LAYER_EXPORT type name parameters {                                                            \
        const cl_icd_dispatch *table = enter(__builtin_return_address(0));                         \
        if (driver.name)                                                                           \
            table->name arguments;                                                                 \
    }
#define ENTRY_WITH_SHARING
#include "entry_points.inc"

/* libmali exports this one extension call, so programs link to it without looking it up. */
static void *_Atomic linked_import;

static bool take_import(void *library) {
    void *symbol = real_dlsym(library, "clImportMemoryARM");
    if (symbol && base_of(symbol) != base_of(&driver))
        linked_import = extensions_substitute("clImportMemoryARM", symbol);
    return linked_import;
}

LAYER_EXPORT cl_mem clImportMemoryARM(cl_context context, cl_mem_flags flags,
                                      const intptr_t *properties, void *memory, size_t size,
                                      cl_int *errcode_ret) {
    if (!linked_import)
        search_libraries(take_import);
    layer_extensions found;
    void *symbol = linked_import;
    memcpy(&found.clImportMemoryARM, &symbol, sizeof symbol);
    return symbol ? found.clImportMemoryARM(context, flags, properties, memory, size, errcode_ret)
                  : no_object(errcode_ret);
}

static void *exported(const char *name) {
#define ENTRY_POINT(type, name, parameters, arguments) {#name, (void (*)(void))(name)},
    static const struct {
        const char *name;
        void (*function)(void);
    } entries[] = {
#define ENTRY_WITH_SHARING
#include "entry_points.inc"
    };
    void *symbol = NULL;
    for (size_t i = 0; i < MCL_COUNT(entries) && !symbol; i++)
        if (strcmp(name, entries[i].name) == 0)
            memcpy(&symbol, &entries[i].function, sizeof symbol);
    return symbol;
}

void *preload_substitute(void *library, const char *name, void *symbol) {
    void *substitute = exported(name);
    if (starting || nesting > 0 || (!substitute && !extensions_know(name)))
        return symbol;
    const void *base = opencl_base(library);
    /* An ICD loader that is built into the program asks its drivers for this one name. */
    if (base && !route_is_claimed() && strcmp(name, "clGetExtensionFunctionAddress") != 0)
        bind_driver(library, true);
    dlerror();
    if (!substitute)
        return extensions_substitute(name, symbol);
    return base && atomic_load(&entrance) && base == driver_base ? substitute : symbol;
}
