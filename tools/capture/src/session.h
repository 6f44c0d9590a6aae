/* A capture made ready on a device, to be run and checked any number of times. */
#ifndef MALICL_CAPTURE_SESSION_H
#define MALICL_CAPTURE_SESSION_H

#include "element.h"
#include "region.h"

#include <malicl/replay.h>

/* `rt` owns all of it. Between runs, a caller may change `kernel` and `local`. */
typedef struct mcl_session {
    mcl_runtime *rt;
    const mcl_capture *capture;
    const mcl_replay_desc *desc;
    cl_kernel kernel;
    bool from_binary;
    cl_uint dimensions;
    size_t global[3], local[3]; /* `local` is zeros for the driver's choice */
    mcl_arg *args;
    mcl_region *blocks;
    mcl_element *elements; /* of each argument; zeros until a comparison has needed it */
} mcl_session;

cl_int mcl_session_open(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                        mcl_session *session);

/* A session on the same memory, with the captured sizes and the kernel that `desc` builds. */
cl_int mcl_session_open_captured(const mcl_session *session, const mcl_replay_desc *desc,
                                 mcl_session *captured);

/* Puts the captured inputs back: in every block, or only in those that the launch changed. */
cl_int mcl_session_restore(const mcl_session *session, bool every_block);

/* Launches the kernel and waits for it. `ms` is on the runtime's clock. */
cl_int mcl_session_run(const mcl_session *session, double *ms);

/* Adds the differences to `report`. If there are any, it fails with MCL_ERROR_WRONG_RESULT.
 * `expected` is as in mcl_comparison. */
cl_int mcl_session_compare(const mcl_session *session, uint8_t *const *expected,
                           mcl_replay_report *report);

#endif
