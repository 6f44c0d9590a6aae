/* The builds that a Mali gets, executed by the device at hand. On llvmpipe they pass through the
 * same front end of Mesa as on a board, which no other test can check. */
#include "harness.h"

static void tensors(void **state) {
    const mcl_frame_plan_desc desc = {.pad = {114, 114, 114}, IMAGENET};
    mcl_runtime *rt = choosing_as(*state, "g610");
    check_at_random(rt, desc, false, 12);
    check_unscaled(rt, desc, 6);
}

static void frames_for_an_encoder(void **state) {
    const mcl_frame_plan_desc desc = {MCL_FRAME_NV21, .output = MCL_FRAME_TO_NV12,
                                      .pad = {255, 30, 90}};
    check_at_random(choosing_as(*state, "g610"), desc, false, 12);
}

static void antialiased_pictures(void **state) {
    const mcl_frame_plan_desc desc = {MCL_FRAME_BGR, MCL_FRAME_ANTIALIASED, .type = MCL_FRAME_U8,
                                      .layout = MCL_FRAME_NHWC};
    mcl_runtime *rt = choosing_as(*state, "g52");
    check_at_random(rt, desc, false, 12);
    check_unscaled(rt, desc, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(tensors),
        device_test(frames_for_an_encoder),
        device_test(antialiased_pictures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
