/* The public functions, each of which goes through the steps: describe, choose, run. */
#include "plan.h"
#include "space.h"

static cl_int make_job(const mcl_resize_plan *plan, const mcl_resize_desc *desc, resize_job *job) {
    MCL_TRY(mcl_resize_describe_work(job->rt, desc, &job->work));
    MCL_TRY(mcl_resize_choose(&job->work, &plan->tuning, &job->rt->device, &job->recipe));
    return mcl_resize_upload_tables(job);
}

/* Enqueued launches keep the old tables alive. After a failure, the plan is as it was. */
static cl_int replace_job(mcl_resize_plan *plan, const mcl_resize_desc *desc) {
    resize_job job = {0};
    MCL_TRY(mcl_runtime_nest(plan->base.rt, &job.rt));
    const cl_int status = make_job(plan, desc, &job);
    mcl_runtime_destroy(status == CL_SUCCESS ? plan->job.rt : job.rt);
    if (status == CL_SUCCESS)
        plan->job = job;
    return status;
}

/* Arm's driver finishes compiling when a kernel is created, so no call is left to create one. */
static cl_int build_program(mcl_resize_plan *plan) {
    mcl_variant variant = plan->job.recipe.program;
    for (const char *const *name = plan->job.recipe.kernels; *name; name++) {
        variant.name = *name;
        MCL_TRY(mcl_plan_kernel(&plan->base, &variant, &(cl_kernel){0}));
    }
    return CL_SUCCESS;
}

cl_int mcl_resize_plan_set_tuning(mcl_resize_plan *plan, const resize_tuning *tuning) {
    plan->tuning = *tuning;
    MCL_TRY(replace_job(plan, &plan->desc));
    return build_program(plan);
}

static cl_int open_plan(mcl_plan *base, const void *desc) {
    mcl_resize_plan *plan = (mcl_resize_plan *)base;
    cl_device_fp_config floats;
    MCL_TRY_CL(clGetDeviceInfo(base->rt->device.id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats,
                               &floats, NULL));
    plan->tuning = *mcl_resize_default_tuning(base->target.family);
    plan->tuning.one_pass.denormals &= (floats & CL_FP_DENORM) != 0;
    plan->desc = *(const mcl_resize_desc *)desc;
    MCL_TRY(mcl_resize_describe_pixels(base->rt, plan->tuning.images, &plan->desc));
    MCL_TRY(replace_job(plan, &plan->desc));

    mcl_tune_space space;
    mcl_tune_variant stored = {0};
    if (!plan->desc.no_tuning) {
        MCL_TRY(mcl_resize_make_space(plan->job.rt->scope, &plan->desc, &plan->tuning,
                                      &plan->job.recipe, &space));
        MCL_TRY(mcl_tune_load(plan->job.rt, &space, &stored));
    }
    if (!stored.tuned)
        return build_program(plan); /* so that the first picture does not wait for it */
    mcl_resize_apply_variant(&stored, &plan->tuning);
    return mcl_resize_plan_set_tuning(plan, &plan->tuning);
}

cl_int mcl_resize_plan_create(mcl_runtime *rt, const mcl_resize_desc *desc,
                              mcl_resize_plan **plan) {
    mcl_plan *base;
    const cl_int status = mcl_plan_create(rt, sizeof **plan, open_plan, desc, &base);
    *plan = (mcl_resize_plan *)base;
    return status;
}

void mcl_resize_plan_destroy(mcl_resize_plan *plan) {
    mcl_plan_destroy((mcl_plan *)plan);
}

mcl_resize_memory mcl_resize_plan_memory(const mcl_resize_plan *plan) {
    return plan->desc.memory;
}

static cl_int enqueue(mcl_resize_plan *plan, const mcl_resize_args *args) {
    mcl_resize_desc desc = plan->desc;
    desc.src_width = args->src_width ? args->src_width : desc.src_width;
    desc.src_height = args->src_height ? args->src_height : desc.src_height;
    desc.dst_width = args->dst_width ? args->dst_width : desc.dst_width;
    desc.dst_height = args->dst_height ? args->dst_height : desc.dst_height;
    const mcl_resize_desc *old = &plan->job.work.desc;
    if (old->src_width != desc.src_width || old->src_height != desc.src_height ||
        old->dst_width != desc.dst_width || old->dst_height != desc.dst_height)
        MCL_TRY(replace_job(plan, &desc));
    resize_surface src, dst;
    MCL_TRY(mcl_resize_describe_memory(plan->base.rt, &desc, args, &src, &dst));

    const mcl_call call = {.wait_list = args->wait_list,
                           .wait_count = args->wait_count,
                           .event = args->event,
                           .kernel_ms = args->kernel_ms};
    mcl_sequence sequence;
    MCL_TRY(mcl_sequence_begin(&plan->base, &call, &sequence));
    return mcl_sequence_end(&sequence, mcl_resize_run(&sequence, &plan->job, &src, &dst));
}

cl_int mcl_resize_enqueue(mcl_resize_plan *plan, const mcl_resize_args *args) {
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, enqueue(plan, args));
}
