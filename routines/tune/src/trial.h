/* Building, checking and timing variants. */
#ifndef MALICL_TUNE_TRIAL_H
#define MALICL_TUNE_TRIAL_H

#include <malicl/tune.h>

typedef struct tune_bench {
    mcl_runtime *rt; /* owns the builds */
    const mcl_tune_space *space;
    const mcl_tune_desc *desc;
    bool times_out; /* the device's driver kills long jobs */
    mcl_clock clock;
    double default_probe_ms;
    struct tune_build *builds;
} tune_bench;

/* A variant, and how long it is known to take (0 if that is not known). */
typedef struct tune_player {
    mcl_tune_variant variant;
    double ms;
} tune_player;

/* Builds the player's kernel, unless a variant with the same options has been built already. */
cl_int mcl_tune_build(tune_bench *bench, tune_player *player);

/* Builds, checks and times a player, the default first. One that is far slower than `best_ms` is
 * run only once. A verdict other than MCL_TUNE_TIMED comes with a failure and its message. */
cl_int mcl_tune_evaluate(tune_bench *bench, tune_player *player, double best_ms,
                         mcl_tune_verdict *verdict);

/* Fails if the desc's `check` would pass a variant that writes nothing. `player` has passed. */
cl_int mcl_tune_test_check(tune_bench *bench, const tune_player *player);

/* How long mcl_tune_duel takes at the most. */
double mcl_tune_duel_ms(double default_ms);

/* Times the default (the first) and a challenger in turns, and sets their `ms` to the medians.
 * It leaves a message that gives the outcome and its reason. */
cl_int mcl_tune_duel(tune_bench *bench, tune_player players[2], bool *challenger_wins);

#endif
