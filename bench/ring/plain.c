/* The peer: a double-buffered loop in plain OpenCL, with maps that do not block. */
#include "loop.h"

typedef struct slot {
    cl_mem input, output;
    void *in, *out;
    cl_event in_mapped, out_mapped; /* NVIDIA's driver can end the later map first */
} slot;

static cl_int map(const loop *l, cl_mem mem, cl_map_flags flags, cl_event *event, void **data) {
    cl_int status;
    *data = clEnqueueMapBuffer(l->rt->queue, mem, CL_FALSE, flags, 0, l->bytes, 0, NULL, event,
                               &status);
    return mcl_error_check(status, "clEnqueueMapBuffer");
}

static cl_int unmap(const loop *l, cl_mem mem, void **data) {
    if (*data)
        MCL_TRY_CL(clEnqueueUnmapMemObject(l->rt->queue, mem, *data, 0, NULL, NULL));
    *data = NULL;
    return CL_SUCCESS;
}

static cl_int wait_for(cl_event *event) {
    if (!*event)
        return CL_SUCCESS;
    const cl_int status = clWaitForEvents(1, event);
    clReleaseEvent(*event);
    *event = NULL;
    return mcl_error_check(status, "clWaitForEvents");
}

static cl_int submit(const loop *l, slot *s) {
    const size_t global = l->bytes / sizeof(cl_uint4), local = 64;
    MCL_TRY(unmap(l, s->input, &s->in));
    MCL_TRY_CL(clSetKernelArg(l->kernel, 0, sizeof(cl_mem), &s->input));
    MCL_TRY_CL(clSetKernelArg(l->kernel, 1, sizeof(cl_mem), &s->output));
    MCL_TRY_CL(clSetKernelArg(l->kernel, 2, sizeof l->device_rounds, &l->device_rounds));
    MCL_TRY_CL(
        clEnqueueNDRangeKernel(l->rt->queue, l->kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    MCL_TRY(map(l, s->output, CL_MAP_READ, &s->out_mapped, &s->out));
    MCL_TRY(map(l, s->input, CL_MAP_WRITE_INVALIDATE_REGION, &s->in_mapped, &s->in));
    return mcl_error_check(clFlush(l->rt->queue), "clFlush");
}

static cl_int run(const loop *l, slot slots[DEPTH]) {
    for (size_t i = 0; i < DEPTH; i++)
        MCL_TRY(map(l, slots[i].input, CL_MAP_WRITE_INVALIDATE_REGION, &slots[i].in_mapped,
                    &slots[i].in));
    for (size_t number = 0; number < l->frames + DEPTH; number++) {
        slot *s = &slots[number % DEPTH];
        MCL_TRY(wait_for(&s->out_mapped));
        MCL_TRY(wait_for(&s->in_mapped));
        if (s->out)
            MCL_TRY(loop_check(l, number - DEPTH, s->out));
        MCL_TRY(unmap(l, s->output, &s->out));
        if (number < l->frames) {
            loop_fill(l, number, s->in);
            MCL_TRY(submit(l, s));
        }
    }
    return CL_SUCCESS;
}

cl_int loop_in_plain_opencl(loop *l) {
    slot slots[DEPTH];
    for (size_t i = 0; i < DEPTH; i++)
        slots[i] = (slot){.input = l->inputs[i], .output = l->outputs[i]};
    const cl_int status = run(l, slots);
    for (size_t i = 0; i < DEPTH; i++) {
        MCL_TRY(wait_for(&slots[i].out_mapped));
        MCL_TRY(wait_for(&slots[i].in_mapped));
        MCL_TRY(unmap(l, slots[i].input, &slots[i].in));
        MCL_TRY(unmap(l, slots[i].output, &slots[i].out));
    }
    return status;
}
