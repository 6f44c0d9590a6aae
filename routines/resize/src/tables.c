#include "tables.h"

#include <math.h>
#include <string.h>

#include "filter.cl"

/* Rounding this many weights one by one could move their sum by half a level. */
#define LONG_FILTER 16384

static const struct {
    const char *name;
    int shape;
} filters[] = {
    [MCL_RESIZE_BILINEAR] = {"bilinear", FILTER_TRIANGLE},
    [MCL_RESIZE_NEAREST] = {"nearest", FILTER_BOX},
    [MCL_RESIZE_BOX] = {"box", FILTER_BOX},
    [MCL_RESIZE_BICUBIC] = {"bicubic", FILTER_CUBIC},
    [MCL_RESIZE_LANCZOS] = {"lanczos", FILTER_LANCZOS},
    [MCL_RESIZE_SAMPLER] = {"sampler", FILTER_TRIANGLE},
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

/* Each target pixel's window, less the pixels at its ends that have no weight. */
static void find_windows(mcl_resize_filter filter, const resize_axis *axis, filter_window *w) {
    const int shape = filters[filter].shape, from = (int)axis->from;
    const double ratio = (double)from / (double)axis->to;
    const filter_axis placed = {
        .ratio = ratio, .stretch = filter == MCL_RESIZE_SAMPLER ? 1 : fmax(ratio, 1), .high = from};
    /* For `nearest`, the position is added up and not multiplied out. Where it falls on the line
     * between two pixels, the sum's rounding then picks the one that Pillow does. */
    double position = ratio / 2;
    for (int i = 0; i < (int)axis->to; i++, w++) {
        const int nearest = (int)fmin(position, from - 1);
        position += ratio;
        *w = filter == MCL_RESIZE_NEAREST ? (filter_window){.begin = nearest, .end = nearest + 1}
                                          : filter_window_at(shape, placed, i);
        while (w->end - w->begin > 1 && fabs(filter_weight(shape, *w, w->begin)) < 1e-12)
            w->begin++;
        while (w->end - w->begin > 1 && fabs(filter_weight(shape, *w, w->end - 1)) < 1e-12)
            w->end--;
    }
}

/* `exact` is room for the window's weights. */
static void fill_weights(int shape, filter_window w, double *exact, cl_int *weights) {
    const int count = w.end - w.begin;
    double total = 0, carried = 0;
    for (int t = 0; t < count; t++) {
        exact[t] = count == 1 ? 1 : filter_weight(shape, w, w.begin + t);
        total += exact[t];
    }
    for (int t = 0; t < count; t++) {
        const double weight = exact[t] / total * RESIZE_WEIGHT_ONE + carried;
        weights[t] = (cl_int)lround(weight);
        carried = count > LONG_FILTER ? weight - weights[t] : 0;
    }
}

cl_int mcl_resize_make_axis(mcl_scope *scope, mcl_resize_filter filter, size_t from, size_t to,
                            resize_axis *axis) {
    *axis = (resize_axis){.from = from, .to = to};
    filter_window *windows = mcl_scope_alloc(scope, to, sizeof *windows);
    cl_int *bounds = axis->bounds = mcl_scope_alloc(scope, to + 1, sizeof(cl_int));
    if (!windows || !bounds)
        return CL_OUT_OF_HOST_MEMORY;
    find_windows(filter, axis, windows);
    bounds[0] = to > 1 ? windows[1].begin : 0;
    axis->step = (size_t)bounds[0];
    for (size_t i = 0, oldest = 0; i < to; i++) {
        const filter_window w = windows[i];
        while (windows[oldest].end <= w.begin)
            oldest++;
        bounds[i + 1] = w.end > bounds[i] ? w.end : bounds[i];
        axis->open = mcl_size_max(axis->open, i - oldest + 1);
        axis->taps = mcl_size_max(axis->taps, (size_t)(w.end - w.begin));
        axis->step = mcl_size_max(axis->step, (size_t)(bounds[i + 1] - bounds[i]));
    }

    axis->first = mcl_scope_alloc(scope, to, sizeof(cl_int));
    axis->weights = mcl_scope_alloc(scope, mcl_size_mul(to, axis->taps), sizeof(cl_int));
    double *exact = mcl_scope_alloc(scope, axis->taps, sizeof(double));
    if (!axis->first || !axis->weights || !exact)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < to; i++) {
        const size_t begin = (size_t)windows[i].begin;
        const size_t first = mcl_size_min(begin, from - axis->taps);
        axis->first[i] = (cl_int)first;
        fill_weights(filters[filter].shape, windows[i], exact,
                     axis->weights + i * axis->taps + (begin - first));
    }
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

/* The share of source pixel `at` in target pixel i. Either may be out of range. */
static float share_of(const resize_axis *axis, size_t at, size_t i) {
    const size_t tap = i < axis->to ? at - (size_t)axis->first[i] : SIZE_MAX;
    return tap < axis->taps ? (float)axis->weights[i * axis->taps + tap] / RESIZE_WEIGHT_ONE : 0;
}

resize_source_row *mcl_resize_source_rows(mcl_scope *scope, const resize_axis *axis, size_t count) {
    resize_source_row *rows = mcl_scope_alloc(scope, count, sizeof *rows);
    for (size_t at = 0, i = 0; rows && at < count; at++) {
        rows[at].oldest = (cl_int)i;
        for (size_t k = 0; k < RESIZE_MAX_OPEN; k++)
            rows[at].shares[k] = share_of(axis, at, i + k);
        while (i < axis->to && (size_t)axis->bounds[i + 1] <= at + 1)
            i++;
        rows[at].complete = (cl_int)i;
    }
    return rows;
}

resize_step_rows *mcl_resize_step_rows(mcl_scope *scope, const resize_axis *axis, size_t count) {
    resize_step_rows *steps = mcl_scope_alloc(scope, count, sizeof *steps);
    for (size_t i = 0; steps && i < count; i++) {
        steps[i].first = i ? axis->bounds[i - 1] : 0;
        steps[i].count = i <= axis->to ? axis->bounds[i] - steps[i].first : 0;
        for (size_t r = 0; r < (size_t)steps[i].count; r++) {
            steps[i].shares[r][0] = share_of(axis, (size_t)steps[i].first + r, i - 1);
            steps[i].shares[r][1] = share_of(axis, (size_t)steps[i].first + r, i);
        }
    }
    return steps;
}
