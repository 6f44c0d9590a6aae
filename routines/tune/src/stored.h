/* A space's entry in its tuning file. */
#ifndef MALICL_TUNE_STORED_H
#define MALICL_TUNE_STORED_H

#include "grid.h"

typedef struct tune_place {
    const char *path; /* NULL if there is no place for the file */
    mcl_tuning_entry entry;
} tune_place;

/* Works out the file and the key. `rt` owns the path. */
cl_int mcl_tune_locate(mcl_runtime *rt, const mcl_tune_space *space, tune_place *place);

/* Looks for the stored winner. Having none is no failure. */
cl_int mcl_tune_recall(mcl_runtime *rt, tune_grid *grid, const tune_place *place, tune_point *point,
                       bool *found);

#endif
