/* A constant B, packed once. For a kernel that reads B as it is, that is a private copy. */
#include "steps.h"

static cl_int pack_constant(mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                            mcl_sgemm_packed *packed) {
    sgemm_sequence sequence = {.plan = plan, .args = args};
    const mcl_sgemm_args only_b = {.m = args->m,
                                   .n = args->n,
                                   .k = args->k,
                                   .column_major = args->column_major,
                                   .trans_a = args->trans_a,
                                   .trans_b = args->trans_b,
                                   .b = args->b,
                                   .wait_list = args->wait_list,
                                   .wait_count = args->wait_count,
                                   .kernel_ms = args->kernel_ms};
    sgemm_product product;
    MCL_TRY(mcl_sgemm_prepare(plan, &only_b, &product, &packed->config, NULL));
    MCL_TRY(mcl_sgemm_check_buffer(&only_b, 'B'));

    /* Panels that are kept cover all of k. If the device cannot hold those, B is copied instead. */
    packed->config.splits = 1;
    const bool as_panels =
        mcl_sgemm_packs(&packed->config) &&
        mcl_sgemm_config_check(&packed->config, &plan->target, &product) == CL_SUCCESS;
    sgemm_operand *b = args->column_major ? &product.a : &product.b;
    if (args->n == 0 || args->k == 0)
        MCL_TRY(mcl_sgemm_sequence_skip(&sequence));
    else if (as_panels)
        MCL_TRY(mcl_sgemm_pack(&sequence, &packed->config, &product, b, packed->rt,
                               &(sgemm_scratch){0}, true));
    else
        MCL_TRY(mcl_sgemm_copy(&sequence, args->k, b, packed->rt));
    packed->operand = *b;
    return CL_SUCCESS;
}

cl_int mcl_sgemm_packed_create(mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                               mcl_sgemm_packed **packed) {
    mcl_runtime *rt;
    *packed = NULL;
    MCL_TRY(mcl_runtime_nest(plan->rt, &rt));
    mcl_sgemm_packed *made = mcl_scope_alloc(rt->scope, 1, sizeof *made);
    if (made)
        *made = (mcl_sgemm_packed){
            .rt = rt, .plan = plan, .n = args->n, .k = args->k, .column_major = args->column_major};
    const cl_int status = made ? pack_constant(plan, args, made) : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS)
        *packed = made;
    else
        mcl_runtime_destroy(rt);
    return status;
}

void mcl_sgemm_packed_destroy(mcl_sgemm_packed *packed) {
    if (packed)
        mcl_runtime_destroy(packed->rt);
}
