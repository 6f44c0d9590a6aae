#include "view.h"

/* Coordinates reach 2, where floats are 2^-22 apart and doubles 2^-51. A pixel spans several such
 * gaps, so that rounding moves a point by only a small part of one. */
#define FINEST_FLOAT_STEP 0x1p-18
#define FINEST_DOUBLE_STEP 0x1p-48

static double step_at_zoom_1(const view *v) {
    return 2.5 / (double)(v->size[0] < v->size[1] ? v->size[0] : v->size[1]);
}

double view_step(const view *v) {
    return step_at_zoom_1(v) / v->zoom;
}

bool view_is_deep(const view *v) {
    return view_step(v) < FINEST_FLOAT_STEP;
}

double view_max_zoom(const view *v) {
    return step_at_zoom_1(v) / FINEST_DOUBLE_STEP;
}
