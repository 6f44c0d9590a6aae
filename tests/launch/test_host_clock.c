/* Launches on a queue without profiling. The driver here is Mesa's for a Mali, or the machine's
 * own behind a switch that refuses profiling in the same way. */
#include "fixture.h"

#include <pthread.h>
#include <time.h>

enum {
    HELD_MS = 300
};

static void *open_late(void *gate) {
    nanosleep(&(struct timespec){.tv_nsec = HELD_MS * 1000000L}, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

static void the_runtime_tells_its_clock(void **state) {
    mcl_runtime *rt = *state, *nested, *adopting;
    assert_string_equal(mcl_clock_name(mcl_runtime_clock(rt)), "host");
    assert_ok(mcl_runtime_nest(rt, &nested));
    assert_int_equal(mcl_runtime_clock(nested), MCL_CLOCK_HOST);
    assert_ok(mcl_runtime_create(&(mcl_runtime_desc){.queue = rt->queue}, &adopting));
    assert_int_equal(mcl_runtime_clock(adopting), MCL_CLOCK_HOST);

    double ms = 0;
    const mcl_launch_desc desc = {.global = {37, 29}, .slice_ms = 0.01, .kernel_ms = &ms};
    assert_covers(adopting, fixture_kernel(adopting, "visit"), &desc);
    assert_true(ms > 0);
    mcl_runtime_destroy(adopting);
}

/* The time held is a lower bound, so this holds on a machine of any speed or load. */
static void time_behind_a_gate(mcl_runtime *rt, bool in_wait_list) {
    cl_kernel append = fixture_kernel(rt, "append");
    cl_mem number = fixture_zeros(rt, 1);
    cl_event gate = test_gate(rt);
    double ms = 0;
    const mcl_launch_desc desc = {
        .global = {1}, .wait_list = &gate, .wait_count = in_wait_list, .kernel_ms = &ms};
    if (!in_wait_list)
        assert_ok(clEnqueueMarkerWithWaitList(rt->queue, 1, &gate, NULL));
    pthread_t opener;
    const double start = mcl_clock_ms();
    assert_int_equal(pthread_create(&opener, NULL, open_late, gate), 0);
    assert_ok(mcl_launch(rt, append, &desc, MCL_ARGS(mcl_arg_mem(number), mcl_arg_uint(7))));
    const double whole_ms = mcl_clock_ms() - start;
    pthread_join(opener, NULL);
    assert_that(ms > 0 && ms <= whole_ms - HELD_MS, "%g of %g ms", ms, whole_ms);
    assert_computed(fixture_read(rt, number, 0), 7);
}

static void kernel_ms_leaves_out_what_the_launch_stood_behind(void **state) {
    time_behind_a_gate(*state, true);
    time_behind_a_gate(*state, false);
}

static void a_held_command_does_not_stall_an_out_of_order_queue(void **state) {
    mcl_runtime *rt = test_second_queue(*state, TEST_OUT_OF_ORDER);
    cl_kernel append = fixture_kernel(rt, "append");
    cl_mem number = fixture_zeros(rt, 1), other = fixture_zeros(rt, 1);
    cl_event gate = test_gate(rt);
    double ms = 0;
    assert_ok(clEnqueueFillBuffer(rt->queue, other, "x", 1, 0, 1, 1, &gate, NULL));
    assert_ok(mcl_launch(rt, append, &(mcl_launch_desc){.global = {1}, .kernel_ms = &ms},
                         MCL_ARGS(mcl_arg_mem(number), mcl_arg_uint(7))));
    assert_true(ms > 0);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(clFinish(rt->queue));
}

static void recorded_and_deferred_launches_are_timed(void **state) {
    mcl_runtime *rt = *state;
    cl_mem number = fixture_zeros(rt, 1);
    cl_event gate = test_gate(rt);
    const mcl_launch_desc desc = {.global = {1}, .wait_list = &gate, .wait_count = 1};
    mcl_deferred_launch *launch;
    mcl_event_times times;
    assert_ok(mcl_deferred_launch_create(rt, fixture_kernel(rt, "append"), &desc,
                                         MCL_ARGS(mcl_arg_mem(number), mcl_arg_uint(3)), &launch));
    const double opened = mcl_clock_ms();
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(mcl_deferred_launch_profile(launch, &times));
    assert_int_equal(times.clock, MCL_CLOCK_HOST);
    assert_true(times.run_ms > 0 && times.run_ms <= mcl_clock_ms() - opened);
    assert_true(times.ended_ns > times.started_ns);

    double ms = 0;
    assert_ok(mcl_recorded_launch_replay(mcl_deferred_launch_recording(launch),
                                         &(mcl_recorded_launch_replay_desc){.kernel_ms = &ms}));
    assert_true(ms > 0);
    assert_computed(fixture_read(rt, number, 0), 33);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(the_runtime_tells_its_clock),
        device_test(kernel_ms_leaves_out_what_the_launch_stood_behind),
        device_test(a_held_command_does_not_stall_an_out_of_order_queue),
        device_test(recorded_and_deferred_launches_are_timed),
    };
    /* Mesa runs an out-of-order queue in order, so there any wait behind a held command hangs. */
    if (getenv("RUSTICL_ENABLE"))
        cmocka_set_skip_filter("a_held_command_*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
