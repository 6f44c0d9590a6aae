/* Finds the edges in a picture, with a scalar kernel and then a vectorised one. */
#include "grey_input.h"
#include "sobel.cl.h"

#include <stdlib.h>

enum {
    VECTOR_WIDTH = 8,
    ACCESSES = 10 /* nine loads and a store for each pixel of the scalar kernel, the slower one */
};

static size_t size[2];
static const char *output = "sobel.png";

typedef struct job {
    size_t width, height;
    size_t pitch; /* rows are padded to whole vectors, so that every vector is aligned */
    cl_mem in;
} job;

static int reference_at(const job *j, const unsigned char *in, size_t x, size_t y) {
    int gx = 0, gy = 0;
    for (int dy = -1; dy <= 1; dy++) {
        const unsigned char *row = in + grey_input_neighbour(y, dy, j->height) * j->pitch;
        for (int dx = -1; dx <= 1; dx++) {
            const int pixel = row[grey_input_neighbour(x, dx, j->width)];
            gx += dx * (2 - abs(dy)) * pixel;
            gy += dy * (2 - abs(dx)) * pixel;
        }
    }
    const int strength = (abs(gx) + abs(gy)) / 2;
    return strength < 255 ? strength : 255;
}

/* Runs the kernel `name`, whose work-items each do `pixels` pixels, and maps its result. */
static cl_int filter(sample *s, const job *j, const char *name, size_t pixels, double *ms,
                     mcl_mapping *edges) {
    cl_kernel kernel;
    cl_mem out;
    MCL_TRY(
        mcl_kernel_create(s->rt, &(mcl_kernel_desc){.source = sobel_cl, .name = name}, &kernel));
    MCL_TRY(mcl_buffer_create(s->rt, &(mcl_buffer_desc){.size = j->pitch * j->height}, &out));
    /* A large picture goes in slices, so that no job comes near a Mali's time-out. */
    const double cost = (double)pixels * ACCESSES * MCL_BUDGET_FLOPS_PER_ACCESS;
    const mcl_launch_desc launch = {.global = {mcl_size_div_up(j->width, pixels), j->height},
                                    .guards_tail = true,
                                    .slice_items = mcl_budget_items(&s->rt->device, cost)};
    MCL_TRY(sample_launch(
        s, ms, kernel, &launch,
        MCL_ARGS(mcl_arg_mem(j->in), mcl_arg_mem(out), mcl_arg_uint((cl_uint)j->width),
                 mcl_arg_uint((cl_uint)j->height), mcl_arg_uint((cl_uint)j->pitch))));
    return mcl_map(s->rt, out, CL_MAP_READ, edges);
}

static cl_int verify(mcl_runtime *rt, const job *j, const unsigned char *scalar,
                     const unsigned char *vector) {
    mcl_mapping in;
    MCL_TRY(mcl_map(rt, j->in, CL_MAP_READ, &in));
    for (size_t y = 0; y < j->height; y++) {
        for (size_t x = 0; x < j->width; x++) {
            const size_t i = y * j->pitch + x;
            const int expected = reference_at(j, in.data, x, y);
            if (scalar[i] != expected || vector[i] != expected)
                return MCL_FAIL(MCL_ERROR_WRONG_RESULT,
                                "pixel %zu,%zu is %d (scalar) and %d (vector), not %d", x, y,
                                scalar[i], vector[i], expected);
        }
    }
    return mcl_unmap(rt, &in);
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    grey_input input;
    MCL_TRY(grey_input_open(s, size, &input));
    MCL_TRY(mcl_picture_check_output(output, input.width, input.height));
    job j = {input.width, input.height, mcl_size_round_up(input.width, VECTOR_WIDTH), NULL};

    /* The picture is decoded straight into the memory that the kernels read. */
    mcl_mapping in, scalar, vector;
    MCL_TRY(mcl_buffer_create(s->rt, &(mcl_buffer_desc){.size = j.pitch * j.height}, &j.in));
    MCL_TRY(mcl_map(s->rt, j.in, CL_MAP_WRITE_INVALIDATE_REGION, &in));
    MCL_TRY(grey_input_read(&input, in.data, j.pitch));
    MCL_TRY(mcl_unmap(s->rt, &in));

    double scalar_ms, vector_ms;
    MCL_TRY(filter(s, &j, "sobel", 1, &scalar_ms, &scalar));
    MCL_TRY(filter(s, &j, "sobel8", VECTOR_WIDTH, &vector_ms, &vector));
    MCL_TRY(verify(s->rt, &j, scalar.data, vector.data));

    const mcl_pixels edges = {.data = vector.data,
                              .width = j.width,
                              .height = j.height,
                              .channels = 1,
                              .row_pitch = j.pitch};
    MCL_TRY(mcl_picture_write(output, &edges, NULL));
    report_number(s->out, "scalar_ms", scalar_ms);
    report_number(s->out, "vector_ms", vector_ms);
    report_text(s->out, "output", "%s", output);
    s->kernel_ms = scalar_ms + vector_ms;
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    const option_row options[] = {
        {"-o, --output", "OUTPUT", option_text, &output,
         "a .png, .jpg or .bmp file (default: sobel.png)"},
        {"--size", "WxH", option_extent, size, "of the pattern that stands in for INPUT"},
        {0},
    };
    const sample_desc desc = {
        .name = "sobel",
        .summary = "Finds the edges in a picture, with a scalar and a vector kernel.",
        .operand = "[INPUT]",
        .options = options,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}
