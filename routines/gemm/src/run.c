#include "run.h"

enum {
    A_PANEL_SLOT,
    B_PANEL_SLOT,
    PARTS_SLOT,
    LINE_SUMS_SLOT
};

static cl_int pack_to_scratch(gemm_call *call, const gemm_config *config,
                              const gemm_product *product, gemm_operand *operand) {
    cl_mem panels;
    if (operand->packed)
        return CL_SUCCESS;
    const mcl_scratch_desc memory = mcl_gemm_panel_memory(config, product, operand);
    MCL_TRY(mcl_sequence_scratch(&call->sequence, operand->is_b ? B_PANEL_SLOT : A_PANEL_SLOT,
                                 &memory, &panels));
    return mcl_gemm_pack(call, config, product, operand, panels);
}

/* One part of k after another, each packed first if the kernel wants that. */
static cl_int multiply_in_turn(gemm_call *call, gemm_config config, const gemm_product *product,
                               size_t depth) {
    config.splits = 1;
    for (size_t first = 0; first < product->k; first += depth) {
        gemm_product part = mcl_gemm_part_of(product, first, depth);
        if (gemm_packs(&config)) {
            MCL_TRY(pack_to_scratch(call, &config, &part, &part.a));
            MCL_TRY(pack_to_scratch(call, &config, &part, &part.b));
        }
        MCL_TRY(mcl_gemm_multiply(call, &config, &part));
    }
    return CL_SUCCESS;
}

static cl_int multiply(gemm_call *call, const gemm_config *config, const gemm_product *product) {
    const gemm_parts parts = mcl_gemm_parts_of(config, product);
    gemm_product first = *product;
    if (parts.kept) {
        cl_mem sums;
        MCL_TRY(mcl_sequence_scratch(&call->sequence, PARTS_SLOT,
                                     &(mcl_scratch_desc){.size = parts.size}, &sums));
        first = mcl_gemm_bare_sums(product, sums, parts.kept);
    }
    MCL_TRY(gemm_splits_side_by_side(config)
                ? mcl_gemm_multiply(call, config, &first)
                : multiply_in_turn(call, *config, &first, parts.depth));
    return parts.kept ? mcl_gemm_reduce(call, product, first.c.buffer, parts.kept) : CL_SUCCESS;
}

static cl_int multiply_piece(gemm_call *call, const gemm_piece *piece, gemm_window band,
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

cl_int mcl_gemm_run_sums(gemm_call *call, const gemm_config *config, const gemm_product *product,
                         const gemm_operand *operand, gemm_array *sums) {
    sums->type = MCL_GEMM_I32;
    sums->stride = operand->stride ? operand->lines : 0;
    const gemm_product total = mcl_gemm_line_sums(product, operand, *sums);
    return multiply(call, config, &total);
}

static cl_int sum_lines(gemm_call *call, const gemm_recipe *recipe, gemm_product *p) {
    gemm_epilogue *e = &p->epilogue;
    cl_mem buffer;
    MCL_TRY(mcl_sequence_scratch(&call->sequence, LINE_SUMS_SLOT,
                                 &(mcl_scratch_desc){.size = recipe->sums_size}, &buffer));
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

cl_int mcl_gemm_run(gemm_call *call, const gemm_recipe *recipe, const gemm_product *product) {
    gemm_product whole = *product;
    if (recipe->sums_size)
        MCL_TRY(sum_lines(call, recipe, &whole));
    MCL_TRY(multiply_piece(call, &recipe->pieces[0], recipe->band, &whole));
    for (size_t i = 1; i < MCL_COUNT(recipe->pieces); i++)
        MCL_TRY(multiply_piece(call, &recipe->pieces[i], recipe->pieces[i].window, &whole));
    return CL_SUCCESS;
}

cl_int mcl_gemm_run_empty(gemm_call *call, const gemm_product *product) {
    gemm_product empty = *product;
    empty.k = 0;
    empty.alpha = product->form == GEMM_BYTE_QUADS ? product->alpha : 0;
    empty.a = (gemm_operand){.type = product->a.type, .lines = product->a.lines};
    empty.b = (gemm_operand){.type = product->b.type, .lines = product->b.lines};
    return mcl_gemm_multiply(call, &(gemm_config){MCL_GEMM_NAIVE, .rows = 1, .cols = 1}, &empty);
}
