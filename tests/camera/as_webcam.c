/* Preload this to make vivid answer as a USB webcam does. With WEBCAM_IS_MJPEG set, it offers only
 * that format, which vivid lacks. */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int ioctl(int descriptor, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    const int result = (int)syscall(SYS_ioctl, descriptor, request, argument);
    if (result == 0 && request == VIDIOC_QUERYCAP)
        sprintf((char *)((struct v4l2_capability *)argument)->bus_info, "usb-0000:00:14.0-1");
    if (result != 0 || !getenv("WEBCAM_IS_MJPEG"))
        return result;
    if (request == VIDIOC_G_FMT)
        ((struct v4l2_format *)argument)->fmt.pix.pixelformat = V4L2_PIX_FMT_MJPEG;
    if (request != VIDIOC_ENUM_FMT)
        return 0;
    struct v4l2_fmtdesc *format = argument;
    format->pixelformat = V4L2_PIX_FMT_MJPEG;
    errno = EINVAL;
    return format->index == 0 ? 0 : -1;
}
