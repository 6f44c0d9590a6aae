/* The choice of a kernel, which runs nothing. */
#include "fake_mali_fixture.h"
#include "kernel.h"
#include "problem.h"

static const char *const families[] = {"t860", "g52", "g610", "discrete", "cpu"};

static size_t random_size(uint64_t *seed) {
    return test_random_between(seed, 1, (size_t)1 << test_random_between(seed, 0, 12));
}

static mcl_gemm_args random_product(uint64_t *seed) {
    static const mcl_type types[] = {MCL_F32, MCL_F16, MCL_I8};
    const mcl_type type = types[test_random_between(seed, 0, 2)];
    mcl_gemm_args x = problem_typed(type, type, type == MCL_I8 ? MCL_I32 : type);
    x.m = random_size(seed);
    x.n = random_size(seed);
    x.k = random_size(seed);
    x.batch = test_random_between(seed, 1, 3);
    x.trans_a = test_random(seed) & 1;
    x.trans_b = test_random(seed) & 1;
    x.column_major = test_random(seed) & 1;
    x.half_sums = type == MCL_F16 && test_random(seed) & 1;
    x.activation = test_random(seed) & 1 ? MCL_RELU : MCL_IDENTITY;
    return x;
}

static void every_product_gets_a_kernel_within_the_memory_bound(void **state) {
    uint64_t seed = 1;
    for (size_t family = 0; family < MCL_COUNT(families); family++) {
        const mcl_gemm_plan *plan =
            problem_plan(problem_runtime_as(*state, families[family]), NULL);
        for (int round = 0; round < 1000; round++) {
            const mcl_gemm_args x = random_product(&seed);
            const bool as_floats = strcmp(families[family], "discrete") == 0 && x.a.type == MCL_F16;
            const size_t matrices =
                x.batch * (as_floats ? 2 : 1) *
                ((x.m + x.n) * x.k * mcl_type_size(x.a.type) + x.m * x.n * mcl_type_size(x.c.type));
            mcl_gemm_choice choice;
            assert_ok(mcl_gemm_choose(plan, &x, &choice));
            assert_that(choice.scratch_size <= mcl_size_max(matrices, 256 << 10),
                        "%zux%zux%zu takes %zu bytes with %s", x.m, x.n, x.k, choice.scratch_size,
                        choice.parameters);
        }
    }
}

/* A plan remembers its choices. Products of one size that differ in anything else must not share.
 */
static void a_choice_does_not_depend_on_earlier_ones(void **state) {
    uint64_t seed = 2;
    for (size_t family = 0; family < MCL_COUNT(families); family++) {
        mcl_runtime *rt = problem_runtime_as(*state, families[family]);
        const mcl_gemm_plan *used = problem_plan(rt, NULL);
        mcl_gemm_args size = {0};
        for (int round = 0; round < 2000; round++) {
            mcl_gemm_args x = random_product(&seed);
            size = round % 100 ? size : x;
            x.m = size.m, x.n = size.n, x.k = size.k;
            x.a.ld = test_random(&seed) & 1 ? 0 : 5000; /* longer than any line */
            x.b.ld = test_random(&seed) & 1 ? 0 : 5000;
            x.b.shared = test_random(&seed) & 1;
            mcl_gemm_plan *fresh = problem_plan(rt, NULL);
            mcl_gemm_choice first, again;
            assert_ok(mcl_gemm_choose(fresh, &x, &first));
            assert_ok(mcl_gemm_choose(used, &x, &again));
            assert_string_equal(again.parameters, first.parameters);
            mcl_gemm_plan_destroy(fresh);
        }
    }
}

static void a_discrete_gpu_splits_long_or_strided_sums(void **state) {
    static const struct {
        size_t m, n, k;
        bool trans_b;
        const char *kernel;
    } cases[] = {{1500, 15, 1500, true, "thin"},
                 {1500, 15, 1500, false, "local"},
                 {40, 70, 9000, true, "local"}};
    const mcl_gemm_plan *plan = problem_plan(problem_runtime_as(*state, "discrete"), NULL);
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        mcl_gemm_args x = problem_typed(MCL_F32, MCL_F32, MCL_F32);
        mcl_gemm_choice choice;
        x.m = cases[i].m, x.n = cases[i].n, x.k = cases[i].k, x.trans_b = cases[i].trans_b;
        assert_ok(mcl_gemm_choose(plan, &x, &choice));
        assert_that(strstr(choice.parameters, cases[i].kernel), "%zu: %s", i, choice.parameters);
    }
}

static void every_row_survives_as_text(void **state) {
    (void)state;
    for (mcl_target target = {0}; target.family < MCL_FAMILY_COUNT; target.family++) {
        const gemm_family *family = mcl_gemm_family_of(&target);
        for (const gemm_row *row = family->rows; row < family->rows + family->row_count; row++) {
            char text[GEMM_CONFIG_TEXT];
            gemm_config parsed;
            mcl_gemm_config_format(&row->config, text);
            assert_that(mcl_gemm_config_parse(text, &parsed), "\"%s\" is not valid", text);
            assert_memory_equal(&parsed, &row->config, sizeof parsed);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(every_product_gets_a_kernel_within_the_memory_bound, "g610"),
        fake_test(a_choice_does_not_depend_on_earlier_ones, "g610"),
        fake_test(a_discrete_gpu_splits_long_or_strided_sums, "g610"),
        cmocka_unit_test(every_row_survives_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
