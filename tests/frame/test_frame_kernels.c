/* Every format, filter and kind of output, against the reference. There are too many builds here
 * for PoCL, so this runs on Oclgrind, which compiles quickly and also checks every access.
 * With MALICL_TEST_EVERY_FILTER=1, each format meets all four filters and not just one. */
#include "harness.h"

enum {
    ROUNDS = 4,
    FILTERS = MCL_FRAME_BICUBIC + 1,
    COLOUR_OUTPUTS = 8, /* grey comes after these, and would leave a format's chroma unread */
    GREY = COLOUR_OUTPUTS
};

static mcl_frame_plan_desc plan_of(size_t format, size_t filter, size_t output) {
    mcl_frame_plan_desc desc = test_outputs[output];
    desc.format = (mcl_frame_format)format;
    desc.filter = (mcl_frame_filter)(filter % FILTERS);
    return desc;
}

/* Neighbours in the list of formats are read alike, and they take different filters. */
static void every_format(void **state) {
    mcl_runtime *devices[] = {choosing_as(*state, "g610"), choosing_as(*state, "t860"),
                              choosing_as(*state, "g52"), choosing_as(*state, "t860"),
                              choosing_as(*state, "cpu")};
    const size_t filters = getenv("MALICL_TEST_EVERY_FILTER") ? FILTERS : 1;
    size_t format = 0;
    for (; mcl_frame_format_name((mcl_frame_format)format); format++) {
        for (size_t i = 0; i < filters; i++) {
            mcl_runtime *rt = devices[(format + i) % MCL_COUNT(devices)];
            const mcl_frame_plan_desc desc =
                plan_of(format, format + format / 4 + i, (format + 3 * i) % COLOUR_OUTPUTS);
            mcl_frame_plan *plan = plan_for(rt, &desc);
            check_at_random(rt, plan, &desc, false, ROUNDS);
            check_unscaled(rt, plan, &desc, 2);
        }
    }
    assert_int_equal(format, MCL_FRAME_BGRX + 1);
}

static void grey_from_colour_on_a_discrete_gpu(void **state) {
    mcl_runtime *rt = choosing_as(*state, "discrete");
    const mcl_frame_plan_desc descs[] = {plan_of(MCL_FRAME_NV12, MCL_FRAME_BICUBIC, GREY),
                                         plan_of(MCL_FRAME_BGR, MCL_FRAME_BILINEAR, GREY)};
    for (size_t i = 0; i < MCL_COUNT(descs); i++) {
        mcl_frame_plan *plan = plan_for(rt, &descs[i]);
        check_at_random(rt, plan, &descs[i], false, ROUNDS);
        check_unscaled(rt, plan, &descs[i], 2);
    }
}

static void planes_in_images(void **state) {
    mcl_runtime *rt = choosing_as(*state, "t860");
    const mcl_frame_plan_desc descs[] = {plan_of(MCL_FRAME_NV12, MCL_FRAME_BILINEAR, 0),
                                         plan_of(MCL_FRAME_P010, MCL_FRAME_NEAREST, 3),
                                         plan_of(MCL_FRAME_I012, MCL_FRAME_ANTIALIASED, 2),
                                         plan_of(MCL_FRAME_BGRA, MCL_FRAME_BICUBIC, 1)};
    for (size_t i = 0; i < MCL_COUNT(descs); i++)
        check_at_random(rt, plan_for(rt, &descs[i]), &descs[i], true, ROUNDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(every_format),
        device_test(grey_from_colour_on_a_discrete_gpu),
        device_test(planes_in_images),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
