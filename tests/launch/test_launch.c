#include "fixture.h"

static void random_launches_run_each_work_item_once(void **state) {
    mcl_runtime *rt = *state;
    cl_kernel visit = fixture_kernel(rt, "visit");
    uint64_t seed = 3;
    for (int i = 0; i < (test_is_oclgrind(rt) ? 12 : 300); i++) {
        mcl_launch_desc desc = {.guards_tail = i % 2};
        const size_t dimensions = test_random_between(&seed, 1, 3);
        for (size_t d = 0; d < dimensions; d++) {
            desc.global[d] =
                test_random_between(&seed, 1, dimensions == 1 ? 1500 : 40 / dimensions);
            desc.offset[d] = test_random_between(&seed, 0, 9);
            desc.local[d] = i % 4 == 1 ? test_random_between(&seed, 1, 5) : 0;
        }
        desc.slice_items = i % 3 ? test_random_between(&seed, 1, 700) : 0;
        desc.slice_ms = i % 5 == 0 ? 0.05 : 0;
        assert_covers(rt, visit, &desc);
    }
    assert_covers(
        rt, visit,
        &(mcl_launch_desc){.threads = {3, 2, 1}, .blocks = {4, 3, 2}, .cluster = {2, 3, 1}});
}

static void the_kernels_required_group_is_used(void **state) {
    mcl_runtime *rt = *state;
    cl_mem out = fixture_zeros(rt, 4);
    const mcl_launch_desc desc = {.global = {9, 9}, .guards_tail = true};
    assert_ok(mcl_launch(rt, fixture_kernel(rt, "shape"), &desc, MCL_ARGS(mcl_arg_mem(out))));
    const cl_uint expected[] = {4, 2, 3, 5};
    for (size_t i = 0; i < MCL_COUNT(expected); i++)
        assert_int_equal(fixture_read(rt, out, i), expected[i]);
}

typedef struct progress_log {
    size_t calls, stop_at;
    double last;
} progress_log;

static cl_int note_progress(double fraction, void *user) {
    progress_log *log = user;
    assert_true(fraction > log->last && fraction <= 1);
    log->last = fraction;
    return ++log->calls == log->stop_at ? MCL_FAIL(MCL_ERROR_IO, "enough") : CL_SUCCESS;
}

static void slices_report_progress_and_can_be_stopped(void **state) {
    mcl_runtime *rt = *state;
    cl_kernel tally = fixture_kernel(rt, "tally");
    cl_mem counts = fixture_zeros(rt, 2);
    progress_log log = {0};
    double kernel_ms = -1;
    const mcl_launch_desc desc = {.global = {100},
                                  .local = {4},
                                  .slice_items = 18,
                                  .progress = note_progress,
                                  .progress_user = &log,
                                  .kernel_ms = &kernel_ms};
    assert_ok(mcl_launch(rt, tally, &desc, MCL_ARGS(mcl_arg_mem(counts), mcl_arg_uint(0))));
    assert_true(log.calls == 7 && log.last == 1 && kernel_ms > 0);
    assert_int_equal(fixture_read(rt, counts, 0), 100);

    log = (progress_log){.stop_at = 2};
    assert_fails(mcl_launch(rt, tally, &desc, MCL_ARGS(mcl_arg_mem(counts), mcl_arg_uint(1))),
                 MCL_ERROR_IO, "kernel tally: enough");
    assert_int_equal(fixture_read(rt, counts, 1), 32);
}

static void an_empty_launch_runs_nothing_and_keeps_its_promises(void **state) {
    mcl_runtime *rt = *state;
    cl_mem counts = fixture_zeros(rt, 1);
    cl_event gate = test_gate(rt), event;
    progress_log log = {0};
    const mcl_launch_desc desc = {.global = {5, 0},
                                  .dimensions = 2,
                                  .wait_list = &gate,
                                  .wait_count = 1,
                                  .event = &event,
                                  .progress = note_progress,
                                  .progress_user = &log};
    assert_ok(mcl_launch(rt, fixture_kernel(rt, "tally"), &desc,
                         MCL_ARGS(mcl_arg_mem(counts), mcl_arg_uint(0))));
    assert_ok(mcl_scope_own_event(rt->scope, event));
    assert_true(fixture_status(event) > CL_COMPLETE && log.last == 1);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(clWaitForEvents(1, &event));
    assert_int_equal(fixture_read(rt, counts, 0), 0);
}

static void bad_launches_are_refused_by_name(void **state) {
    mcl_runtime *rt = *state;
    cl_kernel tally = fixture_kernel(rt, "tally");
    const mcl_arg counts = mcl_arg_mem(fixture_zeros(rt, 1));
    mcl_launch_desc desc = {.global = {1}};
    assert_fails(mcl_launch(rt, tally, &desc, MCL_ARGS(counts, mcl_arg_ulong(0))),
                 CL_INVALID_ARG_SIZE, "kernel tally, argument 1");
    assert_fails(mcl_launch(rt, tally, &desc, MCL_ARGS(mcl_arg_local(SIZE_MAX), mcl_arg_local(9))),
                 MCL_ERROR_TOO_LARGE, "CL_DEVICE_LOCAL_MEM_SIZE");
    desc.wait_count = 1;
    assert_fails(mcl_launch(rt, tally, &desc, MCL_ARGS(counts, mcl_arg_uint(0))),
                 CL_INVALID_EVENT_WAIT_LIST, "wait_list is NULL");

    cl_event failed = test_gate(rt);
    assert_ok(clSetUserEventStatus(failed, -1));
    desc.wait_list = &failed;
    assert_fails(mcl_launch(rt, tally, &desc, NULL, 0),
                 CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event 0");
    assert_int_equal(fixture_read(rt, counts.value.mem, 0), 0); /* and the queue still works */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(random_launches_run_each_work_item_once),
        device_test(the_kernels_required_group_is_used),
        device_test(slices_report_progress_and_can_be_stopped),
        device_test(an_empty_launch_runs_nothing_and_keeps_its_promises),
        device_test(bad_launches_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
