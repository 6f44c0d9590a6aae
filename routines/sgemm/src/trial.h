/* A product of random matrices on which the tuner checks and times configs. */
#ifndef MALICL_SGEMM_TRIAL_H
#define MALICL_SGEMM_TRIAL_H

#include "plan.h"

#include <malicl/sgemm_verify.h>

enum {
    SGEMM_TIMING_MS = 60
}; /* a timing repeats a product for about this long */

typedef struct sgemm_trial {
    mcl_sgemm_args args;
    mcl_sgemm_reference *reference;
} sgemm_trial;

/* Makes matrices, which `rt` owns, for the shape in `trial->args`. */
cl_int mcl_sgemm_trial_create(mcl_runtime *rt, sgemm_trial *trial);

/* Runs it once with the plan's forced config, and checks the result. */
cl_int mcl_sgemm_trial_verify(const sgemm_trial *trial, mcl_sgemm_plan *plan);

/* Lowers `*ms`, or sets it if it is 0, to the fastest of a few runs. */
cl_int mcl_sgemm_trial_time(const sgemm_trial *trial, mcl_sgemm_plan *plan, double *ms);

#endif
