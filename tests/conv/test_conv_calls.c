/* What conv refuses, and how it treats recordings, events, overflow and tuning. */
#include "test_support.h"

#include "conv_reference.h"

#include <malicl/half.h>
#include <pthread.h>

static mcl_conv_plan *new_plan(mcl_runtime *rt) {
    mcl_conv_plan *plan;
    assert_ok(mcl_conv_plan_create(rt, &(mcl_conv_desc){.no_tuning = true}, &plan));
    return plan;
}

/* 8 channels in and 16 out, on 9 by 7 pixels. */
static conv_problem small_layer(mcl_runtime *rt, mcl_conv_plan *plan, mcl_type type) {
    conv_problem p = {
        .weights = {type, .in_channels = 8, .out_channels = 16, .kernel_height = 3,
                    .kernel_width = 3},
        .args =
            {.height = 7, .width = 9, .pad_top = 1, .pad_left = 1, .pad_bottom = 1, .pad_right = 1},
        .has_bias = true};
    assert_ok(conv_problem_fill(rt, plan, 5, &p));
    return p;
}

static cl_mem new_buffer(mcl_runtime *rt, size_t size, cl_mem_flags access) {
    cl_mem mem;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size, .access = access}, &mem));
    return mem;
}

#define REFUSES(change, status, words)                                                             \
    do {                                                                                           \
        mcl_conv_args args = good.args;                                                            \
        change;                                                                                    \
        assert_fails(mcl_conv_enqueue(plan, &args), status, words);                                \
    } while (0)

static void bad_arguments_are_named(void **state) {
    mcl_runtime *rt = *state;
    mcl_conv_plan *plan = new_plan(rt);
    const conv_problem good = small_layer(rt, plan, MCL_F32),
                       foreign = small_layer(rt, new_plan(rt), MCL_F32);
    REFUSES(args.weights = NULL, CL_INVALID_VALUE, "needs weights");
    REFUSES(args.weights = foreign.args.weights, CL_INVALID_VALUE, "another plan");
    REFUSES(args.height = 0, CL_INVALID_VALUE, "needs a height");
    REFUSES(args.dilation_x = 6, CL_INVALID_VALUE,
            "spans 13 pixels, but the padded width is only 11");
    REFUSES(args.pad_left = SIZE_MAX, MCL_ERROR_TOO_LARGE, "width");
    REFUSES(args.batch = SIZE_MAX, MCL_ERROR_TOO_LARGE, "the input reaches past");
    REFUSES(args.input.pixel_stride = 7, CL_INVALID_VALUE, "a pixel has 8 channels");
    REFUSES(args.input.buffer = NULL, CL_INVALID_MEM_OBJECT, "the input has no buffer");
    REFUSES(args.output.offset = 1, CL_INVALID_BUFFER_SIZE, "the output needs 4036 bytes");
    REFUSES(args.input.buffer = new_buffer(rt, 9999, CL_MEM_WRITE_ONLY), CL_INVALID_MEM_OBJECT,
            "write-only");
    REFUSES(args.output.buffer = new_buffer(rt, 9999, CL_MEM_READ_ONLY), CL_INVALID_MEM_OBJECT,
            "read-only");
    REFUSES(args.residual = args.output =
                (mcl_conv_tensor){.buffer = new_buffer(rt, 9999, CL_MEM_WRITE_ONLY)},
            CL_INVALID_MEM_OBJECT, "write-only");
    REFUSES(args.input.buffer = args.output.buffer, CL_MEM_COPY_OVERLAP, "overlaps the input");
    REFUSES((args.output.buffer = args.residual.buffer = new_buffer(rt, 9999, 0),
             args.residual.offset = 4),
            CL_MEM_COPY_OVERLAP, "overlaps the residual");
    REFUSES(args.residual_last = true, CL_INVALID_MEM_OBJECT, "the residual has no buffer");
    REFUSES(args.activation = (mcl_activation)99, CL_INVALID_VALUE, "not an mcl_activation");
    REFUSES(args.activation = MCL_CLAMP, CL_INVALID_VALUE, "clamp_min");
    REFUSES(args.activation = MCL_HARD_SIGMOID, CL_INVALID_VALUE, "needs a slope");
    REFUSES(args.activation = MCL_PRELU, CL_INVALID_VALUE, "slopes");
    REFUSES(args.clamp_max = 6, CL_INVALID_VALUE, "identity takes no clamp_min");
    REFUSES(args.slope = 1, CL_INVALID_VALUE, "takes no slope");
    REFUSES(args.overflow = args.input.buffer, CL_INVALID_VALUE, "f16");
}

static void only_a_run_needs_the_buffers(void **state) {
    mcl_conv_plan *plan = new_plan(*state);
    mcl_conv_args args = small_layer(*state, plan, MCL_F16).args;
    args.overflow_mark = 3;
    assert_fails(mcl_conv_enqueue(plan, &args), CL_INVALID_MEM_OBJECT, "mark has no buffer");
    args.input.buffer = args.output.buffer = NULL;
    args.residual = (mcl_conv_tensor){.offset = 4, .pixel_stride = 32};
    args.residual_last = true;
    assert_ok(mcl_conv_choose(plan, &args, &(mcl_conv_choice){0}));
    assert_ok(mcl_conv_compile(plan, &args));
    assert_ok(
        mcl_conv_tune(plan, &args, &(mcl_tune_desc){.seconds = 1e-9, .no_store = true}, NULL));
}

static void bad_weights_are_named(void **state) {
    mcl_conv_plan *plan = new_plan(*state);
    mcl_conv_weights *weights;
    const float values[6] = {1, 1, 70000};
    const mcl_conv_weights_desc good = {.in_channels = 3,
                                        .out_channels = 2,
                                        .kernel_height = 1,
                                        .kernel_width = 1,
                                        .values = values};
#define REFUSES_WEIGHTS(change, status, words)                                                     \
    do {                                                                                           \
        mcl_conv_weights_desc desc = good;                                                         \
        change;                                                                                    \
        assert_fails(mcl_conv_weights_create(plan, &desc, &weights), status, words);               \
    } while (0)
    REFUSES_WEIGHTS(desc.type = MCL_I8, CL_INVALID_VALUE, "f32 or f16");
    REFUSES_WEIGHTS(desc.half_sums = true, CL_INVALID_VALUE, "half_sums needs");
    REFUSES_WEIGHTS(desc.kernel_width = 0, CL_INVALID_VALUE, "kernel_width");
    REFUSES_WEIGHTS(desc.groups = 2, CL_INVALID_VALUE, "do not divide");
    REFUSES_WEIGHTS(desc.values = NULL, CL_INVALID_VALUE, "no values");
    REFUSES_WEIGHTS(desc.kernel_height = SIZE_MAX, MCL_ERROR_TOO_LARGE, "limit");
    REFUSES_WEIGHTS(desc.type = MCL_F16, CL_INVALID_VALUE, "70000 is past the range of fp16");
}

static void the_output_may_be_other_channels_of_the_input(void **state) {
    mcl_runtime *rt = *state;
    mcl_conv_plan *plan = new_plan(rt);
    conv_problem p = {
        .weights = {.in_channels = 8, .out_channels = 16, .kernel_height = 1, .kernel_width = 1},
        .args = {.height = 7,
                 .width = 9,
                 .input = {.offset = 16, .pixel_stride = 24},
                 .output.pixel_stride = 24}};
    assert_ok(conv_problem_fill(rt, plan, 5, &p));
    mcl_conv_args shared = p.args;
    shared.output.buffer = shared.input.buffer;
    assert_ok(mcl_conv_enqueue(plan, &shared));
    assert_ok(clEnqueueCopyBufferRect(rt->queue, shared.output.buffer, p.args.output.buffer,
                                      (size_t[3]){0}, (size_t[3]){0}, (size_t[]){64, 63, 1}, 96, 0,
                                      96, 0, 0, NULL, NULL));
    assert_ok(conv_problem_check(rt, &p, SIZE_MAX));
    shared.output.offset = 1;
    assert_fails(mcl_conv_enqueue(plan, &shared), CL_MEM_COPY_OVERLAP, "overlaps the input");
}

static void a_recording_runs_only_when_replayed_and_outlives_its_plan(void **state) {
    mcl_runtime *rt = *state;
    mcl_conv_plan *plan = new_plan(rt);
    conv_problem p = small_layer(rt, plan, MCL_F32);
    mcl_recorded_launch *launch;
    assert_ok(mcl_conv_compile(plan, &p.args));
    const mcl_runtime_totals built = mcl_runtime_get_totals(rt);
    assert_ok(mcl_conv_record(plan, rt, &p.args, &launch));
    assert_true(mcl_runtime_get_totals(rt).compile_ms == built.compile_ms);
    assert_int_equal(conv_problem_check(rt, &p, SIZE_MAX), MCL_ERROR_WRONG_RESULT);
    p.args.event = &(cl_event){0};
    assert_fails(mcl_conv_record(plan, rt, &p.args, &(mcl_recorded_launch *){0}), CL_INVALID_VALUE,
                 "each replay");
    mcl_conv_plan_destroy(plan);
    assert_ok(mcl_recorded_launch_replay(launch, NULL));
    assert_ok(conv_problem_check(rt, &p, SIZE_MAX));
}

static void a_call_waits_for_its_list_and_gives_an_event(void **state) {
    mcl_runtime *rt = *state;
    mcl_conv_plan *plan = new_plan(rt);
    conv_problem p = small_layer(rt, plan, MCL_F32);
    cl_event gate = clCreateUserEvent(rt->context, NULL), done;
    assert_ok(mcl_scope_own_event(rt->scope, gate));
    p.args.wait_list = &gate, p.args.wait_count = 1, p.args.event = &done;
    assert_ok(mcl_conv_enqueue(plan, &p.args));
    assert_ok(mcl_scope_own_event(rt->scope, done));
    assert_true(mcl_event_status(done) > CL_COMPLETE);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(clWaitForEvents(1, &done));
    assert_ok(conv_problem_check(rt, &p, SIZE_MAX));
}

static void an_overflow_leaves_its_mark(void **state) {
    mcl_runtime *rt = *state;
    mcl_conv_plan *plan = new_plan(rt);
    conv_problem p = small_layer(rt, plan, MCL_F16);
    cl_uint mark = 9;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = sizeof mark, .data = &mark},
                                &p.args.overflow));
    p.args.overflow_mark = 4;
    for (int large = 0; large < 2; large++) {
        const cl_half value = cl_half_from_float(large ? 60000 : 1000, CL_HALF_RTE);
        assert_ok(clEnqueueFillBuffer(rt->queue, p.args.input.buffer, &value, 2, 0, 2 * 8 * 63, 0,
                                      NULL, NULL));
        assert_ok(mcl_conv_enqueue(plan, &p.args));
        assert_ok(clEnqueueReadBuffer(rt->queue, p.args.overflow, CL_TRUE, 0, sizeof mark, &mark, 0,
                                      NULL, NULL));
        assert_int_equal(mark, large ? 4 : 9);
    }
}

typedef struct intruder {
    mcl_conv_plan *plan;
    const mcl_conv_args *args;
    cl_int status;
} intruder;

static void *intrude(void *user) {
    intruder *other = user;
    other->status = mcl_conv_enqueue(other->plan, other->args);
    return NULL;
}

static cl_int send_a_second_thread(double fraction, void *user) {
    pthread_t thread;
    (void)fraction;
    assert_int_equal(pthread_create(&thread, NULL, intrude, user), 0);
    return pthread_join(thread, NULL);
}

static void a_winner_is_stored_and_a_second_thread_is_refused(void **state) {
    mcl_runtime *rt = *state;
    const mcl_conv_desc desc = {.tuning_path =
                                    test_path(rt->scope, test_folder(rt->scope), "tuning.txt")};
    mcl_conv_plan *plan;
    mcl_tune_report report;
    assert_ok(mcl_conv_plan_create(rt, &desc, &plan));
    conv_problem p = small_layer(rt, plan, MCL_F32);
    intruder other = {plan, &p.args, CL_SUCCESS};
    const mcl_tune_desc options = {
        .seconds = 1, .progress = send_a_second_thread, .progress_user = &other};
    assert_false(p.choice.tuned);
    assert_ok(mcl_conv_tune(plan, &p.args, &options, &report));
    assert_int_equal(other.status, CL_INVALID_OPERATION);
    assert_true(report.tried > 0 && report.wrong == 0);

    assert_ok(mcl_conv_plan_create(rt, &desc, &plan));
    p = small_layer(rt, plan, MCL_F32);
    assert_true(p.choice.tuned && !mcl_conv_plan_warning(plan));
    assert_ok(mcl_conv_enqueue(plan, &p.args));
    assert_ok(conv_problem_check(rt, &p, SIZE_MAX));

    const mcl_tuning_entry bad = {
        .name = "conv", .workload = "other", .parameters = "direct colour=7"};
    assert_ok(mcl_tuning_store(&rt->device, desc.tuning_path, &bad, NULL));
    assert_ok(mcl_conv_plan_create(rt, &desc, &plan));
    assert_true(small_layer(rt, plan, MCL_F32).choice.tuned);
    assert_non_null(strstr(mcl_conv_plan_warning(plan), "colour=7"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(bad_arguments_are_named),
        device_test(only_a_run_needs_the_buffers),
        device_test(bad_weights_are_named),
        device_test(the_output_may_be_other_channels_of_the_input),
        device_test(a_recording_runs_only_when_replayed_and_outlives_its_plan),
        device_test(a_call_waits_for_its_list_and_gives_an_event),
        device_test(an_overflow_leaves_its_mark),
        device_test(a_winner_is_stored_and_a_second_thread_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
