#include "options.h"

#include "layout.h"

#include "output.cl.h"
#include "types.cl.h"

#include <string.h>

mcl_variant mcl_gemm_variant_of(const gemm_job *job, const gemm_source *source) {
    const gemm_product *p = job->product;
    const bool halves = p->a.type == MCL_F16 || p->c.type == MCL_F16;
    const mcl_dot dot = p->form == GEMM_BYTE_QUADS ? job->target->dot : MCL_DOT_NONE;
    mcl_variant variant = {
        .sources = {mcl_prelude_cl, mcl_activation_cl, types_cl, output_cl, source->text},
        .name = source->names[p->form]};
    if (dot == MCL_DOT_KHRONOS)
        strcpy(variant.options, "-cl-std=CL3.0"); /* OpenCL C 1.2 need not have the built-in */
    gemm_define_if(&variant, "FORM", p->form);
    gemm_define_if(&variant, "FP16", halves && job->target->device->fp16);
    gemm_define_if(&variant, "DOT", dot);
    gemm_define_if(&variant, "SIMD", mcl_gemm_family_of(job->target)->simd);
    return variant;
}

void mcl_gemm_define_output(const gemm_job *job, mcl_variant *variant) {
    const gemm_epilogue *e = &job->product->epilogue;
    gemm_define_if(variant, "C_TYPE", job->product->c.type);
    if (!e->present)
        return;
    mcl_variant_define(variant, "FUSED", 1);
    gemm_define_if(variant, "ACTIVATION", e->activation);
    gemm_define_if(variant, "HALF_BIAS", e->bias.buffer && e->bias.type == MCL_F16);
    gemm_define_if(variant, "BY_ROW", e->by_row);
}

void mcl_gemm_define_tile(const gemm_job *job, mcl_variant *variant) {
    const gemm_config *c = &job->config;
    const gemm_kernel *kernel = mcl_gemm_kernel_of(c);
    const gemm_sides sides = mcl_gemm_sides_of(job);
    mcl_variant_define(variant, "ROWS", c->rows);
    mcl_variant_define(variant, "COLS", c->cols);
    mcl_variant_define(variant, "DEPTH", c->depth);
    gemm_define_if(variant, "VECTOR", c->vector > 4 ? c->vector : 0);
    if (!kernel->packs) {
        mcl_variant_define(variant, "A_ALONG_K", sides.a.along_k);
        mcl_variant_define(variant, "B_ALONG_K", sides.b.along_k);
    }
    if (kernel->side_by_side) {
        mcl_variant_define(variant, "GROUP_X", c->group_x);
        mcl_variant_define(variant, "GROUP_Y", c->group_y);
    }
    if (kernel->few_first)
        mcl_variant_define(variant, "SWAPPED", sides.swapped);
}

/* A plain float32 product fits in the registers that any work-group gets. */
void mcl_gemm_define_small_groups(const gemm_job *job, mcl_variant *variant) {
    const bool plain = job->product->form == GEMM_FLOATS && !job->product->epilogue.present;
    gemm_define_if(variant, "SMALL_GROUPS",
                   mcl_gemm_family_of(job->target)->small_groups && !plain);
}

void mcl_gemm_define_alignment(const gemm_job *job, mcl_variant *variant, size_t starts) {
    const size_t bytes = starts * mcl_type_size(job->product->a.type);
    if (mcl_gemm_family_of(job->target)->aligned_forms >> job->product->form & 1)
        gemm_define_if(variant, "ALIGN", bytes % 16 == 0 ? 16 : bytes % 4 == 0 ? 4 : 0);
}
