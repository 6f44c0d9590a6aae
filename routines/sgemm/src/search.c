#include "search.h"

#include <string.h>

/* Only configs this close to the fastest have their neighbours tried. */
#define PROMISING 1.5

void mcl_sgemm_search_add(sgemm_search *search, const sgemm_config *config) {
    if (search->count == SGEMM_MAX_CANDIDATES || !mcl_sgemm_config_valid(config))
        return;
    for (size_t i = 0; i < search->count; i++)
        if (memcmp(&search->candidates[i].config, config, sizeof *config) == 0)
            return;
    search->candidates[search->count++] = (sgemm_candidate){.config = *config};
}

/* Queues `*config` with each of `values` in turn at `field`, which is one of its members. */
static void vary(sgemm_search *search, sgemm_config *config, unsigned *field,
                 const unsigned *values, size_t count) {
    const unsigned original = *field;
    for (size_t i = 0; i < count; i++) {
        *field = values[i];
        mcl_sgemm_search_add(search, config);
    }
    *field = original;
}

#define VARY(field, ...)                                                                           \
    vary(search, &c, &c.field, (const unsigned[]){__VA_ARGS__},                                    \
         MCL_COUNT(((const unsigned[]){__VA_ARGS__})))

/* Doubles one member and halves another, and the other way round. */
static void trade(sgemm_search *search, sgemm_config *config, unsigned *one, unsigned *other) {
    const sgemm_config original = *config;
    const unsigned a = *one, b = *other;
    *one = a * 2, *other = b / 2;
    mcl_sgemm_search_add(search, config);
    *one = a / 2, *other = b * 2;
    mcl_sgemm_search_add(search, config);
    *config = original;
}

/* Steps that make no sense for a kernel give invalid configs, which are dropped. */
static void add_neighbours(sgemm_search *search, sgemm_config c) {
    if (c.group_x == 0) {
        c.group_x = c.group_y = 8;
        mcl_sgemm_search_add(search, &c);
    }
    VARY(images, 1, 2);
    VARY(cols, c.cols * 2, c.cols / 2, c.cols + 4, c.cols - 4, c.cols + 8);
    VARY(rows, c.rows * 2, c.rows / 2, c.rows + 2, c.rows - 2, c.rows + 1, c.rows - 1);
    trade(search, &c, &c.rows, &c.cols);
    trade(search, &c, &c.group_x, &c.group_y);
    VARY(group_x, c.group_x * 2, c.group_x / 2);
    VARY(group_y, c.group_y * 2, c.group_y / 2);
    VARY(depth, c.depth * 2, c.depth / 2, 1, 4);
    VARY(vector, c.vector * 2, c.vector / 2);
    VARY(splits, 0, 1, 2, 3, 4, 8, c.splits * 2);
}

const sgemm_candidate *mcl_sgemm_search_best(const sgemm_search *search) {
    const sgemm_candidate *best = NULL;
    for (const sgemm_candidate *c = search->candidates; c < search->candidates + search->count; c++)
        if (c->ms > 0 && (!best || c->ms < best->ms))
            best = c;
    return best;
}

sgemm_candidate *mcl_sgemm_search_next(sgemm_search *search) {
    while (search->handed_out == search->count) {
        const sgemm_candidate *best = mcl_sgemm_search_best(search);
        sgemm_candidate *from = NULL;
        for (sgemm_candidate *c = search->candidates; c < search->candidates + search->count; c++)
            if (c->ms > 0 && !c->expanded && (!from || c->ms < from->ms))
                from = c;
        if (!from || !best || from->ms > PROMISING * best->ms)
            return NULL;
        from->expanded = true;
        add_neighbours(search, from->config);
    }
    return &search->candidates[search->handed_out++];
}
