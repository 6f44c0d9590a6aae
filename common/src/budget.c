#include "internal.h"

#include <math.h>

/* The GFLOPS that one compute unit is taken to sustain. Each is half of the peak at 500 MHz of the
 * model's smallest core, whose multiply-adds a clock are from the product table of Arm's
 * libGPUInfo. Boards clock their GPUs at 500 to 1000 MHz, and a tuned kernel reaches about half of
 * the peak. Users' measurements agree with this:
 *
 *   device         assumed   measured
 *   G31, 1 unit      2         4.5 peak (clpeak)
 *   T860, 4 units   16        46 peak (clpeak), 25 in SGEMM (Arm Compute Library)
 *   G610, 4 units  128       470 peak (clpeak)
 *
 * The T6xx is slower than its width suggests. Its row is from clpeak's own results, which give a
 * T628 of 4 units 7.2 GFLOPS. */
static const struct {
    double gflops;
    const char *models;
} unit_rates[] = {
    {1.8, " T600 T604 T620 T622 T624 T628 "},
    {2, " T720 T820 G31 G51 "},
    {4, " T760 T830 T860 "},
    {6, " T880 G71 G72 "},
    {8, " G52 G310 G510 "},
    {12, " G76 "},
    {16, " G57 G68 G77 G78 "},
    {32, " G610 G710 "},
    {64, " G615 G715 G620 G720 "},
};

/* A model that is not in the table counts as the slowest of its family. */
static const double slowest_unit[MCL_FAMILY_COUNT] = {
    [MCL_FAMILY_MIDGARD] = 1.8,       [MCL_FAMILY_BIFROST] = 2,    [MCL_FAMILY_VALHALL] = 8,
    [MCL_FAMILY_DISCRETE] = INFINITY, [MCL_FAMILY_CPU] = INFINITY,
};

/* No Mali has more cores than this, so a larger count is a driver's placeholder. */
enum {
    MOST_UNITS = 32
};

static double estimated_gflops(const mcl_device_info *device) {
    double rate = slowest_unit[mcl_device_family_of(device)];
    const mcl_mali_info *mali = mcl_device_model_of(device);
    for (size_t i = 0; mali->model[0] && i < MCL_COUNT(unit_rates); i++)
        if (mcl_mali_is_among(mali, unit_rates[i].models))
            rate = unit_rates[i].gflops;
    const cl_uint units = device->compute_units;
    return rate * (units >= 1 && units <= MOST_UNITS ? units : 1);
}

double mcl_budget_flops(const mcl_device_info *device, double measured_gflops) {
    const double estimate = estimated_gflops(device);
    const bool measured = measured_gflops > 0 && isfinite(measured_gflops) && isfinite(estimate);
    return (measured ? measured_gflops : estimate) * 1e6 * MCL_BUDGET_MS;
}

size_t mcl_budget_items(const mcl_device_info *device, double flops_per_item) {
    const double items = mcl_budget_flops(device, 0) / flops_per_item;
    if (!(flops_per_item > 0) || !(items < (double)SIZE_MAX))
        return 0;
    return mcl_size_max((size_t)items, 1);
}
