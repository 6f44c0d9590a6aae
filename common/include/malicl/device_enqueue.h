/* Kernels that enqueue kernels. Arm's driver has this on the G52 and the G610. */
#ifndef MALICL_DEVICE_ENQUEUE_H
#define MALICL_DEVICE_ENQUEUE_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

typedef struct mcl_device_enqueue_info {
    const char *options; /* to build such kernels with: "-cl-std=CL2.0" or CL3.0; static */
    cl_uint max_queues;  /* in a context, the default one included */
    cl_uint max_events;  /* in use by one queue */
    cl_uint preferred_queue_size, max_queue_size; /* bytes */
    void *reserved[4];
} mcl_device_enqueue_info;

/* MCL_ERROR_UNSUPPORTED, with the reason, if kernels cannot enqueue on this device. */
cl_int mcl_device_enqueue_query(const mcl_device_info *device, mcl_device_enqueue_info *info);

typedef struct mcl_device_queue_desc {
    size_t size;    /* bytes; the default is the device's preferred size */
    bool secondary; /* a queue to pass with mcl_arg_queue, not the one of get_default_queue() */
    bool profiling; /* for capture_event_profiling_info */
    void *reserved[4];
} mcl_device_queue_desc;

/* Makes an on-device queue that `rt` owns, after checking for support: asked without that, PoCL
 * ends the process. A context has one default queue for a device, so asking again gives the same
 * one. `desc` may be NULL, and so may `queue`. */
cl_int mcl_device_queue_create(mcl_runtime *rt, const mcl_device_queue_desc *desc,
                               cl_command_queue *queue);

MCL_END_DECLS

#endif
