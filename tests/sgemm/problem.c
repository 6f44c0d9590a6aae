#include "problem.h"

#include <float.h>
#include <math.h>

#define C_PADDING 12345.0F

static size_t place(const mcl_sgemm_args *args, const mcl_sgemm_matrix *matrix, bool transposed,
                    size_t row, size_t col) {
    const size_t stored_row = transposed ? col : row, stored_col = transposed ? row : col;
    return matrix->offset + (args->column_major ? stored_row + stored_col * matrix->ld
                                                : stored_row * matrix->ld + stored_col);
}

/* The buffer ends with the last element, so that Oclgrind sees any access beyond it. */
static float *make_matrix(problem *p, mcl_sgemm_matrix *matrix, bool transposed, size_t rows,
                          size_t cols, size_t alignment, uint64_t *seed) {
    const bool is_c = matrix == &p->args.c;
    matrix->offset = alignment * test_random_between(seed, 0, 3);
    matrix->ld = mcl_size_max(p->args.column_major != transposed ? rows : cols, 1) +
                 alignment * test_random_between(seed, 0, 2);
    if (alignment == 1)
        matrix->offset |= 1;
    const size_t count =
        rows && cols ? place(&p->args, matrix, transposed, rows - 1, cols - 1) + 1 : 1;
    float *values = mcl_scope_alloc(p->rt->scope, count, sizeof *values);
    assert_that(values, "out of memory");
    for (size_t i = 0; i < count; i++)
        values[i] = is_c ? C_PADDING : NAN;
    const bool unread = is_c ? p->args.beta == 0 : p->args.alpha == 0;
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++)
            values[place(&p->args, matrix, transposed, row, col)] =
                unread ? NAN : (float)test_random_between(seed, 0, 20000) / 10000 - 1;
    assert_ok(mcl_buffer_create(p->rt,
                                &(mcl_buffer_desc){.size = count * sizeof *values, .data = values},
                                &matrix->buffer));
    p->c_count = count;
    return values;
}

problem problem_create(mcl_runtime *rt, mcl_sgemm_args shape, size_t alignment, uint64_t *seed) {
    problem p = {.args = shape};
    assert_ok(mcl_runtime_nest(rt, &p.rt));
    p.a = make_matrix(&p, &p.args.a, shape.trans_a, shape.m, shape.k, alignment, seed);
    p.b = make_matrix(&p, &p.args.b, shape.trans_b, shape.k, shape.n, alignment, seed);
    p.c = make_matrix(&p, &p.args.c, false, shape.m, shape.n, alignment, seed);
    return p;
}

static void check_element(const problem *p, size_t row, size_t col, float got) {
    const mcl_sgemm_args *args = &p->args;
    double expected =
        args->beta == 0 ? 0 : (double)args->beta * p->c[place(args, &args->c, false, row, col)];
    double size = fabs(expected);
    for (size_t k = 0; k < args->k && args->alpha != 0; k++) {
        const double term = (double)args->alpha *
                            p->a[place(args, &args->a, args->trans_a, row, k)] *
                            p->b[place(args, &args->b, args->trans_b, k, col)];
        expected += term;
        size += fabs(term);
    }
    assert_that(fabs(got - expected) <= (sqrt((double)args->k) + 4) * FLT_EPSILON * size,
                "%zux%zux%zu, column-major %d, transposes %d %d: C[%zu][%zu] is %g, not %g",
                args->m, args->n, args->k, args->column_major, args->trans_a, args->trans_b, row,
                col, got, expected);
}

void problem_check(problem *p) {
    mcl_mapping mapping;
    assert_ok(mcl_map(p->rt, p->args.c.buffer, CL_MAP_READ | CL_MAP_WRITE, &mapping));
    float *c = mapping.data;
    for (size_t row = 0; row < p->args.m; row++) {
        for (size_t col = 0; col < p->args.n; col++) {
            float *element = &c[place(&p->args, &p->args.c, false, row, col)];
            check_element(p, row, col, *element);
            *element = C_PADDING;
        }
    }
    for (size_t i = 0; i < p->c_count; i++)
        assert_that(c[i] == C_PADDING, "the padding of C at %zu became %g", i, c[i]);
    assert_ok(mcl_unmap(p->rt, &mapping));
    assert_ok(clFinish(p->rt->queue));
    mcl_runtime_destroy(p->rt);
}

void problem_solve(mcl_sgemm_plan *plan, mcl_sgemm_args shape, size_t alignment, uint64_t *seed) {
    problem p = problem_create(plan->rt, shape, alignment, seed);
    assert_ok(mcl_sgemm_enqueue(plan, &p.args));
    problem_check(&p);
}

mcl_sgemm_plan *problem_plan(mcl_runtime *rt, mcl_sgemm_kernel kernel) {
    mcl_sgemm_plan *plan;
    assert_ok(
        mcl_sgemm_plan_create(rt, &(mcl_sgemm_desc){.kernel = kernel, .no_tuning = true}, &plan));
    return plan;
}
