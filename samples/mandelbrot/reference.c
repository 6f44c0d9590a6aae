#include "reference.h"

#include "sample.h"

#include <math.h>
#include <stdlib.h>

enum {
    TOLERANCE = 3, /* levels of 255 */
    MOST_CHECKED = 4096,
    MOST_STEPS = 100000000, /* over all checked pixels */
    CHECKED_FOR_EACH_STRAY = 200
};

typedef struct outcome {
    unsigned char rgb[3];
    double x, y; /* where the orbit was at the limit; 0 if it escaped */
} outcome;

static outcome reference_colour(double cx, double cy, size_t limit) {
    static const double shifts[3] = {0.25, 0.35, 0.5};
    double x = 0, y = 0;
    size_t count = 0;
    for (; count < limit && x * x + y * y <= VIEW_ESCAPE; count++) {
        const double next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    const double norm = x * x + y * y;
    if (norm <= VIEW_ESCAPE)
        return (outcome){.x = x, .y = y};

    outcome out = {0};
    const double smooth = (double)count + 2 - log2(log2(fmin(norm, 1e30)));
    for (int i = 0; i < 3; i++) {
        const double t = fabs(2 * fmod(0.11 * sqrt(fmax(smooth, 0)) + shifts[i], 1) - 1);
        out.rgb[i] = (unsigned char)lround(255 * t * t * (3 - 2 * t));
    }
    return out;
}

static bool within(const unsigned char *a, const unsigned char *b, int levels) {
    return abs(a[0] - b[0]) <= levels && abs(a[1] - b[1]) <= levels && abs(a[2] - b[2]) <= levels;
}

/* Near the set's edge, a move as small as a rounding error changes the colour altogether, and no
 * two precisions agree. A pixel is excused only if the reference itself shows that: in its
 * colour, or, where that stays black, in an orbit that ends up somewhere else. */
static bool is_chaotic(const view *v, double cx, double cy, const outcome *expected) {
    const double nudge = fmax(1e-4 / v->zoom, view_is_deep(v) ? 0x1p-50 : 0x1p-21);
    for (int corner = 0; corner < 4; corner++) {
        const outcome moved = reference_colour(cx + (corner & 1 ? nudge : -nudge),
                                               cy + (corner & 2 ? nudge : -nudge), v->iterations);
        if (!within(moved.rgb, expected->rgb, 1) ||
            hypot(moved.x - expected->x, moved.y - expected->y) > 0.01)
            return true;
    }
    return false;
}

/* Counts one pixel, and returns whether it is wrong with no excuse. */
static bool is_stray(const view *v, size_t x, size_t y, const unsigned char *pixel,
                     reference_tally *tally) {
    const double cx = v->centre[0] + ((double)x - 0.5 * (double)(v->size[0] - 1)) * view_step(v);
    const double cy = v->centre[1] - ((double)y - 0.5 * (double)(v->size[1] - 1)) * view_step(v);
    const outcome expected = reference_colour(cx, cy, v->iterations);
    const bool matches = within(pixel, expected.rgb, TOLERANCE);
    tally->checked++;
    tally->matching += matches;
    return !matches && !is_chaotic(v, cx, cy, &expected);
}

cl_int reference_check(const view *v, const unsigned char *pixels, size_t row_pitch,
                       reference_tally *tally) {
    const double affordable = fmin(MOST_CHECKED, MOST_STEPS / (double)v->iterations);
    const double chance = affordable / ((double)v->size[0] * (double)v->size[1]);
    size_t strays = 0;
    uint64_t seed = 1;
    *tally = (reference_tally){0};
    for (size_t y = 0; y < v->size[1]; y++) {
        for (size_t x = 0; x < v->size[0]; x++) {
            const unsigned char *pixel = pixels + y * row_pitch + x * 4;
            if (pixel[3] != 255)
                return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "pixel %zu,%zu was not drawn", x, y);
            if (sample_random(&seed) * 0x1p-32 < chance)
                strays += is_stray(v, x, y, pixel, tally);
        }
    }
    /* Four nudges now and then miss the chaos that a float orbit ran into. */
    if (strays > (tally->checked + CHECKED_FOR_EACH_STRAY / 2) / CHECKED_FOR_EACH_STRAY)
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "%zu of %zu pixels differ from the CPU's", strays,
                        tally->checked);
    return CL_SUCCESS;
}
