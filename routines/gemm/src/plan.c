/* The plan, and a call from end to end: describe, choose, run. */
#define _POSIX_C_SOURCE 200809L
#include "plan.h"

#include <limits.h>
#include <malicl/gemm_tune.h>
#include <stdlib.h>
#include <unistd.h>

static cl_int load_tuning(mcl_gemm_plan *plan, const char *path) {
    const mcl_runtime *rt = plan->base.rt;
    char usual[PATH_MAX];
    if (!path) {
        const char *named = getenv("MALICL_SGEMM_TUNING");
        path = mcl_gemm_tuning_path(&rt->device, usual, sizeof usual);
        if (!path || (!(named && *named) && access(path, F_OK) != 0))
            return CL_SUCCESS;
    }
    if (mcl_gemm_tuning_load(rt->scope, &rt->device, path, &plan->wishes.tuning) == CL_SUCCESS)
        return CL_SUCCESS;
    return mcl_gemm_tuning_warn(rt->scope, &plan->wishes.tuning, "using the built-in table");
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
    if (desc->parameters && desc->kernel && desc->kernel != plan->wishes.forced.kernel)
        return MCL_FAIL(CL_INVALID_VALUE, "the kernel is %s, but the parameters are \"%s\"",
                        mcl_gemm_kernel_name(desc->kernel), desc->parameters);
    if (desc->tuning_path && (desc->no_tuning || desc->parameters))
        return MCL_FAIL(CL_INVALID_VALUE, "with %s, tuning_path would not be read",
                        desc->no_tuning ? "no_tuning" : "parameters");
    plan->wishes.kernel = desc->kernel;
    plan->wishes.answers = plan->answers;
    return desc->no_tuning || desc->parameters ? CL_SUCCESS : load_tuning(plan, desc->tuning_path);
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
    return plan->wishes.tuning.warning;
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
    MCL_TRY(mcl_gemm_describe(&args, plan->base.target.half_arithmetic, product));
    if (product->form != packed->form)
        return MCL_FAIL(CL_INVALID_VALUE, "B was packed with the other setting of half_sums");
    *(args.column_major ? &product->a : &product->b) = packed->operand;
    if (product->epilogue.a_zero)
        product->epilogue.b_sums = packed->sums;
    return CL_SUCCESS;
}

cl_int mcl_gemm_plan_recipe(const mcl_gemm_plan *plan, const mcl_gemm_args *args,
                            gemm_product *product, gemm_recipe *recipe) {
    gemm_wishes wishes = plan->wishes;
    MCL_TRY(args->packed_b ? describe_with_packed(plan, *args, product)
                           : mcl_gemm_describe(args, plan->base.target.half_arithmetic, product));
    if (args->packed_b && args->packed_b->operand.packed)
        wishes.forced = args->packed_b->config;
    return mcl_gemm_recipe_for(&plan->base.target, &wishes, product, recipe);
}

static cl_int choose(const mcl_gemm_plan *plan, const mcl_gemm_args *args,
                     mcl_gemm_choice *choice) {
    static const char *const dots[] = {[MCL_DOT_NONE] = "plain C",
                                       [MCL_DOT_KHRONOS] = "cl_khr_integer_dot_product",
                                       [MCL_DOT_ARM] = "arm_dot",
                                       [MCL_DOT_ARM_ACCUMULATE] = "arm_dot_acc"};
    gemm_product product;
    gemm_recipe recipe;
    MCL_TRY(mcl_gemm_plan_recipe(plan, args, &product, &recipe));
    const gemm_product band = mcl_gemm_window_of(&product, recipe.band);
    const gemm_job job = {&plan->base.target, &band, recipe.pieces[0].config};
    choice->kernel = job.config.kernel;
    choice->tuned = recipe.tuned != NULL;
    choice->scratch_size = mcl_size_add(mcl_gemm_scratch_size(&job), recipe.sums_size);
    choice->arithmetic = product.form == GEMM_BYTE_QUADS   ? dots[job.target->dot]
                         : product.form == GEMM_HALF_PAIRS ? "half sums"
                                                           : "float sums";
    mcl_gemm_config_format(&job.config, choice->parameters);
    return CL_SUCCESS;
}

cl_int mcl_gemm_choose(const mcl_gemm_plan *plan, const mcl_gemm_args *args,
                       mcl_gemm_choice *choice) {
    *choice = (mcl_gemm_choice){0};
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, choose(plan, args, choice));
}

/* A plan's calls run in order on any queue. Programs chain products so, and a packed B needs it. */
cl_int mcl_gemm_plan_begin(mcl_gemm_plan *plan, const mcl_gemm_args *args, mcl_sequence *sequence) {
    const mcl_call events = {args->wait_list, args->wait_count, args->event, args->kernel_ms,
                             .in_turn = true};
    return mcl_sequence_begin(&plan->base, &events, sequence);
}

static bool is_idle(const mcl_gemm_args *args, const gemm_product *product) {
    return args->m == 0 || args->n == 0 ||
           (!mcl_gemm_multiplies(args) && args->beta == 1 && !product->epilogue.present);
}

static cl_int run(const gemm_call *call, const mcl_gemm_args *args, const gemm_product *product,
                  const gemm_recipe *recipe) {
    if (is_idle(args, product))
        return CL_SUCCESS;
    return mcl_gemm_multiplies(args) ? mcl_gemm_run(call, recipe, product)
                                     : mcl_gemm_run_empty(call, product);
}

/* Builds every kernel of the call. A tuned entry whose kernels do not build is given up. */
static cl_int rehearse(mcl_gemm_plan *plan, const mcl_gemm_args *args, gemm_product *product,
                       gemm_recipe *recipe) {
    for (;;) {
        const cl_int status = run(&(gemm_call){.plan = &plan->base}, args, product, recipe);
        if (status == CL_SUCCESS || !recipe->tuned)
            return status;
        recipe->tuned->form = GEMM_FORMS;
        MCL_TRY(mcl_gemm_tuning_warn(plan->base.rt->scope, &plan->wishes.tuning,
                                     "that tuned kernel does not build, and is passed over"));
        MCL_TRY(mcl_gemm_plan_recipe(plan, args, product, recipe));
    }
}

static cl_int prepare(mcl_gemm_plan *plan, const mcl_gemm_args *args) {
    gemm_product product;
    gemm_recipe recipe;
    MCL_TRY(mcl_gemm_plan_recipe(plan, args, &product, &recipe));
    return is_idle(args, &product) ? mcl_plan_prepare(&plan->base, 0)
                                   : rehearse(plan, args, &product, &recipe);
}

cl_int mcl_gemm_prepare(mcl_gemm_plan *plan, const mcl_gemm_args *args) {
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, prepare(plan, args));
}

static cl_int enqueue(mcl_gemm_plan *plan, const mcl_gemm_args *args) {
    gemm_product product;
    gemm_recipe recipe;
    mcl_sequence sequence;
    MCL_TRY(mcl_gemm_plan_recipe(plan, args, &product, &recipe));
    if (!is_idle(args, &product))
        MCL_TRY(mcl_gemm_check_buffers(plan->base.rt, args));
    if (recipe.tuned) /* so that it can still give way, with nothing enqueued */
        MCL_TRY(rehearse(plan, args, &product, &recipe));
    MCL_TRY(mcl_gemm_plan_begin(plan, args, &sequence));
    return mcl_sequence_end(&sequence,
                            run(&(gemm_call){&plan->base, &sequence}, args, &product, &recipe));
}

cl_int mcl_gemm_enqueue(mcl_gemm_plan *plan, const mcl_gemm_args *args) {
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, enqueue(plan, args));
}
