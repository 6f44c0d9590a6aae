/* A constant B, packed once. For a kernel that reads B as it is, that is a private copy. */
#include "plan.h"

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

static cl_int fill(gemm_call *call, const gemm_product *product, mcl_gemm_packed *packed) {
    gemm_operand *b = &packed->operand;
    cl_mem to;
    if (packed->n == 0 || packed->k == 0)
        return CL_SUCCESS;
    if (product->form == GEMM_BYTE_QUADS) {
        gemm_config config;
        const mcl_scratch_desc sums = {.size = mcl_size_mul(packed->n, sizeof(cl_int))};
        MCL_TRY(allocate(packed->rt, sums, &packed->sums.buffer));
        MCL_TRY(mcl_gemm_sums_config(call->target, product, b, &config));
        MCL_TRY(mcl_gemm_run_sums(call, &config, product, b, &packed->sums));
    }

    /* Panels that are kept cover all of k. If the device cannot hold those, B is copied instead. */
    packed->config.splits = 1;
    if (gemm_packs(&packed->config) && !mcl_gemm_obstacle(call->target, &packed->config, product)) {
        MCL_TRY(allocate(packed->rt, mcl_gemm_panel_memory(&packed->config, product, b), &to));
        return mcl_gemm_pack(call, &packed->config, product, b, to);
    }
    const size_t size = mcl_size_mul(packed->n * packed->k, mcl_gemm_type_size(b->type));
    MCL_TRY(allocate(packed->rt, (mcl_scratch_desc){.size = size}, &to));
    return mcl_gemm_copy(call, product, b, to);
}

static cl_int pack_constant(mcl_gemm_plan *plan, const mcl_gemm_args *args, mcl_runtime *rt,
                            mcl_gemm_packed **packed) {
    const bool bytes = mcl_gemm_type_size(args->b.type) == 1;
    mcl_gemm_args only_b = {.m = args->m,
                            .n = args->n,
                            .k = args->k,
                            .batch = args->batch,
                            .column_major = args->column_major,
                            .trans_a = args->trans_a,
                            .trans_b = args->trans_b,
                            .half_sums = args->half_sums,
                            .a.type = args->b.type,
                            .b = args->b,
                            .c.type = bytes ? MCL_GEMM_I32 : MCL_GEMM_F32};
    only_b.b.shared = true;
    gemm_product product;
    gemm_recipe recipe;
    gemm_call call;
    MCL_TRY(mcl_gemm_prepare(plan, &only_b, &product, &recipe));
    MCL_TRY(mcl_gemm_check_matrix(rt, &only_b, 'B'));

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
    MCL_TRY(mcl_gemm_call_begin(plan, args, &call));
    return mcl_sequence_end(&call.sequence, fill(&call, &product, *packed));
}

cl_int mcl_gemm_packed_create(mcl_gemm_plan *plan, const mcl_gemm_args *args,
                              mcl_gemm_packed **packed) {
    mcl_runtime *rt;
    *packed = NULL;
    MCL_TRY(mcl_runtime_nest(plan->base.rt, &rt));
    const cl_int status = pack_constant(plan, args, rt, packed);
    if (status != CL_SUCCESS) {
        mcl_runtime_destroy(rt);
        *packed = NULL;
    }
    return status;
}

void mcl_gemm_packed_destroy(mcl_gemm_packed *packed) {
    if (packed)
        mcl_runtime_destroy(packed->rt);
}
