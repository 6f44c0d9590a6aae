#include "add.cl.h"
#include "fir_float.cl.h"
#include "int64_atomics.cl.h"
#include "invert.cl.h"
#include "sobel.cl.h"

#include <malicl/testing.h>
#include <stdlib.h>

static cl_int is_sum(mcl_test_state *state) {
    const cl_int *a = state->inputs[0], *b = state->inputs[1];
    for (size_t i = 0; i < state->count; i++)
        MCL_TRY(mcl_test_expect_int(state, i, (int64_t)a[i] + b[i]));
    return CL_SUCCESS;
}

static cl_int add_count(mcl_test_state *state) {
    return mcl_test_add_arg(state, mcl_arg_ulong(state->test->count));
}

/* Each work-item of `kernel` adds `width` of the elements. */
static mcl_test_case add_case(const char *name, const char *kernel, size_t width, size_t count) {
    const mcl_test_input input = {.count = count, .low = -1e9, .high = 1e9};
    return (mcl_test_case){.name = name,
                           .source = add_cl,
                           .kernel = kernel,
                           .global = {mcl_size_div_up(count, width)},
                           .local = {16},
                           .guards_tail = true,
                           .count = count,
                           .results_arg = 2,
                           .inputs = {input, input},
                           .prepare = add_count,
                           .check = is_sum};
}

static cl_int is_inverted(mcl_test_state *state) {
    const cl_uchar *in = state->inputs[0];
    for (size_t i = 0; i < state->count; i++)
        MCL_TRY(mcl_test_expect_int(state, i, 255 - in[i]));
    return CL_SUCCESS;
}

static cl_int is_sum_and_squares(mcl_test_state *state) {
    const cl_uchar *in = state->inputs[0];
    int64_t sum = 0, squares = 0;
    for (size_t i = 0; i < state->test->inputs[0].count; i++) {
        sum += in[i];
        squares += in[i] * in[i];
    }
    MCL_TRY(mcl_test_expect_int(state, 0, sum));
    return mcl_test_expect_int(state, 1, squares);
}

/* The pictures, in pixels. Their padding is random too. */
enum {
    WIDTH = 19,
    HEIGHT = 11,
    PITCH = 24,
    FIR_WIDTH = 20
};

static int clamped(int value, int size) {
    return value < 0 ? 0 : value < size ? value : size - 1;
}

static cl_int is_edge_strength(mcl_test_state *state) {
    const cl_uchar *in = state->inputs[0];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int gx = 0, gy = 0;
            for (int tap = 0; tap < 9; tap++) {
                const int dx = tap % 3 - 1, dy = tap / 3 - 1;
                const int pixel = in[clamped(y + dy, HEIGHT) * PITCH + clamped(x + dx, WIDTH)];
                gx += dx * (2 - abs(dy)) * pixel;
                gy += dy * (2 - abs(dx)) * pixel;
            }
            MCL_TRY(mcl_test_expect_int(state, (size_t)y * PITCH + (size_t)x,
                                        clamped((abs(gx) + abs(gy)) / 2, 256)));
        }
    }
    return CL_SUCCESS;
}

static const cl_float4 weights[] = {
    {{0.1F, 0.2F, 0.3F}}, {{0.4F, 0.5F, 0.6F}}, {{0.7F, 0.8F, 0.9F}}};

static cl_int is_filtered(mcl_test_state *state) {
    const float *in = state->inputs[0];
    for (size_t i = 0; i < state->count; i++) {
        if (i % PITCH >= FIR_WIDTH) {
            MCL_TRY(mcl_test_expect_unwritten(state, i));
            continue;
        }
        double sum = 0;
        for (size_t tap = 0; tap < 9; tap++)
            sum += (double)weights[tap / 3].s[tap % 3] * in[i + tap / 3 * PITCH + tap % 3];
        MCL_TRY(mcl_test_expect_float(state, i, sum));
    }
    return CL_SUCCESS;
}

#define SOBEL(kernel_name, pixels)                                                                 \
    .source = sobel_cl, .kernel = (kernel_name),                                                   \
    .global = {mcl_size_div_up(WIDTH, pixels), HEIGHT}, .guards_tail = true,                       \
    .type = MCL_TEST_UCHAR, .count = HEIGHT * PITCH, .results_arg = 1,                             \
    .inputs = {{.count = HEIGHT * PITCH, .type = MCL_TEST_UCHAR}},                                 \
    .args = MCL_ARGS(mcl_arg_uint(WIDTH), mcl_arg_uint(HEIGHT), mcl_arg_uint(PITCH)),              \
    .check = is_edge_strength

int main(int argc, char **argv) {
    const mcl_test_input vectors = {.count = 101 * 16, .type = MCL_TEST_UCHAR};
    const mcl_test_case cases[] = {
        add_case("add_one", "add", 1, 1),
        add_case("add_odd", "add", 1, 1001),
        add_case("add4_tail_only", "add4", 4, 3),
        add_case("add4_no_tail", "add4", 4, 1000),
        add_case("add4_tail_of_1", "add4", 4, 1001),
        add_case("add4_tail_of_2", "add4", 4, 1002),
        {.source = invert_cl,
         .kernel = "invert",
         .global = {101},
         .guards_tail = true,
         .type = MCL_TEST_UCHAR,
         .count = vectors.count,
         .results_arg = 1,
         .inputs = {vectors},
         .args = MCL_ARGS(mcl_arg_uint(101)),
         .check = is_inverted},
        {.source = int64_atomics_cl,
         .kernel = "sum_pixels",
         .needs.extension = "cl_khr_int64_base_atomics",
         .global = {7},
         .guards_tail = true,
         .zeroed = true,
         .type = MCL_TEST_ULONG,
         .count = 2,
         .results_arg = 3,
         .inputs = {vectors},
         .args = MCL_ARGS(mcl_arg_uint(101), mcl_arg_uint(7)),
         .check = is_sum_and_squares},
        {SOBEL("sobel", 1)},
        {SOBEL("sobel8", 8)},
        {.source = fir_float_cl,
         .kernel = "fir_float",
         .global = {FIR_WIDTH / 4, mcl_size_div_up(HEIGHT, 8)},
         .guards_tail = true,
         .type = MCL_TEST_FLOAT,
         .count = HEIGHT * PITCH,
         .results_arg = 1,
         .inputs = {{.count = (HEIGHT + 2) * PITCH, .type = MCL_TEST_FLOAT, .high = 1}},
         .args = MCL_ARGS(mcl_arg_uint(FIR_WIDTH / 4), mcl_arg_uint(HEIGHT),
                          mcl_arg_uint(PITCH / 4), mcl_arg_bytes(&weights[0], 16),
                          mcl_arg_bytes(&weights[1], 16), mcl_arg_bytes(&weights[2], 16)),
         .check = is_filtered,
         .ulps = 9}, /* nine positive terms: under one ULP for each */
    };
    return mcl_test_main(argc, argv, cases, MCL_COUNT(cases));
}
