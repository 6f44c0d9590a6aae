/* Timing commands, on the device's clock or on the host's. */
#ifndef MALICL_TIMING_H
#define MALICL_TIMING_H

#include "base.h"

MCL_BEGIN_DECLS

/* The clock that a time was taken on. */
typedef enum mcl_clock {
    /* The driver's timestamps, which cover the command alone. */
    MCL_CLOCK_DEVICE,
    /* The host's clock, used when the queue has no profiling. A time on this clock also includes
     * the driver's work to submit the command and to report its end, so it reads a little high. */
    MCL_CLOCK_HOST
} mcl_clock;

/* Returns "device" or "host", as a static string. */
const char *mcl_clock_name(mcl_clock clock);

/* Finds the clock that times the commands of a queue. */
cl_int mcl_queue_clock(cl_command_queue queue, mcl_clock *clock);

/* When a command was queued, submitted and run. */
typedef struct mcl_event_times {
    cl_ulong queued_ns, submitted_ns, started_ns, ended_ns; /* timestamps on `clock` */
    double queued_ms;    /* how long the command stayed in the host's queue */
    double submitted_ms; /* how long it then waited on the device */
    double run_ms;       /* how long it then ran */
    mcl_clock clock;
} mcl_event_times;

/* Waits for the event and reads the driver's timestamps. If the event's queue has no profiling,
 * this fails with CL_PROFILING_INFO_NOT_AVAILABLE. To time a kernel on any queue, use
 * mcl_launch_desc.kernel_ms instead. */
cl_int mcl_event_profile(cl_event event, mcl_event_times *times);

/* Returns the host's monotonic clock in milliseconds. Only differences have a meaning. */
double mcl_clock_ms(void);

MCL_END_DECLS

#endif
