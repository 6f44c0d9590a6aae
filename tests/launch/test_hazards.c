/* Launches that a driver would accept, and that would give a wrong result or never end. */
#include "fixture.h"

#include <pthread.h>

static const mcl_launch_desc one = {.global = {1}};

static cl_int append(mcl_runtime *rt, cl_kernel kernel, cl_mem number, mcl_launch_desc desc) {
    return mcl_launch(rt, kernel, &desc, MCL_ARGS(mcl_arg_mem(number), mcl_arg_uint(7)));
}

static cl_mem part_of(mcl_runtime *rt, cl_mem whole, size_t origin, size_t size) {
    const cl_buffer_region region = {origin, size};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    assert_ok(mcl_scope_own_mem(rt->scope, part));
    return part;
}

static void mapped_bytes_are_refused_under_any_name(void **state) {
    mcl_runtime *rt = *state;
    cl_kernel kernel = fixture_kernel(rt, "append");
    cl_mem whole = fixture_zeros(rt, 2048);
    cl_mem names[] = {whole, part_of(rt, whole, 0, 4096), part_of(rt, whole, 4096, 4096)};
    for (size_t m = 0; m < 3; m++) {
        mcl_mapping mapping;
        assert_ok(mcl_map(rt, names[m], m ? CL_MAP_READ : CL_MAP_WRITE, &mapping));
        for (size_t k = 0; k < 3; k++) {
            if (m + k == 3)
                assert_ok(append(rt, kernel, names[k], one));
            else
                assert_fails(append(rt, kernel, names[k], one), CL_INVALID_OPERATION,
                             "kernel append: the memory of argument 0 is still mapped");
        }
        assert_ok(mcl_unmap(rt, &mapping));
    }
    assert_computed(fixture_read(rt, whole, 0), 7);
    assert_computed(fixture_read(rt, whole, 1024), 7);
}

static void a_recording_is_checked_when_it_runs(void **state) {
    mcl_runtime *rt = *state, *frame;
    cl_mem number = fixture_zeros(rt, 1);
    mcl_recorded_launch *launch;
    mcl_mapping mapping;
    assert_ok(mcl_runtime_nest(rt, &frame));
    assert_ok(mcl_map_async(frame, number, CL_MAP_READ, NULL, &mapping));
    assert_ok(mcl_recorded_launch_create(rt, fixture_kernel(rt, "append"), &one,
                                         MCL_ARGS(mcl_arg_mem(number), mcl_arg_uint(7)), &launch));
    assert_fails(mcl_recorded_launch_replay(launch, NULL), CL_INVALID_OPERATION, "still mapped");
    mcl_runtime_destroy(frame);
    assert_ok(mcl_recorded_launch_replay(launch, NULL));
    assert_computed(fixture_read(rt, number, 0), 7);
}

static void events_may_put_an_unmap_first(void **state) {
    mcl_runtime *rt = *state, *other = test_second_queue(rt, 0);
    cl_kernel kernel = fixture_kernel(rt, "append");
    cl_mem number = fixture_zeros(rt, 1);
    cl_event gate = test_gate(rt);
    const mcl_launch_desc gated = {.global = {1}, .wait_list = &gate, .wait_count = 1};
    mcl_mapping mapping;
    assert_ok(mcl_map(rt, number, CL_MAP_WRITE, &mapping));
    assert_fails(append(rt, kernel, number, gated), CL_INVALID_OPERATION, "still mapped");
    assert_fails(append(other, kernel, number, one), CL_INVALID_OPERATION, "still mapped");
    assert_ok(append(other, kernel, number, gated));
    *(cl_uint *)mapping.data = 1;
    assert_ok(mcl_unmap(rt, &mapping));
    assert_ok(clFinish(rt->queue));
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_computed(fixture_read(other, number, 0), 17);
}

static void both_sides_may_read_what_is_read_only(void **state) {
    mcl_runtime *rt = *state;
    cl_kernel kernel = fixture_kernel(rt, "append");
    const mcl_launch_desc dry = {.global = {1}, .dry_run = true};
    cl_mem table;
    mcl_mapping mapping;
    assert_ok(
        mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 4, .access = CL_MEM_READ_ONLY}, &table));
    assert_ok(mcl_map(rt, table, CL_MAP_READ, &mapping));
    assert_ok(append(rt, kernel, table, dry));
    assert_ok(mcl_unmap(rt, &mapping));
    assert_ok(mcl_map(rt, table, CL_MAP_WRITE, &mapping));
    assert_fails(append(rt, kernel, table, dry), CL_INVALID_OPERATION, "still mapped");
}

static void nothing_waits_ahead_of_a_held_launch(void **state) {
    mcl_runtime *rt = *state;
    cl_kernel kernel = fixture_kernel(rt, "append");
    cl_mem number = fixture_zeros(rt, 1);
    cl_event gate = test_gate(rt);
    mcl_deferred_launch *held;
    mcl_mapping mapping;
    mcl_launch_desc desc = {.global = {1}, .wait_list = &gate, .wait_count = 1};
    assert_ok(mcl_deferred_launch_create(rt, kernel, &desc,
                                         MCL_ARGS(mcl_arg_mem(number), mcl_arg_uint(1)), &held));
    cl_event done = mcl_deferred_launch_event(held);
    desc.wait_list = &done;
    assert_fails(append(rt, kernel, number, desc), CL_INVALID_EVENT_WAIT_LIST, "held launch");
    assert_fails(mcl_map_async(rt, number, CL_MAP_READ, &(mcl_map_desc){&done, 1, NULL}, &mapping),
                 CL_INVALID_EVENT_WAIT_LIST, "held launch");
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(mcl_deferred_launch_notify(held, gate));
    assert_ok(append(rt, kernel, number, desc));
    assert_computed(fixture_read(rt, number, 0), 17);
}

typedef struct rival {
    mcl_runtime *rt;
    cl_kernel kernel;
    cl_mem counts;
    cl_uint index, accepted;
} rival;

static void *tally_often(void *user) {
    rival *r = user;
    for (int i = 0; i < 500; i++) {
        mcl_runtime *nested;
        if (mcl_runtime_nest(r->rt, &nested) != CL_SUCCESS)
            break;
        r->accepted += !mcl_launch(nested, r->kernel, &one,
                                   MCL_ARGS(mcl_arg_mem(r->counts), mcl_arg_uint(r->index)));
        mcl_runtime_destroy(nested);
    }
    return NULL;
}

static cl_int launch_meanwhile(double fraction, void *user) {
    const rival *r = user;
    (void)fraction;
    return mcl_launch(r->rt, r->kernel, &one, MCL_ARGS(mcl_arg_mem(r->counts), mcl_arg_uint(1)));
}

static void two_launches_of_one_kernel_never_mix_arguments(void **state) {
    mcl_runtime *rt = *state;
    rival a = {rt, fixture_kernel(rt, "tally"), fixture_zeros(rt, 3), .index = 0}, b = a;
    const mcl_launch_desc slow = {.global = {1}, .progress = launch_meanwhile, .progress_user = &a};
    assert_fails(mcl_launch(rt, a.kernel, &slow, MCL_ARGS(mcl_arg_mem(a.counts), mcl_arg_uint(2))),
                 CL_INVALID_OPERATION, "give each thread its own kernel");
    pthread_t thread;
    b.index = 1;
    assert_int_equal(pthread_create(&thread, NULL, tally_often, &b), 0);
    tally_often(&a);
    pthread_join(thread, NULL);
    assert_true(a.accepted + b.accepted > 0);
    assert_computed(fixture_read(rt, a.counts, 0), a.accepted);
    assert_computed(fixture_read(rt, a.counts, 1), b.accepted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(mapped_bytes_are_refused_under_any_name),
        device_test(a_recording_is_checked_when_it_runs),
        device_test(events_may_put_an_unmap_first),
        device_test(both_sides_may_read_what_is_read_only),
        device_test(nothing_waits_ahead_of_a_held_launch),
        device_test(two_launches_of_one_kernel_never_mix_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
