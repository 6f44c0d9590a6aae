/* Plans, buffers, events and overflow, through net's C interface. */
#include "test_support.h"

#include "tiny_model.h"

#include <malicl/frame.h>
#include <math.h>

#define assert_right(...)                                                                          \
    do {                                                                                           \
        if (test_kernels_execute())                                                                \
            assert_ok(tiny_check(__VA_ARGS__));                                                    \
    } while (0)

static mcl_net *load(mcl_runtime *rt, const char *text, mcl_net_precision precision) {
    mcl_net *net;
    assert_ok(tiny_model_load(rt, text, precision, &net));
    return net;
}

/* With its own input filled for seed 1. */
static mcl_net_plan *ready_plan(mcl_runtime *rt, mcl_net *net, size_t height, size_t width) {
    mcl_net_plan *plan;
    assert_ok(tiny_plan(net, height, width, false, &plan));
    assert_ok(tiny_fill(rt, mcl_net_plan_info_of(plan)->inputs[0].buffer, 1));
    return plan;
}

static cl_mem new_buffer(mcl_runtime *rt, size_t size, cl_mem_flags access) {
    cl_mem mem;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size, .access = access}, &mem));
    return mem;
}

static void plans_of_several_sizes_share_a_net(void **state) {
    mcl_runtime *rt = *state;
    for (mcl_net_precision precision = MCL_NET_F32; precision <= MCL_NET_F16; precision++) {
        mcl_net *net = load(rt, TINY_NET, precision);
        mcl_net_plan *plans[] = {ready_plan(rt, net, 7, 9), ready_plan(rt, net, 1, 1),
                                 ready_plan(rt, net, 13, 5)};
        for (size_t i = 0; i < MCL_COUNT(plans); i++)
            assert_ok(mcl_net_enqueue(plans[i], NULL));
        for (size_t i = 0; i < MCL_COUNT(plans); i++) {
            assert_ok(mcl_net_wait(plans[i]));
            assert_right(rt, plans[i], NULL, 1);
        }
    }
}

static void an_output_names_its_last_operator(void **state) {
    const char *text = "input x 2 3\n Softmax x > a\n Flatten a > b\n Identity b > c\n"
                       "Identity x > d\n output c\n output d";
    const mcl_net_port *outputs = mcl_net_info_of(load(*state, text, MCL_NET_F32))->outputs;
    assert_string_equal(outputs[0].last_operator, "Softmax");
    assert_string_equal(outputs[1].last_operator, "");
}

#define REFUSES_PLAN(status, words, ...)                                                           \
    do {                                                                                           \
        const mcl_net_input inputs[] = {__VA_ARGS__};                                              \
        const mcl_net_plan_desc desc = {inputs, MCL_COUNT(inputs)};                                \
        assert_fails(mcl_net_plan_create(net, &desc, &plan), status, words);                       \
        assert_null(plan);                                                                         \
    } while (0)

static void bad_descriptions_are_named(void **state) {
    mcl_runtime *rt = *state;
    mcl_net *net = load(rt, TINY_NET, MCL_NET_F32), *none;
    mcl_net_plan *plan;
    assert_fails(mcl_net_load(rt, NULL, &none), CL_INVALID_VALUE, "either a path, or data");
    assert_fails(mcl_net_load(rt, &(mcl_net_desc){"a", .folder = "b"}, &none), CL_INVALID_VALUE,
                 "either a path, or data");
    assert_fails(tiny_model_load(rt, TINY_NET, 9, &none), CL_INVALID_VALUE, "mcl_net_precision");
    assert_fails(mcl_net_plan_create(net, NULL, &plan), CL_INVALID_VALUE, "\"x\": it has open");
    REFUSES_PLAN(CL_INVALID_VALUE, "no input \"y\"", {"y", .rank = 0});
    REFUSES_PLAN(CL_INVALID_VALUE, "only 1 input", {.rank = 0}, {.rank = 0});
    REFUSES_PLAN(CL_INVALID_VALUE, "given twice", {.rank = 0}, {"x", .rank = 0});
    REFUSES_PLAN(CL_INVALID_VALUE, "does not fit", {.rank = 4, .shape = {1, 4, 5, 5}});
    REFUSES_PLAN(CL_INVALID_VALUE, "rank cannot be 7", {.rank = 7});
    REFUSES_PLAN(MCL_ERROR_BAD_DATA, "smaller than its window", {.rank = 4, .shape = {1, 3, 0, 5}});
    REFUSES_PLAN(MCL_ERROR_TOO_LARGE, "limit", {.rank = 4, .shape = {1, 3, SIZE_MAX, 5}});
    REFUSES_PLAN(MCL_ERROR_TOO_LARGE, "live tensors", {.rank = 4, .shape = {1, 3, 20000, 20000}});
    net = load(rt, "input x 1 5 6 7\n Relu x > y\n output y", MCL_NET_F32);
    REFUSES_PLAN(CL_INVALID_VALUE, "up to 4 channels", {.pixels = true});
}

static void callers_buffers_keep_frames_apart(void **state) {
    mcl_runtime *rt = *state;
    mcl_net_plan *plan = ready_plan(rt, load(rt, TINY_NET, MCL_NET_F32), 7, 9);
    const mcl_net_plan_info *info = mcl_net_plan_info_of(plan);
    cl_mem inputs[3], outputs[3][2];
    for (unsigned i = 0; i < 3; i++) {
        inputs[i] = new_buffer(rt, info->inputs[0].size, CL_MEM_READ_ONLY);
        outputs[i][0] = new_buffer(rt, info->outputs[0].size, CL_MEM_WRITE_ONLY);
        outputs[i][1] = new_buffer(rt, info->outputs[1].size, 0);
        assert_ok(tiny_fill(rt, inputs[i], 2 + i));
    }
    for (unsigned i = 0; i < 3; i++)
        assert_ok(mcl_net_enqueue(plan, &(mcl_net_args){.inputs = &inputs[i], outputs[i]}));
    assert_ok(mcl_net_enqueue(plan, &(mcl_net_args){.outputs = (cl_mem[2]){NULL}}));
    assert_ok(mcl_net_wait(plan));
    for (unsigned i = 0; i < 3; i++)
        assert_right(rt, plan, outputs[i], 2 + i);
    assert_right(rt, plan, NULL, 1);
}

static void bad_buffers_are_named(void **state) {
    mcl_runtime *rt = *state;
    mcl_net_plan *plan = ready_plan(rt, load(rt, TINY_NET, MCL_NET_F32), 7, 9);
    cl_mem small = new_buffer(rt, 8, 0), large = new_buffer(rt, 9999, 0);
    cl_mem blind = new_buffer(rt, 9999, CL_MEM_WRITE_ONLY);
    cl_mem fixed = new_buffer(rt, 9999, CL_MEM_READ_ONLY);
    mcl_mapping mapping;
#define RUN(...) mcl_net_enqueue(plan, &(mcl_net_args){__VA_ARGS__})
    assert_fails(RUN(.inputs = &small), CL_INVALID_BUFFER_SIZE, "x needs 1512 bytes");
    assert_fails(RUN(.inputs = &blind), CL_INVALID_MEM_OBJECT, "write-only");
    assert_fails(RUN(.outputs = (cl_mem[]){NULL, fixed}), CL_INVALID_MEM_OBJECT, "read-only");
    assert_fails(RUN(.outputs = (cl_mem[]){large, large}), CL_MEM_COPY_OVERLAP, "overlaps");
    assert_fails(RUN(.inputs = &large, (cl_mem[]){NULL, large}), CL_MEM_COPY_OVERLAP, "overlaps");
    assert_fails(mcl_net_map_output(plan, rt, 2, &mapping), CL_INVALID_VALUE, "no output 2");
    assert_fails(mcl_net_map_output(plan, rt, 0, &mapping), CL_INVALID_OPERATION, "no run has");
    assert_ok(RUN(.outputs = (cl_mem[]){NULL, large}));
    assert_fails(mcl_net_map_output(plan, rt, 1, &mapping), CL_INVALID_OPERATION, "no run has");
    assert_ok(mcl_net_map_output(plan, rt, 0, &mapping));
    assert_fails(mcl_net_enqueue(plan, NULL), CL_INVALID_OPERATION, "map");
    assert_ok(mcl_unmap(rt, &mapping));
    assert_ok(mcl_net_enqueue(plan, NULL));
    assert_right(rt, plan, NULL, 1);
}

/* The two pictures of the batch are the halves of one RGB frame. */
static void frame_writes_an_input_of_pixels(void **state) {
    mcl_runtime *rt = *state;
    uint8_t levels[2][7 * 9][3];
    for (size_t i = 0; i < sizeof levels; i++)
        levels[i / 189][i % 63][i / 63 % 3] = (uint8_t)lroundf(255 * tiny_input(i, 4));
    mcl_frame_desc picture = {.format = MCL_FRAME_RGB, .width = 9, .height = 14};
    mcl_frame *frame;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = sizeof levels, .data = levels},
                                &picture.planes[0].memory));
    assert_ok(mcl_frame_create(rt, &picture, &frame));
    for (mcl_net_precision precision = MCL_NET_F32; precision <= MCL_NET_F16; precision++) {
        mcl_net_plan *plan;
        mcl_frame_plan *writer;
        assert_ok(tiny_plan(load(rt, TINY_NET, precision), 7, 9, true, &plan));
        const mcl_net_tensor *input = mcl_net_plan_info_of(plan)->inputs;
        const mcl_frame_plan_desc desc = {MCL_FRAME_RGB, .output = MCL_FRAME_TO_RGBA,
                                          .type = input->type, .layout = MCL_FRAME_NHWC};
        const mcl_frame_crop crops[] = {{.width = 9, .height = 7},
                                        {.y = 7, .width = 9, .height = 7}};
        const mcl_frame_args args = {frame,        crops,         2,
                                     input->width, input->height, .dst = input->buffer};
        assert_int_equal(input->type, precision == MCL_NET_F32 ? MCL_F32 : MCL_F16);
        assert_ok(mcl_frame_plan_create(rt, &desc, &writer));
        assert_ok(mcl_frame_enqueue(writer, &args));
        assert_ok(mcl_net_enqueue(plan, NULL));
        assert_ok(mcl_net_wait(plan));
        assert_right(rt, plan, NULL, 4);
    }
}

static void a_run_waits_for_its_list_on_either_kind_of_queue(void **state) {
    for (int out_of_order = 0; out_of_order < 2; out_of_order++) {
        const mcl_runtime *own = *state;
        cl_command_queue_properties offered;
        assert_ok(clGetDeviceInfo(own->device.id, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered,
                                  &offered, NULL));
        mcl_runtime *rt = test_second_queue(own, out_of_order ? offered & TEST_OUT_OF_ORDER : 0);
        mcl_net_plan *plan = ready_plan(rt, load(rt, TINY_NET, MCL_NET_F32), 7, 9);
        cl_event gate = test_gate(rt), done;
        assert_ok(clFinish(rt->queue));
        assert_ok(RUN(.wait_list = &gate, .wait_count = 1));
        assert_ok(RUN(.event = &done)); /* this one shares the memory, and so has to follow */
        assert_ok(mcl_scope_own_event(rt->scope, done));
        assert_true(mcl_event_status(done) > CL_COMPLETE);
        assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
        assert_ok(clWaitForEvents(1, &done));
        assert_right(rt, plan, NULL, 1);
    }
}

static void a_cancelled_run_does_not_pass_for_an_answer(void **state) {
    mcl_runtime *rt = *state;
    mcl_net_plan *plan = ready_plan(rt, load(rt, TINY_NET, MCL_NET_F32), 7, 9);
    cl_event gate = test_gate(rt);
    mcl_mapping mapping;
    assert_ok(RUN(.wait_list = &gate, .wait_count = 1));
    assert_ok(clSetUserEventStatus(gate, -1));
    assert_fails(mcl_net_map_output(plan, rt, 0, &mapping), -14, "gave no outputs");
    assert_fails(RUN(.wait_list = &gate, .wait_count = 1), -14, "failed");
    assert_ok(mcl_net_enqueue(plan, NULL));
    assert_ok(mcl_net_wait(plan));
    assert_right(rt, plan, NULL, 1);
}

static void enqueued_work_outlives_its_plan_and_its_net(void **state) {
    mcl_runtime *rt = *state;
    const mcl_net_plan *sizes = ready_plan(rt, load(rt, TINY_NET, MCL_NET_F32), 7, 9);
    for (int plan_first = 0; plan_first < 2; plan_first++) {
        mcl_net *net = load(rt, TINY_NET, MCL_NET_F16);
        mcl_net_plan *plan = ready_plan(rt, net, 7, 9);
        cl_event gate = test_gate(rt);
        const cl_mem outputs[] = {new_buffer(rt, 9999, 0), new_buffer(rt, 9999, 0)};
        assert_ok(RUN(.outputs = outputs, .wait_list = &gate, .wait_count = 1));
        mcl_net_plan_destroy(plan_first ? plan : NULL);
        mcl_net_destroy(net);
        assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
        assert_right(rt, sizes, outputs, 1);
    }
    mcl_net_destroy(NULL);
}

/* Each model has an input of 12 numbers, and overflows at `node` if they are all `level`. */
static void an_overflow_is_named_and_spoils_its_own_run(void **state) {
    static const struct {
        const char *nodes, *node;
        float level;
    } cases[] = {
        {"weights w 900 5 3 1 1\n Conv x w > big\n Softmax big > y", "\"big\"", 900},
        {"Relu x > a\n Mul a a > big\n GlobalMaxPool big > b\n Sigmoid b > y", "\"big\"", 300},
        {"ReduceSumSquare x > big\n Sigmoid big > y", "\"big\"", 100},
        {"MatMul x x > big\n Sigmoid big > y", "\"big\"", 200},
        {"MaxPool x > big kernel_shape=1,2\n Sigmoid big > y", "\"big\"", 1e5F},
        {"weights w 1e-4 5 3 1 1\n Conv x w > y", "\"y\"", 1e5F}, /* the input does not fit */
    };
    mcl_runtime *rt = *state;
    for (size_t i = 0; i < MCL_COUNT(cases) && test_kernels_execute(); i++) {
        char text[256];
        mcl_net_plan *plan;
        snprintf(text, sizeof text, "input x 1 3 2 2\n %s\n output y", cases[i].nodes);
        assert_ok(mcl_net_plan_create(load(rt, text, MCL_NET_F16), NULL, &plan));
        const mcl_net_plan_info *info = mcl_net_plan_info_of(plan);
        float first[2];
        for (int run = 0; run < 2; run++) {
            const float level = run ? 1 : cases[i].level;
            assert_ok(clEnqueueFillBuffer(rt->queue, info->inputs[0].buffer, &level, 4, 0, 48, 0,
                                          NULL, NULL));
            assert_ok(mcl_net_enqueue(plan, NULL));
            assert_ok(clEnqueueReadBuffer(rt->queue, info->outputs[0].buffer, CL_TRUE, 0, 4,
                                          &first[run], 0, NULL, NULL));
        }
        assert_that(isnan(first[0]) && isfinite(first[1]), "case %zu: %g, %g", i, first[0],
                    first[1]);
        assert_fails(mcl_net_wait(plan), MCL_ERROR_WRONG_RESULT, cases[i].node);
        assert_ok(mcl_net_wait(plan));
    }
    assert_fails(
        tiny_model_load(rt, "input x 1 3 2 2\n weights w 1e6 5 3 1 1\n Conv x w > y\n output y",
                        MCL_NET_F16, &(mcl_net *){0}),
        CL_INVALID_VALUE, "Conv \"y\": a weight of -500000 is past the range of fp16");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(plans_of_several_sizes_share_a_net),
        device_test(an_output_names_its_last_operator),
        device_test(bad_descriptions_are_named),
        device_test(callers_buffers_keep_frames_apart),
        device_test(bad_buffers_are_named),
        device_test(frame_writes_an_input_of_pixels),
        device_test(a_run_waits_for_its_list_on_either_kind_of_queue),
        device_test(a_cancelled_run_does_not_pass_for_an_answer),
        device_test(enqueued_work_outlives_its_plan_and_its_net),
        device_test(an_overflow_is_named_and_spoils_its_own_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
