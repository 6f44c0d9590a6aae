/* The search runs in a guarded child, which an alarm ends if a run hangs. After that or a crash, it
 * starts again without the variants that have failed. */
#include "tune.h"

#include "description.h"
#include "guard.h"
#include "replay.h"

#include <dict.h>
#include <options.h>

#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_SECONDS = 60,
    MAX_FAILED = 4096,
    TEXT_SIZE = 4096
};

/* What outlives a child. A variant is known by its `parameters`. */
typedef struct ledger {
    double deadline_ms;
    char first[TEXT_SIZE], best[TEXT_SIZE], running[TEXT_SIZE];
    size_t failed_count, failed_before; /* the second: when this child started */
    uint64_t failed[MAX_FAILED];        /* hashes */
} ledger;

typedef struct search {
    const mcl_capture *capture;
    const mcl_replay_desc *desc;
    const tune_request *request;
    report *out;
    ledger *log;
    bool out_of_time;      /* the child is only to confirm the best variant so far */
    unsigned hang_seconds; /* 0 until the default has run */
    mcl_session session;
    mcl_proof proof;
} search;

static uint64_t hash_of(const char *parameters) {
    return mcl_dict_hash(0, parameters, strlen(parameters));
}

static void note_failure(ledger *log, const char *parameters) {
    if (log->failed_count < MAX_FAILED && strcmp(parameters, log->first) != 0)
        log->failed[log->failed_count++] = hash_of(parameters);
}

static bool allow(const mcl_tune_variant *variant, void *user) {
    const search *s = user;
    const uint64_t hash = hash_of(variant->parameters);
    for (size_t i = 0; i < s->log->failed_before; i++)
        if (s->log->failed[i] == hash)
            return false;
    return !s->out_of_time || hash == hash_of(s->log->first) || hash == hash_of(s->log->best);
}

static void observe(const mcl_tune_outcome *outcome, void *user) {
    ledger *log = user;
    mcl_tune_print(outcome, stderr);
    if (outcome->verdict != MCL_TUNE_TIMED)
        note_failure(log, outcome->variant->parameters);
    else if (outcome->ms <= outcome->best_ms)
        snprintf(log->best, TEXT_SIZE, "%s", outcome->variant->parameters);
}

/* Gives the session the variant's kernel and work-group. A required size may follow a define. */
static cl_int apply(const search *s, const mcl_tune_variant *variant, mcl_session *session) {
    size_t required[3];
    *session = s->session;
    session->kernel = variant->kernel ? variant->kernel : session->kernel;
    MCL_TRY(tune_required_group(session, required));
    const size_t *local = required[0]                             ? required
                          : strstr(variant->parameters, "local=") ? variant->local
                                                                  : s->session.local;
    for (size_t d = 0; d < 3; d++)
        session->local[d] = local[0] ? mcl_size_max(local[d], 1) : 0;
    return CL_SUCCESS;
}

static cl_int reset(const mcl_tune_trial *trial, void *user) {
    search *s = user;
    if (!*s->log->first)
        snprintf(s->log->first, TEXT_SIZE, "%s", trial->variant->parameters);
    snprintf(s->log->running, TEXT_SIZE, "%s", trial->variant->parameters);
    return mcl_session_restore(&s->session, trial->checked);
}

static void set_alarm(const search *s, const mcl_tune_variant *variant) {
    alarm(strcmp(variant->parameters, s->log->first) == 0 ? 0 : s->hang_seconds);
}

static cl_int run(const mcl_tune_trial *trial, void *user) {
    search *s = user;
    mcl_session session;
    if (trial->launch.dry_run)
        return CL_SUCCESS;
    MCL_TRY(apply(s, trial->variant, &session));
    const double started_ms = mcl_clock_ms();
    set_alarm(s, trial->variant);
    const cl_int status = mcl_session_run(&session, trial->launch.kernel_ms);
    alarm(0);
    if (s->hang_seconds == 0)
        s->hang_seconds = mcl_hang_seconds(mcl_clock_ms() - started_ms);
    return status;
}

static cl_int check(const mcl_tune_trial *trial, void *user) {
    const search *s = user;
    mcl_session session;
    mcl_replay_report differences = {0};
    MCL_TRY(mcl_session_compare(&s->session, NULL, &differences));
    MCL_TRY(apply(s, trial->variant, &session));
    if (trial->launch.dry_run)
        session.kernel = NULL;
    set_alarm(s, trial->variant);
    const cl_int status = mcl_proof_check(&s->proof, &session, &differences);
    alarm(0);
    return status;
}

static cl_int print_result(const search *s, const mcl_tune_space *space, mcl_tune_report *result,
                           report *out) {
    mcl_runtime *rt = s->session.rt;
    mcl_session best;
    const mcl_kernel_desc winner = {space->kernel, .source = space->source,
                                    .options = result->best.options};
    if (space->kernel)
        MCL_TRY(mcl_kernel_create(rt, &winner, &result->best.kernel));
    MCL_TRY(apply(s, &result->best, &best));
    mcl_replay_report timed = {.kernel_ms = result->best_ms};
    if (s->desc->repeat)
        MCL_TRY(mcl_replay_time(&best, s->desc->repeat, &timed));

    describe_replay(out, rt, best.capture);
    report_count(out, "tried", result->tried + s->log->failed_before);
    report_count(out, "rejected", result->rejected + s->log->failed_before);
    report_number(out, "default_ms", result->default_ms);
    report_group_begin(out, "best");
    report_text(out, "options", "%s", result->best.options);
    describe_sizes(out, "local", best.local, best.dimensions);
    report_number(out, "kernel_ms", timed.kernel_ms);
    report_group_end(out);
    report_number(out, "speed_up", result->default_ms / result->best_ms);
    report_bool(out, "improved", result->improved);
    report_bool(out, "verified", true);
    return report_end(out);
}

static cl_int report_failure(const search *s, cl_int status) {
    describe_replay(s->out, s->session.rt, s->capture);
    report_bool(s->out, "verified", false);
    MCL_TRY(report_end(s->out));
    return status;
}

static cl_int search_on(mcl_runtime *rt, mcl_hazards *hazards, void *user) {
    search *s = user;
    ledger *log = s->log;
    const tune_request *request = s->request;
    mcl_tune_space space;
    mcl_tune_report result;
    log->failed_before = log->failed_count;
    *log->running = '\0';
    MCL_TRY(tune_session_open(rt, s->capture, s->desc, request, &s->session));
    MCL_TRY(tune_space_describe(&s->session, request, &space));
    MCL_TRY(mcl_proof_create(&s->session, hazards, &s->proof));
    if (s->proof.is_empty)
        return report_failure(
            s, MCL_FAIL(MCL_ERROR_WRONG_RESULT,
                        "the launch is not seen to write any memory, so a variant that does "
                        "nothing would win: capture its first launch"));
    space.allow = allow;
    space.allow_user = s;

    const double seconds = request->seconds > 0 ? request->seconds : DEFAULT_SECONDS;
    if (log->deadline_ms == 0)
        log->deadline_ms = mcl_clock_ms() + 1000 * seconds;
    const double left = (log->deadline_ms - mcl_clock_ms()) / 1000;
    s->out_of_time = log->failed_before && left < 1;
    const mcl_tune_desc how = {reset,
                               run,
                               check,
                               s,
                               .seconds = s->out_of_time || left <= 0 ? seconds : left,
                               .seeds = &(const char *){log->best},
                               .seed_count = *log->best != '\0',
                               .sure_seed_count = *log->best != '\0',
                               .no_store = true,
                               .observe = observe,
                               .observe_user = log};
    const cl_int status = mcl_tune_search(rt, &space, &how, &result);
    if (status == MCL_ERROR_WRONG_RESULT)
        return report_failure(
            s, MCL_FAIL(status, "%s; --tolerance allows for other rounding", mcl_error_message()));
    if (status == CL_INVALID_VALUE && !*log->first) /* the tuner refused a name or a value */
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--define: %s", mcl_error_message());
    MCL_TRY(status);
    if (result.out_of_time && result.tried + log->failed_before == 1)
        fputs("malicl replay: There was no time to try a variant. Give more --seconds.\n", stderr);
    return print_result(s, &space, &result, s->out);
}

/* Whether another child could get further than the one that has ended so. */
static bool note_crash(bool hung, void *user) {
    ledger *log = ((search *)user)->log;
    if (!*log->running)
        return false;
    fprintf(stderr, "      %s: %s\n", log->running, hung ? "did not end" : "crashed");
    note_failure(log, log->running);
    return log->failed_count > log->failed_before;
}

cl_int tune_capture(const mcl_capture *capture, const char *device, const mcl_replay_desc *desc,
                    const tune_request *request, report *out) {
    if (capture->status != CL_SUCCESS)
        return MCL_FAIL(MCL_ERROR_BAD_DATA,
                        "the captured launch failed with %s, so there are no "
                        "outputs to check variants by",
                        mcl_error_name(capture->status));
    search s = {capture, desc, request, out, .log = guard_share(sizeof *s.log)};
    return s.log ? guard_run(device, search_on, note_crash, &s) : CL_OUT_OF_HOST_MEMORY;
}
