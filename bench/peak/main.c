/* The device's ceilings: float32 multiply-adds, memory bandwidth in a copy, and, if the device
 * lists them, fp16 multiply-adds and 8-bit dot products. */
#include "peak.cl.h"
#include "sample.h"

#include <CL/cl_half.h>

#include <string.h>

enum {
    TURNS = 1024,
    ITEMS_PER_UNIT = 8192,
    MAX_COPY_SIZE = 1 << 30,
    COPIED_WORD = 0x3fa00000
};

static bool is_cpu(const sample *s) {
    return mcl_device_family_of(&s->rt->device) == MCL_FAMILY_CPU;
}

static cl_int make_filled(mcl_runtime *rt, size_t size, cl_uint word, cl_mem *buffer) {
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size}, buffer));
    MCL_TRY_CL(clEnqueueFillBuffer(rt->queue, *buffer, &word, sizeof word, 0, size, 0, NULL, NULL));
    return CL_SUCCESS;
}

static cl_int expect(mcl_runtime *rt, cl_mem buffer, cl_uint word) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, buffer, CL_MAP_READ, &mapping));
    const cl_uint *words = mapping.data;
    for (size_t i = 0; i < mapping.size / sizeof word; i++)
        if (words[i] != word)
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "word %zu is %#x, not %#x", i, words[i], word);
    return mcl_unmap(rt, &mapping);
}

/* One form of the `arithmetic` kernel. */
typedef struct arithmetic {
    const char *key, *options;
    size_t words;    /* of 32 bits in a chain's value */
    size_t per_word; /* the multiply-adds that one step does in each */
    float factor, term;
    cl_uint expected; /* each word of the result */
} arithmetic;

static size_t chains_for(const sample *s) {
    return is_cpu(s) ? 12 : 4;
}

static cl_int make_kernel(const sample *s, const char *form, const char *name, cl_kernel *kernel) {
    char options[128];
    cl_program program;
    snprintf(options, sizeof options, "%s -DCHAINS=%zu -DTURNS=%d", form, chains_for(s), TURNS);
    MCL_TRY(mcl_program_create(s->rt, &(mcl_program_desc){.source = peak_cl, .options = options},
                               &program));
    return mcl_kernel_create(s->rt, &(mcl_kernel_desc){.program = program, .name = name}, kernel);
}

static cl_int measure_arithmetic(sample *s, const arithmetic *form) {
    const size_t items = (size_t)s->rt->device.compute_units * ITEMS_PER_UNIT;
    const double item_flops = 2.0 * TURNS * (double)(form->words * form->per_word * chains_for(s));
    cl_kernel kernel;
    cl_mem out;
    double ms;
    MCL_TRY(make_kernel(s, form->options, "arithmetic", &kernel));
    MCL_TRY(make_filled(s->rt, items * form->words * sizeof(cl_uint), 0, &out));
    /* In larger groups PoCL interleaves the work-items' loops, and keeps nothing in registers. */
    const mcl_launch_desc launch = {.global = {items},
                                    .local = {is_cpu(s) ? 1 : 0},
                                    .slice_items = mcl_budget_items(&s->rt->device, item_flops)};
    MCL_TRY(sample_launch(
        s, &ms, kernel, &launch,
        MCL_ARGS(mcl_arg_mem(out), mcl_arg_float(form->factor), mcl_arg_float(form->term))));
    report_number(s->out, form->key, 1e-6 * item_flops * (double)items / ms);
    s->kernel_ms += ms;
    return expect(s->rt, out, form->expected);
}

/* A chain of x * 0.5 + 3.5 comes down to exactly 7, in either precision. */
static cl_int measure_floats(sample *s, const char *options, size_t words) {
    const float sum = 7 * (float)chains_for(s);
    arithmetic form = {"peak_gflops", options, words, 1, 0.5F, 3.5F, 0};
    memcpy(&form.expected, &sum, sizeof sum);
    return measure_arithmetic(s, &form);
}

static cl_int measure_halves(sample *s) {
    const cl_uint sum = cl_half_from_float(7 * (float)chains_for(s), CL_HALF_RTE);
    return measure_arithmetic(s, &(arithmetic){"peak_f16_gflops", "-DHALVES -DVECTOR=half8", 4, 2,
                                               0.5F, 3.5F, sum << 16 | sum});
}

/* A step adds 7 to the second byte of x, so these chains settle on 7 too. */
static cl_int measure_bytes(sample *s, const char *options) {
    return measure_arithmetic(
        s, &(arithmetic){"peak_i8_gops", options, 1, 4, 0x100, 7, 7 * (cl_uint)chains_for(s)});
}

/* Bytes read and bytes written both count. The buffers are far larger than any cache. */
static cl_int measure_copy(sample *s, const char *options) {
    const mcl_device_info *device = &s->rt->device;
    size_t size = MAX_COPY_SIZE;
    while (size > device->max_buffer_size || size > device->global_memory_size / 32)
        size /= 2;
    cl_kernel kernel;
    cl_mem from, to;
    double ms;
    MCL_TRY(make_kernel(s, options, "copy", &kernel));
    MCL_TRY(make_filled(s->rt, size, COPIED_WORD, &from));
    MCL_TRY(make_filled(s->rt, size, 0, &to));
    const mcl_launch_desc launch = {.global = {size / sizeof(cl_float4)},
                                    .slice_items =
                                        mcl_budget_items(device, 2 * MCL_BUDGET_FLOPS_PER_ACCESS)};
    MCL_TRY(sample_launch(s, &ms, kernel, &launch, MCL_ARGS(mcl_arg_mem(from), mcl_arg_mem(to))));
    report_number(s->out, "copy_gb_per_s", 2e-6 * (double)size / ms);
    s->kernel_ms += ms;
    return expect(s->rt, to, COPIED_WORD);
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    const mcl_device_info *device = &s->rt->device;
    const size_t width = mcl_size_max(device->float_vector_width, 4);
    char floats[32];
    snprintf(floats, sizeof floats, "-DVECTOR=float%zu", width);
    MCL_TRY(measure_floats(s, floats, width));
    MCL_TRY(measure_copy(s, floats));
    if (device->fp16)
        MCL_TRY(measure_halves(s));
    if (device->version >= MCL_VERSION(3, 0, 0) &&
        mcl_extension_supported(device->id, "cl_khr_integer_dot_product"))
        return measure_bytes(s, "-cl-std=CL3.0 -DKHRONOS_DOT -DVECTOR=int");
    if (mcl_extension_supported(device->id, "cl_arm_integer_dot_product_accumulate_int8"))
        return measure_bytes(s, "-DARM_DOT -DVECTOR=int");
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    const sample_desc desc = {.name = "bench/peak",
                              .summary =
                                  "Measures the device's peak arithmetic and memory bandwidth.",
                              .repeat = 9,
                              .run = run};
    return sample_main(argc, argv, &desc);
}
