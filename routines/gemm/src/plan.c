/* The plan, and a call from end to end: describe, choose, run. */
#define _GNU_SOURCE
#include "plan.h"

#include "variant.h"

#include <limits.h>
#include <malicl/gemm_tune.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A bad tuning costs only speed, so it is a warning and not a failure. */
static cl_int drop_tuning(mcl_gemm_plan *plan) {
    char *warning;
    plan->wishes.tuning.count = 0;
    if (asprintf(&warning, "%s; using the built-in table", mcl_error_message()) < 0)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    MCL_TRY(mcl_scope_own(plan->base.rt->scope, warning, free));
    plan->warning = warning;
    return CL_SUCCESS;
}

static cl_int load_tuning(mcl_gemm_plan *plan, const char *path) {
    const mcl_runtime *rt = plan->base.rt;
    char usual[PATH_MAX];
    if (!path) {
        const char *named = getenv("MALICL_SGEMM_TUNING");
        path = mcl_gemm_tuning_path(&rt->device, usual, sizeof usual);
        if (!path || (!(named && *named) && access(path, F_OK) != 0))
            return CL_SUCCESS;
    }
    if (mcl_gemm_tuning_load(rt->scope, &rt->device, path, &plan->wishes.tuning) != CL_SUCCESS)
        return drop_tuning(plan);
    return CL_SUCCESS;
}

static gemm_target target_of(const mcl_plan *plan) {
    const mcl_device_info *device = &plan->rt->device;
    /* NVIDIA's driver does not list cl_khr_fp16, but its compiler has the arithmetic. */
    gemm_target target = {.device = device,
                          .family = plan->target.family,
                          .half_arithmetic = device->fp16 || strstr(device->vendor, "NVIDIA")};
    /* Arm's built-in adds to the sum as well, so it comes first. */
    if (mcl_extension_supported(device->id, "cl_arm_integer_dot_product_accumulate_int8"))
        target.dot = GEMM_DOT_ARM;
    else if (device->version >= MCL_VERSION(3, 0, 0) &&
             mcl_extension_supported(device->id, "cl_khr_integer_dot_product"))
        target.dot = GEMM_DOT_KHRONOS;
    return target;
}

static cl_int open_plan(mcl_plan *base, const void *options) {
    mcl_gemm_plan *plan = (mcl_gemm_plan *)base;
    const mcl_gemm_desc *desc = options;
    if (!mcl_gemm_kernel_name(desc->kernel))
        return MCL_FAIL(CL_INVALID_VALUE, "there is no kernel with the number %d",
                        (int)desc->kernel);
    if (desc->parameters && !mcl_gemm_config_parse(desc->parameters, &plan->wishes.forced))
        return MCL_FAIL(CL_INVALID_VALUE, "\"%s\" is not a kernel with valid parameters",
                        desc->parameters);
    plan->target = target_of(base);
    plan->wishes.kernel = desc->kernel;
    plan->wishes.answers = plan->answers;
    return desc->no_tuning ? CL_SUCCESS : load_tuning(plan, desc->tuning_path);
}

cl_int mcl_gemm_plan_create(mcl_runtime *rt, const mcl_gemm_desc *desc, mcl_gemm_plan **plan) {
    mcl_plan *base;
    const cl_int status =
        mcl_plan_create(rt, sizeof **plan, open_plan, desc ? desc : &(mcl_gemm_desc){0}, &base);
    *plan = (mcl_gemm_plan *)base;
    return status;
}

void mcl_gemm_plan_destroy(mcl_gemm_plan *plan) {
    mcl_plan_destroy((mcl_plan *)plan);
}

const char *mcl_gemm_plan_warning(const mcl_gemm_plan *plan) {
    return plan->warning;
}

static cl_int describe_with_packed(const mcl_gemm_plan *plan, mcl_gemm_args args,
                                   gemm_product *product) {
    const mcl_gemm_packed *packed = args.packed_b;
    if (packed->plan != plan)
        return MCL_FAIL(CL_INVALID_VALUE, "B was packed by another plan");
    if (packed->n != args.n || packed->k != args.k || packed->column_major != args.column_major)
        return MCL_FAIL(CL_INVALID_VALUE, "B was packed for k = %zu and n = %zu in %s-major order",
                        packed->k, packed->n, packed->column_major ? "column" : "row");
    args.b = (mcl_gemm_matrix){.type = packed->operand.type, .shared = true};
    MCL_TRY(mcl_gemm_describe(&args, plan->target.half_arithmetic, product));
    if (product->form != packed->form)
        return MCL_FAIL(CL_INVALID_VALUE, "B was packed with the other setting of half_sums");
    *(args.column_major ? &product->a : &product->b) = packed->operand;
    if (product->epilogue.a_zero)
        product->epilogue.b_sums = packed->sums;
    return CL_SUCCESS;
}

cl_int mcl_gemm_prepare(const mcl_gemm_plan *plan, const mcl_gemm_args *args, gemm_product *product,
                        gemm_recipe *recipe) {
    gemm_wishes wishes = plan->wishes;
    MCL_TRY(args->packed_b ? describe_with_packed(plan, *args, product)
                           : mcl_gemm_describe(args, plan->target.half_arithmetic, product));
    if (args->packed_b && args->packed_b->operand.packed)
        wishes.forced = args->packed_b->config;
    return mcl_gemm_recipe_for(&plan->target, &wishes, product, recipe);
}

cl_int mcl_gemm_choose(const mcl_gemm_plan *plan, const mcl_gemm_args *args,
                       mcl_gemm_choice *choice) {
    static const char *const dots[] = {"plain C", "cl_khr_integer_dot_product", "arm_dot_acc"};
    gemm_product product;
    gemm_recipe recipe;
    *choice = (mcl_gemm_choice){0};
    MCL_TRY(mcl_gemm_prepare(plan, args, &product, &recipe));
    const gemm_config *config = &recipe.pieces[0].config;
    const gemm_product band = mcl_gemm_window_of(&product, recipe.band);
    choice->kernel = config->kernel;
    choice->tuned = recipe.tuned;
    choice->scratch_size = mcl_size_add(mcl_gemm_scratch_size(config, &band), recipe.sums_size);
    choice->arithmetic = product.form == GEMM_BYTE_QUADS   ? dots[plan->target.dot]
                         : product.form == GEMM_HALF_PAIRS ? "half sums"
                                                           : "float sums";
    mcl_gemm_config_format(config, choice->parameters);
    return CL_SUCCESS;
}

/* A plan's calls run in order on any queue. Programs chain products so, and a packed B needs it. */
cl_int mcl_gemm_call_begin(mcl_gemm_plan *plan, const mcl_gemm_args *args, gemm_call *call) {
    const mcl_call events = {args->wait_list, args->wait_count, args->event, args->kernel_ms,
                             .in_turn = true};
    call->target = &plan->target;
    return mcl_sequence_begin(&plan->base, &events, &call->sequence);
}

/* Falls back to the table, before anything is enqueued, if the tuned kernel does not build. */
static cl_int vet_tuned(mcl_gemm_plan *plan, const gemm_product *product, gemm_recipe *recipe) {
    const gemm_config *config = &recipe->pieces[0].config;
    gemm_product body = mcl_gemm_window_of(product, recipe->band);
    const size_t kept = mcl_gemm_parts_of(config, &body).kept;
    if (kept)
        body = mcl_gemm_bare_sums(&body, NULL, kept);
    const mcl_variant variant = mcl_gemm_multiply_variant(&plan->target, config, &body);
    cl_kernel kernel;
    if (mcl_plan_kernel(&plan->base, &variant, &kernel) == CL_SUCCESS)
        return CL_SUCCESS;
    mcl_error_set("the tuned kernel does not build: %s", mcl_error_message());
    MCL_TRY(drop_tuning(plan));
    return mcl_gemm_recipe_for(&plan->target, &plan->wishes, product, recipe);
}

cl_int mcl_gemm_enqueue(mcl_gemm_plan *plan, const mcl_gemm_args *args) {
    gemm_product product;
    gemm_recipe recipe;
    gemm_call call;
    MCL_TRY(mcl_gemm_prepare(plan, args, &product, &recipe));
    const bool multiplies = mcl_gemm_multiplies(args);
    const bool idle = args->m == 0 || args->n == 0 ||
                      (!multiplies && args->beta == 1 && !product.epilogue.present);
    if (!idle)
        MCL_TRY(mcl_gemm_check_buffers(plan->base.rt, args));
    if (!idle && multiplies && recipe.tuned)
        MCL_TRY(vet_tuned(plan, &product, &recipe));

    MCL_TRY(mcl_gemm_call_begin(plan, args, &call));
    return mcl_sequence_end(&call.sequence, idle         ? CL_SUCCESS
                                            : multiplies ? mcl_gemm_run(&call, &recipe, &product)
                                                         : mcl_gemm_run_empty(&call, &product));
}
