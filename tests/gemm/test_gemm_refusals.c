/* Mistakes that would give wrong numbers are refused, with their cause. */
#include "problem.h"

#include <malicl/gemm_verify.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

static const mcl_gemm_args typical = {.m = 37, .n = 41, .k = 29, .alpha = 0.5F, .beta = -2};

/* Makes one change to the good arguments of `p`, and expects the call to be refused. */
#define assert_refused(change, status, words)                                                      \
    do {                                                                                           \
        mcl_gemm_args args = p.args;                                                               \
        change;                                                                                    \
        assert_fails(mcl_gemm_enqueue(plan, &args), status, words);                                \
    } while (0)
#define assert_invalid(change, words) assert_refused(change, CL_INVALID_VALUE, words)

static void bad_matrices_are_named(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, NULL);
    uint64_t seed = 1;
    const problem p = problem_create(*state, typical, WITH_BIAS, &seed);
    assert_invalid(args.a.ld = 28, "of A is 28, but must be at least 29");
    assert_refused(args.b.offset++, CL_INVALID_BUFFER_SIZE, "B needs");
    assert_refused(args.c.buffer = NULL, CL_INVALID_MEM_OBJECT, "C has no buffer");
    assert_refused(args.wait_count = 1, CL_INVALID_EVENT_WAIT_LIST, "NULL");
    assert_refused(args.c.ld = SIZE_MAX / 2, MCL_ERROR_TOO_LARGE, "C reaches past");
    assert_refused(args.batch = 2, CL_INVALID_BUFFER_SIZE, "C needs");
    assert_refused(args.batch = SIZE_MAX, MCL_ERROR_TOO_LARGE, "reaches past");
    assert_invalid((args.batch = 2, args.c.stride = 40), "overlap");
    assert_invalid(args.c.shared = true, "not C");
    assert_invalid(args.b.type = MCL_F16, "f32 A and f16 B");
    assert_invalid(args.c.type = 77, "not an mcl_type");
    assert_invalid(args.bias.type = MCL_I32, "i32 bias");
    assert_refused(args.bias.offset++, CL_INVALID_BUFFER_SIZE, "the bias needs");
    assert_refused(args.bias.offset = SIZE_MAX, MCL_ERROR_TOO_LARGE, "past the limit");
    assert_invalid(args.activation = 77, "77");
    assert_invalid(args.activation = MCL_HARD_SWISH, "not hard_swish");
    assert_invalid((args.activation = MCL_CLAMP, args.clamp_min = NAN), "clamp_min");
}

static void unset_and_unused_members_are_named(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, NULL);
    mcl_gemm_packed *packed;
    uint64_t seed = 2;
    problem p = problem_create(*state, typical, WITH_BIAS, &seed);
    assert_invalid(args.alpha = args.beta = 0, "k = 0 to clear C");
    assert_invalid(args.activation = MCL_CLAMP, "both 0");
    assert_invalid((args.activation = MCL_RELU, args.clamp_max = 6), "the activation is relu");
    assert_invalid(args.half_sums = true, "half_sums");
    assert_invalid(args.quantization.a_scale = 2, "for 8-bit matrices");
    assert_invalid(args.quantization.b_zero = 2, "for 8-bit matrices");
    assert_invalid(args.quantization.b_scales = args.bias, "for 8-bit matrices");
    assert_invalid(args.quantization.c_scale = 2, "for an 8-bit C");
    assert_invalid(args.b.shared = true, "no stride");
    p.args.batch = 2;
    assert_fails(mcl_gemm_packed_create(plan, &p.args, &packed), CL_INVALID_VALUE, "b.shared");
}

static void bad_descs_are_named(void **state) {
    static const struct {
        mcl_gemm_desc desc;
        const char *words;
    } cases[] = {{{.kernel = 99}, "99"},
                 {{.parameters = "tile -DX"}, "tile -DX"},
                 {{.kernel = MCL_GEMM_TILE, .parameters = PROBLEM_PACKING}, "the kernel is tile"},
                 {{.tuning_path = "a.txt", .no_tuning = true}, "with no_tuning"},
                 {{.tuning_path = "a.txt", .parameters = PROBLEM_PACKING}, "with parameters"}};
    mcl_gemm_plan *plan;
    for (size_t i = 0; i < MCL_COUNT(cases); i++)
        assert_fails(mcl_gemm_plan_create(*state, &cases[i].desc, &plan), CL_INVALID_VALUE,
                     cases[i].words);
}

static void bad_quantization_is_named(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, NULL);
    mcl_gemm_args shape = problem_typed(MCL_U8, MCL_I8, MCL_I8);
    uint64_t seed = 3;
    shape.m = shape.n = shape.k = 5;
    const problem p = problem_create(*state, shape, WITH_COLUMNS, &seed);
    assert_invalid(args.beta = 1, "beta must be 0");
    assert_invalid(args.quantization.a_zero = -1, "zero point of A");
    assert_invalid(args.quantization.c_zero = 128, "zero point of C");
    assert_invalid(args.quantization.c_scale = NAN, "scale of C");
    assert_invalid((args.quantization.a_scale = 1e-30F, args.quantization.c_scale = 1e30F),
                   "range");
    assert_invalid(args.quantization.b_zeros.type = MCL_U8, "b_zeros");
    assert_invalid(args.quantization.b_zero = 1, "only one");
    assert_invalid(args.quantization.b_scale = 2, "only one");
    assert_invalid(args.c.type = MCL_I32, "takes no scales");
    assert_invalid(args.c.type = MCL_F32, "for an 8-bit C");
    assert_invalid((args.c.type = MCL_I32, args.activation = MCL_GELU), "GELU");
    assert_refused(args.quantization.b_scales.offset++, CL_INVALID_BUFFER_SIZE, "b_scales");
}

/* The limit is worked out here by trying every pair of bytes. */
static void a_k_that_can_overflow_is_refused(void **state) {
    const mcl_gemm_plan *plan = problem_plan(*state, NULL);
    uint64_t seed = 4;
    for (int round = 0; round < 64; round++) {
        mcl_gemm_args x = problem_typed(round & 1 ? MCL_U8 : MCL_I8, round & 2 ? MCL_U8 : MCL_I8,
                                        round & 4 ? MCL_F32 : MCL_I32);
        mcl_gemm_quantization *q = &x.quantization;
        const int a_low = round & 1 ? 0 : -128, b_low = round & 2 ? 0 : -128;
        q->a_zero = round < 8 ? 0 : a_low + (int)test_random_between(&seed, 0, 255);
        q->b_zero = round < 8 ? 0 : b_low + (int)test_random_between(&seed, 0, 255);
        int largest = 1;
        for (int i = 0; i < 65536; i++) {
            const int term = abs((a_low + i / 256 - q->a_zero) * (b_low + i % 256 - q->b_zero));
            largest = term > largest ? term : largest;
        }
        mcl_gemm_choice choice;
        mcl_gemm_reference *reference;
        x.m = x.n = 1;
        x.k = (size_t)(INT32_MAX / largest);
        assert_ok(mcl_gemm_choose(plan, &x, &choice));
        x.k++;
        assert_fails(mcl_gemm_choose(plan, &x, &choice), MCL_ERROR_TOO_LARGE, "overflow");
        assert_fails(mcl_gemm_reference_create(*state, &x, &reference), MCL_ERROR_TOO_LARGE,
                     "overflow");
    }
}

static cl_mem own(const problem *p, cl_mem buffer) {
    assert_non_null(buffer);
    assert_ok(mcl_scope_own_mem(p->rt->scope, buffer));
    return buffer;
}

static void c_may_share_a_buffer_but_no_byte(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, PROBLEM_PACKING);
    mcl_gemm_args shape = {.m = 8, .n = 8, .k = 8, .alpha = 1};
    uint64_t seed = 5;
    const problem p = problem_create(*state, shape, DENSE | WITH_BIAS, &seed);
    const cl_buffer_region start = {0, 64 * sizeof(float)};
    cl_mem part =
        own(&p, clCreateSubBuffer(p.args.b.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &start, NULL));
    cl_mem write_only =
        own(&p, clCreateBuffer(p.rt->context, CL_MEM_WRITE_ONLY, start.size, NULL, NULL));
    assert_refused(args.c.buffer = args.a.buffer, CL_MEM_COPY_OVERLAP,
                   "C is written, and overlaps A");
    assert_refused(args.c.buffer = part, CL_MEM_COPY_OVERLAP, "overlaps B");
    assert_refused(args.bias.buffer = args.c.buffer, CL_MEM_COPY_OVERLAP, "overlaps the bias");
    assert_refused(args.c.buffer = write_only, CL_INVALID_MEM_OBJECT, "C is write-only");
    assert_refused(args.a.buffer = write_only, CL_INVALID_MEM_OBJECT, "A is write-only");

    /* As in a blocked factorisation, the left half of a matrix gives its right half. */
    float values[8][8];
    shape.n = shape.k = 4;
    shape.a = shape.c = (mcl_gemm_matrix){.buffer = p.args.a.buffer, .ld = 8};
    shape.b = (mcl_gemm_matrix){.buffer = p.args.b.buffer, .ld = 8};
    shape.c.offset = 3;
    assert_fails(mcl_gemm_enqueue(plan, &shape), CL_MEM_COPY_OVERLAP, "overlaps A");
    shape.c.offset = 4;
    assert_ok(mcl_gemm_enqueue(plan, &shape));
    assert_ok(clEnqueueReadBuffer(p.rt->queue, shape.c.buffer, CL_TRUE, 0, sizeof values, values, 0,
                                  NULL, NULL));
    for (size_t i = 0; i < 32 && test_kernels_execute(); i++) {
        double sum = 0;
        for (size_t k = 0; k < 4; k++)
            sum += problem_element(&p, 'A', 0, i / 4, k) * problem_element(&p, 'B', 0, k, i % 4);
        assert_true(fabs(values[i / 4][4 + i % 4] - sum) < 1e-5);
    }
}

typedef struct rival {
    mcl_gemm_plan *plan;
    problem p;
    atomic_int *refusals;
    cl_int failure;
} rival;

/* Each call adds the product to C, and the next takes it off again. */
static void *multiply_until_refused(void *user) {
    rival *r = user;
    const double deadline = mcl_clock_ms() + 60000;
    while (!r->failure &&
           (r->p.args.alpha < 0 || (*r->refusals < 20 && mcl_clock_ms() < deadline))) {
        const cl_int status = mcl_gemm_enqueue(r->plan, &r->p.args);
        if (status == CL_SUCCESS)
            r->p.args.alpha = -r->p.args.alpha;
        else if (status == CL_INVALID_OPERATION && strstr(mcl_error_message(), "another thread"))
            ++*r->refusals;
        else
            r->failure = status;
    }
    return NULL;
}

static void a_second_thread_is_refused(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, PROBLEM_PACKING);
    const mcl_gemm_args shape = {.m = 5, .n = 7, .k = 9, .alpha = 1, .beta = 1};
    atomic_int refusals = 0;
    uint64_t seed = 6;
    rival rivals[2];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        rivals[i] = (rival){plan, problem_create(*state, shape, 0, &seed), &refusals, CL_SUCCESS};
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, multiply_until_refused, &rivals[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert_true(refusals >= 20);
    for (const rival *r = rivals; r < rivals + 2; r++) {
        const problem *p = &r->p;
        assert_ok(r->failure);
        const contents c = problem_read(p);
        for (size_t i = 0; i < 35; i++)
            assert_true(fabs(problem_result(p, c, 0, i / 7, i % 7) -
                             problem_element(p, 'C', 0, i / 7, i % 7)) < 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(bad_matrices_are_named),
        device_test(unset_and_unused_members_are_named),
        device_test(bad_descs_are_named),
        device_test(bad_quantization_is_named),
        device_test(a_k_that_can_overflow_is_refused),
        device_test(c_may_share_a_buffer_but_no_byte),
        device_test(a_second_thread_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
