#include "fake_mali_fixture.h"

/* Arm's 2013 SDK released such a program twice, which the fixture would see. */
static void a_failed_build_gives_its_log_and_is_released_once(void **state) {
    mcl_build_report report;
    cl_program program;
    const mcl_program_desc desc = {.source = "kernel void k(void) { no_such_name; }",
                                   .report = &report};
    const size_t before = fake_mali()->live_objects;
    assert_fails(mcl_program_create(*state, &desc, &program), CL_BUILD_PROGRAM_FAILURE,
                 "no_such_name");
    assert_true(!program && !report.from_cache && strstr(report.log, "no_such_name"));
    assert_int_equal(fake_mali()->live_objects, before);
}

static void a_file_from_a_windows_editor_builds_with_options(void **state) {
    mcl_runtime *rt = *state;
    const char text[] = "\xEF\xBB\xBF// caf\xC3\xA9\r\nkernel void NAME(void) {}";
    mcl_kernel_desc desc = {.path = test_path(rt->scope, test_folder(rt->scope), "my kernel.cl"),
                            .options = "-DNAME=renamed",
                            .name = "renamed"};
    cl_kernel kernel;
    test_write_file(desc.path, text, sizeof text - 1);
    assert_ok(mcl_kernel_create(rt, &desc, &kernel));
    desc.name = "NAME";
    assert_fails(mcl_kernel_create(rt, &desc, &kernel), CL_INVALID_KERNEL_NAME, "kernel NAME");
    assert_null(kernel);
}

static void bad_requests_are_named(void **state) {
    mcl_runtime *rt = *state;
    const char *path = test_path(rt->scope, test_folder(rt->scope), "wide.cl");
    cl_program program;
    cl_kernel kernel;
    assert_fails(mcl_program_create(rt, &(mcl_program_desc){0}, &program), CL_INVALID_VALUE,
                 "either");
    assert_fails(mcl_program_create(rt, &(mcl_program_desc){.path = path}, &program), MCL_ERROR_IO,
                 "wide.cl");
    test_write_file(path, "\xFF\xFEk\0e\0", 6);
    assert_fails(mcl_program_create(rt, &(mcl_program_desc){.path = path}, &program),
                 MCL_ERROR_BAD_DATA, "UTF-8");
    assert_fails(mcl_program_create(
                     rt, &(mcl_program_desc){.source = " ", .options = "-cl-std=CL2.0"}, &program),
                 CL_INVALID_BUILD_OPTIONS, "clBuildProgram");
    assert_fails(mcl_kernel_create(rt, &(mcl_kernel_desc){.source = " "}, &kernel),
                 CL_INVALID_VALUE, "needs a name");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(a_failed_build_gives_its_log_and_is_released_once, "t860"),
        fake_test(a_file_from_a_windows_editor_builds_with_options, "t860"),
        fake_test(bad_requests_are_named, "t860"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
