/* Recording a variant's launch, to be replayed. */
#include "state.h"

/* A recording cannot change its work-group later, so the driver is asked now. One group is launched
 * past the end of the range, where the kernel does nothing. */
static cl_int settle_group(const mcl_plan *plan, cl_kernel kernel, mcl_launch_desc *launch,
                           const mcl_arg *args, size_t arg_count) {
    for (;; launch->local[0] /= 2) {
        const mcl_launch_desc idle = {.offset = {launch->global[0]},
                                      .global = {launch->local[0]},
                                      .local = {launch->local[0]}};
        const cl_int status = mcl_launch(plan->rt, kernel, &idle, args, arg_count);
        if (launch->local[0] == 1 || !mcl_refuses_group(status))
            return status;
    }
}

cl_int mcl_plan_record(mcl_plan *plan, mcl_runtime *rt, const mcl_variant *variant,
                       mcl_launch_desc launch, const mcl_arg *args, size_t arg_count,
                       mcl_recorded_launch **recorded) {
    cl_kernel kernel;
    if (rt->queue != plan->rt->queue)
        return MCL_FAIL(CL_INVALID_COMMAND_QUEUE,
                        "a recording needs a runtime with the plan's queue");
    MCL_TRY(mcl_plan_kernel(plan, variant, &kernel));
    if (launch.local[0] > 1)
        MCL_TRY(settle_group(plan, kernel, &launch, args, arg_count));
    return mcl_recorded_launch_create(rt, kernel, &launch, args, arg_count, recorded);
}
