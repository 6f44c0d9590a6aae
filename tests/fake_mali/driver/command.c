/* What all commands share. Transfers run on the host, in their turn on the back end's queue. */
#include "driver.h"

cl_int command_begin(command *c) {
    TRY(check(c->queue, KIND_QUEUE));
    REQUIRE(!c->wait_count == !c->wait_list, CL_INVALID_EVENT_WAIT_LIST);
    REQUIRE(c->wait_count <= MAX_WAIT_LIST, CL_OUT_OF_RESOURCES);
    for (cl_uint i = 0; i < c->wait_count; i++) {
        REQUIRE(check(c->wait_list[i], KIND_EVENT) == CL_SUCCESS, CL_INVALID_EVENT_WAIT_LIST);
        REQUIRE(context_of(c->wait_list[i]) == context_of(c->queue), CL_INVALID_CONTEXT);
        c->real_waits[i] = c->wait_list[i]->base.real;
    }
    return CL_SUCCESS;
}

static void destroy_event(void *self) {
    if (backend.cl)
        backend.cl->clReleaseEvent(((object *)self)->real);
}

cl_int command_end(command *c, cl_int status) {
    if (status == CL_SUCCESS && c->blocking && backend.cl)
        status = backend.cl->clWaitForEvents(1, &c->real_event);
    if (status == CL_SUCCESS && c->event) {
        *c->event = object_create(KIND_EVENT, c->queue, c->real_event, destroy_event);
        (*c->event)->type = c->type;
    } else if (c->real_event && backend.cl) {
        backend.cl->clReleaseEvent(c->real_event);
    }
    return status;
}

void transfer_run(const transfer *work) {
    const place *to = &work->to, *from = &work->from;
    for (size_t z = 0; z < work->region[2]; z++)
        for (size_t y = 0; y < work->region[1]; y++)
            memmove(to->data + z * to->slice_pitch + y * to->row_pitch,
                    from->data + z * from->slice_pitch + y * from->row_pitch, work->region[0]);
    if (work->poison_source)
        memset(from->memory->data, FAKE_MALI_POISON, from->memory->size);
}

static void CL_CALLBACK run_and_let_go(void *argument) {
    const transfer *work = argument;
    transfer_run(work);
    block_drop(work->to.memory);
    block_drop(work->from.memory);
}

cl_int command_transfer(command *c, const transfer *work) {
    if (!backend.cl) {
        transfer_run(work);
        return command_end(c, CL_SUCCESS);
    }
    block_hold(work->to.memory);
    block_hold(work->from.memory);
    return command_end(c, backend.cl->clEnqueueNativeKernel(c->queue->base.real, run_and_let_go,
                                                            (void *)work, sizeof *work, 0, NULL,
                                                            NULL, REAL_EVENTS(c)));
}

static cl_int enqueue_wait(command *c) {
    TRY(command_begin(c));
    if (!backend.cl)
        return command_end(c, CL_SUCCESS);
    return command_end(c, (c->type == CL_COMMAND_BARRIER ? backend.cl->clEnqueueBarrierWithWaitList
                                                         : backend.cl->clEnqueueMarkerWithWaitList)(
                              c->queue->base.real, REAL_EVENTS(c)));
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint num_events,
                                   const cl_event *wait_list, cl_event *event) {
    ENTER();
    return enqueue_wait(COMMAND(CL_COMMAND_MARKER, false));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint num_events,
                                    const cl_event *wait_list, cl_event *event) {
    ENTER();
    return enqueue_wait(COMMAND(CL_COMMAND_BARRIER, false));
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    return clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

static cl_int create_user_event(cl_context context, void **made) {
    cl_int status;
    TRY(check(context, KIND_CONTEXT));
    REQUIRE(backend.cl, CL_INVALID_OPERATION);
    cl_event real = backend.cl->clCreateUserEvent(backend.context, &status);
    TRY(status);
    cl_event event = *made = object_create(KIND_EVENT, context, real, destroy_event);
    event->type = CL_COMMAND_USER;
    return CL_SUCCESS;
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode) {
    CREATE(errcode, create_user_event(context, &made));
}
