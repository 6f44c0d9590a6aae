#include "trial.h"

#include <math.h>

enum {
    MIN_RUNS = 2,
    MAX_RUNS = 30
};

static cl_int make_random(mcl_runtime *rt, size_t count, uint32_t state, cl_mem *buffer) {
    mcl_mapping mapping;
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = mcl_size_mul(count, sizeof(float))},
                              buffer));
    MCL_TRY(mcl_map(rt, *buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        ((float *)mapping.data)[i] = (float)(state >> 8) / (1 << 23) - 1;
    }
    return mcl_unmap(rt, &mapping);
}

cl_int mcl_sgemm_trial_create(mcl_runtime *rt, sgemm_trial *trial) {
    mcl_sgemm_args *args = &trial->args;
    args->alpha = 1;
    MCL_TRY(make_random(rt, mcl_size_mul(args->m, args->k), 1, &args->a.buffer));
    MCL_TRY(make_random(rt, mcl_size_mul(args->k, args->n), 2, &args->b.buffer));
    MCL_TRY(make_random(rt, mcl_size_mul(args->m, args->n), 3, &args->c.buffer));
    return mcl_sgemm_reference_create(rt, args, &trial->reference);
}

cl_int mcl_sgemm_trial_verify(const sgemm_trial *trial, mcl_sgemm_plan *plan) {
    /* Otherwise a kernel that wrote nothing would pass on the last one's result. */
    const float poison = NAN;
    MCL_TRY_CL(clEnqueueFillBuffer(plan->rt->queue, trial->args.c.buffer, &poison, sizeof poison, 0,
                                   trial->args.m * trial->args.n * sizeof poison, 0, NULL, NULL));
    MCL_TRY(mcl_sgemm_enqueue(plan, &trial->args));
    return mcl_sgemm_reference_check(trial->reference, NULL);
}

cl_int mcl_sgemm_trial_time(const sgemm_trial *trial, mcl_sgemm_plan *plan, double *ms) {
    const double deadline = mcl_clock_ms() + SGEMM_TIMING_MS;
    for (int run = 0; run < MIN_RUNS || (run < MAX_RUNS && mcl_clock_ms() < deadline); run++) {
        const double start = mcl_clock_ms();
        MCL_TRY(mcl_sgemm_enqueue(plan, &trial->args));
        MCL_TRY_CL(clFinish(plan->rt->queue));
        const double took = mcl_clock_ms() - start;
        *ms = *ms == 0 || took < *ms ? took : *ms;
    }
    return CL_SUCCESS;
}
