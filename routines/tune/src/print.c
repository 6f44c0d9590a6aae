/* A search's progress, for people. */
#include <malicl/tune.h>
#include <string.h>

void mcl_tune_print(const mcl_tune_outcome *outcome, void *stream) {
    static const char *const verdicts[] = {[MCL_TUNE_NOT_BUILT] = "does not build",
                                           [MCL_TUNE_REFUSED] = "refused",
                                           [MCL_TUNE_WRONG] = "wrong",
                                           [MCL_TUNE_TOO_SLOW] = "too slow"};
    FILE *out = stream ? stream : stderr;
    fprintf(out, "%3.0f%%  %s: ", 100 * outcome->fraction, outcome->variant->parameters);
    if (outcome->is_final)
        fprintf(out, "%s\n", outcome->message);
    else if (outcome->verdict == MCL_TUNE_TIMED)
        fprintf(out, "%.4g ms%s\n", outcome->ms,
                outcome->ms <= outcome->best_ms ? ", the fastest so far" : "");
    else
        fprintf(out, "%s (%.*s)\n", verdicts[outcome->verdict],
                (int)strcspn(outcome->message, "\n"), outcome->message);
}
