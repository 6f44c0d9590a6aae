#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HOPELESS 4.0 /* times the best: not worth a second run, or the risk of a time-out */
#define MARGIN 0.98  /* of the default's time, which a winner must come under */
#define TIMING_MS 40 /* spent on one variant, if its runs are short */
#define DUEL_MS 500  /* the same, for the final */

enum {
    MIN_RUNS = 2,
    MAX_RUNS = 30,
    MIN_TURNS = 5,
    MAX_TURNS = 31
};

typedef struct tune_build {
    struct tune_build *next;
    const char *options;
    cl_kernel kernel; /* NULL if the build failed */
} tune_build;

cl_int mcl_tune_build(tune_bench *bench, tune_player *player) {
    mcl_tune_variant *variant = &player->variant;
    if (!bench->space->kernel)
        return CL_SUCCESS;
    for (const tune_build *build = bench->builds; build; build = build->next) {
        if (strcmp(build->options, variant->options) != 0)
            continue;
        variant->kernel = build->kernel;
        return build->kernel ? CL_SUCCESS
                             : MCL_FAIL(CL_BUILD_PROGRAM_FAILURE, "these options failed before");
    }
    tune_build *build = mcl_scope_alloc(bench->rt->scope, 1, sizeof *build);
    if (!build)
        return CL_OUT_OF_HOST_MEMORY;
    *build = (tune_build){.next = bench->builds, .options = variant->options};
    bench->builds = build;
    const mcl_kernel_desc desc = {
        .name = bench->space->kernel, .source = bench->space->source, .options = variant->options};
    MCL_TRY(mcl_kernel_create(bench->rt, &desc, &build->kernel));
    variant->kernel = build->kernel;
    return CL_SUCCESS;
}

static cl_int time_trial(tune_bench *bench, mcl_tune_trial *trial, double *ms) {
    const mcl_tune_desc *desc = bench->desc;
    if (desc->reset)
        MCL_TRY(desc->reset(trial, desc->user));
    MCL_TRY_CL(clFinish(trial->rt->queue));

    *ms = -1;
    trial->launch.kernel_ms = ms;
    const double start = mcl_clock_ms();
    MCL_TRY(desc->run(trial, desc->user));
    MCL_TRY_CL(clFinish(trial->rt->queue));
    bench->clock = *ms < 0 ? MCL_CLOCK_HOST : mcl_runtime_clock(trial->rt);
    *ms = fmax(*ms < 0 ? mcl_clock_ms() - start : *ms, 1e-6);
    return CL_SUCCESS;
}

static cl_int open_trial(const tune_bench *bench, const tune_player *player,
                         mcl_tune_trial *trial) {
    trial->variant = &player->variant;
    memcpy(trial->launch.local, player->variant.local, sizeof trial->launch.local);
    if (bench->times_out && bench->desc->can_slice &&
        (player->ms == 0 || player->ms > MCL_BUDGET_MS))
        trial->launch.slice_ms = MCL_BUDGET_MS;
    return mcl_runtime_nest(bench->rt, &trial->rt);
}

/* Runs a player once. With a `verdict`, it checks the result too. */
static cl_int run_once(tune_bench *bench, const tune_player *player, bool probe, double *ms,
                       mcl_tune_verdict *verdict) {
    mcl_tune_trial trial = {.checked = verdict, .probe = probe};
    MCL_TRY(open_trial(bench, player, &trial));
    cl_int status = time_trial(bench, &trial, ms);
    if (status == CL_SUCCESS && verdict) {
        status = bench->desc->check(&trial, bench->desc->user);
        *verdict = status == CL_SUCCESS ? *verdict : MCL_TUNE_WRONG;
    }
    mcl_runtime_destroy(trial.rt);
    return status;
}

/* `run` is called, since it may clear the output or make what `check` reads. It need not use the
 * trial's launch, so `reset` is called again to take back whatever it wrote. */
static cl_int check_idle_run(const tune_bench *bench, const mcl_tune_trial *trial) {
    const mcl_tune_desc *desc = bench->desc;
    const mcl_tune_fn steps[] = {desc->reset, desc->run, desc->reset};
    for (size_t i = 0; i < MCL_COUNT(steps); i++) {
        if (steps[i] && steps[i](trial, desc->user) != CL_SUCCESS)
            return CL_SUCCESS; /* so would it for a variant that does nothing */
        MCL_TRY_CL(clFinish(trial->rt->queue));
    }
    if (desc->check(trial, desc->user) != CL_SUCCESS)
        return CL_SUCCESS;
    return MCL_FAIL(CL_INVALID_VALUE, "`check` passes although no kernel has written %s: %s",
                    trial->probe ? "the probe's result" : "the result",
                    desc->reset ? "make `reset` spoil all that `check` compares"
                                : "give the search a `reset` that spoils the output");
}

cl_int mcl_tune_test_check(tune_bench *bench, const tune_player *player) {
    for (int probe = 0; probe <= bench->desc->has_probe; probe++) {
        double ms;
        if (probe) /* which may share its output with the full problem */
            MCL_TRY(run_once(bench, player, true, &ms, NULL));
        mcl_tune_trial trial = {
            .launch = {.kernel_ms = &ms, .dry_run = true}, .checked = true, .probe = probe};
        MCL_TRY(open_trial(bench, player, &trial));
        const cl_int status = check_idle_run(bench, &trial);
        mcl_runtime_destroy(trial.rt);
        MCL_TRY(status);
    }
    return CL_SUCCESS;
}

/* The least time of a checked run and some more. The first run may include a driver's late
 * compile, so it counts against a variant only where one more run could be killed. */
static cl_int measure(tune_bench *bench, tune_player *player, bool probe, double best_ms,
                      mcl_tune_verdict *verdict) {
    player->ms = 0;
    double ms;
    MCL_TRY(run_once(bench, player, probe, &ms, verdict));
    player->ms = ms;
    const bool at_risk = bench->times_out && bench->clock == MCL_CLOCK_DEVICE && ms > MCL_BUDGET_MS;
    if (at_risk && ms > HOPELESS * best_ms)
        return CL_SUCCESS;

    const double deadline = mcl_clock_ms() + TIMING_MS;
    for (int run = 0; run < MIN_RUNS || (run < MAX_RUNS && mcl_clock_ms() < deadline); run++) {
        MCL_TRY(run_once(bench, player, probe, &ms, NULL));
        player->ms = fmin(player->ms, ms);
        if (player->ms > HOPELESS * best_ms && player->ms > 1)
            break;
    }
    return CL_SUCCESS;
}

static cl_int pass_probe(tune_bench *bench, tune_player *player, mcl_tune_verdict *verdict) {
    const bool is_default = bench->default_probe_ms == 0;
    MCL_TRY(measure(bench, player, true, is_default ? INFINITY : bench->default_probe_ms, verdict));
    if (is_default)
        bench->default_probe_ms = player->ms;
    if (player->ms <= HOPELESS * bench->default_probe_ms)
        return CL_SUCCESS;
    *verdict = MCL_TUNE_TOO_SLOW;
    return MCL_FAIL(MCL_ERROR_TOO_LARGE, "its probe took %.1f times as long as the default's",
                    player->ms / bench->default_probe_ms);
}

cl_int mcl_tune_evaluate(tune_bench *bench, tune_player *player, double best_ms,
                         mcl_tune_verdict *verdict) {
    *verdict = MCL_TUNE_NOT_BUILT;
    MCL_TRY(mcl_tune_build(bench, player));
    *verdict = MCL_TUNE_REFUSED;
    cl_int status = bench->desc->has_probe ? pass_probe(bench, player, verdict) : CL_SUCCESS;
    if (status == CL_SUCCESS)
        status = measure(bench, player, false, best_ms, verdict);
    if (status == CL_SUCCESS)
        *verdict = MCL_TUNE_TIMED;
    else if (status == CL_BUILD_PROGRAM_FAILURE) /* in a `run` that builds its own kernels */
        *verdict = MCL_TUNE_NOT_BUILT;
    return status;
}

double mcl_tune_duel_ms(double default_ms) {
    return fmax(fmin(DUEL_MS, 2 * MAX_TURNS * default_ms), 2 * MIN_TURNS * default_ms);
}

static int compare_times(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The best of many timings is partly luck, so the final takes fresh ones. */
cl_int mcl_tune_duel(tune_bench *bench, tune_player players[2], bool *challenger_wins) {
    double ms[2][MAX_TURNS];
    const double deadline = mcl_clock_ms() + DUEL_MS;
    size_t turns = 0, wins = 0;
    for (; turns < MIN_TURNS || (turns < MAX_TURNS && mcl_clock_ms() < deadline); turns++) {
        for (size_t i = 0; i < 2; i++) {
            const size_t p = (turns + i) % 2; /* each goes first in every other turn */
            MCL_TRY(run_once(bench, &players[p], false, &ms[p][turns], NULL));
        }
        wins += ms[1][turns] < ms[0][turns];
    }
    for (size_t p = 0; p < 2; p++) {
        qsort(ms[p], turns, sizeof ms[p][0], compare_times);
        players[p].ms = ms[p][turns / 2];
    }
    /* A sign test: an equal variant wins this many turns by chance less than 1 time in 30. */
    const double needed = round((double)turns / 2 + 1.3 * sqrt((double)turns));
    *challenger_wins = (double)wins >= needed && players[1].ms < MARGIN * players[0].ms;
    mcl_error_set("timed again in turns with the default, it took %.4g ms against %.4g ms, and won "
                  "%zu of %zu turns. %s",
                  players[1].ms, players[0].ms, wins, turns,
                  *challenger_wins        ? "It is the winner."
                  : (double)wins < needed ? "That could be noise, so the default stays."
                                          : "That is less than 2% faster, so the default stays.");
    return CL_SUCCESS;
}
