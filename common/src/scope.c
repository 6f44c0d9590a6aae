#include "internal.h"

#include <pthread.h>
#include <stdarg.h>

typedef struct owned {
    struct owned *older;
    void *object;
    mcl_release_fn release;
} owned;

struct mcl_scope {
    mcl_scope *parent;
    owned *newest;
    pthread_mutex_t lock; /* of the list; never held while an object is released */
};

/* The parent has taken it off its list already, and need not be searched. */
static void release_scope(void *scope) {
    ((mcl_scope *)scope)->parent = NULL;
    mcl_scope_destroy(scope);
}

cl_int mcl_scope_create(mcl_scope *parent, mcl_scope **scope) {
    *scope = NULL;
    mcl_scope *created = calloc(1, sizeof *created);
    if (!created)
        return MCL_FAIL_NO_MEMORY();
    pthread_mutex_init(&created->lock, NULL);
    if (parent)
        MCL_TRY(mcl_scope_own(parent, created, release_scope));
    created->parent = parent;
    *scope = created;
    return CL_SUCCESS;
}

void mcl_scope_destroy(mcl_scope *scope) {
    if (!scope)
        return;
    if (scope->parent)
        mcl_scope_disown(scope->parent, scope);

    /* Cleanup usually follows a failure, whose message matters more than any of its own. */
    char message[MCL_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", mcl_error_message());
    while (scope->newest) {
        const owned entry = *scope->newest;
        free(scope->newest);
        scope->newest = entry.older;
        entry.release(entry.object);
    }
    pthread_mutex_destroy(&scope->lock);
    free(scope);
    mcl_error_set("%s", message);
}

cl_int mcl_scope_own(mcl_scope *scope, void *object, mcl_release_fn release) {
    if (!object)
        return CL_SUCCESS;
    owned *entry = malloc(sizeof *entry);
    if (!entry) {
        release(object);
        return MCL_FAIL_NO_MEMORY();
    }
    pthread_mutex_lock(&scope->lock);
    *entry = (owned){.older = scope->newest, .object = object, .release = release};
    scope->newest = entry;
    pthread_mutex_unlock(&scope->lock);
    return CL_SUCCESS;
}

#define DEFINE_OWN(name, type, release)                                                            \
    static void release_##name(void *object) {                                                     \
        release(object);                                                                           \
    }                                                                                              \
    cl_int mcl_scope_own_##name(mcl_scope *scope, type name) {                                     \
        return mcl_scope_own(scope, name, release_##name);                                         \
    }

DEFINE_OWN(context, cl_context, clReleaseContext)
DEFINE_OWN(queue, cl_command_queue, clReleaseCommandQueue)
DEFINE_OWN(program, cl_program, clReleaseProgram)
DEFINE_OWN(kernel, cl_kernel, clReleaseKernel)
DEFINE_OWN(mem, cl_mem, clReleaseMemObject)
DEFINE_OWN(sampler, cl_sampler, clReleaseSampler)
DEFINE_OWN(event, cl_event, clReleaseEvent)

void *mcl_scope_alloc(mcl_scope *scope, size_t count, size_t size) {
    const size_t bytes = mcl_size_max(mcl_size_mul(count, size), 1);
    void *memory = bytes <= PTRDIFF_MAX ? calloc(1, bytes) : NULL;
    if (!memory) {
        mcl_error_set("out of host memory for %zu items of %zu bytes", count, size);
        return NULL;
    }
    return mcl_scope_own(scope, memory, free) == CL_SUCCESS ? memory : NULL;
}

char *mcl_scope_printf(mcl_scope *scope, const char *format, ...) {
    char *text;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0) {
        (void)MCL_FAIL_NO_MEMORY();
        return NULL;
    }
    return mcl_scope_own(scope, text, free) == CL_SUCCESS ? text : NULL;
}

/* The link to the newest entry for `object`, or the list's last link. */
static owned **find(mcl_scope *scope, const void *object) {
    owned **link = &scope->newest;
    while (*link && (*link)->object != object)
        link = &(*link)->older;
    return link;
}

/* Takes that entry off the list. Its `object` is NULL if there is none. */
static owned take(mcl_scope *scope, const void *object) {
    owned entry = {0};
    pthread_mutex_lock(&scope->lock);
    owned **link = find(scope, object);
    if (*link) {
        entry = **link;
        free(*link);
        *link = entry.older;
    }
    pthread_mutex_unlock(&scope->lock);
    return entry;
}

bool mcl_scope_owns(mcl_scope *scope, const void *object) {
    pthread_mutex_lock(&scope->lock);
    const bool found = *find(scope, object) != NULL;
    pthread_mutex_unlock(&scope->lock);
    return found;
}

bool mcl_scope_release(mcl_scope *scope, const void *object) {
    const owned entry = take(scope, object);
    if (entry.object)
        entry.release(entry.object);
    return entry.object != NULL;
}

bool mcl_scope_disown(mcl_scope *scope, const void *object) {
    const owned entry = take(scope, object);
    if (entry.release == release_scope)
        ((mcl_scope *)entry.object)->parent = NULL;
    return entry.object != NULL;
}
