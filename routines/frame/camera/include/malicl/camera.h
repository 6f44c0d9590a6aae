/* Turns a V4L2 camera, such as /dev/video0, into frames for malicl::frame.
 *
 *     MCL_TRY(mcl_camera_open(rt, &(mcl_camera_desc){.path = "/dev/video0"}, &camera));
 *     for (;;) {
 *         const mcl_camera_frame *next;
 *         MCL_TRY(mcl_camera_next(camera, INFINITY, &next));
 *         MCL_TRY(mcl_frame_enqueue(plan, &(mcl_frame_args){.src = next->frame, .dst = tensor}));
 *     }
 *
 * A fault of the camera is MCL_ERROR_IO, and a format that cannot be had or read is
 * MCL_ERROR_BAD_DATA. The message names the cause and a way out. */
#ifndef MALICL_CAMERA_H
#define MALICL_CAMERA_H

#include <malicl/frame.h>

MCL_BEGIN_DECLS

/* One format that a camera offers, at one size. */
typedef struct mcl_camera_mode {
    char fourcc[5];          /* V4L2's name for the format, such as "YUYV" or "MJPG" */
    bool readable;           /* whether malicl::frame can read it */
    mcl_frame_format format; /* what it is read as, if it is readable */
    size_t width;            /* in pixels, or 0 if the driver lists no sizes */
    size_t height;           /* in pixels, or 0 in the same case */
    bool up_to;              /* the camera takes smaller sizes too */
} mcl_camera_mode;

/* Lists a camera's modes, in an array that `scope` owns. It works on a camera that is in use. */
cl_int mcl_camera_list(mcl_scope *scope, const char *path, mcl_camera_mode **modes, size_t *count);

/* How frames get from the camera's buffers to the device. */
typedef enum mcl_camera_transfer {
    /* Import each buffer once, if the OpenCL driver can and the camera's hardware fills the
     * buffers. Otherwise copy. The CPU fills a USB camera's buffers, and a GPU could see stale
     * lines there. */
    MCL_CAMERA_BEST,
    MCL_CAMERA_COPY,  /* copy each frame */
    MCL_CAMERA_IMPORT /* import or fail. You vouch that the GPU sees all that is in the buffers */
} mcl_camera_transfer;

/* The options of a camera. By default it keeps the format and the size that it is set to. */
typedef struct mcl_camera_desc {
    const char *path;   /* the default is /dev/video0 */
    const char *format; /* a name for mcl_frame_format_parse, such as "nv12" or "NM12" */
    size_t width;       /* in pixels. Give both the width and the height, or neither */
    size_t height;      /* in pixels */

    mcl_frame_matrix matrix; /* the default is the driver's */
    mcl_frame_range range;   /* the default is the driver's */

    mcl_camera_transfer transfer; /* the default is MCL_CAMERA_BEST */
    size_t in_flight;  /* the most frames that the device works on at once. The default is 2 */
    double silence_ms; /* so long without a good frame is a fault. The default is 5000 */
} mcl_camera_desc;

/* What an open camera gives, and how it has fared. */
typedef struct mcl_camera_info {
    char name[32];          /* the camera's own */
    char fourcc[5];         /* V4L2's name for the format */
    mcl_frame_desc layout;  /* the format, size and colours of its frames, without their planes */
    bool interlaced;        /* each frame holds two fields, woven together */
    bool imports;           /* whether buffers are imported. Otherwise each frame is copied */
    const char *why_copies; /* the reason for copying, or NULL */
    uint64_t frames;        /* that you were given */
    uint64_t dropped;       /* that the camera lost, or that were passed over for newer ones */
    uint64_t damaged; /* that the driver marked as bad or cut short, and that were passed over */
} mcl_camera_info;

/* One picture from a camera. */
typedef struct mcl_camera_frame {
    const mcl_frame *frame; /* for mcl_frame_args.src */
    mcl_frame_desc layout;  /* the same with its planes, for kernels of your own */
    const void
        *data[MCL_FRAME_MAX_PLANES]; /* the host's address that each plane's offset counts from */
    double time_ms; /* the driver's timestamp, which is usually on CLOCK_MONOTONIC */
} mcl_camera_frame;

/* An open camera. */
typedef struct mcl_camera mcl_camera;

/* Opens a camera that `rt` owns, sets its format and makes its buffers. `desc` may be NULL. The
 * camera starts with the first mcl_camera_next, so you can compile kernels before that. */
cl_int mcl_camera_open(mcl_runtime *rt, const mcl_camera_desc *desc, mcl_camera **camera);

/* Stops and closes a camera before its runtime does. Work that is enqueued still runs. Accepts
 * NULL. */
void mcl_camera_close(mcl_camera *camera);

/* Returns facts that the camera owns, and keeps up to date. */
const mcl_camera_info *mcl_camera_get_info(const mcl_camera *camera);

/* Gives the newest frame, and waits up to `wait_ms` for one, which may be INFINITY. If none comes
 * in that time, the call succeeds and `*frame` is NULL.
 *
 * The frame is yours until you call this again. Enqueue its work on the runtime's queue before
 * then. You need not wait for that work: the buffer goes back to the camera only when it has ended.
 * Returns CL_INVALID_OPERATION if another thread is in this call. */
cl_int mcl_camera_next(mcl_camera *camera, double wait_ms, const mcl_camera_frame **frame);

MCL_END_DECLS

#endif
