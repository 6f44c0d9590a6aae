/* Sums an array with one launch from the host. The kernel enqueues every further pass itself. */
#include "reduce.cl.h"
#include "sample.h"

#define MAX_COUNT ((size_t)1 << 30) /* keeps the kernel's indices within 32 bits */

static size_t count = 1000003;

/* As reduce.cl lays it out. */
typedef struct outcome {
    cl_uint sum, passes;
    cl_int refusal;
} outcome;

/* Fills the buffer, and adds it up on the CPU. Both sums wrap at 2^32. */
static cl_int fill(mcl_runtime *rt, cl_mem buffer, cl_uint *sum) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    cl_uint *values = mapping.data;
    uint64_t seed = 1;
    *sum = 0;
    for (size_t i = 0; i < count; i++) {
        const cl_uint value = sample_random(&seed) % 1000;
        values[i] = value;
        *sum += value;
    }
    return mcl_unmap(rt, &mapping);
}

static cl_int reduce(mcl_runtime *rt, cl_kernel kernel, outcome *result, double *ms) {
    cl_mem values, out;
    cl_uint expected;
    *result = (outcome){0};
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = mcl_size_mul(count, 4)}, &values));
    MCL_TRY(
        mcl_buffer_create(rt, &(mcl_buffer_desc){.size = sizeof *result, .data = result}, &out));
    MCL_TRY(fill(rt, values, &expected));
    MCL_TRY_CL(clFinish(rt->queue));

    /* A kernel is complete only once all its descendants are, so one wait covers every pass.
     * Its profile's end time does not cover them, hence the host's clock. */
    const double start = mcl_clock_ms();
    MCL_TRY(
        mcl_launch(rt, kernel, &(mcl_launch_desc){.global = {1}},
                   MCL_ARGS(mcl_arg_mem(values), mcl_arg_uint((cl_uint)count), mcl_arg_mem(out))));
    MCL_TRY_CL(clFinish(rt->queue));
    *ms = mcl_clock_ms() - start;

    MCL_TRY_CL(
        clEnqueueReadBuffer(rt->queue, out, CL_TRUE, 0, sizeof *result, result, 0, NULL, NULL));
    if (result->refusal)
        return MCL_FAIL(CL_OUT_OF_RESOURCES, "enqueue_kernel failed with %d", result->refusal);
    if (result->sum != expected)
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "the sum is %u, not %u", result->sum, expected);
    return CL_SUCCESS;
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    /* Ask first. MCL_ERROR_UNSUPPORTED becomes exit status 77. */
    mcl_device_enqueue_info info;
    MCL_TRY(mcl_device_enqueue_query(&s->rt->device, &info));
    MCL_TRY(mcl_device_queue_create(s->rt, NULL, NULL)); /* what get_default_queue() returns */

    cl_kernel kernel;
    const mcl_kernel_desc desc = {.source = reduce_cl, .name = "reduce", .options = info.options};
    MCL_TRY(mcl_kernel_create(s->rt, &desc, &kernel));

    outcome result;
    double *times = mcl_scope_alloc(s->rt->scope, s->repeat + 1, sizeof *times);
    if (!times)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i <= s->repeat; i++) { /* the first run warms up */
        mcl_runtime *once;                    /* owns this run's buffers */
        MCL_TRY(mcl_runtime_nest(s->rt, &once));
        MCL_TRY(reduce(once, kernel, &result, &times[i]));
        mcl_runtime_destroy(once);
    }

    report_text(s->out, "options", "%s", info.options);
    report_count(s->out, "elements", count);
    report_count(s->out, "sum", result.sum);
    report_count(s->out, "device_passes", result.passes);
    s->kernel_ms = sample_median(times + 1, s->repeat);
    s->clock = MCL_CLOCK_HOST;
    return CL_SUCCESS;
}

static cl_int check(void *settings) {
    (void)settings;
    if (count > MAX_COUNT)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--size takes at most %zu", MAX_COUNT);
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    const option_row options[] = {
        {"--size", "N", option_positive, &count, "elements to add up"},
        {0},
    };
    const sample_desc desc = {
        .name = "device_enqueue",
        .summary = "Sums an array in passes that the kernel enqueues itself.",
        .options = options,
        .check = check,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}
