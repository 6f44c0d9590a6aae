/* The mean and the spread of a picture's pixels, from sums that need 64-bit atomics. */
#include "grey_input.h"
#include "int64_atomics.cl.h"

#include <math.h>
#include <string.h>

enum {
    VECTOR_PIXELS = 16,
    VECTORS_FOR_EACH_ITEM = 64 /* up to 4096 would fit in the kernel's 32-bit sums */
};

static size_t size[2];

typedef struct totals {
    cl_ulong sum, squares;
} totals;

/* Fills a new buffer with the picture, and sums it on the CPU for the check. */
static cl_int load(mcl_runtime *rt, const grey_input *input, cl_mem *buffer, totals *expected) {
    const size_t count = input->width * input->height;
    const mcl_buffer_desc desc = {.size = mcl_size_round_up(count, VECTOR_PIXELS)};
    mcl_mapping mapping;
    MCL_TRY(mcl_buffer_create(rt, &desc, buffer));
    MCL_TRY(mcl_map(rt, *buffer, CL_MAP_READ | CL_MAP_WRITE, &mapping));
    unsigned char *pixels = mapping.data;
    MCL_TRY(grey_input_read(input, pixels, input->width));
    memset(pixels + count, 0, desc.size - count);

    *expected = (totals){0};
    for (size_t i = 0; i < count; i++) {
        expected->sum += pixels[i];
        expected->squares += (cl_ulong)pixels[i] * pixels[i];
    }
    return mcl_unmap(rt, &mapping);
}

static cl_int sum_on_device(sample *s, cl_mem pixels, size_t count, totals *found) {
    const mcl_kernel_desc source = {.source = int64_atomics_cl, .name = "sum_pixels"};
    const mcl_buffer_desc zeros = {.size = sizeof(totals), .data = &(totals){0}};
    cl_kernel kernel;
    cl_mem once, timed;
    MCL_TRY(mcl_kernel_create(s->rt, &source, &kernel));
    MCL_TRY(mcl_buffer_create(s->rt, &zeros, &once));
    MCL_TRY(mcl_buffer_create(s->rt, &zeros, &timed));

    const size_t vectors = mcl_size_div_up(count, VECTOR_PIXELS);
    const size_t items = mcl_size_div_up(vectors, VECTORS_FOR_EACH_ITEM);
    const double cost = VECTORS_FOR_EACH_ITEM * (4 * VECTOR_PIXELS + MCL_BUDGET_FLOPS_PER_ACCESS);
    const mcl_launch_desc launch = {.global = {items},
                                    .guards_tail = true,
                                    .slice_items = mcl_budget_items(&s->rt->device, cost)};
    mcl_arg args[] = {mcl_arg_mem(pixels), mcl_arg_uint((cl_uint)vectors),
                      mcl_arg_uint((cl_uint)items), mcl_arg_mem(once)};
    MCL_TRY(mcl_launch(s->rt, kernel, &launch, args, 4));

    args[3] = mcl_arg_mem(timed); /* every launch adds to its totals, so time it on another pair */
    MCL_TRY(sample_launch(s, &s->kernel_ms, kernel, &launch, args, 4));

    mcl_mapping mapping;
    MCL_TRY(mcl_map(s->rt, once, CL_MAP_READ, &mapping));
    *found = *(const totals *)mapping.data;
    return mcl_unmap(s->rt, &mapping);
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    /* Ask first: without the extension, the compiler's complaint would be far less clear. */
    MCL_TRY(mcl_extension_require(s->rt->device.id, "cl_khr_int64_base_atomics", 0));

    grey_input input;
    cl_mem pixels;
    totals expected, found;
    MCL_TRY(grey_input_open(s, size, &input));
    MCL_TRY(load(s->rt, &input, &pixels, &expected));
    const size_t count = input.width * input.height;
    MCL_TRY(sum_on_device(s, pixels, count, &found));

    report_count(s->out, "sum", found.sum);
    report_count(s->out, "sum_of_squares", found.squares);
    if (found.sum != expected.sum || found.squares != expected.squares)
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "the sums should be %llu and %llu",
                        (unsigned long long)expected.sum, (unsigned long long)expected.squares);
    const double mean = (double)found.sum / (double)count;
    const double variance = (double)found.squares / (double)count - mean * mean;
    report_number(s->out, "mean", mean);
    report_number(s->out, "standard_deviation", sqrt(fmax(variance, 0)));
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    const option_row options[] = {
        {"--size", "WxH", option_extent, size, "of the pattern that stands in for INPUT"},
        {0},
    };
    const sample_desc desc = {
        .name = "int64_atomics",
        .summary = "Sums a picture's pixels and their squares with 64-bit atomics.",
        .operand = "[INPUT]",
        .options = options,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}
