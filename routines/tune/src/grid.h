/* A space as a grid: each parameter is an axis, and a variant is an index along each. */
#ifndef MALICL_TUNE_GRID_H
#define MALICL_TUNE_GRID_H

#include <malicl/tune.h>

enum {
    TUNE_MAX_AXES = MCL_TUNE_MAX_PARAMETERS + 1 /* the work-group size is the last */
};

typedef struct tune_axis {
    const char *name;
    bool defined; /* for the compiler */
    const char **values;
    size_t count;
} tune_axis;

typedef struct tune_point {
    uint16_t at[TUNE_MAX_AXES];
} tune_point;

typedef struct tune_grid {
    mcl_scope *scope;
    const mcl_tune_space *space;
    tune_axis axes[TUNE_MAX_AXES];
    size_t axis_count;
    tune_point origin; /* the default */
} tune_grid;

/* Checks the space, and lays it out in memory that `rt` owns. */
cl_int mcl_tune_grid_create(mcl_runtime *rt, const mcl_tune_space *space, tune_grid *grid);

/* Reads "ROWS=4 local=8x8". A value that an axis lacks is added if `extend`, and else refused. */
cl_int mcl_tune_grid_find(tune_grid *grid, const char *text, bool extend, tune_point *point);

/* Spells a point out, in memory that `scope` owns. */
cl_int mcl_tune_grid_variant(const tune_grid *grid, const tune_point *point, mcl_scope *scope,
                             mcl_tune_variant *variant);

/* Whether the space's constraints let a point through. */
bool mcl_tune_grid_allows(const tune_grid *grid, const tune_point *point);

#endif
