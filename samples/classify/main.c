/* Names what is in a picture, or in each frame of a video or a camera.
 *
 * 1. Load the network, and plan it. That compiles its kernels and records its launches.
 * 2. For each frame, `process` enqueues one launch that writes the first convolution's input, and
 *    then the network. It does not wait.
 * 3. Meanwhile the CPU gets the next frame. That loop is in ../frame_input/stream.c.
 * 4. `consume` reads the scores straight from the device's memory. */
#include "answers.h"
#include "model.h"
#include "shapes.h"

#include "shapes.onnx.h"

#include <malicl/frame.h>
#include <malicl/net.h>

typedef struct job {
    sample *s;
    frame_input *input;
    mcl_frame_plan_desc conversion; /* from a frame's pixels to the network's numbers */
    mcl_frame_plan *converter;
    mcl_frame_crop crop;
    mcl_frame_args picture;
    mcl_net_plan *network;
    cl_mem scores;
    answers answers;
} job;

/* The queue runs in order, so all frames can share the network's input and its layers' memory. Only
 * the two ends, which the CPU touches, need a buffer for each frame in flight. */
static cl_int enqueue(void *user) {
    job *j = user;
    MCL_TRY(mcl_frame_enqueue(j->converter, &j->picture));
    return mcl_net_enqueue(j->network, &(mcl_net_args){.outputs = &j->scores});
}

/* This is called when a frame has come. The first one is also timed, and checked on the CPU. */
static cl_int process(const mcl_frame *frame, const mcl_ring_frame *slot, void *user) {
    job *j = user;
    j->picture.src = frame;
    j->scores = slot->output;
    if (slot->number == 0) {
        MCL_TRY(sample_time(j->s, &j->s->kernel_ms, enqueue, j));
        MCL_TRY(frame_input_check(j->input, slot, &j->conversion, &j->picture));
    }
    return enqueue(j);
}

/* This is called when a frame's work has ended, with its scores mapped for reading. */
static cl_int consume(const mcl_ring_frame *slot, void *user) {
    job *j = user;
    if (answers_rank(&j->answers, slot->out.data))
        return answers_report_frame(&j->answers, slot->number);

    /* An overflow in fp16 makes every score NaN, and the network knows which layer it was. */
    MCL_TRY(mcl_net_wait(j->network));
    return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "the model's scores are not finite, so they name no "
                                            "class: check its weights, --mean and --std");
}

static cl_int prepare_network(job *j, const settings *o, model *m) {
    const mcl_net_desc desc = {.path = o->model,
                               .data = o->model ? NULL : shapes_onnx,
                               .size = o->model ? 0 : sizeof shapes_onnx - 1,
                               .precision = o->precision};
    mcl_net *net;
    MCL_TRY(mcl_net_load(j->s->rt, &desc, &net));
    MCL_TRY(model_inspect(j->s->rt->scope, mcl_net_info_of(net), o, m));

    /* m->input fixes any open sizes. Its `pixels` asks for the layout that convolutions read. */
    MCL_TRY(mcl_net_plan_create(net, &(mcl_net_plan_desc){&m->input, 1}, &j->network));
    return model_count_classes(mcl_net_plan_info_of(j->network)->outputs, m);
}

/* The frame routine crops, scales, converts the colours and normalises, into the plan's input. */
static cl_int prepare_conversion(job *j, const settings *o, const model *m) {
    const mcl_net_tensor *tensor = mcl_net_plan_info_of(j->network)->inputs;
    j->conversion = m->conversion;
    j->conversion.format = j->input->layout.format;
    j->conversion.type = tensor->type;
    j->picture = (mcl_frame_args){.crops = &j->crop,
                                  .crop_count = 1,
                                  .width = m->width,
                                  .height = m->height,
                                  .dst = tensor->buffer};
    MCL_TRY(model_choose_crop(m, o, j->input, &j->crop));
    return mcl_frame_plan_create(j->s->rt, &j->conversion, &j->converter);
}

static cl_int run(sample *s, void *user) {
    const settings *o = user;
    job j = {.s = s};
    model m;
    MCL_TRY(frame_input_open(s, &o->input, &shapes_painter, &j.input));
    const cl_int status = prepare_network(&j, o, &m);
    MCL_TRY(status == MCL_ERROR_UNSUPPORTED ? MCL_ERROR_BAD_DATA : status); /* not the device's */
    MCL_TRY(prepare_conversion(&j, o, &m));
    MCL_TRY(answers_open(s, o, &m, j.input, &j.answers));

    const size_t scores_size = mcl_net_plan_info_of(j.network)->outputs->size;
    MCL_TRY(frame_input_stream(j.input, &(frame_input_work){scores_size, process, consume, &j}));
    answers_report_last(&j.answers);
    return frame_input_finish(j.input);
}

int main(int argc, char **argv) {
    return settings_run(argc, argv, run);
}
