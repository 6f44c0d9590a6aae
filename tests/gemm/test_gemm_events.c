/* Wait lists and events, on both kinds of queue. The products pack their operands, so each is
 * several launches that share the plan's scratch memory. */
#include "problem.h"

#include <unistd.h>

typedef struct fixture {
    mcl_runtime *parent, *rt;
    mcl_gemm_plan *plan;
    uint64_t seed;
} fixture;

static int set_up(void **state, cl_command_queue_properties properties) {
    static fixture f;
    assert_ok(mcl_runtime_create(NULL, &f.parent));
    f.rt = test_second_queue(f.parent, properties);
    f.plan = problem_plan(f.rt, PROBLEM_PACKING);
    *state = &f;
    return 0;
}

static int in_order(void **state) {
    return set_up(state, 0);
}

static int out_of_order(void **state) {
    return set_up(state, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static int tear_down(void **state) {
    const fixture *f = *state;
    assert_ok(clFinish(f->rt->queue));
    mcl_runtime_destroy(f->parent);
    return 0;
}

static problem with_rows(fixture *f, size_t m) {
    const mcl_gemm_args shape = {.m = m, .n = 41, .k = 29, .alpha = 0.5F, .beta = -2};
    return problem_create(f->rt, shape, 0, &f->seed);
}

static cl_event enqueue_after(const fixture *f, const problem *p, cl_event after) {
    mcl_gemm_args args = p->args;
    cl_event done;
    args.wait_list = after ? &after : NULL;
    args.wait_count = after != NULL;
    args.event = &done;
    assert_ok(mcl_gemm_enqueue(f->plan, &args));
    assert_ok(mcl_scope_own_event(f->rt->scope, done));
    return done;
}

/* A deadlock fails the test, and does not hang it. */
static cl_int end_of(const fixture *f, cl_event event) {
    assert_ok(clFlush(f->rt->queue));
    for (const double start = mcl_clock_ms(); mcl_event_status(event) > CL_COMPLETE; usleep(1000))
        assert_that(mcl_clock_ms() - start < 120000, "the event never ended");
    return mcl_event_status(event);
}

static void events_order_the_work(void **state) {
    fixture *f = *state;
    problem problems[] = {with_rows(f, 37), with_rows(f, 46), with_rows(f, 55), with_rows(f, 0)};
    cl_event gate = test_gate(f->rt), done[MCL_COUNT(problems)];
    for (size_t i = 0; i < MCL_COUNT(problems); i++)
        done[i] = enqueue_after(f, &problems[i], i == 1 ? NULL : gate);
    assert_ok(clFlush(f->rt->queue));
    for (size_t i = 0; i < MCL_COUNT(problems); i++)
        assert_true(mcl_event_status(done[i]) > CL_RUNNING);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    for (size_t i = 0; i < MCL_COUNT(problems); i++) {
        assert_int_equal(end_of(f, done[i]), CL_COMPLETE);
        problem_check(&problems[i]);
    }
}

static void a_failed_event_is_refused(void **state) {
    fixture *f = *state;
    problem p = with_rows(f, 37);
    cl_event failed = test_gate(f->rt), done = NULL;
    mcl_gemm_packed *packed;
    assert_ok(clSetUserEventStatus(failed, -1));
    for (int kind = 0; kind < 6; kind++) {
        mcl_gemm_args args = p.args;
        args.m = kind % 3 == 1 ? 0 : args.m;
        args.k = kind % 3 == 2 ? 0 : args.k;
        args.wait_list = &failed;
        args.wait_count = 1;
        args.event = kind < 3 ? &done : NULL;
        assert_fails(mcl_gemm_enqueue(f->plan, &args), -14, "event 0 of the wait list");
        assert_fails(mcl_gemm_packed_create(f->plan, &args, &packed), -14, "event 0");
        assert_true(!done && !packed);
    }
    assert_int_equal(end_of(f, enqueue_after(f, &p, NULL)), CL_COMPLETE);
    problem_check(&p); /* with a beta, a refused call that ran anyway would show here */
}

static void a_cancelled_call_does_not_stop_later_ones(void **state) {
    fixture *f = *state;
    problem cancelled = with_rows(f, 37), later = with_rows(f, 37);
    cl_event gate = test_gate(f->rt), never = enqueue_after(f, &cancelled, gate);
    assert_ok(clSetUserEventStatus(gate, -1));
    assert_true(end_of(f, never) < 0);
    assert_int_equal(end_of(f, enqueue_after(f, &later, NULL)), CL_COMPLETE);
    problem_check(&later);
}

static void unrelated_commands_are_not_waited_for(void **state) {
    fixture *f = *state;
    test_skip_unless_commands_overtake(f->rt);
    problem first = with_rows(f, 37), empty = with_rows(f, 0), last = with_rows(f, 20);
    cl_event gate = test_gate(f->rt);
    cl_mem other;
    assert_ok(mcl_buffer_create(f->rt, &(mcl_buffer_desc){.size = 4}, &other));
    assert_ok(clEnqueueFillBuffer(f->rt->queue, other, "x", 1, 0, 4, 1, &gate, NULL));
    enqueue_after(f, &first, NULL);
    const cl_int end = end_of(f, enqueue_after(f, &last, enqueue_after(f, &empty, NULL)));
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(end, CL_COMPLETE);
    problem_check(&first);
    problem_check(&last);
}

static void a_product_follows_the_packing_of_its_b(void **state) {
    fixture *f = *state;
    problem p = with_rows(f, 37);
    mcl_gemm_args packing = p.args;
    cl_event gate = test_gate(f->rt);
    mcl_gemm_packed *packed;
    packing.wait_list = &gate;
    packing.wait_count = 1;
    assert_ok(mcl_gemm_packed_create(f->plan, &packing, &packed));
    p.args.packed_b = packed;
    cl_event done = enqueue_after(f, &p, NULL);
    mcl_gemm_plan_destroy(f->plan);
    assert_true(mcl_event_status(done) > CL_RUNNING);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(end_of(f, done), CL_COMPLETE);
    problem_check(&p);
}

#define ON(queue, test) ((struct CMUnitTest){#test " " #queue, test, queue, tear_down, NULL})
#define ON_BOTH(test) ON(in_order, test), ON(out_of_order, test)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH(events_order_the_work),
        ON_BOTH(a_failed_event_is_refused),
        ON_BOTH(a_cancelled_call_does_not_stop_later_ones),
        ON_BOTH(a_product_follows_the_packing_of_its_b),
        ON(out_of_order, unrelated_commands_are_not_waited_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
