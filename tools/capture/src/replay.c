#include "replay.h"

#include <stdlib.h>

static int order_times(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

cl_int mcl_replay_time(const mcl_session *session, size_t count, mcl_replay_report *report) {
    double *ms = mcl_scope_alloc(session->rt->scope, count, sizeof *ms);
    if (!ms)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < count; i++) {
        MCL_TRY(mcl_session_restore(session, true));
        MCL_TRY(mcl_session_run(session, &ms[i]));
    }
    qsort(ms, count, sizeof *ms, order_times);
    report->kernel_ms = (ms[(count - 1) / 2] + ms[count / 2]) / 2;
    report->fastest_ms = ms[0];
    return CL_SUCCESS;
}

bool mcl_replay_is_edited(const mcl_replay_desc *desc) {
    size_t sizes = 0;
    for (size_t d = 0; d < 3; d++)
        sizes |= desc->global[d] | desc->local[d];
    return desc->source || desc->path || desc->options || sizes || desc->driver_local;
}

static cl_int verify(const mcl_session *session, mcl_hazards *hazards, mcl_replay_report *report) {
    mcl_proof proof;
    MCL_TRY(mcl_session_compare(session, NULL, report));
    if (!mcl_replay_is_edited(session->desc))
        return CL_SUCCESS;
    MCL_TRY(mcl_proof_create(session, hazards, &proof));
    return mcl_proof_check(&proof, session, report);
}

static cl_int run(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                  mcl_hazards *hazards, mcl_replay_report *report) {
    mcl_session session;
    double cold_ms;
    MCL_TRY(mcl_session_open(rt, capture, desc, &session));
    report->from_binary = session.from_binary;
    MCL_TRY(mcl_session_restore(&session, true));
    MCL_TRY(mcl_session_run(&session, &cold_ms));
    const cl_int status = capture->status ? CL_SUCCESS : verify(&session, hazards, report);
    if (status != CL_SUCCESS && status != MCL_ERROR_WRONG_RESULT)
        return status;

    char difference[512];
    snprintf(difference, sizeof difference, "%s", mcl_error_message());
    if (desc->repeat)
        MCL_TRY(mcl_replay_time(&session, desc->repeat, report));
    return status ? MCL_FAIL(status, "%s", difference) : CL_SUCCESS;
}

cl_int mcl_replay_guarded(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                          mcl_hazards *hazards, mcl_replay_report *report) {
    const mcl_replay_desc defaults = {0};
    mcl_replay_report unwanted;
    mcl_runtime *scratch;
    report = report ? report : &unwanted;
    *report = (mcl_replay_report){.clock = mcl_runtime_clock(rt)};
    MCL_TRY(mcl_runtime_nest(rt, &scratch));
    const cl_int status = run(scratch, capture, desc ? desc : &defaults, hazards, report);
    mcl_runtime_destroy(scratch);
    return status;
}

cl_int mcl_capture_replay(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                          mcl_replay_report *report) {
    return mcl_replay_guarded(rt, capture, desc, NULL, report);
}
