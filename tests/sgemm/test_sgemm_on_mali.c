/* The Mali paths' host side, on the fake driver. */
#include "fake_mali_fixture.h"
#include "problem.h"

#include <malicl/sgemm_tune.h>

static const mcl_sgemm_args typical = {.m = 67, .n = 71, .k = 33, .alpha = 1, .beta = 1};

static void a_refused_work_group_shrinks(void **state) {
    uint64_t seed = 1;
    fake_mali()->group_limit = 16;
    problem_solve(problem_plan(*state, MCL_SGEMM_AUTO), typical, 1, &seed);
    assert_true(fake_mali()->refused_launches > 0);
}

static void a_long_product_is_sliced(void **state) {
    mcl_sgemm_plan *plan = problem_plan(*state, MCL_SGEMM_NAIVE);
    uint64_t seed = 2;
    problem_solve(plan, (mcl_sgemm_args){.m = 401, .n = 403, .k = 400, .alpha = 1, .beta = 1}, 1,
                  &seed);
    assert_true(fake_mali()->launches >= 3);
}

static void a_long_k_is_cut_too(void **state) {
    mcl_sgemm_plan *plan = problem_plan(*state, MCL_SGEMM_NAIVE);
    uint64_t seed = 4;
    problem_solve(plan, (mcl_sgemm_args){.m = 2, .n = 3, .k = 200001, .alpha = 1, .beta = 2}, 1,
                  &seed);
    assert_int_equal(fake_mali()->launches, 4);
}

static void two_shapes_in_turn_share_an_image(void **state) {
    mcl_sgemm_plan *plan = problem_plan(*state, MCL_SGEMM_AUTO);
    uint64_t seed = 5;
    problem_solve(plan, (mcl_sgemm_args){.m = 16, .n = 96, .k = 32, .alpha = 1}, 1, &seed);
    problem_solve(plan, (mcl_sgemm_args){.m = 16, .n = 32, .k = 96, .alpha = 1}, 1, &seed);
    assert_true(plan->scratch[1].image);
    assert_true(plan->scratch[1].width == 96 / 4 && plan->scratch[1].height == 96);
}

static void a_tuned_kernel_that_does_not_build_gives_way(void **state) {
    mcl_sgemm_plan *plan = problem_plan(
        fake_test_reopen(state, &(mcl_runtime_desc){.no_cache = true}), MCL_SGEMM_AUTO);
    uint64_t seed = 6;
    plan->tuning.shapes[plan->tuning.count++] = (sgemm_tuned){
        typical.m, typical.n, typical.k, .config = {MCL_SGEMM_NAIVE, 1, 1, .depth = 0}};
    fake_mali()->fail_name = "clBuildProgram";
    fake_mali()->fail_call = 1;
    problem_solve(plan, typical, 1, &seed);
    assert_that(plan->warning && strstr(plan->warning, "does not build"), "no warning");
}

static void kernel_ms_without_profiling_runs_nothing(void **state) {
    mcl_runtime *rt = fake_test_reopen(state, &(mcl_runtime_desc){.no_profiling = true});
    uint64_t seed = 7;
    double ms;
    problem p = problem_create(rt, typical, 1, &seed);
    p.args.kernel_ms = &ms;
    assert_fails(mcl_sgemm_enqueue(problem_plan(rt, MCL_SGEMM_AUTO), &p.args),
                 CL_PROFILING_INFO_NOT_AVAILABLE, "profiling");
    assert_int_equal(fake_mali()->launches, 0);
}

static void a_frame_loop_does_not_grow(void **state) {
    mcl_sgemm_plan *plan = problem_plan(*state, MCL_SGEMM_AUTO);
    uint64_t seed = 3;
    problem_solve(plan, typical, 1, &seed);
    const size_t objects = fake_mali()->live_objects;
    for (int frame = 0; frame < 5; frame++)
        problem_solve(plan, typical, 1, &seed);
    assert_int_equal(fake_mali()->live_objects, objects);
}

/* Leaves the default alone, and then makes builds fail, launches fail, and results wrong, in turn.
 */
static cl_int sabotage(double fraction, void *user) {
    int *candidates = user;
    const int candidate = (*candidates)++;
    fake_mali_state *driver = fake_mali();
    const bool broken = candidate > 0 && fraction < 1;
    driver->fail_name = !broken || candidate % 8 == 0 ? NULL
                        : candidate % 8 == 1          ? "clEnqueueNDRangeKernel"
                                                      : "clBuildProgram";
    driver->startup = broken ? "idle_kernels" : NULL;
    return CL_SUCCESS;
}

static void the_tuner_rejects_broken_candidates(void **state) {
    mcl_runtime *rt = *state;
    int candidates = 0;
    const char *path = test_path(rt->scope, test_folder(rt->scope), "new/tuning.txt");
    const mcl_sgemm_tune_desc desc = {.m = 40,
                                      .n = 40,
                                      .k = 40,
                                      .seconds = 500,
                                      .tuning_path = path,
                                      .progress = sabotage,
                                      .progress_user = &candidates};
    mcl_sgemm_tune_report result;
    assert_ok(mcl_sgemm_tune(rt, &desc, &result));
    assert_true(result.tried >= 10);
    assert_int_equal(result.rejected, result.tried - 1);
    assert_true(result.gflops == result.default_gflops);

    mcl_sgemm_plan *plan;
    mcl_sgemm_choice choice;
    assert_ok(mcl_sgemm_plan_create(rt, &(mcl_sgemm_desc){.tuning_path = path}, &plan));
    assert_null(mcl_sgemm_plan_warning(plan));
    assert_ok(mcl_sgemm_choose(plan, &(mcl_sgemm_args){.m = 40, .n = 40, .k = 40}, &choice));
    assert_true(choice.tuned);
    assert_string_equal(choice.parameters, result.parameters);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test_on_all(a_refused_work_group_shrinks),
        fake_test(a_long_product_is_sliced, "t860"),
        fake_test(a_frame_loop_does_not_grow, "g610"),
        fake_test(a_long_k_is_cut_too, "g52"),
        fake_test(two_shapes_in_turn_share_an_image, "g610"),
        fake_test(a_tuned_kernel_that_does_not_build_gives_way, "g610"),
        fake_test(kernel_ms_without_profiling_runs_nothing, "g610"),
        fake_test(the_tuner_rejects_broken_candidates, "t860"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
