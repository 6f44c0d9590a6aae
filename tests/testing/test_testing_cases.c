/* The harness must catch each kind of fault, and say where it is. */
#include "subjects.cl.h"
#include "test_support.h"

#include <malicl/testing.h>
#include <math.h>

static const cl_int zero_to_five[] = {0, 1, 2, 3, 4, 5};

static cl_int run_indices(void **state, int skipped, int stray) {
    const mcl_test_case test = {.source = subjects_cl,
                                .kernel = "indices",
                                .global = {3, 2},
                                .offset = {4, 9},
                                .args = MCL_ARGS(mcl_arg_int(skipped), mcl_arg_int(stray)),
                                .expected = zero_to_five};
    return mcl_test_case_run(*state, &test);
}

static void wrong_missing_and_stray_writes_are_located(void **state) {
    assert_ok(run_indices(state, -1, 0));
    assert_fails(run_indices(state, 5, 4), MCL_ERROR_WRONG_RESULT,
                 "kernel indices: results[4]: expected 4, got -7");
    assert_fails(run_indices(state, 0, 0), MCL_ERROR_WRONG_RESULT, "never written");
    assert_fails(run_indices(state, -1, 6), MCL_ERROR_WRONG_RESULT,
                 "past the results, at index 6 of 6");
    assert_fails(run_indices(state, -1, 1029), MCL_ERROR_WRONG_RESULT, "at index 1029");
    assert_fails(run_indices(state, -1, -1), MCL_ERROR_WRONG_RESULT,
                 "before the results, at index -1");
    assert_fails(run_indices(state, -1, -1024), MCL_ERROR_WRONG_RESULT, "at index -1024");
}

static cl_int second_is_unwritten(mcl_test_state *state) {
    return mcl_test_expect_unwritten(state, 1);
}

static cl_int reads_past_the_end(mcl_test_state *state) {
    return mcl_test_expect_int(state, state->count, 0);
}

static cl_int add_no_faults(mcl_test_state *state) {
    MCL_TRY(mcl_test_add_arg(state, mcl_arg_int(-1)));
    return mcl_test_add_arg(state, mcl_arg_int(0));
}

static void results_start_as_poison_or_zeros(void **state) {
    mcl_test_case test = {.source = subjects_cl,
                          .kernel = "indices",
                          .count = 2,
                          .prepare = add_no_faults,
                          .check = second_is_unwritten};
    assert_ok(mcl_test_case_run(*state, &test));
    test.global[0] = 2;
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT,
                 "expected no write, got 1");
    test.check = reads_past_the_end;
    assert_fails(mcl_test_case_run(*state, &test), CL_INVALID_VALUE, "no result 2");

    test.check = NULL;
    test.zeroed = true;
    test.count = 3;
    test.expected = (const cl_int[]){0, 1, 0};
    assert_ok(mcl_test_case_run(*state, &test));
}

static void floats_are_compared_in_ulps(void **state) {
    const float values[] = {1.5F, -1e-20F, NAN};
    mcl_test_case test = {.source = subjects_cl,
                          .kernel = "nudge",
                          .global = {3},
                          .type = MCL_TEST_FLOAT,
                          .results_arg = 1,
                          .inputs = {{.count = 3, .type = MCL_TEST_FLOAT, .data = values}},
                          .args = MCL_ARGS(mcl_arg_int(2)),
                          .expected = values,
                          .ulps = 2};
    assert_ok(mcl_test_case_run(*state, &test));
    test.ulps = 1.9;
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT,
                 "expected 1.5, got 1.50000024: off by 2 ULPs");

    test.ulps = 2; /* the poison is a NaN, but not the one that is expected */
    test.global[0] = 2;
    test.count = 3;
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT, "never written");
}

static void lines_options_and_narrow_types(void **state) {
    const char *const lines[] = {"// a comment that must end here",
                                 "kernel void k(global char *out) {\n", "    *out = VALUE;", "}",
                                 NULL};
    mcl_test_case test = {.lines = lines,
                          .kernel = "k",
                          .options = "-DVALUE=-3",
                          .type = MCL_TEST_CHAR,
                          .expected = (const cl_char[]){-3}};
    assert_ok(mcl_test_case_run(*state, &test));
    test.line_count = 4;
    test.type = MCL_TEST_UCHAR;
    test.expected = (const cl_uchar[]){200};
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT, "expected 200, got 253");
}

static void single_calls_return_the_results(void **state) {
    const mcl_kernel_desc geometry = {.source = subjects_cl, .name = "geometry"};
    const mcl_kernel_desc indices = {.source = subjects_cl, .name = "indices"};
    cl_int out[4];
    assert_ok(mcl_test_run_single(*state, &geometry, out, sizeof out));
    assert_memory_equal(out, ((cl_int[]){1, 1, 1, 0}), sizeof out);

    const mcl_launch_desc range = {.global = {6, 2}, .local = {3}, .offset = {1, 5}};
    assert_ok(mcl_test_run_range(*state, &geometry, &range, out, sizeof out, NULL, 0));
    assert_memory_equal(out, ((cl_int[]){2, 6, 3, 5}), sizeof out);
    const mcl_test_case same = {.source = subjects_cl,
                                .kernel = "geometry",
                                .global = {6, 2},
                                .local = {3},
                                .offset = {1, 5},
                                .count = 4,
                                .expected = out};
    assert_ok(mcl_test_case_run(*state, &same));

    assert_ok(mcl_test_run_args(*state, &indices, out, sizeof out,
                                MCL_ARGS(mcl_arg_int(-1), mcl_arg_int(3))));
    assert_true(out[0] == 0 && out[3] == -7);
    assert_fails(mcl_test_run_single(*state, &geometry, out, 15), MCL_ERROR_WRONG_RESULT,
                 "kernel geometry: wrote past the results, at byte 15");
}

static cl_int third_is_near(mcl_test_state *state) {
    return mcl_test_expect_near(state, 2, *(const double *)state->test->user, 0.6);
}

static void integers_are_compared_within_a_tolerance(void **state) {
    mcl_test_case test = {.source = subjects_cl,
                          .kernel = "indices",
                          .global = {4},
                          .prepare = add_no_faults,
                          .expected = (cl_int[]){-1, 2, 2, 1},
                          .tolerance = 2};
    assert_ok(mcl_test_case_run(*state, &test));
    test.tolerance = 1.9;
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT,
                 "results[3]: expected 1, got 3: off by 2, where the tolerance is 1.9");
    test.type = MCL_TEST_UINT; /* the distance from 4294967295 to 0 must not wrap around */
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT, "results[0]");
    test.tolerance = NAN;
    assert_fails(mcl_test_case_run(*state, &test), CL_INVALID_VALUE, "tolerance");

    test.tolerance = 0;
    test.expected = NULL;
    test.check = third_is_near;
    test.user = &(double){2.5};
    assert_ok(mcl_test_case_run(*state, &test));
    test.user = &(double){1.25};
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT, "off by 0.75");
}

static void floats_pass_within_either_bound(void **state) {
    const float in[] = {1e-9f, 1e9f, NAN, INFINITY};
    float expected[] = {-1e-7f, 1e9f + 64, NAN, INFINITY};
    mcl_test_case test = {.source = subjects_cl,
                          .kernel = "nudge",
                          .global = {4},
                          .type = MCL_TEST_FLOAT,
                          .results_arg = 1,
                          .inputs = {{.count = 4, .type = MCL_TEST_FLOAT, .data = in}},
                          .args = MCL_ARGS(mcl_arg_int(0)),
                          .expected = expected,
                          .ulps = 1,
                          .tolerance = 1e-6};
    assert_ok(mcl_test_case_run(*state, &test));
    expected[2] = 0;
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT, "results[2]");
    test.tolerance = 1e-8;
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT, "tolerance is 1e-08");
}

static cl_int match_the_input(mcl_test_state *state) {
    for (size_t i = 0; i < state->count; i++)
        MCL_TRY(mcl_test_expect_float(state, i, ((const float *)state->inputs[0])[i]));
    return CL_SUCCESS;
}

static void halves_are_compared_in_their_own_ulps(void **state) {
    mcl_arg skipped = mcl_arg_int(-1);
    mcl_test_case test = {
        .source = subjects_cl,
        .kernel = "narrow",
        .global = {999},
        .type = MCL_TEST_HALF,
        .inputs = {{.count = 999, .type = MCL_TEST_FLOAT, .low = -7e4, .high = 7e4}},
        .args = &skipped,
        .arg_count = 1,
        .check = match_the_input};
    assert_ok(mcl_test_case_run(*state, &test));

    /* The first is 0xC3A5, which is a part of the other types' poison. */
    test.inputs[0] =
        (mcl_test_input){3, MCL_TEST_FLOAT, .data = (float[]){-3.822265625f, 1, 6e-8f}};
    test.global[0] = 3;
    test.expected = (cl_half[]){0xC3A5, 0x3C00, 0x0001};
    assert_ok(mcl_test_case_run(*state, &test));
    test.expected = (cl_half[]){0xC3A5, 0x3C02, 0x0001};
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT,
                 "results[1]: expected 1.00195312, got 1: off by 2 ULPs");
    skipped = mcl_arg_int(0);
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_WRONG_RESULT, "never written");
}

static void bad_rows_and_missing_features_are_named(void **state) {
    mcl_test_case test = {.kernel = "geometry"};
    assert_fails(mcl_test_case_run(*state, &test), CL_INVALID_VALUE, "`source` or `lines`");
    test.source = subjects_cl;
    assert_fails(mcl_test_case_run(*state, &test), CL_INVALID_VALUE, "`check` or `expected`");
    test.expected = zero_to_five;
    mcl_test_case dropped[] = {test, test, test, test};
    const char *const names[] = {"`ulps`", "`line_count`", "ends the list", "takes no range"};
    dropped[0].ulps = 2;
    dropped[1].line_count = 1;
    dropped[2].inputs[1].count = 1;
    dropped[3].inputs[0] = (mcl_test_input){.count = 1, .high = 9, .data = zero_to_five};
    for (size_t i = 0; i < MCL_COUNT(dropped); i++)
        assert_fails(mcl_test_case_run(*state, &dropped[i]), CL_INVALID_VALUE, names[i]);
    test.results_arg = 1;
    assert_fails(mcl_test_case_run(*state, &test), CL_INVALID_ARG_INDEX, "results_arg");
    test.arg_count = MCL_TEST_MAX_ARGS;
    assert_fails(mcl_test_case_run(*state, &test), MCL_ERROR_TOO_LARGE, "at most 64");

    mcl_runtime bare = *(mcl_runtime *)*state;
    bare.device.images = bare.device.fp16 = bare.device.fp64 = false;
    bare.device.version = MCL_VERSION(1, 2, 0);
    const struct {
        mcl_test_needs needs;
        const char *reason;
    } cases[] = {{{.images = true}, "images"},
                 {{.fp16 = true}, "fp16"},
                 {{.fp64 = true}, "fp64"},
                 {{.version = MCL_VERSION(2, 1, 0)}, "OpenCL 2.1"},
                 {{.device_enqueue = true}, "device-side enqueue"}};
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        test.needs = cases[i].needs;
        assert_fails(mcl_test_case_run(&bare, &test), MCL_ERROR_UNSUPPORTED, cases[i].reason);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(wrong_missing_and_stray_writes_are_located),
        device_test(results_start_as_poison_or_zeros),
        device_test(floats_are_compared_in_ulps),
        device_test(integers_are_compared_within_a_tolerance),
        device_test(floats_pass_within_either_bound),
        device_test(halves_are_compared_in_their_own_ulps),
        device_test(lines_options_and_narrow_types),
        device_test(single_calls_return_the_results),
        device_test(bad_rows_and_missing_features_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
