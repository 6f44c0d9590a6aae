/* What the arithmetic promises: rounding, range, the error of half sums, and the same bits. */
#include "problem.h"

#include <CL/cl_half.h>
#include <malicl/gemm_verify.h>
#include <math.h>

static mcl_gemm_args sized(mcl_type in, mcl_type out, size_t m, size_t n, size_t k) {
    mcl_gemm_args shape = problem_typed(in, in, out);
    shape.m = m;
    shape.n = n;
    shape.k = k;
    return shape;
}

static void overwrite(const problem *p, cl_mem buffer, contents values, size_t element_size) {
    assert_ok(clEnqueueWriteBuffer(p->rt->queue, buffer, CL_TRUE, 0, values.count * element_size,
                                   values.bytes, 0, NULL, NULL));
}

/* Makes every element of A and B the same. */
static void fill_operands(const problem *p, const void *element) {
    const size_t size = mcl_type_size(p->args.a.type);
    for (size_t i = 0; i < p->a.count; i++)
        memcpy(p->a.bytes + i * size, element, size);
    for (size_t i = 0; i < p->b.count; i++)
        memcpy(p->b.bytes + i * size, element, size);
    overwrite(p, p->args.a.buffer, p->a, size);
    overwrite(p, p->args.b.buffer, p->b, size);
}

/* NVIDIA's driver has the arithmetic without listing the extension. */
static bool has_half_sums(const mcl_runtime *rt) {
    return rt->device.fp16 || strstr(rt->device.vendor, "NVIDIA");
}

static const char *arithmetic(const mcl_gemm_plan *plan, mcl_gemm_args shape) {
    mcl_gemm_choice choice;
    assert_ok(mcl_gemm_choose(plan, &shape, &choice));
    return choice.arithmetic;
}

static void the_arithmetic_is_the_best_that_the_device_lists(void **state) {
    const mcl_runtime *rt = *state;
    const mcl_gemm_plan *plan = problem_plan(*state, NULL);
    mcl_gemm_args halves = sized(MCL_F16, MCL_F16, 40, 40, 40);
    const bool dot = mcl_extension_supported(rt->device.id, "cl_khr_integer_dot_product");
    assert_string_equal(arithmetic(plan, halves), "float sums");
    halves.half_sums = true;
    assert_string_equal(arithmetic(plan, halves), has_half_sums(rt) ? "half sums" : "float sums");
    assert_string_equal(arithmetic(plan, sized(MCL_I8, MCL_I32, 40, 40, 40)),
                        dot ? "cl_khr_integer_dot_product" : "plain C");
}

/* With a scale of a half, every odd sum is a tie. */
static void ties_go_to_even_before_the_zero_point_is_added(void **state) {
    uint64_t seed = 1;
    problem p = problem_create(*state, sized(MCL_I8, MCL_I8, 50, 50, 1), 0, &seed);
    p.args.quantization = (mcl_gemm_quantization){.c_zero = 3, .c_scale = 2};
    problem_enqueue(&p, problem_plan(*state, "naive"));
    const contents c = problem_read(&p);
    size_t ties = 0;
    for (size_t i = 0; i < p.args.m * p.args.n; i++) {
        const size_t row = i / p.args.n, col = i % p.args.n;
        const double y =
            problem_element(&p, 'A', 0, row, 0) * problem_element(&p, 'B', 0, 0, col) / 2;
        ties += fabs(y) < 120 && y != floor(y);
        assert_true(problem_result(&p, c, 0, row, col) == fmin(fmax(nearbyint(y) + 3, -128), 127));
    }
    assert_true(ties >= 10);
}

/* The sums come within a thousandth of 2^31, far past where float32 is exact. */
static void the_largest_integer_sums_are_exact(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, "naive");
    uint64_t seed = 2;
    problem p = problem_create(*state, sized(MCL_U8, MCL_I32, 1, 5, 33025), 0, &seed);
    fill_operands(&p, &(uint8_t){255});
    problem_enqueue(&p, plan);
    assert_true(problem_result(&p, problem_read(&p), 0, 0, 4) == 33025.0 * 255 * 255);
    problem_check(&p);
    problem_solve(*state, plan, sized(MCL_I8, MCL_I32, 1, 5, 40001), WITH_BIAS, &seed);
}

static void a_large_bias_does_not_wrap(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, "naive");
    uint64_t seed = 7;
    for (int scaled = 0; scaled < 2; scaled++) {
        mcl_gemm_reference *reference;
        const mcl_gemm_args shape = sized(MCL_I8, scaled ? MCL_I8 : MCL_I32, 9, 8, 20);
        problem p = problem_create(*state, shape, DENSE | WITH_BIAS, &seed);
        for (size_t i = 0; i < shape.n; i++)
            ((int32_t *)p.bias.bytes)[i] = i % 2 ? INT32_MAX - 9 : INT32_MIN + 9;
        overwrite(&p, p.args.bias.buffer, p.bias, sizeof(int32_t));
        assert_ok(mcl_gemm_reference_create(p.rt, &p.args, &reference));
        problem_enqueue(&p, plan);
        assert_ok(mcl_gemm_reference_check(reference, NULL));
        problem_check(&p);
    }
}

/* Each term is 4096, so a half sum overflows at the sixteenth. */
static void only_half_sums_overflow(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, "naive");
    const cl_half sixty_four = cl_half_from_float(64, CL_HALF_RTE);
    uint64_t seed = 3;
    problem p = problem_create(*state, sized(MCL_F16, MCL_F16, 2, 3, 4096), 0, &seed);
    p.args.alpha = 1.0F / 4096;
    fill_operands(&p, &sixty_four);
    problem_enqueue(&p, plan);
    assert_true(problem_result(&p, problem_read(&p), 0, 1, 2) == 4096);
    p.args.half_sums = true;
    problem_enqueue(&p, plan);
    assert_true(problem_result(&p, problem_read(&p), 0, 1, 2) ==
                (has_half_sums(p.rt) ? INFINITY : 4096));
}

/* The root mean square of the error, over that of the result. */
static double relative_error(const problem *p) {
    const contents c = problem_read(p);
    double error = 0, size = 0;
    for (size_t i = 0; i < p->args.m * p->args.n; i++) {
        const size_t row = i / p->args.n, col = i % p->args.n;
        double exact = 0;
        for (size_t k = 0; k < p->args.k; k++)
            exact += problem_element(p, 'A', 0, row, k) * problem_element(p, 'B', 0, k, col);
        error += pow(problem_result(p, c, 0, row, col) - exact, 2);
        size += exact * exact;
    }
    return sqrt(error / size);
}

/* This prints the table in docs/gemm.md. */
static void half_sums_have_the_documented_error(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, PROBLEM_PACKING " splits=1");
    uint64_t seed = 4;
    for (size_t k = 64; k <= 16384; k *= 4) {
        mcl_gemm_reference *reference;
        problem p = problem_create(*state, sized(MCL_F16, MCL_F16, 16, 16, k), 0, &seed);
        problem_enqueue(&p, plan);
        const double by_default = relative_error(&p);
        p.args.half_sums = true;
        assert_ok(mcl_gemm_reference_create(p.rt, &p.args, &reference));
        problem_enqueue(&p, plan);
        assert_ok(mcl_gemm_reference_check(reference, NULL));
        const double halves = relative_error(&p), model = 1e-4 * sqrt((double)k);
        print_message("k = %5zu: float sums %.3f%%, %s %.3f%%\n", k, 100 * by_default,
                      arithmetic(plan, p.args), 100 * halves);
        assert_true(by_default < 3e-4);
        assert_true(has_half_sums(p.rt) ? halves > model / 2 && halves < 1.5 * model
                                        : halves == by_default);
        mcl_runtime_destroy(p.rt);
    }
}

/* With an alpha of 0 and a beta of 1, the product applies the activation to C. */
static void activations_hold_over_the_whole_range(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, NULL);
    uint64_t seed = 5;
    for (mcl_activation f = MCL_CLAMP; f <= MCL_SILU; f++) {
        const mcl_gemm_args shape = {.m = 2, .n = 2001, .beta = 1, .activation = f};
        problem p = problem_create(*state, shape, DENSE, &seed);
        float *c = (float *)p.c.bytes;
        for (int i = 0; i <= 2000; i++) {
            c[i] = (float)(i - 1000) / 50;
            c[2001 + i] = powf(i % 2 ? -1.09F : 1.09F, (float)(i - 1000));
        }
        overwrite(&p, p.args.c.buffer, p.c, sizeof *c);
        problem_enqueue(&p, plan);
        const char *fault = problem_fault(&p);
        assert_that(!fault, "%s", fault);

        c[0] = NAN;
        c[1] = INFINITY;
        overwrite(&p, p.args.c.buffer, p.c, sizeof *c);
        problem_enqueue(&p, plan);
        const contents after = problem_read(&p);
        assert_true(isnan(problem_result(&p, after, 0, 0, 0)));
        assert_true(problem_result(&p, after, 0, 0, 1) ==
                    (f == MCL_CLAMP ? p.args.clamp_max : INFINITY));
    }
}

/* Work-groups share the sums here, and they finish in any order. */
static void a_split_product_gives_the_same_bits_every_time(void **state) {
    static const char thin[] = "thin rows=1 cols=4 group_x=2 group_y=4 depth=1 vector=4 splits=9";
    static const mcl_type types[] = {MCL_F32, MCL_F16};
    uint64_t seed = 6;
    for (size_t i = 0; i < MCL_COUNT(types); i++) {
        mcl_gemm_args shape = sized(types[i], MCL_F32, 3, 37, 5001);
        shape.half_sums = types[i] == MCL_F16;
        problem p = problem_create(*state, shape, FINE, &seed);
        mcl_gemm_plan *plans[] = {problem_plan(*state, thin), problem_plan(*state, thin)};
        problem_enqueue(&p, plans[0]);
        const contents first = problem_read(&p);
        for (int round = 0; round < 20; round++) {
            overwrite(&p, p.args.c.buffer, p.c, sizeof(float));
            problem_enqueue(&p, plans[round % 2]);
            assert_memory_equal(problem_read(&p).bytes, first.bytes, first.count * sizeof(float));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(the_arithmetic_is_the_best_that_the_device_lists),
        device_test(ties_go_to_even_before_the_zero_point_is_added),
        device_test(the_largest_integer_sums_are_exact),
        device_test(a_large_bias_does_not_wrap),
        device_test(only_half_sums_overflow),
        device_test(half_sums_have_the_documented_error),
        device_test(activations_hold_over_the_whole_range),
        device_test(a_split_product_gives_the_same_bits_every_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
