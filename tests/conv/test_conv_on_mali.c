/* Slices, and work-groups that the driver refuses, on the fake Mali driver. */
#include "fake_mali_fixture.h"

#include "conv_reference.h"

static conv_problem layer_of(mcl_runtime *rt, size_t side, size_t channels, mcl_conv_plan **plan) {
    conv_problem p = {.weights = {.in_channels = channels,
                                  .out_channels = channels,
                                  .kernel_height = 3,
                                  .kernel_width = 3},
                      .args = {.height = side, .width = side + 1}};
    assert_ok(mcl_conv_plan_create(rt, &(mcl_conv_desc){.no_tuning = true}, plan));
    assert_ok(conv_problem_fill(rt, *plan, 3, &p));
    return p;
}

static void a_long_launch_is_sliced(void **state) {
    mcl_conv_plan *plan;
    const conv_problem p = layer_of(*state, 70, 64, &plan);
    assert_ok(mcl_conv_enqueue(plan, &p.args));
    assert_true(fake_mali()->launches > 2);
    assert_ok(conv_problem_check(*state, &p, 5000));
}

static void a_recording_settles_a_refused_group(void **state) {
    mcl_conv_plan *plan;
    mcl_recorded_launch *launch;
    const conv_problem p = layer_of(*state, 70, 8, &plan);
    fake_mali()->group_limit = 16;
    assert_ok(mcl_conv_record(plan, *state, &p.args, &launch));
    assert_int_equal(launch->range.local[0], 16);
    assert_int_equal(conv_problem_check(*state, &p, 50), MCL_ERROR_WRONG_RESULT);
    assert_ok(mcl_recorded_launch_replay(launch, NULL));
    assert_ok(conv_problem_check(*state, &p, SIZE_MAX));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(a_long_launch_is_sliced, "g31"),
        fake_test(a_recording_settles_a_refused_group, "g31"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
