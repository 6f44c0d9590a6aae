/* The ways to reset, run and check squares.cl. Their `user` is the output buffer. */
#ifndef TEST_SQUARES_H
#define TEST_SQUARES_H

#include <malicl/tune.h>

#include "squares.cl.h"

enum {
    SQUARES = 1001
};

static inline cl_int squares_reset(const mcl_tune_trial *trial, void *out) {
    return mcl_error_check(
        clEnqueueFillBuffer(trial->rt->queue, out, "x", 1, 0, SQUARES * 4, 0, NULL, NULL),
        "clEnqueueFillBuffer");
}

static inline cl_int squares_run(const mcl_tune_trial *trial, void *out) {
    mcl_launch_desc launch = trial->launch;
    launch.global[0] = SQUARES;
    launch.guards_tail = true;
    return mcl_launch(trial->rt, trial->variant->kernel, &launch,
                      MCL_ARGS(mcl_arg_mem(out), mcl_arg_uint(SQUARES)));
}

static inline cl_int squares_check(const mcl_tune_trial *trial, void *out) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(trial->rt, out, CL_MAP_READ, &mapping));
    for (cl_uint i = 0; i < SQUARES; i++)
        if (((const cl_uint *)mapping.data)[i] != i * i)
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "element %u is wrong", i);
    return CL_SUCCESS;
}

#endif
