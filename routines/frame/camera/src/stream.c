/* Whose turn it is with each buffer: the camera's, the caller's, and then the device's. */
#include "buffers.h"

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum {
    SPARE_BUFFERS = 3, /* that stay with the camera: one being filled, one next, and one done */
    DEFAULT_IN_FLIGHT = 2,
    DEFAULT_SILENCE_MS = 5000
};

struct mcl_camera {
    mcl_camera_info info;
    camera_buffers buffers;
    size_t in_flight;
    double silence_ms;

    atomic_bool in_use;
    bool started, numbered, skipped_stale, heard_damage;
    camera_buffer *held; /* by the caller */
    uint32_t sequence;   /* of the last buffer that the driver gave, if `numbered` */
    double heard_ms;     /* when the last good frame came */
};

static cl_int open_camera(mcl_camera *camera, const mcl_camera_desc *desc) {
    camera_buffers *buffers = &camera->buffers;
    mcl_scope *scope = buffers->rt->scope;
    if (!desc->width != !desc->height)
        return MCL_FAIL(CL_INVALID_VALUE, "give a camera both a width and a height, or neither");
    if ((unsigned)desc->transfer > MCL_CAMERA_IMPORT)
        return MCL_FAIL(CL_INVALID_VALUE, "there is no transfer %d", (int)desc->transfer);
    if (!(desc->silence_ms >= 0))
        return MCL_FAIL(CL_INVALID_VALUE, "silence_ms is %g, which is no time", desc->silence_ms);
    MCL_TRY(mcl_camera_device_open(scope, desc->path, &buffers->device));
    memcpy(camera->info.name, buffers->device->about.card, sizeof camera->info.name - 1);
    MCL_TRY(
        mcl_camera_settle_format(scope, buffers->device, desc, &buffers->format, &camera->info));

    const size_t wanted = mcl_size_min(desc->in_flight ? desc->in_flight : DEFAULT_IN_FLIGHT,
                                       VIDEO_MAX_FRAME - SPARE_BUFFERS);
    MCL_TRY(mcl_camera_make_buffers(buffers, (uint32_t)wanted + SPARE_BUFFERS, desc->transfer,
                                    &camera->info));
    /* A driver may grant fewer buffers than were asked for. */
    camera->in_flight = mcl_size_min(wanted, mcl_size_max(buffers->count, SPARE_BUFFERS) - 2);
    camera->silence_ms = desc->silence_ms > 0 ? desc->silence_ms : DEFAULT_SILENCE_MS;
    return CL_SUCCESS;
}

cl_int mcl_camera_open(mcl_runtime *rt, const mcl_camera_desc *desc, mcl_camera **camera) {
    mcl_runtime *own;
    *camera = NULL;
    MCL_TRY(mcl_runtime_nest(rt, &own));
    mcl_camera *made = mcl_scope_alloc(own->scope, 1, sizeof *made);
    if (made)
        made->buffers.rt = own;
    const cl_int status =
        made ? open_camera(made, desc ? desc : &(mcl_camera_desc){0}) : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS)
        *camera = made;
    else
        mcl_runtime_destroy(own);
    return status;
}

void mcl_camera_close(mcl_camera *camera) {
    if (camera)
        mcl_runtime_destroy(camera->buffers.rt);
}

const mcl_camera_info *mcl_camera_get_info(const mcl_camera *camera) {
    return &camera->info;
}

static cl_int give_back(const camera_buffers *buffers, uint32_t index) {
    return mcl_camera_ask_buffer(buffers, VIDIOC_QBUF, index, &(camera_state){0})
               ? CL_SUCCESS
               : mcl_camera_fail(buffers->device, "give it a buffer");
}

static cl_int start(mcl_camera *camera) {
    const camera_buffers *buffers = &camera->buffers;
    uint32_t type = buffers->device->type;
    mcl_camera_ask(buffers->device, VIDIOC_STREAMOFF, &type); /* undoes a start that failed */
    for (uint32_t index = 0; index < buffers->count; index++)
        MCL_TRY(give_back(buffers, index));
    CAMERA_TRY(buffers->device, VIDIOC_STREAMON, &type, "start it");
    camera->started = true;
    camera->heard_ms = mcl_clock_ms();
    return CL_SUCCESS;
}

/* On either kind of queue, a marker ends after all that was enqueued before it. */
static cl_int pass_to_device(mcl_camera *camera) {
    cl_command_queue queue = camera->buffers.rt->queue;
    MCL_TRY_CL(clEnqueueMarkerWithWaitList(queue, 0, NULL, &camera->held->last_use));
    camera->held = NULL;
    return mcl_error_check(clFlush(queue), "clFlush");
}

/* Gives back the buffers that the device has finished with, and counts the others. */
static cl_int reclaim(camera_buffers *buffers, size_t *busy) {
    *busy = 0;
    for (uint32_t index = 0; index < buffers->count; index++) {
        cl_event *use = &buffers->at[index].last_use;
        if (*use && mcl_event_status(*use) <= CL_COMPLETE) {
            MCL_TRY(give_back(buffers, index));
            clReleaseEvent(*use);
            *use = NULL;
        }
        *busy += *use != NULL;
    }
    return CL_SUCCESS;
}

static double time_of(const camera_state *state) {
    return 1e3 * (double)state->buffer.timestamp.tv_sec +
           1e-3 * (double)state->buffer.timestamp.tv_usec;
}

/* A camera that runs out of buffers drops its new frames, so even the newest that it has can be
 * old. That shows as an age of several times the interval since the frame `before`. */
static bool is_stale(const camera_state *newest, double before_ms) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const double age_ms = 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec - time_of(newest);
    return (newest->buffer.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) ==
               V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC &&
           age_ms > 2 * (time_of(newest) - before_ms);
}

/* Counts the frames that the driver lost before this one. Some drivers number none. */
static void count_gap(mcl_camera *camera, uint32_t sequence) {
    const uint32_t step = sequence - camera->sequence;
    if (camera->numbered && step > 1 && step <= INT32_MAX)
        camera->info.dropped += step - 1;
    camera->sequence = sequence;
    camera->numbered = true;
}

/* Takes all the frames that are done, and keeps the newest good one, if that is recent. */
static cl_int take_newest(mcl_camera *camera, camera_state *newest, bool *found) {
    const camera_buffers *buffers = &camera->buffers;
    bool stale = false;
    *found = false;
    for (uint32_t taken = 0; taken < buffers->count; taken++) {
        camera_state next;
        if (!mcl_camera_ask_buffer(buffers, VIDIOC_DQBUF, 0, &next)) {
            if (errno == EAGAIN)
                break;
            return mcl_camera_fail(buffers->device, "get a frame");
        }
        count_gap(camera, next.buffer.sequence);
        camera->heard_damage = !mcl_camera_is_whole(buffers, &next);
        if (camera->heard_damage) {
            camera->info.damaged++;
            MCL_TRY(give_back(buffers, next.buffer.index));
            continue;
        }
        if (*found) {
            camera->info.dropped++;
            stale = is_stale(&next, time_of(newest));
            MCL_TRY(give_back(buffers, newest->buffer.index));
        }
        *newest = next;
        *found = true;
        camera->heard_ms = mcl_clock_ms();
    }
    /* Never twice running, or a caller that is slow and does not wait would get nothing. */
    if (!stale || camera->skipped_stale)
        return CL_SUCCESS;
    camera->skipped_stale = true;
    camera->info.dropped++;
    *found = false;
    return give_back(buffers, newest->buffer.index);
}

/* Leaves `held` NULL if there is no frame yet. */
static cl_int try_to_take(mcl_camera *camera) {
    camera_state state;
    bool found;
    MCL_TRY(take_newest(camera, &state, &found));
    if (!found && mcl_clock_ms() - camera->heard_ms > camera->silence_ms)
        return MCL_FAIL(MCL_ERROR_IO,
                        "%s is silent: it has sent %s for %g seconds. Check its cable and its "
                        "signal, or ask for a smaller size",
                        camera->buffers.device->path,
                        camera->heard_damage ? "only damaged frames" : "no frame",
                        camera->silence_ms / 1000);
    if (!found)
        return CL_SUCCESS;
    camera->skipped_stale = false;
    camera->held = &camera->buffers.at[state.buffer.index];
    camera->held->shown.time_ms = time_of(&state);
    MCL_TRY(mcl_camera_show(&camera->buffers, &state));
    camera->info.frames++;
    return CL_SUCCESS;
}

static cl_int next_frame(mcl_camera *camera, double wait_ms, const mcl_camera_frame **frame) {
    const double until_ms = mcl_clock_ms() + wait_ms;
    if (!camera->started)
        MCL_TRY(start(camera));
    if (camera->held)
        MCL_TRY(pass_to_device(camera));
    for (;;) {
        size_t busy;
        MCL_TRY(reclaim(&camera->buffers, &busy));
        const bool room = busy < camera->in_flight;
        if (room)
            MCL_TRY(try_to_take(camera));
        const double left_ms = until_ms - mcl_clock_ms();
        if (camera->held || !(left_ms > 0))
            break;
        /* poll cannot wait for the device, so look again soon while that has a buffer. */
        struct pollfd done = {.fd = camera->buffers.device->descriptor, .events = POLLIN};
        poll(&done, room, busy ? 1 : left_ms < 100 ? (int)left_ms + 1 : 100);
    }
    *frame = camera->held ? &camera->held->shown : NULL;
    return CL_SUCCESS;
}

cl_int mcl_camera_next(mcl_camera *camera, double wait_ms, const mcl_camera_frame **frame) {
    *frame = NULL;
    if (atomic_exchange(&camera->in_use, true))
        return MCL_FAIL(CL_INVALID_OPERATION, "another thread is using this camera");
    const cl_int status = next_frame(camera, wait_ms, frame);
    atomic_store(&camera->in_use, false);
    return status;
}
