/* What the command line asks for, and where the layer's numbers come from. */
#ifndef DENSE_LAYER_JOB_H
#define DENSE_LAYER_JOB_H

#include "../sgemm/tuning.h"
#include "npy.h"

/* The buffers of a layer. SCALES has the scale of each column of an 8-bit W. */
typedef enum part {
    PART_X,
    PART_W,
    PART_BIAS,
    PART_SCALES
} part;

typedef struct job {
    /* The sizes, the activation and `half_sums`, and the types if there are files. A is X, B is W
     * and C is Y. */
    mcl_gemm_args layer;
    mcl_type type; /* of X and W */
    bool type_given;
    bool table;                                /* run every type, and compare them */
    tuning tuning;                             /* for each type */
    const char *paths[PART_BIAS + 1], *output; /* NULL if not given */
    npy_file files[PART_BIAS + 1];
    npy_array y; /* the shape that the output file gets */
} job;

/* The layer in one type. */
typedef struct layer_run {
    mcl_gemm_plan *plan;
    mcl_gemm_args layer;
    mcl_gemm_choice choice;
    double call_ms, error;
} layer_run;

/* job.c: calls sample_main with this sample's options. `run` gets a checked job. */
int job_main(int argc, char **argv, cl_int (*run)(sample *s, void *job));

/* files.c: opens the input files, which then decide the layer's sizes and types. */
cl_int files_open(mcl_runtime *rt, job *j);

/* files.c: writes the values of Y to the output file. */
cl_int files_save(const job *j, mcl_type type, const void *y);

/* results.c: prints the runs. In a table, the speed-ups are over the first. */
void results_report(report *out, const job *j, const layer_run *runs, size_t count);

/* example.c makes up a layer of real numbers. In 8 bits, X is stored with this scale. */
#define EXAMPLE_X_SCALE (1.0f / 127)

/* example.c: stores `count` values of one part of that layer, rounded to the type of `layer`. */
void example_fill(const mcl_gemm_args *layer, part which, void *values, size_t count);

/* example.c: returns the root-mean-square distance of `y` from what the unrounded layer gives in
 * float64, relative to the size of that result. It looks at 1,000 elements. */
double example_error(const mcl_gemm_args *layer, const void *y);

#endif
