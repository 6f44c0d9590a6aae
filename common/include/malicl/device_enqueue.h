/* Device-side enqueue lets a kernel enqueue other kernels. Arm's driver offers it on the G52 and
 * the G610. */
#ifndef MALICL_DEVICE_ENQUEUE_H
#define MALICL_DEVICE_ENQUEUE_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

/* A device's limits for kernels that enqueue. */
typedef struct mcl_device_enqueue_info {
    const char *options; /* a static string to build with: "-cl-std=CL2.0" or "-cl-std=CL3.0" */
    cl_uint max_queues;  /* how many queues a context can have, with the default one */
    cl_uint max_events;  /* how many events one queue can have in use */
    cl_uint preferred_queue_size, max_queue_size; /* bytes */
} mcl_device_enqueue_info;

/* Fills `info`. If kernels cannot enqueue on this device, the call returns MCL_ERROR_UNSUPPORTED,
 * and the message gives the reason. */
cl_int mcl_device_enqueue_query(const mcl_device_info *device, mcl_device_enqueue_info *info);

/* The options of mcl_device_queue_create. */
typedef struct mcl_device_queue_desc {
    size_t size;    /* in bytes; the default is the device's preferred size */
    bool secondary; /* make a queue for mcl_arg_queue, instead of the default queue */
    bool profiling; /* let kernels call capture_event_profiling_info */
} mcl_device_queue_desc;

/* Creates an on-device queue that `rt` owns. The call checks for support first, because PoCL ends
 * the process when it is asked for such a queue. A context has one default queue for each device,
 * so a second call gives the same queue. `desc` and `queue` may be NULL. */
cl_int mcl_device_queue_create(mcl_runtime *rt, const mcl_device_queue_desc *desc,
                               cl_command_queue *queue);

MCL_END_DECLS

#endif
