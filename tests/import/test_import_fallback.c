/* One program with allow_fallback, on whichever driver the environment chooses. */
#include "test_support.h"

#include <stdlib.h>

enum {
    COUNT = 1237
};
static _Alignas(4096) cl_uint pages[2048];
static const char source[] = "kernel void triple(global uint *v) { v[get_global_id(0)] *= 3; }";

static void frames_pass_both_ways_and_the_answer_is_true(void **state) {
    mcl_runtime *rt = *state;
    const bool expected = getenv("EXPECT_COPIES") != NULL;
    cl_uint *values = pages + 32;
    bool copies = !expected;
    const mcl_import_desc desc = {
        .size = COUNT * sizeof *values, .allow_fallback = true, .copies = &copies};
    cl_mem buffer;
    cl_kernel kernel;
    assert_ok(mcl_import_host(rt, values, &desc, &buffer));
    assert_int_equal(copies, expected);
    assert_ok(
        mcl_kernel_create(rt, &(mcl_kernel_desc){.source = source, .name = "triple"}, &kernel));

    for (cl_uint frame = 1; frame <= 2; frame++) {
        for (cl_uint i = 0; i < COUNT; i++)
            values[i] = i + frame;
        assert_ok(mcl_import_to_device(rt, buffer));
        assert_ok(mcl_launch(rt, kernel, &(mcl_launch_desc){.global = {COUNT}},
                             MCL_ARGS(mcl_arg_mem(buffer))));
        assert_ok(clFinish(rt->queue));
        assert_int_equal(values[0], copies ? frame : 3 * frame);
        if (copies) /* so that what comes back can only be the driver's copy */
            memset(values, 0, desc.size);
        assert_ok(mcl_import_to_host(rt, buffer));
        for (cl_uint i = 0; i < COUNT; i++)
            assert_int_equal(values[i], (test_kernels_execute() ? 3 : 1) * (i + frame));
    }
}

static void the_rules_of_a_real_import_hold(void **state) {
    mcl_import_desc desc = {.allow_fallback = true};
    cl_mem buffer;
    assert_fails(mcl_import_host(*state, pages, &desc, &buffer), CL_INVALID_BUFFER_SIZE, "a size");
    desc.size = 64;
    assert_fails(mcl_import_host(*state, pages + 1, &desc, &buffer), CL_INVALID_VALUE, "aligned");
    assert_null(buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(frames_pass_both_ways_and_the_answer_is_true),
        device_test(the_rules_of_a_real_import_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
