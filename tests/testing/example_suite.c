/* One case that passes, one that fails and one that is skipped, for test_testing_main.py. */
#include "subjects.cl.h"

#include <malicl/testing.h>

static cl_int is_copy(mcl_test_state *state) {
    const float *in = state->inputs[0];
    for (size_t i = 0; i < state->count; i++)
        MCL_TRY(mcl_test_expect_float(state, i, in[i]));
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
#define NUDGE(steps)                                                                               \
    .source = subjects_cl, .kernel = "nudge", .global = {9}, .type = MCL_TEST_FLOAT,               \
    .results_arg = 1, .inputs = {{.count = 9, .type = MCL_TEST_FLOAT}},                            \
    .args = MCL_ARGS(mcl_arg_int(steps)), .check = is_copy
    const mcl_test_case cases[] = {
        {NUDGE(0)},
        {NUDGE(3), .name = "nudge_too_far"},
        {NUDGE(0), .name = "exotic", .needs.extension = "cl_none_such"},
    };
    return mcl_test_main(argc, argv, cases, MCL_COUNT(cases));
}
