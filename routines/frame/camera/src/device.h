/* A V4L2 device node, and what its errors mean. */
#ifndef MALICL_CAMERA_DEVICE_H
#define MALICL_CAMERA_DEVICE_H

#include <malicl/camera.h>

#include <linux/videodev2.h>

typedef struct camera_device {
    int descriptor;
    uint32_t type; /* of its buffers: plain or multi-planar */
    struct v4l2_capability about;
    char path[];
} camera_device;

/* Opens a node that can stream video, and that `scope` closes. NULL is /dev/video0. */
cl_int mcl_camera_device_open(mcl_scope *scope, const char *path, camera_device **device);

/* Returns whether the ioctl succeeded. If it did not, errno says why. */
bool mcl_camera_ask(const camera_device *device, unsigned long request, void *argument);

/* Fails with a message for errno, which was set by an attempt `to` do something. */
cl_int mcl_camera_fail(const camera_device *device, const char *to);

#define CAMERA_TRY(device, request, argument, to)                                                  \
    MCL_TRY(mcl_camera_ask(device, request, argument) ? CL_SUCCESS : mcl_camera_fail(device, to))

#endif
