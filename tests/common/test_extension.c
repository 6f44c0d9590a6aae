#include "fake_mali_fixture.h"

static cl_device_id device_of(void **state) {
    return ((mcl_runtime *)*state)->device.id;
}

/* Arm's 2013 SDK matched by substring. */
static void only_whole_names_match(void **state) {
    fake_mali()->extensions = "cl_first  cl_arm_import_memory_host xcl_khr_fp16 cl_last";
    const char *const present[] = {"cl_first", "cl_arm_import_memory_host", "cl_last"};
    const char *const absent[] = {"cl_arm_import_memory", "cl_khr_fp16", "cl_las", "", " ",
                                  "xcl_khr_fp16 cl_last"};
    for (size_t i = 0; i < MCL_COUNT(present); i++)
        assert_true(mcl_extension_supported(device_of(state), present[i]));
    for (size_t i = 0; i < MCL_COUNT(absent); i++)
        assert_false(mcl_extension_supported(device_of(state), absent[i]));
}

static void versions_are_read_where_the_driver_has_them(void **state) {
    const char *name = "cl_arm_import_memory";
    assert_fails(mcl_extension_require(device_of(state), name, MCL_VERSION(1, 1, 0)),
                 MCL_ERROR_UNSUPPORTED, "1.0.0, but 1.1.0 is needed");
    fake_mali()->import_version = MCL_VERSION(1, 10, 2);
    assert_int_equal(mcl_extension_version(device_of(state), name), MCL_VERSION(1, 10, 2));
    assert_ok(mcl_extension_require(device_of(state), name, MCL_VERSION(1, 10, 2)));
}

static void an_older_driver_has_version_1(void **state) {
    assert_int_equal(mcl_extension_version(device_of(state), "cl_arm_printf"),
                     MCL_VERSION(1, 0, 0));
    assert_int_equal(mcl_extension_version(device_of(state), "cl_none"), 0);
    assert_fails(mcl_extension_require(device_of(state), "cl_none", 0), MCL_ERROR_UNSUPPORTED,
                 "cl_none");
}

static void a_failed_query_is_not_taken_for_a_missing_extension(void **state) {
    fake_mali()->fail_name = "clGetDeviceInfo";
    assert_fails(mcl_extension_require(device_of(state), "cl_arm_printf", 0), CL_OUT_OF_HOST_MEMORY,
                 "clGetDeviceInfo");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(only_whole_names_match, "g610"),
        fake_test(versions_are_read_where_the_driver_has_them, "g610"),
        fake_test(an_older_driver_has_version_1, "t860"),
        fake_test(a_failed_query_is_not_taken_for_a_missing_extension, "g610"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
