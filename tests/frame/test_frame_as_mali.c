/* The builds that each Mali gets, executed by the device at hand. Intel's runtime lays images over
 * buffers, as Arm's driver does. On llvmpipe the builds pass through the same front end of Mesa as
 * on a board, and there the argument "few" keeps the run short. */
#include "harness.h"

static void check(mcl_runtime *rt, mcl_frame_plan_desc desc, mcl_frame_format format,
                  mcl_frame_filter filter) {
    desc.format = format;
    desc.filter = filter;
    mcl_frame_plan *plan = plan_for(rt, &desc);
    check_at_random(rt, plan, &desc, false, 18);
    check_unscaled(rt, plan, &desc, 6);
    mcl_frame_plan_destroy(plan);
}

static const char *const malis[] = {"t860", "g52", "g610", "g720"};

/* The later three differ only in their launches, so the cache gives two of them their programs. */
static void every_mali_with_every_output(void **state) {
    for (size_t m = 0; m < MCL_COUNT(malis); m++) {
        mcl_runtime *rt = choosing_as(*state, malis[m]);
        for (size_t i = 0; i < MCL_COUNT(test_outputs); i++)
            check(rt, test_outputs[i], MCL_FRAME_NV12, MCL_FRAME_BILINEAR);
    }
}

static void every_mali_with_the_other_filters(void **state) {
    for (size_t m = 0; m < MCL_COUNT(malis); m++) {
        mcl_runtime *rt = choosing_as(*state, malis[m]);
        check(rt, test_outputs[1], MCL_FRAME_YUYV, MCL_FRAME_NEAREST);
        check(rt, test_outputs[4], MCL_FRAME_P010, MCL_FRAME_ANTIALIASED);
        check(rt, test_outputs[2], MCL_FRAME_I420, MCL_FRAME_BICUBIC);
        check(rt, test_outputs[5], MCL_FRAME_RGBX, MCL_FRAME_BICUBIC);
    }
}

/* These formats have code of their own for reading several samples at once. */
static void odd_formats_with_wide_reads(void **state) {
    mcl_runtime *rt = choosing_as(*state, "g610");
    check(rt, test_outputs[0], MCL_FRAME_NV15, MCL_FRAME_BILINEAR);
    check(rt, test_outputs[3], MCL_FRAME_NV15, MCL_FRAME_ANTIALIASED);
    check(rt, test_outputs[7], MCL_FRAME_UYVY, MCL_FRAME_ANTIALIASED);
    check(rt, test_outputs[6], MCL_FRAME_GREY, MCL_FRAME_BICUBIC);
}

static void a_few(void **state) {
    check(choosing_as(*state, "g610"), test_outputs[2], MCL_FRAME_NV12, MCL_FRAME_BILINEAR);
    check(choosing_as(*state, "t860"), test_outputs[3], MCL_FRAME_NV21, MCL_FRAME_ANTIALIASED);
    check(choosing_as(*state, "g52"), test_outputs[6], MCL_FRAME_BGR, MCL_FRAME_BICUBIC);
}

int main(int argc, char **argv) {
    const struct CMUnitTest all[] = {device_test(every_mali_with_every_output),
                                     device_test(every_mali_with_the_other_filters),
                                     device_test(odd_formats_with_wide_reads)};
    const struct CMUnitTest few[] = {device_test(a_few)};
    if (argc > 1 && strcmp(argv[1], "few") == 0)
        return cmocka_run_group_tests(few, NULL, NULL);
    return cmocka_run_group_tests(all, NULL, NULL);
}
