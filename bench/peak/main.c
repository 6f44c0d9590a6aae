/* The device's two ceilings: float32 multiply-adds, and memory bandwidth in a copy. */
#include "peak.cl.h"
#include "sample.h"

#include <math.h>

enum {
    TURNS = 1024,
    ITEMS_PER_UNIT = 8192,
    MAX_COPY_SIZE = 1 << 30
};

static bool is_cpu(const sample *s) {
    return mcl_device_family_of(&s->rt->device) == MCL_FAMILY_CPU;
}

static cl_int make_filled(mcl_runtime *rt, size_t size, float value, cl_mem *buffer) {
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size}, buffer));
    MCL_TRY_CL(
        clEnqueueFillBuffer(rt->queue, *buffer, &value, sizeof value, 0, size, 0, NULL, NULL));
    return CL_SUCCESS;
}

static cl_int expect(mcl_runtime *rt, cl_mem buffer, float value) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, buffer, CL_MAP_READ, &mapping));
    const float *values = mapping.data;
    for (size_t i = 0; i < mapping.size / sizeof(float); i++)
        if (!(fabsf(values[i] - value) < 1e-3F))
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "value %zu is %g, not %g", i, values[i], value);
    return mcl_unmap(rt, &mapping);
}

static cl_int measure_arithmetic(sample *s, cl_program program, size_t width, size_t chains) {
    const size_t items = (size_t)s->rt->device.compute_units * ITEMS_PER_UNIT;
    const double item_flops = 2.0 * TURNS * (double)(width * chains);
    cl_kernel kernel;
    cl_mem out;
    double ms;
    MCL_TRY(mcl_kernel_create(s->rt, &(mcl_kernel_desc){.program = program, .name = "arithmetic"},
                              &kernel));
    MCL_TRY(make_filled(s->rt, items * width * sizeof(float), 0, &out));
    /* In larger groups PoCL interleaves the work-items' loops, and keeps nothing in registers. */
    const mcl_launch_desc launch = {.global = {items},
                                    .local = {is_cpu(s) ? 1 : 0},
                                    .slice_items = mcl_budget_items(&s->rt->device, item_flops)};
    MCL_TRY(sample_launch(s, &ms, kernel, &launch,
                          MCL_ARGS(mcl_arg_mem(out), mcl_arg_float(0.9F), mcl_arg_float(0.7F))));
    report_number(s->out, "peak_gflops", 1e-6 * item_flops * (double)items / ms);
    s->kernel_ms += ms;
    return expect(s->rt, out, 7);
}

/* Bytes read and bytes written both count. The buffers are far larger than any cache. */
static cl_int measure_copy(sample *s, cl_program program) {
    const mcl_device_info *device = &s->rt->device;
    size_t size = MAX_COPY_SIZE;
    while (size > device->max_buffer_size || size > device->global_memory_size / 32)
        size /= 2;
    cl_kernel kernel;
    cl_mem from, to;
    double ms;
    MCL_TRY(
        mcl_kernel_create(s->rt, &(mcl_kernel_desc){.program = program, .name = "copy"}, &kernel));
    MCL_TRY(make_filled(s->rt, size, 1.25F, &from));
    MCL_TRY(make_filled(s->rt, size, 0, &to));
    const mcl_launch_desc launch = {.global = {size / sizeof(cl_float4)},
                                    .slice_items =
                                        mcl_budget_items(device, 2 * MCL_BUDGET_FLOPS_PER_ACCESS)};
    MCL_TRY(sample_launch(s, &ms, kernel, &launch, MCL_ARGS(mcl_arg_mem(from), mcl_arg_mem(to))));
    report_number(s->out, "copy_gb_per_s", 2e-6 * (double)size / ms);
    s->kernel_ms += ms;
    return expect(s->rt, to, 1.25F);
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    const size_t width = mcl_size_max(s->rt->device.float_vector_width, 4);
    const size_t chains = is_cpu(s) ? 12 : 4;
    char options[96];
    cl_program program;
    snprintf(options, sizeof options, "-DVECTOR=float%zu -DCHAINS=%zu -DTURNS=%d", width, chains,
             TURNS);
    MCL_TRY(mcl_program_create(s->rt, &(mcl_program_desc){.source = peak_cl, .options = options},
                               &program));
    MCL_TRY(measure_arithmetic(s, program, width, chains));
    return measure_copy(s, program);
}

int main(int argc, char **argv) {
    const sample_desc desc = {.name = "bench/peak",
                              .summary =
                                  "Measures the device's peak arithmetic and memory bandwidth.",
                              .repeat = 9,
                              .run = run};
    return sample_main(argc, argv, &desc);
}
