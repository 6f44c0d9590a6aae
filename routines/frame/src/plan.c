/* A plan's life, and running a recipe. */
#include "options.h"
#include "recipe.h"

struct mcl_frame_plan {
    mcl_plan base;
    mcl_frame_plan_desc desc;
    mcl_variant variants[FRAME_PATH_COUNT][FRAME_KERNEL_COUNT];
    frame_region regions[MCL_FRAME_CROPS_PER_LAUNCH];
};

enum {
    CROPS_SLOT
};

_Static_assert(MCL_FRAME_CROPS_PER_LAUNCH * sizeof(frame_region) <= MCL_UPLOAD_ROOM,
               "a larger batch must not allocate");

static cl_int build_path(mcl_frame_plan *plan, frame_path path) {
    for (size_t i = 0; i < FRAME_KERNEL_COUNT; i++)
        MCL_TRY(mcl_plan_kernel(&plan->base, &plan->variants[path][i], &(cl_kernel){0}));
    return CL_SUCCESS;
}

/* Builds every kernel that other sizes, strides or crops could call for later. */
static cl_int open_plan(mcl_plan *base, const void *desc) {
    mcl_frame_plan *plan = (mcl_frame_plan *)base;
    const mcl_device_info *device = &base->rt->device;
    plan->desc = *(const mcl_frame_plan_desc *)desc;
    MCL_TRY(mcl_frame_settle_options(&plan->desc));
    for (frame_path path = 0; path < FRAME_PATH_COUNT; path++) {
        for (size_t i = 0; i < FRAME_KERNEL_COUNT; i++)
            plan->variants[path][i] = mcl_frame_variant(device, &plan->desc, path, i);
        if (mcl_frame_path_needed(device, &plan->desc, path))
            MCL_TRY(build_path(plan, path));
    }
    return mcl_plan_prepare(base, CROPS_SLOT);
}

cl_int mcl_frame_plan_create(mcl_runtime *rt, const mcl_frame_plan_desc *desc,
                             mcl_frame_plan **plan) {
    mcl_plan *base;
    const cl_int status = mcl_plan_create(rt, sizeof **plan, open_plan, desc, &base);
    *plan = (mcl_frame_plan *)base;
    return status;
}

void mcl_frame_plan_destroy(mcl_frame_plan *plan) {
    mcl_plan_destroy((mcl_plan *)plan);
}

#define STRUCT_ARG(value) mcl_arg_bytes(&(value), sizeof(value))

static cl_int run_unscaled(mcl_sequence *sequence, const mcl_frame_plan *plan,
                           const frame_work *work, const frame_recipe *recipe) {
    const mcl_frame *src = work->src;
    const cl_int2 corner = {{plan->regions[0].first[0], plan->regions[0].first[1]}};
    cl_float4 shares = {{0}};
    for (size_t axis = 0; axis < 2 && plan->desc.filter != MCL_FRAME_NEAREST; axis++) {
        shares.s[2 * axis] = src->source.chroma_origin[axis] ? 0.25F : 0;
        shares.s[2 * axis + 1] = 0.5F - shares.s[2 * axis];
    }
    return mcl_sequence_launch(sequence, &plan->variants[FRAME_UNSCALED][0], &recipe->launch,
                               MCL_ARGS(mcl_arg_mem(src->buffers[0]), mcl_arg_mem(src->buffers[1]),
                                        mcl_arg_mem(src->buffers[2]), mcl_arg_mem(work->dst),
                                        STRUCT_ARG(src->source), STRUCT_ARG(recipe->target),
                                        STRUCT_ARG(work->colour), STRUCT_ARG(corner),
                                        STRUCT_ARG(shares)));
}

/* Makes the entries of the first `count` of the plan's regions. */
static cl_int run_recipe(mcl_sequence *sequence, const mcl_frame_plan *plan, const frame_work *work,
                         const frame_recipe *recipe, size_t count) {
    if (recipe->path == FRAME_UNSCALED)
        return run_unscaled(sequence, plan, work, recipe);
    cl_mem table = NULL;
    if (recipe->kernel & FRAME_MANY_CROPS)
        MCL_TRY(mcl_sequence_upload(sequence, CROPS_SLOT, plan->regions,
                                    count * sizeof(frame_region), &table));
    const cl_mem *views =
        recipe->path == FRAME_FROM_IMAGES ? work->src->images : work->src->buffers;
    return mcl_sequence_launch(
        sequence, &plan->variants[recipe->path][recipe->kernel], &recipe->launch,
        MCL_ARGS(mcl_arg_mem(views[0]), mcl_arg_mem(views[1]), mcl_arg_mem(views[2]),
                 mcl_arg_mem(work->dst), mcl_arg_mem(work->dst_chroma),
                 STRUCT_ARG(work->src->source), STRUCT_ARG(recipe->target),
                 STRUCT_ARG(work->colour),
                 table ? mcl_arg_mem(table) : STRUCT_ARG(plan->regions[0])));
}

/* A bad crop must stop the call before its first launch. */
static cl_int check_later_crops(mcl_frame_plan *plan, const frame_work *work) {
    for (size_t i = MCL_FRAME_CROPS_PER_LAUNCH; i < work->count; i++)
        MCL_TRY(mcl_frame_describe_crops(work, i, 1, plan->regions));
    return CL_SUCCESS;
}

static cl_int run_batch(mcl_sequence *sequence, mcl_frame_plan *plan, frame_work work) {
    MCL_TRY(check_later_crops(plan, &work));
    for (size_t done = 0; done < work.count; done += MCL_FRAME_CROPS_PER_LAUNCH) {
        const size_t count = mcl_size_min(work.count - done, MCL_FRAME_CROPS_PER_LAUNCH);
        MCL_TRY(mcl_frame_describe_crops(&work, done, count, plan->regions));
        const frame_recipe recipe =
            mcl_frame_choose(&plan->base.rt->device, &work, plan->regions, count);
        MCL_TRY(run_recipe(sequence, plan, &work, &recipe, count));
        work.target.offset += (cl_uint)count * work.target.entry_stride;
    }
    return CL_SUCCESS;
}

static cl_int enqueue(mcl_frame_plan *plan, const mcl_frame_args *args) {
    frame_work work;
    MCL_TRY(mcl_frame_describe(plan->base.rt, &plan->desc, args, &work));
    const mcl_call call = {.wait_list = args->wait_list,
                           .wait_count = args->wait_count,
                           .event = args->event,
                           .kernel_ms = args->kernel_ms};
    mcl_sequence sequence;
    MCL_TRY(mcl_sequence_begin(&plan->base, &call, &sequence));
    return mcl_sequence_end(&sequence, run_batch(&sequence, plan, work));
}

cl_int mcl_frame_enqueue(mcl_frame_plan *plan, const mcl_frame_args *args) {
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, enqueue(plan, args));
}

/* Checks a call, and gives the path of its first launch. */
static cl_int find_path(mcl_frame_plan *plan, const mcl_frame_args *args, frame_path *path) {
    frame_work work;
    MCL_TRY(mcl_frame_describe(plan->base.rt, &plan->desc, args, &work));
    MCL_TRY(check_later_crops(plan, &work));
    const size_t count = mcl_size_min(work.count, MCL_FRAME_CROPS_PER_LAUNCH);
    MCL_TRY(mcl_frame_describe_crops(&work, 0, count, plan->regions));
    *path = mcl_frame_choose(&plan->base.rt->device, &work, plan->regions, count).path;
    return CL_SUCCESS;
}

cl_int mcl_frame_prepare(mcl_frame_plan *plan, const mcl_frame_args *args) {
    frame_path path;
    MCL_TRY(mcl_plan_enter(&plan->base));
    const cl_int status = find_path(plan, args, &path);
    return mcl_plan_leave(&plan->base, status == CL_SUCCESS ? build_path(plan, path) : status);
}

bool mcl_frame_uses_images(mcl_frame_plan *plan, const mcl_frame_args *args) {
    frame_path path = FRAME_FROM_BUFFERS;
    if (mcl_plan_enter(&plan->base) == CL_SUCCESS)
        mcl_plan_leave(&plan->base, find_path(plan, args, &path));
    return path == FRAME_FROM_IMAGES;
}
