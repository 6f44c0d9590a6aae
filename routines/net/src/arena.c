/* Gives each store its place in its buffer. */
#include "layout.h"

#include <stdlib.h>

enum {
    UNIT = 128 /* bytes, which are whole cache lines */
};

/* A store's place in the arena, in bytes. */
typedef struct block {
    net_store *store;
    int64_t start, size;
    int64_t turn; /* orders the blocks of one size */
} block;

static int64_t bytes_of(const net_store *store) {
    return (store->count * (int64_t)mcl_type_size(store->type) + UNIT - 1) / UNIT * UNIT;
}

static int largest_first(const void *a, const void *b) {
    const block *x = a, *y = b;
    if (x->size != y->size)
        return x->size < y->size ? 1 : -1;
    return (x->turn > y->turn) - (x->turn < y->turn);
}

/* Moves blocks[count] to the lowest gap among the blocks that live at the same time, and returns
 * its end. Those before it are in order of start, and stay so. */
static int64_t fit(block *blocks, size_t count) {
    block next = blocks[count];
    for (const block *b = blocks; b < blocks + count && b->start < next.start + next.size; b++)
        if (b->store->first <= next.store->last && next.store->first <= b->store->last &&
            b->start + b->size > next.start)
            next.start = b->start + b->size;
    for (; count > 0 && blocks[count - 1].start > next.start; count--)
        blocks[count] = blocks[count - 1];
    blocks[count] = next;
    next.store->start = next.start / (int64_t)mcl_type_size(next.store->type);
    return next.start + next.size;
}

/* Returns the arena's bytes. Of stores of one size, the earliest goes first if `direction` is 1. */
static int64_t place_in_arena(net_layout *l, int64_t direction) {
    block *blocks = mcl_net_alloc(&l->graph, l->launch_count, sizeof *blocks);
    size_t count = 0;
    int64_t size = 0;
    for (net_store *store = l->stores; store; store = store->next)
        if (store->buffer == NET_ARENA && store->first && store->count)
            blocks[count++] = (block){store, 0, bytes_of(store), direction * (int64_t)store->first};
    qsort(blocks, count, sizeof *blocks, largest_first);
    for (size_t i = 0; i < count; i++) {
        const int64_t end = fit(blocks, i);
        size = end > size ? end : size;
    }
    return size;
}

static void place_constants(net_layout *l) {
    net_step *step;
    for (net_store *store = l->stores; store; store = store->next) {
        if (store->buffer == NET_CONSTANTS && store->first) {
            store->start = l->constant_count;
            l->constant_count += bytes_of(store) / (int64_t)sizeof(float);
        }
    }
    TAILQ_FOREACH(step, &l->graph.steps, link) {
        for (net_taps *t = step->taps; step->kind == NET_WINDOW && t < step->taps + 2; t++) {
            t->start = l->constant_count / 2;
            l->constant_count += 2 * (t->taps ? t->size * t->count : 1);
        }
    }
}

void mcl_net_fill_arena(net_layout *l) {
    /* Either order can leave a fifth of the arena as gaps where the other leaves none. */
    const int64_t backwards = place_in_arena(l, -1), forwards = place_in_arena(l, 1);
    const int64_t size = backwards < forwards ? place_in_arena(l, -1) : forwards;
    l->arena_count = size / (int64_t)mcl_type_size(l->type);
    place_constants(l);
    if (l->arena_count > (int64_t)MCL_NET_MAX_ELEMENTS ||
        l->constant_count > (int64_t)MCL_NET_MAX_ELEMENTS)
        mcl_net_fail(&l->graph, MCL_ERROR_TOO_LARGE,
                     "its live tensors are past the limit of %zu elements", MCL_NET_MAX_ELEMENTS);
}
