/* What every sample shares: the common options, the device, timing, results and the exit status.
 * None of it is needed to use the library. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "options.h"
#include "report.h"

#include <malicl/malicl.h>

#define SAMPLE_MAX_REPEAT 1000000

typedef struct sample {
    mcl_runtime *rt;     /* destroyed after the run, with everything made through it */
    report *out;         /* for results of the sample's own */
    const char *operand; /* from the command line, or NULL */
    size_t repeat;       /* timed runs */
    double kernel_ms;    /* for the sample to set; reported beside the compile and map times */
    mcl_clock clock;     /* that of kernel_ms: the runtime's, unless the sample changes it */
} sample;

typedef struct sample_desc {
    const char *name;
    const char *summary;
    const char *operand;       /* such as "[INPUT]", if the sample takes one */
    const option_row *options; /* beyond the common ones */
    size_t repeat;             /* the default for --repeat, if not 5 */
    mcl_runtime_desc runtime;  /* its `device` comes from the command line */
    void *settings;            /* where the options go; passed to the functions below */

    /* Optional: checks the options together before a device is opened. See SAMPLE_BAD_USAGE. */
    cl_int (*check)(void *settings);

    /* Succeeds only if its result matches a CPU reference, or else is MCL_ERROR_WRONG_RESULT.
     * MCL_ERROR_UNSUPPORTED becomes exit status 77. */
    cl_int (*run)(sample *s, void *settings);

    /* For a program whose reference comes from an option: where that option goes. If it is not
     * given, the report says nothing of `verified`. */
    const char *const *reference;
} sample_desc;

/* Returns the exit status: 0 success, 1 failure, 2 bad usage, 77 a missing device feature. */
int sample_main(int argc, char **argv, const sample_desc *desc);

/* mcl_launch, once to warm up and then `repeat` times. `*ms` is the median time, on the
 * runtime's clock. */
cl_int sample_launch(sample *s, double *ms, cl_kernel kernel, const mcl_launch_desc *desc,
                     const mcl_arg *args, size_t arg_count);

/* Calls `enqueue`, once to warm up and then `repeat` times. `*ms` is the median time on the host's
 * clock, from the call to the end of clFinish. */
cl_int sample_time(sample *s, double *ms, cl_int (*enqueue)(void *user), void *user);

/* Sorts `values`, of which there is at least one, and returns the middle. */
double sample_median(double *values, size_t count);

/* The same well-mixed sequence on every machine, from any starting `*state`. */
uint32_t sample_random(uint64_t *state);

/* The next number of that sequence as a float, from -1 up to 1. */
float sample_random_float(uint64_t *state);

#endif
