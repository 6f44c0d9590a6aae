#include "run.h"

enum {
    A_PANEL_SLOT,
    B_PANEL_SLOT,
    PARTS_SLOT,
    LINE_SUMS_SLOT
};

static cl_int scratch(const gemm_call *call, size_t slot, mcl_scratch_desc desc, cl_mem *mem) {
    *mem = NULL;
    return call->sequence ? mcl_sequence_scratch(call->sequence, slot, &desc, mem) : CL_SUCCESS;
}

static cl_int pack_to_scratch(const gemm_call *call, const gemm_job *job, gemm_operand *operand) {
    cl_mem panels;
    if (!mcl_gemm_kernel_of(&job->config)->packs || operand->packed)
        return CL_SUCCESS;
    MCL_TRY(scratch(call, operand->is_b ? B_PANEL_SLOT : A_PANEL_SLOT,
                    mcl_gemm_panel_memory(job, operand), &panels));
    return mcl_gemm_pack(call, job, operand, panels);
}

/* One part of k after another, each packed first if the kernel wants that. */
static cl_int multiply_in_turn(const gemm_call *call, const gemm_job *job, size_t depth) {
    for (size_t first = 0; first < job->product->k; first += depth) {
        gemm_product part = mcl_gemm_part_of(job->product, first, depth);
        gemm_job step = {job->target, &part, job->config};
        step.config.splits = 1;
        MCL_TRY(pack_to_scratch(call, &step, &part.a));
        MCL_TRY(pack_to_scratch(call, &step, &part.b));
        MCL_TRY(mcl_gemm_multiply(call, &step));
    }
    return CL_SUCCESS;
}

static cl_int multiply(const gemm_call *call, const gemm_config *config,
                       const gemm_product *product) {
    gemm_product first = *product;
    const gemm_job whole = {&call->plan->target, product, *config};
    const gemm_job job = {whole.target, &first, *config};
    const gemm_parts parts = mcl_gemm_parts_of(&whole);
    if (parts.kept) {
        cl_mem sums;
        MCL_TRY(scratch(call, PARTS_SLOT, (mcl_scratch_desc){.size = parts.size}, &sums));
        first = mcl_gemm_bare_sums(product, sums, parts.kept);
    }
    MCL_TRY(mcl_gemm_kernel_of(config)->side_by_side ? mcl_gemm_multiply(call, &job)
                                                     : multiply_in_turn(call, &job, parts.depth));
    return parts.kept ? mcl_gemm_reduce(call, &whole, first.c.buffer, parts.kept) : CL_SUCCESS;
}

static cl_int multiply_piece(const gemm_call *call, const gemm_piece *piece, gemm_window band,
                             const gemm_product *product) {
    const gemm_window all = piece->window;
    for (size_t row = 0; row < all.rows; row += band.rows) {
        for (size_t col = 0; col < all.cols; col += band.cols) {
            const gemm_product part =
                mcl_gemm_window_of(product, (gemm_window){all.row + row, all.col + col,
                                                          mcl_size_min(band.rows, all.rows - row),
                                                          mcl_size_min(band.cols, all.cols - col)});
            MCL_TRY(multiply(call, &piece->config, &part));
        }
    }
    return CL_SUCCESS;
}

cl_int mcl_gemm_run_sums(const gemm_call *call, const gemm_config *config,
                         const gemm_product *product, const gemm_operand *operand,
                         gemm_array *sums) {
    sums->type = MCL_I32;
    sums->stride = operand->stride ? operand->lines : 0;
    const gemm_product total = mcl_gemm_line_sums(product, operand, *sums);
    return multiply(call, config, &total);
}

static cl_int sum_lines(const gemm_call *call, const gemm_recipe *recipe, gemm_product *p) {
    gemm_epilogue *e = &p->epilogue;
    cl_mem buffer;
    MCL_TRY(scratch(call, LINE_SUMS_SLOT, (mcl_scratch_desc){.size = recipe->sums_size}, &buffer));
    if (recipe->a_sums.kernel) {
        e->a_sums = (gemm_array){.buffer = buffer};
        MCL_TRY(mcl_gemm_run_sums(call, &recipe->a_sums, p, e->by_row ? &p->b : &p->a, &e->a_sums));
    }
    if (recipe->b_sums.kernel) {
        e->b_sums = (gemm_array){.buffer = buffer, .offset = recipe->b_sums_offset};
        MCL_TRY(mcl_gemm_run_sums(call, &recipe->b_sums, p, e->by_row ? &p->a : &p->b, &e->b_sums));
    }
    return CL_SUCCESS;
}

cl_int mcl_gemm_run(const gemm_call *call, const gemm_recipe *recipe, const gemm_product *product) {
    gemm_product whole = *product;
    if (recipe->sums_size)
        MCL_TRY(sum_lines(call, recipe, &whole));
    MCL_TRY(multiply_piece(call, &recipe->pieces[0], recipe->band, &whole));
    for (size_t i = 1; i < MCL_COUNT(recipe->pieces); i++)
        MCL_TRY(multiply_piece(call, &recipe->pieces[i], recipe->pieces[i].window, &whole));
    return CL_SUCCESS;
}

cl_int mcl_gemm_run_empty(const gemm_call *call, const gemm_product *product) {
    gemm_product empty = *product;
    empty.k = 0;
    empty.alpha = product->form == GEMM_BYTE_QUADS ? product->alpha : 0;
    empty.a = (gemm_operand){.type = product->a.type, .lines = product->a.lines};
    empty.b = (gemm_operand){.type = product->b.type, .lines = product->b.lines};
    const gemm_config naive = {MCL_GEMM_NAIVE, .rows = 1, .cols = 1};
    return mcl_gemm_multiply(call, &(gemm_job){&call->plan->target, &empty, naive});
}
