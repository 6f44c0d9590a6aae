/* Step 3 of 3: the recipe's launches. */
#ifndef MALICL_RESIZE_RUN_H
#define MALICL_RESIZE_RUN_H

#include "choose.h"

/* All that one pair of sizes needs. */
typedef struct resize_job {
    mcl_runtime *rt; /* nested in the plan's; it owns the tables */
    resize_work work;
    resize_recipe recipe;
    cl_mem columns, column_weights, rows, row_weights;
} resize_job;

/* Puts the tables of the job's work on the device, as its recipe wants them. */
cl_int mcl_resize_upload_tables(resize_job *job);

cl_int mcl_resize_run(mcl_sequence *sequence, const resize_job *job, const resize_surface *src,
                      const resize_surface *dst);

#endif
