#define _GNU_SOURCE
#include "search.h"
#include "trial.h"

#include <errno.h>
#include <limits.h>
#include <malicl/sgemm_tune.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_SIZE = 1024,
    DEFAULT_SECONDS = 60,
    FINAL_ROUNDS = 3
};

/* A candidate first runs a small product with odd sizes, which tests its edges. If it takes this
 * many times as long as the default there, it stops: its launches could reach a job time-out. */
#define HOPELESS 4.0

/* The winner has to beat the default by more than the noise. */
#define MARGIN 0.98

typedef struct tuner {
    const mcl_sgemm_tune_desc *desc;
    mcl_sgemm_tune_report report;
    mcl_sgemm_plan *plan;
    sgemm_trial probe, full;
    sgemm_product product;
    sgemm_search search;
    sgemm_tuning stored;
    size_t incumbents; /* the first candidates, which are timed whatever the budget */
    double start_ms, default_probe_ms;
} tuner;

static cl_int evaluate(tuner *t, sgemm_candidate *candidate) {
    double probe_ms = 0, ms = 0;
    t->plan->forced = candidate->config;
    MCL_TRY(mcl_sgemm_trial_verify(&t->probe, t->plan));
    MCL_TRY(mcl_sgemm_trial_time(&t->probe, t->plan, &probe_ms));
    if (t->default_probe_ms == 0)
        t->default_probe_ms = probe_ms;
    if (probe_ms > HOPELESS * t->default_probe_ms)
        return CL_SUCCESS;
    MCL_TRY(mcl_sgemm_trial_verify(&t->full, t->plan));
    MCL_TRY(mcl_sgemm_trial_time(&t->full, t->plan, &ms));
    candidate->ms = ms;
    return CL_SUCCESS;
}

static bool usable(const tuner *t, const sgemm_config *config) {
    return mcl_sgemm_is_thrifty(config, &t->product) &&
           mcl_sgemm_config_check(config, &t->plan->target, &t->product) == CL_SUCCESS;
}

/* The default first, then what an earlier search found, then the table's rows for this family. */
static cl_int add_seeds(tuner *t) {
    sgemm_config config;
    MCL_TRY(mcl_sgemm_prepare(t->plan, &t->full.args, &t->product, &config, NULL));
    mcl_sgemm_search_add(&t->search, &config);
    if (mcl_sgemm_tuning_find(&t->stored, &t->product, &config))
        mcl_sgemm_search_add(&t->search, &config);
    t->incumbents = t->search.count;
    for (const sgemm_row *row = mcl_sgemm_table; row < mcl_sgemm_table + mcl_sgemm_table_size;
         row++) {
        const bool ours = row->family == t->plan->target.family || row->family == SGEMM_ANY;
        if (ours && row->config.kernel != MCL_SGEMM_NAIVE)
            mcl_sgemm_search_add(&t->search, &row->config);
    }
    return CL_SUCCESS;
}

static cl_int tell_progress(const tuner *t, double fraction) {
    return t->desc->progress ? t->desc->progress(fraction, t->desc->progress_user) : CL_SUCCESS;
}

static cl_int search(tuner *t) {
    const double budget_ms = 1000 * (t->desc->seconds > 0 ? t->desc->seconds : DEFAULT_SECONDS);
    double longest_ms = 0;
    MCL_TRY(add_seeds(t));
    for (sgemm_candidate *candidate; (candidate = mcl_sgemm_search_next(&t->search));) {
        const bool is_default = candidate == t->search.candidates;
        const double now = mcl_clock_ms(), spent_ms = now - t->start_ms;
        const double final_ms =
            2 * FINAL_ROUNDS * (SGEMM_TIMING_MS + 2 * t->search.candidates[0].ms);
        if (t->search.handed_out > t->incumbents && spent_ms + longest_ms + final_ms > budget_ms)
            break;
        if (!is_default && !usable(t, &candidate->config))
            continue;
        MCL_TRY(tell_progress(t, spent_ms < budget_ms ? spent_ms / budget_ms : 0.99));

        const cl_int status = evaluate(t, candidate);
        if (status != CL_SUCCESS && is_default)
            return status;
        t->report.tried++;
        t->report.rejected += status != CL_SUCCESS;
        longest_ms = mcl_clock_ms() - now > longest_ms ? mcl_clock_ms() - now : longest_ms;
    }
    return CL_SUCCESS;
}

/* The best of many timings is partly luck, so it is timed afresh, in turns with the default. */
static cl_int play_final(tuner *t, sgemm_config *winner) {
    const sgemm_candidate *players[2] = {t->search.candidates, mcl_sgemm_search_best(&t->search)};
    double ms[2] = {players[0]->ms, players[0]->ms};
    if (players[1] != players[0]) {
        ms[0] = ms[1] = 0;
        for (int turn = 0; turn < 2 * FINAL_ROUNDS; turn++) {
            t->plan->forced = players[turn % 2]->config;
            MCL_TRY(mcl_sgemm_trial_time(&t->full, t->plan, &ms[turn % 2]));
        }
    }
    const bool beaten = ms[1] < MARGIN * ms[0];
    const double megaflop =
        2e-6 * (double)t->full.args.m * (double)t->full.args.n * (double)t->full.args.k;
    *winner = players[beaten]->config;
    mcl_sgemm_choose_splits(&t->plan->target, &t->product, winner);
    t->report.default_gflops = megaflop / ms[0];
    t->report.gflops = megaflop / ms[beaten];
    mcl_sgemm_config_format(winner, t->report.parameters, sizeof t->report.parameters);
    return CL_SUCCESS;
}

/* Done before the search, so that a bad path does not waste the whole budget. */
static cl_int prepare_folder(const char *path) {
    char folder[PATH_MAX] = ".";
    const char *slash = strrchr(path, '/');
    if (slash)
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path) + 1, path);
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return MCL_FAIL(MCL_ERROR_IO, "cannot write %s: it is not a regular file", path);
    MCL_TRY(mcl_folder_create(folder));
    if (access(folder, W_OK) != 0)
        return MCL_FAIL(MCL_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
    return CL_SUCCESS;
}

/* Reads the shapes tuned so far. `*unusable` is set if the file is there but is not ours. */
static cl_int load_stored(tuner *t, const char *path, bool *unusable) {
    const cl_int status = access(path, F_OK) == 0
                              ? mcl_sgemm_tuning_load(path, &t->plan->rt->device, &t->stored)
                              : CL_SUCCESS;
    *unusable = status == MCL_ERROR_BAD_DATA;
    return *unusable ? CL_SUCCESS : status;
}

typedef struct file_bytes {
    char *data;
    size_t size;
} file_bytes;

static cl_int write_bytes(FILE *stream, void *user) {
    const file_bytes *bytes = user;
    fwrite(bytes->data, 1, bytes->size, stream);
    return CL_SUCCESS;
}

/* Copies the file to the first free name of FILE.old, FILE.old2 and so on. */
static cl_int set_aside(tuner *t, const char *path) {
    char old[PATH_MAX + 16];
    file_bytes bytes;
    snprintf(old, sizeof old, "%s.old", path);
    for (unsigned i = 2; access(old, F_OK) == 0; i++)
        snprintf(old, sizeof old, "%s.old%u", path, i);
    MCL_TRY(
        mcl_file_read(t->plan->rt->scope, path, SGEMM_MAX_TUNING_SIZE, &bytes.data, &bytes.size));
    t->report.set_aside = true;
    return mcl_file_replace(old, write_bytes, &bytes);
}

static cl_int store(tuner *t, const char *path, const sgemm_config *winner) {
    bool unusable;
    MCL_TRY(load_stored(t, path, &unusable)); /* again: another search may have added a shape */
    MCL_TRY(mcl_sgemm_tuning_put(&t->stored, &t->product, winner));
    if (unusable)
        MCL_TRY(set_aside(t, path));
    return mcl_sgemm_tuning_save(path, &t->plan->rt->device, &t->stored);
}

static cl_int make_trials(mcl_runtime *rt, tuner *t) {
    const mcl_sgemm_tune_desc *desc = t->desc;
    mcl_sgemm_args *full = &t->full.args, *probe = &t->probe.args;
    *full = (mcl_sgemm_args){.m = desc->m ? desc->m : DEFAULT_SIZE,
                             .n = desc->n ? desc->n : DEFAULT_SIZE,
                             .k = desc->k ? desc->k : DEFAULT_SIZE,
                             .column_major = desc->column_major,
                             .trans_a = desc->trans_a,
                             .trans_b = desc->trans_b};
    *probe = *full;
    probe->m = mcl_size_min(full->m, 251);
    probe->n = mcl_size_min(full->n, 509);
    probe->k = mcl_size_min(full->k, 253);
    MCL_TRY(mcl_sgemm_trial_create(rt, &t->probe));
    return mcl_sgemm_trial_create(rt, &t->full);
}

static cl_int tune(mcl_runtime *rt, const mcl_sgemm_tune_desc *desc,
                   mcl_sgemm_tune_report *report) {
    char usual[PATH_MAX];
    const char *path = desc->tuning_path ? desc->tuning_path
                                         : mcl_sgemm_tuning_path(&rt->device, usual, sizeof usual);
    if (!path)
        return MCL_FAIL(MCL_ERROR_IO,
                        "there is no place for the tuning file: set MALICL_SGEMM_TUNING");
    tuner *t = mcl_scope_alloc(rt->scope, 1, sizeof *t);
    if (!t)
        return CL_OUT_OF_HOST_MEMORY;
    t->desc = desc;
    t->start_ms = mcl_clock_ms();
    MCL_TRY(mcl_sgemm_plan_create(rt, &(mcl_sgemm_desc){.no_tuning = true}, &t->plan));

    bool unusable;
    sgemm_config winner;
    MCL_TRY(prepare_folder(path));
    MCL_TRY(load_stored(t, path, &unusable));
    MCL_TRY(make_trials(rt, t));
    MCL_TRY(search(t));
    MCL_TRY(play_final(t, &winner));
    MCL_TRY(tell_progress(t, 1));
    MCL_TRY(store(t, path, &winner));
    if (report)
        *report = t->report;
    return CL_SUCCESS;
}

cl_int mcl_sgemm_tune(mcl_runtime *rt, const mcl_sgemm_tune_desc *desc,
                      mcl_sgemm_tune_report *report) {
    /* A queue of its own, in order whatever the caller's is. The candidates are not cached, since
     * all but one are never needed again. */
    const mcl_runtime_desc own = {
        .context = rt->context, .device_id = rt->device.id, .no_profiling = true, .no_cache = true};
    mcl_runtime *scratch;
    MCL_TRY(mcl_runtime_create(&own, &scratch));
    const cl_int status = tune(scratch, desc ? desc : &(mcl_sgemm_tune_desc){0}, report);
    mcl_runtime_destroy(scratch);
    return status;
}
