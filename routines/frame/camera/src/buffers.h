/* The camera's buffers, and their way to the device. */
#ifndef MALICL_CAMERA_BUFFERS_H
#define MALICL_CAMERA_BUFFERS_H

#include "format.h"

typedef struct camera_part {
    void *data; /* the driver's memory, mapped */
    size_t length;
    cl_mem memory; /* an import of that memory, or the place for its copy */
} camera_part;

typedef struct camera_buffer {
    camera_part parts[MCL_FRAME_MAX_PLANES];
    mcl_camera_frame shown;
    mcl_frame *frame;
    cl_event last_use; /* is set while the device may still read the buffer */
} camera_buffer;

typedef struct camera_buffers {
    mcl_runtime *rt;
    camera_device *device;
    camera_format format;
    cl_command_queue copy_queue; /* NULL if the buffers are imported */
    uint32_t count;
    camera_buffer at[VIDEO_MAX_FRAME];
} camera_buffers;

/* What the driver says of one buffer. The plain interface's answer is put in `planes[0]` too. */
typedef struct camera_state {
    struct v4l2_buffer buffer;
    struct v4l2_plane planes[MCL_FRAME_MAX_PLANES];
} camera_state;

/* Queries, queues or dequeues a buffer, as mcl_camera_ask does. */
bool mcl_camera_ask_buffer(const camera_buffers *buffers, unsigned long request, uint32_t index,
                           camera_state *state);

/* Completes `buffers`, whose first three members are set, with about `count` of them. */
cl_int mcl_camera_make_buffers(camera_buffers *buffers, uint32_t count,
                               mcl_camera_transfer transfer, mcl_camera_info *info);

/* Whether a dequeued buffer holds a whole, good frame. */
bool mcl_camera_is_whole(const camera_buffers *buffers, const camera_state *state);

/* Makes such a buffer ready for kernels, and fills in its `shown`. */
cl_int mcl_camera_show(camera_buffers *buffers, const camera_state *state);

#endif
