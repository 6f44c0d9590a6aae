/* The Mali paths, on the fake driver. */
#include "fake_mali_fixture.h"
#include "problem.h"

#include <malicl/gemm_tune.h>
#include <malicl/tuning_file.h>

static const mcl_gemm_args typical = {.m = 67, .n = 71, .k = 33, .alpha = 1, .beta = 1};

static mcl_gemm_choice choice_for(const mcl_gemm_plan *plan, mcl_gemm_args shape) {
    mcl_gemm_choice choice;
    assert_ok(mcl_gemm_choose(plan, &shape, &choice));
    return choice;
}

static void a_refused_work_group_shrinks(void **state) {
    uint64_t seed = 1;
    fake_mali()->group_limit = 16;
    problem_solve(*state, problem_plan(*state, NULL), typical, 0, &seed);
    assert_true(fake_mali()->refused_launches > 0);
}

/* The driver defines each built-in from its specification, and only if it lists the extension. */
static void arms_dot_products_give_the_exact_sums(void **state) {
    static const char *const cases[][2] = {
        {"cl_arm_integer_dot_product_int8 cl_arm_integer_dot_product_accumulate_int8",
         "arm_dot_acc"},
        {"cl_arm_integer_dot_product_int8", "arm_dot"}};
    mcl_runtime *rt = fake_test_reopen(state, &(mcl_runtime_desc){.no_cache = true});
    mcl_gemm_args shape = problem_typed(MCL_U8, MCL_I8, MCL_I32);
    uint64_t seed = 2;
    shape.m = shape.n = 7;
    shape.k = 301;
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        fake_mali()->extensions = cases[i][0];
        mcl_gemm_plan *plan = problem_plan(rt, "naive"), *fooled = problem_plan(rt, "naive");
        assert_string_equal(choice_for(plan, shape).arithmetic, cases[i][1]);
        problem p = problem_create(rt, shape, 0, &seed);
        problem_enqueue(&p, plan);
        fake_mali()->extensions = "cl_khr_icd";
        assert_int_equal(mcl_gemm_enqueue(fooled, &p.args), CL_BUILD_PROGRAM_FAILURE);
        problem_check(&p);
    }
}

/* Mesa 26.1 lists the extension on every Mali, and emulates it before Valhall. */
static void an_emulated_dot_product_is_not_used(void **state) {
    const mcl_gemm_args shape = problem_typed(MCL_I8, MCL_I8, MCL_I32);
    fake_mali()->extensions = "cl_khr_integer_dot_product";
    assert_string_equal(choice_for(problem_plan(*state, NULL), shape).arithmetic,
                        "cl_khr_integer_dot_product");
    fake_mali()->emulates_dot = true;
    assert_string_equal(choice_for(problem_plan(*state, NULL), shape).arithmetic, "plain C");
}

static void a_long_product_is_sliced(void **state) {
    const mcl_gemm_args shape = {.m = 301, .n = 303, .k = 300, .alpha = 1, .beta = 1};
    uint64_t seed = 3;
    problem_solve(*state, problem_plan(*state, "naive"), shape, 0, &seed);
    assert_true(fake_mali()->launches >= 3);
}

static void a_long_k_is_cut_too(void **state) {
    const mcl_gemm_args shape = {.m = 2, .n = 3, .k = 200001, .alpha = 1, .beta = 2};
    uint64_t seed = 4;
    problem_solve(*state, problem_plan(*state, "naive"), shape, 0, &seed);
    assert_int_equal(fake_mali()->launches, 4);
}

/* A G31 peaks at 4.5 GFLOPS, and its jobs should take 100 ms. Each launch holds an equal share of
 * the work, but for the last of each step, so their number tells how long the longest is. */
static void no_job_is_too_long_for_a_g31(void **state) {
    static const mcl_gemm_args shapes[] = {{.m = 1024, .n = 1024, .k = 1024},
                                           {.m = 64, .n = 64, .k = 64, .batch = 3000},
                                           {.m = 32, .n = 32, .k = 500000}};
    mcl_runtime *rt = *state;
    mcl_gemm_plan *plan = problem_plan(rt, NULL);
    cl_mem buffer, c;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 64000000}, &buffer));
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 64000000}, &c));
    fake_mali()->startup = "idle_kernels";
    for (size_t i = 0; i < MCL_COUNT(shapes); i++) {
        mcl_gemm_args x = shapes[i];
        x.alpha = 1;
        x.a.buffer = x.b.buffer = buffer;
        x.c.buffer = c;
        fake_mali()->launches = 0;
        assert_ok(mcl_gemm_enqueue(plan, &x));
        const double flops = 2.0 * (double)(x.m * x.n * x.k * mcl_size_max(x.batch, 1));
        const double ms_at_half_the_peak = flops / 2.25e6;
        assert_that((double)fake_mali()->launches * 100 >= ms_at_half_the_peak, "%zu launches",
                    fake_mali()->launches);
        assert_true(fake_mali()->launches < 300);
    }
}

static void two_shapes_in_turn_share_an_image(void **state) {
    static const mcl_gemm_args shapes[] = {{.m = 16, .n = 96, .k = 32, .alpha = 1},
                                           {.m = 16, .n = 32, .k = 96, .alpha = 1}};
    mcl_gemm_plan *plan = problem_plan(*state, "image");
    uint64_t seed = 5;
    for (size_t i = 0; i < 6; i++) {
        if (i == 2)
            fake_mali()->fail_name = "clCreateImage";
        problem_solve(*state, plan, shapes[i % 2], 0, &seed);
    }
}

static void a_tuned_kernel_that_does_not_build_gives_way(void **state) {
    mcl_runtime *rt = fake_test_reopen(state, &(mcl_runtime_desc){.no_cache = true});
    const char *path = test_path(rt->scope, test_folder(rt->scope), "tuning.txt");
    const mcl_tuning_entry entry = {
        .name = "sgemm", .workload = "67x71x33 NN", .parameters = "naive rows=1 cols=1"};
    mcl_gemm_plan *plan;
    uint64_t seed = 6;
    assert_ok(mcl_tuning_store(&rt->device, path, &entry, NULL));
    assert_ok(mcl_gemm_plan_create(rt, &(mcl_gemm_desc){.tuning_path = path}, &plan));
    fake_mali()->fail_name = "clBuildProgram";
    fake_mali()->fail_call = 1;
    problem_solve(rt, plan, typical, 0, &seed);
    const char *warning = mcl_gemm_plan_warning(plan);
    assert_that(warning && strstr(warning, "does not build"), "no warning");
}

static void kernel_ms_falls_back_to_the_hosts_clock(void **state) {
    mcl_runtime *rt = *state;
    uint64_t seed = 7;
    double ms = -1;
    problem p = problem_create(rt, typical, 0, &seed);
    p.args.kernel_ms = &ms;
    assert_int_equal(mcl_runtime_clock(rt), MCL_CLOCK_HOST);
    const double start = mcl_clock_ms();
    problem_enqueue(&p, problem_plan(rt, NULL));
    assert_true(ms > 0 && ms <= mcl_clock_ms() - start);
    problem_check(&p);
}

static void a_frame_loop_does_not_grow(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, NULL);
    uint64_t seed = 8;
    problem_solve(*state, plan, typical, 0, &seed);
    const size_t objects = fake_mali()->live_objects;
    for (int frame = 0; frame < 6; frame++)
        problem_solve(*state, plan, typical, frame % 2 ? WITH_PACKED_B : 0, &seed);
    assert_int_equal(fake_mali()->live_objects, objects);
}

/* Leaves the default alone, and then makes builds fail, launches fail, or results wrong. */
static cl_int sabotage(double fraction, void *user) {
    int *candidates = user;
    const int candidate = (*candidates)++;
    fake_mali_state *driver = fake_mali();
    const bool broken = candidate > 0 && fraction < 1;
    driver->fail_name = !broken || candidate == 1 ? NULL
                        : candidate == 2          ? "clEnqueueNDRangeKernel"
                                                  : "clBuildProgram";
    driver->startup = broken ? "idle_kernels" : NULL;
    return CL_SUCCESS;
}

static void the_tuner_rejects_broken_candidates(void **state) {
    mcl_runtime *rt = *state;
    int candidates = 0;
    const char *path = test_path(rt->scope, test_folder(rt->scope), "new/tuning.txt");
    const mcl_gemm_args shape = {.m = 40, .n = 40, .k = 40};
    const mcl_gemm_tune_desc desc = {shape.m,
                                     shape.n,
                                     shape.k,
                                     .seconds = 500,
                                     .tuning_path = path,
                                     .progress = sabotage,
                                     .progress_user = &candidates};
    mcl_gemm_tune_report result;
    assert_ok(mcl_gemm_tune(rt, &desc, &result));
    assert_true(result.tried >= 10);
    assert_int_equal(result.rejected, result.tried - 1);
    assert_true(result.gflops == result.default_gflops);

    mcl_gemm_plan *plan;
    assert_ok(mcl_gemm_plan_create(rt, &(mcl_gemm_desc){.tuning_path = path}, &plan));
    assert_null(mcl_gemm_plan_warning(plan));
    assert_true(choice_for(plan, shape).tuned);
    assert_string_equal(choice_for(plan, shape).parameters, result.parameters);
}

/* The budget is too short for any candidate but the default, which is still checked and timed. */
static void each_type_is_tuned_apart_in_one_file(void **state) {
    static const mcl_type types[] = {MCL_F16, MCL_U8};
    mcl_runtime *rt = *state;
    mcl_gemm_tune_desc desc = {.m = 20, .n = 20, .k = 20, .batch = 2, .seconds = 1e-3};
    desc.tuning_path = test_path(rt->scope, test_folder(rt->scope), "tuning.txt");
    for (size_t i = 0; i < MCL_COUNT(types); i++) {
        mcl_gemm_plan *plan;
        desc.type = types[i];
        assert_ok(mcl_gemm_tune(rt, &desc, NULL));
        assert_ok(
            mcl_gemm_plan_create(rt, &(mcl_gemm_desc){.tuning_path = desc.tuning_path}, &plan));
        for (mcl_type type = MCL_F32; type <= MCL_U8; type++) {
            mcl_gemm_args shape = problem_typed(type, type, MCL_F32);
            shape.m = shape.n = shape.k = 20;
            shape.batch = 2;
            assert_true(choice_for(plan, shape).tuned == (type != MCL_F32 && type <= desc.type));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test_on_all(a_refused_work_group_shrinks),
        fake_test(arms_dot_products_give_the_exact_sums, "g610"),
        fake_test(an_emulated_dot_product_is_not_used, "mesa"),
        fake_test(a_long_product_is_sliced, "g31"),
        fake_test(a_long_k_is_cut_too, "g52"),
        fake_test(no_job_is_too_long_for_a_g31, "g31"),
        fake_test(two_shapes_in_turn_share_an_image, "g610"),
        fake_test(a_tuned_kernel_that_does_not_build_gives_way, "g610"),
        fake_test(kernel_ms_falls_back_to_the_hosts_clock, "mesa"),
        fake_test(a_frame_loop_does_not_grow, "g610"),
        fake_test(the_tuner_rejects_broken_candidates, "t860"),
        fake_test(each_type_is_tuned_apart_in_one_file, "mesa"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
