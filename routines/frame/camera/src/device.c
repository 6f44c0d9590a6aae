#include "device.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define LIST_THEM "`v4l2-ctl --list-devices` lists the cameras"

static const char *explain(int error) {
    switch (error) {
    case ENOENT:
        return "does not exist: plug the camera in. " LIST_THEM;
    case EACCES:
    case EPERM:
        return "is not open to this user: join the group video, and log in again";
    case EBUSY:
        return "is busy: close the other program that uses it, which `fuser -v` names";
    case ENODEV:
    case ENXIO:
        return "was unplugged: plug it in, and open it again";
    case ENOSPC:
        return "lacks USB bandwidth: ask for a smaller size, or use another port";
    case ENOMEM:
        return "has no memory for its buffers: ask for a smaller size or fewer frames in flight";
    case EPIPE:
    case ENOLINK:
        return "has no working source: check its links and their formats with `media-ctl -p`";
    case EIO:
        return "has failed: open it again or plug it in again. `dmesg` may say why";
    default:
        return NULL;
    }
}

cl_int mcl_camera_fail(const camera_device *device, const char *to) {
    const char *cause = explain(errno);
    return cause ? MCL_FAIL(MCL_ERROR_IO, "%s %s", device->path, cause)
                 : MCL_FAIL(MCL_ERROR_IO, "%s: cannot %s: %s", device->path, to, strerror(errno));
}

bool mcl_camera_ask(const camera_device *device, unsigned long request, void *argument) {
    return TEMP_FAILURE_RETRY(ioctl(device->descriptor, request, argument)) == 0;
}

static void close_device(void *device) {
    close(((camera_device *)device)->descriptor);
}

cl_int mcl_camera_device_open(mcl_scope *scope, const char *path, camera_device **device) {
    path = path ? path : "/dev/video0";
    camera_device *d = *device = mcl_scope_alloc(scope, 1, sizeof *d + strlen(path) + 1);
    if (!d)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(d->path, path, strlen(path));
    d->descriptor = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (d->descriptor < 0)
        return mcl_camera_fail(d, "open it");
    MCL_TRY(mcl_scope_own(scope, d, close_device));

    /* Every camera answers this. Other devices refuse it with one of three codes. */
    if (!mcl_camera_ask(d, VIDIOC_QUERYCAP, &d->about))
        return errno == ENOTTY || errno == EINVAL || errno == ENOSYS
                   ? MCL_FAIL(MCL_ERROR_IO, "%s is no camera. " LIST_THEM, path)
                   : mcl_camera_fail(d, "ask what it is");
    const uint32_t can = d->about.device_caps;
    if (!(can & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE)) ||
        !(can & V4L2_CAP_STREAMING))
        return MCL_FAIL(
            MCL_ERROR_IO,
            "%s is a part of \"%s\" that streams no video: try another /dev/video. " LIST_THEM,
            path, (const char *)d->about.card);
    d->type = can & V4L2_CAP_VIDEO_CAPTURE ? V4L2_BUF_TYPE_VIDEO_CAPTURE
                                           : V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE;
    return CL_SUCCESS;
}
