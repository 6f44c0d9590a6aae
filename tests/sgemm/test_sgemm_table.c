/* What the table chooses, for made-up devices of each family. */
#include "problem.h"

static const mcl_device_info roomy = {.compute_units = 132,
                                      .max_work_group_size = 256,
                                      .max_work_item_sizes = {256, 256, 256},
                                      .local_memory_size = 32768,
                                      .max_buffer_size = INT32_MAX,
                                      .images = true,
                                      .max_image_width = 8192,
                                      .max_image_height = 8192};

/* Spread evenly over the orders of magnitude. */
static size_t random_size(uint64_t *seed) {
    return test_random_between(seed, 1, (size_t)1 << test_random_between(seed, 1, 14));
}

static sgemm_product random_product(uint64_t *seed) {
    const uint32_t bits = test_random(seed);
    mcl_sgemm_args args = {.column_major = bits & 1, .trans_a = bits & 2, .trans_b = bits & 4};
    sgemm_product product;
    args.m = random_size(seed);
    args.n = random_size(seed);
    args.k = random_size(seed);
    assert_ok(mcl_sgemm_product_from(&args, &product));
    return product;
}

static void families_follow_the_device(void **state) {
    (void)state;
    static const struct {
        const char *name;
        cl_device_type type;
        bool local_memory;
        sgemm_family family;
    } cases[] = {
        {"Mali-T860", CL_DEVICE_TYPE_GPU, false, SGEMM_MIDGARD},
        {"Mali-G52 MC2", CL_DEVICE_TYPE_GPU, false, SGEMM_BIFROST},
        {"Mali-LODX r0p0", CL_DEVICE_TYPE_GPU, true, SGEMM_VALHALL},
        {"Immortalis-G925", CL_DEVICE_TYPE_GPU, false, SGEMM_VALHALL},
        {"NVIDIA H200", CL_DEVICE_TYPE_GPU, true, SGEMM_DISCRETE},
        {"pthread", CL_DEVICE_TYPE_CPU, false, SGEMM_CPU},
    };
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        const mcl_device_info device = {.type = cases[i].type,
                                        .dedicated_local_memory = cases[i].local_memory,
                                        .mali = mcl_mali_identify(cases[i].name)};
        assert_int_equal(mcl_sgemm_target_of(&device).family, cases[i].family);
    }
}

static void every_shape_gets_a_config_within_the_memory_bound(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        mcl_device_info device = roomy;
        device.images = round % 7 != 0;
        device.max_work_group_size = round % 11 ? 256 : 32;
        const sgemm_target target = {&device, (sgemm_family)(round % SGEMM_ANY)};
        const sgemm_product p = random_product(&seed);
        sgemm_config config;
        assert_ok(mcl_sgemm_table_choose(&target, MCL_SGEMM_AUTO, &p, &config));
        assert_true(mcl_sgemm_config_valid(&config));
        assert_true(device.images || config.kernel != MCL_SGEMM_IMAGE);

        const uint64_t matrices =
            4 * ((uint64_t)p.a.lines * p.k + p.k * p.b.lines + p.a.lines * p.b.lines);
        const size_t scratch = mcl_sgemm_scratch_size(&config, &p);
        assert_true(scratch <= matrices || scratch <= 256 * 1024);
        const sgemm_parts parts = mcl_sgemm_parts_of(&config, &p);
        assert_true((parts.count - 1) * parts.depth < p.k && p.k <= parts.count * parts.depth);
    }
}

static void a_long_k_is_packed_in_parts(void **state) {
    (void)state;
    sgemm_product product;
    sgemm_config config;
    assert_ok(mcl_sgemm_product_from(&(mcl_sgemm_args){.m = 101, .n = 101, .k = 30000}, &product));
    assert_ok(mcl_sgemm_table_choose(&(sgemm_target){&roomy, SGEMM_VALHALL}, MCL_SGEMM_AUTO,
                                     &product, &config));
    assert_int_equal(config.kernel, MCL_SGEMM_IMAGE);
    assert_int_equal(config.splits, 4);
}

static void assert_listed(const char *list, const char *gpu, sgemm_recipe recipe) {
    char wanted[512];
    snprintf(wanted, sizeof wanted, "%s all %s\n", recipe.file, recipe.options);
    for (const char *at = strstr(list, wanted); at; at = strstr(at + 1, wanted)) {
        const char *line = at;
        while (line[-1] != '\n')
            line--;
        const char *named = strstr(line, gpu);
        if (strncmp(line, "all ", 4) == 0 || (named && named < at))
            return;
    }
    fail_msg("mali-kernels.txt lacks, for the %s: %s", gpu, wanted);
}

static void the_spill_check_lists_every_mali_default(void **state) {
    (void)state;
    static const char *const gpus[] = {
        [SGEMM_MIDGARD] = "t860", [SGEMM_BIFROST] = "g52", [SGEMM_VALHALL] = "g610"};
    mcl_scope *scope;
    char *list;
    uint64_t seed = 2;
    assert_ok(mcl_scope_create(NULL, &scope));
    assert_ok(mcl_file_read(scope, SOURCE_DIR "/routines/sgemm/kernels/mali-kernels.txt", 1 << 20,
                            &list, NULL));
    for (int round = 0; round < 3000; round++) {
        mcl_device_info device = roomy;
        device.images = round % 5 != 0;
        const sgemm_target target = {&device, (sgemm_family)(round % 3)};
        const sgemm_product product = random_product(&seed);
        sgemm_config config;
        assert_ok(mcl_sgemm_table_choose(&target, MCL_SGEMM_AUTO, &product, &config));
        const sgemm_step last = mcl_sgemm_packs(&config) ? SGEMM_STEP_PACK_B : SGEMM_STEP_MULTIPLY;
        for (sgemm_step step = SGEMM_STEP_MULTIPLY; step <= last; step++)
            assert_listed(list, gpus[target.family],
                          mcl_sgemm_recipe_for(step, &config, &target, &product));
    }
    mcl_scope_destroy(scope);
}

static void configs_survive_as_text(void **state) {
    (void)state;
    static const char *const bad[] = {
        "",
        "auto",
        "tile rows=4",
        "packed rows=16 cols=32 group_x=64 group_y=64 depth=1 vector=8",
        "tile rows=4 cols=6 depth=4",
        "tile rows=4 cols=4 depth=4 speed=9",
        "tile rows=4 cols=4 depth=4 -DX",
        "local rows=4 cols=4 group_x=8 group_y=4 depth=7"};
    sgemm_config config;
    char text[128];
    for (size_t i = 0; i < mcl_sgemm_table_size; i++) {
        mcl_sgemm_config_format(&mcl_sgemm_table[i].config, text, sizeof text);
        assert_true(mcl_sgemm_config_parse(text, &config));
        assert_memory_equal(&config, &mcl_sgemm_table[i].config, sizeof config);
    }
    for (size_t i = 0; i < MCL_COUNT(bad); i++)
        assert_that(!mcl_sgemm_config_parse(bad[i], &config), "accepted \"%s\"", bad[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(families_follow_the_device),
        cmocka_unit_test(every_shape_gets_a_config_within_the_memory_bound),
        cmocka_unit_test(a_long_k_is_packed_in_parts),
        cmocka_unit_test(the_spill_check_lists_every_mali_default),
        cmocka_unit_test(configs_survive_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
