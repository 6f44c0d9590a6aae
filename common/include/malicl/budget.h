/* How much work one GPU job may hold.
 *
 * A Mali's kernel driver kills a job that runs too long: Panfrost after 500 ms, and Panthor after
 * 5 s. The display also stalls while a job runs. Split long work into jobs that fit the budget:
 *
 *     desc.slice_items = mcl_budget_items(&rt->device, flops_per_item); */
#ifndef MALICL_BUDGET_H
#define MALICL_BUDGET_H

#include "base.h"
#include "device.h"

MCL_BEGIN_DECLS

/* The time in milliseconds that one job should take. */
#define MCL_BUDGET_MS 100.0

/* Returns the number of float operations that one job may hold. A multiply-add counts as two.
 *
 * If you have timed your kernel on this device, pass its rate as `measured_gflops`. Otherwise pass
 * 0, and the rate is estimated for a well-tuned kernel from the model and its compute units. Divide
 * the estimate further for a kernel that spends its time on memory accesses.
 *
 * The result is INFINITY for a CPU or a discrete GPU, whose jobs need no splitting. */
double mcl_budget_flops(const mcl_device_info *device, double measured_gflops);

/* The number of float operations to count for each load, store or pixel read of a kernel
 * whose speed is bound by memory. One access moves up to 16 bytes. */
#define MCL_BUDGET_FLOPS_PER_ACCESS 16.0

/* Returns a value for mcl_launch_desc.slice_items: the number of work-items that fit the estimated
 * budget, if each costs `flops_per_item`. The result is at least 1, except that it is 0 (which
 * means no slicing) where there is no limit. */
size_t mcl_budget_items(const mcl_device_info *device, double flops_per_item);

MCL_END_DECLS

#endif
