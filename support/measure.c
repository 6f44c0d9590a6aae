#include "sample.h"

#include <stdlib.h>

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double sample_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

cl_int sample_launch(sample *s, double *ms, cl_kernel kernel, const mcl_launch_desc *desc,
                     const mcl_arg *args, size_t arg_count) {
    double *times = mcl_scope_alloc(s->rt->scope, s->repeat + 1, sizeof *times);
    if (!times)
        return CL_OUT_OF_HOST_MEMORY;
    mcl_launch_desc timed = *desc;
    for (size_t i = 0; i <= s->repeat; i++) {
        timed.kernel_ms = &times[i];
        MCL_TRY(mcl_launch(s->rt, kernel, &timed, args, arg_count));
    }
    *ms = sample_median(times + 1, s->repeat);
    mcl_scope_release(s->rt->scope, times);
    return CL_SUCCESS;
}

cl_int sample_time(sample *s, double *ms, cl_int (*enqueue)(void *user), void *user) {
    double *times = mcl_scope_alloc(s->rt->scope, s->repeat + 1, sizeof *times);
    if (!times)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i <= s->repeat; i++) {
        const double start = mcl_clock_ms();
        MCL_TRY(enqueue(user));
        MCL_TRY_CL(clFinish(s->rt->queue));
        times[i] = mcl_clock_ms() - start;
    }
    if (ms == &s->kernel_ms)
        s->clock = MCL_CLOCK_HOST;
    *ms = sample_median(times + 1, s->repeat);
    mcl_scope_release(s->rt->scope, times);
    return CL_SUCCESS;
}

/* The top half of a 64-bit linear congruential generator, with Knuth's MMIX constants. */
uint32_t sample_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 32);
}

float sample_random_float(uint64_t *state) {
    return (float)(sample_random(state) >> 8) / (1 << 23) - 1;
}
