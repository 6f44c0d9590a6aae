/* The choice of a kernel, which runs nothing. */
#include "fake_mali_fixture.h"
#include "problem.h"
#include "table.h"

static size_t random_size(uint64_t *seed) {
    return test_random_between(seed, 1, (size_t)1 << test_random_between(seed, 0, 12));
}

static mcl_gemm_args random_product(uint64_t *seed) {
    static const mcl_gemm_type types[] = {MCL_GEMM_F32, MCL_GEMM_F16, MCL_GEMM_I8};
    const mcl_gemm_type type = types[test_random_between(seed, 0, 2)];
    mcl_gemm_args x = problem_typed(type, type, type == MCL_GEMM_I8 ? MCL_GEMM_I32 : type);
    x.m = random_size(seed);
    x.n = random_size(seed);
    x.k = random_size(seed);
    x.batch = test_random_between(seed, 1, 3);
    x.trans_a = test_random(seed) & 1;
    x.trans_b = test_random(seed) & 1;
    x.column_major = test_random(seed) & 1;
    x.half_sums = test_random(seed) & 1;
    x.activation = test_random(seed) & 1 ? MCL_GEMM_RELU : MCL_GEMM_IDENTITY;
    return x;
}

static void every_product_gets_a_kernel_within_the_memory_bound(void **state) {
    uint64_t seed = 1;
    for (mcl_device_family family = 0; family < MCL_FAMILY_COUNT; family++) {
        const mcl_gemm_plan *plan = problem_plan(problem_disguise(*state, family), NULL);
        for (int round = 0; round < 1000; round++) {
            const mcl_gemm_args x = random_product(&seed);
            const size_t matrices = x.batch * ((x.m + x.n) * x.k * mcl_gemm_type_size(x.a.type) +
                                               x.m * x.n * mcl_gemm_type_size(x.c.type));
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
    for (mcl_device_family family = 0; family < MCL_FAMILY_COUNT; family++) {
        mcl_runtime *rt = problem_disguise(*state, family);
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
    const mcl_gemm_plan *plan = problem_plan(problem_disguise(*state, MCL_FAMILY_DISCRETE), NULL);
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        mcl_gemm_args x = problem_typed(MCL_GEMM_F32, MCL_GEMM_F32, MCL_GEMM_F32);
        mcl_gemm_choice choice;
        x.m = cases[i].m, x.n = cases[i].n, x.k = cases[i].k, x.trans_b = cases[i].trans_b;
        assert_ok(mcl_gemm_choose(plan, &x, &choice));
        assert_that(strstr(choice.parameters, cases[i].kernel), "%zu: %s", i, choice.parameters);
    }
}

static bool is_listed(const gemm_row *row) {
    static const char *const gpus[] = {"t860", "g52", "g610"};
    const gemm_config *c = &row->config;
    char file[32], sizes[64], line[512];
    snprintf(file, sizeof file, ",%s.cl ",
             gemm_packs(c) ? "packed" : mcl_gemm_kernel_name(c->kernel));
    snprintf(sizes, sizeof sizes, "-DROWS=%u -DCOLS=%u -DDEPTH=%u ", c->rows, c->cols, c->depth);
    FILE *list = fopen(SOURCE_DIR "/routines/gemm/kernels/mali-kernels.txt", "r");
    assert_non_null(list);
    bool found = false;
    while (!found && fgets(line, sizeof line, list))
        found = strstr(line, gpus[row->family]) && strstr(line, file) && strstr(line, sizes) &&
                !strstr(line, "may-spill") && !strstr(line, "B_IMAGE=1") == !c->images;
    fclose(list);
    return found;
}

static void the_spill_check_lists_every_mali_row(void **state) {
    (void)state;
    for (size_t i = 0; i < mcl_gemm_table_size; i++)
        assert_that(mcl_gemm_table[i].family > MCL_FAMILY_VALHALL || is_listed(&mcl_gemm_table[i]),
                    "row %zu is not in mali-kernels.txt", i);
}

static void every_row_survives_as_text(void **state) {
    (void)state;
    for (size_t i = 0; i < mcl_gemm_table_size; i++) {
        char text[GEMM_CONFIG_TEXT];
        gemm_config parsed;
        mcl_gemm_config_format(&mcl_gemm_table[i].config, text);
        assert_that(mcl_gemm_config_parse(text, &parsed), "\"%s\" is not valid", text);
        assert_memory_equal(&parsed, &mcl_gemm_table[i].config, sizeof parsed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(every_product_gets_a_kernel_within_the_memory_bound, "g610"),
        fake_test(a_choice_does_not_depend_on_earlier_ones, "g610"),
        fake_test(a_discrete_gpu_splits_long_or_strided_sums, "g610"),
        cmocka_unit_test(the_spill_check_lists_every_mali_row),
        cmocka_unit_test(every_row_survives_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
