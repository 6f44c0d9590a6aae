/* The public functions, each of which goes through the steps: describe, choose, run. */
#include "plan.h"

#include "launch.h"
#include "table.h"

#include <limits.h>

static cl_int open_plan(mcl_plan *base, const void *options) {
    mcl_conv_plan *plan = (mcl_conv_plan *)base;
    const mcl_conv_desc *desc = options;
    char *path = mcl_scope_alloc(base->rt->scope, PATH_MAX, 1);
    if (!path)
        return CL_OUT_OF_HOST_MEMORY;
    if (desc->parameters && !mcl_conv_config_parse(desc->parameters, &plan->forced))
        return MCL_FAIL(CL_INVALID_VALUE, "\"%s\" is not a kernel with its parameters",
                        desc->parameters);
    if (desc->tuning_path && snprintf(path, PATH_MAX, "%s", desc->tuning_path) >= PATH_MAX)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "tuning_path is too long");
    plan->tuning_path =
        desc->tuning_path ? path : mcl_tuning_path(&base->rt->device, NULL, path, PATH_MAX);
    return desc->no_tuning ? CL_SUCCESS : mcl_conv_tuning_load(plan);
}

cl_int mcl_conv_plan_create(mcl_runtime *rt, const mcl_conv_desc *desc, mcl_conv_plan **plan) {
    mcl_plan *base;
    const cl_int status =
        mcl_plan_create(rt, sizeof **plan, open_plan, desc ? desc : &(mcl_conv_desc){0}, &base);
    *plan = (mcl_conv_plan *)base;
    return status;
}

void mcl_conv_plan_destroy(mcl_conv_plan *plan) {
    mcl_plan_destroy((mcl_plan *)plan);
}

const char *mcl_conv_plan_warning(const mcl_conv_plan *plan) {
    return *plan->warning ? plan->warning : NULL;
}

static cl_int create_weights(mcl_conv_plan *plan, const mcl_conv_weights_desc *desc,
                             mcl_conv_weights **weights) {
    mcl_runtime *rt;
    MCL_TRY(mcl_runtime_nest(plan->base.rt, &rt));
    mcl_conv_weights *created = mcl_scope_alloc(rt->scope, 1, sizeof *created);
    if (created)
        *created = (mcl_conv_weights){.rt = rt, .plan = &plan->base};
    const cl_int status = created ? mcl_conv_pack(desc, created) : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS)
        *weights = created;
    else
        mcl_runtime_destroy(rt);
    return status;
}

cl_int mcl_conv_weights_create(mcl_conv_plan *plan, const mcl_conv_weights_desc *desc,
                               mcl_conv_weights **weights) {
    *weights = NULL;
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, create_weights(plan, desc, weights));
}

void mcl_conv_weights_destroy(mcl_conv_weights *weights) {
    if (weights)
        mcl_runtime_destroy(weights->rt);
}

size_t mcl_conv_weights_size(const mcl_conv_weights *weights) {
    return weights->size;
}

typedef struct recipe {
    conv_layer layer;
    conv_config config;
    bool tuned;
} recipe;

static cl_int choose(const mcl_conv_plan *plan, const mcl_conv_args *args, recipe *r) {
    MCL_TRY(mcl_conv_describe(&plan->base, args, &r->layer));
    const conv_config *given =
        plan->forced.kernel ? &plan->forced : mcl_conv_tuning_find(plan, &r->layer);
    r->tuned = given && !plan->forced.kernel;
    if (!given)
        return mcl_conv_table_choose(&r->layer, &r->config);
    r->config = *given;
    if (r->tuned || mcl_conv_config_suits(given, &r->layer))
        return CL_SUCCESS;
    char text[CONV_CONFIG_TEXT];
    mcl_conv_config_format(given, false, text);
    return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "\"%s\" cannot compute this layer on this device", text);
}

static cl_int tell_choice(const mcl_conv_plan *plan, const mcl_conv_args *args,
                          mcl_conv_choice *choice) {
    recipe r;
    MCL_TRY(choose(plan, args, &r));
    *choice = (mcl_conv_choice){r.layer.out_size[1], r.layer.out_size[0],
                                .half_sums = args->weights->half_sums, .tuned = r.tuned};
    mcl_conv_config_format(&r.config, false, choice->parameters);
    mcl_conv_spell_key(&r.layer, choice->workload);
    return CL_SUCCESS;
}

cl_int mcl_conv_choose(const mcl_conv_plan *plan, const mcl_conv_args *args,
                       mcl_conv_choice *choice) {
    *choice = (mcl_conv_choice){0};
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, tell_choice(plan, args, choice));
}

static cl_int compile(mcl_conv_plan *plan, const mcl_conv_args *args) {
    recipe r;
    conv_launch launch;
    MCL_TRY(choose(plan, args, &r));
    MCL_TRY(mcl_conv_make_launch(&r.layer, &r.config, &launch));
    return mcl_plan_kernel(&plan->base, &launch.variant, &(cl_kernel){0});
}

cl_int mcl_conv_compile(mcl_conv_plan *plan, const mcl_conv_args *args) {
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, compile(plan, args));
}

cl_int mcl_conv_run(mcl_conv_plan *plan, const conv_layer *layer, const conv_config *config,
                    const mcl_call *call) {
    conv_launch l;
    mcl_sequence sequence;
    MCL_TRY(mcl_conv_make_launch(layer, config, &l));
    MCL_TRY(mcl_sequence_begin(&plan->base, call, &sequence));
    return mcl_sequence_end(
        &sequence, mcl_sequence_launch(&sequence, &l.variant, &l.desc, l.args, l.arg_count));
}

static cl_int enqueue(mcl_conv_plan *plan, const mcl_conv_args *args) {
    recipe r;
    MCL_TRY(choose(plan, args, &r));
    MCL_TRY(mcl_conv_check_buffers(plan->base.rt, &r.layer));
    const mcl_call call = {args->wait_list, args->wait_count, args->event, args->kernel_ms,
                           .in_turn = true};
    return mcl_conv_run(plan, &r.layer, &r.config, &call);
}

cl_int mcl_conv_enqueue(mcl_conv_plan *plan, const mcl_conv_args *args) {
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, enqueue(plan, args));
}

static cl_int record(mcl_conv_plan *plan, mcl_runtime *rt, const mcl_conv_args *args,
                     mcl_recorded_launch **launch) {
    recipe r;
    conv_launch l;
    if (args->wait_count || args->event || args->kernel_ms)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "a recording takes no events or kernel_ms: give them to each replay");
    MCL_TRY(choose(plan, args, &r));
    MCL_TRY(mcl_conv_check_buffers(plan->base.rt, &r.layer));
    MCL_TRY(mcl_conv_make_launch(&r.layer, &r.config, &l));
    return mcl_plan_record(&plan->base, rt, &l.variant, l.desc, l.args, l.arg_count, launch);
}

cl_int mcl_conv_record(mcl_conv_plan *plan, mcl_runtime *rt, const mcl_conv_args *args,
                       mcl_recorded_launch **launch) {
    *launch = NULL;
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, record(plan, rt, args, launch));
}
