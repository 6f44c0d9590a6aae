/* Dispatches and transfers, from their enqueue until their device times are written.
 *
 * The tracer never waits, flushes or sets a callback, so it cannot change when a command runs.
 * It holds each command's event, and looks at the oldest as the program makes later calls. */
#ifndef TRACER_COMMANDS_H
#define TRACER_COMMANDS_H

#include "call.h"
#include "objects.h"

void commands_start(void);

/* A number that ties a command's event in the trace to its call's. */
uint64_t commands_next_id(void);

/* Takes over one reference to `event`. `members` goes into the trace, and ends in open `args`. */
void commands_add(queue_state *queue, const call *made, cl_event event, const line *members);

/* Writes the commands that have ended, of every queue. */
void commands_collect(void);

#endif
