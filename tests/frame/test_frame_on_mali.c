/* The Mali paths, on the fake driver. */
#define _GNU_SOURCE
#include "fake_mali_fixture.h"
#include "harness.h"

#include <sys/mman.h>
#include <unistd.h>

static const mcl_frame_plan_desc grey = {MCL_FRAME_GREY, .type = MCL_FRAME_U8};

static bool scales_from_images(mcl_runtime *rt, mcl_frame_plan *plan, const mcl_frame *frame) {
    mcl_frame_args args = {.src = frame, .width = 59, .height = 31};
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 100000}, &args.dst));
    return mcl_frame_uses_images(plan, &args);
}

static void images_serve_where_the_layout_allows_them(void **state) {
    const mcl_frame_desc desc = {MCL_FRAME_GREY, .width = 134, .height = 46};
    uint64_t seed = 1;
    mcl_frame_plan *plan;
    assert_ok(mcl_frame_plan_create(*state, &grey, &plan));
    for (storage where = SCATTERED; where <= DECODED; where++) {
        const noise_frame src = make_noise(*state, desc, where, &seed);
        assert_true(scales_from_images(*state, plan, src.frame) == (where == DECODED));
        check_batch(*state, plan, &grey, &src, (mcl_frame_args){.width = 59, .height = 31}, &seed);
    }
}

static void an_imported_dma_buf_is_read_where_it_lies(void **state) {
    const mcl_frame_plan_desc tensor = {MCL_FRAME_NV12, IMAGENET};
    uint64_t seed = 5;
    mcl_frame_plan *plan;
    assert_ok(mcl_frame_plan_create(*state, &tensor, &plan));
    noise_frame src =
        make_noise(*state, (mcl_frame_desc){MCL_FRAME_NV12, 134, .height = 46}, DECODED, &seed);

    mcl_frame_desc layout = src.job.frame;
    size_t size;
    assert_ok(mcl_frame_lay_out(&layout, &size));
    const int descriptor = memfd_create("frame", MFD_CLOEXEC);
    assert_int_equal(write(descriptor, src.job.memory[0], size), size);
    assert_ok(mcl_import_dma_buf(*state, descriptor, NULL, &layout.planes[0].memory));
    const bool images = scales_from_images(*state, plan, src.frame); /* PoCL may lack CL_RG */
    assert_ok(mcl_frame_create(*state, &layout, &src.frame));
    assert_true(scales_from_images(*state, plan, src.frame) == images);
    check_batch(*state, plan, &tensor, &src, (mcl_frame_args){.width = 59, .height = 31}, &seed);
    close(descriptor);
}

static void a_frame_loop_neither_compiles_nor_allocates(void **state) {
    const fake_mali_state *seen = fake_mali();
    const double warp[9] = {1, 0.1, 0, 0, 1, 3, 0, 0, 1};
    mcl_runtime *rt = *state;
    uint64_t seed = 2;
    mcl_frame_plan *plan;
    mcl_frame_crop crops[8];
    mcl_frame_args args = {.crops = crops};
    assert_ok(mcl_frame_plan_create(rt, &grey, &plan));
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 100000}, &args.dst));
    args.src =
        make_noise(rt, (mcl_frame_desc){MCL_FRAME_GREY, 134, .height = 46}, DECODED, &seed).frame;

    const size_t builds = seen->source_builds + seen->binary_builds;
    const size_t objects = seen->live_objects + 1; /* the plan holds its last upload's event */
    for (size_t frame = 0; frame < 20; frame++) {
        for (size_t i = 0; i < MCL_COUNT(crops); i++)
            crops[i] = (mcl_frame_crop){(int)i, (int)frame, 16 + frame, 8 + i,
                                        .warp = frame % 3 == 2 ? warp : NULL};
        args.crop_count = 1 + frame % MCL_COUNT(crops);
        args.width = 9 + frame;
        args.height = 30 - frame;
        const size_t launches = seen->launches;
        assert_ok(mcl_frame_enqueue(plan, &args));
        assert_ok(clFinish(rt->queue));
        assert_int_equal(seen->launches, launches + 1);
        assert_true(seen->live_objects <= objects);
    }
    cl_event event;
    args.crop_count = 0; /* a detector that found nothing */
    args.event = &event;
    assert_ok(mcl_frame_enqueue(plan, &args));
    assert_ok(clWaitForEvents(1, &event));
    clReleaseEvent(event);
    assert_int_equal(seen->source_builds + seen->binary_builds, builds);
}

/* The last axis counts the crops, so a smaller work-group must not round it up. */
static void a_refused_work_group_shrinks(void **state) {
    const mcl_frame_crop crops[3] = {{0}, {1, 1, 5, .height = 5}, {.mirror = true}};
    uint64_t seed = 3;
    mcl_frame_plan *plan;
    fake_mali()->group_limit = 16;
    assert_ok(mcl_frame_plan_create(*state, &grey, &plan));
    const noise_frame src =
        make_noise(*state, (mcl_frame_desc){MCL_FRAME_GREY, 9, .height = 7}, SCATTERED, &seed);
    check_batch(*state, plan, &grey, &src,
                (mcl_frame_args){.crops = crops, .crop_count = 3, .width = 2, .height = 1}, &seed);
    assert_true(fake_mali()->refused_launches > 0);
    assert_int_equal(fake_mali()->last_launch.global[2], 3);
}

static void a_large_frame_is_sliced(void **state) {
    uint64_t seed = 4;
    mcl_frame_plan *plan;
    assert_ok(mcl_frame_plan_create(*state, &grey, &plan));
    const noise_frame src =
        make_noise(*state, (mcl_frame_desc){MCL_FRAME_GREY, 99, .height = 77}, SCATTERED, &seed);
    check_batch(*state, plan, &grey, &src, (mcl_frame_args){.width = 1921, .height = 1081}, &seed);
    assert_true(fake_mali()->launches > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(images_serve_where_the_layout_allows_them, "g610"),
        fake_test(an_imported_dma_buf_is_read_where_it_lies, "g610"),
        fake_test(a_frame_loop_neither_compiles_nor_allocates, "g610"),
        fake_test(a_refused_work_group_shrinks, "g610"),
        fake_test(a_large_frame_is_sliced, "g31"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
