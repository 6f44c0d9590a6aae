#include "product.h"

#include <float.h>
#include <malicl/sgemm_verify.h>
#include <math.h>

/* Multiply-adds of reference work: a fraction of a second on a board's CPU. */
#define BUDGET 4e7
enum {
    MIN_LINES = 3,
    MAX_ALONG_LINE = 16384,
    MAX_PARTS = 256,
    CHUNK = 64
};

typedef struct expectation {
    size_t row, col;
    double value;
    double size; /* the sum of the terms' magnitudes */
    double peak; /* the largest magnitude that the running sum reaches */
    double bound;
} expectation;

struct mcl_sgemm_reference {
    mcl_runtime *rt;
    sgemm_product product;
    bool column_major;
    expectation *elements;
    size_t count;
};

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

static cl_int choose_elements(mcl_sgemm_reference *reference) {
    const size_t m = reference->product.a.lines, n = reference->product.b.lines,
                 k = reference->product.k;
    const size_t across = mcl_size_min(n, MAX_ALONG_LINE), down = mcl_size_min(m, MAX_ALONG_LINE);
    const size_t rows = lines_to_check(m, across, k),
                 cols = rows == m ? 0 : lines_to_check(n, down, k);
    reference->count = rows * across + cols * down;
    expectation *next = mcl_scope_alloc(reference->rt->scope, reference->count, sizeof *next);
    if (!next)
        return CL_OUT_OF_HOST_MEMORY;
    reference->elements = next;
    for (size_t i = 0; i < rows * across; i++)
        *next++ =
            (expectation){.row = pick(i / across, rows, m), .col = pick(i % across, across, n)};
    for (size_t i = 0; i < cols * down; i++)
        *next++ = (expectation){.row = pick(i % down, down, m), .col = pick(i / down, cols, n)};
    return CL_SUCCESS;
}

static double element(const sgemm_operand *operand, const float *data, size_t line, size_t k) {
    return data[operand->offset +
                (operand->along_k ? line * operand->ld + k : k * operand->ld + line)];
}

/* A few values of k at a time for all the elements, which is kind to the cache in any layout. */
static void add_products(mcl_sgemm_reference *reference, const float *a, const float *b) {
    const sgemm_product *product = &reference->product;
    for (size_t first = 0; first < product->k; first += CHUNK) {
        for (expectation *e = reference->elements; e < reference->elements + reference->count;
             e++) {
            double value = e->value, size = e->size, peak = e->peak;
            for (size_t k = first; k < mcl_size_min(first + CHUNK, product->k); k++) {
                const double term =
                    element(&product->a, a, e->row, k) * element(&product->b, b, e->col, k);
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

static float element_of_c(const sgemm_product *product, const mcl_mapping *c,
                          const expectation *e) {
    return ((const float *)c->data)[product->c_offset + e->row * product->ldc + e->col];
}

static cl_int compute(mcl_sgemm_reference *reference, const mcl_sgemm_args *args) {
    const sgemm_product *product = &reference->product;
    mcl_runtime *rt = reference->rt;
    mcl_mapping a, b, c;
    MCL_TRY(mcl_sgemm_check_buffer(args, 'C'));
    if (args->wait_count)
        MCL_TRY_CL(clWaitForEvents(args->wait_count, args->wait_list));
    MCL_TRY_CL(clFinish(rt->queue)); /* on an out-of-order queue, a map waits for nothing */
    MCL_TRY(choose_elements(reference));
    if (product->k > 0 && product->alpha != 0) {
        MCL_TRY(mcl_sgemm_check_buffer(args, 'A'));
        MCL_TRY(mcl_sgemm_check_buffer(args, 'B'));
        MCL_TRY(mcl_map(rt, product->a.buffer, CL_MAP_READ, &a));
        MCL_TRY(mcl_map(rt, product->b.buffer, CL_MAP_READ, &b));
        add_products(reference, a.data, b.data);
        MCL_TRY(mcl_unmap(rt, &a));
        MCL_TRY(mcl_unmap(rt, &b));
    }
    MCL_TRY(mcl_map(rt, product->c, CL_MAP_READ, &c));
    for (expectation *e = reference->elements; e < reference->elements + reference->count; e++) {
        const double old =
            product->beta == 0 ? 0 : (double)product->beta * element_of_c(product, &c, e);
        /* The kernels add up runs of terms in order, and the sum of a run is at most twice the
         * peak. One that overflows in float32 may end as anything, whatever alpha is. */
        const double largest = 2 * e->peak;
        const double roundings = (double)(product->k + 4) * fmin(largest, e->size) + 2 * e->size;
        /* The old value is rounded again with each part of k that is added to it. */
        const double old_roundings =
            (double)(4 + mcl_size_min(product->k / 4, MAX_PARTS)) * fabs(old);
        e->bound = (fabsf(product->alpha) * roundings + old_roundings) * FLT_EPSILON / 2;
        if (largest > FLT_MAX || fabsf(product->alpha) * largest + fabs(old) > FLT_MAX)
            e->bound = INFINITY;
        e->value = product->alpha * e->value + old;
    }
    return mcl_unmap(rt, &c);
}

static cl_int open_reference(mcl_runtime *rt, mcl_sgemm_args args, mcl_sgemm_reference **opened) {
    mcl_sgemm_reference *reference = mcl_scope_alloc(rt->scope, 1, sizeof *reference);
    if (!reference)
        return CL_OUT_OF_HOST_MEMORY;
    *reference = (mcl_sgemm_reference){.rt = rt, .column_major = args.column_major};
    args.packed_b = NULL;
    MCL_TRY(mcl_sgemm_product_from(&args, &reference->product));
    if (args.m > 0 && args.n > 0)
        MCL_TRY(compute(reference, &args));
    *opened = reference;
    return CL_SUCCESS;
}

cl_int mcl_sgemm_reference_create(mcl_runtime *rt, const mcl_sgemm_args *args,
                                  mcl_sgemm_reference **reference) {
    mcl_runtime *nested;
    *reference = NULL;
    MCL_TRY(mcl_runtime_nest(rt, &nested));
    const cl_int status = open_reference(nested, *args, reference);
    if (status != CL_SUCCESS)
        mcl_runtime_destroy(nested);
    return status;
}

void mcl_sgemm_reference_destroy(mcl_sgemm_reference *reference) {
    if (reference)
        mcl_runtime_destroy(reference->rt);
}

/* The error as a fraction of the bound: more than 1, or NaN, is wrong. */
static double relative_error(const sgemm_product *product, const expectation *e, double got) {
    if (!isfinite(e->value))
        return isfinite(got) ? INFINITY : 0;
    if (isinf(e->bound))
        return 0;
    /* Many GPUs flush denormals to zero. */
    const double flushed = (double)(product->k + 4) * FLT_MIN * (1 + fabsf(product->alpha));
    return fabs(got - e->value) / (e->bound + flushed);
}

cl_int mcl_sgemm_reference_check(const mcl_sgemm_reference *reference, double *worst) {
    const bool swapped = reference->column_major;
    double largest = 0;
    cl_int status = CL_SUCCESS;
    mcl_mapping c;
    if (reference->count > 0) {
        MCL_TRY_CL(clFinish(reference->rt->queue));
        MCL_TRY(mcl_map(reference->rt, reference->product.c, CL_MAP_READ, &c));
        for (size_t i = 0; i < reference->count && status == CL_SUCCESS; i++) {
            const expectation *e = &reference->elements[i];
            const double got = element_of_c(&reference->product, &c, e);
            const double error = relative_error(&reference->product, e, got);
            largest = error > largest ? error : largest;
            if (!(error <= 1))
                status =
                    MCL_FAIL(MCL_ERROR_WRONG_RESULT, "C[%zu][%zu] is %.9g, but should be %.9g",
                             swapped ? e->col : e->row, swapped ? e->row : e->col, got, e->value);
        }
        MCL_TRY(mcl_unmap(reference->rt, &c));
    }
    if (worst)
        *worst = largest;
    return status;
}
