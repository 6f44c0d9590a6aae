/* Compares what the frame routine has written with a reference on the CPU. */
#include "source.h"

#include "frame_reference.h"

#include <math.h>
#include <string.h>

enum {
    CHECKED_PIXELS = 20000 /* about so many, spread over the batch, since the reference is slow */
};

/* One level, and what the type cannot hold of a value that is far from 0, or very near it. */
static double tolerance(const mcl_frame_plan_desc *plan) {
    const bool half = plan->type == MCL_FRAME_F16;
    double lost = 0;
    for (size_t c = 0; c < 3 && plan->type != MCL_FRAME_U8; c++)
        lost = fmax(lost, half ? fabsf(plan->mean[c]) * 0x1p-10 + plan->std[c] * 0x1p-24
                               : fabsf(plan->mean[c]) * 0x1p-21);
    return 1 + 255 * lost;
}

static cl_int compare(const mcl_frame_args *args, frame_reference_job job, const char *batch) {
    const size_t entry_size = mcl_frame_entry_size(&job.plan, job.width, job.height);
    size_t step = job.width * job.height * args->crop_count / CHECKED_PIXELS + 1;
    while (step > 1 && (step % 2 == 0 || job.width % step == 0)) /* or it would miss columns */
        step++;
    for (size_t i = 0; i < args->crop_count; i++) {
        job.crop = args->crops[i];
        const double error = frame_reference_error(&job, batch + i * entry_size, step);
        if (!(error <= tolerance(&job.plan)))
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT,
                            "crop %zu of the first frame is %.3g levels from the CPU's result",
                            i + 1, error);
    }
    return CL_SUCCESS;
}

cl_int frame_input_check(frame_input *input, const mcl_ring_frame *slot,
                         const mcl_frame_plan_desc *plan, const mcl_frame_args *args) {
    const source *from = (source *)input;
    mcl_runtime *rt = from->s->rt;
    frame_reference_job job = {input->layout, .plan = *plan, .width = args->width,
                               .height = args->height};
    mcl_mapping batch, frame;
    MCL_TRY(mcl_map(rt, args->dst, CL_MAP_READ, &batch));
    if (from->camera) {
        job.frame = from->latest->layout;
        memcpy((void *)job.memory, from->latest->data, sizeof job.memory);
    } else {
        MCL_TRY(mcl_map(rt, slot->input, CL_MAP_READ, &frame));
        job.memory[0] = frame.data;
    }
    MCL_TRY(compare(args, job, batch.data));
    if (!from->camera)
        MCL_TRY(mcl_unmap(rt, &frame));
    return mcl_unmap(rt, &batch);
}
