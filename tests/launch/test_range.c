#include "test_support.h"

static const mcl_group_limits g71 = {
    .max_items = 384, .max_sizes = {256, 256, 256}, .multiple = 4, .target_items = 64};

static mcl_range plan(const mcl_group_limits *limits, mcl_launch_desc desc) {
    mcl_range range;
    assert_ok(mcl_range_plan(limits, &desc, &range));
    return range;
}

static void assert_sizes(const size_t sizes[3], size_t x, size_t y, size_t z) {
    assert_that(sizes[0] == x && sizes[1] == y && sizes[2] == z, "got %zux%zux%zu, not %zux%zux%zu",
                sizes[0], sizes[1], sizes[2], x, y, z);
}

static void chosen_groups_are_always_legal(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        mcl_group_limits limits = {.max_items = test_random_between(&seed, 1, 1024),
                                   .multiple = test_random_between(&seed, 0, 32),
                                   .target_items = test_random_between(&seed, 0, 256)};
        mcl_launch_desc desc = {.guards_tail = i % 2};
        const size_t dimensions = test_random_between(&seed, 1, 3);
        for (size_t d = 0; d < 3; d++) {
            limits.max_sizes[d] = test_random_between(&seed, 1, i % 3 ? 1024 : 8);
            desc.global[d] = d < dimensions ? test_random_between(&seed, 1, i % 5 ? 5000 : 9) : 0;
        }
        const mcl_range range = plan(&limits, desc);
        assert_true(range.local_chosen && range.dimensions == dimensions);
        assert_in_range(range.local[0] * range.local[1] * range.local[2], 1, limits.max_items);
        for (size_t d = 0; d < 3; d++) {
            const size_t asked = mcl_size_max(desc.global[d], 1);
            assert_in_range(range.local[d], 1, limits.max_sizes[d]);
            assert_int_equal(range.global[d] % range.local[d], 0);
            assert_in_range(range.global[d], asked,
                            asked + (desc.guards_tail ? range.local[d] - 1 : 0));
        }
    }
}

static void chosen_groups_are_well_filled(void **state) {
    (void)state;
    assert_sizes(plan(&g71, (mcl_launch_desc){.global = {1 << 20}}).local, 64, 1, 1);
    assert_sizes(plan(&g71, (mcl_launch_desc){.global = {1000}}).local, 40, 1, 1); /* not 50 */
    assert_sizes(plan(&g71, (mcl_launch_desc){.global = {1009, 512}}).local, 1, 64, 1);
    mcl_launch_desc padded = {.global = {1009}, .guards_tail = true};
    assert_sizes(plan(&g71, padded).local, 64, 1, 1);
    padded.global[1] = 1009;
    assert_sizes(plan(&g71, padded).local, 16, 4, 1);
}

static void given_groups_are_kept(void **state) {
    (void)state;
    mcl_group_limits limits = g71;
    mcl_range range =
        plan(&limits, (mcl_launch_desc){.global = {10, 7}, .local = {3}, .guards_tail = true});
    assert_false(range.local_chosen);
    assert_sizes(range.local, 3, 1, 1);
    assert_sizes(range.global, 12, 7, 1);

    memcpy(limits.required, (size_t[]){4, 2, 1}, sizeof limits.required);
    range = plan(&limits, (mcl_launch_desc){.global = {10}, .guards_tail = true});
    assert_true(!range.local_chosen && range.dimensions == 2);
    assert_sizes(range.global, 12, 2, 1);
    assert_fails(mcl_range_plan(&limits, &(mcl_launch_desc){.threads = {.x = 8}}, &range),
                 CL_INVALID_WORK_GROUP_SIZE, "required 4x2x1");
}

static void an_offset_past_the_last_size_is_kept(void **state) {
    (void)state;
    const mcl_range range = plan(&g71, (mcl_launch_desc){.global = {8}, .offset = {0, 5}});
    assert_int_equal(range.dimensions, 2);
    assert_sizes(range.offset, 0, 5, 0);
    assert_sizes(range.global, 8, 1, 1);
}

static void threads_and_blocks_multiply(void **state) {
    (void)state;
    mcl_range range = plan(
        &g71, (mcl_launch_desc){.threads = {8, 4, 1}, .blocks = {6, 1, 10}, .cluster = {3, 1, 5}});
    assert_true(range.dimensions == 3 && range.batch_size == 15 && !range.local_chosen);
    assert_sizes(range.global, 48, 4, 10);
    assert_sizes(range.local, 8, 4, 1);

    range = plan(&g71, (mcl_launch_desc){.blocks = {.x = 5}});
    assert_true(range.dimensions == 1 && range.batch_size == 0);
    assert_sizes(range.global, 5, 1, 1);
    assert_sizes(range.local, 1, 1, 1);
}

static void refusals_name_the_limit(void **state) {
    (void)state;
    const struct {
        mcl_launch_desc desc;
        cl_int status;
        const char *words;
    } cases[] = {
        {{.global = {1}, .dimensions = 4}, CL_INVALID_WORK_DIMENSION, "not 4"},
        {{.global = {10}, .local = {4}}, CL_INVALID_WORK_GROUP_SIZE, "guards_tail"},
        {{.global = {SIZE_MAX - 2}, .guards_tail = true}, CL_INVALID_GLOBAL_WORK_SIZE, "size_t"},
        {{.global = {1, 9}, .offset = {0, SIZE_MAX - 4}},
         CL_INVALID_GLOBAL_WORK_SIZE,
         "along y overflows"},
        {{.threads = {.z = 257}},
         CL_INVALID_WORK_ITEM_SIZE,
         "z is past CL_DEVICE_MAX_WORK_ITEM_SIZES, 256"},
        {{.threads = {20, 20, 1}}, CL_INVALID_WORK_GROUP_SIZE, "limit of 384"},
        {{.threads = {.x = 4}, .blocks = {.x = UINT64_C(1) << 62}},
         CL_INVALID_GLOBAL_WORK_SIZE,
         "overflow size_t"},
        {{.blocks = {4, 6, 1}, .cluster = {2, 4, 1}}, CL_INVALID_VALUE, "cluster of 4 along y"},
        {{.blocks = {.x = 4}, .global = {4}}, CL_INVALID_VALUE, "either"},
    };
    mcl_range range;
    for (size_t i = 0; i < MCL_COUNT(cases); i++)
        assert_fails(mcl_range_plan(&g71, &cases[i].desc, &range), cases[i].status, cases[i].words);

    mcl_group_limits narrow = g71;
    narrow.max_global = 1000;
    assert_fails(
        mcl_range_plan(&narrow, &(mcl_launch_desc){.global = {900}, .offset = {101}}, &range),
        CL_INVALID_GLOBAL_WORK_SIZE, "CL_DEVICE_ADDRESS_BITS");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chosen_groups_are_always_legal),
        cmocka_unit_test(chosen_groups_are_well_filled),
        cmocka_unit_test(given_groups_are_kept),
        cmocka_unit_test(an_offset_past_the_last_size_is_kept),
        cmocka_unit_test(threads_and_blocks_multiply),
        cmocka_unit_test(refusals_name_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
