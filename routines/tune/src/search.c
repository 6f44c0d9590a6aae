/* A search from start to end: the default, the walk within the budget, the final, and the file. */
#include "stored.h"
#include "trial.h"
#include "walk.h"

#include <math.h>

enum {
    DEFAULT_SECONDS = 60
};

typedef struct search {
    const mcl_tune_desc *desc;
    tune_grid grid;
    tune_place place;
    tune_walk walk;
    tune_bench bench;
    mcl_tune_report report;
    size_t incumbents; /* the default and any stored winner, which are timed whatever the budget */
    double start_ms, budget_ms;
} search;

static double fraction_spent(const search *s) {
    return fmin((mcl_clock_ms() - s->start_ms) / s->budget_ms, 0.99);
}

static cl_int tell_progress(const search *s, double fraction) {
    return s->desc->progress ? s->desc->progress(fraction, s->desc->progress_user) : CL_SUCCESS;
}

/* This runs before the search, so that a bad path does not waste the whole budget. */
static cl_int add_stored(search *s) {
    tune_point point;
    bool found;
    MCL_TRY(mcl_tune_locate(s->bench.rt, s->grid.space, &s->place));
    if (!s->place.path)
        return MCL_FAIL(MCL_ERROR_IO, "there is no place for the tuning file: set MALICL_TUNING");
    MCL_TRY(mcl_tuning_prepare(s->place.path));
    if (mcl_tune_recall(s->bench.rt, &s->grid, &s->place, &point, &found) == CL_SUCCESS && found)
        mcl_tune_walk_add(&s->walk, &point);
    return CL_SUCCESS;
}

static cl_int add_seeds(search *s) {
    s->walk.grid = &s->grid;
    if (!mcl_tune_walk_add(&s->walk, &s->grid.origin))
        return MCL_FAIL(CL_INVALID_VALUE, "the constraints forbid the default variant");
    if (!s->desc->no_store)
        MCL_TRY(add_stored(s));
    s->incumbents = s->walk.count;
    for (size_t i = 0; i < s->desc->seed_count; i++) {
        tune_point
            point; /* mcl_tune_load knows no seeds, so a stored winner must be in the space */
        MCL_TRY(mcl_tune_grid_find(&s->grid, s->desc->seeds[i], s->desc->no_store, &point));
        mcl_tune_walk_add(&s->walk, &point);
        if (i < s->desc->sure_seed_count)
            s->incumbents = s->walk.count;
    }
    return CL_SUCCESS;
}

/* With no way to keep a bad variant's launch short, only the default's distance from the time-out
 * and small steps protect the GPU. */
static cl_int respect_time_outs(search *s, double default_ms) {
    if (!s->bench.times_out || s->desc->can_slice || s->desc->has_probe)
        return CL_SUCCESS;
    if (default_ms > 2 * MCL_BUDGET_MS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "the default takes %.0f ms, so a slower variant could reach this GPU's job "
                        "time-out: tune on less work, or let the tuner slice the launch",
                        default_ms);
    s->walk.cautious_ms = fmax(default_ms, MCL_BUDGET_MS / 2.0);
    return CL_SUCCESS;
}

static cl_int try_variant(search *s, tune_visit *visit) {
    const bool is_default = visit == s->walk.visits;
    tune_player player = {0};
    mcl_tune_outcome outcome = {.variant = &player.variant};
    MCL_TRY(mcl_tune_grid_variant(&s->grid, &visit->point, s->grid.scope, &player.variant));
    const double best_ms = is_default ? INFINITY : mcl_tune_walk_best(&s->walk)->ms;
    const cl_int status = mcl_tune_evaluate(&s->bench, &player, best_ms, &outcome.verdict);
    if (status != CL_SUCCESS && is_default)
        return MCL_FAIL(status, "the default variant fails: %s", mcl_error_message());

    if (is_default)
        MCL_TRY(mcl_tune_test_check(&s->bench, &player));

    s->report.tried++;
    s->report.not_built += outcome.verdict == MCL_TUNE_NOT_BUILT;
    s->report.refused += outcome.verdict == MCL_TUNE_REFUSED;
    s->report.wrong += outcome.verdict == MCL_TUNE_WRONG;
    s->report.rejected = s->report.not_built + s->report.refused + s->report.wrong;
    outcome.ms = visit->ms = status == CL_SUCCESS ? player.ms : 0;
    outcome.best_ms = mcl_tune_walk_best(&s->walk)->ms;
    outcome.message = status == CL_SUCCESS ? NULL : mcl_error_message();
    outcome.fraction = fraction_spent(s);
    if (s->desc->observe)
        s->desc->observe(&outcome, s->desc->observe_user);
    return is_default ? respect_time_outs(s, player.ms) : CL_SUCCESS;
}

static cl_int explore(search *s) {
    const double began = mcl_clock_ms();
    for (tune_visit *visit; (visit = mcl_tune_walk_next(&s->walk));) {
        const double now = mcl_clock_ms();
        const double next_ms = s->report.tried ? (now - began) / (double)s->report.tried : 0;
        s->report.out_of_time =
            s->report.tried >= s->incumbents &&
            now - s->start_ms + next_ms + mcl_tune_duel_ms(s->walk.visits[0].ms) > s->budget_ms;
        if (s->report.out_of_time)
            break;
        MCL_TRY(tell_progress(s, fraction_spent(s)));
        MCL_TRY(try_variant(s, visit));
    }
    return CL_SUCCESS;
}

static cl_int play_final(search *s, mcl_scope *report_owner) {
    const tune_visit *visits[2] = {s->walk.visits, mcl_tune_walk_best(&s->walk)};
    tune_player players[2];
    for (size_t p = 0; p < 2; p++) {
        players[p].ms = visits[p]->ms;
        MCL_TRY(
            mcl_tune_grid_variant(&s->grid, &visits[p]->point, s->grid.scope, &players[p].variant));
        MCL_TRY(mcl_tune_build(&s->bench, &players[p]));
    }
    if (visits[1] != visits[0]) {
        MCL_TRY(mcl_tune_duel(&s->bench, players, &s->report.improved));
        const mcl_tune_outcome outcome = {.variant = &players[1].variant,
                                          .ms = players[1].ms,
                                          .best_ms = players[s->report.improved].ms,
                                          .message = mcl_error_message(),
                                          .fraction = 1,
                                          .is_final = true};
        if (s->desc->observe)
            s->desc->observe(&outcome, s->desc->observe_user);
    }
    s->report.default_ms = players[0].ms;
    s->report.best_ms = players[s->report.improved].ms;
    s->report.clock = s->bench.clock;
    return mcl_tune_grid_variant(&s->grid, &visits[s->report.improved]->point, report_owner,
                                 &s->report.best);
}

static cl_int run(mcl_runtime *rt, mcl_runtime *scratch, const mcl_tune_space *space,
                  const mcl_tune_desc *desc, mcl_tune_report *report) {
    search *s = mcl_scope_alloc(scratch->scope, 1, sizeof *s);
    if (!s)
        return CL_OUT_OF_HOST_MEMORY;
    s->desc = desc;
    s->start_ms = mcl_clock_ms();
    s->budget_ms = 1000 * (desc->seconds > 0 ? desc->seconds : DEFAULT_SECONDS);
    s->bench = (tune_bench){.rt = scratch,
                            .space = space,
                            .desc = desc,
                            .times_out = isfinite(mcl_budget_flops(&rt->device, 0))};
    MCL_TRY(mcl_tune_grid_create(scratch, space, &s->grid));
    MCL_TRY(add_seeds(s));
    MCL_TRY(explore(s));
    MCL_TRY(play_final(s, rt->scope));
    MCL_TRY(tell_progress(s, 1));
    s->place.entry.parameters = s->report.best.parameters;
    if (!desc->no_store)
        MCL_TRY(
            mcl_tuning_store(&rt->device, s->place.path, &s->place.entry, &s->report.set_aside));
    if (report)
        *report = s->report;
    return CL_SUCCESS;
}

cl_int mcl_tune_search(mcl_runtime *rt, const mcl_tune_space *space, const mcl_tune_desc *desc,
                       mcl_tune_report *report) {
    mcl_runtime *scratch;
    if (!desc->run || !desc->check)
        return MCL_FAIL(CL_INVALID_VALUE, "a search needs a way to run and a way to check");
    if (!(desc->seconds >= 0))
        return MCL_FAIL(CL_INVALID_VALUE, "`seconds` is %g, and not a time", desc->seconds);
    if (desc->sure_seed_count > desc->seed_count)
        return MCL_FAIL(CL_INVALID_VALUE, "`sure_seed_count` is past `seed_count`");
    MCL_TRY(mcl_runtime_nest(rt, &scratch));
    scratch->cache_dir = NULL; /* all the variants but one are never needed again */
    const cl_int status = run(rt, scratch, space, desc, report);
    mcl_runtime_destroy(scratch);
    return status;
}
