/* One call of the program's, as the wrappers see it. */
#ifndef TRACER_CALL_H
#define TRACER_CALL_H

#include "layer.h"
#include "line.h"

#include <time.h>

typedef struct call {
    const char *name;
    uint64_t start_ns, end_ns;
    cl_int status;
} call;

static inline uint64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

/* Starts the call's event, and leaves its `args` open for more. `object` may be NULL. */
void call_begin_event(line *out, const call *made, const void *object);

#endif
