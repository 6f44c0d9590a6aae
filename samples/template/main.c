/* The start of a new project: fill a buffer, run a kernel, check what comes back. */
#include "kernel.cl.h" /* kernel.cl, embedded as the string kernel_cl */
#include "sample.h"

#include <libgen.h>
#include <math.h>

static size_t count = 1000000;

/* Replace these two with your own data, and with what your kernel should make of it. */
static float input_at(size_t i) {
    return (float)(i % 1000);
}

static float expected_at(size_t i) {
    return 2 * input_at(i) + 1;
}

/* Nothing is released here, after a failure either: s->rt owns all that is made through it. */
static cl_int run(sample *s, void *settings) {
    (void)settings;
    const mcl_buffer_desc floats = {.size = mcl_size_mul(count, sizeof(float))};
    cl_mem in, out;
    MCL_TRY(mcl_buffer_create(s->rt, &floats, &in));
    MCL_TRY(mcl_buffer_create(s->rt, &floats, &out));

    mcl_mapping mapping;
    MCL_TRY(mcl_map(s->rt, in, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    float *values = mapping.data;
    for (size_t i = 0; i < count; i++)
        values[i] = input_at(i);
    MCL_TRY(mcl_unmap(s->rt, &mapping));

    cl_kernel kernel;
    const mcl_kernel_desc source = {.source = kernel_cl, .name = "compute"};
    const mcl_launch_desc launch = {.global = {count}, .guards_tail = true};
    MCL_TRY(mcl_kernel_create(s->rt, &source, &kernel));
    MCL_TRY(sample_launch(s, &s->kernel_ms, kernel, &launch,
                          MCL_ARGS(mcl_arg_mem(in), mcl_arg_mem(out), mcl_arg_ulong(count))));

    MCL_TRY(mcl_map(s->rt, out, CL_MAP_READ, &mapping));
    const float *results = mapping.data;
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(results[i] - expected_at(i)) <= 1e-5f * fabsf(expected_at(i))))
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "result %zu is %g, not %g", i, results[i],
                            expected_at(i));
    report_count(s->out, "elements", count);
    return mcl_unmap(s->rt, &mapping);
}

int main(int argc, char **argv) {
    const option_row options[] = {
        {"--size", "N", option_size, &count, "elements"},
        {0},
    };
    const sample_desc desc = {
        .name = basename(argv[0]),
        .summary = "Runs one kernel over an array, and checks the result.",
        .options = options,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}
