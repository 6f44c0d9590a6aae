/* --tune: finds the fastest kernel for this shape on this device. */
#include "job.h"

#include <malicl/sgemm_tune.h>

cl_int tuning_search(sample *s, const job *j) {
    const mcl_sgemm_args *p = &j->product;
    const mcl_sgemm_tune_desc desc = {.m = p->m,
                                      .n = p->n,
                                      .k = p->k,
                                      .column_major = p->column_major,
                                      .trans_a = p->trans_a,
                                      .trans_b = p->trans_b,
                                      .seconds = j->tune_seconds,
                                      .tuning_path = j->tuning_file,
                                      .progress = report_progress,
                                      .progress_user = s->out};
    mcl_sgemm_tune_report result;
    char usual[4096];
    if (p->m == 0 || p->n == 0 || p->k == 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "an empty product cannot be tuned");
    MCL_TRY(mcl_sgemm_tune(s->rt, &desc, &result));
    if (result.set_aside)
        fputs("sgemm: warning: the old tuning file was unusable; it is kept with .old added\n",
              stderr);
    report_count(s->out, "candidates", result.tried);
    report_count(s->out, "rejected", result.rejected);
    report_number(s->out, "default_gflops", result.default_gflops);
    report_number(s->out, "tuned_gflops", result.gflops);
    report_text(s->out, "tuning_file", "%s",
                desc.tuning_path ? desc.tuning_path
                                 : mcl_sgemm_tuning_path(&s->rt->device, usual, sizeof usual));
    return CL_SUCCESS;
}
