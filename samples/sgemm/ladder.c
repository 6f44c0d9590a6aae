/* --kernel all: the same product with each of the five general kernels, from the simplest on. */
#include "job.h"

cl_int ladder_climb(sample *s, job *j, ladder_step step, outcome *best) {
    static const mcl_gemm_kernel steps[] = {MCL_GEMM_NAIVE, MCL_GEMM_TILE, MCL_GEMM_PACKED,
                                            MCL_GEMM_IMAGE, MCL_GEMM_LOCAL};
    report_list_begin(s->out, "kernels");
    for (size_t i = 0; i < MCL_COUNT(steps); i++) {
        const mcl_gemm_kernel kernel = steps[i];
        outcome result;
        mcl_runtime *nested; /* owns this step's plan and scratch memory */
        MCL_TRY(mcl_runtime_nest(s->rt, &nested));
        const cl_int status = step(s, nested, j, kernel, &result);
        mcl_runtime_destroy(nested);
        if (status != CL_SUCCESS && status != MCL_ERROR_UNSUPPORTED &&
            status != MCL_ERROR_TOO_LARGE)
            return status;
        report_row(s->out);
        report_text(s->out, "kernel", "%s", mcl_gemm_kernel_name(kernel));
        if (status != CL_SUCCESS) {
            report_text(s->out, "skipped", "%s", mcl_error_message());
            continue;
        }
        report_number(s->out, "gflops", result.gflops);
        if (best->call_ms == 0 || result.call_ms < best->call_ms)
            *best = result;
    }
    report_list_end(s->out);
    return best->call_ms > 0 ? CL_SUCCESS : MCL_ERROR_TOO_LARGE;
}
