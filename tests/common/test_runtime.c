#include "fake_mali_fixture.h"

static bool profiles(const mcl_runtime *rt) {
    cl_command_queue_properties bits;
    assert_ok(clGetCommandQueueInfo(rt->queue, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL));
    const bool on = bits & CL_QUEUE_PROFILING_ENABLE;
    assert_string_equal(mcl_clock_name(mcl_runtime_clock(rt)), on ? "device" : "host");
    return on;
}

static void profiling_is_on_unless_turned_off(void **state) {
    assert_true(profiles(*state));
    assert_false(profiles(fake_test_reopen(state, &(mcl_runtime_desc){.no_profiling = true})));
}

static void a_driver_may_refuse_profiling(void **state) {
    assert_false(profiles(*state));

    mcl_runtime *rt; /* any other failure is still reported */
    fake_mali()->fail_name = "clCreateCommandQueue";
    assert_fails(mcl_runtime_create(NULL, &rt), CL_OUT_OF_HOST_MEMORY, "clCreateCommandQueue");
}

/* Each new runtime outlives the one whose handles it took. */
static void handles_are_adopted_and_retained(void **state) {
    const mcl_runtime first = *(mcl_runtime *)*state;
    mcl_runtime *rt = fake_test_reopen(state, &(mcl_runtime_desc){.queue = first.queue});
    assert_true(rt->queue == first.queue && rt->context == first.context);
    assert_true(profiles(rt));
    rt = fake_test_reopen(state, &(mcl_runtime_desc){.context = first.context});
    assert_true(rt->queue != first.queue && rt->context == first.context);
    assert_string_equal(rt->device.name, "Mali-T860");
    rt = fake_test_reopen(state, &(mcl_runtime_desc){.device_id = first.device.id});
    assert_true(rt->context != first.context && rt->device.id == first.device.id);
}

static void handles_that_disagree_are_refused(void **state) {
    mcl_runtime *rt = *state, *other, *mixed;
    assert_ok(mcl_runtime_create(NULL, &other));
    assert_fails(mcl_runtime_create(
                     &(mcl_runtime_desc){.queue = rt->queue, .context = other->context}, &mixed),
                 CL_INVALID_VALUE, "another context");
    assert_null(mixed);
    assert_fails(mcl_runtime_create(
                     &(mcl_runtime_desc){.context = rt->context, .printf_buffer_size = 9}, &mixed),
                 CL_INVALID_VALUE, "adopted context");
    mcl_runtime_destroy(other);
}

static void a_frame_loop_does_not_grow(void **state) {
    const size_t before = fake_mali()->live_objects;
    for (int i = 0; i < 100; i++) {
        mcl_runtime *frame;
        cl_mem buffer;
        mcl_mapping mapping;
        assert_ok(mcl_runtime_nest(*state, &frame));
        assert_ok(mcl_buffer_create(frame, &(mcl_buffer_desc){.size = 100}, &buffer));
        assert_ok(mcl_map(frame, buffer, CL_MAP_WRITE, &mapping));
        mcl_runtime_destroy(frame);
        assert_int_equal(fake_mali()->live_objects, before);
    }
    assert_true(mcl_runtime_get_totals(*state).map_ms > 0);
}

static void the_cache_folder_follows_the_settings_in_order(void **state) {
    const char *const names[] = {"MALICL_NO_CACHE", "MALICL_CACHE_DIR", "XDG_CACHE_HOME",
                                 "CACHE_DIRECTORY", "HOME"};
    const char *const folders[] = {
        "none", "/x:/z", "/x:/z/malicl", "/x/malicl", "/x:/z/.cache/malicl", "none"};
    for (size_t i = 0; i < MCL_COUNT(names); i++)
        setenv(names[i], "/x:/z", 1);
    for (size_t i = 0; i < MCL_COUNT(folders); i++) {
        const char *folder = fake_test_reopen(state, NULL)->cache_dir;
        assert_string_equal(folder ? folder : "none", folders[i]);
        setenv(names[i % MCL_COUNT(names)], "", 1);
    }
    assert_string_equal(fake_test_reopen(state, &(mcl_runtime_desc){.cache_dir = "/y"})->cache_dir,
                        "/y");
    assert_null(fake_test_reopen(state, &(mcl_runtime_desc){.cache_dir = "/y", .no_cache = true})
                    ->cache_dir);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test_on_arm(profiling_is_on_unless_turned_off),
        fake_test(a_driver_may_refuse_profiling, "mesa"),
        fake_test(handles_are_adopted_and_retained, "t860"),
        fake_test(handles_that_disagree_are_refused, "g610"),
        fake_test(a_frame_loop_does_not_grow, "g610"),
        fake_test(the_cache_folder_follows_the_settings_in_order, "g610"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
