/* The fake driver is as awkward as it claims to be: other tests prove nothing otherwise. */
#include "fake_mali.h"
#include "test_support.h"

static const char source[] = "kernel void count(global int *out) {"
                             "    out[get_global_id(0)] = get_global_id(0);"
                             "}";

static mcl_runtime *open_profile(const char *profile) {
    mcl_runtime *rt;
    fake_mali_reset(profile);
    assert_ok(mcl_runtime_create(NULL, &rt));
    return rt;
}

static void close_cleanly(mcl_runtime *rt) {
    mcl_runtime_destroy(rt);
    assert_int_equal(fake_mali()->live_objects, 0);
    assert_int_equal(fake_mali()->open_maps, 0);
}

static void maps_move_and_are_poisoned(void **state) {
    (void)state;
    mcl_runtime *rt = open_profile("g610");
    cl_mem image;
    mcl_mapping first, second;
    size_t queried_pitch;
    assert_ok(mcl_image_create(rt, &(mcl_image_desc){.width = 16, .height = 3}, &image));
    assert_ok(mcl_map(rt, image, CL_MAP_WRITE, &first));
    assert_ok(clGetImageInfo(image, CL_IMAGE_ROW_PITCH, sizeof(size_t), &queried_pitch, NULL));
    assert_true(first.row_pitch > 64 && first.row_pitch != queried_pitch);

    unsigned char *stale = mcl_mapping_row(&first, 2);
    *stale = 7;
    assert_ok(mcl_unmap(rt, &first));
    assert_int_equal(*stale, FAKE_MALI_POISON);
    assert_ok(mcl_map(rt, image, CL_MAP_READ, &second));
    assert_ptr_not_equal(mcl_mapping_row(&second, 2), stale);
    assert_int_equal(*(unsigned char *)mcl_mapping_row(&second, 2), 7);
    assert_int_equal(fake_mali()->copy_calls, 0);
    close_cleanly(rt);
}

static void kernels_run_and_large_groups_are_refused(void **state) {
    (void)state;
    for (size_t p = 0; p < MCL_COUNT(fake_mali_profiles); p++) {
        mcl_runtime *rt = open_profile(fake_mali_profiles[p]);
        cl_kernel kernel;
        cl_mem out;
        cl_int last;
        const size_t items = rt->device.max_work_group_size, small = 64;
        assert_ok(
            mcl_kernel_create(rt, &(mcl_kernel_desc){.source = source, .name = "count"}, &kernel));
        assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = items * sizeof last}, &out));
        assert_ok(clSetKernelArg(kernel, 0, sizeof out, &out));
        if (strcmp(fake_mali_profiles[p], "t860") == 0)
            assert_int_equal(
                clEnqueueNDRangeKernel(rt->queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL),
                CL_OUT_OF_RESOURCES);
        assert_ok(
            clEnqueueNDRangeKernel(rt->queue, kernel, 1, NULL, &items, &small, 0, NULL, NULL));
        assert_ok(clEnqueueReadBuffer(rt->queue, out, CL_TRUE, (items - 1) * sizeof last,
                                      sizeof last, &last, 0, NULL, NULL));
        assert_int_equal(last, items - 1);
        assert_int_equal(fake_mali()->copied_bytes, sizeof last);
        close_cleanly(rt);
    }
}

static void misuses_are_counted(void **state) {
    (void)state;
    mcl_runtime *rt = open_profile("t860");
    cl_int status;
    assert_null(clCreateCommandQueueWithProperties(rt->context, rt->device.id, NULL, &status));
    assert_int_equal(status, CL_INVALID_OPERATION);
    cl_mem buffer = clCreateBuffer(rt->context, 0, 1, NULL, NULL);
    assert_int_equal(fake_mali()->live_objects, 3);
    assert_ok(clReleaseMemObject(buffer));
    assert_int_equal(clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
    assert_int_equal(fake_mali()->misuses, 2);
    close_cleanly(rt);
}

static void the_chosen_call_fails(void **state) {
    (void)state;
    mcl_runtime *rt = open_profile("g52");
    fake_mali()->fail_call = fake_mali()->calls + 2;
    assert_ok(clFlush(rt->queue));
    assert_int_equal(clFlush(rt->queue), CL_OUT_OF_HOST_MEMORY);
    assert_ok(clFlush(rt->queue));
    assert_string_equal(fake_mali()->failed_call, "clFlush");
    close_cleanly(rt);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_move_and_are_poisoned),
        cmocka_unit_test(kernels_run_and_large_groups_are_refused),
        cmocka_unit_test(misuses_are_counted),
        cmocka_unit_test(the_chosen_call_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
