/* Runs a 3x3 filter of the user's choice over a picture, in floats. */
#include "fir_float.cl.h"
#include "grey_input.h"

#include <math.h>
#include <stdlib.h>

enum {
    BLOCK_WIDTH = 4, /* of a work-item, as in fir_float.cl */
    BLOCK_HEIGHT = 8
};

/* A block's multiply-adds, loads and stores. They size the slices that keep a large picture
 * under a Mali's job time-out. */
#define BLOCK_COST (BLOCK_HEIGHT * (BLOCK_WIDTH * 18 + 4 * MCL_BUDGET_FLOPS_PER_ACCESS))

static size_t size[2];
static const char *output = "fir_float.png";
static cl_float4 weights[3] = {{{-2, -1, 0}}, {{-1, 1, 1}}, {{0, 1, 2}}}; /* an emboss */

typedef struct job {
    size_t width, height;
    size_t pitch;         /* floats in a row: whole vectors, and one more for the margins */
    unsigned char *bytes; /* the picture, with no padding */
} job;

static cl_int option_weights(const char *text, void *value) {
    cl_float4 *rows = value;
    for (int i = 0; i < 9; i++) {
        char *end;
        const float weight = rows[i / 3].s[i % 3] = strtof(text, &end);
        if (end == text || *end != (i < 8 ? ',' : '\0') || !(fabsf(weight) <= 1e6f))
            return MCL_FAIL(SAMPLE_BAD_USAGE, "nine numbers with commas, each within a million");
        text = end + 1;
    }
    return CL_SUCCESS;
}

/* Converts the picture to floats, and surrounds it with copies of its border pixels. */
static cl_int upload(mcl_runtime *rt, const job *j, cl_mem buffer) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    float *values = mapping.data;
    for (size_t y = 0; y < j->height + 2; y++) {
        const unsigned char *row = j->bytes + mcl_size_min(y - (y > 0), j->height - 1) * j->width;
        for (size_t x = 0; x < j->pitch; x++)
            values[y * j->pitch + x] = row[mcl_size_min(x - (x > 0), j->width - 1)];
    }
    return mcl_unmap(rt, &mapping);
}

/* Floats may be added in any order, so allow a few roundings at the size of the terms. */
static bool is_right(const job *j, size_t x, size_t y, float value) {
    double sum = 0, magnitude = 1;
    for (int dy = -1; dy <= 1; dy++) {
        const unsigned char *row = j->bytes + grey_input_neighbour(y, dy, j->height) * j->width;
        for (int dx = -1; dx <= 1; dx++) {
            const double term =
                (double)weights[dy + 1].s[dx + 1] * row[grey_input_neighbour(x, dx, j->width)];
            sum += term;
            magnitude += fabs(term);
        }
    }
    return fabs(value - sum) <= 1e-6 * magnitude;
}

static cl_int verify_and_write(mcl_runtime *rt, const job *j, cl_mem result) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, result, CL_MAP_READ, &mapping));
    const float *values = mapping.data;
    for (size_t y = 0; y < j->height; y++)
        for (size_t x = 0; x < j->width; x++)
            if (!is_right(j, x, y, values[y * j->pitch + x]))
                return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "pixel %zu,%zu is wrong: %g", x, y,
                                values[y * j->pitch + x]);

    for (size_t y = 0; y < j->height; y++) {
        for (size_t x = 0; x < j->width; x++) {
            const float value = values[y * j->pitch + x] + 0.5f;
            j->bytes[y * j->width + x] = (unsigned char)(value < 0 ? 0 : value > 255 ? 255 : value);
        }
    }
    const mcl_pixels pixels = {
        .data = j->bytes, .width = j->width, .height = j->height, .channels = 1};
    return mcl_picture_write(output, &pixels, NULL);
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    grey_input input;
    MCL_TRY(grey_input_open(s, size, &input));
    MCL_TRY(mcl_picture_check_output(output, input.width, input.height));
    const size_t blocks = mcl_size_div_up(input.width, BLOCK_WIDTH);
    job j = {input.width, input.height, (blocks + 1) * BLOCK_WIDTH, NULL};

    const mcl_buffer_desc floats = {.size = mcl_size_mul(j.pitch * (j.height + 2), sizeof(float))};
    cl_mem in, out;
    MCL_TRY(mcl_buffer_create(s->rt, &floats, &in));
    MCL_TRY(mcl_buffer_create(s->rt, &floats, &out));
    j.bytes = mcl_scope_alloc(s->rt->scope, j.width, j.height);
    if (!j.bytes)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY(grey_input_read(&input, j.bytes, j.width));
    MCL_TRY(upload(s->rt, &j, in));

    cl_kernel kernel;
    const mcl_kernel_desc source = {.source = fir_float_cl, .name = "fir_float"};
    MCL_TRY(mcl_kernel_create(s->rt, &source, &kernel));
    const mcl_launch_desc launch = {.global = {blocks, mcl_size_div_up(j.height, BLOCK_HEIGHT)},
                                    .guards_tail = true,
                                    .slice_items = mcl_budget_items(&s->rt->device, BLOCK_COST)};
    MCL_TRY(
        sample_launch(s, &s->kernel_ms, kernel, &launch,
                      MCL_ARGS(mcl_arg_mem(in), mcl_arg_mem(out), mcl_arg_uint((cl_uint)blocks),
                               mcl_arg_uint((cl_uint)j.height), mcl_arg_uint((cl_uint)blocks + 1),
                               mcl_arg_bytes(&weights[0], sizeof(cl_float4)),
                               mcl_arg_bytes(&weights[1], sizeof(cl_float4)),
                               mcl_arg_bytes(&weights[2], sizeof(cl_float4)))));

    MCL_TRY(verify_and_write(s->rt, &j, out));
    report_text(s->out, "output", "%s", output);
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    const option_row options[] = {
        {"-o, --output", "OUTPUT", option_text, &output,
         "a .png, .jpg or .bmp file (default: fir_float.png)"},
        {"--size", "WxH", option_extent, size, "of the pattern that stands in for INPUT"},
        {"--weights", "A,...,I", option_weights, weights,
         "nine, row by row (default: -2,-1,0,-1,1,1,0,1,2)"},
        {0},
    };
    const sample_desc desc = {
        .name = "fir_float",
        .summary = "Runs a 3x3 filter over a picture, in floats.",
        .operand = "[INPUT]",
        .options = options,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}
