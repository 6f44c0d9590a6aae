#include "recipe.h"

#include <string.h>

/* All that the table asks of an operand, but for its size. */
static size_t traits_of(const gemm_operand *operand) {
    const bool traits[] = {operand->along_k, operand->ld == 1, operand->ld == operand->lines,
                           operand->stride == 0, operand->packed};
    size_t bits = 0;
    for (size_t i = 0; i < MCL_COUNT(traits); i++)
        bits = 2 * bits + traits[i];
    return bits;
}

static cl_int ask_table(const gemm_target *target, gemm_answer *answers, mcl_gemm_kernel kernel,
                        const gemm_product *p, gemm_config *config) {
    const size_t kinds = (size_t)p->epilogue.present << 28 | (size_t)kernel << 24 |
                         (size_t)p->form << 20 | (size_t)p->c.type << 16 | traits_of(&p->a) << 8 |
                         traits_of(&p->b);
    gemm_answer asked = {.question = {p->a.lines, p->b.lines, p->k, p->batch, kinds}};
    size_t place = 0;
    for (size_t i = 0; i < MCL_COUNT(asked.question); i++)
        place = (31 * place + asked.question[i]) % GEMM_ANSWERS;
    if (memcmp(answers[place].question, asked.question, sizeof asked.question) != 0) {
        MCL_TRY(mcl_gemm_table_choose(target, kernel, p, &asked.config));
        answers[place] = asked;
    }
    *config = answers[place].config;
    return CL_SUCCESS;
}

static bool find_tuned(const gemm_target *target, const gemm_wishes *wishes,
                       const gemm_product *product, gemm_config *config) {
    if (!mcl_gemm_tuning_find(&wishes->tuning, product, config) ||
        (wishes->kernel != MCL_GEMM_AUTO && wishes->kernel != config->kernel))
        return false;
    mcl_gemm_balance(target, product, config);
    return mcl_gemm_is_thrifty(config, product) && !mcl_gemm_obstacle(target, config, product);
}

static cl_int choose_body(const gemm_target *target, const gemm_wishes *wishes,
                          const gemm_product *product, gemm_recipe *recipe) {
    gemm_config *config = &recipe->pieces[0].config;
    if (wishes->forced.kernel == MCL_GEMM_AUTO) {
        recipe->tuned = find_tuned(target, wishes, product, config);
        return recipe->tuned ? CL_SUCCESS
                             : ask_table(target, wishes->answers, wishes->kernel, product, config);
    }
    *config = wishes->forced;
    mcl_gemm_balance(target, product, config);
    const gemm_product band =
        mcl_gemm_window_of(product, mcl_gemm_first_band(target, config, product));
    return mcl_gemm_config_check(target, config, &band);
}

static cl_int choose_fringe(const gemm_target *target, gemm_answer *answers,
                            const gemm_product *product, gemm_window window, gemm_piece *piece) {
    if (window.rows == 0 || window.cols == 0)
        return CL_SUCCESS;
    const gemm_product fringe = mcl_gemm_window_of(product, window);
    piece->window = window;
    return ask_table(target, answers, MCL_GEMM_AUTO, &fringe, &piece->config);
}

cl_int mcl_gemm_sums_config(const gemm_target *target, const gemm_product *product,
                            const gemm_operand *operand, gemm_config *config) {
    const gemm_product sums =
        mcl_gemm_line_sums(product, operand, (gemm_array){.type = MCL_GEMM_I32});
    return mcl_gemm_table_choose(target, MCL_GEMM_THIN, &sums, config);
}

static size_t sum_count(const gemm_product *product, const gemm_operand *operand) {
    return operand->lines * (operand->stride ? product->batch : 1);
}

/* A zero point of one operand calls for the line sums of the other. A packed B brings its own. */
static cl_int choose_sums(const gemm_target *target, const gemm_product *product,
                          gemm_recipe *recipe) {
    const gemm_epilogue *e = &product->epilogue;
    const gemm_operand *a = e->by_row ? &product->b : &product->a;
    const gemm_operand *b = e->by_row ? &product->a : &product->b;
    size_t count = 0;
    if (e->b_zero || e->zeros.buffer) {
        MCL_TRY(mcl_gemm_sums_config(target, product, a, &recipe->a_sums));
        count = recipe->b_sums_offset = sum_count(product, a);
    }
    if (e->a_zero && !e->b_sums.buffer) {
        MCL_TRY(mcl_gemm_sums_config(target, product, b, &recipe->b_sums));
        count += sum_count(product, b);
    }
    recipe->sums_size = mcl_size_mul(count, sizeof(cl_int));
    return CL_SUCCESS;
}

cl_int mcl_gemm_recipe_for(const gemm_target *target, const gemm_wishes *wishes,
                           const gemm_product *product, gemm_recipe *recipe) {
    const size_t m = product->a.lines, n = product->b.lines;
    *recipe = (gemm_recipe){0};
    MCL_TRY(choose_body(target, wishes, product, recipe));
    const gemm_config *config = &recipe->pieces[0].config;
    const gemm_window body = recipe->pieces[0].window = mcl_gemm_body_of(target, config, product);
    recipe->band = gemm_packs(config) ? mcl_gemm_first_band(target, config, product) : body;
    MCL_TRY(choose_fringe(target, wishes->answers, product,
                          (gemm_window){body.rows, 0, m - body.rows, n}, &recipe->pieces[1]));
    MCL_TRY(choose_fringe(target, wishes->answers, product,
                          (gemm_window){0, body.cols, body.rows, n - body.cols},
                          &recipe->pieces[2]));
    return choose_sums(target, product, recipe);
}
