/* The descriptors of the kernels that a Mali gets. */
#include "layout.h"
#include "options.h"

#include "naive.cl.h"
#include "packed.cl.h"
#include "thin.cl.h"
#include "tile.cl.h"

/* naive and tile read the caller's matrices as they are. */

/* Where mcl_launch chooses the work-group, it is taken to be 8 by 8. */
static gemm_group group_of_tiles(const gemm_job *job) {
    const gemm_config *c = &job->config;
    const size_t across = c->group_x ? c->group_x : 8, down = c->group_y ? c->group_y : 8;
    return (gemm_group){c->rows * down, c->cols * across, across * down, .part_step = 4};
}

static bool naive_valid(const gemm_config *c) {
    return gemm_fits_a_gpu(c) && c->rows * c->cols == 1 && !c->depth && !c->vector && !c->images;
}

const gemm_kernel mcl_gemm_naive = {GEMM_SOURCE(naive), .valid = naive_valid,
                                    .group = group_of_tiles};

static bool tile_valid(const gemm_config *c) {
    return gemm_fits_a_gpu(c) && c->cols % 4 == 0 && (c->depth == 1 || c->depth == 4) &&
           !c->vector && !c->images;
}

static void tile_define(const gemm_job *job, mcl_variant *v) {
    const gemm_product *p = job->product;
    mcl_gemm_define_tile(job, v);
    if (job->config.group_x == 8 && job->config.group_y == 8)
        mcl_gemm_define_small_groups(job, v);
    mcl_variant_define(v, "B_ACROSS", !p->b.along_k && p->b.lines >= 4);
    mcl_gemm_define_alignment(job, v, gemm_starts_of(&p->a) | gemm_starts_of(&p->b));
}

const gemm_kernel mcl_gemm_tile = {GEMM_SOURCE(tile), .valid = tile_valid, .group = group_of_tiles,
                                   .define = tile_define};

/* packed and image are one .cl file, which reads panels from buffers or from images. */

static bool packed_valid(const gemm_config *c) {
    return gemm_fits_a_gpu(c) && gemm_power_of_two(c->depth, 1, 4) && gemm_has_whole_vectors(c) &&
           !c->images;
}

static bool image_valid(const gemm_config *c) {
    return gemm_fits_a_gpu(c) && gemm_power_of_two(c->depth, 1, 4) && !c->vector &&
           c->cols % 4 == 0 && (c->images == 1 || (c->images == 2 && c->rows % 4 == 0));
}

static void packed_define(const gemm_job *job, mcl_variant *v) {
    const gemm_config *c = &job->config;
    mcl_gemm_define_tile(job, v);
    gemm_define_if(v, "RUN", c->vector > 4 ? c->vector : 0);
    if (c->group_x == 8 && c->group_y == 8)
        mcl_gemm_define_small_groups(job, v);
    mcl_variant_define(v, "A_IMAGE", c->images == 2);
    mcl_variant_define(v, "B_IMAGE", c->images > 0);
}

/* The fewest parts whose panels are thrifty and within the device's limits. */
static void packed_split(gemm_job *job) {
    gemm_job trial = *job;
    while (trial.config.splits <= GEMM_MAX_AUTO_SPLITS && !mcl_gemm_is_usable(&trial))
        trial.config.splits++;
    if (trial.config.splits <= GEMM_MAX_AUTO_SPLITS)
        *job = trial;
}

const gemm_kernel mcl_gemm_panel = {GEMM_SOURCE(packed),     .packs = true,
                                    .valid = packed_valid,   .group = group_of_tiles,
                                    .define = packed_define, .split = packed_split};

const gemm_kernel mcl_gemm_image = {GEMM_SOURCE(packed),     .packs = true,
                                    .valid = image_valid,    .group = group_of_tiles,
                                    .define = packed_define, .split = packed_split};

/* thin has its work-items share each sum. */

enum {
    FULL_UNIT = 768,      /* work-items that keep a unit's memory busy */
    LAUNCH_BYTES = 600000 /* that a unit reads in the time of a launch */
};

static bool thin_valid(const gemm_config *c) {
    return c->group_x && gemm_fits_a_gpu(c) && c->cols <= 16 &&
           gemm_power_of_two(c->depth, 1, 16) && gemm_power_of_two(c->vector, 4, 16) && !c->images;
}

static gemm_group thin_group(const gemm_job *job) {
    const gemm_config *c = &job->config;
    const size_t cols = (size_t)c->cols * c->group_x;
    return (gemm_group){c->rows, cols, .items = (size_t)c->group_x * c->group_y,
                        .part_step = c->vector * mcl_size_min(c->group_y, 8),
                        .local_size = GEMM_WORD_SIZE * cols * c->rows * (c->group_y | 1)};
}

static void thin_define(const gemm_job *job, mcl_variant *v) {
    const gemm_config *c = &job->config;
    const gemm_sides sides = mcl_gemm_sides_of(job);
    const gemm_operand *a = &sides.a, *b = &sides.b;
    const bool across = !b->along_k && c->cols % c->vector == 0 && b->lines >= c->cols;
    const bool dense = !across && !a->along_k && gemm_per_word(job->product->form) == 1 &&
                       a->lines == c->rows && a->ld == c->rows;
    const size_t a_starts = a->along_k ? gemm_starts_of(a) : dense ? a->offset | a->stride : 0;
    mcl_gemm_define_tile(job, v);
    mcl_variant_define(v, "B_ACROSS", across);
    mcl_variant_define(v, "A_DENSE", dense);
    mcl_variant_define(v, "A_ONES", a->ones);
    mcl_gemm_define_alignment(job, v, a_starts | gemm_starts_of(b));
}

static void thin_split(gemm_job *job) {
    mcl_gemm_family_of(job->target)->split_thin(job);
}

/* The parts need a second launch. So a GPU that is a third full goes without them, and so does one
 * whose units have too little to read. */
void mcl_gemm_split_thin_on_gpu(gemm_job *job) {
    const gemm_product *p = job->product;
    const size_t units = job->target->units, groups = mcl_gemm_group_count(job);
    const size_t full = units * FULL_UNIT / thin_group(job).items;
    const double bytes = (double)mcl_size_max(p->a.lines, p->b.lines) * (double)p->k *
                         (double)(p->batch * mcl_type_size(p->a.type));
    if (groups < full / 3 && bytes > LAUNCH_BYTES * (double)mcl_size_min(groups, units))
        mcl_gemm_split_to_fill(job, full, (size_t)job->config.group_y * 16);
}

const gemm_kernel mcl_gemm_thin = {GEMM_SOURCE(thin),   .few_first = true,   .side_by_side = true,
                                   .valid = thin_valid, .group = thin_group, .define = thin_define,
                                   .split = thin_split};
