/* The parts of the capture layer. Its plain OpenCL calls go straight to the driver: see direct.c.
 */
#ifndef CAPTURE_LAYER_PARTS_H
#define CAPTURE_LAYER_PARTS_H

#include <layer.h>

#include "describe.h"
#include "request.h"

/* arguments.c keeps the arguments of the kernels named `name`, as OpenCL cannot read them back. */
void arguments_install(cl_icd_dispatch *table, const char *name);
bool arguments_tracked(cl_kernel kernel);

/* Points `live` at the arguments of its kernel, until they are next set. */
cl_int arguments_get(mcl_live_launch *live);

/* hazards.c knows whether a wait inside the program's call could deadlock. */
void hazards_install(cl_icd_dispatch *table);
bool hazards_forbid_waiting(void);
bool hazards_user_event_pending(void);

/* Waits while the program is failing a user event. PoCL aborts if two threads fail one command. */
void hazards_let_failures_spread(void);

/* The rest of the program's call. */
typedef struct enqueue_call {
    mcl_live_launch live;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
} enqueue_call;

/* taking.c makes the call, whose status it returns, and captures it as `request` asks. */
void taking_install(cl_icd_dispatch *table);
cl_int take_launch(capture_request *request, enqueue_call *call);

#endif
