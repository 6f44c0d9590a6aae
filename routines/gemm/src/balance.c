#include "balance.h"

#include <math.h>

enum {
    MAX_FRINGE = 16,
    MAX_AUTO_SPLITS = 256,
    MOST_ROUNDS = 24, /* of blocks on a unit; past that, more parts cannot even out the load */
    MIN_PART_DEPTH = 32,
    MAX_PART_DEPTH = 65536, /* slicing cannot shorten one work-group, so this does */
    CPU_PART_DEPTH = 512,   /* keeps a work-group's panels of B in the second-level cache */
    CPU_THIN_DEPTH = 8192,  /* does the same for the few lines of a thin product */
    FULL_UNIT = 768,        /* work-items of the thin kernel that keep a unit's memory busy */
    LAUNCH_BYTES = 600000,  /* that a unit reads in the time of a launch */
    USUAL_GROUP = 64        /* work-items, where mcl_launch chooses them */
};

/* The local kernel's costs, in the time of one multiply-add by one work-item. They were fitted to
 * the times of 60 configs on the benchmark's wide set of shapes. */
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
    SPARE_REGISTERS = 20 /* that a work-item needs beside its sums, lines and copies */
};

static size_t trim(size_t lines, size_t block) {
    return lines > 4 * block && lines % block <= MAX_FRINGE ? lines - lines % block : lines;
}

static size_t rounds_of(const gemm_target *target, const gemm_config *config, size_t batch,
                        gemm_window c) {
    const size_t down = mcl_size_div_up(c.rows, (size_t)config->rows * config->group_y);
    const size_t across = mcl_size_div_up(c.cols, (size_t)config->cols * config->group_x);
    return mcl_size_div_up(mcl_size_mul(mcl_size_mul(down, across), batch), gemm_units(target));
}

gemm_window mcl_gemm_body_of(const gemm_target *target, const gemm_config *config,
                             const gemm_product *product) {
    const gemm_window whole = {.rows = product->a.lines, .cols = product->b.lines};
    if (config->kernel != MCL_GEMM_LOCAL)
        return whole;
    const gemm_window body = {.rows = trim(whole.rows, (size_t)config->rows * config->group_y),
                              .cols = trim(whole.cols, (size_t)config->cols * config->group_x)};
    const size_t fewer = rounds_of(target, config, product->batch, body);
    /* With a single round, splitting k evens out the load for less. */
    return fewer > 1 && fewer < rounds_of(target, config, product->batch, whole) ? body : whole;
}

double mcl_gemm_modelled_time(const gemm_target *target, const gemm_config *config,
                              const gemm_product *product) {
    const gemm_parts parts = mcl_gemm_parts_of(config, product);
    const size_t blocks = rounds_of(target, config, mcl_size_mul(product->batch, parts.count),
                                    mcl_gemm_body_of(target, config, product));
    const size_t items = (size_t)config->group_x * config->group_y;
    const unsigned tile = config->rows * config->cols, lines = config->rows + config->cols;
    const unsigned copied = mcl_gemm_copied_lines(config->rows * config->group_y) +
                            mcl_gemm_copied_lines(config->cols * config->group_x);
    const size_t registers =
        tile + 2 * lines + 3 * copied * config->depth / (2 * items) + SPARE_REGISTERS;
    const size_t resident = mcl_size_max(UNIT_REGISTERS / (items * registers), 1);
    const size_t steps = mcl_size_round_up(
        mcl_size_div_up(parts.depth, gemm_per_word(product->form)), config->depth);
    const double slots = (double)mcl_size_round_up(mcl_size_mul(blocks, items), UNIT_ITEMS) +
                         IDLE_ITEMS * (double)mcl_size_div_up(blocks, resident);
    const double multiply = slots * ((double)steps + BLOCK_OVERHEAD) *
                            (tile + READ_COST * lines + COPY_COST * copied / (double)items);
    if (parts.count == 1)
        return multiply;
    return multiply + REDUCE_LAUNCH +
           REDUCE_PART * (double)mcl_size_min(parts.count, GEMM_SHARED_PARTS) +
           REDUCE_ELEMENT * (double)parts.size / (double)(sizeof(float) * gemm_units(target));
}

static bool is_usable(const gemm_target *target, const gemm_config *config,
                      const gemm_product *product) {
    return mcl_gemm_is_thrifty(config, product) && !mcl_gemm_obstacle(target, config, product);
}

static void split_by_model(const gemm_target *target, const gemm_product *product,
                           gemm_config *config) {
    double best = mcl_gemm_modelled_time(target, config, product);
    const size_t busy =
        MOST_ROUNDS * gemm_units(target) / mcl_size_max(mcl_gemm_group_count(config, product), 1);
    const size_t most =
        mcl_size_min(mcl_size_min(MAX_AUTO_SPLITS, busy), product->k / MIN_PART_DEPTH);
    gemm_config trial = *config;
    while (++trial.splits <= most && is_usable(target, &trial, product)) {
        const double time = mcl_gemm_modelled_time(target, &trial, product);
        if (time < 0.99 * best) { /* a near tie goes to less memory */
            best = time;
            config->splits = trial.splits;
        }
    }
}

/* More parts, until there are `groups` work-groups or the parts would be under `depth` words. */
static void split_to_fill(const gemm_target *target, const gemm_product *product, size_t groups,
                          size_t depth, gemm_config *config) {
    gemm_config trial = *config;
    trial.splits =
        (unsigned)mcl_size_min(groups / mcl_size_max(mcl_gemm_group_count(config, product), 1),
                               product->k / (depth * gemm_per_word(product->form)));
    while (trial.splits > config->splits && !is_usable(target, &trial, product))
        trial.splits /= 2;
    config->splits = (unsigned)mcl_size_max(trial.splits, config->splits);
}

/* The parts need a second launch. So a GPU that is a third full goes without them, and so does one
 * whose units have too little to read. */
static void split_thin(const gemm_target *target, const gemm_product *p, gemm_config *config) {
    const size_t units = gemm_units(target), groups = mcl_gemm_group_count(config, p);
    const size_t full = units * FULL_UNIT / ((size_t)config->group_x * config->group_y);
    const double bytes = (double)mcl_size_max(p->a.lines, p->b.lines) * (double)p->k *
                         (double)(p->batch * mcl_gemm_type_size(p->a.type));
    if (groups < full / 3 && bytes > LAUNCH_BYTES * (double)mcl_size_min(groups, units))
        split_to_fill(target, p, full, (size_t)config->group_y * 16, config);
}

/* The fewest parts whose panels are thrifty and within the device's limits. */
static void split_for_size(const gemm_target *target, const gemm_product *product,
                           gemm_config *config) {
    for (gemm_config trial = *config; trial.splits <= MAX_AUTO_SPLITS; trial.splits++) {
        if (is_usable(target, &trial, product)) {
            *config = trial;
            return;
        }
    }
}

/* The fewest parts that keep one work-group within the budget of a job. */
static unsigned least_splits(const gemm_target *target, const gemm_product *product,
                             const gemm_config *config) {
    const double items = config->group_x ? config->group_x * config->group_y : USUAL_GROUP;
    const double budget = mcl_budget_flops(target->device, 0) / (double)gemm_units(target);
    double depth = budget / (items * mcl_gemm_item_flops(config));
    size_t most = GEMM_MAX_SPLITS;
    if (!gemm_splits_side_by_side(config))
        depth = fmin(depth, MAX_PART_DEPTH);
    if (gemm_packs(config) && target->family == MCL_FAMILY_CPU)
        depth = CPU_PART_DEPTH, most = MAX_AUTO_SPLITS;
    if (config->kernel == MCL_GEMM_THIN && config->rows > 1 && target->family == MCL_FAMILY_CPU)
        depth = CPU_THIN_DEPTH, most = MAX_AUTO_SPLITS;
    return (unsigned)fmax(fmin(ceil((double)product->k / depth), (double)most), 1);
}

void mcl_gemm_balance(const gemm_target *target, const gemm_product *product, gemm_config *config) {
    const size_t units = gemm_units(target);
    while (config->kernel >= MCL_GEMM_BLOCK && config->group_x > 1 &&
           mcl_gemm_local_size(config, product) > target->device->local_memory_size)
        config->group_x /= 2;
    if (config->splits)
        return;
    config->splits = least_splits(target, product, config);
    if (gemm_packs(config))
        split_for_size(target, product, config);
    else if (config->kernel == MCL_GEMM_LOCAL)
        split_by_model(target, product, config);
    else if (config->kernel == MCL_GEMM_THIN && target->family != MCL_FAMILY_CPU)
        split_thin(target, product, config);
    else if (config->kernel >= MCL_GEMM_THIN && product->a.lines * product->b.lines <= 4096)
        split_to_fill(target, product, units, 4096, config);
}

/* What a block costs beside its multiply-adds, as so many more rows and columns. */
#define PACKING_ROWS 24.0
#define READING_COLS 8.0

gemm_window mcl_gemm_block_of(const gemm_target *target, const gemm_config *config,
                              const gemm_product *product) {
    const gemm_sides sides = mcl_gemm_sides_of(config, product);
    const size_t units = gemm_units(target), m = sides.few.lines, n = sides.many.lines;
    const size_t layers = product->batch * mcl_gemm_parts_of(config, product).count;
    const bool tall = config->kernel == MCL_GEMM_BLOCK && !mcl_gemm_holds_sums(product);
    const size_t least_down = tall ? 1 : mcl_size_div_up(m, (size_t)config->rows * config->group_y);
    const size_t least_across = mcl_size_div_up(n, (size_t)config->cols * config->group_x);

    gemm_window best = {0};
    double best_time = INFINITY;
    for (size_t down = least_down; down < least_down + units; down++) {
        const size_t column = down * layers; /* the work-items that one more block across adds */
        const size_t across = mcl_size_round_up(least_across * column, units) / column;
        const gemm_window block = {
            .rows = mcl_size_round_up(mcl_size_div_up(m, down), config->rows),
            .cols = mcl_size_round_up(mcl_size_div_up(n, across), config->cols)};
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

gemm_window mcl_gemm_first_band(const gemm_target *target, const gemm_config *config,
                                const gemm_product *product) {
    gemm_window band = {.rows = product->a.lines, .cols = product->b.lines};
    size_t *lines = product->a.packed ? &band.cols : &band.rows;
    for (; (product->a.packed || product->b.packed) && *lines > 1; *lines /= 2) {
        const gemm_product part = mcl_gemm_window_of(product, band);
        if (!mcl_gemm_obstacle(target, config, &part))
            break;
    }
    return band;
}
