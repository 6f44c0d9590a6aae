/* What malicl::camera says where there is no camera. test_vivid.c has the rest. */
#include "fake_mali_fixture.h"

#include <malicl/camera.h>

static void what_is_no_camera_is_named(void **state) {
    mcl_runtime *rt = *state;
    const char *absent = test_path(rt->scope, test_folder(rt->scope), "video0");
    mcl_camera *camera;
    mcl_camera_mode *modes;
    size_t count;
    assert_fails(mcl_camera_open(rt, &(mcl_camera_desc){.path = absent}, &camera), MCL_ERROR_IO,
                 "video0 does not exist: plug the camera in");
    assert_null(camera);
    assert_fails(mcl_camera_list(rt->scope, "/dev/null", &modes, &count), MCL_ERROR_IO,
                 "/dev/null is no camera");
    mcl_camera_close(NULL);
}

static void bad_options_are_named(void **state) {
    mcl_camera *camera;
    assert_fails(mcl_camera_open(*state, &(mcl_camera_desc){"/dev/null", .width = 9}, &camera),
                 CL_INVALID_VALUE, "both a width and a height");
    assert_fails(mcl_camera_open(*state, &(mcl_camera_desc){"/dev/null", .transfer = 9}, &camera),
                 CL_INVALID_VALUE, "no transfer 9");
    assert_fails(
        mcl_camera_open(*state, &(mcl_camera_desc){"/dev/null", .silence_ms = -1}, &camera),
        CL_INVALID_VALUE, "no time");
}

int main(void) {
    const struct CMUnitTest tests[] = {fake_test(what_is_no_camera_is_named, "g610"),
                                       fake_test(bad_options_are_named, "g610")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
