/* Multiplies matrices with malicl::sgemm: C = alpha * op(A) * op(B) + beta * C. */
#include "job.h"

#include <malicl/sgemm_tune.h>
#include <malicl/sgemm_verify.h>

typedef struct outcome {
    mcl_sgemm_choice choice;
    double gflops, call_ms, kernel_ms, error;
} outcome;

static cl_int multiply(void *user) {
    const job *j = user;
    return mcl_sgemm_enqueue(j->plan, &j->product);
}

/* One run is checked and saved; later ones are timed. `rt` owns the plan and its scratch memory. */
static cl_int measure(sample *s, mcl_runtime *rt, job *j, mcl_sgemm_kernel kernel, outcome *out) {
    const mcl_sgemm_desc desc = {.kernel = kernel, .tuning_path = j->tuning_file};
    MCL_TRY(mcl_sgemm_plan_create(rt, &desc, &j->plan));
    if (mcl_sgemm_plan_warning(j->plan) && kernel == j->first)
        fprintf(stderr, "sgemm: warning: %s\n", mcl_sgemm_plan_warning(j->plan));
    MCL_TRY(mcl_sgemm_choose(j->plan, &j->product, &out->choice));

    mcl_sgemm_reference *reference;
    mcl_sgemm_args profiled = j->product;
    profiled.kernel_ms = &out->kernel_ms;
    MCL_TRY(matrices_reset_c(rt, &j->matrices, &j->product));
    MCL_TRY(mcl_sgemm_reference_create(rt, &j->product, &reference));
    MCL_TRY(mcl_sgemm_enqueue(j->plan, &profiled));
    MCL_TRY(mcl_sgemm_reference_check(reference, &out->error));
    if (j->output && kernel == j->first)
        MCL_TRY(matrices_save_c(rt, &j->product, j->output));

    if (j->first != j->last && out->kernel_ms > 1000) {
        out->call_ms = out->kernel_ms; /* once is enough for the ladder's slow steps */
    } else {
        MCL_TRY(sample_time(s, &out->call_ms, multiply, j));
        MCL_TRY(mcl_sgemm_enqueue(j->plan, &profiled));
    }
    out->gflops =
        2e-6 * (double)j->product.m * (double)j->product.n * (double)j->product.k / out->call_ms;
    return CL_SUCCESS;
}

/* Runs each step of the ladder, and keeps the fastest. */
static cl_int climb(sample *s, job *j, outcome *best) {
    report_list_begin(s->out, "kernels");
    for (mcl_sgemm_kernel kernel = j->first; kernel <= j->last; kernel++) {
        outcome step;
        mcl_runtime *nested;
        MCL_TRY(mcl_runtime_nest(s->rt, &nested));
        const cl_int status = measure(s, nested, j, kernel, &step);
        mcl_runtime_destroy(nested);
        if (status != CL_SUCCESS && status != MCL_ERROR_UNSUPPORTED &&
            status != MCL_ERROR_TOO_LARGE)
            return status;
        report_row(s->out);
        report_text(s->out, "kernel", "%s", mcl_sgemm_kernel_name(kernel));
        if (status != CL_SUCCESS) {
            report_text(s->out, "skipped", "%s", mcl_error_message());
            continue;
        }
        report_number(s->out, "gflops", step.gflops);
        if (best->call_ms == 0 || step.call_ms < best->call_ms)
            *best = step;
    }
    report_list_end(s->out);
    return best->call_ms > 0 ? CL_SUCCESS : MCL_ERROR_TOO_LARGE;
}

static cl_int tune(sample *s, const job *j) {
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

static cl_int run(sample *s, void *settings) {
    job *j = settings;
    outcome result = {0};
    MCL_TRY(matrices_create(s->rt, &j->matrices, &j->product));
    report_count(s->out, "m", j->product.m);
    report_count(s->out, "n", j->product.n);
    report_count(s->out, "k", j->product.k);
    if (j->tune)
        MCL_TRY(tune(s, j));
    MCL_TRY(j->first == j->last ? measure(s, s->rt, j, j->first, &result) : climb(s, j, &result));

    report_text(s->out, "kernel", "%s", mcl_sgemm_kernel_name(result.choice.kernel));
    report_text(s->out, "parameters", "%s", result.choice.parameters);
    report_bool(s->out, "tuned", result.choice.tuned);
    report_number(s->out, "gflops", result.gflops);
    report_number(s->out, "call_ms", result.call_ms);
    report_number(s->out, "error_over_bound", result.error);
    s->kernel_ms = result.kernel_ms;
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    return job_main(argc, argv, run);
}
