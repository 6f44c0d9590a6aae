/* Every kernel that a Mali gets by default, in every type that it serves. A sweep of shapes finds
 * them through mcl_gemm_choose, and each then computes a product that is checked.
 *
 * A Mali sweeps its own. Under `mali-kernel-stats --program` nothing executes, so no result is
 * checked. Any other device stands in for four Malis in turn.
 *
 * Layouts, signs and epilogues make thousands of builds, of which this takes the plainest and the
 * heaviest. `gemm_defaults N` goes on with N products that are drawn at random. */
#include "plan.h"
#include "problem.h"

enum {
    MAX_SEEN = 128
};

static const size_t shapes[][3] = {{1, 7, 19},   {2, 3, 19},   {5, 7, 19},
                                   {17, 19, 21}, {1, 19, 259}, {1, 3, 259}};
static size_t random_draws;

static const struct {
    mcl_type a, b, c;
    bool half_sums;
    mcl_activation activation;
    unsigned extras;
} kinds[] = {
    {MCL_F32, MCL_F32, MCL_F32, false, MCL_GELU, WITH_BIAS},
    {MCL_F16, MCL_F16, MCL_F16, false, MCL_GELU, WITH_HALF_BIAS},
    {MCL_F16, MCL_F16, MCL_F16, true, MCL_GELU, WITH_HALF_BIAS},
    {MCL_U8, MCL_I8, MCL_I8, false, MCL_GELU, WITH_BIAS | WITH_ZEROS | WITH_COLUMNS},
    {MCL_F32, MCL_F32, MCL_F32, false, MCL_IDENTITY, 0},
    {MCL_F16, MCL_F16, MCL_F16, false, MCL_IDENTITY, 0},
    {MCL_F16, MCL_F16, MCL_F16, true, MCL_IDENTITY, 0},
    {MCL_I8, MCL_I8, MCL_I32, false, MCL_IDENTITY, 0},
};

typedef struct sweep {
    mcl_runtime *rt;
    mcl_gemm_plan *plan;
    uint64_t seed;
    char seen[MAX_SEEN][192]; /* each starts with the parameters, up to their `splits` */
    size_t count;
} sweep;

static void try_product(sweep *s, mcl_gemm_args shape, unsigned extras) {
    problem p = problem_create(s->rt, shape, extras, &s->seed);
    if (extras & WITH_PACKED_B)
        problem_enqueue(&p, s->plan);
    else
        problem_enqueue_prepared(&p, s->plan);
    if (test_kernels_execute())
        problem_check(&p);
    else
        mcl_runtime_destroy(p.rt);
}

static bool has_seen(const sweep *s, const char *start) {
    for (size_t i = 0; i < s->count; i++)
        if (strncmp(s->seen[i], start, strlen(start)) == 0)
            return true;
    return false;
}

/* Tries the product if its config is new in its type. A tile is stored by other code without an
 * epilogue, so it is tried both ways, except on Oclgrind, which is slow. */
static void try_if_new(sweep *s, mcl_gemm_args shape, unsigned extras) {
    mcl_gemm_choice choice;
    char *key = s->seen[s->count];
    assert_ok(mcl_gemm_choose(s->plan, &shape, &choice));
    const bool tiled = choice.kernel != MCL_GEMM_THIN;
    *strstr(choice.parameters, " splits") = '\0';
    snprintf(key, sizeof s->seen[0], "%s, %zu bytes, %s%s", choice.parameters,
             mcl_type_size(shape.a.type), choice.arithmetic,
             extras && tiled && !test_is_oclgrind(s->rt) ? ", fused." : ".");
    if (has_seen(s, key))
        return;
    assert_true(++s->count < MAX_SEEN);
    try_product(s, shape, extras);

    /* A k that is long enough for parts would take minutes to check, so the parts are asked for. */
    if (!tiled && shape.trans_b && extras) {
        gemm_config *forced = &s->plan->wishes.forced;
        assert_true(mcl_gemm_config_parse(choice.parameters, forced));
        forced->splits = 2;
        try_product(s, shape, extras);
        *forced = (gemm_config){0};
    }
}

static void try_kind(sweep *s, size_t kind) {
    mcl_gemm_args x = problem_typed(kinds[kind].a, kinds[kind].b, kinds[kind].c);
    x.half_sums = kinds[kind].half_sums;
    x.activation = kinds[kind].activation;
    for (size_t i = 0; i < 2 * MCL_COUNT(shapes); i++) {
        x.m = shapes[i / 2][0], x.n = shapes[i / 2][1], x.k = shapes[i / 2][2];
        x.trans_b = i % 2 == 0;
        try_if_new(s, x, kinds[kind].extras);
    }
}

static void assert_no_row_is_missed(const sweep *s) {
    const mcl_target target = s->plan->base.target;
    const gemm_family *family = mcl_gemm_family_of(&target);
    for (const gemm_row *row = family->rows; row < family->rows + family->row_count; row++) {
        char text[GEMM_CONFIG_TEXT];
        const bool native = row->when.forms == BYTES ? target.dot : target.half_arithmetic;
        mcl_gemm_config_format(&row->config, text);
        assert_that(has_seen(s, text) || (row->when.emulated && native), "no shape gets %s", text);
    }
}

static void sweep_device(mcl_runtime *rt) {
    sweep s = {.rt = rt, .plan = problem_plan(rt, NULL), .seed = 1};
    /* A B that is too large for an image gets what a device without images gets. */
    for (int images = 1; images >= 0; images--) {
        s.plan->base.rt->device.images = images;
        memset(s.plan->answers, 0, sizeof s.plan->answers);
        for (size_t kind = 0; kind < MCL_COUNT(kinds); kind++)
            try_kind(&s, kind);
        for (size_t i = 0; i < (images ? random_draws : random_draws / 8); i++) {
            const size_t *sizes = shapes[test_random_between(&s.seed, 0, MCL_COUNT(shapes) - 1)];
            draw d = problem_draw(i, &s.seed);
            problem_resize(&d, sizes);
            try_product(&s, d.shape, d.extras);
        }
    }
    assert_no_row_is_missed(&s);

    /* Mesa lists the dot product on every Mali. It has the instruction from Valhall on, and from
     * release 26.1 on, which also brings fp16. */
    const mcl_target *target = &s.plan->base.target;
    if (!test_kernels_execute())
        assert_int_equal(target->dot, target->family == MCL_FAMILY_VALHALL && rt->device.fp16
                                          ? MCL_DOT_KHRONOS
                                          : MCL_DOT_NONE);
}

static void every_default_is_right(void **state) {
    static const char *const models[] = {"t860", "g52", "g610", "g720"};
    mcl_runtime *rt = *state;
    const bool is_mali = mcl_device_model_of(&rt->device)->arch != MCL_MALI_NONE;
    if (is_mali)
        sweep_device(rt);
    for (size_t i = 0; i < MCL_COUNT(models) && !is_mali; i++)
        sweep_device(problem_runtime_as(rt, models[i]));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {device_test(every_default_is_right)};
    random_draws = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
