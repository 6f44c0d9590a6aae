/* Gives a program the layer's function in place of an extension call that it looks up. */
#include "extensions.h"

#include <pthread.h>
#include <string.h>

layer_extensions layer_next_extensions, layer_extension_hooks;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* of filling layer_next_extensions */
static cl_icd_dispatch own; /* the layer's own look-up calls, if it has any */

/* The call's offset in layer_extensions, or SIZE_MAX. */
static size_t offset_of(const char *wanted) {
#define EXTENSION(kind, type, name, parameters, arguments)                                         \
    if (strcmp(wanted, #name) == 0)                                                                \
        return offsetof(layer_extensions, name);
#include "extension_points.inc"
    return SIZE_MAX;
}

bool extensions_know(const char *name) {
    return offset_of(name) != SIZE_MAX;
}

void *extensions_substitute(const char *name, void *address) {
    const size_t offset = address && name ? offset_of(name) : SIZE_MAX;
    void *hook, *next;
    /* A driver's pointer to its own exported call may lead to the layer's export already. */
    if (offset == SIZE_MAX || base_of(address) == base_of(&own))
        return address;
    memcpy(&hook, (char *)&layer_extension_hooks + offset, sizeof hook);
    pthread_mutex_lock(&lock);
    memcpy(&next, (char *)&layer_next_extensions + offset, sizeof next);
    if (!next)
        memcpy((char *)&layer_next_extensions + offset, &address, sizeof address);
    pthread_mutex_unlock(&lock);
    return hook && (!next || next == address) ? hook : address;
}

/* layer_next is read afresh, since the program may settle on another driver. */
#define NEXT(name) (own.name ? own.name : layer_next.name)

static void *look_up(const char *name) {
    return extensions_substitute(name, NEXT(clGetExtensionFunctionAddress)(name));
}

static void *look_up_on(cl_platform_id platform, const char *name) {
    return extensions_substitute(name,
                                 NEXT(clGetExtensionFunctionAddressForPlatform)(platform, name));
}

#define INSTALL(name, replacement)                                                                 \
    own.name = table->name == layer_next.name ? NULL : table->name;                                \
    table->name = table->name ? (replacement) : NULL

void extensions_install(cl_icd_dispatch *table) {
    INSTALL(clGetExtensionFunctionAddress, look_up);
    INSTALL(clGetExtensionFunctionAddressForPlatform, look_up_on);
}
