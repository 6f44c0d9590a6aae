/* Frames a second, latency and progress, measured in constant memory. */
#ifndef SPEED_H
#define SPEED_H

#include "report.h"

#include <malicl/ring.h>

typedef struct speed {
    uint64_t frames; /* that have ended */
    double start_ms, stop_ms, shown_ms;
    double began_ms[MCL_RING_MAX_DEPTH];
    double latencies_ms[1024]; /* of the latest frames */
    double worst_latency_ms;
} speed;

/* A frame's latency runs from its submission until the program has its result. */
void speed_frame_begins(speed *measured, const mcl_ring_frame *frame);
void speed_frame_ends(speed *measured, const mcl_ring_frame *frame);

/* On a terminal, shows a bar, or a count of frames if `fraction` is negative. */
void speed_show_progress(speed *measured, double fraction, report *out);

void speed_stop(speed *measured);
void speed_report(speed *measured, report *out);

#endif
