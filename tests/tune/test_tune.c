/* The search. Most cases give the tuner made-up times, so that none depends on the machine. */
#include "squares.h"
#include "test_support.h"

#include <unistd.h>

static const mcl_tune_parameter xy[] = {{.name = "X", .values = "1,2,3,4,5,6,7"},
                                        {.name = "Y", .values = "1, 2, 3, 4, 5"}};

typedef struct model {
    double ms[8][6]; /* by X and Y; 0 is a wrong result */
    double noise;    /* the most that a time is off by, as a fraction */
    uint64_t seed;
    size_t checks[8][6], full_runs[8][6];
} model;

static cl_int run_model(const mcl_tune_trial *trial, void *user) {
    model *m = user;
    const long x = mcl_tune_value(trial->variant, "X"), y = mcl_tune_value(trial->variant, "Y");
    *trial->launch.kernel_ms = m->ms[x][y] * (1 + m->noise * (test_random(&m->seed) % 1000) / 1e3);
    m->full_runs[x][y] += !trial->probe;
    return CL_SUCCESS;
}

static cl_int check_model(const mcl_tune_trial *trial, void *user) {
    model *m = user;
    const long x = mcl_tune_value(trial->variant, "X"), y = mcl_tune_value(trial->variant, "Y");
    if (trial->launch.dry_run)
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "not written");
    m->checks[x][y]++;
    return m->ms[x][y] > 0 ? CL_SUCCESS : MCL_FAIL(MCL_ERROR_WRONG_RESULT, "wrong");
}

static model flat_model(double ms) {
    model m = {0};
    for (size_t i = 0; i < 8 * 6; i++)
        m.ms[i / 6][i % 6] = ms;
    return m;
}

static mcl_tune_space model_space(mcl_runtime *rt) {
    return (mcl_tune_space){.name = "model",
                            .source = "one",
                            .parameters = xy,
                            .parameter_count = 2,
                            .path = test_path(rt->scope, test_folder(rt->scope), "new/tuning.txt")};
}

static mcl_tune_desc model_desc(model *m) {
    return (mcl_tune_desc){.run = run_model, .check = check_model, .user = m};
}

static bool is_even(const mcl_tune_variant *variant, void *user) {
    (void)user;
    return (mcl_tune_value(variant, "X") + mcl_tune_value(variant, "Y")) % 2 == 0;
}

static void a_small_space_is_searched_whole_and_its_best_wins(void **state) {
    uint64_t seed = 11;
    for (int round = 0; round < 20; round++) {
        model m = flat_model(0);
        double best = m.ms[1][1] = 3;
        size_t wrong = 0;
        for (size_t i = 2; i < 35; i += 2) { /* the points that is_even allows */
            const double ms = test_random(&seed) % 2 ? 1 + test_random(&seed) % 180 / 100.0 : 0;
            m.ms[1 + i / 5][1 + i % 5] = ms;
            best = ms > 0 && ms < best ? ms : best;
            wrong += ms == 0;
        }
        mcl_tune_space space = model_space(*state);
        const mcl_tune_desc desc = model_desc(&m);
        mcl_tune_report report;
        space.allow = is_even;
        assert_ok(mcl_tune_search(*state, &space, &desc, &report));
        assert_true(report.best_ms == best && report.default_ms == 3);
        assert_true(report.tried == 18 && report.wrong == wrong && report.rejected == wrong);
        for (size_t i = 0; i < 35; i++)
            assert_int_equal(m.checks[1 + i / 5][1 + i % 5], i % 2 == 0);
    }
}

static void noise_seldom_wins(void **state) {
    size_t wins = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        model m = flat_model(1);
        m.noise = 0.5, m.seed = seed;
        const mcl_tune_space space = {.parameters = xy, .parameter_count = 2};
        mcl_tune_desc desc = model_desc(&m);
        mcl_tune_report report;
        desc.no_store = true;
        assert_ok(mcl_tune_search(*state, &space, &desc, &report));
        wins += report.improved;
    }
    assert_in_range(wins, 0, 5); /* without the final, nearly every search has a lucky winner */
}

static void the_final_says_why_the_default_stays(void **state) {
    mcl_runtime *rt = *state;
    model m = flat_model(1);
    const mcl_tune_space space = model_space(rt);
    mcl_tune_desc desc = model_desc(&m);
    char log[4096] = "";
    m.ms[3][3] = 0.99;
    desc.observe = mcl_tune_print, desc.observe_user = fmemopen(log, sizeof log, "w");
    assert_ok(mcl_tune_search(rt, &space, &desc, NULL));
    fclose(desc.observe_user);
    assert_non_null(strstr(log, "100%  X=3 Y=3: timed again in turns with the default"));
    assert_non_null(strstr(log, "less than 2% faster, so the default stays.\n"));
}

static void assert_loads(mcl_runtime *rt, mcl_tune_space space, const char *options, bool tuned,
                         const char *warning) {
    mcl_tune_variant variant;
    assert_ok(mcl_tune_load(rt, &space, &variant));
    assert_string_equal(variant.options, options);
    assert_int_equal(variant.tuned, tuned);
    assert_true(warning ? variant.warning && strstr(variant.warning, warning) : !variant.warning);
}

static void the_winner_is_loaded_only_where_it_belongs(void **state) {
    model m = flat_model(2);
    mcl_tune_space space = model_space(*state), other;
    const mcl_tune_desc desc = model_desc(&m);
    m.ms[6][3] = 1;
    space.defaults = "Y=2";
    assert_loads(*state, space, "-DX=1 -DY=2", false, NULL);
    assert_ok(mcl_tune_search(*state, &space, &desc, NULL));
    assert_loads(*state, space, "-DX=6 -DY=3", true, NULL);

    other = space, other.source = "two";
    assert_loads(*state, other, "-DX=1 -DY=2", false, NULL);
    other = space, other.options = "-w";
    assert_loads(*state, other, "-w -DX=1 -DY=2", false, NULL);
    other = space, other.workload = "large";
    assert_loads(*state, other, "-DX=1 -DY=2", false, NULL);
    other = space, other.allow = is_even;
    assert_loads(*state, other, "-DX=1 -DY=2", false, "constraints");
    other = space, other.parameters = (mcl_tune_parameter[]){{.name = "X", .values = "1"}, xy[1]};
    assert_loads(*state, other, "-DX=1 -DY=2", false, "6 is not a value of X");
    test_write_file(space.path, "junk", 4);
    assert_loads(*state, space, "-DX=1 -DY=2", false, "not a tuning file");
}

static void a_spent_budget_still_keeps_the_stored_winner(void **state) {
    model m = flat_model(2);
    const mcl_tune_space space = model_space(*state);
    mcl_tune_desc desc = model_desc(&m);
    mcl_tune_report report;
    m.ms[6][3] = 1;
    assert_ok(mcl_tune_search(*state, &space, &desc, &report));
    desc.seconds = 1e-9;
    assert_ok(mcl_tune_search(*state, &space, &desc, &report));
    assert_int_equal(report.tried, 2);
    assert_string_equal(report.best.parameters, "X=6 Y=3");
}

static void a_slow_probe_spares_the_full_problem(void **state) {
    model m = flat_model(1);
    const mcl_tune_space space = model_space(*state);
    mcl_tune_desc desc = model_desc(&m);
    m.ms[2][1] = 5, m.ms[3][1] = 3;
    desc.has_probe = true;
    assert_ok(mcl_tune_search(*state, &space, &desc, NULL));
    assert_true(m.checks[2][1] == 1 && m.full_runs[2][1] == 0 && m.full_runs[3][1] > 0);
}

static cl_int stop(double fraction, void *user) {
    (void)fraction;
    return ++*(int *)user < 3 ? CL_SUCCESS : MCL_FAIL(CL_INVALID_OPERATION, "stopped");
}

static void a_failed_search_stores_nothing(void **state) {
    model m = flat_model(1);
    const mcl_tune_space space = model_space(*state);
    mcl_tune_desc desc = model_desc(&m);
    desc.progress = stop, desc.progress_user = &(int){0};
    assert_fails(mcl_tune_search(*state, &space, &desc, NULL), CL_INVALID_OPERATION, "stopped");
    m.ms[1][1] = 0, desc.progress = NULL;
    assert_fails(mcl_tune_search(*state, &space, &desc, NULL), MCL_ERROR_WRONG_RESULT,
                 "the default variant fails");
    assert_int_equal(access(space.path, F_OK), -1);
}

static void bad_spaces_are_refused_by_name(void **state) {
    static const char *const cases[][5] = {/* name, values, locals, defaults, message */
                                           {"A B", "1", NULL, NULL, "cannot be a parameter's name"},
                                           {"A", "1 -I/", NULL, NULL, "has a space"},
                                           {"A", "\"1", NULL, NULL, "a quote"},
                                           {"A", NULL, NULL, NULL, "has no values"},
                                           {"A", "1", "8x", NULL, "not a work-group size"},
                                           {"A", "1", "1x1x1x1", NULL, "not a work-group size"},
                                           {"A", "1", NULL, "B=1", "B is not NAME=VALUE"}};
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        const mcl_tune_parameter parameter = {.name = cases[i][0], .values = cases[i][1]};
        const mcl_tune_space space = {.name = "bad",
                                      .parameters = &parameter,
                                      .parameter_count = 1,
                                      .locals = cases[i][2],
                                      .defaults = cases[i][3]};
        assert_fails(mcl_tune_load(*state, &space, &(mcl_tune_variant){0}), CL_INVALID_VALUE,
                     cases[i][4]);
    }
}

static void a_real_kernel_keeps_only_its_right_variants(void **state) {
    mcl_runtime *rt = *state;
    cl_mem out;
    char *log;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = SQUARES * 4}, &out));
    const char *log_path = test_path(rt->scope, test_folder(rt->scope), "log");
    const mcl_tune_space space = {.source = squares_cl,
                                  .kernel = "squares",
                                  .parameters = &(mcl_tune_parameter){"MODE", "1,2,3,4", 0},
                                  .parameter_count = 1,
                                  .locals = "16,1000000",
                                  .path = model_space(rt).path};
    const mcl_tune_desc desc = {.reset = squares_reset,
                                .run = squares_run,
                                .check = squares_check,
                                .user = out,
                                .seconds = 600,
                                .observe = mcl_tune_print,
                                .observe_user = fopen(log_path, "w")};
    mcl_tune_report report;
    assert_ok(mcl_tune_search(rt, &space, &desc, &report));
    fclose(desc.observe_user);
    assert_true(report.tried == 8 && report.not_built == 2 && report.refused == 3 &&
                report.wrong == 2 && report.rejected == 7);
    assert_int_equal(report.clock, mcl_runtime_clock(rt));
    assert_ok(mcl_file_read(rt->scope, log_path, 1 << 20, &log, NULL));
    assert_non_null(strstr(log, "MODE=2 local=16: wrong (element 1000 is wrong)\n"));

    mcl_tune_variant variant;
    assert_ok(mcl_tune_load(rt, &space, &variant));
    assert_true(variant.tuned && variant.local[0] == 16);
    const mcl_tune_trial trial = {.rt = rt, .variant = &variant};
    assert_ok(squares_reset(&trial, out));
    assert_ok(squares_run(&trial, out));
    assert_ok(squares_check(&trial, out));
}

static cl_int pass(const mcl_tune_trial *trial, void *user) {
    (void)trial, (void)user;
    return CL_SUCCESS;
}

static cl_int clear_and_run(const mcl_tune_trial *trial, void *out) {
    MCL_TRY(squares_reset(trial, out));
    return squares_run(trial, out);
}

static cl_int run_with_own_launch(const mcl_tune_trial *trial, void *out) {
    return squares_run(&(mcl_tune_trial){.rt = trial->rt, .variant = trial->variant}, out);
}

static cl_int reset_unless_probing(const mcl_tune_trial *trial, void *out) {
    return trial->probe ? CL_SUCCESS : squares_reset(trial, out);
}

static void a_variant_that_writes_nothing_never_wins(void **state) {
    const mcl_tune_space space = {.source = squares_cl,
                                  .kernel = "squares",
                                  .parameters = &(mcl_tune_parameter){"MODE", "1,3", 0},
                                  .parameter_count = 1};
    const struct {
        mcl_tune_fn reset, run, check;
        const char *refusal;
    } cases[] = {{NULL, squares_run, squares_check, "give the search a `reset`"},
                 {NULL, run_with_own_launch, squares_check, "give the search a `reset`"},
                 {pass, squares_run, squares_check, "make `reset` spoil"},
                 {squares_reset, squares_run, pass, "make `reset` spoil"},
                 {reset_unless_probing, squares_run, squares_check, "the probe's result"},
                 {NULL, clear_and_run, squares_check, NULL},
                 {squares_reset, run_with_own_launch, squares_check, NULL}};
    cl_mem out;
    assert_ok(mcl_buffer_create(*state, &(mcl_buffer_desc){.size = SQUARES * 4}, &out));
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        const mcl_tune_desc desc = {cases[i].reset,    cases[i].run,    cases[i].check, out,
                                    .has_probe = true, .no_store = true};
        mcl_tune_report report;
        const cl_int status = mcl_tune_search(*state, &space, &desc, &report);
        if (cases[i].refusal)
            assert_fails(status, CL_INVALID_VALUE, cases[i].refusal);
        else
            assert_true(status == CL_SUCCESS && report.wrong == 1 && !report.improved);
    }
}

static void options_that_cannot_apply_are_refused(void **state) {
    model m = flat_model(1);
    mcl_tune_space space = model_space(*state);
    mcl_tune_desc desc = model_desc(&m);
    desc.seconds = -1;
    assert_fails(mcl_tune_search(*state, &space, &desc, NULL), CL_INVALID_VALUE, "`seconds`");
    desc.seconds = 0, desc.sure_seed_count = 1;
    assert_fails(mcl_tune_search(*state, &space, &desc, NULL), CL_INVALID_VALUE, "`seed_count`");
    desc.sure_seed_count = 0, space.locals = "8", space.dimensions = 2;
    assert_fails(mcl_tune_search(*state, &space, &desc, NULL), CL_INVALID_VALUE, "`dimensions`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(a_small_space_is_searched_whole_and_its_best_wins),
        device_test(noise_seldom_wins),
        device_test(the_final_says_why_the_default_stays),
        device_test(the_winner_is_loaded_only_where_it_belongs),
        device_test(a_spent_budget_still_keeps_the_stored_winner),
        device_test(a_slow_probe_spares_the_full_problem),
        device_test(a_failed_search_stores_nothing),
        device_test(bad_spaces_are_refused_by_name),
        device_test(a_real_kernel_keeps_only_its_right_variants),
        device_test(a_variant_that_writes_nothing_never_wins),
        device_test(options_that_cannot_apply_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
