/* Adds two arrays on the GPU, through buffers that the host and the GPU share. */
#include "add.cl.h" /* add.cl, embedded as the string add_cl */
#include "sample.h"

static size_t count = 4000037;

/* The host writes straight into the memory that the kernel will read. Arm's driver copies nothing.
 */
static cl_int make_input(mcl_runtime *rt, size_t period, cl_mem *buffer) {
    const size_t size = mcl_size_mul(count, sizeof(cl_int));
    mcl_mapping mapping;
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size}, buffer));
    MCL_TRY(mcl_map(rt, *buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    cl_int *values = mapping.data;
    for (size_t i = 0; i < count; i++)
        values[i] = (cl_int)(i % period + 1);
    return mcl_unmap(rt, &mapping); /* hands the memory back to the GPU */
}

static cl_int check_sum(mcl_runtime *rt, cl_mem sum) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, sum, CL_MAP_READ, &mapping));
    const cl_int *values = mapping.data;
    for (size_t i = 0; i < count; i++)
        if (values[i] != (cl_int)(i % 1009 + i % 65521 + 2))
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "sum[%zu] is wrong: %d", i, values[i]);
    return mcl_unmap(rt, &mapping);
}

/* Runs the kernel `name`, whose work-items each add `width` elements. */
static cl_int add(sample *s, const char *name, size_t width, cl_mem a, cl_mem b, double *ms) {
    cl_kernel kernel;
    cl_mem sum;
    MCL_TRY(mcl_kernel_create(s->rt, &(mcl_kernel_desc){.source = add_cl, .name = name}, &kernel));
    MCL_TRY(mcl_buffer_create(s->rt, &(mcl_buffer_desc){.size = count * sizeof(cl_int)}, &sum));

    /* sample_launch is mcl_launch, repeated and timed. The library picks the work-group size,
     * and slices a launch that could reach a Mali's job time-out. An item makes three accesses. */
    const mcl_launch_desc launch = {
        .global = {mcl_size_div_up(count, width)},
        .guards_tail = true,
        .slice_items = mcl_budget_items(&s->rt->device, 3 * MCL_BUDGET_FLOPS_PER_ACCESS)};
    MCL_TRY(sample_launch(
        s, ms, kernel, &launch,
        MCL_ARGS(mcl_arg_mem(a), mcl_arg_mem(b), mcl_arg_mem(sum), mcl_arg_ulong(count))));
    return check_sum(s->rt, sum);
}

/* Nothing is released here, after a failure either: the runtime owns all that it created. */
static cl_int run(sample *s, void *settings) {
    (void)settings;
    cl_mem a, b;
    double scalar_ms, vector_ms;
    MCL_TRY(make_input(s->rt, 1009, &a));
    MCL_TRY(make_input(s->rt, 65521, &b));
    MCL_TRY(add(s, "add", 1, a, b, &scalar_ms));
    MCL_TRY(add(s, "add4", 4, a, b, &vector_ms));

    report_count(s->out, "elements", count);
    report_number(s->out, "scalar_ms", scalar_ms);
    report_number(s->out, "vector_ms", vector_ms);
    s->kernel_ms = scalar_ms + vector_ms;
    return CL_SUCCESS;
}

/* sample_main opens the best device with mcl_runtime_create, and destroys it after `run`. */
int main(int argc, char **argv) {
    const option_row options[] = {
        {"--size", "N", option_size, &count, "elements in each array"},
        {0},
    };
    const sample_desc desc = {
        .name = "hello_world",
        .summary = "Adds two arrays through mapped buffers, with a scalar and a vector kernel.",
        .options = options,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}
