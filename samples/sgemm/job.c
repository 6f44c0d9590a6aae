/* The command line. */
#include "job.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define UNSET SIZE_MAX

static cl_int choose_kernels(job *j) {
    if (strcmp(j->kernel_name, "all") == 0) {
        j->kernel = MCL_GEMM_NAIVE;
        j->ladder = true;
        return CL_SUCCESS;
    }
    if (j->tuning.wanted && strcmp(j->kernel_name, "auto") != 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--tune searches every kernel: leave --kernel out");
    for (j->kernel = MCL_GEMM_AUTO; mcl_gemm_kernel_name(j->kernel); j->kernel++) {
        if (strcmp(mcl_gemm_kernel_name(j->kernel), j->kernel_name) == 0)
            return CL_SUCCESS;
    }
    return MCL_FAIL(SAMPLE_BAD_USAGE, "there is no kernel \"%s\"", j->kernel_name);
}

static cl_int check(void *settings) {
    job *j = settings;
    mcl_gemm_args *p = &j->product;
    if (!j->a_path != !j->b_path || (j->c_path && !j->a_path))
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--a and --b go together, and --c needs both");
    const bool sized = j->size != UNSET || p->m != UNSET || p->n != UNSET || p->k != UNSET;
    if (j->a_path && sized)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "with --a and --b, the files give the sizes");
    if (j->a_path && !j->c_path && j->beta != 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--beta needs the matrix that it scales: add --c");
    if (fabs(j->alpha) > FLT_MAX || fabs(j->beta) > FLT_MAX)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--alpha or --beta is out of range");
    if (j->c_path && j->beta == 0)
        fputs("sgemm: warning: beta is 0, so the values of --c are not used\n", stderr);

    const size_t size = j->size == UNSET ? 1024 : j->size;
    p->m = p->m == UNSET ? size : p->m;
    p->n = p->n == UNSET ? size : p->n;
    p->k = p->k == UNSET ? size : p->k;
    p->alpha = (float)j->alpha;
    p->beta = (float)j->beta;

    return choose_kernels(j);
}

/* Drivers allocate on first use, so without this a board would run out of memory much later. */
cl_int job_check_memory(const job *j, const mcl_device_info *device) {
    const double m = (double)j->product.m, n = (double)j->product.n, k = (double)j->product.k;
    const double size = (m * k + k * n + m * n) * sizeof(float);
    if (size > (double)device->global_memory_size)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "the matrices take %.0f MiB, past the device's limit of %llu MiB",
                        size / (1 << 20), (unsigned long long)device->global_memory_size >> 20);
    return CL_SUCCESS;
}

int job_main(int argc, char **argv, cl_int (*run)(sample *s, void *job)) {
    job j = {.size = UNSET,
             .alpha = 1,
             .kernel_name = "auto",
             .product = {UNSET, UNSET, UNSET, .alpha = 1}};
    const option_row options[] = {
        {"--size", "N", option_size, &j.size, "M, N and K at once (default: 1024)"},
        {"-m", "M", option_size, &j.product.m, "rows of op(A) and of C"},
        {"-n", "N", option_size, &j.product.n, "columns of op(B) and of C"},
        {"-k", "K", option_size, &j.product.k, "columns of op(A) and rows of op(B)"},
        {"--alpha", "X", option_number, &j.alpha, "scales the product (default: 1)"},
        {"--beta", "X", option_number, &j.beta, "scales the old C (default: 0)"},
        {"--trans-a", NULL, option_flag, &j.product.trans_a, "op(A) is A transposed"},
        {"--trans-b", NULL, option_flag, &j.product.trans_b, "op(B) is B transposed"},
        {"--a", "A.npy", option_text, &j.a_path, "a 2-D float32 array (default: random)"},
        {"--b", "B.npy", option_text, &j.b_path, "the same for B"},
        {"--c", "C.npy", option_text, &j.c_path, "the same for the old C"},
        {"-o, --output", "OUT.npy", option_text, &j.output, "save the result"},
        {"--kernel", "NAME", option_text, &j.kernel_name,
         "auto, naive, tile, packed, image, local, thin, block or stream; all runs the README's "
         "five"},
        TUNING_OPTIONS(j.tuning),
        {0},
    };
    const sample_desc desc = {
        .name = "sgemm",
        .summary =
            "Computes C = alpha * op(A) * op(B) + beta * C in float32, checks it and times it.",
        .options = options,
        .repeat = 9,
        .settings = &j,
        .check = check,
        .run = run};
    return sample_main(argc, argv, &desc);
}
