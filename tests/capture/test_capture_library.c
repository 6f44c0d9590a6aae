/* Saving a recorded launch from C, reading it back, and replaying it. */
#include "subject.cl.h"

#include <malicl/replay.h>
#include <test_support.h>

typedef struct recording {
    cl_uint *values;
    cl_mem buffer;
    mcl_recorded_launch *launch;
    const char *path;
} recording;

static const mcl_capture_save_desc with_source = {.source = subject_cl};

/* step_up over the first `items` of `words` random words. */
static recording record(mcl_runtime *rt, size_t words, size_t items, cl_event wait) {
    recording made = {.values = mcl_scope_alloc(rt->scope, words, sizeof(cl_uint)),
                      .path = test_path(rt->scope, test_folder(rt->scope), "saved.capture")};
    uint64_t seed = words;
    for (size_t i = 0; i < words; i++)
        made.values[i] = test_random(&seed);
    const mcl_buffer_desc buffer = {.size = words * sizeof(cl_uint), .data = made.values};
    const mcl_kernel_desc from = {
        .name = "step_up", .source = subject_cl, .options = "-DREAL=float"};
    const mcl_launch_desc range = {
        .global = {items}, .local = {37}, .wait_list = &wait, .wait_count = wait ? 1 : 0};
    cl_kernel kernel;
    assert_ok(mcl_buffer_create(rt, &buffer, &made.buffer));
    assert_ok(mcl_kernel_create(rt, &from, &kernel));
    assert_ok(mcl_recorded_launch_create(
        rt, kernel, &range, MCL_ARGS(mcl_arg_mem(made.buffer), mcl_arg_uint(11)), &made.launch));
    return made;
}

static void saves_runs_once_and_replays(void **state) {
    mcl_runtime *rt = *state;
    const recording made = record(rt, 40, 37, NULL);
    mcl_capture *capture;
    mcl_replay_report report;
    mcl_mapping now;
    assert_ok(mcl_capture_save(made.path, made.launch, &with_source));
    assert_ok(mcl_map(rt, made.buffer, CL_MAP_READ, &now));
    for (size_t i = 0; i < 40; i++)
        assert_int_equal(((cl_uint *)now.data)[i],
                         i < 37 ? made.values[i] * 3 + 11 : made.values[i]);

    assert_ok(mcl_capture_open(rt->scope, made.path, &capture));
    assert_string_equal(capture->kernel, "step_up");
    assert_string_equal(capture->source, subject_cl);
    assert_string_equal(capture->device.name, rt->device.name);
    assert_true(capture->dimensions == 1 && capture->global[0] == 37 && capture->local[0] == 37);
    assert_true(capture->arg_count == 2 && capture->block_count == 1 && !capture->limit_count);
    assert_memory_equal(capture->args[1].value, &(cl_uint){11}, sizeof(cl_uint));
    assert_ok(mcl_capture_replay(rt, capture, &(mcl_replay_desc){.repeat = 2}, &report));
    assert_true(report.compared && report.differences == 0 && report.kernel_ms > 0);

    assert_fails(mcl_capture_replay(rt, capture, &(mcl_replay_desc){.tolerance = -1}, NULL),
                 CL_INVALID_VALUE, "tolerance");
}

static void any_range_reads_back(void **state) {
    enum {
        WORDS = 1300001,
        SIZE = WORDS * 4,
        ITEMS = 37
    };
    mcl_runtime *rt = *state;
    const recording made = record(rt, WORDS, ITEMS, NULL);
    mcl_capture *capture;
    assert_ok(mcl_capture_save(made.path, made.launch, &with_source));
    assert_ok(mcl_capture_open(rt->scope, made.path, &capture));

    char *got = mcl_scope_alloc(rt->scope, SIZE, 1);
    uint64_t seed = 1;
    for (mcl_capture_stage stage = MCL_CAPTURE_BEFORE; stage <= MCL_CAPTURE_AFTER; stage++) {
        for (int round = 0; round < 20; round++) {
            const size_t offset = round ? test_random_between(&seed, 0, SIZE) : 0;
            const size_t size = round ? test_random_between(&seed, 0, SIZE - offset) : SIZE;
            assert_ok(mcl_capture_read(capture, 0, stage, offset, size, got));
            assert_true(memcmp(got, (char *)made.values + offset, size) == 0);
        }
        for (size_t i = 0; i < ITEMS; i++)
            made.values[i] = made.values[i] * 3 + 11;
    }
    assert_fails(mcl_capture_read(capture, 0, MCL_CAPTURE_AFTER, SIZE, 1, got), CL_INVALID_VALUE,
                 "has no");
    assert_fails(mcl_capture_read(capture, 1, MCL_CAPTURE_AFTER, 0, 1, got), CL_INVALID_VALUE,
                 "has no");
}

static void a_pending_user_event_is_refused_and_not_waited_for(void **state) {
    mcl_runtime *rt = *state;
    cl_event gate = clCreateUserEvent(rt->context, NULL);
    assert_ok(mcl_scope_own_event(rt->scope, gate));
    const recording made = record(rt, 37, 37, gate);
    assert_fails(mcl_capture_save(made.path, made.launch, NULL), CL_INVALID_EVENT, "still pending");
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(mcl_capture_save(made.path, made.launch, NULL));
    assert_fails(mcl_capture_save("/nonexistent/x", made.launch, NULL), MCL_ERROR_IO,
                 "cannot write");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(saves_runs_once_and_replays),
        device_test(any_range_reads_back),
        device_test(a_pending_user_event_is_refused_and_not_waited_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
