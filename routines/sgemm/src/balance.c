#include "balance.h"

#include <math.h>

enum {
    MAX_FRINGE = 16,
    MAX_AUTO_SPLITS = 256,
    MIN_PART_DEPTH = 64
};
enum {
    MAX_PART_DEPTH = 65536
}; /* slicing cannot shorten one work-group, so this does */
enum {
    CPU_PART_DEPTH = 512
}; /* keeps a work-group's panels of B in the second-level cache */

/* The model's costs, in the time of one multiply-add on one compute unit. Fitted on an H200. */
#define BLOCK_OVERHEAD 24.0 /* to start and store a block, for each of its results */
#define REDUCE_LAUNCH 6e5   /* the second launch of a split product */
#define REDUCE_ELEMENT 40.0 /* to write one partial sum and read it back */
#define IDLE_ITEMS 96.0     /* work-items' worth of latency that a unit fails to hide, each round */

enum {
    RESIDENT_RESULTS = 32768
}; /* that a unit's registers hold at once */

static size_t group_count(const sgemm_config *config, const sgemm_product *product) {
    return mcl_size_mul(
        mcl_size_div_up(product->a.lines, config->rows * mcl_size_max(config->group_y, 1)),
        mcl_size_div_up(product->b.lines, config->cols * mcl_size_max(config->group_x, 1)));
}

static size_t units(const sgemm_target *target) {
    return mcl_size_max(target->device->compute_units, 1);
}

static size_t trim(size_t lines, size_t block) {
    return lines > 4 * block && lines % block <= MAX_FRINGE ? lines - lines % block : lines;
}

sgemm_product mcl_sgemm_body_of(const sgemm_target *target, const sgemm_config *config,
                                const sgemm_product *product) {
    if (config->kernel != MCL_SGEMM_LOCAL)
        return *product;
    const sgemm_product body = mcl_sgemm_product_window(
        product, 0, 0, trim(product->a.lines, (size_t)config->rows * config->group_y),
        trim(product->b.lines, (size_t)config->cols * config->group_x));
    const size_t rounds = mcl_size_div_up(group_count(config, product), units(target));
    const size_t fewer = mcl_size_div_up(group_count(config, &body), units(target));
    /* With a single round, splitting k evens out the load for less. */
    return fewer > 1 && fewer < rounds ? body : *product;
}

double mcl_sgemm_fill(const sgemm_target *target, const sgemm_config *config,
                      const sgemm_product *product) {
    const sgemm_product body = mcl_sgemm_body_of(target, config, product);
    const size_t groups = mcl_size_max(group_count(config, &body), 1);
    return (double)groups / (double)mcl_size_round_up(groups, 2 * units(target));
}

static double modelled_time(const sgemm_target *target, const sgemm_config *config,
                            const sgemm_product *product) {
    const sgemm_parts parts = mcl_sgemm_parts_of(config, product);
    const size_t blocks = mcl_size_mul(group_count(config, product), parts.count);
    const double tile = config->rows * config->cols;
    const double results =
        (double)mcl_size_div_up(blocks, units(target)) * config->group_x * config->group_y * tile;
    const double rounds = ceil(results / RESIDENT_RESULTS);
    const double multiply =
        (results + rounds * IDLE_ITEMS * tile) * ((double)parts.depth + BLOCK_OVERHEAD);
    if (parts.count == 1)
        return multiply;
    return multiply + REDUCE_LAUNCH +
           REDUCE_ELEMENT * (double)parts.size / (double)(sizeof(float) * units(target));
}

static void split_for_balance(const sgemm_target *target, const sgemm_product *product,
                              sgemm_config *config) {
    const sgemm_product body = mcl_sgemm_body_of(target, config, product);
    config->splits = 1;
    double best = modelled_time(target, config, &body);

    sgemm_config trial = *config;
    for (trial.splits = 2;
         trial.splits <= mcl_size_min(MAX_AUTO_SPLITS, product->k / MIN_PART_DEPTH);
         trial.splits++) {
        if (!mcl_sgemm_is_thrifty(&trial, product) ||
            mcl_sgemm_config_check(&trial, target, product) != CL_SUCCESS)
            break;
        const double time = modelled_time(target, &trial, &body);
        if (time < 0.97 * best) { /* a near tie goes to less memory */
            best = time;
            config->splits = trial.splits;
        }
    }
}

static unsigned least_splits(const sgemm_product *product, size_t part_depth) {
    return (unsigned)mcl_size_max(
        mcl_size_min(mcl_size_div_up(product->k, part_depth), MAX_AUTO_SPLITS), 1);
}

/* The fewest parts whose panels are thrifty and within the device's limits. */
static void split_for_size(const sgemm_target *target, const sgemm_product *product,
                           sgemm_config *config) {
    config->splits =
        least_splits(product, target->family == SGEMM_CPU ? CPU_PART_DEPTH : MAX_PART_DEPTH);
    for (sgemm_config trial = *config; trial.splits <= MAX_AUTO_SPLITS; trial.splits++) {
        if (mcl_sgemm_is_thrifty(&trial, product) &&
            mcl_sgemm_config_check(&trial, target, product) == CL_SUCCESS) {
            *config = trial;
            return;
        }
    }
}

void mcl_sgemm_choose_splits(const sgemm_target *target, const sgemm_product *product,
                             sgemm_config *config) {
    if (!config->splits && config->kernel == MCL_SGEMM_LOCAL)
        split_for_balance(target, product, config);
    else if (!config->splits && mcl_sgemm_packs(config))
        split_for_size(target, product, config);
    else if (!config->splits && product->k > MAX_PART_DEPTH)
        config->splits = least_splits(product, MAX_PART_DEPTH);
}

sgemm_product mcl_sgemm_first_band(const sgemm_target *target, const sgemm_config *config,
                                   const sgemm_product *product) {
    sgemm_product band = *product;
    size_t *lines = product->a.packed ? &band.b.lines : &band.a.lines;
    while ((product->a.packed || product->b.packed) && *lines > 1 &&
           mcl_sgemm_config_check(config, target, &band) != CL_SUCCESS)
        *lines /= 2;
    return band;
}
