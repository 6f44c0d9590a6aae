/* Every row of the table, whichever family it is for, forced on the device at hand. */
#include "problem.h"

typedef struct layout {
    bool trans_a, trans_b;
    size_t alignment;
} layout;

/* Each layout is another build of the tile and local kernels, so the rows share them out. */
static const layout layouts[] = {
    {false, false, 4}, {true, true, 1},  {false, true, 4}, {true, false, 1},
    {true, false, 4},  {false, true, 1}, {true, true, 4},  {false, false, 1},
};

static size_t random_size(uint64_t *seed, size_t low, size_t high, size_t alignment) {
    return mcl_size_round_up(test_random_between(seed, low, high), alignment);
}

static void try_layout(mcl_sgemm_plan *plan, layout how, uint64_t *seed) {
    const sgemm_config *config = &plan->forced;
    const bool slow = test_is_oclgrind(plan->rt);
    const size_t rows = config->rows * mcl_size_max(config->group_y, 2),
                 cols = config->cols * mcl_size_max(config->group_x, 2);
    for (int round = 0; round < (slow ? 1 : 6); round++) {
        /* The first round goes just past one work-group; the others are anything up to two. */
        const mcl_sgemm_args shape = {
            .m = round ? random_size(seed, 1, 2 * rows, how.alignment)
                       : mcl_size_round_up(rows + 1, how.alignment),
            .n = round ? random_size(seed, 4, 2 * cols, how.alignment)
                       : mcl_size_round_up(slow && cols > 64 ? 7 : cols + 3, how.alignment),
            .k = round ? random_size(seed, 1, 70, how.alignment)
                       : mcl_size_round_up(2 * config->depth + 3, how.alignment),
            .trans_a = how.trans_a,
            .trans_b = how.trans_b,
            .alpha = round % 3 == 1 ? 1 : -0.7F,
            .beta = (round + how.trans_a) % 2 ? 0 : 1.3F};
        problem_solve(plan, shape, how.alignment, seed);
    }
}

static bool repeats_an_earlier_row(size_t row) {
    for (size_t i = 0; i < row; i++)
        if (memcmp(&mcl_sgemm_table[i].config, &mcl_sgemm_table[row].config,
                   sizeof(sgemm_config)) == 0)
            return true;
    return false;
}

static void every_row_is_right(void **state) {
    mcl_sgemm_plan *plan = problem_plan(*state, MCL_SGEMM_AUTO);
    size_t next[MCL_SGEMM_LOCAL + 1] = {0};
    uint64_t seed = 1;
    for (size_t row = 0; row < mcl_sgemm_table_size; row++) {
        if (repeats_an_earlier_row(row))
            continue;
        plan->forced = mcl_sgemm_table[row].config;
        plan->target.family = mcl_sgemm_table[row].family == SGEMM_CPU ? SGEMM_CPU : SGEMM_VALHALL;
        const mcl_sgemm_kernel kernel = plan->forced.kernel;
        if (kernel == MCL_SGEMM_LOCAL)
            plan->forced.splits = 1;
        for (int i = 0; i < (kernel == MCL_SGEMM_TILE || kernel == MCL_SGEMM_LOCAL ? 2 : 4); i++)
            try_layout(plan, layouts[next[kernel]++ % MCL_COUNT(layouts)], &seed);
    }
    for (mcl_sgemm_kernel kernel = MCL_SGEMM_NAIVE; kernel <= MCL_SGEMM_LOCAL; kernel++)
        assert_true(next[kernel] >= 4);
}

static mcl_sgemm_plan *plan_with(mcl_runtime *rt, const char *parameters) {
    mcl_sgemm_plan *plan = problem_plan(rt, MCL_SGEMM_AUTO);
    assert_true(mcl_sgemm_config_parse(parameters, &plan->forced));
    return plan;
}

static void what_only_the_tuner_picks_is_right(void **state) {
    uint64_t seed = 2;
    try_layout(plan_with(*state, "image rows=4 cols=4 depth=2 images=2"), layouts[1], &seed);
    try_layout(plan_with(*state, "packed rows=6 cols=16 depth=1 vector=16"), layouts[7], &seed);
}

static void a_tile_wider_than_b_is_right(void **state) {
    mcl_sgemm_plan *plan = plan_with(*state, "tile rows=4 cols=4 depth=4");
    uint64_t seed = 3;
    for (size_t n = 1; n < 4; n++)
        problem_solve(plan, (mcl_sgemm_args){.m = 5, .n = n, .k = 9, .alpha = 1, .beta = 2}, 1,
                      &seed);
}

static void k_in_parts_is_right(void **state) {
    static const char *const configs[] = {
        "local rows=4 cols=4 group_x=8 group_y=8 depth=16 splits=3",
        "image rows=4 cols=4 depth=1 images=1 splits=3"};
    uint64_t seed = 4;
    for (size_t i = 0; i < MCL_COUNT(configs); i++) {
        mcl_sgemm_plan *plan = plan_with(*state, configs[i]);
        for (size_t k = 17; k < 110; k += 42)
            problem_solve(
                plan,
                (mcl_sgemm_args){.m = 9, .n = 35, .k = k, .alpha = 2, .beta = k == 17 ? 0 : 0.5F},
                1, &seed);
    }
}

static void a_fringe_is_right(void **state) {
    mcl_sgemm_plan *plan = plan_with(*state, "local rows=4 cols=4 group_x=8 group_y=8 depth=16");
    const mcl_sgemm_args shape = {.m = 129, .n = 131, .k = 3, .alpha = 1, .beta = 2};
    mcl_device_info device = plan->rt->device;
    device.compute_units = 2;
    plan->target.device = &device;

    sgemm_product product;
    uint64_t seed = 5;
    assert_ok(mcl_sgemm_product_from(&shape, &product));
    const sgemm_product body = mcl_sgemm_body_of(&plan->target, &plan->forced, &product);
    assert_true(body.a.lines == 128 && body.b.lines == 128);
    problem_solve(plan, shape, 1, &seed);
}

static void a_copied_b_is_right(void **state) {
    mcl_sgemm_plan *plan = problem_plan(*state, MCL_SGEMM_NAIVE);
    mcl_sgemm_packed *packed;
    uint64_t seed = 6;
    problem p =
        problem_create(*state, (mcl_sgemm_args){.m = 3, .n = 7, .k = 5, .alpha = 1}, 1, &seed);
    assert_ok(mcl_sgemm_packed_create(plan, &p.args, &packed));
    p.args.packed_b = packed;
    assert_ok(mcl_sgemm_enqueue(plan, &p.args));
    problem_check(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(every_row_is_right),
        device_test(what_only_the_tuner_picks_is_right),
        device_test(a_tile_wider_than_b_is_right),
        device_test(k_in_parts_is_right),
        device_test(a_fringe_is_right),
        device_test(a_copied_b_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
