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
                                      .path = path,
                                      .progress = sabotage,
                                      .progress_user = &candidates};
    mcl_sgemm_tune_result result;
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
        fake_test(the_tuner_rejects_broken_candidates, "t860"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
