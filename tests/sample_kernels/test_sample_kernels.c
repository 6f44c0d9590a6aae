#include "add.cl.h"

#include <malicl/testing.h>

static cl_int is_sum(mcl_test_state *state) {
    const cl_int *a = state->inputs[0], *b = state->inputs[1];
    for (size_t i = 0; i < state->count; i++)
        MCL_TRY(mcl_test_expect_int(state, i, (int64_t)a[i] + b[i]));
    return CL_SUCCESS;
}

static cl_int add_count(mcl_test_state *state) {
    return mcl_test_add_arg(state, mcl_arg_ulong(state->test->count));
}

/* Each work-item of `kernel` adds `width` of the elements. */
static mcl_test_case add_case(const char *name, const char *kernel, size_t width, size_t count) {
    const mcl_test_input input = {.count = count, .low = -1e9, .high = 1e9};
    return (mcl_test_case){.name = name,
                           .source = add_cl,
                           .kernel = kernel,
                           .global = {mcl_size_div_up(count, width)},
                           .local = {16},
                           .guards_tail = true,
                           .count = count,
                           .results_arg = 2,
                           .inputs = {input, input},
                           .prepare = add_count,
                           .check = is_sum};
}

int main(int argc, char **argv) {
    const mcl_test_case cases[] = {
        add_case("add_one", "add", 1, 1),
        add_case("add_odd", "add", 1, 1001),
        add_case("add4_tail_only", "add4", 4, 3),
        add_case("add4_no_tail", "add4", 4, 1000),
        add_case("add4_tail_of_1", "add4", 4, 1001),
        add_case("add4_tail_of_2", "add4", 4, 1002),
    };
    return mcl_test_main(argc, argv, cases, MCL_COUNT(cases));
}
