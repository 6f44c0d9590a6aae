#include "internal.h"

#include <inttypes.h>

#define QUERY(property, field)                                                                     \
    MCL_TRY_CL(                                                                                    \
        clGetKernelWorkGroupInfo(kernel, device->id, property, sizeof(field), &(field), NULL))

/* A Mali core fills itself from several groups, and small ones leave fewer threads idle at the
 * edges. Other devices pay more to start a group. */
enum {
    MALI_TARGET_ITEMS = 64,
    OTHER_TARGET_ITEMS = 256
};

static const char axis_names[] = "xyz";

cl_int mcl_group_limits_query(const mcl_device_info *device, cl_kernel kernel,
                              mcl_group_limits *limits) {
    *limits = (mcl_group_limits){0};
    QUERY(CL_KERNEL_WORK_GROUP_SIZE, limits->max_items);
    QUERY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, limits->required);
    QUERY(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, limits->multiple);
    /* Mesa reports a kernel limit above the device's. */
    limits->max_items = mcl_size_min(limits->max_items, device->max_work_group_size);
    memcpy(limits->max_sizes, device->max_work_item_sizes, sizeof limits->max_sizes);
    cl_uint address_bits = 0;
    clGetDeviceInfo(device->id, CL_DEVICE_ADDRESS_BITS, sizeof address_bits, &address_bits, NULL);
    limits->max_global = address_bits == 32 ? UINT32_MAX : 0;
    limits->target_items =
        mcl_device_model_of(device)->arch != MCL_MALI_NONE ? MALI_TARGET_ITEMS : OTHER_TARGET_ITEMS;
    return CL_SUCCESS;
}

static size_t item_budget(const mcl_group_limits *limits) {
    const size_t target = limits->target_items ? limits->target_items : limits->max_items;
    return mcl_size_max(mcl_size_min(target, limits->max_items), 1);
}

/* The global size may be rounded up, so the group is powers of two. It grows along x first, where
 * neighbours read neighbouring memory, but leaves room for four rows if there are that many. */
static void choose_padded(const mcl_group_limits *limits, mcl_range *range) {
    const size_t budget = item_budget(limits);
    size_t items = 1;
    for (size_t ceiling = budget / 4, pass = 0; pass < 2; ceiling = budget, pass++) {
        for (size_t d = 0; d < range->dimensions; d++) {
            size_t *local = &range->local[d];
            while (*local < range->global[d] && *local * 2 <= limits->max_sizes[d] &&
                   items * 2 <= (d == 0 ? ceiling : budget)) {
                *local *= 2;
                items *= 2;
            }
        }
    }
}

/* The group must divide the global size. Whole warps win, then more items, then a wider x. */
static void choose_exact(const mcl_group_limits *limits, mcl_range *range) {
    const size_t budget = item_budget(limits), *global = range->global;
    size_t most[3], best = 0;
    for (size_t d = 0; d < 3; d++)
        most[d] = mcl_size_min(global[d], limits->max_sizes[d]);
    for (size_t x = mcl_size_min(budget, most[0]); x > 0; x--) {
        for (size_t y = 1; global[0] % x == 0 && y <= mcl_size_min(budget / x, most[1]); y++) {
            for (size_t z = 1; global[1] % y == 0 && z <= mcl_size_min(budget / x / y, most[2]);
                 z++) {
                const size_t items = x * y * z;
                const size_t score =
                    items + (items % mcl_size_max(limits->multiple, 1) ? 0 : items);
                if (global[2] % z == 0 && score > best) {
                    best = score;
                    memcpy(range->local, (size_t[]){x, y, z}, sizeof range->local);
                }
            }
        }
    }
}

static cl_int check_group(const mcl_group_limits *limits, const size_t local[3]) {
    const size_t *required = limits->required;
    if (required[0] && memcmp(local, required, sizeof limits->required) != 0)
        return MCL_FAIL(
            CL_INVALID_WORK_GROUP_SIZE,
            "a work-group of %zux%zux%zu differs from the kernel's required %zux%zux%zu", local[0],
            local[1], local[2], required[0], required[1], required[2]);
    for (size_t d = 0; d < 3; d++)
        if (local[d] > limits->max_sizes[d])
            return MCL_FAIL(
                CL_INVALID_WORK_ITEM_SIZE,
                "a work-group of %zu along %c is past CL_DEVICE_MAX_WORK_ITEM_SIZES, %zu", local[d],
                axis_names[d], limits->max_sizes[d]);
    if (mcl_size_mul(mcl_size_mul(local[0], local[1]), local[2]) > limits->max_items)
        return MCL_FAIL(
            CL_INVALID_WORK_GROUP_SIZE,
            "a work-group of %zux%zux%zu is past the limit of %zu work-items, the lesser "
            "of CL_KERNEL_WORK_GROUP_SIZE and CL_DEVICE_MAX_WORK_GROUP_SIZE",
            local[0], local[1], local[2], limits->max_items);
    return CL_SUCCESS;
}

static cl_int fit_global(const mcl_group_limits *limits, mcl_range *range, bool guards_tail) {
    for (size_t d = 0; d < 3; d++) {
        const size_t rounded = mcl_size_round_up(range->global[d], range->local[d]);
        const size_t end = mcl_size_add(rounded, range->offset[d]);
        if (end == SIZE_MAX)
            return MCL_FAIL(CL_INVALID_GLOBAL_WORK_SIZE, "the range along %c overflows size_t",
                            axis_names[d]);
        if (limits->max_global && end > limits->max_global)
            return MCL_FAIL(CL_INVALID_GLOBAL_WORK_SIZE,
                            "the range along %c ends at %zu, past the %zu that "
                            "CL_DEVICE_ADDRESS_BITS allows",
                            axis_names[d], end, limits->max_global);
        if (rounded != range->global[d] && !guards_tail)
            return MCL_FAIL(CL_INVALID_WORK_GROUP_SIZE,
                            "a work-group of %zu along %c does not divide the global size %zu; set "
                            "guards_tail if the kernel checks its bounds",
                            range->local[d], axis_names[d], range->global[d]);
        range->global[d] = rounded;
    }
    return CL_SUCCESS;
}

/* The range has as many dimensions as it takes to reach `d`. */
static void include_axis(mcl_range *range, cl_uint d) {
    if (range->dimensions <= d)
        range->dimensions = d + 1;
}

static bool any(const size_t sizes[3]) {
    return sizes[0] || sizes[1] || sizes[2];
}

static bool has_cluster(const mcl_launch_desc *desc) {
    return desc->cluster.x || desc->cluster.y || desc->cluster.z;
}

static bool has_blocks(const mcl_launch_desc *desc) {
    return desc->threads.x || desc->threads.y || desc->threads.z || desc->blocks.x ||
           desc->blocks.y || desc->blocks.z || has_cluster(desc);
}

static cl_int take_blocks(const mcl_launch_desc *desc, mcl_range *range) {
    if (any(desc->global) || any(desc->local))
        return MCL_FAIL(CL_INVALID_VALUE, "give a launch either `global` and `local`, or "
                                          "`threads`, `blocks` and `cluster`");
    const mcl_thread_dim t = mcl_thread_dim_normalize(desc->threads);
    const mcl_block_dim b = mcl_block_dim_normalize(desc->blocks);
    const mcl_cluster_dim c = mcl_cluster_dim_normalize(desc->cluster);
    const uint64_t threads[] = {t.x, t.y, t.z}, blocks[] = {b.x, b.y, b.z};
    const uint64_t cluster[] = {c.x, c.y, c.z};
    size_t batch = has_cluster(desc) ? 1 : 0;
    for (cl_uint d = 0; d < 3; d++) {
        if (threads[d] > SIZE_MAX / blocks[d])
            return MCL_FAIL(CL_INVALID_GLOBAL_WORK_SIZE,
                            "%" PRIu64 " blocks of %" PRIu64 " threads along %c overflow size_t",
                            blocks[d], threads[d], axis_names[d]);
        if (blocks[d] % cluster[d] != 0)
            return MCL_FAIL(CL_INVALID_VALUE,
                            "a cluster of %" PRIu64 " along %c does not divide the grid's %" PRIu64
                            " blocks",
                            cluster[d], axis_names[d], blocks[d]);
        range->local[d] = (size_t)threads[d];
        range->global[d] = (size_t)(threads[d] * blocks[d]);
        batch = mcl_size_mul(batch, (size_t)cluster[d]);
        if (d == 0 || range->global[d] > 1)
            include_axis(range, d);
    }
    range->batch_size = (cl_uint)mcl_size_min(batch, UINT32_MAX);
    return CL_SUCCESS;
}

static void take_sizes(const mcl_group_limits *limits, const mcl_launch_desc *desc,
                       mcl_range *range) {
    if (range->dimensions == 0)
        range->dimensions = desc->global[2] ? 3 : desc->global[1] ? 2 : 1;
    memcpy(range->global, desc->global, range->dimensions * sizeof(size_t));

    const bool callers = any(desc->local);
    const size_t *given = callers ? desc->local : limits->required;
    range->local_chosen = !callers && !limits->required[0];
    if (range->local_chosen) {
        (desc->guards_tail ? choose_padded : choose_exact)(limits, range);
    } else {
        for (cl_uint d = 0; d < 3; d++) {
            range->local[d] = mcl_size_max(given[d], 1);
            if (range->local[d] > 1)
                include_axis(range, d);
        }
    }
}

cl_int mcl_range_plan(const mcl_group_limits *limits, const mcl_launch_desc *desc,
                      mcl_range *range) {
    *range = (mcl_range){.dimensions = desc->dimensions, .global = {1, 1, 1}, .local = {1, 1, 1}};
    if (range->dimensions > 3)
        return MCL_FAIL(CL_INVALID_WORK_DIMENSION, "a launch has 1 to 3 dimensions, not %u",
                        desc->dimensions);
    for (cl_uint d = desc->dimensions; d > 0 && d < 3; d++)
        if (desc->global[d] > 1)
            return MCL_FAIL(CL_INVALID_WORK_DIMENSION,
                            "`dimensions` is %u, which leaves out the global size %zu along %c",
                            desc->dimensions, desc->global[d], axis_names[d]);
    if (has_blocks(desc))
        MCL_TRY(take_blocks(desc, range));
    else
        take_sizes(limits, desc, range);
    for (cl_uint d = 0; d < 3; d++) {
        range->offset[d] = desc->offset[d];
        if (range->offset[d])
            include_axis(range, d);
    }
    MCL_TRY(check_group(limits, range->local));
    return fit_global(limits, range, desc->guards_tail);
}
