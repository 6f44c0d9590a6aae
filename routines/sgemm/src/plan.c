#define _GNU_SOURCE
#include "plan.h"

#include <limits.h>
#include <malicl/sgemm_tune.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A bad tuning costs only speed, so it is a warning and not a failure. */
cl_int mcl_sgemm_drop_tuning(mcl_sgemm_plan *plan) {
    char *warning;
    plan->tuning.count = 0;
    if (asprintf(&warning, "%s; using the built-in table", mcl_error_message()) < 0)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    MCL_TRY(mcl_scope_own(plan->rt->scope, warning, free));
    plan->warning = warning;
    return CL_SUCCESS;
}

static cl_int load_tuning(mcl_sgemm_plan *plan, const char *path) {
    char usual[PATH_MAX];
    if (!path) {
        const char *named = getenv("MALICL_SGEMM_TUNING");
        path = mcl_sgemm_tuning_path(&plan->rt->device, usual, sizeof usual);
        if (!path || (!(named && *named) && access(path, F_OK) != 0))
            return CL_SUCCESS;
    }
    if (mcl_sgemm_tuning_load(path, &plan->rt->device, &plan->tuning) != CL_SUCCESS)
        return mcl_sgemm_drop_tuning(plan);
    return CL_SUCCESS;
}

static cl_int open_plan(mcl_runtime *rt, const mcl_sgemm_desc *desc, mcl_sgemm_plan **opened) {
    cl_command_queue_properties properties;
    if (!mcl_sgemm_kernel_name(desc->kernel))
        return MCL_FAIL(CL_INVALID_VALUE, "%d is not an mcl_sgemm_kernel", (int)desc->kernel);
    MCL_TRY_CL(clGetCommandQueueInfo(rt->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                     NULL));
    mcl_sgemm_plan *plan = mcl_scope_alloc(rt->scope, 1, sizeof *plan);
    if (!plan)
        return CL_OUT_OF_HOST_MEMORY;
    plan->rt = rt;
    plan->target = mcl_sgemm_target_of(&rt->device);
    plan->kernel = desc->kernel;
    plan->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    plan->profiling = properties & CL_QUEUE_PROFILING_ENABLE;
    if (!desc->no_tuning)
        MCL_TRY(load_tuning(plan, desc->tuning_path));
    *opened = plan;
    return CL_SUCCESS;
}

cl_int mcl_sgemm_plan_create(mcl_runtime *rt, const mcl_sgemm_desc *desc, mcl_sgemm_plan **plan) {
    mcl_runtime *nested;
    *plan = NULL;
    MCL_TRY(mcl_runtime_nest(rt, &nested));
    const cl_int status = open_plan(nested, desc ? desc : &(mcl_sgemm_desc){0}, plan);
    if (status != CL_SUCCESS)
        mcl_runtime_destroy(nested);
    return status;
}

void mcl_sgemm_plan_destroy(mcl_sgemm_plan *plan) {
    if (plan)
        mcl_runtime_destroy(plan->rt);
}

const char *mcl_sgemm_plan_warning(const mcl_sgemm_plan *plan) {
    return plan->warning;
}

static cl_int use_packed(const mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                         sgemm_product *product) {
    const mcl_sgemm_packed *packed = args->packed_b;
    if (packed->plan != plan)
        return MCL_FAIL(CL_INVALID_VALUE, "B was packed by another plan");
    if (packed->n != args->n || packed->k != args->k || packed->column_major != args->column_major)
        return MCL_FAIL(CL_INVALID_VALUE, "B was packed for k = %zu and n = %zu in %s-major order",
                        packed->k, packed->n, packed->column_major ? "column" : "row");
    *(args->column_major ? &product->a : &product->b) = packed->operand;
    return CL_SUCCESS;
}

static bool find_tuned(const mcl_sgemm_plan *plan, const sgemm_product *product,
                       sgemm_config *config) {
    if (!mcl_sgemm_tuning_find(&plan->tuning, product, config) ||
        (plan->kernel != MCL_SGEMM_AUTO && plan->kernel != config->kernel))
        return false;
    mcl_sgemm_choose_splits(&plan->target, product, config);
    return mcl_sgemm_is_thrifty(config, product) &&
           mcl_sgemm_config_check(config, &plan->target, product) == CL_SUCCESS;
}

cl_int mcl_sgemm_prepare(const mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                         sgemm_product *product, sgemm_config *config, bool *tuned) {
    MCL_TRY(mcl_sgemm_product_from(args, product));
    if (args->kernel_ms && !plan->profiling)
        return MCL_FAIL(CL_PROFILING_INFO_NOT_AVAILABLE, "kernel_ms needs a queue with profiling");
    if (args->packed_b)
        MCL_TRY(use_packed(plan, args, product));

    /* Panels suit only the config that they were made for. */
    *config =
        args->packed_b && args->packed_b->operand.packed ? args->packed_b->config : plan->forced;
    if (config->kernel != MCL_SGEMM_AUTO) {
        mcl_sgemm_choose_splits(&plan->target, product, config);
        const sgemm_product band = mcl_sgemm_first_band(&plan->target, config, product);
        return mcl_sgemm_config_check(config, &plan->target, &band);
    }
    if (!find_tuned(plan, product, config))
        return mcl_sgemm_table_choose(&plan->target, plan->kernel, product, config);
    if (tuned)
        *tuned = true;
    return CL_SUCCESS;
}

cl_int mcl_sgemm_choose(const mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                        mcl_sgemm_choice *choice) {
    sgemm_product product;
    sgemm_config config;
    *choice = (mcl_sgemm_choice){0};
    MCL_TRY(mcl_sgemm_prepare(plan, args, &product, &config, &choice->tuned));
    choice->kernel = config.kernel;
    choice->scratch_size = mcl_sgemm_scratch_size(&config, &product);
    mcl_sgemm_config_format(&config, choice->parameters, sizeof choice->parameters);
    return CL_SUCCESS;
}
