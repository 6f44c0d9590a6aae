/* Device times from events, and a host clock. */
#ifndef MALICL_TIMING_H
#define MALICL_TIMING_H

#include "base.h"

MCL_BEGIN_DECLS

typedef struct mcl_event_times {
    cl_ulong queued_ns, submitted_ns, started_ns, ended_ns; /* on the device's clock */
    double queued_ms;                                       /* spent in the host's queue */
    double submitted_ms;                                    /* then waiting on the device */
    double run_ms;                                          /* then running */
    void *reserved[4];
} mcl_event_times;

/* Waits for the event and reads its profile. Its queue must have profiling on. */
cl_int mcl_event_profile(cl_event event, mcl_event_times *times);

/* Milliseconds on the host's monotonic clock, from an arbitrary origin. */
double mcl_clock_ms(void);

MCL_END_DECLS

#endif
