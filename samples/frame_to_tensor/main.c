/* Streams camera frames through the GPU, and gets a network's input tensors back.
 *
 * 1. Make a plan, which compiles the kernels, and a ring of zero-copy frames.
 * 2. Read each frame straight into the ring's memory, and submit it.
 * 3. While the CPU reads the next frame, one launch crops, scales, converts and normalises it.
 * 4. Write each result straight from the ring's memory.
 *
 * Nothing is allocated in the loop, so a stream of any length takes the same memory. */
#include "check.h"
#include "sink.h"
#include "source.h"
#include "speed.h"

#include <malicl/frame.h>

typedef struct job {
    sample *s;
    settings *settings;
    source source;
    sink sink;
    speed speed;
    mcl_frame_plan *plan;
    mcl_ring *ring;
    mcl_frame *frames[MCL_RING_MAX_DEPTH]; /* the planes in each of the ring's input buffers */
    bool uses_images;
} job;

/* The ring calls this when a frame is submitted. It enqueues the work, and does not wait. */
static cl_int process(const mcl_ring_frame *frame, void *user) {
    job *j = user;
    const settings *o = j->settings;

    /* An mcl_frame only says where the planes lie, so one serves every frame of its slot. */
    if (!j->frames[frame->slot]) {
        mcl_frame_desc planes = o->frame;
        planes.planes[0].memory = frame->input;
        MCL_TRY(mcl_frame_create(j->s->rt, &planes, &j->frames[frame->slot]));
    }
    const mcl_frame_args args = {.src = j->frames[frame->slot],
                                 .crops = o->crops,
                                 .crop_count = o->crop_count,
                                 .width = o->size[0],
                                 .height = o->size[1],
                                 .dst = frame->output};
    if (frame->number == 0) {
        MCL_TRY(time_and_check(j->s, o, j->plan, &args, frame->input));
        j->uses_images = mcl_frame_uses_images(j->plan, &args);
    }
    speed_frame_begins(&j->speed, frame);
    return mcl_frame_enqueue(j->plan, &args);
}

/* The ring calls this when a frame's work has ended, with the result mapped for reading. */
static cl_int consume(const mcl_ring_frame *frame, void *user) {
    job *j = user;
    speed_frame_ends(&j->speed, frame);
    speed_show_progress(&j->speed, source_fraction(&j->source), j->s->out);
    return sink_write(&j->sink, frame->out.data);
}

/* A camera is slower than the GPU. Results should not wait in the ring for its next frame. */
static cl_int deliver_finished_frames(void *ring) {
    return mcl_ring_poll(ring);
}

static cl_int stream(void *user) {
    job *j = user;
    while (!j->source.ended) {
        const mcl_ring_frame *frame;
        MCL_TRY(mcl_ring_acquire(j->ring, &frame));
        MCL_TRY(source_read(&j->source, frame->in.data, deliver_finished_frames, j->ring));
        if (!j->source.ended)
            MCL_TRY(mcl_ring_submit(j->ring));
    }
    MCL_TRY(mcl_ring_drain(j->ring));
    speed_stop(&j->speed);
    return CL_SUCCESS;
}

static cl_int run(sample *s, void *user) {
    settings *o = user;
    job j = {.s = s, .settings = o};
    MCL_TRY(source_open(s->rt->scope, s->operand, o, &j.source));
    MCL_TRY(settings_complete(o, s->operand));
    MCL_TRY(sink_open(s->rt->scope, o, &j.sink));

    /* The plan depends on the formats alone. Sizes and crops could change with every frame. */
    const cl_int status = mcl_frame_plan_create(s->rt, &o->plan, &j.plan);
    MCL_TRY(status == CL_INVALID_VALUE ? SAMPLE_BAD_USAGE : status);
    const size_t entry_size = mcl_frame_entry_size(&o->plan, o->size[0], o->size[1]);
    const mcl_ring_desc ring = {.depth = o->in_flight,
                                .input_size = j.source.frame_size,
                                .output_size = mcl_size_mul(entry_size, o->crop_count),
                                .process = process,
                                .consume = consume,
                                .user = &j};
    MCL_TRY(mcl_ring_create(s->rt, &ring, &j.ring));

    MCL_TRY(sink_collect(&j.sink, stream, &j));

    source_report(&j.source, s->out);
    report_text(s->out, "read_through", "%s", j.uses_images ? "images" : "buffers");
    sink_report(&j.sink, s->out);
    speed_report(&j.speed, s->out);

    /* If the input was cut short, that is an error, but the whole frames have been written. */
    return source_outcome(&j.source);
}

int main(int argc, char **argv) {
    static settings chosen;
    return settings_run(argc, argv, &chosen, run);
}
