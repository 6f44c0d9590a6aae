/* Proof that another kernel or range writes the result. The captured outputs cannot give it, since
 * they may have been in place before the launch: in a loop's second pass, or as zeros in new
 * memory.
 *
 * So there is a second set of data, in which every block that the launch writes starts altered. The
 * captured launch says what that should become. This needs no knowledge of which bytes are read and
 * which are written, so it suits kernels that work in place and buffers that are partly written. */
#ifndef MALICL_CAPTURE_PROOF_H
#define MALICL_CAPTURE_PROOF_H

#include "session.h"

typedef struct mcl_proof {
    uint8_t **altered; /* the contents that each block starts with, or NULL for the captured ones */
    uint8_t **expected; /* what each is to end with, or NULL likewise */
    bool is_empty;      /* no write was seen on either set of data */
} mcl_proof;

/* Altering an input, such as a list's links, may make a kernel crash or hang. A process that shares
 * this with its parent can then be started again. */
typedef struct mcl_hazards {
    size_t trying; /* 1 more than the block whose run is under way, or 0 */
    bool unsafe[MCL_CAPTURE_MAX_ARGS];
} mcl_hazards;

/* A run hangs if it takes so long, where the first took `ms`. It is generous, because a driver may
 * compile during a kernel's first launch. */
static inline unsigned mcl_hang_seconds(double ms) {
    return 5 + (unsigned)(10 * ms / 1000);
}

bool mcl_capture_changes_memory(const mcl_capture *capture);

/* The session's runtime owns the proof. With `hazards`, an alarm ends the process if a run hangs.
 */
cl_int mcl_proof_create(const mcl_session *session, mcl_hazards *hazards, mcl_proof *proof);

/* Runs the session's kernel, if it has one, on the altered data. Then as mcl_session_compare. */
cl_int mcl_proof_check(const mcl_proof *proof, const mcl_session *session,
                       mcl_replay_report *report);

#endif
