/* The maps of a frame are enqueued right behind its kernels, and so ahead of the next frame's. A
 * wait for them is then a wait for that frame alone, and the device always has the next one. */
#include "internal.h"

struct mcl_ring {
    mcl_runtime *rt; /* nested, and the owner of all this */
    mcl_ring_desc desc;
    bool out_of_order, acquired;
    atomic_bool in_use;
    uint64_t submitted, consumed;
    cl_event markers[MCL_RING_MAX_DEPTH]; /* the ends of the frames, if they have no output */
    mcl_ring_frame frames[];
};

static cl_int check_side(const char *side, size_t size, const mcl_image_desc *image) {
    if (size && image)
        return MCL_FAIL(CL_INVALID_VALUE, "a ring takes `%s_size` or `%s_image`, not both", side,
                        side);
    if (image && image->buffer)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "`%s_image` cannot have a `buffer`, since all frames would share it", side);
    if (image && image->device_only)
        return MCL_FAIL(CL_INVALID_VALUE, "`%s_image` is mapped, so it cannot be `device_only`",
                        side);
    return CL_SUCCESS;
}

static cl_int check_desc(const mcl_ring_desc *desc) {
    if (!desc->process)
        return MCL_FAIL(CL_INVALID_VALUE, "a ring needs a `process` function");
    if (!desc->input_size && !desc->input_image && !desc->output_size && !desc->output_image)
        return MCL_FAIL(CL_INVALID_VALUE, "a ring needs an input or an output");
    if (desc->depth > MCL_RING_MAX_DEPTH)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "a ring holds at most %d frames, not %zu",
                        MCL_RING_MAX_DEPTH, desc->depth);
    if (desc->input_image && desc->input_image->data)
        return MCL_FAIL(CL_INVALID_VALUE, "`input_image` takes no `data`: you fill each frame");
    MCL_TRY(check_side("input", desc->input_size, desc->input_image));
    return check_side("output", desc->output_size, desc->output_image);
}

static cl_int create_memory(mcl_runtime *rt, size_t size, const mcl_image_desc *image,
                            cl_mem *memory) {
    if (image)
        return mcl_image_create(rt, image, memory);
    return size ? mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size}, memory) : CL_SUCCESS;
}

static cl_int start_input_map(mcl_ring *ring, mcl_ring_frame *frame) {
    if (!frame->input || frame->in.record)
        return CL_SUCCESS;
    return mcl_map_async(ring->rt, frame->input, CL_MAP_WRITE_INVALIDATE_REGION, NULL, &frame->in);
}

static cl_int open_ring(mcl_runtime *rt, const mcl_ring_desc *desc, mcl_ring **made) {
    const size_t depth = desc->depth ? desc->depth : 2;
    mcl_ring *ring = mcl_scope_alloc(rt->scope, 1, sizeof *ring + depth * sizeof *ring->frames);
    if (!ring)
        return CL_OUT_OF_HOST_MEMORY;
    cl_command_queue_properties properties;
    MCL_TRY(mcl_queue_properties(rt->queue, &properties));
    ring->rt = rt;
    ring->desc = *desc;
    ring->desc.depth = depth;
    ring->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    for (size_t i = 0; i < depth; i++) {
        mcl_ring_frame *frame = &ring->frames[i];
        frame->slot = i;
        MCL_TRY(create_memory(rt, desc->input_size, desc->input_image, &frame->input));
        MCL_TRY(create_memory(rt, desc->output_size, desc->output_image, &frame->output));
        MCL_TRY(start_input_map(ring, frame));
    }
    *made = ring;
    return CL_SUCCESS;
}

cl_int mcl_ring_create(mcl_runtime *rt, const mcl_ring_desc *desc, mcl_ring **ring) {
    mcl_runtime *nested;
    *ring = NULL;
    MCL_TRY(check_desc(desc));
    MCL_TRY(mcl_runtime_nest(rt, &nested));
    const cl_int status = open_ring(nested, desc, ring);
    if (status != CL_SUCCESS)
        mcl_runtime_destroy(nested);
    return status;
}

static mcl_ring_frame *frame_at(mcl_ring *ring, uint64_t number) {
    return &ring->frames[number % ring->desc.depth];
}

/* A frame ends with the map of its output, or else with a marker. The map of its input will not
 * do: NVIDIA's driver ends a map that discards the contents at once, ahead of earlier commands. */
static cl_int mark_end(mcl_ring *ring, mcl_ring_frame *frame) {
    if (frame->output)
        return mcl_map_async(ring->rt, frame->output, CL_MAP_READ, NULL, &frame->out);
    cl_event marker, *kept = &ring->markers[frame->slot];
    MCL_TRY_CL(clEnqueueMarkerWithWaitList(ring->rt->queue, 0, NULL, &marker));
    MCL_TRY(mcl_scope_own_event(ring->rt->scope, marker));
    mcl_scope_release(ring->rt->scope, *kept);
    *kept = marker;
    return CL_SUCCESS;
}

static bool has_ended(const mcl_ring *ring, const mcl_ring_frame *frame) {
    return frame->output ? mcl_map_ready(&frame->out)
                         : mcl_event_status(ring->markers[frame->slot]) <= CL_COMPLETE;
}

static cl_int consume_oldest(mcl_ring *ring) {
    mcl_ring_frame *frame = frame_at(ring, ring->consumed++);
    if (frame->output)
        MCL_TRY(mcl_map_wait(ring->rt, &frame->out));
    else
        MCL_TRY_CL(clWaitForEvents(1, &ring->markers[frame->slot]));
    return ring->desc.consume ? ring->desc.consume(frame, ring->desc.user) : CL_SUCCESS;
}

size_t mcl_ring_in_flight(const mcl_ring *ring) {
    return (size_t)(ring->submitted - ring->consumed);
}

static cl_int acquire(mcl_ring *ring, const mcl_ring_frame **frame) {
    mcl_ring_frame *next = frame_at(ring, ring->submitted);
    if (mcl_ring_in_flight(ring) == ring->desc.depth)
        MCL_TRY(consume_oldest(ring));
    MCL_TRY(start_input_map(ring, next)); /* it is mapped already, unless a submit failed */
    if (next->input)
        MCL_TRY(mcl_map_wait(ring->rt, &next->in));
    next->number = ring->submitted;
    ring->acquired = true;
    *frame = next;
    return CL_SUCCESS;
}

static cl_int keep_order(const mcl_ring *ring) {
    if (ring->out_of_order)
        MCL_TRY_CL(clEnqueueBarrierWithWaitList(ring->rt->queue, 0, NULL, NULL));
    return CL_SUCCESS;
}

static cl_int submit(mcl_ring *ring) {
    mcl_ring_frame *frame = frame_at(ring, ring->submitted);
    if (!ring->acquired)
        return MCL_FAIL(CL_INVALID_OPERATION, "no frame is acquired: call mcl_ring_acquire first");
    ring->acquired = false;
    if (frame->in.record)
        MCL_TRY(mcl_unmap(ring->rt, &frame->in));
    if (frame->out.record)
        MCL_TRY(mcl_unmap(ring->rt, &frame->out));
    MCL_TRY(keep_order(ring));
    const cl_int status = ring->desc.process(frame, ring->desc.user);
    MCL_TRY(keep_order(ring));
    MCL_TRY(status);
    MCL_TRY(mark_end(ring, frame));
    MCL_TRY(start_input_map(ring, frame));
    ring->submitted++;
    return CL_SUCCESS;
}

static cl_int consume_all(mcl_ring *ring, bool wait) {
    while (mcl_ring_in_flight(ring) && (wait || has_ended(ring, frame_at(ring, ring->consumed))))
        MCL_TRY(consume_oldest(ring));
    return CL_SUCCESS;
}

static cl_int enter(mcl_ring *ring) {
    if (atomic_exchange(&ring->in_use, true))
        return MCL_FAIL(CL_INVALID_OPERATION,
                        "the ring is in use, by another thread or by the call "
                        "that is running its `process` or `consume`");
    return CL_SUCCESS;
}

static cl_int leave(mcl_ring *ring, cl_int status) {
    ring->in_use = false;
    return status;
}

cl_int mcl_ring_acquire(mcl_ring *ring, const mcl_ring_frame **frame) {
    *frame = NULL;
    MCL_TRY(enter(ring));
    return leave(ring, acquire(ring, frame));
}

cl_int mcl_ring_submit(mcl_ring *ring) {
    MCL_TRY(enter(ring));
    return leave(ring, submit(ring));
}

cl_int mcl_ring_poll(mcl_ring *ring) {
    MCL_TRY(enter(ring));
    return leave(ring, consume_all(ring, false));
}

cl_int mcl_ring_drain(mcl_ring *ring) {
    MCL_TRY(enter(ring));
    return leave(ring, consume_all(ring, true));
}

void mcl_ring_destroy(mcl_ring *ring) {
    if (ring)
        mcl_runtime_destroy(ring->rt);
}
