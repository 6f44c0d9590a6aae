/* A plan's lifetime. */
#include "state.h"

static void release_state(void *object) {
    mcl_plan_state *state = object;
    mcl_pending_clear(&state->turns);
    mcl_pending_clear(&state->held);
}

static cl_int allocate(mcl_runtime *rt, size_t size, mcl_plan **plan) {
    cl_command_queue_properties properties;
    MCL_TRY_CL(clGetCommandQueueInfo(rt->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                     NULL));
    mcl_plan_state *state = mcl_scope_alloc(rt->scope, 1, sizeof *state);
    *plan = mcl_scope_alloc(rt->scope, 1, size);
    if (!state || !*plan)
        return CL_OUT_OF_HOST_MEMORY;
    TAILQ_INIT(&state->turns);
    TAILQ_INIT(&state->held);
    **plan = (mcl_plan){.rt = rt,
                        .target = mcl_target_of(&rt->device),
                        .out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                        .state = state};
    return mcl_scope_own(rt->scope, state, release_state);
}

cl_int mcl_plan_create(mcl_runtime *rt, size_t size, mcl_plan_open_fn open, const void *desc,
                       mcl_plan **plan) {
    mcl_runtime *nested;
    *plan = NULL;
    MCL_TRY(mcl_runtime_nest(rt, &nested));
    cl_int status = allocate(nested, size, plan);
    if (status == CL_SUCCESS && open)
        status = open(*plan, desc);
    if (status != CL_SUCCESS) {
        mcl_runtime_destroy(nested);
        *plan = NULL;
    }
    return status;
}

void mcl_plan_destroy(mcl_plan *plan) {
    if (plan)
        mcl_runtime_destroy(plan->rt);
}

cl_int mcl_plan_enter(const mcl_plan *plan) {
    if (atomic_exchange_explicit(&plan->state->in_use, true, memory_order_acquire))
        return MCL_FAIL(CL_INVALID_OPERATION,
                        "another thread is using this plan: give each thread a plan of its own");
    return CL_SUCCESS;
}

cl_int mcl_plan_leave(const mcl_plan *plan, cl_int status) {
    atomic_store_explicit(&plan->state->in_use, false, memory_order_release);
    return status;
}
