/* Discrete GPUs: the local kernel, and the rows, which rest on timings of an NVIDIA H100. */
#include "../layout.h"
#include "../options.h"

#include "local.cl.h"

/* Up to this k, storing C takes longer than computing it. An unaligned C takes four times the
 * stores. */
#define SHORT_K 32

/* A small product is quicker in one launch than split in two, unless its sums are long or strided.
 */
#define ONE_LAUNCH .deepest = 3072, .few_along = true, .forms = FLOATS | HALVES

/* clang-format off */
static const gemm_row rows[] = {
    /*      tile     group  depth */
    {THIN(  1,  2,   2, 64,   4,  4), {.few = 1, .k = 512, ALONG}},
    {THIN(  1,  2,  16,  8,   2,  4), {.few = 1, ALONG}},
    {THIN(  1, 16,   8, 32,   2, 16), {.few = 1, .many = 8192, ACROSS, .forms = BYTES}},
    {THIN(  1,  8,   8, 32,   4,  8), {.few = 1, .many = 8192, ACROSS}},
    {THIN(  1,  4,   4, 64,   8,  4), {.few = 1, ACROSS}},
    {THIN(  2,  4,   2, 64,   2,  4), {.few = 2, .k = 512, ALONG}},
    {THIN(  4,  2,   4, 32,   2,  4), {.few = 4, .k = 256, ALONG}},
    {THIN(  8,  4,   4, 32,   2,  4), {.few = 8, .k = 256, ALONG, .few_along = true}},
    {THIN(  4,  4,  16,  8,   2,  4), {.few = 8, .k = 32, ALONG, .few_along = true}},
    {THIN(  2,  4,   8, 32,   8,  4), {.few = 4, ACROSS}},
    {THIN(  4,  4,   4, 32,   4,  4), {.k = 512, .millions = 20, ONE_LAUNCH}},
    {THIN(  4,  4,   8, 16,   4,  4), {.k = 256, .millions = 56, ONE_LAUNCH}},
    {LOCAL( 8,  4,  32,  4,   8),     {.m = 64, .n = 65, .deepest = SHORT_K}},
    {LOCAL( 8,  4,  16,  8,   8),     {.m = 64, .n = 33, .deepest = SHORT_K}},
    {LOCAL( 8, 16,   8, 16,   8),     {RATED, .k = 512, .forms = ~BYTES}},
    {LOCAL( 8, 16,   8, 16,  16),     {RATED, .forms = BYTES}},
    {LOCAL( 8,  8,  16, 16,   8),     {RATED}},
    {LOCAL( 8,  8,  16,  8,   8),     {RATED}},
    {LOCAL( 8,  8,   8, 16,   8),     {RATED}},
    {LOCAL( 8,  8,   4, 16,   8),     {RATED}},
    {LOCAL(12,  4,  32,  4,  16),     {RATED}},
    {LOCAL( 8,  4,  32,  4,  16),     {RATED}},
    {LOCAL( 8,  4,  16,  8,  16),     {RATED}},
    {LOCAL( 4,  4,  32,  4,  16),     {RATED}},
    {LOCAL( 4,  4,   4, 32,  32),     {RATED}},
    {LOCAL( 4,  4,   8,  8,  16),     {RATED}},
};
/* clang-format on */

const gemm_family mcl_gemm_discrete = {rows, MCL_COUNT(rows), .aligned_forms = ~0U, .sharers = 16,
                                       .split_thin = mcl_gemm_split_thin_on_gpu};

/* The lines that a work-group keeps for its rows or its columns: COPIED in local.cl. */
static size_t copied(size_t lines) {
    size_t count = 16;
    while (count < lines)
        count *= 2;
    return count;
}

/* The group copies a slab in equal shares, one word at a time if need be. */
static bool valid_side(size_t tile, unsigned group, unsigned items) {
    return tile % 4 == 0 && tile <= 20 && gemm_power_of_two(group, 1, 64) && tile * group <= 512 &&
           items <= 8 * copied(tile * group);
}

static bool valid(const gemm_config *c) {
    const unsigned items = c->group_x * c->group_y;
    return gemm_fits_a_gpu(c) && items >= 32 && c->group_x >= 4 &&
           gemm_power_of_two(c->depth, 8, 64) && !c->vector && !c->images &&
           valid_side(c->rows, c->group_y, items) && valid_side(c->cols, c->group_x, items);
}

static gemm_group group_of(const gemm_job *job) {
    const gemm_config *c = &job->config;
    const size_t down = (size_t)c->rows * c->group_y, across = (size_t)c->cols * c->group_x;
    const size_t slab = c->depth * (copied(down) + copied(across) + 8);
    return (gemm_group){down, across, .items = (size_t)c->group_x * c->group_y,
                        .part_step = c->depth, .local_size = 2 * slab * GEMM_WORD_SIZE};
}

/* The words that a work-item can copy at once: four if they are aligned, never cross an edge, and
 * give every work-item a share. */
static unsigned copy_width(const gemm_job *job, const gemm_operand *operand) {
    const gemm_group group = group_of(job);
    const size_t lines = copied(operand->is_b ? group.cols : group.rows);
    const size_t starts = gemm_starts_of(operand), four = 4 * gemm_per_word(job->product->form);
    if (operand->along_k ? (starts | job->product->k) % four : starts % 4)
        return 1;
    return lines * (operand->along_k ? 8 : job->config.depth) >= 4 * group.items ? 4 : 1;
}

static void define(const gemm_job *job, mcl_variant *v) {
    const gemm_product *p = job->product;
    const bool aligned = mcl_gemm_parts_of(job).count > 1 || /* their rows are padded */
                         (p->c.offset | p->c.ld | p->c.stride | p->b.lines) % 4 == 0;
    const size_t a_starts = p->a.along_k || p->a.ld == 1 ? gemm_starts_of(&p->a) : 0;
    const size_t b_starts = p->b.along_k || p->b.ld == 1 ? gemm_starts_of(&p->b) : 0;
    mcl_gemm_define_tile(job, v);
    mcl_variant_define(v, "A_WIDTH", copy_width(job, &p->a));
    mcl_variant_define(v, "B_WIDTH", copy_width(job, &p->b));
    gemm_define_if(v, "C_ALIGNED", aligned);
    gemm_define_if(v, "FLAT_PATCH", p->k <= (aligned ? SHORT_K : 4 * SHORT_K));
    if (gemm_per_word(p->form) > 1)
        mcl_gemm_define_alignment(job, v, a_starts | b_starts | p->k);
}

/* The kernel's costs, in the time of one multiply-add by one work-item. They were fitted to the
 * times of 60 configs on the benchmark's wide set of shapes. */
#define READ_COST 5.0       /* of a word from local memory */
#define COPY_COST 11.0      /* of a word into it */
#define BLOCK_OVERHEAD 24.0 /* to start and store a block, in steps of k */
#define IDLE_ITEMS 60.0     /* work-items' worth of latency that a unit fails to hide, each round */
#define REDUCE_LAUNCH 2.6e6 /* the second launch of a split product */
#define REDUCE_PART 1.6e4   /* to add one more part, up to GEMM_SHARED_PARTS */
#define REDUCE_ELEMENT 52.0 /* to write one partial sum and read it back */
enum {
    UNIT_ITEMS = 128, /* that a unit runs side by side */
    UNIT_REGISTERS = 65536,
    SPARE_REGISTERS = 20, /* that a work-item needs beside its sums, lines and copies */
    MOST_ROUNDS = 24,     /* of blocks on a unit; past that, more parts cannot even out the load */
    MIN_PART_DEPTH = 32,
    MAX_FRINGE = 16
};

static size_t rounds_of(const gemm_job *job, size_t layers, gemm_window c) {
    const gemm_group group = group_of(job);
    const size_t blocks =
        mcl_size_mul(mcl_size_div_up(c.rows, group.rows), mcl_size_div_up(c.cols, group.cols));
    return mcl_size_div_up(mcl_size_mul(blocks, layers), job->target->units);
}

static size_t trim(size_t lines, size_t block) {
    return lines > 4 * block && lines % block <= MAX_FRINGE ? lines - lines % block : lines;
}

/* A thin fringe of last rows or columns can cost a whole extra round of blocks, as at 4097 x 4097.
 * With a single round, splitting k evens out the load for less. */
static gemm_window body_of(const gemm_job *job) {
    const gemm_product *p = job->product;
    const gemm_group group = group_of(job);
    const gemm_window whole = {.rows = p->a.lines, .cols = p->b.lines};
    const gemm_window body = {.rows = trim(whole.rows, group.rows),
                              .cols = trim(whole.cols, group.cols)};
    const size_t fewer = rounds_of(job, p->batch, body);
    return fewer > 1 && fewer < rounds_of(job, p->batch, whole) ? body : whole;
}

static double time_of(const gemm_job *job) {
    const gemm_config *c = &job->config;
    const gemm_group group = group_of(job);
    const gemm_parts parts = mcl_gemm_parts_of(job);
    const size_t blocks =
        rounds_of(job, mcl_size_mul(job->product->batch, parts.count), body_of(job));
    const unsigned tile = c->rows * c->cols, lines = c->rows + c->cols;
    const size_t copies = copied(group.rows) + copied(group.cols), items = group.items;
    const size_t registers =
        tile + 2 * lines + 3 * copies * c->depth / (2 * items) + SPARE_REGISTERS;
    const size_t resident = mcl_size_max(UNIT_REGISTERS / (items * registers), 1);
    const size_t steps = mcl_size_round_up(
        mcl_size_div_up(parts.depth, gemm_per_word(job->product->form)), c->depth);
    const double slots = (double)mcl_size_round_up(mcl_size_mul(blocks, items), UNIT_ITEMS) +
                         IDLE_ITEMS * (double)mcl_size_div_up(blocks, resident);
    const double multiply = slots * ((double)steps + BLOCK_OVERHEAD) *
                            (tile + READ_COST * lines + COPY_COST * (double)copies / (double)items);
    if (parts.count == 1)
        return multiply;
    return multiply + REDUCE_LAUNCH +
           REDUCE_PART * (double)mcl_size_min(parts.count, GEMM_SHARED_PARTS) +
           REDUCE_ELEMENT * (double)parts.size / (double)(sizeof(float) * job->target->units);
}

static void split(gemm_job *job) {
    const size_t busy =
        MOST_ROUNDS * job->target->units / mcl_size_max(mcl_gemm_group_count(job), 1);
    const size_t most =
        mcl_size_min(mcl_size_min(GEMM_MAX_AUTO_SPLITS, busy), job->product->k / MIN_PART_DEPTH);
    double best = time_of(job);
    for (gemm_job trial = *job; ++trial.config.splits <= most && mcl_gemm_is_usable(&trial);) {
        const double time = time_of(&trial);
        if (time < 0.99 * best) { /* a near tie goes to less memory */
            best = time;
            *job = trial;
        }
    }
}

const gemm_kernel mcl_gemm_local = {GEMM_SOURCE(local), .side_by_side = true, .valid = valid,
                                    .group = group_of,  .define = define,     .split = split,
                                    .time = time_of,    .body = body_of};
