/* Launches against the limits and refusals of the fake Mali driver. */
#include "fake_mali.h"
#include "fixture.h"

static mcl_runtime *open_profile(const char *profile) {
    mcl_runtime *rt;
    fake_mali_reset(profile);
    assert_ok(mcl_runtime_create(NULL, &rt));
    return rt;
}

static void close_cleanly(mcl_runtime *rt) {
    mcl_runtime_destroy(rt);
    assert_int_equal(fake_mali()->misuses, 0);
    assert_int_equal(fake_mali()->live_objects, 0);
}

static void a_refused_group_of_the_librarys_is_made_smaller(void **state) {
    (void)state;
    for (size_t i = 0; i < MCL_COUNT(fake_mali_profiles); i++) {
        mcl_runtime *rt = open_profile(fake_mali_profiles[i]);
        cl_kernel visit = fixture_kernel(rt, "visit");
        fake_mali_state *driver = fake_mali();
        driver->group_limit = 20;
        assert_covers(rt, visit, &(mcl_launch_desc){.global = {1024}});
        assert_true(driver->refused_launches == 2 && driver->last_launch.local[0] == 16);
        assert_covers(
            rt, visit,
            &(mcl_launch_desc){.global = {37, 11}, .guards_tail = true, .slice_items = 100});
        assert_int_equal(driver->last_launch.local[0] * driver->last_launch.local[1], 16);
        close_cleanly(rt);
    }
}

static void other_refusals_are_returned(void **state) {
    (void)state;
    mcl_runtime *rt = open_profile("t860");
    cl_kernel tally = fixture_kernel(rt, "tally");
    const mcl_arg args[] = {mcl_arg_mem(fixture_zeros(rt, 1)), mcl_arg_uint(0)};
    assert_fails(
        mcl_launch(rt, tally, &(mcl_launch_desc){.global = {256}, .local = {256}}, args, 2),
        CL_OUT_OF_RESOURCES, "kernel tally");
    assert_int_equal(fake_mali()->refused_launches, 1); /* the caller's size is the only try */

    fake_mali()->fail_name = "clEnqueueNDRangeKernel";
    fake_mali()->fail_status = CL_OUT_OF_RESOURCES;
    assert_fails(mcl_launch(rt, tally, &(mcl_launch_desc){.global = {256}}, args, 2),
                 CL_OUT_OF_RESOURCES, "clEnqueueNDRangeKernel");
    assert_int_equal(fixture_read(rt, args[0].value.mem, 0), 0);

    /* Once a slice is out, starting again would run its work-items twice. */
    fake_mali()->named_calls = 0;
    fake_mali()->fail_call = 2;
    assert_fails(
        mcl_launch(rt, tally, &(mcl_launch_desc){.global = {256}, .slice_items = 64}, args, 2),
        CL_OUT_OF_RESOURCES, "clEnqueueNDRangeKernel");
    assert_int_equal(fixture_read(rt, args[0].value.mem, 0), 64);
    close_cleanly(rt);
}

static void the_devices_limit_beats_a_larger_one_of_the_kernels(void **state) {
    (void)state;
    mcl_runtime *rt = open_profile("mesa");
    assert_fails(mcl_launch(rt, fixture_kernel(rt, "tally"),
                            &(mcl_launch_desc){.threads = {32, 16, 1}}, NULL, 0),
                 CL_INVALID_WORK_GROUP_SIZE, "limit of 256");
    close_cleanly(rt);
}

static void each_slice_is_flushed_as_a_job_of_its_own(void **state) {
    (void)state;
    mcl_runtime *rt = open_profile("g52");
    assert_covers(rt, fixture_kernel(rt, "visit"),
                  &(mcl_launch_desc){.global = {640}, .slice_items = 128});
    assert_true(fake_mali()->launches == 5 && fake_mali()->flushes >= 4);
    close_cleanly(rt);
}

static void a_cluster_is_the_batch_size_where_the_device_has_one(void **state) {
    (void)state;
    const mcl_launch_desc clustered = {
        .threads = {4, 4, 1}, .blocks = {6, 4, 1}, .cluster = {3, 2, 1}};
    for (size_t i = 0; i < MCL_COUNT(fake_mali_profiles); i++) {
        const cl_uint expected = strcmp(fake_mali_profiles[i], "g610") == 0 ? 6 : 0;
        mcl_runtime *rt = open_profile(fake_mali_profiles[i]);
        cl_kernel visit = fixture_kernel(rt, "visit");
        assert_covers(rt, visit, &clustered);
        assert_int_equal(fake_mali()->last_launch.batch_size, expected);
        assert_covers(rt, visit, &(mcl_launch_desc){.global = {16}});
        assert_int_equal(fake_mali()->last_launch.batch_size, 0);

        mcl_recorded_launch *launch;
        assert_ok(mcl_recorded_launch_create(
            rt, fixture_kernel(rt, "tally"), &clustered,
            MCL_ARGS(mcl_arg_mem(fixture_zeros(rt, 1)), mcl_arg_uint(0)), &launch));
        assert_ok(mcl_recorded_launch_replay(launch, NULL));
        assert_int_equal(fake_mali()->last_launch.batch_size, expected);
        close_cleanly(rt);
    }
}

/* On OpenCL 1.2, where the driver counts clCloneKernel as a misuse. */
static void recording_leaks_nothing_whichever_call_fails(void **state) {
    (void)state;
    mcl_runtime *rt = open_profile("t860");
    fake_mali_state *driver = fake_mali();
    cl_kernel tally = fixture_kernel(rt, "tally");
    const mcl_arg args[] = {mcl_arg_mem(fixture_zeros(rt, 1)), mcl_arg_uint(0)};
    cl_event gate = test_gate(rt);
    const mcl_launch_desc desc = {.global = {64}, .wait_list = &gate, .wait_count = 1};
    const size_t live = driver->live_objects;
    size_t failures = 0;
    do {
        mcl_recorded_launch *launch;
        driver->failed_call = NULL;
        driver->fail_call = driver->calls + ++failures;
        const cl_int status = mcl_recorded_launch_create(rt, tally, &desc, args, 2, &launch);
        assert_true((status == CL_SUCCESS) == (launch != NULL));
        mcl_recorded_launch_destroy(launch);
        assert_int_equal(driver->live_objects, live);
    } while (driver->failed_call);
    driver->fail_call = 0;
    assert_true(failures > 10);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    close_cleanly(rt);
}

static void a_launch_that_is_never_released_leaks_nothing(void **state) {
    (void)state;
    mcl_runtime *rt = open_profile("g52");
    cl_event gate = test_gate(rt);
    mcl_deferred_launch *launch;
    const mcl_launch_desc desc = {.global = {1}, .wait_list = &gate, .wait_count = 1};
    assert_ok(mcl_deferred_launch_create(
        rt, fixture_kernel(rt, "tally"), &desc,
        MCL_ARGS(mcl_arg_mem(fixture_zeros(rt, 1)), mcl_arg_uint(0)), &launch));
    close_cleanly(rt);
    assert_int_equal(fake_mali()->launches, 0);
}

static void a_deferred_launch_passes_on_the_drivers_refusal(void **state) {
    (void)state;
    mcl_runtime *rt = open_profile("t860");
    cl_event gate = test_gate(rt);
    mcl_deferred_launch *launch;
    const mcl_launch_desc desc = {.threads = {.x = 256}, .wait_list = &gate, .wait_count = 1};
    assert_ok(mcl_deferred_launch_create(
        rt, fixture_kernel(rt, "tally"), &desc,
        MCL_ARGS(mcl_arg_mem(fixture_zeros(rt, 1)), mcl_arg_uint(0)), &launch));
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_fails(mcl_deferred_launch_wait(launch), CL_OUT_OF_RESOURCES, "clEnqueueNDRangeKernel");
    assert_false(mcl_deferred_launch_dispatched(launch));
    mcl_runtime_destroy(rt);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_group_of_the_librarys_is_made_smaller),
        cmocka_unit_test(other_refusals_are_returned),
        cmocka_unit_test(the_devices_limit_beats_a_larger_one_of_the_kernels),
        cmocka_unit_test(each_slice_is_flushed_as_a_job_of_its_own),
        cmocka_unit_test(a_cluster_is_the_batch_size_where_the_device_has_one),
        cmocka_unit_test(recording_leaks_nothing_whichever_call_fails),
        cmocka_unit_test(a_launch_that_is_never_released_leaks_nothing),
        cmocka_unit_test(a_deferred_launch_passes_on_the_drivers_refusal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
