/* Gives each store its place in its buffer. */
#include "layout.h"

#include <stdlib.h>

enum {
    UNIT = 32 /* elements, which are whole cache lines */
};

static int64_t size_of(const net_store *store) {
    return (store->count + UNIT - 1) / UNIT * UNIT;
}

static int largest_first(const void *a, const void *b) {
    const net_store *x = *(net_store *const *)a, *y = *(net_store *const *)b;
    return x->count != y->count ? (x->count < y->count ? 1 : -1)
                                : (x->first > y->first) - (x->first < y->first);
}

/* Takes the lowest gap among the stores that live at the same time. `placed` is in order of start.
 */
static void fit(net_store **placed, size_t count, net_store *store) {
    for (size_t i = 0; i < count && placed[i]->start < store->start + size_of(store); i++)
        if (placed[i]->first <= store->last && store->first <= placed[i]->last &&
            placed[i]->start + size_of(placed[i]) > store->start)
            store->start = placed[i]->start + size_of(placed[i]);
    for (; count > 0 && placed[count - 1]->start > store->start; count--)
        placed[count] = placed[count - 1];
    placed[count] = store;
}

void mcl_net_fill_arena(net_layout *l) {
    net_store **stores = mcl_net_alloc(&l->graph, l->launch_count, sizeof *stores);
    size_t count = 0;
    for (net_store *store = l->stores; store; store = store->next) {
        if (store->buffer == NET_ARENA && store->first && store->count)
            stores[count++] = store;
        if (store->buffer == NET_CONSTANTS && store->first) {
            store->start = l->constant_count;
            l->constant_count += size_of(store);
        }
    }
    qsort(stores, count, sizeof *stores, largest_first);
    for (size_t i = 0; i < count; i++) {
        net_store *store = stores[i];
        fit(stores, i, store);
        if (store->start + size_of(store) > l->arena_count)
            l->arena_count = store->start + size_of(store);
    }
    net_step *step;
    TAILQ_FOREACH(step, &l->graph.steps, link) {
        for (int i = 0; step->kind == NET_WINDOW && i < 2; i++) {
            step->taps[i].start = l->constant_count / 2;
            l->constant_count +=
                2 * (step->taps[i].taps ? step->taps[i].size * step->taps[i].count : 1);
        }
    }
    if (l->arena_count > (int64_t)MCL_NET_MAX_ELEMENTS ||
        l->constant_count > (int64_t)MCL_NET_MAX_ELEMENTS)
        mcl_net_fail(&l->graph, MCL_ERROR_TOO_LARGE,
                     "its live tensors are past the limit of %zu elements", MCL_NET_MAX_ELEMENTS);
}
