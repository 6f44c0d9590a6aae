/* The BLAS contract and the plan's promises. */
#include "problem.h"

#include <malicl/gemm_verify.h>
#include <malicl/sgemm.h>
#include <math.h>

static const mcl_gemm_args typical = {.m = 37, .n = 41, .k = 29, .alpha = 0.5F, .beta = -2};

static void any_arguments_give_the_definition(void **state) {
    static const size_t sizes[] = {0, 1, 2, 7, 16, 33, 70};
    static const float factors[] = {0, 1, -1.5F};
    mcl_sgemm_plan *plan = problem_plan(*state, "packed");
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        mcl_gemm_args shape = {
            .column_major = round & 1, .trans_a = round & 2, .trans_b = round & 4};
        shape.m = sizes[test_random_between(&seed, 0, 6)];
        shape.n = sizes[test_random_between(&seed, 0, 6)];
        shape.k = sizes[test_random_between(&seed, 0, 6)];
        shape.alpha = factors[test_random_between(&seed, 0, 2)];
        shape.beta = factors[test_random_between(&seed, 0, 2)];
        problem p = problem_create(*state, shape, round & 8 ? DENSE : 0, &seed);
        if (shape.alpha == 0) /* A and B are then not needed */
            p.args.a.buffer = p.args.b.buffer = NULL;
        assert_ok(mcl_sgemm_enqueue(plan, &p.args));
        problem_check(&p);
    }
}

static void a_product_with_no_terms_still_gets_its_epilogue(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, NULL);
    mcl_gemm_args bytes = problem_typed(MCL_U8, MCL_I8, MCL_I8), floats = typical;
    uint64_t seed = 2;
    bytes.m = bytes.n = bytes.batch = 3;
    problem_solve(*state, plan, bytes, WITH_BIAS | WITH_ZEROS | WITH_COLUMNS, &seed);
    floats.alpha = 0;
    floats.beta = 1;
    floats.activation = MCL_CLAMP;
    problem_solve(*state, plan, floats, WITH_BIAS, &seed);
}

static void a_packed_b_is_reused_without_its_buffer(void **state) {
    mcl_runtime *rt = *state;
    for (int variant = 0; variant < 8; variant++) {
        mcl_sgemm_plan *plan = problem_plan(rt, variant & 4 ? "naive" : "packed");
        mcl_gemm_args shape = {.m = 40, .n = 23, .k = 1101, .alpha = 1};
        mcl_sgemm_packed *packed;
        uint64_t seed = 3;
        shape.column_major = variant & 1;
        shape.trans_b = variant & 2;
        problem first = problem_create(rt, shape, 0, &seed);
        mcl_sgemm_args args = first.args;
        assert_ok(mcl_sgemm_packed_create(plan, &args, &packed));
        assert_true(mcl_scope_release(first.rt->scope, first.args.b.buffer));

        for (shape.m = 1; shape.m < 60; shape.m += 26, shape.trans_a = !shape.trans_a) {
            problem p = problem_create(rt, shape, 0, &seed);
            args = p.args;
            args.b = (mcl_sgemm_matrix){0};
            args.packed_b = packed;
            assert_ok(mcl_sgemm_enqueue(plan, &args));
            p.b = first.b;
            p.args.b = first.args.b;
            problem_check(&p);
            args.k--;
            assert_fails(mcl_sgemm_enqueue(plan, &args), CL_INVALID_VALUE, "packed for k = 1101");
            assert_fails(mcl_sgemm_enqueue(problem_plan(rt, NULL), &args), CL_INVALID_VALUE,
                         "another plan");
        }
        mcl_sgemm_packed_destroy(packed);
        mcl_sgemm_plan_destroy(plan);
    }
}

static void a_packed_b_serves_an_a_too_large_to_pack_at_once(void **state) {
    mcl_runtime *rt = problem_runtime_as(*state, "cpu");
    uint64_t seed = 4;
    for (int column_major = 0; column_major < 2; column_major++) {
        const mcl_gemm_args shape = {
            .m = 1001, .n = 19, .k = 18, .column_major = column_major, .alpha = 1, .beta = 1};
        problem p = problem_create(*state, shape, 0, &seed);
        mcl_gemm_args few_rows = p.args;
        mcl_gemm_packed *packed;
        mcl_gemm_choice choice;
        rt->device.max_buffer_size = 8192;
        mcl_gemm_plan *plan = problem_plan(rt, PROBLEM_PACKING);
        few_rows.m = 20;
        assert_ok(mcl_gemm_packed_create(plan, &few_rows, &packed));
        p.args.packed_b = packed;
        assert_ok(mcl_gemm_choose(plan, &p.args, &choice));
        assert_true(choice.scratch_size > 0 && choice.scratch_size <= 8192);
        assert_ok(mcl_gemm_enqueue(plan, &p.args));
        problem_check(&p);
    }
}

static void results_of_a_batch_may_lie_side_by_side(void **state) {
    const mcl_gemm_args shape = {.m = 5, .n = 21, .k = 9, .alpha = 1};
    uint64_t seed = 5;
    problem p = problem_create(*state, shape, DENSE, &seed);
    mcl_gemm_args heads = p.args; /* three products that each give seven of its columns */
    heads.batch = 3;
    heads.n = heads.b.stride = heads.c.stride = 7;
    heads.b.ld = heads.c.ld = 21;
    heads.a.shared = true;
    assert_ok(mcl_gemm_enqueue(problem_plan(*state, PROBLEM_PACKING), &heads));
    problem_check(&p);
}

/* gemm_defaults.c checks the same of products that have terms. */
static void an_empty_product_can_be_prepared(void **state) {
    mcl_gemm_plan *plan = problem_plan(*state, NULL);
    uint64_t seed = 6;
    for (size_t m = 0; m < 2; m++) {
        cl_event done;
        problem p = problem_create(*state, (mcl_gemm_args){.m = m, .n = 9}, 0, &seed);
        p.args.event = &done;
        problem_enqueue_prepared(&p, plan);
        assert_ok(mcl_scope_own_event(p.rt->scope, done));
        problem_check(&p);
    }
}

static void add_to_last_element(const problem *p, float change) {
    mcl_mapping c;
    assert_ok(mcl_map(p->rt, p->args.c.buffer, CL_MAP_READ | CL_MAP_WRITE, &c));
    ((float *)c.data)[p->c.count - 1] += change;
    assert_ok(mcl_unmap(p->rt, &c));
}

/* Large enough to be sampled, with an error far smaller than one lost term. */
static void the_reference_catches_a_small_error(void **state) {
    const mcl_gemm_args shape = {
        .m = 201, .n = 203, .k = 1500, .column_major = true, .alpha = 1, .beta = 3};
    mcl_gemm_reference *reference;
    uint64_t seed = 8;
    double worst;
    const problem p = problem_create(*state, shape, 0, &seed);
    const mcl_sgemm_args args = p.args;
    assert_ok(mcl_gemm_reference_create(*state, &args, &reference));
    assert_fails(mcl_gemm_reference_check(reference, NULL), MCL_ERROR_WRONG_RESULT, "C[0][0]");
    assert_ok(mcl_sgemm_enqueue(problem_plan(*state, "packed"), &args));
    assert_ok(mcl_gemm_reference_check(reference, &worst));
    assert_true(worst > 0 && worst < 0.1);
    add_to_last_element(&p, 0.03F);
    assert_fails(mcl_gemm_reference_check(reference, NULL), MCL_ERROR_WRONG_RESULT, "C[200][202]");
    add_to_last_element(&p, NAN);
    assert_fails(mcl_gemm_reference_check(reference, NULL), MCL_ERROR_WRONG_RESULT, "nan");
}

/* A weight update: C is rounded once for each part of k. And a long row is only sampled. */
static void the_reference_accepts_right_results(void **state) {
    static const mcl_gemm_args shapes[] = {
        {.m = 32, .n = 32, .k = 65536, .alpha = 1e-8F, .beta = 1},
        {.m = 3, .n = 100003, .k = 3, .alpha = 1}};
    mcl_gemm_plan *plan = problem_plan(*state, "packed");
    uint64_t seed = 9;
    for (size_t i = 0; i < MCL_COUNT(shapes); i++) {
        mcl_gemm_reference *reference;
        const problem p = problem_create(*state, shapes[i], 0, &seed);
        assert_ok(mcl_gemm_reference_create(*state, &p.args, &reference));
        assert_ok(mcl_gemm_enqueue(plan, &p.args));
        assert_ok(mcl_gemm_reference_check(reference, NULL));
        add_to_last_element(&p, 1e-3F);
        assert_fails(mcl_gemm_reference_check(reference, NULL), MCL_ERROR_WRONG_RESULT,
                     "should be");
        mcl_gemm_reference_destroy(reference);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(any_arguments_give_the_definition),
        device_test(a_product_with_no_terms_still_gets_its_epilogue),
        device_test(a_packed_b_is_reused_without_its_buffer),
        device_test(a_packed_b_serves_an_a_too_large_to_pack_at_once),
        device_test(results_of_a_batch_may_lie_side_by_side),
        device_test(an_empty_product_can_be_prepared),
        device_test(the_reference_catches_a_small_error),
        device_test(the_reference_accepts_right_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
