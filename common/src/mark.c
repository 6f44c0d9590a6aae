#include "mark.h"

#include <pthread.h>

enum {
    BUCKETS = 61
};

static LIST_HEAD(bucket, mcl_mark) buckets[BUCKETS];
static atomic_size_t counts[MCL_MARK_KINDS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct bucket *bucket_of(const void *handle) {
    return &buckets[(uintptr_t)handle % BUCKETS];
}

static bool search(mcl_mark_kind kind, const void *handle, mcl_mark_fn matches, const void *user) {
    for (const mcl_mark *at = LIST_FIRST(bucket_of(handle)); at; at = LIST_NEXT(at, link))
        if (at->handle == handle && at->kind == kind && (!matches || matches(at, user)))
            return true;
    return false;
}

bool mcl_mark_add(mcl_mark *mark, mcl_mark_kind kind, const void *handle) {
    *mark = (mcl_mark){.kind = kind, .handle = handle};
    if (!handle)
        return true;
    pthread_mutex_lock(&lock);
    const bool alone = !search(kind, handle, NULL, NULL);
    LIST_INSERT_HEAD(bucket_of(handle), mark, link);
    counts[kind]++;
    pthread_mutex_unlock(&lock);
    return alone;
}

void mcl_mark_remove(mcl_mark *mark) {
    if (!mark->handle)
        return;
    pthread_mutex_lock(&lock);
    LIST_REMOVE(mark, link);
    counts[mark->kind]--;
    pthread_mutex_unlock(&lock);
    mark->handle = NULL;
}

bool mcl_marks_exist(mcl_mark_kind kind) {
    return counts[kind] != 0;
}

bool mcl_mark_find(mcl_mark_kind kind, const void *handle, mcl_mark_fn matches, const void *user) {
    if (!mcl_marks_exist(kind))
        return false;
    pthread_mutex_lock(&lock);
    const bool found = search(kind, handle, matches, user);
    pthread_mutex_unlock(&lock);
    return found;
}
