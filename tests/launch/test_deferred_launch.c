#include "fixture.h"

#include <stdatomic.h>
#include <unistd.h>

#define WAIT_LIST_FAILED CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST

/* Launches append digits to one number. */
typedef struct bench {
    mcl_runtime *rt;
    cl_kernel append;
    cl_mem number;
} bench;

static bench make_bench(void **state) {
    return (bench){*state, fixture_kernel(*state, "append"), fixture_zeros(*state, 1)};
}

static mcl_deferred_launch *defer(const bench *b, cl_uint digit, const cl_event *events,
                                  cl_uint count) {
    const mcl_launch_desc desc = {.global = {1}, .wait_list = events, .wait_count = count};
    mcl_deferred_launch *launch;
    assert_ok(mcl_deferred_launch_create(
        b->rt, b->append, &desc, MCL_ARGS(mcl_arg_mem(b->number), mcl_arg_uint(digit)), &launch));
    return launch;
}

static void append_now(const bench *b, cl_uint digit) {
    assert_ok(mcl_launch(b->rt, b->append, &(mcl_launch_desc){.global = {1}},
                         MCL_ARGS(mcl_arg_mem(b->number), mcl_arg_uint(digit))));
}

static cl_uint number(const bench *b) {
    return fixture_read(b->rt, b->number, 0);
}

static void complete(cl_event gate) {
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
}

/* An event that waits for `gate` on another queue. */
static cl_event command_behind(const bench *b, cl_event gate) {
    cl_event command;
    const cl_uint zero = 0;
    cl_mem scratch = fixture_zeros(b->rt, 1);
    cl_command_queue queue = test_second_queue(b->rt, 0)->queue;
    assert_ok(clEnqueueFillBuffer(queue, scratch, &zero, sizeof zero, 0, sizeof zero, 1, &gate,
                                  &command));
    assert_ok(mcl_scope_own_event(b->rt->scope, command));
    assert_ok(clFlush(queue));
    return command;
}

static cl_event keep_event(const bench *b, const mcl_deferred_launch *launch) {
    cl_event done = mcl_deferred_launch_event(launch);
    assert_ok(clRetainEvent(done));
    assert_ok(mcl_scope_own_event(b->rt->scope, done));
    return done;
}

static void it_goes_out_by_itself_after_its_last_user_event(void **state) {
    const bench b = make_bench(state);
    const cl_event gates[] = {test_gate(b.rt), test_gate(b.rt), test_gate(b.rt)};
    mcl_deferred_launch *launch = defer(&b, 7, gates, 3);
    complete(gates[2]);
    complete(gates[0]);
    assert_ok(mcl_deferred_launch_notify(launch, gates[0]));
    assert_false(mcl_deferred_launch_dispatched(launch));
    assert_int_equal(number(&b), 0); /* the queue is not blocked */

    complete(gates[1]);
    cl_event done = mcl_deferred_launch_event(launch);
    assert_ok(clWaitForEvents(1, &done));
    mcl_event_times times;
    assert_ok(mcl_deferred_launch_profile(launch, &times));
    assert_true(mcl_deferred_launch_dispatched(launch) && times.ended_ns > times.started_ns);
    assert_ok(mcl_deferred_launch_notify(launch, gates[1])); /* late, and changes nothing */
    assert_int_equal(number(&b), 7);
    assert_ok(mcl_recorded_launch_replay(mcl_deferred_launch_recording(launch), NULL));
    assert_int_equal(number(&b), 77);
}

static void it_joins_the_queue_when_it_goes_out(void **state) {
    const bench b = make_bench(state);
    cl_event gate = test_gate(b.rt);
    append_now(&b, 1);
    defer(&b, 4, &gate, 1);
    mcl_deferred_launch *last = defer(&b, 5, (cl_event[]){gate, gate}, 2);
    assert_true(mcl_deferred_launch_dispatched(defer(&b, 2, NULL, 0)));
    append_now(&b, 3);
    complete(gate);
    assert_ok(mcl_deferred_launch_notify(last, gate));
    assert_true(mcl_deferred_launch_dispatched(last));
    assert_true(mcl_deferred_launch_dispatched(defer(&b, 6, &gate, 1)));
    append_now(&b, 7);
    assert_int_equal(number(&b), 1234567);
}

static void a_user_event_behind_another_command_does_not_block(void **state) {
    const bench b = make_bench(state);
    cl_event gate = test_gate(b.rt), command = command_behind(&b, gate);
    mcl_deferred_launch *launch = defer(&b, 8, &command, 1);
    assert_true(mcl_deferred_launch_dispatched(launch));
    usleep(20000);
    assert_true(fixture_status(mcl_deferred_launch_event(launch)) > CL_COMPLETE);
    complete(gate);
    assert_ok(mcl_deferred_launch_wait(launch));
    assert_int_equal(number(&b), 8);
}

static void one_launch_can_wait_for_another(void **state) {
    const bench b = make_bench(state);
    cl_event event = test_gate(b.rt), gate = event;
    for (cl_uint digit = 1; digit <= 5; digit++)
        event = mcl_deferred_launch_event(defer(&b, digit, &event, 1));
    complete(gate);
    assert_ok(clWaitForEvents(1, &event));
    assert_int_equal(number(&b), 12345);
}

static void a_failed_event_fails_it_without_a_run(void **state) {
    const bench b = make_bench(state);
    const cl_event gates[] = {test_gate(b.rt), test_gate(b.rt)};
    mcl_deferred_launch *before = defer(&b, 1, gates, 2); /* the first never completes */
    cl_event done = mcl_deferred_launch_event(before);
    mcl_deferred_launch *chained = defer(&b, 2, &done, 1);
    assert_ok(clSetUserEventStatus(gates[1], -99));
    assert_fails(mcl_deferred_launch_wait(before), WAIT_LIST_FAILED,
                 "event 1 of the wait list failed with status -99");
    assert_true(fixture_status(done) < 0);
    assert_fails(mcl_deferred_launch_wait(chained), WAIT_LIST_FAILED, "append");

    mcl_deferred_launch *after = defer(&b, 3, &gates[1], 1);
    mcl_event_times times;
    assert_fails(mcl_deferred_launch_profile(after, &times), WAIT_LIST_FAILED, "-99");
    assert_false(mcl_deferred_launch_dispatched(before) || mcl_deferred_launch_dispatched(after));
    assert_int_equal(number(&b), 0);
}

static void a_failure_behind_another_command_fails_it_too(void **state) {
    const bench b = make_bench(state);
    cl_event far = test_gate(b.rt);
    const cl_event events[] = {test_gate(b.rt), command_behind(&b, far)};
    mcl_deferred_launch *launch = defer(&b, 1, events, 2);
    mcl_deferred_launch *sent = defer(&b, 2, &events[1], 1);
    assert_ok(clSetUserEventStatus(far, -1));
    complete(events[0]);
    assert_true(mcl_deferred_launch_wait(launch) < 0); /* which error is up to the driver */
    assert_true(mcl_deferred_launch_dispatched(sent) && mcl_deferred_launch_wait(sent) < 0);
    assert_int_equal(fixture_read(test_second_queue(b.rt, 0), b.number, 0), 0);
}

static void destroying_a_held_launch_cancels_it(void **state) {
    const bench b = make_bench(state);
    bench nested = b;
    assert_ok(mcl_runtime_nest(b.rt, &nested.rt));
    cl_event gate = test_gate(b.rt);
    mcl_deferred_launch *launch = defer(&b, 1, &gate, 1);
    const cl_event done[] = {keep_event(&b, launch), keep_event(&b, defer(&nested, 2, &gate, 1))};
    mcl_deferred_launch_destroy(launch);
    mcl_runtime_destroy(nested.rt);
    assert_true(fixture_status(done[0]) < 0 && fixture_status(done[1]) < 0);
    assert_int_equal(fixture_references(b.number), 1);

    complete(gate);
    assert_ok(mcl_deferred_launch_wait(defer(&b, 3, &gate, 1)));
    assert_int_equal(number(&b), 3);
    defer(&b, 4, (cl_event[]){test_gate(b.rt)}, 1); /* left for the runtime's end */
}

static void destroying_a_launch_that_went_out_lets_it_finish(void **state) {
    const bench b = make_bench(state);
    cl_event gate = test_gate(b.rt), command = command_behind(&b, gate);
    mcl_deferred_launch *launch = defer(&b, 9, &command, 1);
    cl_event done = keep_event(&b, launch);
    mcl_deferred_launch_destroy(launch);
    complete(gate);
    assert_ok(clWaitForEvents(1, &done));
    assert_int_equal(number(&b), 9);
}

static void CL_CALLBACK destroy_launch(cl_event event, cl_int status, void *user) {
    (void)event, (void)status;
    _Atomic(mcl_deferred_launch *) *launch = user;
    mcl_deferred_launch_destroy(*launch);
    *launch = NULL;
}

static void a_callback_on_its_event_may_destroy_it(void **state) {
    const bench b = make_bench(state);
    cl_event gate = test_gate(b.rt);
    _Atomic(mcl_deferred_launch *) launch = defer(&b, 6, &gate, 1);
    assert_ok(clSetEventCallback(mcl_deferred_launch_event(launch), CL_COMPLETE, destroy_launch,
                                 (void *)&launch));
    complete(gate);
    while (launch)
        usleep(1000);
    assert_int_equal(number(&b), 6);
}

static void false_reports_and_waiting_options_are_refused(void **state) {
    const bench b = make_bench(state);
    cl_event gate = test_gate(b.rt), other = test_gate(b.rt);
    mcl_deferred_launch *launch = defer(&b, 1, &gate, 1);
    complete(other);
    assert_fails(mcl_deferred_launch_notify(launch, other), CL_INVALID_EVENT, "not in the");
    assert_fails(mcl_deferred_launch_notify(launch, gate), CL_INVALID_EVENT, "has not ended");
    assert_false(mcl_deferred_launch_dispatched(launch));
    assert_fails(mcl_deferred_launch_create(b.rt, b.append, &(mcl_launch_desc){.slice_ms = 1}, NULL,
                                            0, &launch),
                 CL_INVALID_VALUE, "slice_ms");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(it_goes_out_by_itself_after_its_last_user_event),
        device_test(it_joins_the_queue_when_it_goes_out),
        device_test(a_user_event_behind_another_command_does_not_block),
        device_test(one_launch_can_wait_for_another),
        device_test(a_failed_event_fails_it_without_a_run),
        device_test(a_failure_behind_another_command_fails_it_too),
        device_test(destroying_a_held_launch_cancels_it),
        device_test(destroying_a_launch_that_went_out_lets_it_finish),
        device_test(a_callback_on_its_event_may_destroy_it),
        device_test(false_reports_and_waiting_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
