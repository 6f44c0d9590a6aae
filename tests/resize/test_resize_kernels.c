/* Every kernel, as each tuning row builds it. This is for Oclgrind, which compiles quickly.
 * The argument "malis" runs all that each Mali gets instead, which CI does on Intel's runtime. */
#include "harness.h"
#include "test_support.h"

enum {
    KINDS = 5 /* of pixel: four channels without alpha, and then one to four */
};

static mcl_resize_plan *plan_for(mcl_runtime *rt, const char *device, size_t filter, size_t kind,
                                 bool images) {
    const mcl_resize_desc desc = {
        .src_width = 1,
        .src_height = 1,
        .dst_width = 1,
        .dst_height = 1,
        .channels = kind ? kind : 4,
        .premultiplied = kind == 0,
        .filter = (mcl_resize_filter)filter,
        .memory = images && kind != 3 ? MCL_RESIZE_IMAGES : MCL_RESIZE_BUFFERS,
    };
    mcl_resize_plan *plan;
    assert_ok(harness_plan(rt, &desc, device, &plan));
    return plan;
}

/* Pictures narrower than one load, strips that end in the middle of a batch, several staged
 * work-groups, and ratios that reach each one-pass kernel. */
static void check_awkward_sizes(mcl_resize_plan *plan) {
    static const size_t sizes[][4] = {
        {1, 1, 3, 2},  {3, 2, 1, 1},  {2, 75, 3, 37}, {35, 1, 33, 2}, {301, 5, 131, 3},
        {9, 9, 6, 5},  {12, 9, 6, 4}, {17, 9, 6, 3},  {31, 9, 6, 2},  {9, 4, 4, 7},
        {5, 3, 15, 9}, {23, 9, 6, 5}, {7, 5, 7, 5}};
    for (size_t k = 0; k < MCL_COUNT(sizes); k++)
        assert_ok(harness_check(plan, sizes[k][0], sizes[k][1], sizes[k][2], sizes[k][3]));
}

/* Each row meets each filter, and between them the rows go through every kind of pixel. */
static void rows_filters_and_pixels(void **state) {
    static const char *const devices[] = {"t860", "g52", "g610", "discrete", "cpu"};
    uint64_t seed = 11;
    for (size_t row = 0; row < MCL_COUNT(devices); row++) {
        for (size_t filter = 0; mcl_resize_filter_name((mcl_resize_filter)filter); filter++) {
            mcl_resize_plan *plan = plan_for(*state, devices[row], filter, (row + filter) % KINDS,
                                             (row + filter / 2) % 2);
            size_t sides[4];
            for (size_t i = 0; i < 4; i++)
                sides[i] = test_random_between(&seed, 5, i < 2 ? 37 : 21);
            assert_ok(harness_check(plan, sides[0], sides[1], sides[2], sides[3]));
        }
    }
}

static void awkward_sizes(void **state) {
    for (size_t i = 0; i < 8; i++)
        check_awkward_sizes(plan_for(*state, i < 4 ? "discrete" : "g610",
                                     i == 1 || i == 2 ? MCL_RESIZE_LANCZOS : MCL_RESIZE_BILINEAR,
                                     1 + i % 4, i % 4 == 1 && i > 4));
}

/* The bilinear program has the kernels of every filter but the sampler. */
static void every_mali_with_every_kind_of_pixel(void **state) {
    static const char *const malis[] = {"t860", "g52", "g610", "g720"};
    for (size_t m = 0; m < MCL_COUNT(malis); m++) {
        for (size_t kind = 0; kind < KINDS; kind++) {
            check_awkward_sizes(plan_for(*state, malis[m], MCL_RESIZE_BILINEAR, kind, true));
            check_awkward_sizes(plan_for(*state, malis[m], MCL_RESIZE_BILINEAR, kind, false));
            check_awkward_sizes(plan_for(*state, malis[m], MCL_RESIZE_SAMPLER, kind, true));
        }
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {device_test(rows_filters_and_pixels),
                                       device_test(awkward_sizes)};
    const struct CMUnitTest malis[] = {device_test(every_mali_with_every_kind_of_pixel)};
    if (argc > 1 && strcmp(argv[1], "malis") == 0)
        return cmocka_run_group_tests(malis, NULL, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
