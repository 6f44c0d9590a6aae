/* The routine's interface: limits, the choice of memory, arguments and events. */
#include "harness.h"
#include "test_support.h"

static mcl_resize_desc sized(size_t width, size_t height, size_t new_width, size_t new_height) {
    return (mcl_resize_desc){.src_width = width,
                             .src_height = height,
                             .dst_width = new_width,
                             .dst_height = new_height,
                             .channels = 4,
                             .memory = MCL_RESIZE_BUFFERS};
}

static cl_mem buffer(mcl_runtime *rt, size_t size, cl_mem_flags access) {
    cl_mem mem;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size, .access = access}, &mem));
    return mem;
}

static void filter_names_go_both_ways(void **state) {
    (void)state;
    mcl_resize_filter filter;
    for (int i = 0; i <= MCL_RESIZE_SAMPLER; i++) {
        assert_ok(mcl_resize_filter_parse(mcl_resize_filter_name((mcl_resize_filter)i), &filter));
        assert_int_equal(filter, i);
    }
    assert_null(mcl_resize_filter_name(MCL_RESIZE_SAMPLER + 1));
    assert_fails(mcl_resize_filter_parse("cubic", &filter), MCL_ERROR_BAD_DATA, "bicubic");
}

static void each_device_gets_its_row(void **state) {
    (void)state;
    static const char *const rows[][2] = {{"Mali-T860", "midgard"},
                                          {"Mali-G52 r1p0", "bifrost"},
                                          {"Mali-LODX r0p0", "valhall"},
                                          {"Mali-G925", "valhall"},
                                          {"NVIDIA H100", "discrete"}};
    for (size_t i = 0; i < MCL_COUNT(rows); i++) {
        const mcl_device_info device = {.type = CL_DEVICE_TYPE_GPU,
                                        .mali = mcl_mali_identify(rows[i][0])};
        assert_string_equal(mcl_resize_tuning_for(&device)->name, rows[i][1]);
    }
}

static void impossible_plans_are_refused(void **state) {
    mcl_runtime *rt = *state;
    mcl_resize_plan *plan;
    mcl_resize_desc desc = sized(4, 4, 0, 4);
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), CL_INVALID_VALUE, "0x4 is empty");
    assert_null(plan);
    desc = sized(SIZE_MAX, 4, 4, 4);
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_TOO_LARGE, "a side");
    desc = sized(4, 4, 1000000, 1000000);
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_TOO_LARGE, "device's limit");
    desc = sized(1, 100000, 100000, 1);
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_TOO_LARGE, "height first");
    desc.channels = 3;
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), CL_INVALID_VALUE, "1 or 4 channels");
    desc = sized(4, 4, 2, 2);
    desc.filter = (mcl_resize_filter)-1;
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), CL_INVALID_VALUE, "not a filter");
    mcl_resize_plan_destroy(NULL);
}

static void buffers_serve_where_images_cannot(void **state) {
    mcl_runtime *rt = *state;
    mcl_resize_plan *plan;
    mcl_resize_desc desc = sized(rt->device.max_image_width + 1, 3, 301, 2);
    desc.filter = MCL_RESIZE_SAMPLER;
    desc.memory = MCL_RESIZE_IMAGES;
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_TOO_LARGE, "use buffers");
    desc.memory = MCL_RESIZE_BEST_MEMORY;
    assert_ok(harness_check(rt, &desc, NULL));

    desc.src_width = 500;
    rt->device.images = false;
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));
    assert_int_equal(mcl_resize_plan_memory(plan), MCL_RESIZE_BUFFERS);
    desc.memory = MCL_RESIZE_IMAGES;
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_UNSUPPORTED, "images");
}

/* With weights of a few units each, rounding them one by one would lose 5% of the brightness. */
static void a_million_pixels_become_one(void **state) {
    mcl_resize_desc desc = sized(1000000, 1, 1, 1);
    desc.filter = MCL_RESIZE_BOX;
    assert_ok(harness_check(*state, &desc, NULL));
    desc.src_width = 1;
    desc.src_height = 1000000;
    assert_ok(harness_check(*state, &desc, NULL));
}

static void wrong_buffers_are_named(void **state) {
    mcl_runtime *rt = *state;
    const mcl_resize_desc desc = sized(4, 4, 2, 2);
    mcl_resize_plan *plan;
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));
    cl_mem src = buffer(rt, 64, CL_MEM_READ_ONLY), dst = buffer(rt, 64, 0);
    const struct {
        mcl_resize_args args;
        cl_int status;
        const char *words;
    } rows[] = {
        {{.dst = dst}, CL_INVALID_MEM_OBJECT, "src must be a buffer"},
        {{.src = dst, .dst = src}, CL_INVALID_MEM_OBJECT, "dst is read-only"},
        {{.src = dst, .dst = dst}, CL_MEM_COPY_OVERLAP, "in place"},
        {{.src = src, .dst = dst, .src_offset = 4}, CL_INVALID_BUFFER_SIZE, "needs 68"},
        {{.src = src, .dst = dst, .dst_row_pitch = SIZE_MAX - 3},
         CL_INVALID_BUFFER_SIZE,
         "dst has 64"},
        {{.src = src, .dst = dst, .src_row_pitch = 12}, CL_INVALID_VALUE, "less than a row of 16"},
        {{.src = src, .dst = dst, .dst_row_pitch = 9}, CL_INVALID_VALUE, "multiples of 4"},
    };
    for (size_t i = 0; i < MCL_COUNT(rows); i++)
        assert_fails(mcl_resize_enqueue(plan, &rows[i].args), rows[i].status, rows[i].words);
}

static void wrong_images_are_named(void **state) {
    mcl_runtime *rt = *state;
    mcl_resize_desc desc = sized(4, 4, 2, 2);
    desc.filter = MCL_RESIZE_SAMPLER;
    desc.memory = MCL_RESIZE_IMAGES;
    mcl_resize_plan *plan;
    mcl_resize_args args = {0};
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));
    assert_ok(mcl_image_create(rt, &(mcl_image_desc){.width = 4, .height = 4}, &args.src));
    args.dst = buffer(rt, 16, 0);
    assert_fails(mcl_resize_enqueue(plan, &args), CL_INVALID_MEM_OBJECT, "dst must be a 2D image");
    args.dst = args.src;
    assert_fails(mcl_resize_enqueue(plan, &args), CL_INVALID_IMAGE_SIZE, "the plan is for 2x2");
    const mcl_image_desc floats = {.width = 2, .height = 2, .format = {CL_RGBA, CL_FLOAT}};
    assert_ok(mcl_image_create(rt, &floats, &args.dst));
    assert_fails(mcl_resize_enqueue(plan, &args), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "UNORM");
    args.src_row_pitch = 16;
    assert_fails(mcl_resize_enqueue(plan, &args), CL_INVALID_VALUE, "no offset or pitch");
}

/* Each frame waits for its own fill, and all of them share the plan's scratch picture. */
static void events_order_frames_on_an_out_of_order_queue(void **state) {
    mcl_runtime *parent = *state, *rt;
    cl_int status;
    cl_command_queue queue = clCreateCommandQueue(parent->context, parent->device.id,
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status);
    if (status != CL_SUCCESS)
        skip();
    assert_ok(mcl_scope_own_queue(parent->scope, queue));
    assert_ok(mcl_runtime_create(&(mcl_runtime_desc){.queue = queue}, &rt));
    const mcl_resize_desc desc = sized(600, 400, 5, 3);
    mcl_resize_plan *plan;
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));

    cl_event filled[6], scaled[6];
    cl_mem targets[6];
    for (cl_uint i = 0; i < 6; i++) {
        const cl_uint colour = 0xff000000U + 0x102030U * i;
        const mcl_resize_args args = {.src = buffer(rt, 600 * 400 * 4, 0),
                                      .dst = targets[i] = buffer(rt, 5 * 3 * 4, 0),
                                      .wait_list = &filled[i],
                                      .wait_count = 1,
                                      .event = &scaled[i]};
        assert_ok(clEnqueueFillBuffer(queue, args.src, &colour, 4, 0, 600 * 400 * 4, 0, NULL,
                                      &filled[i]));
        assert_ok(mcl_resize_enqueue(plan, &args));
        assert_ok(mcl_scope_own_event(rt->scope, filled[i]));
        assert_ok(mcl_scope_own_event(rt->scope, scaled[i]));
    }
    for (cl_uint i = 0; i < 6; i++) {
        cl_uint pixels[15];
        assert_ok(clEnqueueReadBuffer(queue, targets[i], CL_TRUE, 0, sizeof pixels, pixels, 1,
                                      &scaled[i], NULL));
        for (size_t k = 0; k < MCL_COUNT(pixels); k++)
            assert_int_equal(pixels[k], 0xff000000U + 0x102030U * i);
    }
    mcl_runtime_destroy(rt);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filter_names_go_both_ways),
        cmocka_unit_test(each_device_gets_its_row),
        device_test(impossible_plans_are_refused),
        device_test(buffers_serve_where_images_cannot),
        device_test(a_million_pixels_become_one),
        device_test(wrong_buffers_are_named),
        device_test(wrong_images_are_named),
        device_test(events_order_frames_on_an_out_of_order_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
