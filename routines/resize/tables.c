#include "tables.h"

#include <malicl/error.h>

#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846

/* Rounding this many weights one by one could move their sum by half a level. */
#define LONG_FILTER 16384

static double box(double x) {
    return x > -0.5 && x <= 0.5 ? 1 : 0;
}

static double triangle(double x) {
    return fmax(1 - fabs(x), 0);
}

/* Keys's cubic, with a = -0.5. */
static double cubic(double x) {
    const double t = fabs(x);
    if (t < 1)
        return (1.5 * t - 2.5) * t * t + 1;
    return t < 2 ? -0.5 * (((t - 5) * t + 8) * t - 4) : 0;
}

static double sinc(double x) {
    return x == 0 ? 1 : sin(PI * x) / (PI * x);
}

static double lanczos(double x) {
    return fabs(x) < 3 ? sinc(x) * sinc(x / 3) : 0;
}

typedef struct filter_row {
    const char *name;
    double (*shape)(double x);
    double radius;
    bool antialias; /* widen with the ratio when reducing */
} filter_row;

static const filter_row filters[] = {
    [MCL_RESIZE_BILINEAR] = {"bilinear", triangle, 1, true},
    [MCL_RESIZE_NEAREST] = {"nearest", NULL, 0, false},
    [MCL_RESIZE_BOX] = {"box", box, 0.5, true},
    [MCL_RESIZE_BICUBIC] = {"bicubic", cubic, 2, true},
    [MCL_RESIZE_LANCZOS] = {"lanczos", lanczos, 3, true},
    [MCL_RESIZE_SAMPLER] = {"sampler", triangle, 1, false},
};

const char *mcl_resize_filter_name(mcl_resize_filter filter) {
    return (size_t)filter < MCL_COUNT(filters) ? filters[filter].name : NULL;
}

cl_int mcl_resize_filter_parse(const char *name, mcl_resize_filter *filter) {
    for (size_t i = 0; i < MCL_COUNT(filters); i++) {
        if (strcmp(name, filters[i].name) == 0) {
            *filter = (mcl_resize_filter)i;
            return CL_SUCCESS;
        }
    }
    return MCL_FAIL(MCL_ERROR_BAD_DATA,
                    "\"%s\" is not nearest, box, bilinear, bicubic, lanczos or sampler", name);
}

/* The position is added up, not multiplied out. Where it falls on the line between two pixels,
 * the sum's rounding picks one, and this picks the one that Pillow does. */
static void fill_nearest(resize_axis *axis) {
    const double step = (double)axis->from / (double)axis->to;
    double position = step / 2;
    for (size_t i = 0; i < axis->to; i++) {
        axis->first[i] = (cl_int)mcl_size_min((size_t)position, axis->from - 1);
        axis->weights[i] = RESIZE_WEIGHT_ONE;
        position += step;
    }
}

/* The source pixels under one target pixel, less those at the ends that have no weight. */
typedef struct window {
    const filter_row *filter;
    double centre, shrink;
    size_t begin, end;
} window;

static double window_weight(const window *w, size_t at) {
    return w->filter->shape(((double)at - w->centre + 0.5) * w->shrink);
}

static window window_of(const filter_row *filter, const resize_axis *axis, size_t i) {
    const double ratio = (double)axis->from / (double)axis->to;
    const double stretch = filter->antialias ? fmax(ratio, 1) : 1;
    const double reach = filter->radius * stretch;
    window w = {.filter = filter, .centre = ((double)i + 0.5) * ratio, .shrink = 1 / stretch};
    w.begin = (size_t)fmax(w.centre - reach + 0.5, 0);
    w.end = mcl_size_min((size_t)(w.centre + reach + 0.5), axis->from);
    while (w.end - w.begin > 1 && fabs(window_weight(&w, w.begin)) < 1e-12)
        w.begin++;
    while (w.end - w.begin > 1 && fabs(window_weight(&w, w.end - 1)) < 1e-12)
        w.end--;
    return w;
}

/* Near an edge the window is cut off, and what is left of it is scaled up to a sum of 1. */
static void fill_weights(const window *w, double *shape, cl_int *weights) {
    const size_t count = w->end - w->begin;
    double total = 0, carried = 0;
    for (size_t t = 0; t < count; t++) {
        shape[t] = count == 1 ? 1 : window_weight(w, w->begin + t);
        total += shape[t];
    }
    for (size_t t = 0; t < count; t++) {
        const double exact = shape[t] / total * RESIZE_WEIGHT_ONE + carried;
        weights[t] = (cl_int)lround(exact);
        carried = count > LONG_FILTER ? exact - weights[t] : 0;
    }
}

cl_int mcl_resize_make_axis(mcl_scope *scope, mcl_resize_filter filter, size_t from, size_t to,
                            resize_axis *axis) {
    const filter_row *row = &filters[filter];
    *axis = (resize_axis){.from = from, .to = to, .taps = 1};
    for (size_t i = 0; row->shape && i < to; i++) {
        const window w = window_of(row, axis, i);
        axis->taps = mcl_size_max(axis->taps, w.end - w.begin);
    }
    axis->first = mcl_scope_alloc(scope, to, sizeof(cl_int));
    axis->weights = mcl_scope_alloc(scope, mcl_size_mul(to, axis->taps), sizeof(cl_int));
    double *shape = mcl_scope_alloc(scope, axis->taps, sizeof(double));
    if (!axis->first || !axis->weights || !shape)
        return CL_OUT_OF_HOST_MEMORY;

    if (!row->shape)
        fill_nearest(axis);
    for (size_t i = 0; row->shape && i < to; i++) {
        const window w = window_of(row, axis, i);
        const size_t first = mcl_size_min(w.begin, from - axis->taps);
        axis->first[i] = (cl_int)first;
        fill_weights(&w, shape, axis->weights + i * axis->taps + (w.begin - first));
    }
    for (size_t i = 0; i < to * axis->taps; i++)
        axis->rings |= axis->weights[i] < 0;
    return CL_SUCCESS;
}

cl_int mcl_resize_make_shares(mcl_scope *scope, const resize_axis *axis, size_t spare,
                              resize_shares *shares) {
    *shares = (resize_shares){.open = 1, .count = axis->from + spare};
    cl_int *oldest = shares->oldest = mcl_scope_alloc(scope, shares->count, sizeof(cl_int));
    shares->shares = mcl_scope_alloc(scope, shares->count, sizeof(cl_float4));
    if (!oldest || !shares->shares)
        return CL_OUT_OF_HOST_MEMORY;

    size_t r = 0;
    for (size_t i = 0; i < axis->to; i++) {
        for (size_t t = 0; t < axis->taps; t++) {
            const size_t at = (size_t)axis->first[i] + t;
            const cl_int weight = axis->weights[i * axis->taps + t];
            if (weight == 0)
                continue;
            while (r <= at)
                oldest[r++] = (cl_int)i;
            const size_t slot = i - (size_t)oldest[at];
            shares->open = mcl_size_max(shares->open, slot + 1);
            if (slot < RESIZE_MAX_OPEN)
                shares->shares[at].s[slot] = (float)weight / RESIZE_WEIGHT_ONE;
        }
    }
    while (r < shares->count)
        oldest[r++] = (cl_int)axis->to;
    return CL_SUCCESS;
}

cl_int *mcl_resize_interleave(mcl_scope *scope, const resize_axis *axis) {
    const size_t count = mcl_size_mul(axis->to, mcl_size_round_up(axis->taps, 4));
    cl_int *weights = mcl_scope_alloc(scope, count, sizeof(cl_int));
    for (size_t i = 0; weights && i < axis->to; i++)
        for (size_t t = 0; t < axis->taps; t++)
            weights[(t / 4 * axis->to + i) * 4 + t % 4] = axis->weights[i * axis->taps + t];
    return weights;
}
