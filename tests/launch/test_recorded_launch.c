#include "fixture.h"

static const mcl_launch_desc one = {.global = {1}};

static void every_kind_of_argument_outlives_the_callers_copy(void **state) {
    mcl_runtime *rt = *state, *callers;
    assert_ok(mcl_runtime_nest(rt, &callers));
    cl_int status;
    cl_sampler sampler =
        clCreateSampler(rt->context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &status);
    assert_ok(status);
    assert_ok(mcl_scope_own_sampler(callers->scope, sampler));
    cl_mem out = fixture_zeros(callers, 16);
    cl_event gate = test_gate(callers);
    cl_int4 vector = {{6, 0, 0, 7}};
    mcl_arg args[] = {mcl_arg_mem(out),
                      mcl_arg_int(-1),
                      mcl_arg_uint(4000000000U),
                      mcl_arg_long(-5000000000),
                      mcl_arg_ulong(6000000000),
                      mcl_arg_float(1.25F),
                      mcl_arg_bytes(&vector, sizeof vector),
                      mcl_arg_local(8),
                      mcl_arg_mem(NULL),
                      mcl_arg_sampler(sampler)};
    mcl_launch_desc desc = {.global = {1}, .wait_list = &gate, .wait_count = 1};
    mcl_recorded_launch *launch;
    assert_ok(mcl_recorded_launch_create(rt, fixture_kernel(callers, "every_kind"), &desc, args,
                                         MCL_COUNT(args), &launch));

    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    mcl_runtime_destroy(callers);
    memset(args, 0, sizeof args);
    memset(&vector, 0, sizeof vector);
    gate = NULL;

    cl_long results[8];
    const cl_long expected[8] = {-1, 4000000000, -5000000000, 6000000000, 5, 6, 7, 1};
    assert_ok(mcl_recorded_launch_replay(launch, NULL));
    assert_ok(clEnqueueReadBuffer(launch->queue, launch->args[0].value.mem, CL_TRUE, 0,
                                  sizeof results, results, 0, NULL, NULL));
    assert_memory_equal(results, expected, sizeof expected);
    assert_int_equal(((const cl_int *)launch->args[6].value.bytes)[3], 7);
}

static void the_recording_and_the_kernel_keep_their_own_arguments(void **state) {
    mcl_runtime *rt = *state;
    cl_kernel append = fixture_kernel(rt, "append");
    const mcl_arg number = mcl_arg_mem(fixture_zeros(rt, 1));
    mcl_recorded_launch *launch;
    assert_ok(mcl_kernel_set_args(append, MCL_ARGS(number, mcl_arg_uint(1))));
    assert_ok(
        mcl_recorded_launch_create(rt, append, &one, MCL_ARGS(number, mcl_arg_uint(2)), &launch));
    assert_ok(mcl_recorded_launch_replay(launch, NULL));
    assert_ok(mcl_launch(rt, append, &one, NULL, 0));
    assert_ok(mcl_launch(rt, append, &one, MCL_ARGS(number, mcl_arg_uint(3))));
    assert_ok(mcl_recorded_launch_replay(launch, NULL));
    mcl_recorded_launch_destroy(launch);
    assert_int_equal(fixture_read(rt, number.value.mem, 0), 2132);
}

static void a_replay_has_its_own_wait_list_event_and_time(void **state) {
    mcl_runtime *rt = *state;
    cl_mem counts = fixture_zeros(rt, 1);
    cl_event recorded_gate = test_gate(rt), gate = test_gate(rt), event;
    const mcl_launch_desc desc = {.global = {6, 5},
                                  .local = {3},
                                  .offset = {0, 2},
                                  .wait_list = &recorded_gate,
                                  .wait_count = 1};
    mcl_recorded_launch *launch;
    assert_ok(mcl_recorded_launch_create(rt, fixture_kernel(rt, "tally"), &desc,
                                         MCL_ARGS(mcl_arg_mem(counts), mcl_arg_uint(0)), &launch));
    assert_true(launch->range.dimensions == 2 && launch->range.local[0] == 3 &&
                launch->range.offset[1] == 2);

    const mcl_recorded_launch_replay_desc gated = {
        .wait_list = &gate, .wait_count = 1, .event = &event};
    assert_ok(mcl_recorded_launch_replay(launch, &gated));
    assert_ok(mcl_scope_own_event(rt->scope, event));
    assert_ok(clSetUserEventStatus(recorded_gate, CL_COMPLETE));
    assert_true(fixture_status(event) > CL_RUNNING);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    for (int i = 0; i < 99; i++) {
        double ms = 0;
        assert_ok(mcl_recorded_launch_replay(launch,
                                             &(mcl_recorded_launch_replay_desc){.kernel_ms = &ms}));
        assert_true(ms > 0);
    }
    assert_int_equal(fixture_read(rt, counts, 0), 100 * 30);
}

static void what_cannot_be_recorded_is_refused(void **state) {
    mcl_runtime *rt = *state;
    cl_kernel tally = fixture_kernel(rt, "tally");
    const mcl_arg args[] = {mcl_arg_mem(fixture_zeros(rt, 1)), mcl_arg_uint(0)};
    cl_event event;
    mcl_recorded_launch *launch;
    assert_fails(mcl_recorded_launch_create(rt, tally, &one, args, 1, &launch),
                 CL_INVALID_KERNEL_ARGS, "takes 2 arguments");
    assert_fails(mcl_recorded_launch_create(rt, tally, &(mcl_launch_desc){.event = &event}, args, 2,
                                            &launch),
                 CL_INVALID_VALUE, "`event`");
    assert_fails(mcl_recorded_launch_create(
                     rt, tally, &(mcl_launch_desc){.global = {5}, .local = {2}}, args, 2, &launch),
                 CL_INVALID_WORK_GROUP_SIZE, "kernel tally");
    assert_null(launch);
    assert_int_equal(fixture_references(args[0].value.mem), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(every_kind_of_argument_outlives_the_callers_copy),
        device_test(the_recording_and_the_kernel_keep_their_own_arguments),
        device_test(a_replay_has_its_own_wait_list_event_and_time),
        device_test(what_cannot_be_recorded_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
