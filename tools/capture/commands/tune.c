/* Nobody has promised that the kernel is safe with other sizes and defines. On a CPU device, one
 * that writes outside its memory takes the process with it, and one that loops for ever cannot be
 * stopped. So the search runs in a child process, which an alarm ends if a run hangs. After either,
 * the search starts again without the variants that have failed. */
#include "tune.h"

#include "description.h"

#include <dict.h>
#include <options.h>

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    DEFAULT_SECONDS = 60,
    /* A run hangs if it takes so many seconds more than so many times the default's first run.
     * Both are generous, because a driver may compile during a kernel's first launch. */
    HANG_SECONDS = 5,
    HANG_FACTOR = 10,
    MAX_FAILED = 4096,
    TEXT_SIZE = 4096
};

/* What outlives a child. A variant is known by its `parameters`. */
typedef struct ledger {
    double deadline_ms;
    char first[TEXT_SIZE], best[TEXT_SIZE], running[TEXT_SIZE];
    size_t failed_count, failed_before; /* the second: when this child started */
    uint64_t failed[MAX_FAILED];        /* hashes */

    bool finished;
    cl_int status;
    char message[TEXT_SIZE];
} ledger;

typedef struct search {
    ledger *log;
    bool out_of_time;      /* the child is only to confirm the best variant so far */
    unsigned hang_seconds; /* 0 until the default has run */
    mcl_session session;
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

static cl_int run(const mcl_tune_trial *trial, void *user) {
    search *s = user;
    mcl_session session;
    MCL_TRY(apply(s, trial->variant, &session));
    const double started_ms = mcl_clock_ms();
    alarm(strcmp(trial->variant->parameters, s->log->first) == 0 ? 0 : s->hang_seconds);
    const cl_int status = mcl_session_run(&session, trial->launch.kernel_ms);
    alarm(0);
    if (s->hang_seconds == 0)
        s->hang_seconds =
            HANG_SECONDS + (unsigned)(HANG_FACTOR * (mcl_clock_ms() - started_ms) / 1000);
    return status;
}

static cl_int check(const mcl_tune_trial *trial, void *user) {
    const search *s = user;
    (void)trial;
    return mcl_session_compare(&s->session, &(mcl_replay_report){0});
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

    describe_replay(out, rt, best.capture);
    report_count(out, "tried", result->tried + s->log->failed_before);
    report_count(out, "rejected", result->rejected + s->log->failed_before);
    report_number(out, "default_ms", result->default_ms);
    report_group_begin(out, "best");
    report_text(out, "options", "%s", result->best.options);
    describe_sizes(out, "local", best.local, best.dimensions);
    report_number(out, "kernel_ms", result->best_ms);
    report_group_end(out);
    report_number(out, "speed_up", result->default_ms / result->best_ms);
    report_bool(out, "improved", result->improved);
    report_bool(out, "verified", true);
    return report_end(out);
}

static cl_int search_on(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                        const tune_request *request, ledger *log, report *out) {
    search s = {.log = log};
    mcl_tune_space space;
    mcl_tune_report result;
    MCL_TRY(tune_session_open(rt, capture, desc, request, &s.session));
    MCL_TRY(tune_space_describe(&s.session, request, &space));
    space.allow = allow;
    space.allow_user = &s;

    const double seconds = request->seconds > 0 ? request->seconds : DEFAULT_SECONDS;
    if (log->deadline_ms == 0)
        log->deadline_ms = mcl_clock_ms() + 1000 * seconds;
    const double left = (log->deadline_ms - mcl_clock_ms()) / 1000;
    s.out_of_time = log->failed_before && left < 1;
    const mcl_tune_desc how = {reset,
                               run,
                               check,
                               &s,
                               .seconds = s.out_of_time || left <= 0 ? seconds : left,
                               .seeds = &(const char *){log->best},
                               .seed_count = *log->best != '\0',
                               .sure_seed_count = *log->best != '\0',
                               .no_store = true,
                               .observe = observe,
                               .observe_user = log};
    const cl_int status = mcl_tune_search(rt, &space, &how, &result);
    if (status == MCL_ERROR_WRONG_RESULT) {
        describe_replay(out, rt, capture);
        report_bool(out, "verified", false);
        MCL_TRY(report_end(out));
        return MCL_FAIL(status, "%s; --tolerance allows for other rounding", mcl_error_message());
    }
    if (status == CL_INVALID_VALUE && !*log->first) /* the tuner refused a name or a value */
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--define: %s", mcl_error_message());
    MCL_TRY(status);
    if (result.out_of_time && result.tried + log->failed_before == 1)
        fputs("malicl replay: There was no time to try a variant. Give more --seconds.\n", stderr);
    return print_result(&s, &space, &result, out);
}

/* Whether another child could get further than the one that has ended so. */
static bool note_crash(ledger *log, int wait_status) {
    const int number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    if (number == SIGKILL || number == SIGTERM || number == SIGPIPE || !*log->running)
        return false;
    fprintf(stderr, "      %s: %s\n", log->running, number == SIGALRM ? "did not end" : "crashed");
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
    ledger *log =
        mmap(NULL, sizeof *log, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (log == MAP_FAILED)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of memory");
    int wait_status = 0;
    signal(SIGCHLD, SIG_DFL);
    do {
        log->failed_before = log->failed_count;
        *log->running = '\0';
        const pid_t child = fork();
        if (child == 0) {
            mcl_runtime *rt;
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            signal(SIGALRM, SIG_DFL);
            log->status = mcl_runtime_create(&(mcl_runtime_desc){.device = device}, &rt);
            if (log->status == CL_SUCCESS)
                log->status = search_on(rt, capture, desc, request, log, out);
            snprintf(log->message, TEXT_SIZE, "%s", mcl_error_message());
            log->finished = true;
            mcl_runtime_destroy(rt);
            _exit(0);
        }
        if (child < 0 || waitpid(child, &wait_status, 0) < 0)
            return MCL_FAIL(MCL_ERROR_IO, "cannot start the search: %s", strerror(errno));
    } while (!log->finished && note_crash(log, wait_status));

    if (!log->finished)
        return MCL_FAIL(MCL_ERROR_IO, "the search ended early: %s",
                        WIFSIGNALED(wait_status) ? strsignal(WTERMSIG(wait_status))
                                                 : "the driver ended its process");
    return log->status ? MCL_FAIL(log->status, "%s", log->message) : CL_SUCCESS;
}
