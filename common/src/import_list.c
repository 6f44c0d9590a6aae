/* The imports that are alive. OpenCL has no query that tells one from an ordinary buffer. */
#include "internal.h"

#include <pthread.h>
#include <sys/queue.h>

typedef struct entry {
    LIST_ENTRY(entry) link;
    cl_mem buffer;
} entry;

static LIST_HEAD(, entry) imports;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void CL_CALLBACK forget(cl_mem buffer, void *user) {
    entry *gone = user;
    (void)buffer;
    pthread_mutex_lock(&lock);
    LIST_REMOVE(gone, link);
    pthread_mutex_unlock(&lock);
    free(gone);
}

cl_int mcl_import_remember(cl_mem buffer) {
    entry *added = malloc(sizeof *added);
    if (!added)
        return MCL_FAIL_NO_MEMORY();
    added->buffer = buffer;
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&imports, added, link);
    pthread_mutex_unlock(&lock);
    const cl_int status = clSetMemObjectDestructorCallback(buffer, forget, added);
    if (status != CL_SUCCESS)
        forget(buffer, added);
    return mcl_error_check(status, "clSetMemObjectDestructorCallback");
}

bool mcl_buffer_is_import(cl_mem buffer) {
    pthread_mutex_lock(&lock);
    const entry *at = LIST_FIRST(&imports);
    while (at && at->buffer != buffer)
        at = LIST_NEXT(at, link);
    pthread_mutex_unlock(&lock);
    return at != NULL;
}
