/* Marks on OpenCL handles, for what no query tells: that a buffer is an import, say. They are the
 * whole process's, since handles pass between runtimes and threads. */
#ifndef MALICL_MARK_H
#define MALICL_MARK_H

#include "internal.h"

#include <sys/queue.h>

typedef enum mcl_mark_kind {
    MCL_MARK_IMPORT,    /* on a buffer */
    MCL_MARK_MAPPED,    /* on the outermost buffer, or the image, that holds mapped bytes */
    MCL_MARK_LAUNCHING, /* on a kernel, from the setting of its arguments to its last slice */
    MCL_MARK_HELD,      /* on the event of a deferred launch that is not on its queue yet */
    MCL_MARK_KINDS
} mcl_mark_kind;

/* Whoever adds a mark keeps it in place until it is removed. */
typedef struct mcl_mark {
    mcl_mark_kind kind;
    const void *handle;
    LIST_ENTRY(mcl_mark) link;
} mcl_mark;

/* Returns false if the handle has another mark of that kind too. */
bool mcl_mark_add(mcl_mark *mark, mcl_mark_kind kind, const void *handle);

/* Does nothing to a zeroed mark, or to one that is removed already. */
void mcl_mark_remove(mcl_mark *mark);

/* Whether any handle has such a mark. This takes no lock. */
bool mcl_marks_exist(mcl_mark_kind kind);

/* It runs under a lock that the driver's callbacks take too, so it makes no OpenCL call. */
typedef bool (*mcl_mark_fn)(const mcl_mark *mark, const void *user);

/* Whether the handle has such a mark, for which the optional `matches` is true. */
bool mcl_mark_find(mcl_mark_kind kind, const void *handle, mcl_mark_fn matches, const void *user);

#endif
