#include "tuning.h"

#include <malicl/gemm_tune.h>

cl_int tuning_parse_seconds(const char *text, void *seconds) {
    MCL_TRY(option_number(text, seconds));
    return *(double *)seconds > 0 ? CL_SUCCESS : MCL_FAIL(SAMPLE_BAD_USAGE, "a number above 0");
}

cl_int tuning_search(sample *s, const tuning *t, const mcl_gemm_args *p, bool reports) {
    const mcl_gemm_tune_desc desc = {.m = p->m,
                                     .n = p->n,
                                     .k = p->k,
                                     .batch = p->batch,
                                     .column_major = p->column_major,
                                     .trans_a = p->trans_a,
                                     .trans_b = p->trans_b,
                                     .shared_a = p->a.shared,
                                     .shared_b = p->b.shared,
                                     .half_sums = p->half_sums,
                                     .type = p->a.type,
                                     .seconds = t->seconds,
                                     .tuning_path = t->file,
                                     .progress = report_progress,
                                     .progress_user = s->out};
    mcl_gemm_tune_report result;
    char usual[4096];
    if (!t->wanted)
        return t->seconds > 0 ? MCL_FAIL(SAMPLE_BAD_USAGE, "--tune-seconds needs --tune")
                              : CL_SUCCESS;
    if (p->m == 0 || p->n == 0 || p->k == 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "an empty product cannot be tuned");
    MCL_TRY(mcl_gemm_tune(s->rt, &desc, &result));
    if (result.set_aside)
        fputs("warning: the old tuning file was unusable; it is kept with .old added\n", stderr);
    if (!reports)
        return CL_SUCCESS;
    report_count(s->out, "candidates", result.tried);
    report_count(s->out, "rejected", result.rejected);
    report_number(s->out, "default_gflops", result.default_gflops);
    report_number(s->out, "tuned_gflops", result.gflops);
    report_text(s->out, "tuning_file", "%s",
                t->file ? t->file : mcl_gemm_tuning_path(&s->rt->device, usual, sizeof usual));
    return CL_SUCCESS;
}
