/* A constant B, packed once. For a kernel that reads B as it is, that is a private copy. */
#include "plan.h"

#include <sched.h>

static cl_int allocate(mcl_runtime *rt, mcl_scratch_desc memory, cl_mem *mem) {
    if (!memory.width)
        return mcl_buffer_create(rt, &(mcl_buffer_desc){.size = memory.size, .device_only = true},
                                 mem);
    const mcl_image_desc image = {.width = memory.width,
                                  .height = memory.height,
                                  .format = memory.format,
                                  .device_only = true};
    return mcl_image_create(rt, &image, mem);
}

static cl_int fill(const gemm_call *call, const gemm_product *product, mcl_gemm_packed *packed) {
    gemm_operand *b = &packed->operand;
    gemm_job job = {&call->plan->target, product, packed->config};
    cl_mem to;
    if (packed->n == 0 || packed->k == 0)
        return CL_SUCCESS;
    if (product->form == GEMM_BYTE_QUADS) {
        gemm_config config;
        const mcl_scratch_desc sums = {.size = mcl_size_mul(packed->n, sizeof(cl_int))};
        MCL_TRY(allocate(packed->rt, sums, &packed->sums.buffer));
        MCL_TRY(mcl_gemm_sums_config(job.target, product, b, &config));
        MCL_TRY(mcl_gemm_run_sums(call, &config, product, b, &packed->sums));
    }

    /* Panels that are kept cover all of k. If the device cannot hold those, B is copied instead. */
    job.config.splits = packed->config.splits = 1;
    if (mcl_gemm_kernel_of(&job.config)->packs && !mcl_gemm_obstacle(&job)) {
        MCL_TRY(allocate(packed->rt, mcl_gemm_panel_memory(&job, b), &to));
        return mcl_gemm_pack(call, &job, b, to);
    }
    const size_t size = mcl_size_mul(packed->n * packed->k, mcl_type_size(b->type));
    MCL_TRY(allocate(packed->rt, (mcl_scratch_desc){.size = size}, &to));
    return mcl_gemm_copy(call, &job, b, to);
}

static cl_int pack_constant(mcl_gemm_plan *plan, const mcl_gemm_args *args, mcl_runtime *rt,
                            mcl_gemm_packed **packed) {
    if (args->batch > 1 && !args->b.shared)
        return MCL_FAIL(CL_INVALID_VALUE, "only one B can be packed: for a batch, set b.shared");
    const bool bytes = mcl_type_size(args->b.type) == 1;
    const mcl_gemm_args only_b = {.m = args->m,
                                  .n = args->n,
                                  .k = args->k,
                                  .batch = args->batch,
                                  .column_major = args->column_major,
                                  .trans_a = args->trans_a,
                                  .trans_b = args->trans_b,
                                  .half_sums = args->half_sums,
                                  .alpha = 1,
                                  .a.type = bytes ? MCL_I8 : args->b.type,
                                  .b = args->b,
                                  .c.type = bytes ? MCL_I32 : MCL_F32,
                                  /* The zero point that allows the longest k. */
                                  .quantization.b_zero = args->b.type == MCL_U8 ? 128 : 0};
    gemm_product product;
    gemm_recipe recipe;
    mcl_sequence sequence;
    MCL_TRY(mcl_gemm_plan_recipe(plan, &only_b, &product, &recipe));
    MCL_TRY(mcl_gemm_check_b(rt, &only_b));

    *packed = mcl_scope_alloc(rt->scope, 1, sizeof **packed);
    if (!*packed)
        return CL_OUT_OF_HOST_MEMORY;
    **packed = (mcl_gemm_packed){.rt = rt,
                                 .plan = plan,
                                 .n = args->n,
                                 .k = args->k,
                                 .column_major = args->column_major,
                                 .form = product.form,
                                 .config = recipe.pieces[0].config,
                                 .operand = args->column_major ? product.a : product.b};
    MCL_TRY(mcl_gemm_plan_begin(plan, args, &sequence));
    return mcl_sequence_end(&sequence,
                            fill(&(gemm_call){&plan->base, &sequence}, &product, *packed));
}

cl_int mcl_gemm_packed_create(mcl_gemm_plan *plan, const mcl_gemm_args *args,
                              mcl_gemm_packed **packed) {
    mcl_runtime *rt = NULL;
    *packed = NULL;
    MCL_TRY(mcl_plan_enter(&plan->base));
    cl_int status = mcl_runtime_nest(plan->base.rt, &rt);
    if (status == CL_SUCCESS)
        status = pack_constant(plan, args, rt, packed);
    if (status != CL_SUCCESS) {
        mcl_runtime_destroy(rt);
        *packed = NULL;
    }
    return mcl_plan_leave(&plan->base, status);
}

void mcl_gemm_packed_destroy(mcl_gemm_packed *packed) {
    if (!packed)
        return;
    /* This changes the plan, and has no status to return, so it waits for any other thread. */
    const mcl_plan *plan = &packed->plan->base;
    while (mcl_plan_enter(plan) != CL_SUCCESS)
        sched_yield();
    mcl_runtime_destroy(packed->rt);
    mcl_plan_leave(plan, CL_SUCCESS);
}
