/* What the sample prints: one type's results, or the table that compares the types. */
#include "job.h"

static double gflops(const layer_run *r) {
    const mcl_gemm_args *l = &r->layer;
    return 2e-6 * (double)l->batch * (double)l->m * (double)l->n * (double)l->k / r->call_ms;
}

static double weight_mb(const layer_run *r) {
    const mcl_gemm_args *l = &r->layer;
    const double matrices = l->b.shared ? 1 : (double)l->batch;
    return 1e-6 * matrices * (double)l->k * (double)l->n * (double)mcl_type_size(l->b.type);
}

static void report_run(report *out, const job *j, const layer_run *r) {
    report_text(out, "type", "%s", mcl_type_name(r->layer.a.type));
    report_bool(out, "half_sums", r->layer.half_sums);
    report_text(out, "arithmetic", "%s", r->choice.arithmetic);
    report_text(out, "parameters", "%s", r->choice.parameters);
    report_bool(out, "tuned", r->choice.tuned);
    report_number(out, "weight_mb", weight_mb(r));
    report_number(out, "gflops", gflops(r));
    report_number(out, "call_ms", r->call_ms);
    if (!j->paths[PART_X])
        report_number(out, "relative_error", r->error);
}

static void print_table(const layer_run *runs, size_t count) {
    puts("\n  type             weights MB  call ms   GFLOPS  speed-up  relative error  arithmetic");
    for (const layer_run *r = runs; r < runs + count; r++)
        printf("  %-3s%-12s %11.2f %8.3f %8.1f %9.2f %15.1e  %s\n", mcl_type_name(r->layer.a.type),
               r->layer.half_sums ? " --half-sums" : "", weight_mb(r), r->call_ms, gflops(r),
               runs->call_ms / r->call_ms, r->error, r->choice.arithmetic);
    putchar('\n');
}

void results_report(report *out, const job *j, const layer_run *runs, size_t count) {
    report_count(out, "batch", j->layer.batch);
    report_count(out, "m", j->layer.m);
    report_count(out, "n", j->layer.n);
    report_count(out, "k", j->layer.k);
    if (!j->table) {
        report_run(out, j, runs);
    } else if (!out->json) {
        print_table(runs, count);
    } else {
        report_list_begin(out, "types");
        for (size_t i = 0; i < count; i++) {
            report_row(out);
            report_run(out, j, &runs[i]);
            report_number(out, "speedup", runs->call_ms / runs[i].call_ms);
        }
        report_list_end(out);
    }
}
