/* A small routine on routines/core, on both kinds of queue: *sum = *sum * 3 + value. */
#include "test_support.h"

#include <malicl/core.h>
#include <unistd.h>

static const char first_half[] = "kernel void scale(global uint *sum) { *sum *= FACTOR; }\n";
static const char second_half[] =
    "kernel void add(global uint *sum, global const uint *value) { *sum += *value; }\n";

typedef struct fixture {
    mcl_runtime *parent, *rt;
    mcl_plan *plan;
    cl_mem sum;
} fixture;

static mcl_variant variant_of(const char *name, int factor) {
    mcl_variant variant = {.sources = {first_half, second_half}, .name = name};
    mcl_variant_define(&variant, "FACTOR", (size_t)factor);
    return variant;
}

static cl_int run_steps(mcl_sequence *sequence, cl_mem sum, cl_uint value) {
    const mcl_variant scale = variant_of("scale", 3), add = variant_of("add", 3);
    const mcl_launch_desc one = {.global = {1}};
    cl_mem uploaded;
    MCL_TRY(mcl_sequence_upload(sequence, 0, &value, sizeof value, &uploaded));
    MCL_TRY(mcl_sequence_launch(sequence, &scale, &one, MCL_ARGS(mcl_arg_mem(sum))));
    return mcl_sequence_launch(sequence, &add, &one,
                               MCL_ARGS(mcl_arg_mem(sum), mcl_arg_mem(uploaded)));
}

/* A value of 0 is a call with nothing to compute. */
static cl_int call(const fixture *f, cl_uint value, cl_event after, cl_event *event) {
    const mcl_call desc = {.wait_list = &after, .wait_count = after != NULL, .event = event};
    mcl_sequence sequence;
    MCL_TRY(mcl_sequence_begin(f->plan, &desc, &sequence));
    MCL_TRY(mcl_sequence_end(&sequence, value ? run_steps(&sequence, f->sum, value) : CL_SUCCESS));
    return event ? mcl_scope_own_event(f->rt->scope, *event) : CL_SUCCESS;
}

static void assert_ends(const fixture *f, cl_event event) {
    assert_ok(clFlush(f->rt->queue));
    for (const double start = mcl_clock_ms(); mcl_event_status(event) > CL_COMPLETE; usleep(1000))
        assert_that(mcl_clock_ms() - start < 60000, "the event never ended");
}

static cl_uint sum_after(const fixture *f, cl_event event) {
    cl_uint sum;
    cl_event read; /* a blocking read would make PoCL finish the whole queue */
    assert_ok(
        clEnqueueReadBuffer(f->rt->queue, f->sum, CL_FALSE, 0, sizeof sum, &sum, 1, &event, &read));
    assert_ends(f, read);
    clReleaseEvent(read);
    return sum;
}

static int set_up(void **state, cl_command_queue_properties properties) {
    static fixture f;
    assert_ok(mcl_runtime_create(NULL, &f.parent));
    f.rt = test_second_queue(f.parent, properties);
    assert_ok(mcl_plan_create(f.rt, sizeof *f.plan, NULL, NULL, &f.plan));
    assert_ok(mcl_buffer_create(f.rt, &(mcl_buffer_desc){.size = 4, .data = "\0\0\0"}, &f.sum));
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

static void calls_run_in_turn_and_outlive_their_plan(void **state) {
    const fixture *f = *state;
    cl_event gate = test_gate(f->rt), done = NULL;
    uint64_t seed = 7;
    cl_uint expected = 0;
    for (int i = 0; i < 200; i++) {
        const cl_uint value = test_random(&seed) | 1;
        expected = expected * 3 + value;
        assert_ok(call(f, value, i == 0 ? gate : NULL, i == 199 ? &done : NULL));
    }
    mcl_plan_destroy(f->plan);
    assert_true(mcl_event_status(done) > CL_COMPLETE);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(sum_after(f, done), expected);
}

static void a_failed_event_is_refused(void **state) {
    const fixture *f = *state;
    cl_event gate = test_gate(f->rt), done = NULL;
    assert_ok(clSetUserEventStatus(gate, -1));
    assert_fails(call(f, 5, gate, &done), -14, "event 0 of the wait list");
    assert_fails(call(f, 0, gate, &done), -14, "event 0 of the wait list");
    assert_fails(call(f, 0, gate, NULL), -14, "event 0 of the wait list");
    assert_ok(call(f, 5, NULL, &done));
    assert_int_equal(sum_after(f, done), 5);
}

static void a_cancelled_call_does_not_stop_later_ones(void **state) {
    const fixture *f = *state;
    cl_event gate = test_gate(f->rt), cancelled = NULL, done = NULL;
    assert_ok(call(f, 5, gate, &cancelled));
    assert_ok(clSetUserEventStatus(gate, -1));
    assert_ends(f, cancelled);
    assert_true(mcl_event_status(cancelled) < 0);
    assert_ok(call(f, 7, NULL, &done));
    assert_int_equal(sum_after(f, done), 7);
}

static cl_uint holders_of(cl_event event) {
    cl_uint count;
    assert_ok(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

static void a_call_follows_the_one_before_a_cancelled_one(void **state) {
    const fixture *f = *state;
    test_skip_unless_commands_overtake(f->rt);
    cl_event slow = test_gate(f->rt), cancel = test_gate(f->rt), cancelled = NULL, done = NULL;
    assert_ok(call(f, 5, slow, NULL));
    assert_ok(call(f, 6, cancel, &cancelled));
    assert_ok(clSetUserEventStatus(cancel, -1));
    assert_ends(f, cancelled);
    assert_ok(call(f, 7, NULL, &done));
    const cl_uint holders = holders_of(cancelled);
    assert_ok(clSetUserEventStatus(slow, CL_COMPLETE));
    assert_true(holders > 1); /* the plan must keep it until `slow` ends */
    assert_int_equal(sum_after(f, done), 5 * 3 + 7);
}

static void unrelated_commands_are_not_waited_for(void **state) {
    const fixture *f = *state;
    test_skip_unless_commands_overtake(f->rt);
    cl_event gate = test_gate(f->rt), ready = test_gate(f->rt), done = NULL, empty = NULL;
    cl_mem other;
    assert_ok(mcl_buffer_create(f->rt, &(mcl_buffer_desc){.size = 4}, &other));
    assert_ok(clEnqueueFillBuffer(f->rt->queue, other, "x", 1, 0, 4, 1, &gate, NULL));
    assert_ok(call(f, 0, NULL, &empty));
    assert_ok(call(f, 5, ready, NULL));
    assert_ok(call(f, 7, empty, &done));
    assert_ok(clSetUserEventStatus(ready, CL_COMPLETE));
    assert_int_equal(sum_after(f, done), 5 * 3 + 7);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void an_empty_call_follows_its_wait_list(void **state) {
    const fixture *f = *state;
    cl_event gate = test_gate(f->rt), done = NULL;
    assert_ok(call(f, 0, gate, &done));
    assert_true(mcl_event_status(done) > CL_COMPLETE);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(sum_after(f, done), 0);
}

static void kernels_of_one_source_share_a_program(void **state) {
    const fixture *f = *state;
    const mcl_variant variants[] = {variant_of("scale", 3), variant_of("add", 3),
                                    variant_of("scale", 3), variant_of("scale", 4)};
    cl_kernel kernels[MCL_COUNT(variants)];
    for (size_t i = 0; i < MCL_COUNT(variants); i++)
        assert_ok(mcl_plan_kernel(f->plan, &variants[i], &kernels[i]));
    assert_true(kernels[0] == kernels[2] && kernels[0] != kernels[1] && kernels[0] != kernels[3]);
    const mcl_runtime_totals totals = mcl_runtime_get_totals(f->rt);
    assert_int_equal(totals.programs_compiled + totals.programs_from_cache, 2);
}

static size_t scratch_bytes(mcl_sequence *sequence, mcl_scratch_desc desc) {
    cl_mem mem;
    size_t size;
    assert_ok(mcl_sequence_scratch(sequence, 1, &desc, &mem));
    assert_ok(clGetMemObjectInfo(mem, CL_MEM_SIZE, sizeof size, &size, NULL));
    return size;
}

static void scratch_is_kept_while_it_serves(void **state) {
    const fixture *f = *state;
    const cl_image_format rgba = {CL_RGBA, CL_UNORM_INT8};
    mcl_sequence s;
    assert_ok(mcl_sequence_begin(f->plan, &(mcl_call){0}, &s));
    assert_int_equal(scratch_bytes(&s, (mcl_scratch_desc){.size = 100}), 100);
    assert_int_equal(scratch_bytes(&s, (mcl_scratch_desc){.size = 60}), 100);
    assert_int_equal(scratch_bytes(&s, (mcl_scratch_desc){.size = 101}), 101);
    assert_int_equal(scratch_bytes(&s, (mcl_scratch_desc){0, 64, 32, rgba}), 64 * 32 * 4);
    assert_int_equal(scratch_bytes(&s, (mcl_scratch_desc){0, 32, 64, rgba}), 64 * 64 * 4);
    assert_int_equal(scratch_bytes(&s, (mcl_scratch_desc){0, 4096, 2, rgba}), 4096 * 2 * 4);
    assert_ok(mcl_sequence_end(&s, CL_SUCCESS));
}

static void a_second_thread_is_turned_away(void **state) {
    const fixture *f = *state;
    assert_ok(mcl_plan_enter(f->plan));
    assert_fails(mcl_plan_enter(f->plan), CL_INVALID_OPERATION, "another thread");
    assert_int_equal(mcl_plan_leave(f->plan, -7), -7);
    assert_ok(mcl_plan_enter(f->plan));
}

#define ON(queue, test) ((struct CMUnitTest){#test " " #queue, test, queue, tear_down, NULL})
#define ON_BOTH(test) ON(in_order, test), ON(out_of_order, test)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH(calls_run_in_turn_and_outlive_their_plan),
        ON_BOTH(a_failed_event_is_refused),
        ON_BOTH(a_cancelled_call_does_not_stop_later_ones),
        ON_BOTH(an_empty_call_follows_its_wait_list),
        ON(out_of_order, a_call_follows_the_one_before_a_cancelled_one),
        ON(out_of_order, unrelated_commands_are_not_waited_for),
        ON(in_order, kernels_of_one_source_share_a_program),
        ON(in_order, scratch_is_kept_while_it_serves),
        ON(in_order, a_second_thread_is_turned_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
