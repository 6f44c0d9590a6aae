/* Wait lists and events, on both kinds of queue. Each frame is of one colour, and takes two passes
 * through the plan's scratch picture. */
#include "test_support.h"

#include <malicl/resize.h>
#include <pthread.h>
#include <unistd.h>

enum {
    SRC_BYTES = 600 * 400 * 4,
    DST_PIXELS = 5 * 3
};

typedef struct fixture {
    mcl_runtime *parent, *rt;
    mcl_resize_plan *plan;
} fixture;

typedef struct frame {
    cl_uint colour;
    cl_mem src, dst;
    cl_event done;
} frame;

static int set_up(void **state) {
    static fixture f;
    const cl_command_queue_properties properties = *(cl_command_queue_properties *)*state;
    assert_ok(mcl_runtime_create(NULL, &f.parent));
    f.rt = test_second_queue(f.parent, properties);
    const mcl_resize_desc desc = {.src_width = 600,
                                  .src_height = 400,
                                  .dst_width = 5,
                                  .dst_height = 3,
                                  .memory = MCL_RESIZE_BUFFERS};
    assert_ok(mcl_resize_plan_create(f.rt, &desc, &f.plan));
    *state = &f;
    return 0;
}

static int tear_down(void **state) {
    const fixture *f = *state;
    assert_ok(clFinish(f->rt->queue));
    mcl_runtime_destroy(f->parent);
    return 0;
}

static frame new_frame(const fixture *f, cl_uint number) {
    static cl_uint pixels[SRC_BYTES / 4];
    frame made = {.colour = 0xff010203U + 0x102030U * number};
    for (size_t i = 0; i < MCL_COUNT(pixels); i++)
        pixels[i] = made.colour;
    assert_ok(
        mcl_buffer_create(f->rt, &(mcl_buffer_desc){.size = SRC_BYTES, .data = pixels}, &made.src));
    assert_ok(mcl_buffer_create(f->rt, &(mcl_buffer_desc){.size = DST_PIXELS * 4}, &made.dst));
    return made;
}

/* A `height` of 0 is the plan's own. */
static cl_int scale(const fixture *f, frame *picture, cl_event after, size_t height) {
    const mcl_resize_args args = {.src = picture->src,
                                  .dst = picture->dst,
                                  .wait_list = &after,
                                  .wait_count = after != NULL,
                                  .event = &picture->done,
                                  .src_height = height};
    MCL_TRY(mcl_resize_enqueue(f->plan, &args));
    return mcl_scope_own_event(f->rt->scope, picture->done);
}

static void await(const fixture *f, cl_event event) {
    assert_ok(clFlush(f->rt->queue));
    for (const double start = mcl_clock_ms(); mcl_event_status(event) > CL_COMPLETE; usleep(1000))
        assert_that(mcl_clock_ms() - start < 60000, "the event never ended");
}

static void assert_scaled(const fixture *f, const frame *picture) {
    cl_uint pixels[DST_PIXELS];
    cl_event read; /* a blocking read would make PoCL finish the whole queue */
    assert_ok(clEnqueueReadBuffer(f->rt->queue, picture->dst, CL_FALSE, 0, sizeof pixels, pixels, 1,
                                  &picture->done, &read));
    await(f, read);
    clReleaseEvent(read);
    for (size_t i = 0; i < DST_PIXELS; i++)
        assert_int_equal(pixels[i], picture->colour);
}

/* Each new size replaces the tables and may replace the scratch picture, under the waiting frames.
 */
static void waiting_frames_outlive_their_sizes_and_their_plan(void **state) {
    const fixture *f = *state;
    cl_event gate = test_gate(f->rt);
    frame frames[6];
    for (cl_uint i = 0; i < MCL_COUNT(frames); i++)
        frames[i] = new_frame(f, i);
    for (size_t i = 0; i < MCL_COUNT(frames); i++)
        assert_ok(scale(f, &frames[i], gate, 200 + i / 2 * 100));
    mcl_resize_plan_destroy(f->plan);
    assert_true(mcl_event_status(frames[0].done) > CL_COMPLETE);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    for (size_t i = 0; i < MCL_COUNT(frames); i++)
        assert_scaled(f, &frames[i]);
}

static void a_failed_event_is_refused(void **state) {
    const fixture *f = *state;
    frame picture = new_frame(f, 1);
    cl_event gate = test_gate(f->rt);
    assert_ok(clSetUserEventStatus(gate, -1));
    assert_fails(scale(f, &picture, gate, 0), -14, "event 0 of the wait list");
    assert_ok(scale(f, &picture, NULL, 0));
    assert_scaled(f, &picture);
}

static void a_cancelled_frame_does_not_stop_later_ones(void **state) {
    const fixture *f = *state;
    frame cancelled = new_frame(f, 1), later = new_frame(f, 2);
    cl_event gate = test_gate(f->rt);
    assert_ok(scale(f, &cancelled, gate, 0));
    assert_ok(clSetUserEventStatus(gate, -1));
    await(f, cancelled.done);
    assert_true(mcl_event_status(cancelled.done) < 0);
    assert_ok(scale(f, &later, NULL, 0));
    assert_scaled(f, &later);
}

/* A barrier or a marker would wait for the fill, which waits for the end of the test. */
static void unrelated_commands_are_not_waited_for(void **state) {
    const fixture *f = *state;
    test_skip_unless_commands_overtake(f->rt);
    frame other = new_frame(f, 0), first = new_frame(f, 1), second = new_frame(f, 2);
    cl_event gate = test_gate(f->rt);
    assert_ok(clEnqueueFillBuffer(f->rt->queue, other.dst, "x", 1, 0, 4, 1, &gate, NULL));
    assert_ok(scale(f, &first, NULL, 0));
    assert_ok(scale(f, &second, NULL, 0));
    assert_scaled(f, &first);
    assert_scaled(f, &second);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
}

/* These queues have no profiling. */
static void kernel_ms_falls_back_to_the_host_clock(void **state) {
    const fixture *f = *state;
    frame picture = new_frame(f, 1);
    double ms = 0;
    const mcl_resize_args args = {
        .src = picture.src, .dst = picture.dst, .event = &picture.done, .kernel_ms = &ms};
    assert_ok(mcl_resize_enqueue(f->plan, &args));
    assert_ok(mcl_scope_own_event(f->rt->scope, picture.done));
    assert_int_equal(mcl_runtime_clock(f->rt), MCL_CLOCK_HOST);
    assert_int_equal(mcl_event_status(picture.done), CL_COMPLETE);
    assert_true(ms > 0);
    assert_scaled(f, &picture);
}

typedef struct call {
    mcl_resize_plan *plan;
    mcl_resize_args args;
    cl_int status;
} call;

static void *call_once_let_in(void *user) {
    call *c = user;
    do
        c->status = mcl_resize_enqueue(c->plan, &c->args);
    while (c->status == CL_INVALID_OPERATION);
    return NULL;
}

/* `kernel_ms` keeps the first thread in the plan until the gate opens. */
static void a_second_thread_is_turned_away(void **state) {
    const fixture *f = *state;
    const frame picture = new_frame(f, 1);
    cl_event gate = test_gate(f->rt);
    call first = {f->plan, .args = {picture.src, picture.dst, .wait_list = &gate, .wait_count = 1,
                                    .kernel_ms = &(double){0}}};
    pthread_t thread;
    cl_int status;
    assert_int_equal(pthread_create(&thread, NULL, call_once_let_in, &first), 0);
    while ((status = mcl_resize_enqueue(f->plan, &(mcl_resize_args){0})) == CL_INVALID_MEM_OBJECT)
        usleep(1000);
    assert_fails(status, CL_INVALID_OPERATION, "another thread");
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    pthread_join(thread, NULL);
    assert_ok(first.status);
}

#define on(function, queue)                                                                        \
    { #function " " #queue, function, set_up, tear_down, &(queue) }
#define on_both(function) on(function, in_order), on(function, out_of_order)

int main(void) {
    cl_command_queue_properties in_order = 0, out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    const struct CMUnitTest tests[] = {
        on_both(waiting_frames_outlive_their_sizes_and_their_plan),
        on_both(a_failed_event_is_refused),
        on_both(a_cancelled_frame_does_not_stop_later_ones),
        on(unrelated_commands_are_not_waited_for, out_of_order),
        on_both(kernel_ms_falls_back_to_the_host_clock),
        on(a_second_thread_is_turned_away, in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
