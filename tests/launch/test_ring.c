/* Maps that do not block, and the ring that is built on them. */
#include "fake_mali_fixture.h"
#include "fixture.h"

enum {
    WIDTH = 13,
    HEIGHT = 5,
    BYTES = WIDTH * HEIGHT * 4
};

/* Each frame is copied from its input to its output, and must come back in order. */
typedef struct stream {
    mcl_runtime *rt;
    bool images;
    cl_event gate; /* optional: holds every frame's work */
    uint64_t consumed;
    cl_int process_status, consume_status;
} stream;

static unsigned char byte_of(uint64_t number, size_t i) {
    return (unsigned char)(number * 31 + i * 7);
}

static unsigned char *byte_in(const mcl_mapping *mapping, size_t i) {
    const size_t row = BYTES / mapping->height;
    return (unsigned char *)mcl_mapping_row(mapping, i / row) + i % row;
}

static cl_int copy(const mcl_ring_frame *frame, void *user) {
    const stream *s = user;
    const size_t origin[3] = {0}, region[3] = {WIDTH, HEIGHT, 1};
    const cl_event *gate = s->gate ? &s->gate : NULL;
    if (s->process_status)
        return MCL_FAIL(s->process_status, "process failed");
    if (s->images)
        MCL_TRY_CL(clEnqueueCopyImage(s->rt->queue, frame->input, frame->output, origin, origin,
                                      region, gate != NULL, gate, NULL));
    else
        MCL_TRY_CL(clEnqueueCopyBuffer(s->rt->queue, frame->input, frame->output, 0, 0, BYTES,
                                       gate != NULL, gate, NULL));
    return CL_SUCCESS;
}

static cl_int verify(const mcl_ring_frame *frame, void *user) {
    stream *s = user;
    assert_int_equal(frame->number, s->consumed++);
    for (size_t i = 0; i < BYTES; i++)
        assert_int_equal(*byte_in(&frame->out, i), byte_of(frame->number, i));
    return s->consume_status ? MCL_FAIL(s->consume_status, "consume failed") : CL_SUCCESS;
}

static mcl_ring_desc describe(stream *s, size_t depth) {
    static const mcl_image_desc image = {.width = WIDTH, .height = HEIGHT};
    mcl_ring_desc desc = {.depth = depth, .process = copy, .consume = verify, .user = s};
    desc.input_image = desc.output_image = s->images ? &image : NULL;
    desc.input_size = desc.output_size = s->images ? 0 : BYTES;
    return desc;
}

static mcl_ring *ring_for(stream *s, size_t depth) {
    const mcl_ring_desc desc = describe(s, depth);
    mcl_ring *ring;
    assert_ok(mcl_ring_create(s->rt, &desc, &ring));
    return ring;
}

static cl_int feed(mcl_ring *ring) {
    const mcl_ring_frame *frame;
    MCL_TRY(mcl_ring_acquire(ring, &frame));
    for (size_t i = 0; i < BYTES; i++)
        *byte_in(&frame->in, i) = byte_of(frame->number, i);
    return mcl_ring_submit(ring);
}

static void shuffle_calls(mcl_runtime *rt) {
    uint64_t seed = 14;
    for (size_t round = 0; round < 8; round++) {
        stream s = {.rt = rt, .images = round % 2};
        const size_t depth = 1 + round / 2;
        const mcl_ring_frame *unused;
        mcl_ring *ring = ring_for(&s, depth);
        uint64_t fed = 0;
        for (int step = 0; step < 40; step++) {
            const size_t choice = test_random_between(&seed, 0, 9);
            assert_ok(choice == 0   ? mcl_ring_poll(ring)
                      : choice == 1 ? mcl_ring_drain(ring)
                      : choice == 2 ? mcl_ring_acquire(ring, &unused)
                                    : feed(ring));
            fed += choice > 2;
            assert_true(mcl_ring_in_flight(ring) == fed - s.consumed && fed - s.consumed <= depth);
        }
        assert_ok(mcl_ring_drain(ring));
        assert_int_equal(s.consumed, fed);
        assert_ok(feed(ring)); /* and this one is left in flight */
        mcl_ring_destroy(ring);
    }
}

static void frames_come_back_whole_and_in_order(void **state) {
    shuffle_calls(*state);
}

static void so_they_do_on_an_out_of_order_queue(void **state) {
    shuffle_calls(test_second_queue(*state, TEST_OUT_OF_ORDER));
}

static void the_host_goes_on_while_the_device_is_held(void **state) {
    stream s = {.rt = *state};
    mcl_ring *ring = ring_for(&s, 3);
    assert_ok(feed(ring));
    s.gate = test_gate(s.rt);
    assert_ok(feed(ring));
    assert_ok(feed(ring));
    assert_ok(feed(ring)); /* it waits for the first frame, and not for the held ones behind it */
    assert_ok(mcl_ring_poll(ring));
    assert_true(s.consumed == 1 && mcl_ring_in_flight(ring) == 3);
    assert_ok(clSetUserEventStatus(s.gate, CL_COMPLETE));
    assert_ok(clFinish(s.rt->queue));
    assert_ok(mcl_ring_poll(ring));
    assert_int_equal(s.consumed, 4);
}

enum {
    KEPT_FRAMES = 7
};

typedef struct archive {
    mcl_runtime *rt;
    cl_kernel kernel;
    cl_mem kept;
    cl_event ends[KEPT_FRAMES];
} archive;

static cl_int keep_slowly(const mcl_ring_frame *frame, void *user) {
    archive *a = user;
    const mcl_launch_desc desc = {.global = {1}, .event = &a->ends[frame->number]};
    MCL_TRY(mcl_launch(a->rt, a->kernel, &desc,
                       MCL_ARGS(mcl_arg_mem(frame->input), mcl_arg_mem(a->kept),
                                mcl_arg_uint((cl_uint)frame->number))));
    return mcl_scope_own_event(a->rt->scope, *desc.event);
}

static cl_int expect_ended(const mcl_ring_frame *frame, void *user) {
    assert_int_equal(mcl_event_status(((archive *)user)->ends[frame->number]), CL_COMPLETE);
    return CL_SUCCESS;
}

static void a_frame_without_an_output_ends_with_its_kernel(void **state) {
    const mcl_kernel_desc code = {
        .name = "keep",
        .source = "kernel void keep(global volatile uchar *in, global uint *kept, uint number) {"
                  "    for (int i = 0; i < 20000; i++) kept[number] = in[0]; }"};
    archive a = {.rt = *state, .kept = fixture_zeros(*state, KEPT_FRAMES)};
    const mcl_ring_desc desc = {
        .input_size = BYTES, .process = keep_slowly, .consume = expect_ended, .user = &a};
    mcl_ring *ring;
    assert_ok(mcl_kernel_create(a.rt, &code, &a.kernel));
    assert_ok(mcl_ring_create(a.rt, &desc, &ring));
    for (size_t i = 0; i < KEPT_FRAMES; i++) {
        assert_ok(feed(ring));
        assert_ok(mcl_ring_poll(ring));
    }
    assert_ok(mcl_ring_drain(ring));
    for (size_t i = 0; i < KEPT_FRAMES; i++)
        assert_computed(fixture_read(a.rt, a.kept, i), byte_of(i, 0));
}

static cl_int do_nothing(const mcl_ring_frame *frame, void *user) {
    (void)frame, (void)user;
    return CL_SUCCESS;
}

static void a_long_stream_neither_copies_nor_grows(void **state) {
    for (size_t sides = 1; sides <= 3; sides++) {
        const mcl_ring_desc desc = {
            .input_size = sides & 1, .output_size = sides & 2, .process = do_nothing};
        const mcl_ring_frame *frame;
        mcl_ring *ring;
        size_t objects = 0;
        assert_ok(mcl_ring_create(*state, &desc, &ring));
        for (int i = 0; i < 50; i++) {
            assert_ok(mcl_ring_acquire(ring, &frame));
            assert_ok(mcl_ring_submit(ring));
            objects = i == 2 ? fake_mali()->live_objects : objects;
        }
        assert_int_equal(fake_mali()->live_objects, objects);
        assert_int_equal(fake_mali()->copy_calls, 0);
    }
}

static void a_failure_costs_one_frame(void **state) {
    stream s = {.rt = *state};
    mcl_ring *ring = ring_for(&s, 2);
    assert_fails(mcl_ring_submit(ring), CL_INVALID_OPERATION, "mcl_ring_acquire");
    assert_ok(feed(ring));
    s.process_status = MCL_ERROR_IO;
    assert_fails(feed(ring), MCL_ERROR_IO, "process failed");
    s.process_status = CL_SUCCESS;
    assert_ok(feed(ring));
    s.consume_status = MCL_ERROR_IO;
    assert_fails(feed(ring), MCL_ERROR_IO, "consume failed");
    s.consume_status = CL_SUCCESS;
    assert_ok(feed(ring));
    assert_ok(mcl_ring_drain(ring));
    assert_int_equal(s.consumed, 3);

    mcl_ring_desc desc = describe(&s, MCL_RING_MAX_DEPTH + 1);
    assert_fails(mcl_ring_create(s.rt, &desc, &ring), MCL_ERROR_TOO_LARGE, "at most 64");
    assert_null(ring);
    desc.depth = 0;
    desc.output_size = SIZE_MAX;
    assert_fails(mcl_ring_create(s.rt, &desc, &ring), MCL_ERROR_TOO_LARGE, "device's limit");
    desc.input_image = &(mcl_image_desc){0};
    assert_fails(mcl_ring_create(s.rt, &desc, &ring), CL_INVALID_VALUE, "not both");
    assert_fails(mcl_ring_create(s.rt, &(mcl_ring_desc){.process = copy}, &ring), CL_INVALID_VALUE,
                 "an input or an output");
    assert_fails(mcl_ring_create(s.rt, &(mcl_ring_desc){0}, &ring), CL_INVALID_VALUE, "process");
}

static void maps_and_unmaps_wait_for_their_lists(void **state) {
    mcl_runtime *rt = *state;
    cl_mem buffer = fixture_zeros(rt, 1);
    cl_event gates[2] = {test_gate(rt), test_gate(rt)}, mapped, unmapped;
    mcl_mapping mapping;
    assert_ok(mcl_map_async(rt, buffer, CL_MAP_READ | CL_MAP_WRITE,
                            &(mcl_map_desc){.wait_list = gates, .wait_count = 1, .event = &mapped},
                            &mapping));
    assert_ok(mcl_scope_own_event(rt->scope, mapped));
    assert_true(!mcl_map_ready(&mapping) && mcl_event_status(mapped) > CL_COMPLETE);
    assert_ok(clSetUserEventStatus(gates[0], CL_COMPLETE));
    assert_ok(mcl_map_wait(rt, &mapping));
    assert_true(mcl_map_ready(&mapping) && mcl_event_status(mapped) == CL_COMPLETE);
    *(cl_uint *)mapping.data += 5;

    assert_ok(mcl_unmap_async(
        rt, &(mcl_map_desc){.wait_list = gates + 1, .wait_count = 1, .event = &unmapped},
        &mapping));
    assert_ok(mcl_scope_own_event(rt->scope, unmapped));
    assert_true(mcl_event_status(unmapped) > CL_COMPLETE);
    assert_fails(mcl_map_wait(rt, &mapping), CL_INVALID_VALUE, "not open");
    assert_ok(clSetUserEventStatus(gates[1], CL_COMPLETE));
    assert_int_equal(fixture_read(rt, buffer, 0), 5);
}

static void an_unmap_cannot_overtake_its_map(void **state) {
    mcl_runtime *rt = test_second_queue(*state, TEST_OUT_OF_ORDER);
    cl_event gate = test_gate(rt), unmapped;
    mcl_mapping mapping;
    assert_ok(mcl_map_async(rt, fixture_zeros(rt, 1), CL_MAP_READ,
                            &(mcl_map_desc){.wait_list = &gate, .wait_count = 1}, &mapping));
    assert_ok(mcl_unmap_async(rt, &(mcl_map_desc){.event = &unmapped}, &mapping));
    assert_ok(mcl_scope_own_event(rt->scope, unmapped));
    assert_true(mcl_event_status(unmapped) > CL_COMPLETE);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(clWaitForEvents(1, &unmapped));
}

static void a_failed_event_is_refused_and_hangs_nothing(void **state) {
    mcl_runtime *rt = *state;
    cl_mem buffer = fixture_zeros(rt, 1);
    cl_event gate = test_gate(rt);
    const mcl_map_desc behind = {.wait_list = &gate, .wait_count = 1};
    mcl_mapping mapping;
    assert_ok(clSetUserEventStatus(gate, -1));
    assert_fails(mcl_map_async(rt, buffer, CL_MAP_READ, &behind, &mapping),
                 CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event 0");
    assert_ok(mcl_map_async(rt, buffer, CL_MAP_READ, NULL, &mapping));
    assert_fails(mcl_unmap_async(rt, &behind, &mapping),
                 CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event 0");
    assert_ok(mcl_unmap(rt, &mapping));
    assert_ok(clFinish(rt->queue));
}

/* The same program runs on the fake Mali, and with the argument "real" on the machine's device. */
int main(int argc, char **argv) {
    const struct CMUnitTest real[] = {
        device_test(frames_come_back_whole_and_in_order),
        device_test(so_they_do_on_an_out_of_order_queue),
        device_test(the_host_goes_on_while_the_device_is_held),
        device_test(a_frame_without_an_output_ends_with_its_kernel),
        device_test(maps_and_unmaps_wait_for_their_lists),
        device_test(an_unmap_cannot_overtake_its_map),
        device_test(a_failed_event_is_refused_and_hangs_nothing),
    };
    const struct CMUnitTest fake[] = {
        fake_test_on_all(frames_come_back_whole_and_in_order),
        fake_test(the_host_goes_on_while_the_device_is_held, "g610"),
        fake_test(a_long_stream_neither_copies_nor_grows, "g610"),
        fake_test(a_failure_costs_one_frame, "t860"),
        fake_test(maps_and_unmaps_wait_for_their_lists, "t860"),
    };
    return argc > 1 && strcmp(argv[1], "real") == 0 ? cmocka_run_group_tests(real, NULL, NULL)
                                                    : cmocka_run_group_tests(fake, NULL, NULL);
}
