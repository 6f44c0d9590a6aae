/* The order in which a search visits a grid: the seeds, and then always the nearest untried
 * neighbour of the fastest point that still has one. */
#ifndef MALICL_TUNE_WALK_H
#define MALICL_TUNE_WALK_H

#include "grid.h"

enum {
    TUNE_MAX_VISITS = 4096
};

typedef struct tune_visit {
    tune_point point;
    double ms;   /* 0 until it is timed, and if it is rejected */
    size_t move; /* the next to try from here */
} tune_visit;

typedef struct tune_walk {
    const tune_grid *grid;
    double cautious_ms; /* if not 0: go only one step at a time, from points faster than this */
    tune_visit visits[TUNE_MAX_VISITS];
    size_t count, handed_out;
    uint64_t jumps;
} tune_walk;

/* Queues a point. Returns false if it is known already, or if the constraints forbid it. */
bool mcl_tune_walk_add(tune_walk *walk, const tune_point *point);

/* Gives the next point to time, or NULL if none is left. */
tune_visit *mcl_tune_walk_next(tune_walk *walk);

/* The first point counts as timed. */
const tune_visit *mcl_tune_walk_best(const tune_walk *walk);

#endif
