/* Appending events to the trace, from any thread of any process. */
#ifndef TRACER_OUTPUT_H
#define TRACER_OUTPUT_H

#include "line.h"

#include <stdbool.h>

/* False if this process is not being traced. */
bool output_start(void);

/* Starts an event on a track of this process: its phase, then `pid` and `tid`. Track 0 is the
 * calling thread's. */
void output_begin(line *out, char phase, uint64_t track);

/* Ends the event, whose `args` are open, and appends it. From then on no crash can lose it. */
void output_end(line *out);

/* Gives a track the name that viewers show. */
void output_name_track(uint64_t track, const char *name);

#endif
