/* Every kernel, as each tuning row builds it. This is for Oclgrind, which compiles quickly. */
#include "harness.h"
#include "test_support.h"

/* Each row meets each filter once, and between them the rows go through every kind of pixel. */
static void rows_filters_and_pixels(void **state) {
    uint64_t seed = 11;
    for (size_t row = 0; mcl_resize_tuning_at(row); row++) {
        for (size_t filter = 0; mcl_resize_filter_name((mcl_resize_filter)filter); filter++) {
            for (size_t images = 0; images < 2; images++) {
                const size_t kind = (row + filter + images) % 3;
                const mcl_resize_desc desc = {
                    .src_width = test_random_between(&seed, 5, 37),
                    .src_height = test_random_between(&seed, 9, 37),
                    .dst_width = test_random_between(&seed, 9, 21),
                    .dst_height = test_random_between(&seed, 5, 21),
                    .channels = kind == 0 ? 1 : 4,
                    .premultiplied = kind == 1,
                    .filter = (mcl_resize_filter)filter,
                    .memory = images ? MCL_RESIZE_IMAGES : MCL_RESIZE_BUFFERS,
                };
                assert_ok(harness_check(*state, &desc, mcl_resize_tuning_at(row)->name));
            }
        }
    }
}

/* Pictures narrower than one load, and strips that end in the middle of a batch. */
static void slivers(void **state) {
    static const size_t sizes[][4] = {{1, 1, 3, 2}, {3, 2, 1, 1}, {2, 75, 3, 37}, {35, 1, 33, 2}};
    for (size_t i = 0; i < 4 * MCL_COUNT(sizes); i++) {
        const size_t *size = sizes[i / 4];
        const mcl_resize_desc desc = {
            .src_width = size[0],
            .src_height = size[1],
            .dst_width = size[2],
            .dst_height = size[3],
            .channels = i & 1 ? 1 : 4,
            .filter = i & 2 ? MCL_RESIZE_LANCZOS : MCL_RESIZE_BILINEAR,
            .memory = MCL_RESIZE_BUFFERS,
        };
        assert_ok(harness_check(*state, &desc, "discrete"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {device_test(rows_filters_and_pixels), device_test(slivers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
