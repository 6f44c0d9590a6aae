#include "problem.h"

#include <float.h>
#include <malicl/half.h>
#include <math.h>

enum {
    PADDING_BYTE = 0x5A
};

static double get(contents from, mcl_type type, size_t i) {
    const void *data = from.bytes;
    switch (type) {
    case MCL_F32:
        return ((const float *)data)[i];
    case MCL_F16:
        return mcl_half_to_float(((const cl_half *)data)[i]);
    case MCL_I8:
        return ((const int8_t *)data)[i];
    case MCL_U8:
        return ((const uint8_t *)data)[i];
    default:
        return ((const int32_t *)data)[i];
    }
}

static void set(contents to, mcl_type type, size_t i, double value) {
    void *data = to.bytes;
    if (type == MCL_F32)
        ((float *)data)[i] = (float)value;
    else if (type == MCL_F16)
        ((cl_half *)data)[i] = cl_half_from_double(value, CL_HALF_RTE);
    else if (type == MCL_I32)
        ((int32_t *)data)[i] = (int32_t)value;
    else
        to.bytes[i] = (uint8_t)(int)value;
}

/* For half sums the values are quarters, whose sums are exact, so one lost term still shows. */
static double random_value(const problem *p, mcl_type type, uint64_t *seed) {
    if (type == MCL_I8 || type == MCL_U8)
        return (double)test_random_between(seed, 0, 255) - (type == MCL_I8 ? 128 : 0);
    const size_t steps = p->args.half_sums && !(p->extras & FINE) ? 4 : 10000;
    const double value = (double)test_random_between(seed, 0, 2 * steps) - (double)steps;
    return type == MCL_I32 ? value : value / (double)steps;
}

/* A matrix as the definition sees it. */
typedef struct view {
    const mcl_gemm_matrix *matrix;
    contents values;
    size_t rows, cols;
    bool by_columns;
} view;

static view view_of(const problem *p, char name) {
    const mcl_gemm_args *x = &p->args;
    if (name == 'A')
        return (view){&x->a, p->a, x->m, x->k, x->column_major != x->trans_a};
    if (name == 'B')
        return (view){&x->b, p->b, x->k, x->n, x->column_major != x->trans_b};
    return (view){&x->c, p->c, x->m, x->n, x->column_major};
}

static size_t place(view v, size_t batch, size_t row, size_t col) {
    const size_t ld = v.matrix->ld ? v.matrix->ld : v.by_columns ? v.rows : v.cols;
    const size_t stride = v.matrix->stride ? v.matrix->stride : v.rows * v.cols;
    return v.matrix->offset + (v.matrix->shared ? 0 : batch * stride) +
           (v.by_columns ? row + col * ld : row * ld + col);
}

static size_t batches(const problem *p) {
    return mcl_size_max(p->args.batch, 1);
}

static size_t random_gap(const problem *p, uint64_t *seed) {
    return p->extras & DENSE ? 0 : test_random_between(seed, 0, 2) * (p->extras & ALIGNED ? 16 : 1);
}

static size_t random_offset(const problem *p, uint64_t *seed) {
    return p->extras & (DENSE | ALIGNED) ? random_gap(p, seed) : 2 * random_gap(p, seed) + 1;
}

static contents allocate(const problem *p, mcl_type type, size_t count, int byte) {
    const contents made = {mcl_scope_alloc(p->rt->scope, count, mcl_type_size(type)), count};
    assert_that(made.bytes, "out of memory");
    memset(made.bytes, byte, count * mcl_type_size(type));
    return made;
}

static cl_mem upload(const problem *p, mcl_type type, contents values) {
    const mcl_buffer_desc desc = {.size = values.count * mcl_type_size(type), .data = values.bytes};
    cl_mem buffer;
    assert_ok(mcl_buffer_create(p->rt, &desc, &buffer));
    return buffer;
}

/* The buffer ends with the last element, so that Oclgrind sees any access beyond it. */
static contents make_matrix(problem *p, char name, mcl_gemm_matrix *matrix, uint64_t *seed) {
    const view v = view_of(p, name);
    const size_t unit = p->extras & ALIGNED ? 16 : 1;
    matrix->offset = random_offset(p, seed);
    if (!(p->extras & DENSE)) {
        matrix->ld = mcl_size_round_up(mcl_size_max(v.by_columns ? v.rows : v.cols, 1), unit) +
                     random_gap(p, seed);
        const size_t stride = matrix->ld * (v.by_columns ? v.cols : v.rows) + random_gap(p, seed);
        matrix->stride = matrix->shared ? 0 : stride;
    }
    const size_t count =
        v.rows && v.cols ? place(v, batches(p) - 1, v.rows - 1, v.cols - 1) + 1 : 1;
    const contents made = allocate(p, matrix->type, count, name == 'C' ? PADDING_BYTE : 0xFF);
    const bool unread =
        !problem_is_integer(matrix->type) && (name == 'C' ? p->args.beta == 0 : p->args.alpha == 0);
    for (size_t batch = 0; batch < batches(p); batch++)
        for (size_t i = 0; i < v.rows * v.cols; i++)
            set(made, matrix->type, place(v, batch, i / v.cols, i % v.cols),
                unread ? NAN : random_value(p, matrix->type, seed));
    matrix->buffer = upload(p, matrix->type, made);
    return made;
}

/* With a `scale`, the values lie between a half and one and a half times it. */
static contents make_vector(problem *p, mcl_gemm_vector *vector, mcl_type type, double scale,
                            uint64_t *seed) {
    *vector = (mcl_gemm_vector){.type = type, .offset = random_offset(p, seed)};
    const contents made = allocate(p, type, mcl_size_max(vector->offset + p->args.n, 1), 0xFF);
    for (size_t i = vector->offset; i < made.count; i++) {
        const double value = random_value(p, type, seed);
        set(made, type, i, scale != 0 ? scale * (1 + value / 2) : value);
    }
    vector->buffer = upload(p, type, made);
    return made;
}

/* A zero point near the middle of the range, and never the one that costs nothing. */
static int32_t random_zero(mcl_type type, uint64_t *seed) {
    return (int32_t)test_random_between(seed, 1, 20) + (type == MCL_U8 ? 100 : -21);
}

static void quantize(problem *p, uint64_t *seed) {
    mcl_gemm_args *x = &p->args;
    mcl_gemm_quantization *q = &x->quantization;
    const bool scaled = x->c.type != MCL_I32;
    const bool narrow = scaled && problem_is_integer(x->c.type);
    if (scaled && q->a_scale == 0) {
        q->a_scale = 0.02F;
        q->b_scale = 0.015F / sqrtf((float)x->k + 1);
        q->c_scale = narrow ? 0.04F : 0;
    }
    if (p->extras & WITH_ZEROS) {
        q->a_zero = random_zero(x->a.type, seed);
        q->b_zero = random_zero(x->b.type, seed);
        q->c_zero = narrow ? random_zero(x->c.type, seed) : 0;
    }
    if (p->extras & WITH_COLUMNS)
        p->b_zeros = make_vector(p, &q->b_zeros, x->b.type, 0, seed);
    if ((p->extras & WITH_COLUMNS) && scaled)
        p->b_scales = make_vector(p, &q->b_scales, MCL_F32, q->b_scale, seed);
    if (p->extras & WITH_COLUMNS)
        q->b_scale = 0, q->b_zero = 0;
}

problem problem_create(mcl_runtime *rt, mcl_gemm_args shape, unsigned extras, uint64_t *seed) {
    problem p = {.args = shape, .extras = extras};
    const bool integers = problem_is_integer(shape.a.type);
    assert_ok(mcl_runtime_nest(rt, &p.rt));
    p.a = make_matrix(&p, 'A', &p.args.a, seed);
    p.b = make_matrix(&p, 'B', &p.args.b, seed);
    p.c = make_matrix(&p, 'C', &p.args.c, seed);
    if (extras & (WITH_BIAS | WITH_HALF_BIAS)) {
        const mcl_type floats = extras & WITH_HALF_BIAS ? MCL_F16 : MCL_F32;
        p.bias = make_vector(&p, &p.args.bias, integers ? MCL_I32 : floats, 0, seed);
    }
    if (integers)
        quantize(&p, seed);
    if (shape.activation == MCL_CLAMP) {
        p.args.clamp_min = shape.c.type == MCL_I32 ? -9000 : -0.75F;
        p.args.clamp_max = shape.c.type == MCL_I32 ? 20000 : 1.5F;
    }
    return p;
}

void problem_enqueue(problem *p, mcl_gemm_plan *plan) {
    mcl_gemm_args args = p->args;
    mcl_gemm_packed *packed = NULL;
    if (p->extras & WITH_PACKED_B) {
        assert_ok(mcl_gemm_packed_create(plan, &args, &packed));
        args.packed_b = packed;
        args.b = (mcl_gemm_matrix){0};
    }
    assert_ok(mcl_gemm_enqueue(plan, &args));
    mcl_gemm_packed_destroy(packed);
}

static size_t programs_built(const mcl_runtime *rt) {
    const mcl_runtime_totals totals = mcl_runtime_get_totals(rt);
    return totals.programs_compiled + totals.programs_from_cache;
}

void problem_enqueue_prepared(problem *p, mcl_gemm_plan *plan) {
    mcl_gemm_args early = p->args;
    early.a.buffer = early.b.buffer = early.c.buffer = NULL;
    assert_ok(mcl_gemm_prepare(plan, &early));
    const size_t built = programs_built(p->rt);
    assert_ok(mcl_gemm_enqueue(plan, &p->args));
    assert_int_equal(programs_built(p->rt), built);
}

static double element(view v, size_t batch, size_t row, size_t col) {
    return get(v.values, v.matrix->type, place(v, batch, row, col));
}

double problem_element(const problem *p, char matrix, size_t batch, size_t row, size_t col) {
    return element(view_of(p, matrix), batch, row, col);
}

contents problem_read(const problem *p) {
    const mcl_gemm_matrix *c = &p->args.c;
    const contents copy = allocate(p, c->type, p->c.count, 0);
    assert_ok(clFinish(p->rt->queue));
    assert_ok(clEnqueueReadBuffer(p->rt->queue, c->buffer, CL_TRUE, 0,
                                  copy.count * mcl_type_size(c->type), copy.bytes, 0, NULL, NULL));
    return copy;
}

double problem_result(const problem *p, contents c, size_t batch, size_t row, size_t col) {
    return get(c, p->args.c.type, place(view_of(p, 'C'), batch, row, col));
}

static double of_column(contents values, mcl_gemm_vector vector, size_t col, double otherwise) {
    return values.bytes ? get(values, vector.type, vector.offset + col) : otherwise;
}

static double or_one(double scale) {
    return scale != 0 ? scale : 1;
}

static double activate(const mcl_gemm_args *args, double x) {
    switch (args->activation) {
    case MCL_RELU:
        return fmax(x, 0);
    case MCL_CLAMP:
        return fmin(fmax(x, args->clamp_min), args->clamp_max);
    case MCL_GELU:
        return x * (1 + erf(x / sqrt(2))) / 2;
    case MCL_SILU:
        return x / (1 + exp(-x));
    default:
        return x;
    }
}

/* A number, and how far float32 arithmetic may stray from it. */
typedef struct estimate {
    double value, error;
} estimate;

static estimate before_activation(const problem *p, size_t batch, size_t row, size_t col) {
    const mcl_gemm_args *x = &p->args;
    const mcl_gemm_quantization *q = &x->quantization;
    const view a = view_of(p, 'A'), b = view_of(p, 'B');
    const bool integers = problem_is_integer(x->a.type);
    const double b_zero = of_column(p->b_zeros, q->b_zeros, col, q->b_zero);
    double sum = of_column(p->bias, x->bias, col, 0), size = fabs(sum);
    for (size_t k = 0; k < x->k && (integers || x->alpha != 0); k++) {
        const double term = (integers ? 1.0 : x->alpha) * (element(a, batch, row, k) - q->a_zero) *
                            (element(b, batch, k, col) - b_zero);
        sum += term;
        size += fabs(term);
    }
    if (x->c.type == MCL_I32)
        return (estimate){sum, 0};
    if (integers) {
        sum *= or_one(q->a_scale) * of_column(p->b_scales, q->b_scales, col, or_one(q->b_scale));
        return (estimate){sum, 4 * FLT_EPSILON * fabs(sum)};
    }
    const double old = x->beta == 0 ? 0 : x->beta * problem_element(p, 'C', batch, row, col);
    return (estimate){sum + old, (sqrt((double)x->k) + 4) * FLT_EPSILON * (size + fabs(old))};
}

/* What an element of C holds for a real number. It never falls as the number rises. */
static double stored(const mcl_gemm_args *x, double y) {
    const double steps = nearbyint(y / or_one(x->quantization.c_scale)) + x->quantization.c_zero;
    if (x->c.type == MCL_F16)
        return mcl_half_to_float(cl_half_from_double(y, CL_HALF_RTE));
    if (x->c.type == MCL_I8)
        return fmin(fmax(steps, INT8_MIN), INT8_MAX);
    if (x->c.type == MCL_I32)
        return fmin(fmax(y, INT32_MIN), INT32_MAX);
    return x->c.type == MCL_U8 ? fmin(fmax(steps, 0), UINT8_MAX) : y;
}

static const char *element_fault(const problem *p, double got, size_t batch, size_t row,
                                 size_t col) {
    static char text[512];
    const mcl_gemm_args *x = &p->args;
    const estimate sum = before_activation(p, batch, row, col);
    const bool smooth = x->activation == MCL_GELU || x->activation == MCL_SILU;
    const double y = activate(x, sum.value);
    const double error = smooth ? 1.2 * sum.error + 1e-6 * fabs(sum.value) : sum.error;
    if (got >= stored(x, y - error) && got <= stored(x, y + error))
        return NULL;
    snprintf(text, sizeof text,
             "%zu of %zux%zux%zu, %s %s %s, half sums %d, column-major %d, transposes %d %d, "
             "shared %d %d, alpha %g, beta %g, activation %d, extras 0x%x: "
             "C[%zu][%zu][%zu] is %.9g, not %.9g",
             batches(p), x->m, x->n, x->k, mcl_type_name(x->a.type), mcl_type_name(x->b.type),
             mcl_type_name(x->c.type), x->half_sums, x->column_major, x->trans_a, x->trans_b,
             x->a.shared, x->b.shared, x->alpha, x->beta, x->activation, p->extras, batch, row, col,
             got, stored(x, y));
    return text;
}

const char *problem_fault(const problem *p) {
    const view v = view_of(p, 'C');
    const size_t size = mcl_type_size(p->args.c.type);
    const contents c = problem_read(p);
    for (size_t batch = 0; batch < batches(p); batch++) {
        for (size_t i = 0; i < v.rows * v.cols; i++) {
            const size_t row = i / v.cols, col = i % v.cols;
            const char *fault =
                element_fault(p, problem_result(p, c, batch, row, col), batch, row, col);
            if (fault)
                return fault;
            memset(c.bytes + place(v, batch, row, col) * size, PADDING_BYTE, size);
        }
    }
    for (size_t i = 0; i < c.count * size; i++)
        if (c.bytes[i] != PADDING_BYTE)
            return "the padding of C has changed";
    return NULL;
}

void problem_check(problem *p) {
    const char *fault = problem_fault(p);
    assert_that(!fault, "%s", fault);
    mcl_runtime_destroy(p->rt);
}

void problem_solve(mcl_runtime *rt, mcl_gemm_plan *plan, mcl_gemm_args shape, unsigned extras,
                   uint64_t *seed) {
    problem p = problem_create(rt, shape, extras, seed);
    mcl_gemm_choice choice;
    assert_ok(mcl_gemm_choose(plan, &p.args, &choice));
    problem_enqueue(&p, plan);
    const char *fault = problem_fault(&p);
    assert_that(!fault, "%s, with %s: %s", choice.parameters, choice.arithmetic, fault);
    mcl_runtime_destroy(p.rt);
}

mcl_gemm_plan *problem_plan(mcl_runtime *rt, const char *parameters) {
    mcl_gemm_desc desc = {.no_tuning = true, .parameters = parameters};
    mcl_gemm_plan *plan;
    for (mcl_gemm_kernel kernel = 0; parameters && mcl_gemm_kernel_name(kernel); kernel++)
        if (strcmp(parameters, mcl_gemm_kernel_name(kernel)) == 0)
            desc = (mcl_gemm_desc){.no_tuning = true, .kernel = kernel};
    assert_ok(mcl_gemm_plan_create(rt, &desc, &plan));
    return plan;
}

static void destroy_runtime(void *rt) {
    mcl_runtime_destroy(rt);
}

mcl_runtime *problem_runtime_as(mcl_runtime *rt, const char *name) {
    const bool discrete = strcmp(name, "discrete") == 0,
               mali = !discrete && strcmp(name, "cpu") != 0;
    const mcl_runtime_desc desc = {.queue = rt->queue, .choose_as = mali ? name : NULL};
    mcl_runtime *made;
    assert_ok(mcl_runtime_create(&desc, &made));
    assert_ok(mcl_scope_own(rt->scope, made, destroy_runtime));
    if (!mali) {
        made->device.mali = made->device.choose_as = (mcl_mali_info){0};
        made->device.type = discrete ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
        made->device.dedicated_local_memory = discrete;
        made->device.compute_units = 2;
    }
    return made;
}

mcl_gemm_args problem_typed(mcl_type a, mcl_type b, mcl_type c) {
    return (mcl_gemm_args){.alpha = 1, .a.type = a, .b.type = b, .c.type = c};
}

static const struct {
    mcl_type a, b, c;
    bool half_sums;
} types[] = {
    {MCL_F32, MCL_F32, MCL_F32, false}, {MCL_U8, MCL_I8, MCL_I8, false},
    {MCL_F16, MCL_F16, MCL_F16, true},  {MCL_I8, MCL_I8, MCL_I32, false},
    {MCL_F16, MCL_F16, MCL_F32, false}, {MCL_I8, MCL_U8, MCL_U8, false},
    {MCL_F32, MCL_F32, MCL_F32, false}, {MCL_F16, MCL_F16, MCL_F32, true},
    {MCL_U8, MCL_U8, MCL_F16, false},   {MCL_F16, MCL_F16, MCL_F16, false},
    {MCL_U8, MCL_U8, MCL_I32, false},   {MCL_F32, MCL_F32, MCL_F32, false},
    {MCL_I8, MCL_I8, MCL_F32, false},
};

static bool one_in(size_t count, uint64_t *seed) {
    return test_random_between(seed, 1, count) == 1;
}

draw problem_draw(size_t turn, uint64_t *seed) {
    turn %= MCL_COUNT(types);
    draw d = {problem_typed(types[turn].a, types[turn].b, types[turn].c), 0};
    mcl_gemm_args *x = &d.shape;
    x->half_sums = types[turn].half_sums;
    x->column_major = one_in(3, seed);
    x->trans_a = one_in(2, seed);
    x->trans_b = one_in(2, seed);
    x->batch = one_in(2, seed) ? test_random_between(seed, 2, 3) : 0;
    x->a.shared = one_in(5, seed);
    x->b.shared = one_in(3, seed);
    if (one_in(2, seed))
        x->activation = (mcl_activation)test_random_between(
            seed, MCL_RELU, x->c.type == MCL_I32 ? MCL_CLAMP : MCL_SILU);
    if (one_in(2, seed))
        d.extras |= x->a.type == MCL_F16 && one_in(2, seed) ? WITH_HALF_BIAS : WITH_BIAS;
    d.extras |= one_in(3, seed) ? WITH_ZEROS : 0;
    d.extras |= one_in(3, seed) ? WITH_COLUMNS : 0;
    d.extras |= one_in(3, seed) ? ALIGNED : one_in(3, seed) ? DENSE : 0;
    d.extras |= (x->b.shared || !x->batch) && one_in(3, seed) ? WITH_PACKED_B : 0;
    return d;
}

void problem_resize(draw *d, const size_t sizes[3]) {
    size_t rounded[3];
    for (size_t i = 0; i < 3;
         i++) /* one or two lines stay so few, or they would get another kernel */
        rounded[i] = mcl_size_round_up(sizes[i], !(d->extras & ALIGNED) || sizes[i] < 3 ? 1
                                                 : i == 2                               ? 16
                                                                                        : 4);
    d->shape.m = rounded[d->shape.column_major];
    d->shape.n = rounded[!d->shape.column_major];
    d->shape.k = rounded[2];
}
