#include "layout.h"

#include <math.h>

enum {
    FREE_SCRATCH = 256 * 1024, /* bytes too few to give up speed for */
    MAX_PART_DEPTH = 65536     /* slicing cannot shorten one work-group, so this does */
};

static const gemm_kernel *kernel_of(const gemm_job *job) {
    return mcl_gemm_kernel_of(&job->config);
}

/* A single line whose elements are neighbours runs along k, whatever the caller calls it. */
static gemm_operand as_vector(gemm_operand operand) {
    operand.along_k |= operand.lines == 1 && operand.ld == 1;
    return operand;
}

gemm_sides mcl_gemm_sides_of(const gemm_job *job) {
    const gemm_product *p = job->product;
    if (!kernel_of(job)->few_first)
        return (gemm_sides){p->a, p->b, false};
    if (p->b.lines < p->a.lines)
        return (gemm_sides){as_vector(p->b), as_vector(p->a), true};
    return (gemm_sides){as_vector(p->a), as_vector(p->b), false};
}

gemm_panels mcl_gemm_panels_of(const gemm_job *job, const gemm_operand *operand) {
    if (!kernel_of(job)->packs || operand->packed)
        return (gemm_panels){0};
    const size_t tile = operand->is_b ? job->config.cols : job->config.rows;
    const size_t lines = mcl_size_round_up(operand->lines, tile);
    const size_t per_word = gemm_per_word(job->product->form);
    gemm_panels panels = {.image = job->config.images >= (operand->is_b ? 1 : 2),
                          .matrices = operand->stride ? job->product->batch : 1,
                          .steps = 4 * mcl_size_div_up(mcl_gemm_parts_of(job).depth, 4 * per_word)};
    panels.panel_lines = panels.image ? 4 : tile;
    panels.count = lines / panels.panel_lines;
    panels.size = mcl_size_mul(mcl_size_mul(mcl_size_mul(lines, panels.matrices), panels.steps),
                               per_word * mcl_type_size(operand->type));
    return panels;
}

gemm_parts mcl_gemm_parts_of(const gemm_job *job) {
    const gemm_product *p = job->product;
    const size_t step = kernel_of(job)->group(job).part_step * gemm_per_word(p->form);
    if (job->config.splits <= 1 || p->k <= step)
        return (gemm_parts){.count = 1, .depth = p->k};
    gemm_parts parts = {.depth =
                            mcl_size_round_up(mcl_size_div_up(p->k, job->config.splits), step)};
    parts.count = mcl_size_div_up(p->k, parts.depth);
    parts.kept = kernel_of(job)->side_by_side ? parts.count : gemm_c_is_narrow(p);
    const size_t results = mcl_size_mul(p->a.lines, mcl_size_round_up(p->b.lines, 4));
    parts.size = mcl_size_mul(mcl_size_mul(results, p->batch), parts.kept * GEMM_WORD_SIZE);
    return parts;
}

size_t mcl_gemm_group_count(const gemm_job *job) {
    const gemm_sides sides = mcl_gemm_sides_of(job);
    const gemm_group group = kernel_of(job)->group(job);
    return mcl_size_mul(mcl_size_mul(mcl_size_div_up(sides.a.lines, group.rows),
                                     mcl_size_div_up(sides.b.lines, group.cols)),
                        job->product->batch);
}

size_t mcl_gemm_scratch_size(const gemm_job *job) {
    return mcl_size_add(mcl_size_add(mcl_gemm_panels_of(job, &job->product->a).size,
                                     mcl_gemm_panels_of(job, &job->product->b).size),
                        mcl_gemm_parts_of(job).size);
}

double mcl_gemm_result_flops(const gemm_config *config) {
    /* Less reuse means more loads for each multiply-add, and a lower rate. */
    const unsigned tile = config->rows * config->cols;
    return tile < 8 ? 32 : tile < 16 || !mcl_gemm_kernel_of(config)->packs ? 8 : 2;
}

static const char too_large[] = "its scratch memory is past the device's limit";
static const char image_too_large[] = "its image is past the device's limit";

/* The kernels index halves in panels, and everything else by the word. */
static bool fits_buffer(const gemm_job *job, size_t size) {
    return size <= job->target->device->max_buffer_size &&
           size / (job->product->form == GEMM_HALVES ? 2 : GEMM_WORD_SIZE) <= MCL_GEMM_MAX_ELEMENTS;
}

static const char *panel_obstacle(const gemm_job *job, const gemm_operand *operand) {
    const mcl_device_info *device = job->target->device;
    const gemm_panels panels = mcl_gemm_panels_of(job, operand);
    if (panels.image && !device->images)
        return "the device has no images";
    if (panels.image && (mcl_size_mul(panels.count, panels.matrices) > device->max_image_width ||
                         panels.steps > device->max_image_height))
        return image_too_large;
    return fits_buffer(job, panels.size) ? NULL : too_large;
}

const char *mcl_gemm_obstacle(const gemm_job *job) {
    const mcl_device_info *device = job->target->device;
    const gemm_group group = kernel_of(job)->group(job);
    if (kernel_of(job)->side_by_side &&
        group.items > mcl_size_min(device->max_work_group_size, device->max_work_item_sizes[0]))
        return "the device has no work-groups of that size";
    if (group.local_size > device->local_memory_size)
        return "the device has too little local memory";
    if (!fits_buffer(job, mcl_gemm_parts_of(job).size))
        return too_large;
    const char *obstacle = panel_obstacle(job, &job->product->a);
    return obstacle ? obstacle : panel_obstacle(job, &job->product->b);
}

cl_int mcl_gemm_job_check(const gemm_job *job) {
    const char *obstacle = mcl_gemm_obstacle(job);
    char text[GEMM_CONFIG_TEXT];
    if (!obstacle)
        return CL_SUCCESS;
    mcl_gemm_config_format(&job->config, text);
    return MCL_FAIL(obstacle == too_large || obstacle == image_too_large ? MCL_ERROR_TOO_LARGE
                                                                         : MCL_ERROR_UNSUPPORTED,
                    "\"%s\" cannot compute this product: %s", text, obstacle);
}

static double operand_count(const gemm_product *p, const gemm_operand *operand) {
    return (double)operand->lines * (double)p->k * (operand->stride ? (double)p->batch : 1);
}

bool mcl_gemm_is_usable(const gemm_job *job) {
    /* Halves that are summed as floats may have as many parts as floats have, or would be slower.
     */
    const gemm_product *p = job->product;
    const bool as_floats = p->form == GEMM_HALVES && kernel_of(job)->side_by_side;
    const double matrices = (operand_count(p, &p->a) + operand_count(p, &p->b)) *
                                (double)mcl_type_size(as_floats ? MCL_F32 : p->a.type) +
                            (double)p->a.lines * (double)p->b.lines * (double)p->batch *
                                (double)mcl_type_size(as_floats ? MCL_F32 : p->c.type);
    return (double)mcl_gemm_scratch_size(job) <= fmax(matrices, FREE_SCRATCH) &&
           !mcl_gemm_obstacle(job);
}

/* The fewest parts that keep one work-group within the budget of a job. */
static unsigned least_splits(const gemm_job *job) {
    const gemm_group group = kernel_of(job)->group(job);
    const double budget = mcl_budget_flops(job->target->device, 0) / (double)job->target->units;
    double depth =
        budget / ((double)(group.rows * group.cols) * mcl_gemm_result_flops(&job->config));
    if (!kernel_of(job)->side_by_side)
        depth = fmin(depth, MAX_PART_DEPTH);
    return (unsigned)fmax(fmin(ceil((double)job->product->k / depth), GEMM_MAX_SPLITS), 1);
}

void mcl_gemm_complete(gemm_job *job) {
    const gemm_kernel *kernel = kernel_of(job);
    if (kernel->fit)
        kernel->fit(job);
    if (job->config.splits)
        return;
    job->config.splits = least_splits(job);
    if (kernel->split)
        kernel->split(job);
}

void mcl_gemm_split_to_fill(gemm_job *job, size_t groups, size_t depth) {
    gemm_job trial = *job;
    trial.config.splits =
        (unsigned)mcl_size_min(groups / mcl_size_max(mcl_gemm_group_count(job), 1),
                               job->product->k / (depth * gemm_per_word(job->product->form)));
    while (trial.config.splits > job->config.splits && !mcl_gemm_is_usable(&trial))
        trial.config.splits /= 2;
    if (trial.config.splits > job->config.splits)
        *job = trial;
}
