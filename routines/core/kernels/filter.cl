/* The resampling filters: which source pixels make a target pixel, and with what weights. They are
 * those of Pillow and of torchvision's antialiased resize, except that `box` counts every source
 * pixel exactly once. Pixel n covers the span from n to n + 1.
 *
 *     const filter_window w = filter_window_at(FILTER_TRIANGLE, axis, x);
 *     for (int at = w.begin; at < w.end; at++) {
 *         const float weight = filter_weight(FILTER_TRIANGLE, w, at);
 *         sum += weight * row[at];
 *         total += weight;
 *     }
 *     result = sum / total;
 *
 * This file is both OpenCL C and C11. A kernel puts it in front of its own source, and computes in
 * float. Host code takes it in after <math.h>, and computes in double. The file names no header
 * itself, because the program cache passes over a source that does. */

#ifdef __OPENCL_VERSION__
typedef float filter_real;
#define FILTER_PI M_PI_F
#define FILTER_SIN_PI(x) sinpi(x)
#else
typedef double filter_real;
#define FILTER_PI 3.14159265358979323846
#define FILTER_SIN_PI(x) sin(FILTER_PI *(x))
#endif

#define FILTER_BOX 0
#define FILTER_TRIANGLE 1 /* bilinear */
#define FILTER_CUBIC 2    /* bicubic: Keys's, with a = -0.5 */
#define FILTER_LANCZOS 3  /* with three lobes */

/* How one axis of the target lies on the source. */
typedef struct filter_axis {
    filter_real origin;  /* where target pixel 0 starts, in source pixels */
    filter_real ratio;   /* source pixels for each target pixel: above 0 */
    filter_real stretch; /* of the filter: fmax(ratio, 1) antialiases, and 1 does not */
    int low, high;       /* only the source pixels from `low` to `high` - 1 are used */
} filter_axis;

/* The source pixels from `begin` to `end` - 1. There is always at least one. */
typedef struct filter_window {
    int begin, end;
    filter_real centre, shrink;
} filter_window;

/* The triangle's weight at a distance of x, and the cubic's at a distance of t, which is from 0 to
 * 2. In a kernel, they can be vectors. */
#define FILTER_TRIANGLE_AT(x) fmax(1 - fabs(x), (filter_real)0)
#define FILTER_CUBIC_AT(t)                                                                         \
    ((t) < 1 ? (1.5f * (t)-2.5f) * (t) * (t) + 1 : -0.5f * ((((t)-5) * (t) + 8) * (t)-4))

static inline filter_real filter_radius(int filter) {
    return filter == FILTER_BOX ? 0.5f : (filter_real)filter;
}

static inline filter_real filter_sinc(filter_real x) {
    return x == 0 ? 1 : FILTER_SIN_PI(x) / (FILTER_PI * x);
}

/* The weight of source pixel `at`, which is in the window. The caller divides by the sum of the
 * window's weights, which also makes up for the part that an edge of the picture cuts off. */
static inline filter_real filter_weight(int filter, filter_window w, int at) {
    const filter_real x = ((filter_real)at - w.centre + 0.5f) * w.shrink, t = fabs(x);
    switch (filter) {
    case FILTER_TRIANGLE:
        return FILTER_TRIANGLE_AT(x);
    case FILTER_CUBIC:
        return t < 2 ? FILTER_CUBIC_AT(t) : 0;
    case FILTER_LANCZOS:
        return t < 3 ? filter_sinc(x) * filter_sinc(x / 3) : 0;
    default:
        return 1;
    }
}

/* The first pixel whose centre is past `position`, kept between `low` and `high`. */
static inline int filter_pixel_past(filter_real position, int low, int high) {
    return (int)fmin(fmax(floor(position + 0.5f), (filter_real)low), (filter_real)high);
}

/* The window around any point between `low` and `high`. */
static inline filter_window filter_window_around(int filter, filter_real centre,
                                                 filter_real stretch, int low, int high) {
    const filter_real reach = filter_radius(filter) * stretch;
    filter_window w = {0, 0, centre, 1 / stretch};
    w.begin = filter_pixel_past(centre - reach, low, high - 1);
    w.end = filter_pixel_past(centre + reach, w.begin + 1, high);
    return w;
}

static inline filter_real filter_centre(filter_axis axis, int i) {
    return axis.origin + ((filter_real)i + 0.5f) * axis.ratio;
}

/* The first source pixel of box i. A pixel whose centre is on the line between two boxes goes
 * where Pillow's rounding puts it. */
static inline int filter_box_begin(filter_axis axis, int i) {
    const filter_real centre = filter_centre(axis, i);
    const int at = filter_pixel_past(centre - 0.5f * axis.stretch, axis.low, axis.high);
    const filter_real x = ((filter_real)at - centre + 0.5f) * (1 / axis.stretch);
    return x > -0.5f || at == axis.high ? at : at + 1;
}

/* The window of target pixel i. */
static inline filter_window filter_window_at(int filter, filter_axis axis, int i) {
    filter_window w =
        filter_window_around(filter, filter_centre(axis, i), axis.stretch, axis.low, axis.high);
    if (filter == FILTER_BOX) {
        /* A box ends where the next begins. If each rounded its own two ends, as in Pillow, a
         * pixel on the line between them could fall into neither. */
        const int begin = filter_box_begin(axis, i);
        const int end = axis.stretch > 1 ? filter_box_begin(axis, i + 1) : begin;
        w.begin = begin < axis.high ? begin : axis.high - 1;
        w.end = end > w.begin ? end : w.begin + 1;
    }
    return w;
}
