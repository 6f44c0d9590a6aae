#include "check.h"

#include "frame_reference.h"

#include <math.h>

enum {
    CHECKED_PIXELS = 20000 /* about so many, spread over the batch, since the reference is slow */
};

typedef struct call {
    mcl_frame_plan *plan;
    const mcl_frame_args *args;
} call;

static cl_int enqueue(void *user) {
    const call *c = user;
    return mcl_frame_enqueue(c->plan, c->args);
}

/* One level, and what the type cannot hold of a value that is far from 0, or very near it. */
static double tolerance(const mcl_frame_plan_desc *plan) {
    const bool half = plan->type == MCL_FRAME_F16;
    double lost = 0;
    for (size_t c = 0; c < 3 && plan->type != MCL_FRAME_U8; c++)
        lost = fmax(lost, half ? fabsf(plan->mean[c]) * 0x1p-10 + plan->std[c] * 0x1p-24
                               : fabsf(plan->mean[c]) * 0x1p-21);
    return 1 + 255 * lost;
}

static cl_int compare(const settings *o, frame_reference_job job, const char *batch) {
    const size_t entry_size = mcl_frame_entry_size(&o->plan, o->size[0], o->size[1]);
    size_t step = o->size[0] * o->size[1] * o->crop_count / CHECKED_PIXELS + 1;
    while (step > 1 && (step % 2 == 0 || o->size[0] % step == 0)) /* or it would miss columns */
        step++;
    for (size_t i = 0; i < o->crop_count; i++) {
        job.crop = o->crops[i];
        const double error = frame_reference_error(&job, batch + i * entry_size, step);
        if (!(error <= tolerance(&o->plan)))
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT,
                            "crop %zu of the first frame is %.3g levels from the CPU's result",
                            i + 1, error);
    }
    return CL_SUCCESS;
}

cl_int time_and_check(sample *s, const settings *o, mcl_frame_plan *plan,
                      const mcl_frame_args *args, frame_input *input, const mcl_ring_frame *slot) {
    frame_reference_job job = {.plan = o->plan, .width = o->size[0], .height = o->size[1]};
    mcl_mapping batch;
    MCL_TRY(sample_time(s, &s->kernel_ms, enqueue, &(call){plan, args}));
    MCL_TRY(frame_input_peek(input, slot, &job.frame, job.memory));
    MCL_TRY(mcl_map(s->rt, args->dst, CL_MAP_READ, &batch));
    MCL_TRY(compare(o, job, batch.data));
    return mcl_unmap(s->rt, &batch);
}
