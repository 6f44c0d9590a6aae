/* Property tests: every kernel and every row of the table, with types, layouts, batches and
 * epilogues drawn at random. Each draw is another build, which costs PoCL seconds, so Oclgrind and
 * Intel's runtime take more of them. MALICL_TEST_SEED changes the draws. MALICL_TEST_DRAWS=13 gives
 * each of the types to every kernel, and to every row that the device takes. */
#include "problem.h"
#include "table.h"

static const struct {
    mcl_gemm_type a, b, c;
    bool half_sums;
} types[] = {
    {MCL_GEMM_F32, MCL_GEMM_F32, MCL_GEMM_F32, false},
    {MCL_GEMM_U8, MCL_GEMM_I8, MCL_GEMM_I8, false},
    {MCL_GEMM_F16, MCL_GEMM_F16, MCL_GEMM_F16, true},
    {MCL_GEMM_I8, MCL_GEMM_I8, MCL_GEMM_I32, false},
    {MCL_GEMM_F16, MCL_GEMM_F16, MCL_GEMM_F32, false},
    {MCL_GEMM_I8, MCL_GEMM_U8, MCL_GEMM_U8, false},
    {MCL_GEMM_F32, MCL_GEMM_F32, MCL_GEMM_F32, false},
    {MCL_GEMM_F16, MCL_GEMM_F16, MCL_GEMM_F32, true},
    {MCL_GEMM_U8, MCL_GEMM_U8, MCL_GEMM_F16, false},
    {MCL_GEMM_F16, MCL_GEMM_F16, MCL_GEMM_F16, false},
    {MCL_GEMM_U8, MCL_GEMM_U8, MCL_GEMM_I32, false},
    {MCL_GEMM_F32, MCL_GEMM_F32, MCL_GEMM_F32, false},
    {MCL_GEMM_I8, MCL_GEMM_I8, MCL_GEMM_F32, false},
};

typedef struct draw {
    mcl_gemm_args shape;
    unsigned extras;
} draw;

static size_t setting(const char *name, size_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : otherwise;
}

static bool is_pocl(const mcl_runtime *rt) {
    return strstr(rt->device.platform_name, "Portable Computing Language");
}

static size_t draw_count(const mcl_runtime *rt, size_t on_pocl, size_t elsewhere) {
    return setting("MALICL_TEST_DRAWS", is_pocl(rt) ? on_pocl : elsewhere);
}

static bool one_in(size_t count, uint64_t *seed) {
    return test_random_between(seed, 1, count) == 1;
}

/* The types take turns, and the rest is chance. */
static draw draw_kind(size_t turn, uint64_t *seed) {
    turn %= MCL_COUNT(types);
    draw d = {problem_typed(types[turn].a, types[turn].b, types[turn].c), 0};
    mcl_gemm_args *x = &d.shape;
    x->half_sums = types[turn].half_sums;
    x->column_major = one_in(3, seed);
    x->trans_a = one_in(2, seed);
    x->trans_b = one_in(2, seed);
    x->batch = one_in(2, seed) ? test_random_between(seed, 2, 3) : 0;
    x->a.shared = one_in(5, seed);
    x->b.shared = one_in(3, seed);
    if (one_in(2, seed))
        x->activation = (mcl_gemm_activation)test_random_between(
            seed, MCL_GEMM_RELU, x->c.type == MCL_GEMM_I32 ? MCL_GEMM_CLAMP : MCL_GEMM_SILU);
    if (one_in(2, seed))
        d.extras |= x->a.type == MCL_GEMM_F16 && one_in(2, seed) ? WITH_HALF_BIAS : WITH_BIAS;
    d.extras |= one_in(3, seed) ? WITH_ZEROS : 0;
    d.extras |= one_in(3, seed) ? WITH_COLUMNS : 0;
    d.extras |= one_in(3, seed) ? ALIGNED : one_in(3, seed) ? DENSE : 0;
    d.extras |= (x->b.shared || !x->batch) && one_in(3, seed) ? WITH_PACKED_B : 0;
    return d;
}

/* Solves several products of one kind, which mostly share their builds. The first has `largest`
 * for its sizes, as the kernels see them, and the others have anything up to that. */
static void solve_kind(mcl_runtime *rt, mcl_gemm_plan *plan, draw d, const size_t largest[3],
                       uint64_t *seed) {
    const bool swapped = d.shape.column_major;
    for (int round = 0; round < (test_is_oclgrind(rt) ? 2 : 5); round++) {
        size_t sizes[3];
        for (size_t i = 0; i < 3; i++) {
            sizes[i] = round ? test_random_between(seed, 1, largest[i]) : largest[i];
            sizes[i] = mcl_size_round_up(sizes[i], d.extras & ALIGNED ? (i == 2 ? 16 : 4) : 1);
        }
        d.shape.m = sizes[swapped];
        d.shape.n = sizes[!swapped];
        d.shape.k = sizes[2];
        if (!problem_is_integer(d.shape.a.type)) {
            d.shape.alpha = round % 3 == 1 ? 1 : -0.7F;
            d.shape.beta = one_in(2, seed) ? 0 : 1.3F;
        }
        problem_solve(rt, plan, d.shape, d.extras, seed);
    }
}

/* The sizes go just past one work-group, and past two turns of the main loop. */
static void try_config(mcl_runtime *parent, mcl_device_family family, gemm_config config,
                       size_t turn, uint64_t *seed) {
    mcl_runtime *rt = problem_disguise(parent, family);
    const draw d = draw_kind(turn, seed);
    const bool thin = config.kernel == MCL_GEMM_THIN;
    char text[GEMM_CONFIG_TEXT];
    if (config.kernel >= MCL_GEMM_BLOCK) /* so that a short k has several chunks */
        config.depth = (unsigned)mcl_size_min(config.depth, 16);
    if (config.kernel == MCL_GEMM_BLOCK) /* so that its sums fit in Oclgrind's local memory */
        config.group_y = (unsigned)mcl_size_min(config.group_y, 4);
    if (config.kernel == MCL_GEMM_LOCAL &&
        mcl_gemm_local_size(&config, NULL) > rt->device.local_memory_size)
        config.depth /= 2; /* Oclgrind has less than a discrete GPU */
    mcl_gemm_config_format(&config, text);

    const size_t step = (size_t)config.depth * (thin ? config.group_y * config.vector : 1);
    size_t largest[3] = {config.rows * (thin ? 1 : mcl_size_max(config.group_y, 2)) + 1,
                         config.cols * mcl_size_max(config.group_x, 2) + 3,
                         2 * mcl_size_max(step, 4) * 4 / mcl_gemm_type_size(d.shape.a.type) + 3};
    /* Oclgrind interprets, so there the larger side is cut until the product is small. */
    const size_t most = test_is_oclgrind(rt) ? 20000 : 2000000;
    while (largest[0] * largest[1] * largest[2] > most && largest[0] + largest[1] > 8)
        largest[largest[1] > largest[0]] = largest[largest[1] > largest[0]] / 2 | 1;
    solve_kind(rt, problem_plan(rt, text), d, largest, seed);
    mcl_runtime_destroy(rt);
}

static gemm_config parsed(const char *text) {
    gemm_config config;
    assert_that(mcl_gemm_config_parse(text, &config), "\"%s\" is not valid", text);
    return config;
}

static void every_kernel_is_right(void **state) {
    static const struct {
        mcl_device_family family;
        const char *parameters;
    } kernels[] = {
        {MCL_FAMILY_VALHALL, "naive rows=1 cols=1"},
        {MCL_FAMILY_VALHALL, "tile rows=3 cols=8 depth=4"},
        {MCL_FAMILY_CPU, "packed rows=6 cols=16 depth=1 vector=16"},
        {MCL_FAMILY_MIDGARD, "image rows=4 cols=4 depth=2 images=2"},
        {MCL_FAMILY_DISCRETE, "local rows=4 cols=4 group_x=4 group_y=8 depth=8"},
        {MCL_FAMILY_BIFROST, "thin rows=2 cols=4 group_x=2 group_y=4 depth=2 vector=4"},
        {MCL_FAMILY_CPU, "block rows=3 cols=8 group_x=2 group_y=2 depth=16 vector=4"},
        {MCL_FAMILY_CPU, "stream rows=2 cols=8 group_x=2 group_y=1 depth=4 vector=4"},
    };
    uint64_t seed = setting("MALICL_TEST_SEED", 1);
    const size_t draws = draw_count(*state, 1, 4);
    size_t turn = 0;
    assert_null(mcl_gemm_kernel_name((mcl_gemm_kernel)(MCL_COUNT(kernels) + 1)));
    for (size_t i = 0; i < MCL_COUNT(kernels); i++) {
        gemm_config config = parsed(kernels[i].parameters);
        assert_int_equal(config.kernel, i + 1);
        for (size_t left = draws; left > 0; left--, turn++) {
            config.splits = turn % 3 == 1 ? 3 : 1; /* k in parts */
            try_config(*state, kernels[i].family, config, turn, &seed);
        }
    }
}

static bool repeats_an_earlier_row(const gemm_row *row) {
    for (const gemm_row *other = mcl_gemm_table; other < row; other++)
        if (memcmp(&other->config, &row->config, sizeof row->config) == 0)
            return true;
    return false;
}

/* Oclgrind takes every row. PoCL takes those that its CPU is given, and a device that may have half
 * arithmetic and dot products takes the Malis'. */
static bool takes_row(const mcl_runtime *rt, const gemm_row *row) {
    if (is_pocl(rt))
        return row->family == MCL_FAMILY_CPU &&
               row->config.vector == mcl_size_max(rt->device.float_vector_width, 8);
    return test_is_oclgrind(rt) ||
           (row->family != MCL_FAMILY_CPU && row->family != MCL_FAMILY_DISCRETE);
}

static void every_row_is_right(void **state) {
    uint64_t seed = setting("MALICL_TEST_SEED", 2);
    size_t turn = 0;
    for (const gemm_row *row = mcl_gemm_table; row < mcl_gemm_table + mcl_gemm_table_size; row++) {
        const mcl_device_family family =
            row->family == GEMM_ANY_FAMILY ? MCL_FAMILY_VALHALL : row->family;
        const size_t draws = takes_row(*state, row) ? setting("MALICL_TEST_DRAWS", 1) : 0;
        /* A discrete GPU's large groups are slow to interpret, and least so in float32. So its
         * rows start with that type, but for those that serve only bytes. */
        const size_t first = row->when.forms == 1 << GEMM_BYTE_QUADS;
        const bool large = family == MCL_FAMILY_DISCRETE;
        for (size_t i = 0; i < draws && !repeats_an_earlier_row(row); i++, turn++)
            try_config(*state, family, row->config, large ? first + i : turn, &seed);
    }
    assert_true(turn > 0);
}

static void the_default_choice_is_right_on_every_family(void **state) {
    static const size_t shapes[][3] = {
        {33, 37, 19}, {1, 70, 300}, {69, 1, 290}, {3, 5, 1100}, {7, 35, 41}};
    uint64_t seed = setting("MALICL_TEST_SEED", 3);
    size_t turn = 0;
    for (mcl_device_family family = 0; family < MCL_FAMILY_COUNT; family++) {
        mcl_runtime *rt = problem_disguise(*state, family);
        mcl_gemm_plan *plan = problem_plan(rt, NULL);
        const size_t draws = draw_count(rt, family == MCL_FAMILY_CPU ? 2 : 0, 3);
        for (size_t i = 0; i < draws; i++, turn++)
            solve_kind(rt, plan, draw_kind(turn, &seed), shapes[turn % MCL_COUNT(shapes)], &seed);
        mcl_runtime_destroy(rt);
    }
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
        device_test(every_kernel_is_right),
        device_test(every_row_is_right),
        device_test(the_default_choice_is_right_on_every_family),
        device_test(a_tile_wider_than_b_is_right),
        device_test(a_few_long_lines_are_right),
        device_test(a_copied_b_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
