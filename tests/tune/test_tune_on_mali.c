/* The tuner on the fake Mali driver: job time-outs, limits, and a driver without timestamps. */
#include "fake_mali_fixture.h"
#include "squares.h"

static const mcl_tune_space line = {
    .parameters = &(const mcl_tune_parameter){.name = "X", .values = "0,1,2,3,4"},
    .parameter_count = 1};

typedef struct model {
    double ms[5];
    size_t runs[5], sliced_runs[5];
} model;

static cl_int run_model(const mcl_tune_trial *trial, void *user) {
    model *m = user;
    const long x = mcl_tune_value(trial->variant, "X");
    *trial->launch.kernel_ms = m->ms[x];
    m->runs[x]++;
    m->sliced_runs[x] += trial->launch.slice_ms == MCL_BUDGET_MS;
    return CL_SUCCESS;
}

static cl_int pass(const mcl_tune_trial *trial, void *user) {
    (void)user;
    return trial->launch.dry_run ? MCL_FAIL(MCL_ERROR_WRONG_RESULT, "not written") : CL_SUCCESS;
}

static cl_int search(mcl_runtime *rt, model *m, bool can_slice) {
    const mcl_tune_desc desc = {
        .run = run_model, .check = pass, .user = m, .can_slice = can_slice, .no_store = true};
    return mcl_tune_search(rt, &line, &desc, NULL);
}

static void unknown_and_long_variants_are_sliced(void **state) {
    model m = {.ms = {900, 10, 900, 10, 10}};
    assert_ok(search(*state, &m, true));
    for (size_t x = 0; x < 5; x++)
        assert_true(m.runs[x] > 0 && m.sliced_runs[x] == (m.ms[x] > 100 ? m.runs[x] : 1));
}

static void without_slices_the_search_stops_at_a_slow_variant(void **state) {
    model m = {.ms = {20, 30, 300, 3000, 1}};
    assert_ok(search(*state, &m, false));
    assert_true(m.runs[1] > 1 && m.runs[2] == 1 && m.runs[3] == 0 && m.runs[4] == 0);
}

static void without_slices_long_work_is_refused(void **state) {
    model m = {.ms = {300, 1}};
    assert_fails(search(*state, &m, false), MCL_ERROR_TOO_LARGE, "time-out");
    assert_int_equal(m.runs[1], 0);
}

static void group_sizes_stay_within_the_device(void **state) {
    mcl_runtime *rt = *state;
    cl_mem out;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = SQUARES * 4}, &out));
    const mcl_tune_space space = {
        .source = squares_cl, .kernel = "squares", .options = "-DMODE=1", .dimensions = 1};
    const mcl_tune_desc desc = {.reset = squares_reset,
                                .run = squares_run,
                                .check = squares_check,
                                .user = out,
                                .can_slice = true,
                                .no_store = true};
    mcl_tune_report report;
    fake_mali()->group_limit = 64;
    assert_ok(mcl_tune_search(rt, &space, &desc, &report));
    assert_int_equal(rt->device.max_work_group_size, 256);
    assert_true(report.tried == 7 && report.refused == 2 && report.rejected == 2);
    assert_int_equal(report.clock, MCL_CLOCK_HOST);
    assert_int_equal(fake_mali()->source_builds, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(unknown_and_long_variants_are_sliced, "g31"),
        fake_test(without_slices_the_search_stops_at_a_slow_variant, "g31"),
        fake_test(without_slices_long_work_is_refused, "g31"),
        fake_test(group_sizes_stay_within_the_device, "mesa"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
