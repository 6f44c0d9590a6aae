/* What the command line asks for. */
#ifndef SAMPLE_JOB_H
#define SAMPLE_JOB_H

#include "matrices.h"
#include "sample.h"

typedef struct job {
    size_t size;
    double alpha, beta, tune_seconds;
    const char *kernel_name, *output, *tuning_file;
    bool tune;
    matrices matrices;
    mcl_sgemm_kernel first, last; /* the kernels to run */
    mcl_sgemm_args product;
    mcl_sgemm_plan *plan;
} job;

/* sample_main with this sample's options. `run` gets a checked job, still without buffers. */
int job_main(int argc, char **argv, cl_int (*run)(sample *s, void *job));

#endif
