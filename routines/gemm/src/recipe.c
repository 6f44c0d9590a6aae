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

static cl_int ask_table(gemm_answer *answers, mcl_gemm_kernel kernel, gemm_job *job) {
    const gemm_product *p = job->product;
    const size_t kinds = (size_t)p->epilogue.present << 28 | (size_t)kernel << 24 |
                         (size_t)p->form << 20 | (size_t)p->c.type << 16 | traits_of(&p->a) << 8 |
                         traits_of(&p->b);
    gemm_answer asked = {.question = {p->a.lines, p->b.lines, p->k, p->batch, kinds}};
    size_t place = 0;
    for (size_t i = 0; i < MCL_COUNT(asked.question); i++)
        place = (31 * place + asked.question[i]) % GEMM_ANSWERS;
    if (memcmp(answers[place].question, asked.question, sizeof asked.question) != 0) {
        MCL_TRY(mcl_gemm_table_choose(job, kernel));
        asked.config = job->config;
        answers[place] = asked;
    }
    job->config = answers[place].config;
    return CL_SUCCESS;
}

static gemm_tuned *find_tuned(const gemm_wishes *wishes, gemm_job *job) {
    gemm_tuned *tuned = mcl_gemm_tuning_find(&wishes->tuning, job->product, &job->config);
    if (!tuned || (wishes->kernel != MCL_GEMM_AUTO && wishes->kernel != job->config.kernel))
        return NULL;
    mcl_gemm_complete(job);
    return mcl_gemm_is_usable(job) ? tuned : NULL;
}

/* Panels made in advance fix the config, and the other operand may be too large for that. It then
 * goes through in bands of lines. */
static cl_int narrow_band(const gemm_job *job, gemm_window *band) {
    const gemm_product *p = job->product;
    for (size_t *lines = p->a.packed ? &band->cols : &band->rows;; *lines /= 2) {
        const gemm_product part = mcl_gemm_window_of(p, *band);
        const gemm_job trial = {job->target, &part, job->config};
        if (!(p->a.packed || p->b.packed) || *lines <= 1 || !mcl_gemm_obstacle(&trial))
            return mcl_gemm_job_check(&trial);
    }
}

static cl_int choose_body(gemm_job job, const gemm_wishes *wishes, gemm_recipe *recipe) {
    const bool forced = job.config.kernel != MCL_GEMM_AUTO;
    if (forced)
        mcl_gemm_complete(&job);
    else
        recipe->tuned = find_tuned(wishes, &job);
    if (!forced && !recipe->tuned)
        MCL_TRY(ask_table(wishes->answers, wishes->kernel, &job));
    const gemm_kernel *kernel = mcl_gemm_kernel_of(&job.config);
    const gemm_window whole = {.rows = job.product->a.lines, .cols = job.product->b.lines};
    recipe->band = kernel->body ? kernel->body(&job) : whole;
    recipe->pieces[0] = (gemm_piece){recipe->band, job.config};
    return forced ? narrow_band(&job, &recipe->band) : CL_SUCCESS;
}

static cl_int choose_fringe(gemm_job job, gemm_answer *answers, gemm_window window,
                            gemm_piece *piece) {
    if (window.rows == 0 || window.cols == 0)
        return CL_SUCCESS;
    const gemm_product fringe = mcl_gemm_window_of(job.product, window);
    job.product = &fringe;
    MCL_TRY(ask_table(answers, MCL_GEMM_AUTO, &job));
    *piece = (gemm_piece){window, job.config};
    return CL_SUCCESS;
}

cl_int mcl_gemm_sums_config(const mcl_target *target, const gemm_product *product,
                            const gemm_operand *operand, gemm_config *config) {
    gemm_product sums = mcl_gemm_line_sums(product, operand, (gemm_array){.type = MCL_I32});
    sums.k = mcl_size_max(sums.k, 256); /* only `thin` can sum lines, and its rows ask for this k */
    gemm_job job = {.target = target, .product = &sums};
    const cl_int status = mcl_gemm_table_choose(&job, MCL_GEMM_THIN);
    *config = job.config;
    return status;
}

static size_t sum_count(const gemm_product *product, const gemm_operand *operand) {
    return operand->lines * (operand->stride ? product->batch : 1);
}

/* A zero point of one operand calls for the line sums of the other. A packed B brings its own. */
static cl_int choose_sums(const mcl_target *target, const gemm_product *product,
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

cl_int mcl_gemm_recipe_for(const mcl_target *target, const gemm_wishes *wishes,
                           const gemm_product *product, gemm_recipe *recipe) {
    const size_t m = product->a.lines, n = product->b.lines;
    const gemm_job job = {target, product, wishes->forced};
    *recipe = (gemm_recipe){0};
    MCL_TRY(choose_body(job, wishes, recipe));
    const gemm_window body = recipe->pieces[0].window;
    MCL_TRY(choose_fringe(job, wishes->answers, (gemm_window){body.rows, 0, m - body.rows, n},
                          &recipe->pieces[1]));
    MCL_TRY(choose_fringe(job, wishes->answers,
                          (gemm_window){0, body.cols, body.rows, n - body.cols},
                          &recipe->pieces[2]));
    return choose_sums(target, product, recipe);
}
