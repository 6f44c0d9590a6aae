/* A product as a series of steps: pack the operands, multiply, add up the parts. */
#include "steps.h"

static cl_int multiply_side_by_side(sgemm_sequence *sequence, const sgemm_config *config,
                                    const sgemm_product *product, bool last) {
    mcl_sgemm_plan *plan = sequence->plan;
    const sgemm_parts parts = mcl_sgemm_parts_of(config, product);
    if (parts.count == 1)
        return mcl_sgemm_multiply(sequence, config, product, parts, last);

    MCL_TRY(mcl_sgemm_reserve(plan->rt, &plan->scratch[0], false, parts.size, 1));
    const sgemm_product partial = {.a = product->a,
                                   .b = product->b,
                                   .k = product->k,
                                   .alpha = 1,
                                   .c = plan->scratch[0].mem,
                                   .ldc = parts.ld};
    MCL_TRY(mcl_sgemm_multiply(sequence, config, &partial, parts, false));

    return mcl_sgemm_reduce(sequence, config, product, partial.c, parts, last);
}

/* One part of k after another, each packed first if the kernel wants that. */
static cl_int multiply_in_turn(sgemm_sequence *sequence, sgemm_config config,
                               const sgemm_product *product, bool last) {
    mcl_sgemm_plan *plan = sequence->plan;
    const size_t depth = mcl_sgemm_parts_of(&config, product).depth;
    config.splits = 1;
    for (size_t first = 0; first < product->k; first += depth) {
        sgemm_product part = mcl_sgemm_product_part(product, first, depth);
        MCL_TRY(
            mcl_sgemm_pack(sequence, &config, &part, &part.a, plan->rt, &plan->scratch[0], false));
        MCL_TRY(
            mcl_sgemm_pack(sequence, &config, &part, &part.b, plan->rt, &plan->scratch[1], false));
        MCL_TRY(mcl_sgemm_multiply(sequence, &config, &part, mcl_sgemm_parts_of(&config, &part),
                                   last && first + depth >= product->k));
    }
    return CL_SUCCESS;
}

static cl_int multiply_in_bands(sgemm_sequence *sequence, const sgemm_config *config,
                                const sgemm_product *product) {
    const sgemm_product first = mcl_sgemm_first_band(&sequence->plan->target, config, product);
    const size_t m = product->a.lines, n = product->b.lines;
    for (size_t row = 0; row < m; row += first.a.lines) {
        for (size_t col = 0; col < n; col += first.b.lines) {
            const size_t rows = mcl_size_min(first.a.lines, m - row),
                         cols = mcl_size_min(first.b.lines, n - col);
            const sgemm_product band = mcl_sgemm_product_window(product, row, col, rows, cols);
            MCL_TRY(multiply_in_turn(sequence, *config, &band, row + rows == m && col + cols == n));
        }
    }
    return CL_SUCCESS;
}

static cl_int multiply_fringe(sgemm_sequence *sequence, const sgemm_product fringe) {
    sgemm_config config;
    if (fringe.a.lines == 0 || fringe.b.lines == 0)
        return CL_SUCCESS;
    MCL_TRY(mcl_sgemm_table_choose(&sequence->plan->target, MCL_SGEMM_LOCAL, &fringe, &config));
    return multiply_side_by_side(sequence, &config, &fringe, false);
}

/* C = beta * C, with neither A nor B touched: the naive kernel over a depth of 0. */
static cl_int scale(sgemm_sequence *sequence, const sgemm_product *product) {
    const sgemm_config naive = {.kernel = MCL_SGEMM_NAIVE, .rows = 1, .cols = 1};
    sgemm_product scaling = *product;
    scaling.k = 0;
    scaling.alpha = 0;
    scaling.a = (sgemm_operand){.lines = product->a.lines};
    scaling.b = (sgemm_operand){.lines = product->b.lines};
    return mcl_sgemm_multiply(sequence, &naive, &scaling, mcl_sgemm_parts_of(&naive, &scaling),
                              true);
}

cl_int mcl_sgemm_enqueue(mcl_sgemm_plan *plan, const mcl_sgemm_args *args) {
    sgemm_sequence sequence = {.plan = plan, .args = args};
    sgemm_product product;
    sgemm_config config;
    bool tuned = false;
    MCL_TRY(mcl_sgemm_prepare(plan, args, &product, &config, &tuned));
    const bool no_product = args->k == 0 || args->alpha == 0;
    if (args->m == 0 || args->n == 0 || (no_product && args->beta == 1))
        return mcl_sgemm_sequence_skip(&sequence);
    MCL_TRY(mcl_sgemm_check_buffer(args, 'C'));
    if (no_product)
        return scale(&sequence, &product);

    MCL_TRY(mcl_sgemm_check_buffer(args, 'A'));
    if (!args->packed_b)
        MCL_TRY(mcl_sgemm_check_buffer(args, 'B'));
    cl_kernel kernel;
    if (tuned &&
        mcl_sgemm_kernel_for(plan, SGEMM_STEP_MULTIPLY, &config, &product, &kernel) != CL_SUCCESS) {
        mcl_error_set("the tuned kernel does not build: %s", mcl_error_message());
        MCL_TRY(mcl_sgemm_drop_tuning(plan));
        MCL_TRY(mcl_sgemm_prepare(plan, args, &product, &config, NULL));
    }
    if (config.kernel != MCL_SGEMM_LOCAL)
        return multiply_in_bands(&sequence, &config, &product);

    const sgemm_product body = mcl_sgemm_body_of(&plan->target, &config, &product);
    const size_t m = product.a.lines, n = product.b.lines, rows = body.a.lines, cols = body.b.lines;
    MCL_TRY(multiply_fringe(&sequence, mcl_sgemm_product_window(&product, rows, 0, m - rows, n)));
    MCL_TRY(
        multiply_fringe(&sequence, mcl_sgemm_product_window(&product, 0, cols, rows, n - cols)));
    return multiply_side_by_side(&sequence, &config, &body, true);
}
