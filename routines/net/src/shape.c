/* Faults, memory and shapes: what every part of the graph builds on. */
#include "graph.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

cl_int mcl_net_attempt(net_graph *g, mcl_scope *scope, const char *file,
                       void (*work)(net_graph *g, void *user), void *user) {
    *g = (net_graph){.scope = scope, .file = file};
    TAILQ_INIT(&g->steps);
    if (setjmp(g->escape) == 0)
        work(g, user);
    return g->status;
}

char *mcl_net_plain(char *text) {
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    return text;
}

void mcl_net_fail(net_graph *g, cl_int status, const char *format, ...) {
    char cause[7000];
    va_list args;
    const int used =
        g->layer ? snprintf(cause, sizeof cause, "%s \"%.200s\": ", g->kind, g->layer) : 0;
    va_start(args, format);
    vsnprintf(cause + used, sizeof cause - (size_t)used, format, args);
    va_end(args);
    mcl_error_set("%s: %s", g->file, mcl_net_plain(cause));
    g->status = status;
    longjmp(g->escape, 1);
}

void *mcl_net_got(net_graph *g, void *memory) {
    if (!memory)
        mcl_net_fail(g, CL_OUT_OF_HOST_MEMORY, "out of host memory");
    return memory;
}

void *mcl_net_alloc(net_graph *g, size_t count, size_t size) {
    return mcl_net_got(g, mcl_scope_alloc(g->scope, count, size));
}

void mcl_net_spend(net_graph *g, int64_t elements) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    const size_t limit = 1 << 17; /* or the fuzzer's time goes into large constants */
#else
    const size_t limit = MCL_NET_MAX_FOLDED;
#endif
    if ((uint64_t)elements > limit - g->folded)
        mcl_net_fail(g, MCL_ERROR_TOO_LARGE,
                     "the constants to work out are past the limit of %zu elements", limit);
    g->folded += (size_t)elements;
}

int64_t mcl_net_count(const net_shape *shape) {
    int64_t count = 1;
    for (int i = 0; i < shape->rank; i++)
        count *= shape->dims[i];
    return count;
}

bool mcl_net_same_shape(const net_shape *a, const net_shape *b) {
    return a->rank == b->rank && memcmp(a->dims, b->dims, (size_t)a->rank * sizeof *a->dims) == 0;
}

/* The sizes that are not 0 are held to the limit too, so that no product of sizes can overflow. */
void mcl_net_check_shape(net_graph *g, const net_shape *shape) {
    int64_t count = 1;
    for (int i = 0; i < shape->rank; i++) {
        const int64_t size = shape->dims[i] ? shape->dims[i] : 1;
        NET_NEED(g, size > 0, "the shape %s has a negative size", mcl_net_spell(shape).text);
        if (size > (int64_t)MCL_NET_MAX_ELEMENTS / count)
            mcl_net_fail(g, MCL_ERROR_TOO_LARGE, "the shape %s is past the limit of %zu elements",
                         mcl_net_spell(shape).text, MCL_NET_MAX_ELEMENTS);
        count *= size;
    }
}

void mcl_net_push(net_graph *g, net_shape *shape, int64_t size) {
    if (shape->rank == RANKS)
        mcl_net_fail(g, MCL_ERROR_TOO_LARGE, "a tensor is past the limit of %d axes", RANKS);
    shape->dims[shape->rank++] = size;
}

net_shape mcl_net_broadcast(net_graph *g, const net_shape *a, const net_shape *b) {
    const net_shape *shorter = a->rank < b->rank ? a : b;
    net_shape both = a->rank < b->rank ? *b : *a;
    for (int i = 0; i < shorter->rank; i++) {
        int64_t *size = &both.dims[both.rank - shorter->rank + i];
        NET_NEED(g, *size == 1 || shorter->dims[i] == 1 || *size == shorter->dims[i],
                 "the shapes %s and %s do not broadcast", mcl_net_spell(a).text,
                 mcl_net_spell(b).text);
        *size = *size == 1 ? shorter->dims[i] : *size;
    }
    return both;
}

net_text mcl_net_spell(const net_shape *shape) {
    net_text spelt = {"()"};
    for (int i = 0, used = 0; i < shape->rank; i++)
        used += snprintf(spelt.text + used, sizeof spelt.text - (size_t)used, "%s%" PRId64,
                         i ? "x" : "", shape->dims[i]);
    return spelt;
}

void mcl_net_advance(const net_shape *shape, int64_t at[RANKS]) {
    for (int i = shape->rank - 1; i >= 0 && ++at[i] == shape->dims[i]; i--)
        at[i] = 0;
}
