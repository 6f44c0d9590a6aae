/* What the command line asks for, and the parts of the sample that serve its options. */
#ifndef SGEMM_JOB_H
#define SGEMM_JOB_H

#include "npy.h"
#include "tuning.h"

typedef struct job {
    size_t size;
    double alpha, beta;
    const char *kernel_name;
    const char *a_path, *b_path, *c_path, *output; /* NULL if not given */
    tuning tuning;
    bool ladder;

    mcl_gemm_kernel kernel; /* the one to run, or the ladder's first */
    npy_file a_file, b_file, c_file;
    mcl_gemm_args product;
    mcl_gemm_plan *plan;
} job;

typedef struct outcome {
    mcl_gemm_choice choice;
    double first_element, error, gflops, call_ms, kernel_ms;
} outcome;

/* job.c: calls sample_main with this sample's options. `run` gets a job without buffers. */
int job_main(int argc, char **argv, cl_int (*run)(sample *s, void *job));

/* job.c: fails if the three matrices cannot fit in the device's memory. */
cl_int job_check_memory(const job *j, const mcl_device_info *device);

/* files.c: opens any input files, which then decide the product's sizes and order. */
cl_int files_open(mcl_runtime *rt, job *j);

/* files.c: writes `c` to the output file, if one was asked for and is not yet written. */
cl_int files_save(job *j, const float *c);

/* ladder.c: calls `step` with each kernel in turn, reports its speed, and keeps the fastest. */
typedef cl_int (*ladder_step)(sample *s, mcl_runtime *rt, job *j, mcl_gemm_kernel kernel,
                              outcome *out);
cl_int ladder_climb(sample *s, job *j, ladder_step step, outcome *best);

#endif
