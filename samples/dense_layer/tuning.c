/* --tune: finds the fastest kernel for this layer's shape and type on this device. */
#include "job.h"

#include <malicl/gemm_tune.h>

cl_int tuning_search(sample *s, mcl_runtime *rt, const job *j, const mcl_gemm_args *layer) {
    if (!layer->m || !layer->n || !layer->k)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "an empty layer cannot be tuned");
    const mcl_gemm_tune_desc desc = {.m = layer->m,
                                     .n = layer->n,
                                     .k = layer->k,
                                     .batch = layer->batch,
                                     .shared_a = layer->a.shared,
                                     .shared_b = layer->b.shared,
                                     .half_sums = layer->half_sums,
                                     .type = layer->a.type,
                                     .seconds = j->tune_seconds,
                                     .progress = report_progress,
                                     .progress_user = s->out};
    mcl_gemm_tune_report result;
    MCL_TRY(mcl_gemm_tune(rt, &desc, &result));
    if (result.set_aside)
        fputs("dense_layer: warning: the old tuning file was unusable, and has .old added\n",
              stderr);
    return CL_SUCCESS;
}
