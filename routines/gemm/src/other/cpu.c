/* CPUs: the block and stream kernels, and the rows, which rest on timings of PoCL. */
#include "../layout.h"
#include "../options.h"

#include "block.cl.h"
#include "stream.cl.h"

#include <math.h>

enum {
    MAX_CHUNK = 4096,
    THIN_DEPTH = 8192 /* keeps the few lines of a thin product in the second-level cache */
};

/* clang-format off */
static const gemm_row rows[] = {
    /*      tile     group  depth */
    {THIN(  1,  4,   1,  1,   2, 16), {.lanes = 16, .few = 1, .k = 16, ALONG}},
    {THIN(  4,  4,   1,  1,   1, 16), {.lanes = 16, .few = 4, .k = 256, ALONG, .compact = true}},
    {THIN(  8,  3,   1,  1,   1, 16), {.lanes = 16, .few = 8, .k = 256, ALONG, .compact = true}},
    {STREAM(1, 64,  32,       8, 16), {.lanes = 16, .few = 1, .many = 64, ACROSS}},
    {STREAM(4, 64,  16,       8, 16), {.lanes = 16, .few = 4, .many = 64, ACROSS}},
    {STREAM(8, 32,  32,       8, 16), {.lanes = 16, .few = 16, .many = 256, ACROSS}},
    {BLOCK( 6, 64,  16, 32, 128, 16), {.lanes = 16, .few = 128, .n = 512, ACROSS, .forms = FLOATS}},
    {BLOCK( 6, 64,   4, 32, 512, 16), {.lanes = 16, .n = 33}},
    {BLOCK( 8, 32,   1, 32, 512, 16), {.lanes = 16, .m = 4, .n = 17}},
    {BLOCK( 8, 16,   1, 32, 512, 16), {.lanes = 16, .m = 4}},
    {THIN(  1,  4,   1,  1,   2,  8), {.few = 1, .k = 16, ALONG}},
    {THIN(  4,  2,   1,  1,   1,  8), {.few = 4, .k = 256, ALONG, .compact = true}},
    {STREAM(1, 32, 128,       8,  8), {.few = 1, .many = 64, ACROSS}},
    {STREAM(4, 16,  64,       8,  8), {.few = 4, .many = 64, ACROSS}},
    {STREAM(8,  8, 128,       8,  8), {.few = 16, .many = 256, ACROSS}},
    {BLOCK( 6, 16,   8, 32, 512,  8), {.m = 4}},
    {TILE(  2, 16,   1,  1,   4),     {.n = 16}},
};
/* clang-format on */

/* A small C gives too few blocks for the cores, so they share a long k. */
static void split(gemm_job *job) {
    if (job->product->a.lines * job->product->b.lines <= 4096)
        mcl_gemm_split_to_fill(job, job->target->units, 4096);
}

static void split_thin(gemm_job *job) {
    if (job->config.rows > 1 && job->product->k > THIN_DEPTH)
        job->config.splits = (unsigned)mcl_size_min(mcl_size_div_up(job->product->k, THIN_DEPTH),
                                                    GEMM_MAX_AUTO_SPLITS);
    split(job);
}

const gemm_family mcl_gemm_cpu = {rows, MCL_COUNT(rows), .simd = true, .split_thin = split_thin};

static void define(const gemm_job *job, mcl_variant *v) {
    mcl_gemm_define_tile(job, v);
    mcl_variant_define(v, "RUN", job->config.vector);
}

/* Narrows the block, and then shortens its chunks and the block itself, to fit local memory. */
static void fit(gemm_job *job) {
    gemm_config *c = &job->config;
    while (mcl_gemm_kernel_of(c)->group(job).local_size > job->target->device->local_memory_size) {
        unsigned *size = c->group_x > 1 ? &c->group_x : c->depth > 32 ? &c->depth : &c->group_y;
        if (*size == 1)
            return;
        *size /= 2;
    }
}

/* What a block costs beside its multiply-adds, as so many more rows and columns. */
#define PACKING_ROWS 24.0
#define READING_COLS 8.0

/* The block that shares C out most evenly, among those that cut it at least `least_down` times. */
static gemm_window even_block(const gemm_job *job, size_t least_down) {
    const gemm_config *c = &job->config;
    const gemm_sides sides = mcl_gemm_sides_of(job);
    const size_t units = job->target->units, m = sides.a.lines, n = sides.b.lines;
    const size_t layers = job->product->batch * mcl_gemm_parts_of(job).count;
    const size_t least_across = mcl_size_div_up(n, (size_t)c->cols * c->group_x);

    gemm_window best = {0};
    double best_time = INFINITY;
    for (size_t down = least_down; down < least_down + units; down++) {
        const size_t column = down * layers; /* the work-items that one more block across adds */
        const size_t across = mcl_size_round_up(least_across * column, units) / column;
        const gemm_window block = {.rows = mcl_size_round_up(mcl_size_div_up(m, down), c->rows),
                                   .cols = mcl_size_round_up(mcl_size_div_up(n, across), c->cols)};
        const size_t count = mcl_size_div_up(m, block.rows) * mcl_size_div_up(n, block.cols);
        const double time = (double)mcl_size_div_up(count * layers, units) *
                            ((double)block.rows + PACKING_ROWS) *
                            ((double)block.cols + READING_COLS);
        if (time < best_time) {
            best = block;
            best_time = time;
        }
    }
    return best;
}

static bool block_valid(const gemm_config *c) {
    return c->group_x && gemm_power_of_two(c->depth, 16, MAX_CHUNK) && gemm_has_whole_vectors(c) &&
           !c->images;
}

static gemm_group block_group(const gemm_job *job) {
    const gemm_config *c = &job->config;
    const size_t down = (size_t)c->rows * c->group_y, across = (size_t)c->cols * c->group_x;
    const size_t strip = (size_t)c->rows * c->vector / (c->rows % 4 == 0 ? 4 : 2 - c->rows % 2);
    const size_t held = gemm_c_is_narrow(job->product) ? down * across : 0;
    return (gemm_group){down, across, .items = 1, .part_step = 4,
                        .local_size = GEMM_WORD_SIZE * ((across + strip) * c->depth + held)};
}

/* A block may be of any height, unless local memory has to hold its sums. */
static gemm_window block_share(const gemm_job *job) {
    const size_t down = mcl_size_div_up(job->product->a.lines, block_group(job).rows);
    return even_block(job, gemm_c_is_narrow(job->product) ? down : 1);
}

const gemm_kernel mcl_gemm_block = {
    GEMM_SOURCE(block), .side_by_side = true, .valid = block_valid, .group = block_group,
    .define = define,   .fit = fit,           .split = split,       .block = block_share};

static bool stream_valid(const gemm_config *c) {
    return c->group_y == 1 && gemm_power_of_two(c->depth, 1, MAX_CHUNK) &&
           gemm_has_whole_vectors(c) && !c->images;
}

static gemm_group stream_group(const gemm_job *job) {
    const gemm_config *c = &job->config;
    const size_t across = (size_t)c->cols * c->group_x;
    return (gemm_group){c->rows, across, .items = 1, .part_step = 4,
                        .local_size = GEMM_WORD_SIZE * (across + c->depth) * c->rows};
}

static void stream_define(const gemm_job *job, mcl_variant *v) {
    const gemm_operand b = mcl_gemm_sides_of(job).b;
    define(job, v);
    mcl_variant_define(v, "B_ACROSS", !b.along_k && b.lines >= job->config.cols);
}

static gemm_window stream_share(const gemm_job *job) {
    return even_block(job, mcl_size_div_up(mcl_gemm_sides_of(job).a.lines, job->config.rows));
}

const gemm_kernel mcl_gemm_stream = {
    GEMM_SOURCE(stream),   .few_first = true,       .side_by_side = true, .valid = stream_valid,
    .group = stream_group, .define = stream_define, .fit = fit,           .split = split,
    .block = stream_share};
