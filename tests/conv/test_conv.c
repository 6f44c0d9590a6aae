/* Every row of the table, on seeded random layers, against float64. */
#include "test_support.h"

#include "conv_reference.h"
#include "plan.h"
#include "table.h"

typedef struct subject {
    const char *mali; /* or "" for the device's own family, or "discrete" */
    mcl_type type;
    bool half_sums;
    const char *places;
} subject;

static size_t pick(uint64_t *seed, size_t low, size_t high) {
    return test_random_between(seed, low, high);
}

static void draw_activation(uint64_t *seed, mcl_conv_args *args) {
    args->activation = (mcl_activation)pick(seed, MCL_IDENTITY, MCL_HARD_SWISH);
    if (args->activation == MCL_CLAMP)
        args->clamp_min = -0.25F, args->clamp_max = 1.5F;
    if (args->activation == MCL_LEAKY_RELU || args->activation == MCL_HARD_SIGMOID)
        args->slope = 0.2F;
    if (args->activation == MCL_HARD_SIGMOID)
        args->intercept = 0.4F;
}

static mcl_conv_tensor draw_tensor(uint64_t *seed, size_t channels, size_t unit) {
    return (mcl_conv_tensor){.offset = unit * pick(seed, 0, 3),
                             .pixel_stride = channels + unit * pick(seed, 0, 2)};
}

/* With a `unit` of 4, every run is whole and aligned. A `side` fixes the window and the stride. */
static conv_problem draw_layer(uint64_t *seed, bool depthwise, size_t unit, size_t side,
                               size_t stride, size_t scale) {
    const size_t groups = depthwise          ? unit * pick(seed, 2, 6 * scale / unit + 2)
                          : pick(seed, 0, 2) ? 1
                                             : pick(seed, 2, 3);
    conv_problem p = {
        .weights = {.groups = groups,
                    .in_channels =
                        groups * (depthwise ? 1 : unit * pick(seed, 1, 5 * scale / unit + 1)),
                    .out_channels =
                        groups *
                        (depthwise ? 1 : unit * pick(seed, 2, 16 * scale / unit / groups + 2)),
                    .kernel_height = side ? side : pick(seed, 1, 3),
                    .kernel_width = side ? side : pick(seed, 1, 4)},
        .args = {.batch = pick(seed, 0, 2),
                 .stride_y = side ? stride : pick(seed, 0, 3),
                 .stride_x = side ? stride : pick(seed, 0, 3),
                 .dilation_y = side ? 1 : pick(seed, 0, 2),
                 .dilation_x = side ? 1 : pick(seed, 0, 3),
                 .pad_top = pick(seed, 0, 2),
                 .pad_left = pick(seed, 0, 3),
                 .pad_bottom = pick(seed, 0, 3),
                 .pad_right = pick(seed, 0, 2)},
        .has_bias = pick(seed, 0, 3) > 0,
        .has_residual = pick(seed, 0, 1)};
    const size_t reach_y = (p.weights.kernel_height - 1) * mcl_size_max(p.args.dilation_y, 1);
    const size_t reach_x = (p.weights.kernel_width - 1) * mcl_size_max(p.args.dilation_x, 1);
    p.args.height = reach_y - mcl_size_min(reach_y, p.args.pad_top) + pick(seed, 1, 3 * scale);
    p.args.width = reach_x - mcl_size_min(reach_x, p.args.pad_left) + pick(seed, 1, 4 * scale);
    p.args.input = draw_tensor(seed, p.weights.in_channels, unit);
    p.args.output = draw_tensor(seed, p.weights.out_channels, unit);
    if (p.has_residual) {
        p.args.residual = draw_tensor(seed, p.weights.out_channels, unit);
        p.args.residual_last = pick(seed, 0, 1);
        p.residual_in_place = pick(seed, 0, 2) == 0;
    }
    draw_activation(seed, &p.args);
    if (unit == 1) /* or a few layers would need the build for aligned runs */
        p.args.input.offset |= 1, p.args.output.offset |= 1;
    return p;
}

/* Returns false if the row does not serve such weights. */
static bool try_layer(mcl_runtime *parent, mcl_conv_plan *plan, const conv_row *row,
                      conv_problem *p, uint64_t seed) {
    mcl_runtime *rt;
    conv_layer layer;
    assert_ok(mcl_runtime_nest(parent, &rt));
    plan->forced.kernel = NULL;
    assert_ok(conv_problem_fill(rt, plan, seed, p));
    assert_ok(mcl_conv_describe(&plan->base, &p->args, &layer));
    const bool serves = mcl_conv_row_serves(row, &layer);
    if (serves) {
        plan->forced = row->config;
        assert_ok(mcl_conv_choose(plan, &p->args, &p->choice));
        assert_ok(mcl_conv_enqueue(plan, &p->args));
        assert_ok(test_kernels_execute() ? conv_problem_check(rt, p, SIZE_MAX) : CL_SUCCESS);
    }
    mcl_runtime_destroy(rt);
    return serves;
}

static mcl_runtime *open_as(const subject *s) {
    mcl_runtime *rt;
    const bool discrete = strcmp(s->mali, "discrete") == 0;
    assert_ok(mcl_runtime_create(&(mcl_runtime_desc){.choose_as = discrete ? "" : s->mali}, &rt));
    if (discrete) {
        rt->device.type = CL_DEVICE_TYPE_GPU;
        rt->device.dedicated_local_memory = true;
    }
    return rt;
}

/* Each build is slow, so the rounds of one row share two: for aligned tensors, and for others. */
static size_t try_row(mcl_runtime *rt, mcl_conv_plan *plan, const subject *s, const conv_row *row,
                      uint64_t *seed) {
    const bool slow = test_is_oclgrind(rt), depthwise = row->config.kernel == &mcl_conv_depthwise;
    size_t served = 0;
    for (size_t round = 0; round < (slow ? 2 : 24); round++) {
        const size_t side = !row->config.unrolled ? 0 : row->side ? row->side : 3 + round % 2 * 2;
        const size_t stride = row->stride ? row->stride : 1 + (round + s->type) % 2;
        const size_t unit = round % 2 ? 1 : plan->base.target.family == MCL_FAMILY_CPU ? 8 : 4;
        conv_problem p = draw_layer(seed, depthwise, unit, side, stride, slow ? 2 : 5);
        p.weights.type = s->type;
        p.weights.half_sums = s->half_sums;
        served += try_layer(rt, plan, row, &p, *seed);
    }
    return served;
}

static void every_row_matches_float64(void **state) {
    const subject *s = *state;
    mcl_runtime *rt = open_as(s);
    mcl_conv_plan *plan;
    uint64_t seed = 21 + s->type;
    size_t served = 0;
    assert_ok(mcl_conv_plan_create(rt, &(mcl_conv_desc){.no_tuning = true}, &plan));
    for (const conv_row *row = mcl_conv_table; row < mcl_conv_table + mcl_conv_table_size; row++)
        if (row->families >> plan->base.target.family & 1)
            served += try_row(rt, plan, s, row, &seed);

    /* On a Mali, weights that are too long for an image are a buffer. */
    plan->base.rt->device.images = false;
    for (const conv_row *row = mcl_conv_table; row < mcl_conv_table + mcl_conv_table_size; row++)
        if (*rt->device.choose_as.model && row->families >> plan->base.target.family & 1 &&
            row->config.kernel == &mcl_conv_direct)
            served += try_row(rt, plan, s, row, &seed);
    assert_true(served > 0);
    mcl_runtime_destroy(rt);
}

/* The places are PoCL, Oclgrind, and a device with fp16, such as Intel's runtime. */
static subject subjects[] = {
    {"", MCL_F32, false, "POI"},       {"", MCL_F16, false, "POI"},
    {"g610", MCL_F32, false, "OI"},    {"g610", MCL_F16, false, "OI"},
    {"g610", MCL_F16, true, "I"},      {"t860", MCL_F32, false, "OI"},
    {"t860", MCL_F16, false, "OI"},    {"t860", MCL_F16, true, "I"},
    {"g52", MCL_F32, false, "I"},      {"g52", MCL_F16, false, "I"},
    {"g52", MCL_F16, true, "I"},       {"g720", MCL_F32, false, "I"},
    {"g720", MCL_F16, false, "I"},     {"g720", MCL_F16, true, "I"},
    {"discrete", MCL_F32, false, "O"}, {"discrete", MCL_F16, false, "I"},
};

/* With the argument `all`, every subject runs here. */
int main(int argc, char **argv) {
    static char names[MCL_COUNT(subjects)][48];
    struct CMUnitTest tests[MCL_COUNT(subjects)];
    size_t count = 0;
    mcl_runtime *rt = open_as(subjects);
    const int place = test_is_oclgrind(rt) ? 'O' : rt->device.fp16 ? 'I' : 'P';
    mcl_runtime_destroy(rt);
    for (subject *s = subjects; s < subjects + MCL_COUNT(subjects); s++) {
        if (!strchr(s->places, place) && !(argc > 1 && strcmp(argv[1], "all") == 0))
            continue;
        snprintf(names[count], sizeof names[0], "%s%s as \"%s\"", mcl_type_name(s->type),
                 s->half_sums ? " with half sums" : "", s->mali);
        tests[count] =
            (struct CMUnitTest){names[count], every_row_matches_float64, .initial_state = s};
        count++;
    }
    return test_exit_status(_cmocka_run_group_tests("conv", tests, count, NULL, NULL));
}
