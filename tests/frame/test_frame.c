/* The routine on the device at hand: its results, its geometry and its events. */
#include "harness.h"

#include <math.h>

static const mcl_frame_plan_desc tensor = {.pad = {114, 114, 114}, IMAGENET};

static void random_work_matches_the_reference(void **state) {
    mcl_frame_plan *plan = plan_for(*state, &tensor);
    check_at_random(*state, plan, &tensor, false, 60);
    check_unscaled(*state, plan, &tensor, 30);
}

/* A float could not hold such positions to a fraction of a pixel. */
static void the_far_side_of_the_widest_frame_is_exact(void **state) {
    uint64_t seed = 1;
    const mcl_frame_desc wide = {.width = MCL_FRAME_MAX_SIDE, .height = 9};
    const noise_frame src = make_noise(*state, wide, TIGHT, &seed);
    const mcl_frame_args args = {.width = MCL_FRAME_MAX_SIDE - 1001, .height = 1};
    check_batch(*state, plan_for(*state, &tensor), &tensor, &src, args, &seed);
}

static void a_batch_may_take_several_launches(void **state) {
    static mcl_frame_crop crops[MCL_FRAME_CROPS_PER_LAUNCH + 3];
    uint64_t seed = 2;
    for (size_t i = 0; i < MCL_COUNT(crops); i++)
        crops[i] =
            (mcl_frame_crop){(int)i % 90, (int)i % 31, 1 + i % 11, 1 + i % 7, .mirror = i % 2};
    const noise_frame src =
        make_noise(*state, (mcl_frame_desc){.width = 101, .height = 37}, DECODED, &seed);
    const mcl_frame_args args = {
        .crops = crops, .crop_count = MCL_COUNT(crops), .width = 5, .height = 3};
    check_batch(*state, plan_for(*state, &tensor), &tensor, &src, args, &seed);
}

static void assert_box(mcl_frame_box box, double left, double top, double right, double bottom) {
    assert_that(fabs(box.left - left) + fabs(box.top - top) + fabs(box.right - right) +
                        fabs(box.bottom - bottom) <
                    1e-9,
                "the box is from (%g, %g) to (%g, %g)", box.left, box.top, box.right, box.bottom);
}

static mcl_frame_placement place(size_t width, size_t height, mcl_frame_crop crop, size_t side) {
    mcl_frame_placement placement;
    assert_ok(mcl_frame_place(width, height, &crop, side, side, &placement));
    return placement;
}

/* The numbers are those of Ultralytics' letterbox and of torchvision's Resize and CenterCrop. */
static void fits_round_as_the_networks_were_trained(void **state) {
    const mcl_frame_crop letterbox = {.fit = MCL_FRAME_LETTERBOX};
    const mcl_frame_crop centre = {.fit = MCL_FRAME_CENTRE_CROP, .short_side = 256};
    (void)state;
    assert_box(place(1920, 1080, letterbox, 640).box, 0, 140, 640, 500);
    assert_box(place(640, 427, letterbox, 640).box, 0, 106, 640, 533);  /* the odd row goes below */
    assert_box(place(1280, 725, letterbox, 640).box, 0, 139, 640, 501); /* 362.5 rounds to even */
    assert_box(place(1920, 1080, centre, 224).box, -116, -16, 455 - 116, 256 - 16);
    assert_box(place(500, 375, centre, 224).box, -58, -16, 341 - 58, 256 - 16); /* so does 58.5 */
    const mcl_frame_crop corner = {.fit = MCL_FRAME_TOP_LEFT};
    assert_box(place(500, 334, corner, 640).box, 0, 0, 640, 427); /* YOLOX rounds 427.5 down */
    assert_box(place(334, 500, corner, 640).box, 0, 0, 427, 640);
}

static void boxes_map_back_to_the_frame(void **state) {
    const mcl_frame_placement boxed =
        place(1920, 1080, (mcl_frame_crop){.fit = MCL_FRAME_LETTERBOX}, 640);
    const mcl_frame_placement turned =
        place(1920, 1080, (mcl_frame_crop){100, 50, 400, 200, .quarter_turns = 1}, 100);
    const double double_size[9] = {2, 0, 0.5, 0, 2, 0.5, 0, 0, 1}; /* between pixels' centres */
    const mcl_frame_placement warped =
        place(1920, 1080, (mcl_frame_crop){10, 20, 50, 50, .warp = double_size}, 100);
    (void)state;
    assert_box(mcl_frame_box_to_source(&boxed, (mcl_frame_box){10, 150, 640, 500}), 30, 30, 1920,
               1080);
    const mcl_frame_point point = mcl_frame_point_to_source(&boxed, (mcl_frame_point){10, 150});
    assert_true(fabs(point.x - 30) < 1e-9 && fabs(point.y - 30) < 1e-9);
    assert_box(mcl_frame_box_to_source(&turned, (mcl_frame_box){0, 0, 50, 25}), 100, 150, 200, 250);
    assert_box(mcl_frame_box_to_source(&warped, (mcl_frame_box){0, 0, 50, 100}), 10, 20, 35, 70);

    const mcl_frame_placement wide_pixels =
        place(1440, 1080, (mcl_frame_crop){.fit = MCL_FRAME_LETTERBOX, .pixel_shape = {4, 3}}, 640);
    const mcl_frame_placement outside =
        place(1920, 1080, (mcl_frame_crop){-50, 1000, 200, .height = 200}, 100);
    assert_box(mcl_frame_box_to_source(&wide_pixels, (mcl_frame_box){0, 140, 320, 500}), 0, 0, 720,
               1080);
    assert_box(mcl_frame_box_to_source(&outside, (mcl_frame_box){0, 0, 50, 100}), -50, 1000, 50,
               1200);
}

static void other_programs_names_are_known(void **state) {
    static const struct {
        const char *name;
        mcl_frame_format format;
    } rows[] = {{"YU12", MCL_FRAME_I420},        {"YUY2", MCL_FRAME_YUYV},
                {"yvyu422", MCL_FRAME_YVYU},     {"BGRx", MCL_FRAME_BGRX},
                {"Y42B", MCL_FRAME_I422},        {"AR24", MCL_FRAME_BGRA},
                {"GRAY16_LE", MCL_FRAME_GREY16}, {"P010_10LE", MCL_FRAME_P010}};
    mcl_frame_desc desc = {0};
    (void)state;
    for (mcl_frame_format f = 0; mcl_frame_format_name(f); f++) {
        assert_ok(mcl_frame_format_parse(mcl_frame_format_name(f), &desc.format));
        assert_int_equal(desc.format, f);
    }
    for (size_t i = 0; i < MCL_COUNT(rows); i++) {
        assert_ok(mcl_frame_desc_parse_format(rows[i].name, &desc));
        assert_true(desc.format == rows[i].format && !desc.range);
    }
    assert_fails(mcl_frame_format_parse("yu12 ym12", &desc.format), MCL_ERROR_BAD_DATA,
                 "nv12, nv21");
    assert_fails(mcl_frame_format_parse("", &desc.format), MCL_ERROR_BAD_DATA, "nv12, nv21");
    assert_fails(mcl_frame_format_parse("yuvj422p", &desc.format), MCL_ERROR_BAD_DATA, "a range");
    assert_ok(mcl_frame_desc_parse_format("yuvj422p", &desc));
    assert_true(desc.format == MCL_FRAME_I422 && desc.range == MCL_FRAME_FULL);
}

static void a_call_waits_for_its_events(void **state) {
    mcl_runtime *rt = *state;
    uint64_t seed = 4;
    const noise_frame src = make_noise(rt, (mcl_frame_desc){.width = 7, .height = 5}, TIGHT, &seed);
    mcl_frame_plan *plan = plan_for(rt, &tensor);
    cl_event gate = clCreateUserEvent(rt->context, NULL),
             failed = clCreateUserEvent(rt->context, NULL), done;
    mcl_frame_args args = {src.frame, .wait_list = &gate, .wait_count = 1, .event = &done};
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 420}, &args.dst));
    assert_ok(mcl_frame_enqueue(plan, &args));
    assert_true(mcl_event_status(done) > CL_COMPLETE);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(clWaitForEvents(1, &done));

    assert_ok(clSetUserEventStatus(failed, -1));
    args.wait_list = &failed;
    args.event = NULL;
    assert_int_equal(mcl_frame_enqueue(plan, &args), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    clReleaseEvent(gate);
    clReleaseEvent(failed);
    clReleaseEvent(done);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(random_work_matches_the_reference),
        device_test(the_far_side_of_the_widest_frame_is_exact),
        device_test(a_batch_may_take_several_launches),
        cmocka_unit_test(fits_round_as_the_networks_were_trained),
        cmocka_unit_test(boxes_map_back_to_the_frame),
        cmocka_unit_test(other_programs_names_are_known),
        device_test(a_call_waits_for_its_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
