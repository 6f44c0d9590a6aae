/* mcl_capture_replay, for a caller that outlives a crash. */
#ifndef MALICL_CAPTURE_REPLAY_H
#define MALICL_CAPTURE_REPLAY_H

#include "proof.h"

/* Whether `desc` asks for another launch than the captured one. */
bool mcl_replay_is_edited(const mcl_replay_desc *desc);

/* Sets the report's times, from `count` runs. */
cl_int mcl_replay_time(const mcl_session *session, size_t count, mcl_replay_report *report);

/* `hazards` is as for mcl_proof_create. */
cl_int mcl_replay_guarded(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                          mcl_hazards *hazards, mcl_replay_report *report);

#endif
