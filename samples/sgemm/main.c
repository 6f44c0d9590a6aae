/* Multiplies matrices in memory that the CPU and the GPU share:
 *     C = alpha * op(A) * op(B) + beta * C
 * Read this file from the top. The options, .npy files, --tune and --kernel all are in job.h. */
#include "job.h"

#include <malicl/gemm_verify.h>

#include <math.h>

/* Step 1: create the matrices.
 *
 * A Mali has no memory of its own. mcl_buffer_create passes CL_MEM_ALLOC_HOST_PTR, so the driver
 * allocates pages that both processors can reach. The host keeps no second copy of a matrix. */
static cl_int create_matrix(mcl_runtime *rt, char name, size_t rows, size_t cols, cl_mem *buffer) {
    const mcl_buffer_desc desc = {.size = mcl_size_mul(mcl_size_mul(rows, cols), sizeof(float))};
    const cl_int status = mcl_buffer_create(rt, &desc, buffer);
    if (status != CL_SUCCESS)
        return MCL_FAIL(status, "%c is %zux%zu: %s", name, rows, cols, mcl_error_message());
    return CL_SUCCESS;
}

/* Step 2: map a matrix, and fill it from its file or with random numbers.
 *
 * Mapping gives the CPU a pointer to the buffer, and unmapping gives the buffer back to the GPU.
 * Arm's driver copies nothing for either. Mesa's copies whatever the flags are: see
 * docs/zero-copy.md. CL_MAP_WRITE_INVALIDATE_REGION says that the old contents are not wanted. */
static cl_int fill_matrix(mcl_runtime *rt, cl_mem buffer, npy_file *file, uint64_t seed) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    float *values = mapping.data;
    if (file && file->stream)
        MCL_TRY(npy_read(file, values));
    else
        for (size_t i = 0; i < mapping.size / sizeof(float); i++)
            values[i] = seed ? sample_random_float(&seed) : NAN;
    return mcl_unmap(rt, &mapping);
}

/* With a beta of 0, the old C must not matter. It is filled with NaNs to prove that. */
static cl_int fill_c(mcl_runtime *rt, job *j) {
    const bool used = j->product.beta != 0;
    return fill_matrix(rt, j->product.c.buffer, used ? &j->c_file : NULL, used ? 3 : 0);
}

/* Step 3: multiply.
 *
 * The plan picks one of the kernels in routines/gemm/kernels for this device and shape, and builds
 * it on first use. The call only enqueues the work: the CPU is free while the GPU computes. */
static cl_int multiply(void *user) {
    const job *j = user;
    return mcl_gemm_enqueue(j->plan, &j->product);
}

/* Step 4: map the result, and check it.
 *
 * A map waits for the commands before it, so no clFinish is needed. `reference` holds elements that
 * the CPU worked out in float64, and its check maps C in the same way as here. */
static cl_int check_result(mcl_runtime *rt, job *j, const mcl_gemm_reference *reference,
                           outcome *out) {
    MCL_TRY(mcl_gemm_reference_check(reference, &out->error));

    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, j->product.c.buffer, CL_MAP_READ, &mapping));
    const float *c = mapping.data;
    out->first_element = mapping.size ? c[0] : NAN;
    MCL_TRY(files_save(j, c)); /* for -o: written straight from the GPU's buffer */
    return mcl_unmap(rt, &mapping);
}

/* Step 5: time it, now that the kernels are built. `kernel_ms` makes a call wait, and time its
 * kernels alone. sample_time measures what a caller sees, from the call to the end of clFinish. */
static cl_int time_product(sample *s, job *j, outcome *out) {
    mcl_gemm_args timed = j->product;
    timed.kernel_ms = &out->kernel_ms;
    MCL_TRY(mcl_gemm_enqueue(j->plan, &timed));
    out->call_ms = out->kernel_ms;
    if (!j->ladder || out->kernel_ms < 1000) /* once is enough for the ladder's slow steps */
        MCL_TRY(sample_time(s, &out->call_ms, multiply, j));
    const double operations = 2 * (double)timed.m * (double)timed.n * (double)timed.k;
    out->gflops = operations / out->call_ms / 1e6;
    return CL_SUCCESS;
}

/* Steps 3 to 5 with one kernel, which is usually MCL_GEMM_AUTO. */
static cl_int run_kernel(sample *s, mcl_runtime *rt, job *j, mcl_gemm_kernel kernel, outcome *out) {
    const mcl_gemm_desc desc = {.kernel = kernel, .tuning_path = j->tuning.file};
    MCL_TRY(mcl_gemm_plan_create(rt, &desc, &j->plan));
    if (mcl_gemm_plan_warning(j->plan) && kernel == j->kernel)
        fprintf(stderr, "sgemm: warning: %s\n", mcl_gemm_plan_warning(j->plan));
    MCL_TRY(mcl_gemm_choose(j->plan, &j->product, &out->choice));

    mcl_gemm_reference *reference; /* made first, because it needs the old C */
    MCL_TRY(fill_c(rt, j));
    MCL_TRY(mcl_gemm_reference_create(rt, &j->product, &reference));
    MCL_TRY(multiply(j));
    MCL_TRY(check_result(rt, j, reference, out));
    return time_product(s, j, out);
}

/* Nothing is released here, even after a failure: the runtime owns all that was made with it. */
static cl_int run(sample *s, void *settings) {
    job *j = settings;
    mcl_gemm_args *p = &j->product;
    MCL_TRY(files_open(s->rt, j));
    MCL_TRY(job_check_memory(j, &s->rt->device));
    report_count(s->out, "m", p->m);
    report_count(s->out, "n", p->n);
    report_count(s->out, "k", p->k);

    MCL_TRY(create_matrix(s->rt, 'A', p->m, p->k, &p->a.buffer));
    MCL_TRY(create_matrix(s->rt, 'B', p->k, p->n, &p->b.buffer));
    MCL_TRY(create_matrix(s->rt, 'C', p->m, p->n, &p->c.buffer));
    MCL_TRY(fill_matrix(s->rt, p->a.buffer, &j->a_file, 1));
    MCL_TRY(fill_matrix(s->rt, p->b.buffer, &j->b_file, 2));
    if (p->alpha ==
        0) /* --alpha 0 was meant; to the library, a given A suggests it was forgotten */
        p->a.buffer = NULL;

    outcome result = {0};
    MCL_TRY(tuning_search(s, &j->tuning, p, true));
    if (j->ladder)
        MCL_TRY(ladder_climb(s, j, run_kernel, &result));
    else
        MCL_TRY(run_kernel(s, s->rt, j, j->kernel, &result));

    report_text(s->out, "kernel", "%s", mcl_gemm_kernel_name(result.choice.kernel));
    report_text(s->out, "parameters", "%s", result.choice.parameters);
    report_bool(s->out, "tuned", result.choice.tuned);
    report_number(s->out, "first_element", result.first_element);
    report_number(s->out, "error_over_bound", result.error);
    report_number(s->out, "gflops", result.gflops);
    report_number(s->out, "call_ms", result.call_ms);
    s->kernel_ms = result.kernel_ms;
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    return job_main(argc, argv, run);
}
