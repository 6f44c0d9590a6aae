/* Looking at events without waiting for them. */
#ifndef MALICL_EVENT_H
#define MALICL_EVENT_H

#include "base.h"

MCL_BEGIN_DECLS

/* Returns CL_COMPLETE, a positive status if the event has not ended, or a negative one if it has
 * failed. */
cl_int mcl_event_status(cl_event event);

/* Returns -14 (CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) if an event of the list has already
 * failed. Call it before a plain clEnqueue call: some drivers accept such a list, and then never
 * finish the queue. The library's own calls make this check themselves. */
cl_int mcl_wait_list_check(const cl_event *wait_list, cl_uint wait_count);

/* Does the same for a command on `queue`. It also returns CL_INVALID_EVENT_WAIT_LIST if the command
 * would wait for a held deferred launch that has to join that queue behind it. */
cl_int mcl_wait_list_check_on(cl_command_queue queue, const cl_event *wait_list,
                              cl_uint wait_count);

MCL_END_DECLS

#endif
