/* What a network asks of the driver, and what it does when the driver refuses. */
#include "fake_mali_fixture.h"

#include "tiny_model.h"

#include <malloc.h>

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

static cl_int run_once(mcl_runtime *rt, mcl_net_plan *plan, const mcl_net_args *args) {
    MCL_TRY(tiny_fill(rt, mcl_net_plan_info_of(plan)->inputs[0].buffer, 1));
    MCL_TRY(mcl_net_enqueue(plan, args));
    MCL_TRY(mcl_net_wait(plan));
    return tiny_check(rt, plan, NULL, 1);
}

static mcl_net_plan *new_plan(mcl_runtime *rt, size_t side) {
    mcl_net *net;
    mcl_net_plan *plan;
    assert_ok(tiny_model_load(rt, TINY_NET, MCL_NET_F32, &net));
    assert_ok(tiny_plan(net, side, side + 2, false, &plan));
    return plan;
}

static void a_refusal_and_a_load_compile_nothing(void **state) {
    mcl_net *net;
    assert_ok(tiny_model_load(*state, TINY_NET, MCL_NET_F32, &net));
    assert_fails(tiny_model_load(*state, "input x 2\n Relu x > a\n Tan a > y\n output y", 0, &net),
                 MCL_ERROR_UNSUPPORTED, "Tan");
    assert_int_equal(fake_mali()->source_builds + fake_mali()->binary_builds, 0);
}

static void a_run_neither_compiles_nor_allocates_nor_copies(void **state) {
    static const char *const unwanted[] = {"clCreateBuffer", "clCreateImage", "clCreateKernel",
                                           "clBuildProgram", "clFinish"};
    mcl_net_plan *plan = new_plan(*state, 7);
    const size_t copies = fake_mali()->copy_calls;
    for (size_t i = 0; i < MCL_COUNT(unwanted); i++) {
        const size_t launches = fake_mali()->launches;
        fake_mali()->fail_name = unwanted[i];
        assert_ok(mcl_net_enqueue(plan, NULL));
        assert_null(fake_mali()->failed_call);
        assert_int_equal(fake_mali()->launches - launches, mcl_net_plan_info_of(plan)->layer_count);
    }
    fake_mali()->fail_name = NULL;
    assert_ok(run_once(*state, plan, NULL));
    assert_int_equal(fake_mali()->copy_calls, copies);
}

static void ten_thousand_runs_leave_nothing_behind(void **state) {
    mcl_runtime *rt = *state;
    mcl_net_plan *plan = new_plan(rt, 1);
    size_t objects = 0, bytes = 0;
    cl_event last = NULL, next;
    for (int run = 0; run <= 10000; run++) {
        assert_ok(mcl_net_enqueue(plan, &(mcl_net_args){.wait_list = last ? &last : NULL,
                                                        .wait_count = last != NULL,
                                                        .event = &next}));
        if (last)
            clReleaseEvent(last);
        last = next;
        if (run % 100 == 0)
            assert_ok(mcl_net_wait(plan));
        if (run == 1000)
            objects = fake_mali()->live_objects, bytes = mallinfo2().uordblks;
    }
    assert_ok(mcl_net_wait(plan));
    assert_in_range(fake_mali()->live_objects, 0, objects + 400); /* the last hundred's events */
    assert_in_range(mallinfo2().uordblks, 0, bytes + 250000);
    clReleaseEvent(last);
}

static void a_refused_group_is_settled_while_planning(void **state) {
    fake_mali()->group_limit = 16;
    mcl_net_plan *plan = new_plan(*state, 21);
    const size_t refused = fake_mali()->refused_launches;
    assert_ok(run_once(*state, plan, NULL));
    assert_true(refused > 0 && fake_mali()->refused_launches == refused);
}

static void layers_are_timed_without_profiling(void **state) {
    mcl_net_plan *plan = new_plan(*state, 7);
    double total, layers[8] = {0}, sum = 0;
    assert_ok(run_once(*state, plan, &(mcl_net_args){.kernel_ms = &total, .layer_ms = layers}));
    for (size_t i = 0; i < MCL_COUNT(layers); sum += layers[i++])
        assert_true((layers[i] > 0) == (i < mcl_net_plan_info_of(plan)->layer_count));
    assert_float_equal(sum, total, 1e-3);
}

static cl_int plan_and_run(mcl_runtime *rt, mcl_net *net) {
    mcl_net_plan *plan;
    MCL_TRY(tiny_plan(net, 3, 5, false, &plan));
    const cl_int status = run_once(rt, plan, NULL);
    mcl_net_plan_destroy(plan);
    return status;
}

static cl_int load_only(mcl_runtime *rt, mcl_net *net) {
    return tiny_model_load(rt, TINY_NET, MCL_NET_F16, &net);
}

/* Fails each call of a job in turn. It ends with the right result, or with the call's name. */
static void sweep(mcl_runtime *outer, mcl_net *net, cl_int (*job)(mcl_runtime *, mcl_net *)) {
    fake_mali_state *driver = fake_mali();
    const size_t objects = driver->live_objects;
    size_t call = 0;
    do {
        mcl_runtime *rt;
        assert_ok(mcl_runtime_nest(outer, &rt));
        driver->calls = 0, driver->fail_call = ++call, driver->failed_call = NULL;
        const cl_int status = job(rt, net);
        driver->fail_call = 0;
        mcl_runtime_destroy(rt);
        const char *failed = driver->failed_call ? driver->failed_call : "nothing";
        assert_that(status == CL_SUCCESS || strstr(mcl_error_message(), failed),
                    "call %zu, %s, gave: %s", call, failed, mcl_error_message());
        assert_that(driver->live_objects == objects, "call %zu, %s, leaked", call, failed);
    } while (driver->failed_call);
    assert_true(call > 3);
}

static void each_failed_call_is_named_and_leaks_nothing(void **state) {
    mcl_net *net;
    sweep(*state, NULL, load_only);
    assert_ok(tiny_model_load(*state, TINY_NET, MCL_NET_F16, &net));
    fake_mali()->fail_name = "clCreateKernel";
    assert_fails(plan_and_run(*state, net), CL_OUT_OF_HOST_MEMORY, "clCreateKernel");
    fake_mali()->fail_name = NULL;
    assert_ok(plan_and_run(*state, net)); /* the net keeps the programs from here on */
    sweep(*state, net, plan_and_run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(a_refusal_and_a_load_compile_nothing, "t860"),
        fake_test(a_run_neither_compiles_nor_allocates_nor_copies, "g610"),
        fake_test(ten_thousand_runs_leave_nothing_behind, "g610"),
        fake_test(a_refused_group_is_settled_while_planning, "g610"),
        fake_test(layers_are_timed_without_profiling, "mesa"),
        fake_test(each_failed_call_is_named_and_leaks_nothing, "g610"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
