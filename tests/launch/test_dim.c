#include "test_support.h"

_Static_assert(_Generic((mcl_block_dim){0}, mcl_thread_dim : 0, mcl_cluster_dim : 0, default : 1),
               "the three types are distinct");

static void unset_axes_are_one(void **state) {
    (void)state;
    const mcl_thread_dim dim = mcl_thread_dim_normalize((mcl_thread_dim){.y = 7});
    assert_true(dim.x == 1 && dim.y == 7 && dim.z == 1);
    assert_true(mcl_thread_dim_equal((mcl_thread_dim){.x = 8}, (mcl_thread_dim){8, 1, 1}));
    assert_true(mcl_cluster_dim_equal((mcl_cluster_dim){0}, (mcl_cluster_dim){1, 1, 1}));
    assert_false(mcl_block_dim_equal((mcl_block_dim){2, 3, 4}, (mcl_block_dim){9, 3, 4}));
    assert_false(mcl_block_dim_equal((mcl_block_dim){2, 3, 4}, (mcl_block_dim){2, 9, 4}));
    assert_false(mcl_block_dim_equal((mcl_block_dim){2, 3, 4}, (mcl_block_dim){2, 3, 9}));
}

static void each_prints_under_its_name(void **state) {
    (void)state;
    char text[MCL_DIM_TEXT_SIZE];
    assert_string_equal(mcl_thread_dim_format((mcl_thread_dim){.x = 8, .y = 8}, text, sizeof text),
                        "ThreadDim{8, 8, 1}");
    assert_string_equal(mcl_block_dim_format((mcl_block_dim){1, 2, 3}, text, sizeof text),
                        "BlockDim{1, 2, 3}");
    const mcl_cluster_dim largest = {UINT64_MAX, UINT64_MAX, UINT64_MAX};
    assert_string_equal(mcl_cluster_dim_format(largest, text, sizeof text),
                        "ClusterDim{18446744073709551615, 18446744073709551615, "
                        "18446744073709551615}");
    assert_string_equal(mcl_cluster_dim_format(largest, text, 5), "Clus");
}

static uint64_t random_axis(uint64_t *seed) {
    const uint64_t high = test_random(seed), low = test_random(seed);
    return (high << 32 | low) >> test_random_between(seed, 0, 63);
}

static void random_dimensions_parse_back(void **state) {
    (void)state;
    uint64_t seed = 1;
    char text[MCL_DIM_TEXT_SIZE];
    for (int i = 0; i < 2000; i++) {
        const uint64_t x = random_axis(&seed), y = random_axis(&seed), z = random_axis(&seed);
        mcl_thread_dim threads = {x, y, z}, threads_back;
        mcl_block_dim blocks = {y, z, x}, blocks_back;
        mcl_cluster_dim cluster = {z, x, y}, cluster_back;
        assert_ok(
            mcl_thread_dim_parse(mcl_thread_dim_format(threads, text, sizeof text), &threads_back));
        assert_ok(
            mcl_block_dim_parse(mcl_block_dim_format(blocks, text, sizeof text), &blocks_back));
        assert_ok(mcl_cluster_dim_parse(mcl_cluster_dim_format(cluster, text, sizeof text),
                                        &cluster_back));
        assert_true(mcl_thread_dim_equal(threads, threads_back));
        assert_true(mcl_block_dim_equal(blocks, blocks_back));
        assert_true(mcl_cluster_dim_equal(cluster, cluster_back));
    }
}

static void spacing_and_last_axes_are_optional(void **state) {
    (void)state;
    mcl_thread_dim dim;
    assert_ok(mcl_thread_dim_parse(" ThreadDim { 16 ,4 }\r\n", &dim));
    assert_true(dim.x == 16 && dim.y == 4 && dim.z == 1);
}

static void bad_text_is_refused(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "not of the form ThreadDim{x, y, z}"},
        {"BlockDim{1, 1, 1}", "not of the form"},
        {"ThreadDim{1, 1, 1", "not of the form"},
        {"ThreadDim{1, 1, 1, 1}", "not of the form"},
        {"ThreadDim{1, 1, 1}x", "not of the form"},
        {"ThreadDim{1.5}", "not of the form"},
        {"ThreadDim{}", "axis 1"},
        {"ThreadDim{1, 0}", "axis 2"},
        {"ThreadDim{1, -1}", "axis 2"},
        {"ThreadDim{1,}", "axis 2"},
        {"ThreadDim{1, 1, 18446744073709551616}", "axis 3"},
    };
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        mcl_thread_dim dim = {5, 6, 7};
        assert_fails(mcl_thread_dim_parse(cases[i][0], &dim), MCL_ERROR_BAD_DATA, cases[i][1]);
        assert_true(dim.x == 5 && dim.y == 6 && dim.z == 7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unset_axes_are_one),
        cmocka_unit_test(each_prints_under_its_name),
        cmocka_unit_test(random_dimensions_parse_back),
        cmocka_unit_test(spacing_and_last_axes_are_optional),
        cmocka_unit_test(bad_text_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
