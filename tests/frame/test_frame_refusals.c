/* What the routine refuses, on the fake driver, which has imports and images over buffers. */
#include "fake_mali_fixture.h"
#include "harness.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static const mcl_frame_plan_desc grey = {MCL_FRAME_GREY, .type = MCL_FRAME_U8};

static cl_mem buffer_of(mcl_runtime *rt, size_t size, cl_mem_flags access) {
    cl_mem buffer;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size, .access = access}, &buffer));
    return buffer;
}

static cl_mem part_of(mcl_runtime *rt, cl_mem buffer, size_t offset, size_t size) {
    const cl_buffer_region region = {offset, size};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    assert_non_null(part);
    assert_ok(mcl_scope_own_mem(rt->scope, part));
    return part;
}

/* 7x5 pixels of grey, in rows of 64 bytes if `buffer` is given. */
static cl_mem image_over(mcl_runtime *rt, cl_mem buffer) {
    const mcl_image_desc desc = {.width = 7,
                                 .height = 5,
                                 .format = {CL_R, CL_UNORM_INT8},
                                 .buffer = buffer,
                                 .row_pitch = buffer ? 64 : 0};
    cl_mem image;
    assert_ok(mcl_image_create(rt, &desc, &image));
    return image;
}

/* Of 7x5 pixels. */
static mcl_frame *frame_in(mcl_runtime *rt, mcl_frame_format format, mcl_frame_plane first) {
    mcl_frame *frame;
    assert_ok(mcl_frame_create(rt, &(mcl_frame_desc){format, 7, 5, .planes = {first}}, &frame));
    return frame;
}

#define assert_no_frame(change, status, words)                                                     \
    do {                                                                                           \
        mcl_frame_desc desc = good;                                                                \
        change;                                                                                    \
        assert_fails(mcl_frame_create(*state, &desc, &frame), status, words);                      \
        assert_null(frame);                                                                        \
    } while (0)

static void a_plane_that_does_not_fit_is_named(void **state) {
    const mcl_frame_desc good = {
        .width = 7, .height = 5, .planes = {{.memory = buffer_of(*state, 59, 0)}}};
    mcl_frame *frame;
    assert_ok(mcl_frame_create(*state, &good, &frame));
    assert_no_frame(desc.rows = 6, CL_INVALID_VALUE, "the UV plane does not fit");
    assert_no_frame(desc.planes[0].stride = 14, CL_INVALID_VALUE, "the Y plane does not fit");
    assert_no_frame(desc.planes[1].stride = 7, CL_INVALID_VALUE, "the UV plane has a stride of 7");
    assert_no_frame(desc.planes[1].memory = buffer_of(*state, 23, 0), CL_INVALID_VALUE,
                    "need 24 bytes");
    assert_no_frame(desc.planes[0].memory = NULL, CL_INVALID_MEM_OBJECT, "has no memory");
    assert_no_frame(desc.planes[0].offset = SIZE_MAX - 3, MCL_ERROR_TOO_LARGE, "past 4 GiB");
    assert_no_frame(desc.width = MCL_FRAME_MAX_SIDE + 1, MCL_ERROR_TOO_LARGE, "past the limit");
}

static void planes_may_interleave_but_not_overlap(void **state) {
    cl_mem all = buffer_of(*state, 4096, 0);
    const mcl_frame_desc good = {MCL_FRAME_I420, 7, 5,
                                 .planes = {{all, 1024, 7}, {all, 0, 8}, {all, 4, 8}}};
    mcl_frame *frame;
    assert_ok(mcl_frame_create(*state, &good, &frame));
    assert_no_frame(desc.planes[2].offset = 3, CL_MEM_COPY_OVERLAP, "V plane overlaps the U plane");
    assert_no_frame(desc.planes[2].memory = part_of(*state, all, 1024, 99), CL_MEM_COPY_OVERLAP,
                    "V plane overlaps the Y plane");
    assert_no_frame((desc = (mcl_frame_desc){MCL_FRAME_NV12, 7, 5,
                                             .planes = {{.memory = all}, {.memory = all}}}),
                    CL_MEM_COPY_OVERLAP, "leave its memory out");
    cl_mem image = image_over(*state, NULL);
    assert_no_frame(
        (desc =
             (mcl_frame_desc){MCL_FRAME_I444, 7, 5,
                              .planes = {{.memory = image}, {.memory = image}, {.memory = image}}}),
        CL_MEM_COPY_OVERLAP, "U plane overlaps the Y plane");
}

static void no_field_of_a_frame_is_dropped(void **state) {
    const mcl_frame_desc good = {MCL_FRAME_GREY, 7, 5,
                                 .planes = {{.memory = image_over(*state, NULL)}}};
    mcl_frame *frame;
    assert_ok(mcl_frame_create(*state, &good, &frame));
    assert_no_frame(desc.planes[1].stride = 8, CL_INVALID_VALUE, "grey has only 1");
    assert_no_frame(desc.planes[0].stride = 8, CL_INVALID_VALUE, "no offset or stride");
    assert_no_frame(desc.rows = 8, CL_INVALID_VALUE, "for planes in buffers");
    assert_no_frame(desc.no_images = true, CL_INVALID_VALUE, "for planes in buffers");
    assert_no_frame(desc.matrix = MCL_FRAME_BT709, CL_INVALID_VALUE, "no matrix or siting");
    assert_no_frame(desc.siting = MCL_FRAME_SITED_CENTRE, CL_INVALID_VALUE, "no matrix or siting");
}

static void no_field_of_a_plan_is_dropped(void **state) {
    static const struct {
        mcl_frame_plan_desc desc;
        const char *words;
    } rows[] = {
        {{.type = MCL_FRAME_I8}, "needs a scale"},
        {{.type = MCL_I32}, "f32, f16, u8 or i8"},
        {{.scale = 1}, "need the type u8 or i8"},
        {{.type = MCL_FRAME_U8, .zero_point = 3}, "needs a scale"},
        {{.type = MCL_FRAME_U8, .mean = {0, 0, 0.5F}}, "no mean or std"},
        {{.type = MCL_FRAME_U8, .std = {1, 2, 1}}, "no mean or std"},
        {{.std = {0.5F}}, "channel 1 has a mean of 0 and a std of 0"},
        {{.type = MCL_FRAME_F16, .std = {1, 1e-5F, 1}}, "too large for f16"},
        {{.mean = {1e30F}, .std = {1e-30F, 1, 1}}, "too large for f32"},
        {{.output = MCL_FRAME_TO_GREY, IMAGENET}, "one mean, std and pad"},
        {{.output = MCL_FRAME_TO_GREY, .pad = {1, 2, 3}}, "one mean, std and pad"},
        {{.output = MCL_FRAME_TO_NV12, IMAGENET}, "no mean or std"},
        {{.output = MCL_FRAME_TO_NV12, .type = MCL_FRAME_F16}, "always plain bytes"},
        {{.output = MCL_FRAME_TO_NV12, .layout = MCL_FRAME_NHWC}, "always plain bytes"},
        {{.output = MCL_FRAME_TO_NV12, .scale = 1}, "always plain bytes"},
    };
    mcl_frame_plan *plan;
    for (size_t i = 0; i < MCL_COUNT(rows); i++)
        assert_fails(mcl_frame_plan_create(*state, &rows[i].desc, &plan), CL_INVALID_VALUE,
                     rows[i].words);
}

#define assert_no_call(change, status, words)                                                      \
    do {                                                                                           \
        mcl_frame_crop crop = {0};                                                                 \
        mcl_frame_args args = good;                                                                \
        args.crops = &crop, args.crop_count = 1;                                                   \
        change;                                                                                    \
        assert_fails(mcl_frame_enqueue(plan, &args), status, words);                               \
        assert_fails(mcl_frame_prepare(plan, &args), status, words);                               \
    } while (0)

static void a_bad_call_is_named(void **state) {
    mcl_runtime *rt = *state, *stranger;
    const double flat[9] = {1, 1, 0, 1, 1, 0, 0, 0, 1};
    const mcl_frame_plane plane = {.memory = buffer_of(rt, 105, 0)};
    const mcl_frame_args good = {frame_in(rt, MCL_FRAME_GREY, plane), .dst = buffer_of(rt, 105, 0)};
    mcl_frame_plan *plan = plan_for(rt, &grey);
    assert_no_call(args.dst_offset = 4, CL_INVALID_BUFFER_SIZE, "dst needs 109 bytes");
    assert_no_call(args.dst_stride = 6, CL_INVALID_VALUE, "a row takes 7");
    assert_no_call(args.width = 6, CL_INVALID_VALUE, "6x0 is empty");
    assert_no_call(crop.x = 3, CL_INVALID_VALUE, "0x0 is empty");
    assert_no_call(crop.warp = flat, CL_INVALID_VALUE, "no inverse");
    assert_no_call((crop = (mcl_frame_crop){-16385, 0, 1, .height = 1}), MCL_ERROR_TOO_LARGE,
                   "past the limit");
    assert_no_call(crop.pixel_shape[0] = 4, CL_INVALID_VALUE, "shape is 4:0");
    assert_no_call((crop = (mcl_frame_crop){.warp = flat, .pixel_shape = {4, 3}}), CL_INVALID_VALUE,
                   "cannot be combined");
    assert_no_call((crop = (mcl_frame_crop){.fit = MCL_FRAME_CENTRE_CROP,
                                            .short_side = 9999,
                                            .pixel_shape = {999999, 1}}),
                   MCL_ERROR_TOO_LARGE, "too thin");
    assert_no_call(crop.short_side = 9, CL_INVALID_VALUE, "needs the fit");
    assert_no_call(args.src = frame_in(rt, MCL_FRAME_NV12, plane), CL_INVALID_VALUE,
                   "the plan is for grey");

    const mcl_frame_plane unreadable = {.memory = buffer_of(rt, 35, CL_MEM_WRITE_ONLY)};
    assert_no_call(args.src = frame_in(rt, MCL_FRAME_GREY, unreadable), CL_INVALID_MEM_OBJECT,
                   "write-only");
    assert_no_call(args.dst = buffer_of(rt, 105, CL_MEM_READ_ONLY), CL_INVALID_MEM_OBJECT,
                   "read-only");
    assert_ok(mcl_runtime_create(NULL, &stranger));
    const mcl_frame_plane foreign = {.memory = buffer_of(stranger, 105, 0)};
    assert_no_call(args.src = frame_in(stranger, MCL_FRAME_GREY, foreign), CL_INVALID_CONTEXT,
                   "src belongs");
    assert_no_call(args.dst = foreign.memory, CL_INVALID_CONTEXT, "dst belongs");
    mcl_runtime_destroy(stranger);
}

static void an_output_may_share_the_frames_buffer_but_not_its_bytes(void **state) {
    mcl_runtime *rt = *state;
    cl_mem all = buffer_of(rt, 4096, 0), part = part_of(rt, all, 1024, 1024);
    const mcl_frame_args good = {frame_in(rt, MCL_FRAME_GREY, (mcl_frame_plane){part, 0, 64}),
                                 .dst = all, .dst_offset = 1024 + 7, .dst_stride = 64};
    mcl_frame_plan *plan = plan_for(rt, &grey);
    assert_ok(mcl_frame_enqueue(plan, &good)); /* in the padding of the frame's rows */
    assert_no_call(args.dst_offset--, CL_MEM_COPY_OVERLAP, "dst is written, and overlaps src");
    assert_no_call((args.dst_offset = 128), CL_MEM_COPY_OVERLAP, "overlaps src"); /* its last row */
    const mcl_frame_plane image = {.memory = image_over(rt, part)};
    assert_no_call((args.src = frame_in(rt, MCL_FRAME_GREY, image), args.dst_offset--),
                   CL_MEM_COPY_OVERLAP, "overlaps src");
}

static void an_encoders_frame_is_checked_too(void **state) {
    mcl_runtime *rt = *state;
    cl_mem all = buffer_of(rt, 94, 0);
    const mcl_frame_args good = {
        frame_in(rt, MCL_FRAME_GREY, (mcl_frame_plane){all, .offset = 59}),
        .dst_frame = frame_in(rt, MCL_FRAME_NV12, (mcl_frame_plane){.memory = all})};
    mcl_frame_plan *plan = plan_for(
        rt, &(mcl_frame_plan_desc){MCL_FRAME_GREY, MCL_FRAME_NEAREST, .output = MCL_FRAME_TO_NV12});
    assert_ok(mcl_frame_prepare(plan, &good));
    assert_no_call(args.src = frame_in(rt, MCL_FRAME_GREY, (mcl_frame_plane){all, .offset = 58}),
                   CL_MEM_COPY_OVERLAP, "dst_frame is written, and overlaps src");
    const mcl_frame_plane constant = {.memory = buffer_of(rt, 59, CL_MEM_READ_ONLY)};
    assert_no_call(args.dst_frame = frame_in(rt, MCL_FRAME_NV12, constant), CL_INVALID_MEM_OBJECT,
                   "read-only");
}

static void one_import_cannot_hold_both(void **state) {
    mcl_runtime *rt = *state;
    const int descriptor = memfd_create("frame", MFD_CLOEXEC);
    cl_mem import;
    assert_int_equal(ftruncate(descriptor, 4096), 0);
    assert_ok(mcl_import_dma_buf(rt, descriptor, NULL, &import));
    const mcl_frame_args args = {frame_in(rt, MCL_FRAME_GREY, (mcl_frame_plane){.memory = import}),
                                 .dst = part_of(rt, import, 2048, 2048)};
    assert_fails(mcl_frame_enqueue(plan_for(rt, &grey), &args), CL_MEM_COPY_OVERLAP, "one import");
    close(descriptor);
}

static void a_prepared_call_compiles_nothing(void **state) {
    mcl_runtime *rt = *state;
    const mcl_frame_plane image = {.memory = image_over(rt, NULL)};
    const mcl_frame_args args = {frame_in(rt, MCL_FRAME_GREY, image), .dst = buffer_of(rt, 105, 0)};
    mcl_frame_plan *plan = plan_for(rt, &grey);
    const fake_mali_state *seen = fake_mali();
    const size_t before = seen->source_builds + seen->binary_builds;
    assert_ok(mcl_frame_prepare(plan, &args));
    assert_int_equal(seen->launches, 0);
    assert_int_equal(seen->source_builds + seen->binary_builds, before + 1);
    assert_ok(mcl_frame_enqueue(plan, &args));
    assert_int_equal(seen->source_builds + seen->binary_builds, before + 1);
}

typedef struct call {
    mcl_frame_plan *plan;
    mcl_frame_args args;
    cl_int status;
} call;

static void *call_once_let_in(void *user) {
    call *c = user;
    do
        c->status = mcl_frame_enqueue(c->plan, &c->args);
    while (c->status == CL_INVALID_OPERATION);
    return NULL;
}

/* `kernel_ms` keeps the first thread in the plan until the gate opens. */
static void a_second_thread_is_turned_away(void **state) {
    mcl_runtime *rt = *state;
    cl_event gate = clCreateUserEvent(rt->context, NULL);
    double ms = 0;
    call first = {
        plan_for(rt, &grey),
        .args = {frame_in(rt, MCL_FRAME_GREY, (mcl_frame_plane){.memory = buffer_of(rt, 35, 0)}),
                 .dst = buffer_of(rt, 105, 0), .wait_list = &gate, .wait_count = 1,
                 .kernel_ms = &ms}};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, call_once_let_in, &first), 0);
    while (mcl_frame_prepare(first.plan, &(mcl_frame_args){0}) == CL_INVALID_VALUE)
        usleep(1000);
    assert_fails(mcl_frame_enqueue(first.plan, &first.args), CL_INVALID_OPERATION,
                 "another thread");
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    pthread_join(thread, NULL);
    assert_ok(first.status);
    assert_true(ms > 0);
    clReleaseEvent(gate);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(a_plane_that_does_not_fit_is_named, "g610"),
        fake_test(planes_may_interleave_but_not_overlap, "g610"),
        fake_test(no_field_of_a_frame_is_dropped, "g610"),
        fake_test(no_field_of_a_plan_is_dropped, "g610"),
        fake_test(a_bad_call_is_named, "g610"),
        fake_test(an_output_may_share_the_frames_buffer_but_not_its_bytes, "g610"),
        fake_test(an_encoders_frame_is_checked_too, "mesa"),
        fake_test(one_import_cannot_hold_both, "g610"),
        fake_test(a_prepared_call_compiles_nothing, "mesa"),
        fake_test(a_second_thread_is_turned_away, "g610"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
