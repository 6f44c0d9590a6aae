/* Property tests: every kernel, and the rows for devices other than Malis, with types, layouts,
 * batches and epilogues drawn at random. gemm_defaults.c has the Malis' rows. Each draw is another
 * build, which costs PoCL seconds, so that takes only the rows of its own CPU.
 * MALICL_TEST_SEED changes the draws, and MALICL_TEST_DRAWS=13 gives every type to each. */
#include "layout.h"
#include "problem.h"

static size_t setting(const char *name, size_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : otherwise;
}

static bool is_pocl(const mcl_runtime *rt) {
    return strstr(rt->device.platform_name, "Portable Computing Language");
}

/* Solves several products of one kind, which mostly share their builds. The first has `largest`
 * for its sizes, as the kernels see them, and the others have anything up to that. */
static void solve_kind(mcl_runtime *rt, mcl_gemm_plan *plan, draw d, const size_t largest[3],
                       uint64_t *seed) {
    for (int round = 0; round < (test_is_oclgrind(rt) ? 1 : is_pocl(rt) ? 2 : 5); round++) {
        size_t sizes[3];
        for (size_t i = 0; i < 3; i++)
            sizes[i] = round ? test_random_between(seed, 1, largest[i]) : largest[i];
        problem_resize(&d, sizes);
        if (!problem_is_integer(d.shape.a.type)) {
            d.shape.alpha = round % 3 == 1 ? 1 : -0.7F;
            d.shape.beta = test_random(seed) & 1 ? 0 : 1.3F;
        }
        problem_solve(rt, plan, d.shape, d.extras, seed);
    }
}

/* The sizes go just past one work-group, and past two turns of the main loop. */
static void try_config(mcl_runtime *rt, gemm_config config, size_t turn, uint64_t *seed) {
    draw d = problem_draw(turn, seed);
    const gemm_kernel *kernel = mcl_gemm_kernel_of(&config);
    const bool thin = config.kernel == MCL_GEMM_THIN;
    char text[GEMM_CONFIG_TEXT];
    if (is_pocl(rt) ||
        config.group_x * config.group_y > 64) /* these take further builds, which others test */
        d.extras &= ~(unsigned)(WITH_ZEROS | WITH_COLUMNS | WITH_PACKED_B);
    if (kernel->block) /* so that a short k has several chunks */
        config.depth = (unsigned)mcl_size_min(config.depth, 16);
    if (config.kernel == MCL_GEMM_LOCAL &&
        kernel->group(&(gemm_job){.config = config}).local_size > rt->device.local_memory_size)
        config.depth /= 2; /* Oclgrind has less than a discrete GPU */
    mcl_gemm_config_format(&config, text);

    const size_t step = (size_t)config.depth * (thin ? config.group_y * config.vector : 1);
    size_t largest[3] = {config.rows * (thin ? 1 : mcl_size_max(config.group_y, 2)) + 1,
                         config.cols * mcl_size_max(config.group_x, 2) + 3,
                         2 * mcl_size_max(step, 4) * 4 / mcl_type_size(d.shape.a.type) + 3};
    /* Oclgrind interprets, so there the larger side is cut until the product is small. */
    const size_t most = test_is_oclgrind(rt) ? 20000 : 2000000;
    while (largest[0] * largest[1] * largest[2] > most && largest[0] + largest[1] > 8)
        largest[largest[1] > largest[0]] = largest[largest[1] > largest[0]] / 2 | 1;
    solve_kind(rt, problem_plan(rt, text), d, largest, seed);
}

static void try_every_kernel(mcl_runtime *rt) {
    static const char *const kernels[][2] = {
        {"g610", "naive rows=1 cols=1"},
        {"g610", "tile rows=3 cols=8 depth=4"},
        {"cpu", "packed rows=6 cols=16 depth=1 vector=16"},
        {"t860", "image rows=4 cols=4 depth=2 images=2"},
        {"g52", "thin rows=2 cols=4 group_x=2 group_y=4 depth=2 vector=4"},
        {"discrete", "local rows=4 cols=4 group_x=4 group_y=8 depth=8"},
        {"cpu", "block rows=3 cols=8 group_x=2 group_y=2 depth=16 vector=4"},
        {"cpu", "stream rows=2 cols=8 group_x=2 group_y=1 depth=4 vector=4"},
    };
    uint64_t seed = setting("MALICL_TEST_SEED", 1);
    const size_t usual = test_is_oclgrind(rt) ? 2 : 4;
    size_t turn = 0;
    assert_null(mcl_gemm_kernel_name((mcl_gemm_kernel)(MCL_COUNT(kernels) + 1)));
    for (size_t i = 0; i < MCL_COUNT(kernels); i++) {
        gemm_config config;
        assert_true(mcl_gemm_config_parse(kernels[i][1], &config));
        assert_int_equal(config.kernel, i + 1);
        for (size_t left = setting("MALICL_TEST_DRAWS", usual); left > 0; left--, turn++) {
            config.splits = turn % 3 == 1 ? 3 : 1; /* k in parts */
            try_config(problem_runtime_as(rt, kernels[i][0]), config, turn, &seed);
        }
    }
}

static void try_rows_for_cpus(mcl_runtime *rt) {
    const unsigned lanes = rt->device.float_vector_width >= 16 ? 16 : 0;
    uint64_t seed = setting("MALICL_TEST_SEED", 2);
    size_t turn = 0;
    for (size_t i = 0; i < mcl_gemm_cpu.row_count; i++) {
        const gemm_row *row = &mcl_gemm_cpu.rows[i];
        const bool takes = !is_pocl(rt) || row->when.lanes == lanes;
        for (size_t left = takes ? setting("MALICL_TEST_DRAWS", 1) : 0; left > 0; left--)
            try_config(rt, row->config, turn++, &seed);
    }
    assert_true(turn > 0);
}

/* Large groups are slow to build and to interpret, and least so in float32. So a row starts with
 * that type unless it serves only bytes, and the largest wait for MALICL_TEST_DRAWS, which CI sets.
 */
static void try_rows_for_discrete_gpus(mcl_runtime *rt) {
    uint64_t seed = setting("MALICL_TEST_SEED", 3);
    for (size_t i = 0; i < mcl_gemm_discrete.row_count; i++) {
        const gemm_row *row = &mcl_gemm_discrete.rows[i];
        const gemm_config *c = &row->config;
        const bool large =
            c->vector > 4 || c->rows * c->cols * c->group_x * c->group_y * c->depth > 32768;
        for (size_t turn = 0; turn < setting("MALICL_TEST_DRAWS", !large); turn++)
            try_config(rt, *c, turn + (row->when.forms == BYTES), &seed);
    }
}

static void every_kernel_and_row_is_right(void **state) {
    if (!is_pocl(*state))
        try_every_kernel(*state);
    if (is_pocl(*state) || test_is_oclgrind(*state))
        try_rows_for_cpus(problem_runtime_as(*state, "cpu"));
    if (test_is_oclgrind(*state))
        try_rows_for_discrete_gpus(problem_runtime_as(*state, "discrete"));
}

static mcl_gemm_args floats(size_t m, size_t n, size_t k) {
    return (mcl_gemm_args){.m = m, .n = n, .k = k, .alpha = 1, .beta = 2};
}

static void a_tile_wider_than_b_is_right(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, "tile rows=4 cols=4 depth=4");
    uint64_t seed = 4;
    for (size_t n = 1; n < 4; n++)
        problem_solve(*state, plan, floats(5, n, 9), 0, &seed);
}

/* A CPU reads such lines in one piece if they have no gaps, and splits a long k between cores. */
static void a_few_long_lines_are_right(void **state) {
    static const size_t shapes[][3] = {{21, 3, 17001}, {7, 19, 301}};
    mcl_gemm_plan *plan = problem_plan(*state, NULL);
    uint64_t seed = 6;
    for (size_t i = 0; i < MCL_COUNT(shapes); i++) {
        mcl_gemm_args shape = floats(shapes[i][0], shapes[i][1], shapes[i][2]);
        if (test_is_oclgrind(*state))
            shape.k = 301;
        shape.trans_b = shape.m < shape.n;
        problem_solve(*state, plan, shape, DENSE, &seed);
        problem_solve(*state, plan, shape, 0, &seed);
    }
}

static void a_copied_b_is_right(void **state) {
    uint64_t seed = 5;
    problem_solve(*state, problem_plan(*state, "naive"), floats(3, 7, 5), WITH_PACKED_B, &seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(every_kernel_and_row_is_right),
        device_test(a_tile_wider_than_b_is_right),
        device_test(a_few_long_lines_are_right),
        device_test(a_copied_b_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
