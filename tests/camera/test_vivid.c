/* malicl::camera against Linux's vivid driver, on the fake Mali driver. inside.sh runs this.
 *
 *   test_vivid compile   fills the program cache, and needs no camera
 *   test_vivid frames    is for the back end Oclgrind, whose programs suit any CPU
 *   test_vivid waits     is for the back end PoCL, which has user events, and runs no kernel */
#include "fake_mali_fixture.h"

#include <malicl/camera.h>

#include <fcntl.h>
#include <linux/videodev2.h>
#include <math.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

/* The first two take their memory from videobuf2-vmalloc, and the next two as hardware does. */
#define PLAIN "/dev/video0"
#define PLANAR "/dev/video1"
#define PLAIN_DMA "/dev/video2"
#define PLANAR_DMA "/dev/video3"
#define METADATA "/dev/video4"

enum {
    BARS = 8,
    PATTERN_BARS = 1,
    PATTERN_BLACK = 5,
    NO_TEXT = 2
};

static void ask(const char *path, unsigned long request, void *argument) {
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    assert_int_equal(ioctl(descriptor, request, argument), 0);
    close(descriptor);
}

static void set(const char *path, const char *name, int value) {
    struct v4l2_queryctrl control = {0};
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    do {
        control.id |= V4L2_CTRL_FLAG_NEXT_CTRL;
        assert_that(ioctl(descriptor, VIDIOC_QUERYCTRL, &control) == 0, "there is no %s", name);
    } while (strcmp((const char *)control.name, name) != 0);
    assert_int_equal(ioctl(descriptor, VIDIOC_S_CTRL, &(struct v4l2_control){control.id, value}),
                     0);
    close(descriptor);
}

/* Plain bars of full strength, in the colours that vivid takes by default. */
static void reset(const char *path) {
    set(path, "Test Pattern", PATTERN_BARS);
    set(path, "OSD Text Mode", NO_TEXT);
    set(path, "Colorspace", 2);
    set(path, "Y'CbCr Encoding", 0);
    set(path, "Quantization", 0);
    set(path, "Percentage of Dropped Buffers", 0);
}

static mcl_camera *open_camera(mcl_runtime *rt, mcl_camera_desc desc) {
    mcl_camera *camera;
    const bool planar = !strcmp(desc.path, PLANAR) || !strcmp(desc.path, PLANAR_DMA);
    struct v4l2_streamparm rate = {planar ? V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE
                                          : V4L2_BUF_TYPE_VIDEO_CAPTURE,
                                   .parm.capture.timeperframe = {1, 30}};
    assert_ok(mcl_camera_open(rt, &desc, &camera));
    ask(desc.path, VIDIOC_S_PARM, &rate);
    return camera;
}

static mcl_camera *open_small(mcl_runtime *rt, const char *path, const char *format) {
    return open_camera(rt, (mcl_camera_desc){path, format, 320, .height = 180});
}

static const mcl_camera_frame *next_of(mcl_camera *camera) {
    const mcl_camera_frame *frame;
    assert_ok(mcl_camera_next(camera, INFINITY, &frame));
    return frame;
}

static mcl_frame_plan *plan_for(mcl_runtime *rt, mcl_frame_format format) {
    const mcl_frame_plan_desc desc = {format, MCL_FRAME_NEAREST, .type = MCL_U8,
                                      .layout = MCL_FRAME_NHWC};
    mcl_frame_plan *plan;
    assert_ok(mcl_frame_plan_create(rt, &desc, &plan));
    return plan;
}

/* Looks at the middle of each bar, near the top and near the bottom, and closes the camera. */
static void assert_bars(mcl_runtime *rt, mcl_camera *camera) {
    static const char *const bars[BARS] = {"111", "110", "011", "010", "101", "100", "001", "000"};
    const mcl_camera_info *info = mcl_camera_get_info(camera);
    const bool grey =
        info->layout.format >= MCL_FRAME_GREY && info->layout.format <= MCL_FRAME_GREY16;
    uint8_t seen[4][BARS][3];
    mcl_frame_args args = {.width = BARS, .height = 4};
    mcl_frame_plan *plan = plan_for(rt, info->layout.format);
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = sizeof seen}, &args.dst));
    args.src = next_of(camera)->frame;
    assert_ok(mcl_frame_enqueue(plan, &args));
    assert_ok(
        clEnqueueReadBuffer(rt->queue, args.dst, CL_TRUE, 0, sizeof seen, seen, 0, NULL, NULL));
    for (size_t i = 0; i < sizeof seen; i++) {
        const char *on = bars[i / 3 % BARS];
        /* vivid makes its grey with the weights of BT.709. */
        const double luma =
            0.2126 * (on[0] - '0') + 0.7152 * (on[1] - '0') + 0.0722 * (on[2] - '0');
        const double expected = 255 * (grey ? luma : on[i % 3] - '0');
        const int actual = seen[i / 3 / BARS][i / 3 % BARS][i % 3];
        assert_that(fabs(actual - expected) <= 4,
                    "%s, matrix %d, range %d: channel %zu of bar %zu is %d, not %g", info->fourcc,
                    info->layout.matrix, info->layout.range, i % 3, i / 3 % BARS, actual, expected);
    }
    mcl_frame_plan_destroy(plan);
    mcl_camera_close(camera);
}

static void compile(void **state) {
    for (mcl_frame_format format = 0; mcl_frame_format_name(format); format++)
        if (format < MCL_FRAME_P010 || format > MCL_FRAME_I416) /* vivid has no deep YUV */
            plan_for(*state, format);
}

/* Each is copied through one interface and imported through the other, in turns. */
static void every_format_that_both_sides_know(void **state) {
    mcl_runtime *rt = *state;
    mcl_camera_mode *modes;
    size_t count, tried = 0;
    assert_ok(mcl_camera_list(rt->scope, PLANAR, &modes, &count));
    for (const mcl_camera_mode *m = modes; m < modes + count; m++) {
        if (!m->readable || m->width != 320)
            continue;
        const bool separate = m->fourcc[1] == 'M';
        tried++;
        for (size_t imports = 0; imports < 2; imports++) {
            const bool planar = separate || (tried + imports) % 2;
            const char *path =
                planar ? (imports ? PLANAR_DMA : PLANAR) : (imports ? PLAIN_DMA : PLAIN);
            mcl_camera *camera = open_small(rt, path, m->fourcc);
            assert_string_equal(mcl_camera_get_info(camera)->fourcc, m->fourcc);
            assert_int_equal(mcl_camera_get_info(camera)->imports, imports);
            assert_bars(rt, camera);
        }
    }
    assert_int_equal(tried, 30);
}

static void every_matrix_and_range(void **state) {
    static const struct {
        int colorspace, encoding; /* the numbers of vivid's menus */
        mcl_frame_matrix matrix;
    } rows[] = {{2, 0, MCL_FRAME_BT601},     {1, 0, MCL_FRAME_BT709}, {4, 0, MCL_FRAME_BT2020},
                {6, 0, MCL_FRAME_SMPTE240M}, {1, 1, MCL_FRAME_BT601}, {2, 2, MCL_FRAME_BT709},
                {2, 3, MCL_FRAME_BT601},     {2, 4, MCL_FRAME_BT709}, {2, 6, MCL_FRAME_BT2020}};
    mcl_camera *camera;
    for (size_t i = 0; i < 3 * MCL_COUNT(rows); i++) {
        const char *path = i % 2 ? PLAIN : PLANAR;
        set(path, "Colorspace", rows[i / 3].colorspace);
        set(path, "Y'CbCr Encoding", rows[i / 3].encoding);
        set(path, "Quantization", (int)(i % 3));
        camera = open_small(*state, path, "nv12");
        assert_int_equal(mcl_camera_get_info(camera)->layout.matrix, rows[i / 3].matrix);
        assert_bars(*state, camera);
    }
    set(PLAIN, "Quantization", V4L2_QUANTIZATION_LIM_RANGE);
    assert_bars(*state, open_small(*state, PLAIN, "rgb"));
    set(PLAIN, "Y'CbCr Encoding", V4L2_YCBCR_ENC_BT2020_CONST_LUM);
    assert_fails(mcl_camera_open(*state, &(mcl_camera_desc){PLAIN, .format = "yuyv"}, &camera),
                 MCL_ERROR_BAD_DATA, "no plain matrix");
    reset(PLAIN);
    reset(PLANAR);
}

/* A guess from the size would take BT.709 here. The strides suit no image, because Oclgrind ignores
 * the padding of one. */
static void a_camera_keeps_its_format_and_its_padded_rows(void **state) {
    struct v4l2_format plain = {V4L2_BUF_TYPE_VIDEO_CAPTURE,
                                .fmt.pix = {1280, 720, V4L2_PIX_FMT_YUV420, .bytesperline = 1400}};
    struct v4l2_format planar = {
        V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE,
        .fmt.pix_mp = {320, 180, V4L2_PIX_FMT_NV12M,
                       .plane_fmt = {{.bytesperline = 384}, {.bytesperline = 512}}}};
    ask(PLAIN, VIDIOC_S_FMT, &plain);
    ask(PLANAR_DMA, VIDIOC_S_FMT, &planar);
    mcl_camera *camera = open_camera(*state, (mcl_camera_desc){.path = PLAIN});
    assert_int_equal(next_of(camera)->layout.planes[1].stride, 700);
    assert_int_equal(mcl_camera_get_info(camera)->layout.matrix, MCL_FRAME_BT601);
    assert_bars(*state, camera);
    camera = open_camera(*state, (mcl_camera_desc){.path = PLANAR_DMA});
    assert_int_equal(next_of(camera)->layout.planes[1].stride, 512);
    assert_bars(*state, camera);
}

static void buffers_are_imported_once_where_that_is_safe(void **state) {
    const fake_mali_state *seen = fake_mali();
    mcl_camera *camera = open_small(*state, PLANAR_DMA, "NM12");
    assert_int_equal(seen->imports, 2 * 5);
    for (size_t i = 0; i < 12; i++)
        next_of(camera);
    assert_int_equal(seen->imports, 2 * 5);
    assert_int_equal(seen->copied_bytes, 0);
    mcl_camera_close(camera);

    camera = open_small(*state, PLAIN, "yuyv");
    assert_non_null(strstr(mcl_camera_get_info(camera)->why_copies, "the CPU fills"));
    mcl_camera_close(camera);
    camera = open_camera(*state, (mcl_camera_desc){PLAIN, .transfer = MCL_CAMERA_IMPORT});
    assert_true(mcl_camera_get_info(camera)->imports);
    assert_bars(*state, camera);

    fake_mali()->fail_name = "clImportMemoryARM";
    assert_fails(mcl_camera_open(
                     *state, &(mcl_camera_desc){PLAIN_DMA, .transfer = MCL_CAMERA_IMPORT}, &camera),
                 CL_OUT_OF_HOST_MEMORY, "cannot import");
    fake_mali()->fail_call = seen->named_calls + 3;
    camera = open_small(*state, PLAIN_DMA, "yuyv");
    assert_non_null(strstr(mcl_camera_get_info(camera)->why_copies, "cannot import"));
    assert_bars(*state, camera);
}

static void mesa_gets_copies(void **state) {
    mcl_camera *camera = open_small(*state, PLAIN_DMA, "yuyv");
    assert_non_null(strstr(mcl_camera_get_info(camera)->why_copies, "cl_arm_import_memory"));
    next_of(camera);
}

#define assert_no_camera(status, words, ...)                                                       \
    assert_fails(mcl_camera_open(*state, &(mcl_camera_desc){__VA_ARGS__}, &camera), status, words)

static void what_cannot_be_had_is_named(void **state) {
    mcl_camera *camera, *first = open_small(*state, PLAIN, "yuyv");
    assert_no_camera(MCL_ERROR_IO, "is busy: close the other program", .path = PLAIN);
    assert_no_camera(MCL_ERROR_IO, "is busy", PLAIN, .format = "nv12");
    mcl_camera_close(first);
    assert_no_camera(MCL_ERROR_IO, "streams no video", .path = METADATA);
    assert_no_camera(MCL_ERROR_BAD_DATA,
                     "does not offer p010. Ask for one of these formats: YUYV UYVY", PLAIN,
                     .format = "p010");
    assert_no_camera(MCL_ERROR_BAD_DATA, "no size 641x480 in NV12. Ask for 640x480 or 320x180",
                     PLAIN, "nv12", 641, .height = 480);
    camera = open_camera(*state, (mcl_camera_desc){.path = PLAIN}); /* as it was */
    assert_string_equal(mcl_camera_get_info(camera)->fourcc, "YUYV");
    assert_int_equal(mcl_camera_get_info(camera)->layout.width, 320);
    mcl_camera_close(camera);

    /* GStreamer's format of this name is another. */
    ask(PLAIN, VIDIOC_S_FMT,
        &(struct v4l2_format){V4L2_BUF_TYPE_VIDEO_CAPTURE,
                              .fmt.pix.pixelformat = V4L2_PIX_FMT_YUV444});
    assert_no_camera(MCL_ERROR_BAD_DATA, "cannot be read, Y444. Ask for one of", .path = PLAIN);
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

/* The camera fills its buffers within the first fifth of the nap. */
static void a_slow_reader_gets_recent_frames_and_a_count(void **state) {
    mcl_camera *camera = open_small(*state, PLAIN, "yuyv");
    const mcl_camera_info *info = mcl_camera_get_info(camera);
    const double first_ms = next_of(camera)->time_ms;
    const uint64_t before = info->dropped;
    sleep(2);
    const double awake_ms = now_ms(), second_ms = next_of(camera)->time_ms;
    assert_that(second_ms > awake_ms - 1000, "the frame is %g ms old", awake_ms - second_ms);
    assert_in_range(info->dropped - before + 1, (uint64_t)((second_ms - first_ms) * 0.03) - 1,
                    (uint64_t)((second_ms - first_ms) * 0.03) + 2);

    /* A reader that never waits gets at least every other turn. */
    for (size_t turn = 0; turn < 4; turn++) {
        const mcl_camera_frame *frame;
        usleep(500000);
        assert_ok(mcl_camera_next(camera, 0, &frame));
    }
    assert_true(info->frames >= 4);
}

static void faults_are_passed_over_or_named(void **state) {
    const mcl_camera_frame *frame;
    mcl_camera *camera = open_camera(*state, (mcl_camera_desc){PLAIN, "yuyv", .silence_ms = 2000});
    const mcl_camera_info *info = mcl_camera_get_info(camera);
    set(PLAIN, "Inject VIDIOC_STREAMON Error", 1);
    assert_fails(mcl_camera_next(camera, INFINITY, &frame), MCL_ERROR_IO, "cannot start it");
    next_of(camera);
    set(PLAIN, "Inject V4L2_BUF_FLAG_ERROR", 1);
    for (size_t i = 0; i < 8; i++)
        next_of(camera);
    assert_int_equal(info->damaged, 1);
    assert_int_equal(info->frames, 9);

    set(PLAIN, "Percentage of Dropped Buffers", 100);
    usleep(200000);
    assert_ok(mcl_camera_next(camera, 50, &frame));
    assert_ok(mcl_camera_next(camera, 50, &frame));
    assert_null(frame);
    assert_fails(mcl_camera_next(camera, INFINITY, &frame), MCL_ERROR_IO,
                 "is silent: it has sent no frame for 2 seconds");
    reset(PLAIN);
    set(PLAIN, "Inject Fatal Streaming Error", 1);
    assert_fails(mcl_camera_next(camera, INFINITY, &frame), MCL_ERROR_IO,
                 "has failed: open it again");
}

/* The device is stuck on the first frame, while the camera goes on to show another pattern. */
static void a_buffer_goes_back_only_when_the_device_has_finished(void **state) {
    mcl_runtime *rt = *state;
    const mcl_camera_frame *frame;
    mcl_camera *camera = open_small(rt, PLAIN_DMA, "grey");
    const uint8_t *white = next_of(camera)->data[0];
    cl_event gate = clCreateUserEvent(rt->context, NULL);
    assert_true(mcl_camera_get_info(camera)->imports);
    assert_ok(clEnqueueBarrierWithWaitList(rt->queue, 1, &gate, NULL));
    set(PLAIN_DMA, "Test Pattern", PATTERN_BLACK);
    const void *second = next_of(camera)->data[0]; /* two are in flight, and there is no third */
    const cl_int status = mcl_camera_next(camera, 1000, &frame);
    const uint8_t meanwhile = *white;
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(status);
    assert_ptr_not_equal(second, white);
    assert_null(frame);
    assert_in_range(meanwhile, 250, 255);
    for (size_t i = 0; i < 12; i++)
        next_of(camera);
    assert_int_equal(*white, 0);
    clReleaseEvent(gate);
    reset(PLAIN_DMA);
}

int main(int argc, char **argv) {
    const struct CMUnitTest warm_up[] = {fake_test(compile, "g610")};
    const struct CMUnitTest frames[] = {
        fake_test(every_format_that_both_sides_know, "g610"),
        fake_test(every_matrix_and_range, "g610"),
        fake_test(a_camera_keeps_its_format_and_its_padded_rows, "g610"),
        fake_test(buffers_are_imported_once_where_that_is_safe, "g610"),
        fake_test(mesa_gets_copies, "mesa"),
        fake_test(what_cannot_be_had_is_named, "g610"),
    };
    const struct CMUnitTest waits[] = {
        fake_test(a_slow_reader_gets_recent_frames_and_a_count, "g610"),
        fake_test(faults_are_passed_over_or_named, "g610"),
        fake_test(a_buffer_goes_back_only_when_the_device_has_finished, "g610"),
    };
    if (argc != 2 || strcmp(argv[1], "compile") == 0)
        return cmocka_run_group_tests(warm_up, NULL, NULL);
    reset(PLAIN), reset(PLANAR), reset(PLAIN_DMA), reset(PLANAR_DMA);
    return strcmp(argv[1], "frames") == 0 ? cmocka_run_group_tests(frames, NULL, NULL)
                                          : cmocka_run_group_tests(waits, NULL, NULL);
}
