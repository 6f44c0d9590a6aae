/* Every format, filter and kind of output, against the reference. There are too many builds here
 * for PoCL, so this runs on Oclgrind, which compiles quickly and also checks every access. */
#include "harness.h"

enum {
    ROUNDS = 4
};

static const mcl_frame_plan_desc outputs[] = {
    {.pad = {114, 114, 114}, IMAGENET},
    {.output = MCL_FRAME_TO_RGBA, .type = MCL_FRAME_U8, .layout = MCL_FRAME_NHWC, .pad = {1, 2, 3}},
    {.output = MCL_FRAME_TO_BGR, .type = MCL_FRAME_F16, .layout = MCL_FRAME_NHWC, IMAGENET},
    {.output = MCL_FRAME_TO_NV12, .pad = {255, 30, 90}},
    {.output = MCL_FRAME_TO_BGR,
     .type = MCL_FRAME_I8,
     .scale = 0.015F,
     .zero_point = -14,
     IMAGENET},
    {.output = MCL_FRAME_TO_BGRA, .layout = MCL_FRAME_NHWC, .pad = {9, 99, 199}, IMAGENET},
    {.type = MCL_FRAME_U8, .layout = MCL_FRAME_NHWC, .scale = 0.02F, .zero_point = 114, IMAGENET},
    {.output = MCL_FRAME_TO_RGBA, .type = MCL_FRAME_F16, .pad = {200, 100, 0}},
    {.output = MCL_FRAME_TO_GREY, .mean = {0.5F}, .std = {0.25F}, .pad = {250}},
};

static mcl_frame_plan_desc plan_of(size_t format, size_t filter, size_t output) {
    mcl_frame_plan_desc desc = outputs[output];
    desc.format = (mcl_frame_format)format;
    desc.filter = (mcl_frame_filter)filter;
    return desc;
}

/* Grey is left out of this rotation, because it would leave a format's chroma unread. */
static void every_format_with_every_filter(void **state) {
    mcl_runtime *rows[] = {choosing_as(*state, "g610"), choosing_as(*state, "cpu")};
    size_t turn = 0;
    for (size_t format = 0; mcl_frame_format_name((mcl_frame_format)format); format++)
        for (size_t filter = 0; filter <= MCL_FRAME_ANTIALIASED; filter++, turn++)
            check_at_random(rows[turn / 2 % 3 == 0], plan_of(format, filter, turn % 8), false,
                            ROUNDS);
    assert_int_equal(turn, 3 * (MCL_FRAME_BGRA + 1));
}

static void every_output_in_wide_vectors(void **state) {
    const mcl_frame_format formats[] = {MCL_FRAME_NV16, MCL_FRAME_BGRA, MCL_FRAME_UYVY};
    mcl_runtime *rt = choosing_as(*state, "cpu");
    for (size_t i = 0; i < MCL_COUNT(outputs); i++)
        check_at_random(rt, plan_of(formats[i % 3], MCL_FRAME_BILINEAR, i), false, ROUNDS);
}

static void grey_from_colour(void **state) {
    mcl_runtime *rt = choosing_as(*state, "t860");
    check_at_random(rt, plan_of(MCL_FRAME_NV12, MCL_FRAME_BILINEAR, 8), false, ROUNDS);
    check_at_random(rt, plan_of(MCL_FRAME_BGR, MCL_FRAME_ANTIALIASED, 8), false, ROUNDS);
}

static void planes_in_images(void **state) {
    const mcl_frame_format formats[] = {MCL_FRAME_NV12, MCL_FRAME_NV16, MCL_FRAME_YV12,
                                        MCL_FRAME_P010, MCL_FRAME_I010, MCL_FRAME_BGRA};
    for (size_t i = 0; i < MCL_COUNT(formats); i++)
        check_at_random(*state, plan_of(formats[i], MCL_FRAME_BILINEAR, i), true, ROUNDS);
    check_at_random(*state, plan_of(MCL_FRAME_NV21, MCL_FRAME_NEAREST, 0), true, ROUNDS);
    check_at_random(*state, plan_of(MCL_FRAME_NV24, MCL_FRAME_ANTIALIASED, 0), true, ROUNDS);
}

static void unscaled_on_every_family(void **state) {
    const mcl_frame_format formats[] = {MCL_FRAME_NV12, MCL_FRAME_I420, MCL_FRAME_NV21,
                                        MCL_FRAME_YV12};
    const size_t kinds[] = {1, 0, 2, 4, 5, 6, 7};
    for (size_t i = 0; i < 2 * MCL_FAMILY_COUNT; i++)
        check_unscaled(choosing_as(*state, "g52"),
                       plan_of(formats[i % 4], i % 3, kinds[i % MCL_COUNT(kinds)]), 2 * ROUNDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(every_format_with_every_filter),
        device_test(every_output_in_wide_vectors),
        device_test(grey_from_colour),
        device_test(planes_in_images),
        device_test(unscaled_on_every_family),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
