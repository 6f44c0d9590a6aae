#include "reference.h"

#include <malicl/error.h>

#include <math.h>

#define PI 3.14159265358979323846
#define READ_BUDGET 2e7 /* pixels, which a board's CPU filters in about a second */

typedef struct colour {
    double c[4];
} colour;

/* Target pixel i is made from `width` source pixels from first[i] on, some with a weight of 0. */
typedef struct axis {
    size_t width, *first;
    double *weights;
} axis;

static double shape(mcl_resize_filter filter, double x) {
    const double t = fabs(x);
    switch (filter) {
    case MCL_RESIZE_BOX:
        return 1;
    case MCL_RESIZE_BICUBIC:
        return t < 1 ? 1 + t * t * (1.5 * t - 2.5) : (t < 2) * -0.5 * (t - 1) * (t - 2) * (t - 2);
    case MCL_RESIZE_LANCZOS:
        return t == 0 ? 1 : (t < 3) * 3 * sin(PI * t) * sin(PI * t / 3) / (PI * PI * t * t);
    default:
        return fmax(1 - t, 0);
    }
}

/* The first pixel whose centre is inside box i. The box ends where the next one starts. */
static size_t box_start(size_t i, double ratio) {
    const volatile double centre = ((double)i + 0.5) * ratio; /* rounded, never fused */
    const double stretch = fmax(ratio, 1), at = floor(centre - stretch / 2 + 0.5);
    return (size_t)at + ((at - centre + 0.5) * (1 / stretch) <= -0.5);
}

static cl_int make_axis(mcl_scope *scope, mcl_resize_filter filter, size_t from, size_t to,
                        axis *a) {
    const double ratio = (double)from / (double)to;
    const double stretch = filter == MCL_RESIZE_SAMPLER ? 1 : fmax(ratio, 1);
    const double radius = filter == MCL_RESIZE_LANCZOS ? 3 : filter == MCL_RESIZE_BICUBIC ? 2 : 1;
    const double reach = (filter == MCL_RESIZE_BOX ? 0.5 : radius) * stretch;
    a->width = filter == MCL_RESIZE_NEAREST ? 1 : mcl_size_min((size_t)(2 * reach) + 2, from);
    a->first = mcl_scope_alloc(scope, to, sizeof *a->first);
    a->weights = mcl_scope_alloc(scope, to * a->width, sizeof *a->weights);
    if (!a->first || !a->weights)
        return CL_OUT_OF_HOST_MEMORY;

    double position = ratio / 2;
    for (size_t i = 0; i < to; i++) {
        double *weights = a->weights + i * a->width, total = 0;
        const volatile double centre = ((double)i + 0.5) * ratio; /* rounded, never fused */
        size_t begin = (size_t)fmax(centre - reach + 0.5, 0), end = (size_t)(centre + reach + 0.5);
        if (filter == MCL_RESIZE_BOX) {
            begin = box_start(i, ratio);
            end = ratio > 1 ? box_start(i + 1, ratio) : begin + 1;
        }
        const bool nearest = filter == MCL_RESIZE_NEAREST;
        a->first[i] = mcl_size_min(nearest ? (size_t)position : begin, from - a->width);
        position += ratio;
        for (size_t t = 0, at = a->first[i]; t < a->width; t++, at++) {
            if (nearest || (at >= begin && at < end))
                weights[t] = nearest || end - begin == 1
                                 ? 1
                                 : shape(filter, ((double)at - centre + 0.5) * (1 / stretch));
            total += weights[t];
        }
        for (size_t t = 0; t < a->width; t++)
            weights[t] /= total;
    }
    return CL_SUCCESS;
}

static colour fetch(const mcl_pixels *pixels, size_t x, size_t y, bool premultiply) {
    const uint8_t *p = (uint8_t *)pixels->data + y * pixels->row_pitch + x * pixels->channels;
    colour value = {{0}};
    for (size_t c = 0; c < pixels->channels; c++)
        value.c[c] = premultiply && c < 3 ? p[c] * (p[3] / 255.0) : p[c];
    return value;
}

static void add(colour *sum, colour value, double weight) {
    for (int c = 0; c < 4; c++)
        sum->c[c] += value.c[c] * weight;
}

/* Back into 0 to 255. Premultiplied colour keeps its ratio to alpha. */
static colour limit(colour value, bool premultiplied) {
    const double scale = premultiplied && value.c[3] > 255 ? 255 / value.c[3] : 1;
    for (int c = 0; c < 4; c++)
        value.c[c] = fmin(fmax(value.c[c] * scale, 0), 255);
    return value;
}

typedef struct comparison {
    const mcl_pixels *src, *dst;
    axis x, y;
    colour *column; /* after the horizontal pass */
    bool premultiply;
    double tolerance;
} comparison;

static cl_int check_column(const comparison *k, size_t x) {
    for (size_t y = 0; y < k->src->height; y++) {
        colour sum = {{0}};
        for (size_t t = 0; t < k->x.width; t++)
            add(&sum, fetch(k->src, k->x.first[x] + t, y, k->premultiply),
                k->x.weights[x * k->x.width + t]);
        k->column[y] = limit(sum, k->premultiply);
    }
    for (size_t y = 0; y < k->dst->height; y++) {
        colour sum = {{0}};
        for (size_t t = 0; t < k->y.width; t++)
            add(&sum, k->column[k->y.first[y] + t], k->y.weights[y * k->y.width + t]);
        sum = limit(sum, k->premultiply);
        const colour got = fetch(k->dst, x, y, k->premultiply);
        for (int c = 0; c < 4; c++) {
            const double expected = k->premultiply ? fmin(sum.c[c], sum.c[3]) : sum.c[c];
            if (fabs(got.c[c] - expected) > k->tolerance)
                return MCL_FAIL(MCL_ERROR_WRONG_RESULT,
                                "channel %d of pixel %zu,%zu is %.1f, but should be %.1f", c, x, y,
                                got.c[c], expected);
        }
    }
    return CL_SUCCESS;
}

cl_int reference_check(mcl_scope *scope, const mcl_resize_desc *desc, const mcl_pixels *src,
                       const mcl_pixels *dst, size_t *checked) {
    comparison k = {.src = src, .dst = dst};
    k.premultiply =
        src->channels == 4 && !desc->premultiplied && desc->filter != MCL_RESIZE_SAMPLER;
    /* Nothing is rounded here. On the device each step is, and ringing enlarges the early ones. */
    k.tolerance = desc->filter == MCL_RESIZE_NEAREST ? 0 : k.premultiply ? 3.5 : 2;
    MCL_TRY(make_axis(scope, desc->filter, src->width, dst->width, &k.x));
    MCL_TRY(make_axis(scope, desc->filter, src->height, dst->height, &k.y));
    k.column = mcl_scope_alloc(scope, src->height, sizeof *k.column);
    if (!k.column)
        return CL_OUT_OF_HOST_MEMORY;

    const double reads =
        (double)src->height * (double)k.x.width + (double)dst->height * (double)k.y.width;
    const size_t columns = mcl_size_min((size_t)fmax(READ_BUDGET / reads, 2), dst->width);
    for (size_t i = 0; i < columns; i++)
        MCL_TRY(check_column(&k, i ? (size_t)((uint64_t)i * (dst->width - 1) / (columns - 1)) : 0));
    *checked = columns * dst->height;
    return CL_SUCCESS;
}
