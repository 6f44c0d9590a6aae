/* A file with the name of one class on each line. */
#ifndef LABELS_H
#define LABELS_H

#include <malicl/malicl.h>

typedef struct labels {
    const char *path;
    const char *const *names;
    size_t count; /* without any blank lines at the end */
} labels;

/* `scope` owns the names. */
cl_int labels_read(mcl_scope *scope, const char *path, labels *list);

/* Fails unless there is one name for each class. */
cl_int labels_check(const labels *list, size_t class_count);

#endif
