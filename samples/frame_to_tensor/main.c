/* Streams camera frames through the GPU, and gets a network's input tensors back.
 *
 * 1. Open the input, and make a plan, which compiles the kernels.
 * 2. For each frame, `process` enqueues one launch that crops, scales, converts and normalises it.
 * 3. Meanwhile the CPU gets the next frame. That loop is in ../frame_input/stream.c.
 * 4. `consume` writes each result straight from the device's memory. */
#include "clip.h"
#include "sink.h"

#include <malicl/frame.h>

typedef struct job {
    sample *s;
    settings *settings;
    frame_input *input;
    sink sink;
    mcl_frame_plan *plan;
    mcl_frame_args args;
    bool uses_images;
} job;

static cl_int enqueue(void *user) {
    job *j = user;
    return mcl_frame_enqueue(j->plan, &j->args);
}

/* This is called when a frame has come. It enqueues the work, and does not wait. */
static cl_int process(const mcl_frame *frame, const mcl_ring_frame *slot, void *user) {
    job *j = user;
    const settings *o = j->settings;
    j->args = (mcl_frame_args){.src = frame,
                               .crops = o->crops,
                               .crop_count = o->crop_count,
                               .width = o->size[0],
                               .height = o->size[1],
                               .dst = slot->output};
    if (slot->number == 0) {
        MCL_TRY(sample_time(j->s, &j->s->kernel_ms, enqueue, j));
        MCL_TRY(frame_input_check(j->input, slot, &o->plan, &j->args));
        j->uses_images = mcl_frame_uses_images(j->plan, &j->args);
    }
    return enqueue(j);
}

/* This is called when a frame's work has ended, with the result mapped for reading. */
static cl_int consume(const mcl_ring_frame *slot, void *user) {
    job *j = user;
    return sink_write(&j->sink, slot->out.data);
}

static cl_int stream(void *user) {
    job *j = user;
    const settings *o = j->settings;
    const size_t entry_size = mcl_frame_entry_size(&o->plan, o->size[0], o->size[1]);
    const frame_input_work work = {mcl_size_mul(entry_size, o->crop_count), process, consume, j};
    return frame_input_stream(j->input, &work);
}

static cl_int run(sample *s, void *user) {
    settings *o = user;
    job j = {.s = s, .settings = o};
    const frame_painter painter = clip_painter(&(clip){.scope = s->rt->scope});
    MCL_TRY(frame_input_open(s, &o->input, &painter, &j.input));
    MCL_TRY(settings_complete(o, j.input, !s->operand));
    MCL_TRY(sink_open(s->rt->scope, o, &j.sink));

    /* The plan depends on the formats alone. Sizes and crops could change with every frame. */
    const cl_int status = mcl_frame_plan_create(s->rt, &o->plan, &j.plan);
    MCL_TRY(status == CL_INVALID_VALUE ? SAMPLE_BAD_USAGE : status);

    MCL_TRY(sink_collect(&j.sink, stream, &j));
    sink_report(&j.sink, s->out);
    report_text(s->out, "read_through", "%s", j.uses_images ? "images" : "buffers");

    /* If the input was cut short, that is an error, but the whole frames have been written. */
    return frame_input_finish(j.input);
}

int main(int argc, char **argv) {
    static settings chosen;
    return settings_run(argc, argv, &chosen, run);
}
