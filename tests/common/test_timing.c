#include "fake_mali_fixture.h"

#include <time.h>

static cl_event fill_event(mcl_runtime *rt) {
    cl_mem buffer;
    cl_event event;
    const size_t size = 1 << 16;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size}, &buffer));
    assert_ok(clEnqueueFillBuffer(rt->queue, buffer, "x", 1, 0, size, 0, NULL, &event));
    assert_ok(mcl_scope_own_event(rt->scope, event));
    return event;
}

static void the_stages_add_up_to_the_whole(void **state) {
    mcl_event_times times;
    cl_ulong queued, ended;
    cl_event event = fill_event(*state);
    assert_ok(mcl_event_profile(event, &times));
    assert_ok(
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED, sizeof queued, &queued, NULL));
    assert_ok(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ended, &ended, NULL));
    const double sum_ns = 1e6 * (times.queued_ms + times.submitted_ms + times.run_ms);
    assert_in_range((cl_ulong)sum_ns, ended - queued - 1, ended - queued);
    assert_true(times.run_ms > 0);
}

static void a_queue_without_profiling_is_named(void **state) {
    mcl_event_times times;
    mcl_runtime *rt = fake_test_reopen(state, &(mcl_runtime_desc){.no_profiling = true});
    assert_fails(mcl_event_profile(fill_event(rt), &times), CL_PROFILING_INFO_NOT_AVAILABLE,
                 "profiling off");
}

static void the_clock_counts_milliseconds(void **state) {
    (void)state;
    const double start = mcl_clock_ms();
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    assert_in_range((long)(mcl_clock_ms() - start), 19, 19000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(the_stages_add_up_to_the_whole, "t860"),
        fake_test(a_queue_without_profiling_is_named, "t860"),
        fake_test(a_queue_without_profiling_is_named, "mesa"),
        cmocka_unit_test(the_clock_counts_milliseconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
