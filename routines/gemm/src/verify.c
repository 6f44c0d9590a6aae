#include "product.h"

#include <float.h>
#include <malicl/gemm_verify.h>
#include <malicl/half.h>
#include <math.h>

/* Multiply-adds of reference work: a fraction of a second on a board's CPU. */
#define BUDGET 4e7
#define FLOAT_ROUNDING (FLT_EPSILON / 2)
#define HALF_ROUNDING (CL_HALF_EPSILON / 2)
#define STEEPEST 1.13 /* of the activations' slopes, which is GELU's */

enum {
    MIN_LINES = 3,
    MAX_ALONG_LINE = 16384,
    MAX_PARTS = 256,
    CHUNK = 64
};

typedef struct expectation {
    size_t batch, row, col;
    double value;
    double size; /* the sum of the terms' magnitudes */
    double peak; /* the largest magnitude that the running sum reaches */
    double bound;
} expectation;

struct mcl_gemm_reference {
    mcl_runtime *rt;
    gemm_product product;
    size_t m, batch; /* the caller's, for messages */
    expectation *elements;
    size_t count;
};

/* What the call reads, mapped. */
typedef struct inputs {
    mcl_mapping a, b, c, bias, scales, zeros;
} inputs;

static double number(const mcl_mapping *mapping, mcl_type type, size_t i) {
    if (!mapping->data)
        return NAN; /* no result can then pass */
    switch (type) {
    case MCL_F32:
        return ((const float *)mapping->data)[i];
    case MCL_F16:
        return mcl_half_to_float(((const cl_half *)mapping->data)[i]);
    case MCL_I8:
        return ((const cl_char *)mapping->data)[i];
    case MCL_U8:
        return ((const cl_uchar *)mapping->data)[i];
    default:
        return ((const cl_int *)mapping->data)[i];
    }
}

/* The i-th of `count` lines spread from the first to the last. The nudge keeps them from all
 * falling on the same place in a tile. */
static size_t pick(size_t i, size_t count, size_t lines) {
    if (count >= lines || i == 0)
        return i;
    if (i == count - 1)
        return lines - 1;
    const size_t gap = (lines - 1) / (count - 1);
    return i * gap + i * 37 % gap;
}

static size_t lines_to_check(size_t lines, size_t length, size_t k) {
    const double affordable = BUDGET / 2 / ((double)length * (double)(k + 256));
    return affordable >= (double)lines
               ? lines
               : mcl_size_min(mcl_size_max((size_t)affordable, MIN_LINES), lines);
}

/* The matrices of a batch count as one tall matrix. */
static cl_int choose_elements(mcl_gemm_reference *reference) {
    const gemm_product *p = &reference->product;
    const size_t m = p->a.lines * p->batch, n = p->b.lines;
    const size_t most = mcl_size_max(mcl_size_min(MAX_ALONG_LINE, (size_t)BUDGET / (p->k + 1)), 64);
    const size_t across = mcl_size_min(n, most), down = mcl_size_min(m, most);
    const size_t rows = lines_to_check(m, across, p->k);
    const size_t cols = rows == m ? 0 : lines_to_check(n, down, p->k);
    reference->count = rows * across + cols * down;
    reference->elements =
        mcl_scope_alloc(reference->rt->scope, reference->count, sizeof(expectation));
    if (!reference->elements)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < reference->count; i++) {
        const bool in_row = i < rows * across;
        const size_t j = i - (in_row ? 0 : rows * across);
        const size_t row = in_row ? pick(j / across, rows, m) : pick(j % down, down, m);
        reference->elements[i] =
            (expectation){.batch = row / p->a.lines,
                          .row = row % p->a.lines,
                          .col = in_row ? pick(j % across, across, n) : pick(j / down, cols, n)};
    }
    return CL_SUCCESS;
}

static double element(const gemm_operand *x, const mcl_mapping *data, size_t batch, size_t line,
                      size_t k) {
    return number(data, x->type,
                  x->offset + batch * x->stride +
                      (x->along_k ? line * x->ld + k : k * x->ld + line));
}

static double element_of_c(const gemm_array *c, const mcl_mapping *data, const expectation *e) {
    return number(data, c->type, c->offset + e->batch * c->stride + e->row * c->ld + e->col);
}

/* The vector's value for the caller's column of `e`, or `otherwise` if there is no such vector. */
static double of_column(const gemm_product *p, const gemm_array *vector, const mcl_mapping *data,
                        const expectation *e, double otherwise) {
    const size_t column = p->epilogue.by_row ? e->row : e->col;
    return vector->buffer ? number(data, vector->type, vector->offset + column) : otherwise;
}

/* A few values of k at a time for all the elements, which is kind to the cache in any layout. */
static void add_products(mcl_gemm_reference *reference, const mcl_gemm_args *args,
                         const inputs *in) {
    const gemm_product *p = &reference->product;
    const bool bytes = p->form == GEMM_BYTE_QUADS, swapped = p->epilogue.by_row;
    for (size_t first = 0; first < p->k; first += CHUNK) {
        for (expectation *e = reference->elements; e < reference->elements + reference->count;
             e++) {
            const double a_zero = bytes ? args->quantization.a_zero : 0;
            const double b_zero =
                bytes ? of_column(p, &p->epilogue.zeros, &in->zeros, e, args->quantization.b_zero)
                      : 0;
            double value = e->value, size = e->size, peak = e->peak;
            for (size_t k = first; k < mcl_size_min(first + CHUNK, p->k); k++) {
                const double term =
                    (element(&p->a, &in->a, e->batch, e->row, k) - (swapped ? b_zero : a_zero)) *
                    (element(&p->b, &in->b, e->batch, e->col, k) - (swapped ? a_zero : b_zero));
                value += term;
                size += fabs(term);
                peak = fabs(value) > peak ? fabs(value) : peak;
            }
            e->value = value;
            e->size = size;
            e->peak = peak;
        }
    }
}

/* How far a floating-point sum may be off. The sum of a run of terms is at most twice the peak.
 * Kernels that take terms in turns can go beyond that, which the square root allows for. */
static double sum_error(const gemm_product *p, const expectation *e) {
    const double k = (double)p->k, largest = fmin(2 * e->peak, e->size);
    const double flushed = (k + 4) * FLT_MIN; /* many GPUs flush denormals to zero */
    if (p->form != GEMM_HALF_PAIRS)
        return 2 * e->peak > FLT_MAX
                   ? INFINITY
                   : ((k + 4) * largest + (2 + sqrt(k) / 4) * e->size) * FLOAT_ROUNDING + flushed;
    /* Roundings mostly cancel, except as far as the terms have the same sign. */
    const double roundings = 2 * sqrt(k) + (e->size > 0 ? k * fabs(e->value) / e->size : 0);
    return e->size > CL_HALF_MAX
               ? INFINITY
               : (roundings * largest + e->size) * HALF_ROUNDING + fmin(k * CL_HALF_MIN, e->size);
}

static void blend(const gemm_product *p, const inputs *in, expectation *e) {
    const double alpha = p->k ? p->alpha : 0;
    const double old = p->beta == 0 ? 0 : (double)p->beta * element_of_c(&p->c, &in->c, e);
    const double bias = of_column(p, &p->epilogue.bias, &in->bias, e, 0);
    /* The old value is rounded again with each part of k that is added to it. */
    const double roundings = (double)(4 + mcl_size_min(p->k / 4, MAX_PARTS)) * fabs(old);
    e->bound = (alpha == 0 ? 0 : fabs(alpha) * sum_error(p, e)) +
               (roundings + 2 * fabs(bias)) * FLOAT_ROUNDING + (double)(p->k + 4) * FLT_MIN;
    if (fabs(alpha) * 2 * e->peak + fabs(old) > FLT_MAX)
        e->bound = INFINITY;
    e->value = alpha * e->value + old + bias;
}

static void scale(const gemm_product *p, const mcl_gemm_quantization *q, const inputs *in,
                  expectation *e) {
    e->value += of_column(p, &p->epilogue.bias, &in->bias, e, 0);
    if (p->c.type == MCL_I32)
        return;
    e->value *= p->epilogue.a_scale *
                of_column(p, &p->epilogue.scales, &in->scales, e, q->b_scale == 0 ? 1 : q->b_scale);
    e->bound = 12 * FLOAT_ROUNDING * fabs(e->value) + FLT_MIN;
}

static void activate(const gemm_product *p, expectation *e) {
    const gemm_epilogue *how = &p->epilogue;
    const double x = e->value;
    if (how->activation == MCL_CLAMP) {
        e->value = x < how->low ? how->low : x > how->high ? how->high : x;
        e->bound += p->c.type == MCL_I32 ? 0 : 4 * FLOAT_ROUNDING * fabs(e->value);
    } else if (how->activation != MCL_IDENTITY) {
        e->value = how->activation == MCL_GELU ? x * erfc(-x / sqrt(2)) / 2 : x / (1 + exp(-x));
        e->bound = STEEPEST * e->bound + 32 * FLOAT_ROUNDING * fabs(x);
    }
}

static void round_to_type(const gemm_product *p, expectation *e) {
    if (p->c.type == MCL_I32) {
        e->value = fmin(fmax(rint(e->value), INT32_MIN), INT32_MAX);
    } else if (p->c.type == MCL_F16) {
        e->bound += (fabs(e->value) + e->bound) * HALF_ROUNDING + CL_HALF_MIN;
        if (fabs(e->value) + e->bound > CL_HALF_MAX)
            e->bound = INFINITY;
    } else if (p->c.type != MCL_F32) {
        const double lowest = p->c.type == MCL_I8 ? INT8_MIN : 0;
        const double steps = e->value / p->epilogue.c_scale + p->epilogue.c_zero;
        e->value = fmin(fmax(steps, lowest), lowest + UINT8_MAX);
        e->bound = 0.5 + e->bound / p->epilogue.c_scale;
    }
}

static cl_int map(mcl_runtime *rt, cl_mem buffer, mcl_mapping *mapping) {
    return buffer ? mcl_map(rt, buffer, CL_MAP_READ, mapping) : CL_SUCCESS;
}

/* `rt` is nested for this alone, and unmaps everything as it ends. */
static cl_int compute(mcl_runtime *rt, mcl_gemm_reference *reference, const mcl_gemm_args *args) {
    const gemm_product *p = &reference->product;
    inputs in = {0};
    MCL_TRY(mcl_gemm_check_buffers(rt, args));
    if (args->wait_count)
        MCL_TRY_CL(clWaitForEvents(args->wait_count, args->wait_list));
    MCL_TRY_CL(clFinish(rt->queue)); /* on an out-of-order queue, a map waits for nothing */
    MCL_TRY(choose_elements(reference));
    MCL_TRY(map(rt, p->beta == 0 ? NULL : p->c.buffer, &in.c));
    MCL_TRY(map(rt, p->epilogue.bias.buffer, &in.bias));
    MCL_TRY(map(rt, p->epilogue.scales.buffer, &in.scales));
    MCL_TRY(map(rt, p->epilogue.zeros.buffer, &in.zeros));
    if (mcl_gemm_multiplies(args)) {
        MCL_TRY(map(rt, p->a.buffer, &in.a));
        MCL_TRY(map(rt, p->b.buffer, &in.b));
        add_products(reference, args, &in);
    }
    for (expectation *e = reference->elements; e < reference->elements + reference->count; e++) {
        if (p->form == GEMM_BYTE_QUADS)
            scale(p, &args->quantization, &in, e);
        else
            blend(p, &in, e);
        activate(p, e);
        round_to_type(p, e);
    }
    return CL_SUCCESS;
}

static cl_int open_reference(mcl_runtime *rt, mcl_gemm_args args, mcl_gemm_reference **opened) {
    mcl_gemm_reference *reference = mcl_scope_alloc(rt->scope, 1, sizeof *reference);
    if (!reference)
        return CL_OUT_OF_HOST_MEMORY;
    *reference = (mcl_gemm_reference){.rt = rt, .m = args.m, .batch = args.batch};
    if (args.packed_b) {
        args.b.shared = true;
        args.b.stride = 0;
    }
    args.packed_b = NULL;
    MCL_TRY(mcl_gemm_describe(&args, true, &reference->product));
    if (args.m > 0 && args.n > 0) {
        mcl_runtime *mapper;
        MCL_TRY(mcl_runtime_nest(rt, &mapper));
        MCL_TRY(compute(mapper, reference, &args));
        mcl_runtime_destroy(mapper);
        MCL_TRY_CL(clRetainMemObject(args.c.buffer));
        MCL_TRY(mcl_scope_own_mem(rt->scope, args.c.buffer));
        MCL_TRY_CL(clFinish(rt->queue));
    }
    *opened = reference;
    return CL_SUCCESS;
}

cl_int mcl_gemm_reference_create(mcl_runtime *rt, const mcl_gemm_args *args,
                                 mcl_gemm_reference **reference) {
    mcl_runtime *nested;
    *reference = NULL;
    MCL_TRY(mcl_runtime_nest(rt, &nested));
    const cl_int status = open_reference(nested, *args, reference);
    if (status != CL_SUCCESS)
        mcl_runtime_destroy(nested);
    return status;
}

void mcl_gemm_reference_destroy(mcl_gemm_reference *reference) {
    if (reference)
        mcl_runtime_destroy(reference->rt);
}

/* The error as a fraction of the bound: more than 1, or NaN, is wrong. */
static double relative_error(const expectation *e, double got) {
    if (!isfinite(e->value))
        return isfinite(got) ? INFINITY : 0;
    return got == e->value || !isfinite(e->bound) ? 0 : fabs(got - e->value) / e->bound;
}

static cl_int report_wrong(const mcl_gemm_reference *reference, const expectation *e, double got) {
    const bool swapped = reference->product.epilogue.by_row;
    const size_t row = swapped ? e->col : e->row; /* it may run on through the batch */
    char which[32] = "";
    if (reference->batch > 1)
        snprintf(which, sizeof which, "[%zu]", e->batch + row / reference->m);
    return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "C%s[%zu][%zu] is %.9g, but should be %.9g", which,
                    row % reference->m, swapped ? e->row : e->col, got, e->value);
}

cl_int mcl_gemm_reference_check(const mcl_gemm_reference *reference, double *worst) {
    double largest = 0;
    cl_int status = CL_SUCCESS;
    mcl_mapping c;
    if (reference->count > 0) {
        MCL_TRY_CL(clFinish(reference->rt->queue));
        MCL_TRY(mcl_map(reference->rt, reference->product.c.buffer, CL_MAP_READ, &c));
        for (size_t i = 0; i < reference->count && status == CL_SUCCESS; i++) {
            const expectation *e = &reference->elements[i];
            const double got = element_of_c(&reference->product.c, &c, e);
            const double error = relative_error(e, got);
            largest = error > largest ? error : largest;
            if (!(error <= 1))
                status = report_wrong(reference, e, got);
        }
        MCL_TRY(mcl_unmap(reference->rt, &c));
    }
    if (worst)
        *worst = largest;
    return status;
}
