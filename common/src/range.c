#include "internal.h"

#define QUERY(property, field)                                                                     \
    MCL_TRY_CL(                                                                                    \
        clGetKernelWorkGroupInfo(kernel, device->id, property, sizeof(field), &(field), NULL))

/* A Mali core fills itself from several groups, and small ones leave fewer threads idle at the
 * edges. Other devices pay more to start a group. */
enum {
    MALI_TARGET_ITEMS = 64,
    OTHER_TARGET_ITEMS = 256
};

cl_int mcl_group_limits_query(const mcl_device_info *device, cl_kernel kernel,
                              mcl_group_limits *limits) {
    *limits = (mcl_group_limits){0};
    QUERY(CL_KERNEL_WORK_GROUP_SIZE, limits->max_items);
    QUERY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, limits->required);
    QUERY(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, limits->multiple);
    /* Mesa reports a kernel limit above the device's. */
    limits->max_items = mcl_size_min(limits->max_items, device->max_work_group_size);
    memcpy(limits->max_sizes, device->max_work_item_sizes, sizeof limits->max_sizes);
    limits->target_items =
        device->mali.arch != MCL_MALI_NONE ? MALI_TARGET_ITEMS : OTHER_TARGET_ITEMS;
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
    const size_t budget = item_budget(limits), *global = range->global, *max = limits->max_sizes;
    size_t best = 0;
    for (size_t x = mcl_size_min(budget, mcl_size_min(global[0], max[0])); x > 0; x--) {
        for (size_t y = 1; global[0] % x == 0 && y <= mcl_size_min(budget / x, max[1]); y++) {
            for (size_t z = 1; global[1] % y == 0 && z <= mcl_size_min(budget / x / y, max[2]);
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
                "xyz"[d], limits -> max_sizes[d]);
    if (mcl_size_mul(mcl_size_mul(local[0], local[1]), local[2]) > limits->max_items)
        return MCL_FAIL(
            CL_INVALID_WORK_GROUP_SIZE,
            "a work-group of %zux%zux%zu is past the limit of %zu work-items, the lesser "
            "of CL_KERNEL_WORK_GROUP_SIZE and CL_DEVICE_MAX_WORK_GROUP_SIZE",
            local[0], local[1], local[2], limits->max_items);
    return CL_SUCCESS;
}

static cl_int fit_global(mcl_range *range, bool guards_tail) {
    for (size_t d = 0; d < 3; d++) {
        const size_t rounded = mcl_size_round_up(range->global[d], range->local[d]);
        if (mcl_size_add(rounded, range->offset[d]) == SIZE_MAX)
            return MCL_FAIL(CL_INVALID_GLOBAL_WORK_SIZE, "the range along %c overflows size_t",
                            "xyz"[d]);
        if (rounded != range->global[d] && !guards_tail)
            return MCL_FAIL(CL_INVALID_WORK_GROUP_SIZE,
                            "a work-group of %zu along %c does not divide the global size %zu; set "
                            "guards_tail if the kernel checks its bounds",
                            range->local[d], "xyz"[d], range -> global[d]);
        range->global[d] = rounded;
    }
    return CL_SUCCESS;
}

cl_int mcl_range_plan(const mcl_group_limits *limits, const mcl_launch_desc *desc,
                      mcl_range *range) {
    *range = (mcl_range){.dimensions = desc->dimensions, .global = {1, 1, 1}, .local = {1, 1, 1}};
    if (range->dimensions > 3)
        return MCL_FAIL(CL_INVALID_WORK_DIMENSION, "a launch has 1 to 3 dimensions, not %u",
                        desc->dimensions);
    if (range->dimensions == 0)
        range->dimensions = desc->global[2] ? 3 : desc->global[1] ? 2 : 1;
    memcpy(range->global, desc->global, range->dimensions * sizeof(size_t));
    memcpy(range->offset, desc->offset, range->dimensions * sizeof(size_t));

    const bool callers = desc->local[0] || desc->local[1] || desc->local[2];
    const size_t *given = callers ? desc->local : limits->required;
    range->local_chosen = !callers && !limits->required[0];
    if (range->local_chosen) {
        (desc->guards_tail ? choose_padded : choose_exact)(limits, range);
    } else {
        for (cl_uint d = 0; d < 3; d++) {
            range->local[d] = mcl_size_max(given[d], 1);
            if (range->local[d] > 1 && d >= range->dimensions)
                range->dimensions = d + 1;
        }
    }
    MCL_TRY(check_group(limits, range->local));
    return fit_global(range, desc->guards_tail);
}
