/* The BLAS contract and the plan's promises, with the device's default kernels. */
#include "problem.h"

#include <malicl/sgemm_verify.h>
#include <math.h>

static const mcl_sgemm_args typical = {.m = 37, .n = 41, .k = 29, .alpha = 0.5F, .beta = -2};

static void any_arguments_give_the_definition(void **state) {
    static const size_t sizes[] = {0, 1, 2, 7, 16, 33, 70};
    static const float factors[] = {0, 1, -1.5F};
    mcl_sgemm_plan *plan = problem_plan(*state, MCL_SGEMM_PACKED);
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        mcl_sgemm_args shape = {
            .column_major = round & 1, .trans_a = round & 2, .trans_b = round & 4};
        shape.m = sizes[test_random_between(&seed, 0, 6)];
        shape.n = sizes[test_random_between(&seed, 0, 6)];
        shape.k = sizes[test_random_between(&seed, 0, 6)];
        shape.alpha = factors[test_random_between(&seed, 0, 2)];
        shape.beta = factors[test_random_between(&seed, 0, 2)];
        problem_solve(plan, shape, 1, &seed);
    }
}

static void a_packed_b_is_reused_without_its_buffer(void **state) {
    mcl_runtime *rt = *state;
    for (int variant = 0; variant < 8; variant++) {
        mcl_sgemm_plan *plan = problem_plan(rt, variant & 4 ? MCL_SGEMM_NAIVE : MCL_SGEMM_AUTO);
        mcl_sgemm_args shape = {.m = 40,
                                .n = 23,
                                .k = 1101,
                                .column_major = variant & 1,
                                .trans_b = variant & 2,
                                .alpha = 1};
        mcl_sgemm_packed *packed;
        uint64_t seed = 2;
        problem first = problem_create(rt, shape, 1, &seed);
        assert_ok(mcl_sgemm_packed_create(plan, &first.args, &packed));
        assert_true(mcl_scope_release(first.rt->scope, first.args.b.buffer));

        for (shape.m = 1; shape.m < 60; shape.m += 26, shape.trans_a = !shape.trans_a) {
            problem p = problem_create(rt, shape, 1, &seed);
            mcl_sgemm_args args = p.args;
            args.b = (mcl_sgemm_matrix){0};
            args.packed_b = packed;
            assert_ok(mcl_sgemm_enqueue(plan, &args));
            p.b = first.b;
            p.args.b = first.args.b;
            problem_check(&p);
            args.k--;
            assert_fails(mcl_sgemm_enqueue(plan, &args), CL_INVALID_VALUE, "packed for k = 1101");
            assert_fails(mcl_sgemm_enqueue(problem_plan(rt, MCL_SGEMM_AUTO), &args),
                         CL_INVALID_VALUE, "another plan");
        }
        mcl_sgemm_packed_destroy(packed);
        mcl_sgemm_plan_destroy(plan);
    }
}

static void a_packed_b_serves_an_a_too_large_to_pack_at_once(void **state) {
    mcl_runtime *rt = *state;
    for (int column_major = 0; column_major < 2; column_major++) {
        mcl_sgemm_plan *plan = problem_plan(rt, MCL_SGEMM_PACKED);
        mcl_device_info small = rt->device;
        mcl_sgemm_packed *packed;
        uint64_t seed = 6;
        small.max_buffer_size = 8192;
        plan->target.device = &small;
        problem p = problem_create(
            rt,
            (mcl_sgemm_args){
                .m = 1001, .n = 19, .k = 18, .column_major = column_major, .alpha = 1, .beta = 1},
            1, &seed);
        mcl_sgemm_args few_rows = p.args;
        few_rows.m = 20;
        assert_ok(mcl_sgemm_packed_create(plan, &few_rows, &packed));
        assert_true(packed->operand.packed);
        p.args.packed_b = packed;
        assert_ok(mcl_sgemm_enqueue(plan, &p.args));
        problem_check(&p);
    }
}

static cl_int status_of(cl_event event) {
    cl_int status;
    assert_ok(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

/* Several products share the scratch memory, and the first waits for a user event. */
static void check_ordering(mcl_runtime *rt) {
    mcl_sgemm_plan *plan = problem_plan(rt, MCL_SGEMM_AUTO);
    cl_event gate = clCreateUserEvent(rt->context, NULL), done[4];
    problem problems[4];
    uint64_t seed = 3;
    assert_ok(mcl_scope_own_event(rt->scope, gate));
    for (size_t i = 0; i < 4; i++) {
        mcl_sgemm_args shape = typical;
        shape.m = i == 3 ? 0 : shape.m + 9 * i;
        problems[i] = problem_create(rt, shape, 1, &seed);
    }
    for (size_t i = 0; i < 4; i++) {
        mcl_sgemm_args args = problems[i].args;
        args.wait_list = &gate;
        args.wait_count = i != 1;
        args.event = &done[i];
        assert_ok(mcl_sgemm_enqueue(plan, &args));
        assert_ok(mcl_scope_own_event(rt->scope, done[i]));
    }
    assert_ok(clFlush(rt->queue));
    for (size_t i = 0; i < 4; i++)
        assert_true(status_of(done[i]) > CL_RUNNING);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    for (size_t i = 0; i < 4; i++) {
        assert_ok(clWaitForEvents(1, &done[i]));
        problem_check(&problems[i]);
    }
}

static void events_order_the_work(void **state) {
    check_ordering(*state);
}

static void events_order_the_work_on_an_out_of_order_queue(void **state) {
    const mcl_runtime *base = *state;
    mcl_runtime *rt;
    cl_command_queue queue = clCreateCommandQueue(base->context, base->device.id,
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!queue)
        skip();
    assert_ok(mcl_scope_own_queue(base->scope, queue));
    assert_ok(mcl_runtime_create(&(mcl_runtime_desc){.queue = queue}, &rt));
    check_ordering(rt);
    mcl_runtime_destroy(rt);
}

static void bad_arguments_are_named(void **state) {
    mcl_sgemm_plan *plan = problem_plan(*state, MCL_SGEMM_AUTO);
    uint64_t seed = 4;
    const problem p = problem_create(*state, typical, 1, &seed);
    mcl_sgemm_args args = p.args;
    args.a.ld = 28;
    assert_fails(mcl_sgemm_enqueue(plan, &args), CL_INVALID_VALUE,
                 "of A is 28, but must be at least 29");
    args = p.args;
    args.b.offset++;
    assert_fails(mcl_sgemm_enqueue(plan, &args), CL_INVALID_BUFFER_SIZE, "B needs");
    args = p.args;
    args.c.buffer = NULL;
    assert_fails(mcl_sgemm_enqueue(plan, &args), CL_INVALID_MEM_OBJECT, "C has no buffer");
    args = p.args;
    args.wait_count = 1;
    assert_fails(mcl_sgemm_enqueue(plan, &args), CL_INVALID_EVENT_WAIT_LIST, "NULL");
    args = p.args;
    args.c.ld = SIZE_MAX / 2;
    assert_fails(mcl_sgemm_enqueue(plan, &args), MCL_ERROR_TOO_LARGE, "C reaches past");
    assert_fails(mcl_sgemm_plan_create(*state, &(mcl_sgemm_desc){.kernel = 99}, &plan),
                 CL_INVALID_VALUE, "99");
}

static void add_to_last_element(const problem *p, float change) {
    mcl_mapping c;
    assert_ok(mcl_map(p->rt, p->args.c.buffer, CL_MAP_READ | CL_MAP_WRITE, &c));
    ((float *)c.data)[p->c_count - 1] += change;
    assert_ok(mcl_unmap(p->rt, &c));
}

/* Large enough to be sampled, with an error far smaller than one lost term. */
static void the_reference_catches_a_small_error(void **state) {
    mcl_sgemm_plan *plan = problem_plan(*state, MCL_SGEMM_AUTO);
    mcl_sgemm_reference *reference;
    uint64_t seed = 5;
    double worst;
    const problem p = problem_create(
        *state,
        (mcl_sgemm_args){
            .m = 201, .n = 203, .k = 1500, .column_major = true, .alpha = 1, .beta = 3},
        1, &seed);
    assert_ok(mcl_sgemm_reference_create(*state, &p.args, &reference));
    assert_fails(mcl_sgemm_reference_check(reference, NULL), MCL_ERROR_WRONG_RESULT, "C[0][0]");
    assert_ok(mcl_sgemm_enqueue(plan, &p.args));
    assert_ok(mcl_sgemm_reference_check(reference, &worst));
    assert_true(worst > 0 && worst < 0.1);
    add_to_last_element(&p, 0.03F);
    assert_fails(mcl_sgemm_reference_check(reference, NULL), MCL_ERROR_WRONG_RESULT, "C[200][202]");
    add_to_last_element(&p, NAN);
    assert_fails(mcl_sgemm_reference_check(reference, NULL), MCL_ERROR_WRONG_RESULT, "nan");
}

/* A weight update: C is rounded once for each part of k. And a long row is only sampled. */
static void the_reference_accepts_right_results(void **state) {
    static const mcl_sgemm_args shapes[] = {
        {.m = 32, .n = 32, .k = 65536, .alpha = 1e-8F, .beta = 1},
        {.m = 3, .n = 100003, .k = 3, .alpha = 1}};
    mcl_sgemm_plan *plan = problem_plan(*state, MCL_SGEMM_PACKED);
    uint64_t seed = 7;
    for (size_t i = 0; i < MCL_COUNT(shapes); i++) {
        mcl_sgemm_reference *reference;
        const problem p = problem_create(*state, shapes[i], 1, &seed);
        assert_ok(mcl_sgemm_reference_create(*state, &p.args, &reference));
        assert_ok(mcl_sgemm_enqueue(plan, &p.args));
        assert_ok(mcl_sgemm_reference_check(reference, NULL));
        add_to_last_element(&p, 1e-3F);
        assert_fails(mcl_sgemm_reference_check(reference, NULL), MCL_ERROR_WRONG_RESULT,
                     "should be");
        mcl_sgemm_reference_destroy(reference);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(any_arguments_give_the_definition),
        device_test(a_packed_b_is_reused_without_its_buffer),
        device_test(events_order_the_work),
        device_test(events_order_the_work_on_an_out_of_order_queue),
        device_test(bad_arguments_are_named),
        device_test(the_reference_accepts_right_results),
        device_test(a_packed_b_serves_an_a_too_large_to_pack_at_once),
        device_test(the_reference_catches_a_small_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
