#include "fake_mali_fixture.h"

/* Written through one map and read by the driver's own copy, which knows nothing of that pitch. */
static void rows_land_right_at_any_size_without_a_copy(void **state) {
    mcl_runtime *rt = *state;
    uint64_t seed = 6;
    for (int round = 0; round < 30; round++) {
        const size_t width = test_random_between(&seed, 1, 70),
                     height = test_random_between(&seed, 1, 9);
        uint32_t written[70 * 9], read[70 * 9];
        cl_mem image;
        mcl_mapping mapping;
        for (size_t i = 0; i < width * height; i++)
            written[i] = test_random(&seed);
        fake_mali()->copy_calls = 0;
        assert_ok(
            mcl_image_create(rt, &(mcl_image_desc){.width = width, .height = height}, &image));
        assert_ok(mcl_map(rt, image, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
        assert_true(mapping.width == width && mapping.height == height);
        assert_int_equal(mapping.size, (height - 1) * mapping.row_pitch + width * 4);
        for (size_t y = 0; y < height; y++)
            memcpy(mcl_mapping_row(&mapping, y), written + y * width, width * 4);
        assert_ok(mcl_unmap(rt, &mapping));
        assert_int_equal(fake_mali()->copy_calls, 0);
        assert_ok(clEnqueueReadImage(rt->queue, image, CL_TRUE, (size_t[3]){0},
                                     (size_t[]){width, height, 1}, 0, 0, read, 0, NULL, NULL));
        assert_memory_equal(read, written, width * height * 4);
    }
}

static void a_map_is_closed_once_and_by_its_own_runtime(void **state) {
    mcl_runtime *rt = *state, *frame;
    cl_mem buffer;
    mcl_mapping mapping;
    assert_ok(mcl_runtime_nest(rt, &frame));
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 33}, &buffer));
    assert_ok(mcl_map(frame, buffer, CL_MAP_READ, &mapping));
    assert_true(mapping.size == 33 && mapping.height == 1);
    assert_fails(mcl_unmap(rt, &mapping), CL_INVALID_VALUE, "another runtime's");
    assert_ok(mcl_unmap(frame, &mapping));
    assert_null(mapping.data);
    assert_fails(mcl_unmap(frame, &mapping), CL_INVALID_VALUE, "not open");

    assert_ok(mcl_map(frame, buffer, CL_MAP_WRITE, &mapping));
    assert_true(mcl_scope_release(rt->scope, buffer)); /* the map keeps it alive */
    mcl_runtime_destroy(frame);
    assert_int_equal(fake_mali()->open_maps, 0);
}

static void what_cannot_be_mapped_says_why(void **state) {
    cl_mem buffer;
    mcl_mapping mapping;
    assert_ok(
        mcl_buffer_create(*state, &(mcl_buffer_desc){.size = 8, .device_only = true}, &buffer));
    assert_fails(mcl_map(*state, buffer, CL_MAP_READ, &mapping), CL_INVALID_OPERATION,
                 "device_only");
    assert_fails(mcl_map(*state, NULL, CL_MAP_READ, &mapping), CL_INVALID_MEM_OBJECT, "null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test_on_all(rows_land_right_at_any_size_without_a_copy),
        fake_test(a_map_is_closed_once_and_by_its_own_runtime, "g52"),
        fake_test(what_cannot_be_mapped_says_why, "g52"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
