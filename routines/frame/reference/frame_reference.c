#include "frame_reference.h"

#include <math.h>
#include <string.h>

typedef struct pair {
    double x, y;
} pair;

typedef struct rectangle {
    double x, y, width, height;
} rectangle;

/* ---- Samples ---- */

static bool is_yuv(mcl_frame_format f) {
    return f < MCL_FRAME_GREY;
}

static bool is_grey(mcl_frame_format f) {
    return f >= MCL_FRAME_GREY && f <= MCL_FRAME_GREY16;
}

int frame_reference_bits(mcl_frame_format f) {
    if ((f >= MCL_FRAME_P010 && f <= MCL_FRAME_I410) || f == MCL_FRAME_GREY10)
        return 10;
    if ((f >= MCL_FRAME_I012 && f <= MCL_FRAME_I412) || f == MCL_FRAME_GREY12)
        return 12;
    return (f >= MCL_FRAME_I016 && f <= MCL_FRAME_I416) || f == MCL_FRAME_GREY16 ? 16 : 8;
}

/* The pixels that share a chroma sample. */
static pair subsampling(mcl_frame_format f) {
    if (f == MCL_FRAME_NV24 || f == MCL_FRAME_I444 || f == MCL_FRAME_I410 || f == MCL_FRAME_I412 ||
        f == MCL_FRAME_I416)
        return (pair){1, 1};
    const bool rows_share = f == MCL_FRAME_NV12 || f == MCL_FRAME_NV21 || f == MCL_FRAME_I420 ||
                            f == MCL_FRAME_YV12 || f == MCL_FRAME_P010 || f == MCL_FRAME_NV15 ||
                            f == MCL_FRAME_I010 || f == MCL_FRAME_I012 || f == MCL_FRAME_I016;
    return (pair){f == MCL_FRAME_I411 ? 4 : 2, rows_share ? 2 : 1};
}

/* Sample number `i` of a plane's row. */
static unsigned element(const frame_reference_job *job, size_t plane, size_t i, size_t y) {
    size_t owner = plane;
    while (!job->memory[owner])
        owner--;
    const mcl_frame_plane *p = &job->frame.planes[plane];
    const uint8_t *row = (const uint8_t *)job->memory[owner] + p->offset + y * p->stride;
    if (job->frame.format == MCL_FRAME_NV15) {
        unsigned value = 0;
        for (size_t bit = 0; bit < 10; bit++)
            value |= ((unsigned)row[(10 * i + bit) / 8] >> (10 * i + bit) % 8 & 1) << bit;
        return value;
    }
    const int bits = frame_reference_bits(job->frame.format);
    if (bits == 8)
        return row[i];
    const unsigned word = row[2 * i] + 256U * row[2 * i + 1];
    return job->frame.format == MCL_FRAME_P010 ? word / 64 : word % (1U << bits);
}

/* Component `c` of Y, U, V or of R, G, B, A, on that component's own grid. */
static double sample(const frame_reference_job *job, size_t c, size_t x, size_t y) {
    switch (job->frame.format) {
    case MCL_FRAME_NV12:
    case MCL_FRAME_NV16:
    case MCL_FRAME_NV24:
    case MCL_FRAME_P010:
    case MCL_FRAME_NV15:
        return c ? element(job, 1, 2 * x + c - 1, y) : element(job, 0, x, y);
    case MCL_FRAME_NV21:
    case MCL_FRAME_NV61:
        return c ? element(job, 1, 2 * x + 2 - c, y) : element(job, 0, x, y);
    case MCL_FRAME_YV12:
        return element(job, c ? 3 - c : 0, x, y);
    case MCL_FRAME_YUYV:
        return element(job, 0, c ? 4 * x + 2 * c - 1 : 2 * x, y);
    case MCL_FRAME_YVYU:
        return element(job, 0, c ? 4 * x + 5 - 2 * c : 2 * x, y);
    case MCL_FRAME_UYVY:
        return element(job, 0, c ? 4 * x + 2 * c - 2 : 2 * x + 1, y);
    case MCL_FRAME_RGB:
        return element(job, 0, 3 * x + c, y);
    case MCL_FRAME_BGR:
        return element(job, 0, 3 * x + 2 - c, y);
    case MCL_FRAME_RGBA:
    case MCL_FRAME_RGBX:
        return element(job, 0, 4 * x + c, y);
    case MCL_FRAME_BGRA:
    case MCL_FRAME_BGRX:
        return element(job, 0, 4 * x + (c < 3 ? 2 - c : c), y);
    default:
        return element(job, is_grey(job->frame.format) ? 0 : c, x, y);
    }
}

/* ---- Geometry ---- */

static double limit(double x, double least, double most) {
    return fmin(fmax(x, least), most);
}

static rectangle crop_of(const frame_reference_job *job) {
    const mcl_frame_crop *c = &job->crop;
    if (!c->width)
        return (rectangle){0, 0, (double)job->frame.width, (double)job->frame.height};
    return (rectangle){(double)c->x, (double)c->y, (double)c->width, (double)c->height};
}

/* The part of the crop that is in the frame. */
static rectangle seen_part(const frame_reference_job *job) {
    const rectangle c = crop_of(job);
    const double x = fmax(c.x, 0), y = fmax(c.y, 0);
    return (rectangle){x, y, fmin(c.x + c.width, (double)job->frame.width) - x,
                       fmin(c.y + c.height, (double)job->frame.height) - y};
}

static double crop_start(double scaled, double output) {
    return scaled > output ? -rint((scaled - output) / 2) : floor((output - scaled) / 2);
}

/* Where a picture of `size` lands in the output. */
static rectangle fitted(const frame_reference_job *job, pair size) {
    const pair out = {(double)job->width, (double)job->height};
    if (job->crop.fit == MCL_FRAME_STRETCH)
        return (rectangle){0, 0, out.x, out.y};
    if (job->crop.fit == MCL_FRAME_TOP_LEFT)
        return (rectangle){0, 0, limit(floor(out.y * size.x / size.y), 1, out.x),
                           limit(floor(out.x * size.y / size.x), 1, out.y)};
    const double side = (double)job->crop.short_side, ratio = fmin(out.x / size.x, out.y / size.y);
    pair to = {fmax(rint(size.x * ratio), 1), fmax(rint(size.y * ratio), 1)};
    if (job->crop.fit == MCL_FRAME_CENTRE_CROP && side > 0)
        to = (pair){floor(side * size.x / fmin(size.x, size.y)),
                    floor(side * size.y / fmin(size.x, size.y))};
    else if (job->crop.fit == MCL_FRAME_CENTRE_CROP)
        to = (pair){fmax(out.x, floor(out.y * size.x / size.y)),
                    fmax(out.y, floor(out.x * size.y / size.x))};
    return (rectangle){crop_start(to.x, out.x), crop_start(to.y, out.y), to.x, to.y};
}

/* A point of the crop, whose corner is at (0, 0). */
typedef struct origin {
    pair at, ratio;
    double share; /* of the frame in the pixel. The rest is padding */
} origin;

static origin unfit(const frame_reference_job *job, pair point) {
    const rectangle crop = crop_of(job);
    const int turns = (job->crop.quarter_turns % 4 + 4) % 4;
    const pair shown = {crop.width * fmax(job->crop.pixel_shape[0], 1),
                        crop.height * fmax(job->crop.pixel_shape[1], 1)};
    const rectangle box = fitted(job, turns % 2 ? (pair){shown.y, shown.x} : shown);
    pair at = {point.x - box.x, point.y - box.y}, scaled = {box.width, box.height};
    const bool inside = at.x > 0 && at.x <= scaled.x && at.y > 0 && at.y <= scaled.y;
    if (job->crop.mirror)
        at.x = scaled.x - at.x;
    for (int i = 0; i < turns; i++) {
        at = (pair){at.y, scaled.x - at.x};
        scaled = (pair){scaled.y, scaled.x};
    }
    return (origin){{at.x * crop.width / scaled.x, at.y * crop.height / scaled.y},
                    {crop.width / scaled.x, crop.height / scaled.y},
                    inside};
}

/* Solves the warp's two equations for the source's x and y. */
static pair unwarp_point(const double *m, double x, double y) {
    x -= 0.5, y -= 0.5;
    const double a = m[0] - x * m[6], b = m[1] - x * m[7], e = x * m[8] - m[2];
    const double c = m[3] - y * m[6], d = m[4] - y * m[7], f = y * m[8] - m[5];
    return (pair){(e * d - b * f) / (a * d - b * c) + 0.5, (a * f - e * c) / (a * d - b * c) + 0.5};
}

static double share_inside(const frame_reference_job *job, double at, double size) {
    if (job->plan.filter == MCL_FRAME_NEAREST)
        return at >= 0 && at < size;
    return limit(at + 0.5, 0, 1) * limit(size + 0.5 - at, 0, 1);
}

static origin unwarp(const frame_reference_job *job, pair point, pair nudge) {
    const double h = 1e-5;
    const pair at = unwarp_point(job->crop.warp, point.x, point.y);
    const pair right = unwarp_point(job->crop.warp, point.x + h, point.y);
    const pair below = unwarp_point(job->crop.warp, point.x, point.y + h);
    origin o = {.at = {at.x + nudge.x, at.y + nudge.y},
                .ratio = {fmin(hypot(right.x - at.x, below.x - at.x) / h, 16),
                          fmin(hypot(right.y - at.y, below.y - at.y) / h, 16)}};
    const rectangle crop = crop_of(job), seen = seen_part(job);
    o.share = share_inside(job, crop.x + o.at.x - seen.x, seen.width) *
              share_inside(job, crop.y + o.at.y - seen.y, seen.height);
    return o;
}

/* ---- Filters ---- */

/* A run of pixels along one axis. */
typedef struct extent {
    double start, length;
} extent;

/* A filter over the samples of one axis. */
typedef struct window {
    bool cubic;
    double centre, stretch;
    ptrdiff_t first, last;
} window;

static window window_around(mcl_frame_filter filter, double centre, double ratio, double first,
                            double last) {
    const bool cubic = filter == MCL_FRAME_BICUBIC;
    const double stretch = cubic || filter == MCL_FRAME_ANTIALIASED ? fmax(ratio, 1) : 1;
    const double reach = (cubic ? 2 : 1) * stretch;
    return (window){cubic, centre, stretch, (ptrdiff_t)fmax(floor(centre - reach), first),
                    (ptrdiff_t)fmin(ceil(centre + reach), last)};
}

/* The cubic is Keys's, with a = -0.5. */
static double weight_at(window w, ptrdiff_t i) {
    const double t = fabs((double)i - w.centre) / w.stretch;
    if (!w.cubic)
        return fmax(1 - t, 0);
    return t < 1 ? (1 - t) * (1 + t - 1.5 * t * t) : t < 2 ? (1 - t) * (2 - t) * (2 - t) / 2 : 0;
}

static bool overhangs(const frame_reference_job *job) {
    const rectangle crop = crop_of(job), seen = seen_part(job);
    return !job->crop.warp && (seen.width < crop.width || seen.height < crop.height);
}

/* The share of the filter at `at` that falls on the `seen` part of the crop. */
static double share_seen(const frame_reference_job *job, double at, double ratio, extent crop,
                         extent seen) {
    if (job->plan.filter == MCL_FRAME_NEAREST)
        return at >= seen.start && at < seen.start + seen.length;
    const window w =
        window_around(job->plan.filter, at - 0.5, ratio, crop.start, crop.start + crop.length - 1);
    double inside = 0, total = 0;
    for (ptrdiff_t i = w.first; i <= w.last; i++) {
        total += weight_at(w, i);
        if ((double)i >= seen.start && (double)i < seen.start + seen.length)
            inside += weight_at(w, i);
    }
    return inside / total;
}

/* The window at `at`, over the `seen` part of a frame of `size`. A sample stands for `shared`
 * pixels, and the first lies at pixel `sited`. */
static window window_of(const frame_reference_job *job, double at, double ratio, extent seen,
                        double size, double shared, double sited) {
    const mcl_frame_filter filter = job->plan.filter;
    const double low = seen.start, high = seen.start + seen.length - 1;
    if (filter == MCL_FRAME_NEAREST) {
        const double i = floor(limit(floor(at), low, high) / shared);
        return window_around(filter, i, 1, i, i);
    }
    /* How far the filter's centre follows a point past the outermost pixels. */
    const double widened = overhangs(job) ? limit(ratio, 1, 4096) : 1;
    const double margin = filter == MCL_FRAME_BICUBIC                         ? widened / 2
                          : filter == MCL_FRAME_ANTIALIASED && overhangs(job) ? widened * 0.99
                                                                              : 0;
    const double top = ceil(size / shared) - 1;
    const double centre = (limit(at - 0.5, low - margin, high + margin) - sited) / shared;
    const double first = limit(floor((low - sited) / shared), 0, top);
    const double last = limit(ceil((high - sited) / shared), 0, top);
    return window_around(filter, shared > 1 ? limit(centre, 0, top) : centre, ratio / shared, first,
                         last);
}

static pair siting_of(const mcl_frame_desc *frame) {
    const pair shared = subsampling(frame->format);
    return (pair){frame->siting == MCL_FRAME_SITED_CENTRE ? (shared.x - 1) / 2 : 0,
                  frame->siting == MCL_FRAME_SITED_TOP_LEFT ? 0 : (shared.y - 1) / 2};
}

static double filtered(const frame_reference_job *job, size_t c, origin o) {
    const bool chroma = c > 0 && is_yuv(job->frame.format);
    const pair shared = chroma ? subsampling(job->frame.format) : (pair){1, 1};
    const pair sited = chroma ? siting_of(&job->frame) : (pair){0, 0};
    const rectangle crop = crop_of(job);
    const rectangle seen = seen_part(job);
    const window across = window_of(job, crop.x + o.at.x, o.ratio.x, (extent){seen.x, seen.width},
                                    (double)job->frame.width, shared.x, sited.x);
    const window down = window_of(job, crop.y + o.at.y, o.ratio.y, (extent){seen.y, seen.height},
                                  (double)job->frame.height, shared.y, sited.y);
    const double top = ldexp(1, frame_reference_bits(job->frame.format)) - 1;
    double sum = 0, total = 0;
    for (ptrdiff_t y = down.first; y <= down.last; y++) {
        double row = 0, row_total = 0;
        for (ptrdiff_t x = across.first; x <= across.last; x++) {
            row += weight_at(across, x) * sample(job, c, (size_t)x, (size_t)y);
            row_total += weight_at(across, x);
        }
        row /= row_total; /* Pillow clips grey and RGB between its passes */
        sum += weight_at(down, y) * (is_yuv(job->frame.format) ? row : limit(row, 0, top));
        total += weight_at(down, y);
    }
    return sum / total;
}

/* ---- Colour ---- */

/* Kr and Kb. */
static pair constants_of(const mcl_frame_desc *frame) {
    if (frame->matrix == MCL_FRAME_BT2020)
        return (pair){0.2627, 0.0593};
    if (frame->matrix == MCL_FRAME_SMPTE240M)
        return (pair){0.212, 0.087};
    const bool hd = frame->matrix ? frame->matrix == MCL_FRAME_BT709
                                  : frame->range != MCL_FRAME_FULL &&
                                        (frame->width >= 1280 || frame->height >= 720);
    return hd ? (pair){0.2126, 0.0722} : (pair){0.299, 0.114};
}

static bool is_limited(const mcl_frame_desc *frame) {
    return frame->range ? frame->range == MCL_FRAME_LIMITED : is_yuv(frame->format);
}

/* R, G, B and alpha, from 0 to 1 unless the colour is out of gamut. */
static void source_colour(const frame_reference_job *job, origin o, double rgba[4]) {
    const mcl_frame_format format = job->frame.format;
    const bool limited = is_limited(&job->frame);
    const double k = ldexp(1, frame_reference_bits(format) - 8), top = 256 * k - 1;
    double v[3];
    for (size_t c = 0; c < 3; c++) {
        const double s = filtered(job, c, o);
        if (c > 0 && is_yuv(format))
            v[c] = job->plan.output == MCL_FRAME_TO_GREY
                       ? 0
                       : (s - 128 * k) / (limited ? 224 * k : top);
        else
            v[c] = limited ? (s - 16 * k) / (219 * k) : s / top;
    }
    memcpy(rgba, v, sizeof v);
    rgba[3] = format == MCL_FRAME_RGBA || format == MCL_FRAME_BGRA
                  ? limit(filtered(job, 3, o) / 255, 0, 1)
                  : 1;
    if (!is_yuv(format))
        return;
    const pair K = constants_of(&job->frame);
    rgba[0] = v[0] + 2 * (1 - K.x) * v[2];
    rgba[2] = v[0] + 2 * (1 - K.y) * v[1];
    rgba[1] = (v[0] - K.x * rgba[0] - K.y * rgba[2]) / (1 - K.x - K.y);
}

/* Replaces R, G and B with the output's channels, from 0 to 1. Blue is still the third. */
static void to_output(const frame_reference_job *job, double v[4]) {
    if (job->plan.output == MCL_FRAME_TO_GREY)
        v[0] = 0.299 * v[0] + 0.587 * v[1] + 0.114 * v[2];
    if (job->plan.output == MCL_FRAME_TO_NV12) {
        const pair K = constants_of(&job->dst_frame);
        const bool limited = is_limited(&job->dst_frame);
        const double r = v[0], b = v[2], y = K.x * r + (1 - K.x - K.y) * v[1] + K.y * b;
        v[0] = limited ? (16 + 219 * y) / 255 : y;
        v[1] = (128 + (limited ? 224 : 255) * (b - y) / (2 * (1 - K.y))) / 255;
        v[2] = (128 + (limited ? 224 : 255) * (r - y) / (2 * (1 - K.x))) / 255;
    }
    for (size_t c = 0; c < 3; c++)
        v[c] = limit(v[c], 0, 1);
}

static void colour_at(const frame_reference_job *job, pair point, double spacing, pair nudge,
                      double v[4]) {
    origin o = job->crop.warp ? unwarp(job, point, nudge) : unfit(job, point);
    o.ratio = (pair){o.ratio.x * spacing, o.ratio.y * spacing};
    const rectangle crop = crop_of(job), part = seen_part(job);
    if (part.width <= 0 || part.height <= 0)
        o.share = 0;
    if (o.share > 0 && overhangs(job))
        o.share = share_seen(job, crop.x + o.at.x, o.ratio.x, (extent){crop.x, crop.width},
                             (extent){part.x, part.width}) *
                  share_seen(job, crop.y + o.at.y, o.ratio.y, (extent){crop.y, crop.height},
                             (extent){part.y, part.height});
    double pad[4] = {0, 0, 0, 1};
    for (size_t c = 0; c < 3; c++)
        pad[c] = job->plan.pad[job->plan.output == MCL_FRAME_TO_GREY ? 0 : c] / 255.0;
    double seen[4] = {0};
    if (o.share != 0)
        source_colour(job, o, seen);
    to_output(job, pad);
    to_output(job, seen);
    for (size_t c = 0; c < 4; c++)
        v[c] = limit(pad[c] + (seen[c] - pad[c]) * o.share, 0, 1);
}

/* ---- Stored values ---- */

static bool stores_levels(const mcl_frame_plan_desc *plan) {
    return plan->output == MCL_FRAME_TO_NV12 || (plan->type == MCL_FRAME_U8 && plan->scale == 0);
}

/* Which of R, G, B and alpha an output's channel is. */
static size_t colour_of(const mcl_frame_plan_desc *plan, size_t channel) {
    const bool reversed = plan->output == MCL_FRAME_TO_BGR || plan->output == MCL_FRAME_TO_BGRA;
    return reversed && channel < 3 ? 2 - channel : channel;
}

static double std_of(const mcl_frame_plan_desc *plan, size_t c) {
    return c < 3 && plan->std[c] != 0 ? plan->std[c] : 1;
}

/* The channels of one pixel in the output's order, as they are stored but before rounding. For NV12
 * they are Y, and the U and V of the chroma sample that the pixel shares. */
static void nudged_pixel(const frame_reference_job *job, size_t x, size_t y, pair nudge,
                         double values[4]) {
    const mcl_frame_plan_desc *plan = &job->plan;
    double v[4], chroma[4];
    colour_at(job, (pair){(double)x + 0.5, (double)y + 0.5}, 1, nudge, v);
    if (plan->output == MCL_FRAME_TO_NV12) {
        const pair sited = siting_of(&job->dst_frame);
        const pair point = {(double)(x - x % 2) + sited.x + 0.5,
                            (double)(y - y % 2) + sited.y + 0.5};
        colour_at(job, point, 2, nudge, chroma);
        v[1] = chroma[1], v[2] = chroma[2];
    }
    for (size_t channel = 0; channel < 4; channel++) {
        const size_t c = colour_of(plan, channel);
        const double normal = (v[c] - (c < 3 ? plan->mean[c] : 0)) / std_of(plan, c);
        const double least = plan->type == MCL_FRAME_I8 ? -128 : 0;
        if (stores_levels(plan))
            values[channel] = 255 * v[c];
        else if (plan->scale != 0)
            values[channel] = limit(normal / plan->scale + plan->zero_point, least, least + 255);
        else
            values[channel] = normal;
    }
}

static double from_half(unsigned bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const double size = exponent == 31 ? INFINITY
                        : exponent     ? ldexp(1024 + (bits & 1023), exponent - 25)
                                       : ldexp(bits & 1023, -24);
    return bits & 0x8000 ? -size : size;
}

static size_t channels_of(const mcl_frame_plan_desc *plan) {
    if (plan->output == MCL_FRAME_TO_RGBA || plan->output == MCL_FRAME_TO_BGRA)
        return 4;
    return plan->output == MCL_FRAME_TO_GREY ? 1 : 3;
}

static double stored(const frame_reference_job *job, const uint8_t *entry, size_t x, size_t y,
                     size_t c) {
    if (job->plan.output == MCL_FRAME_TO_NV12)
        return sample(&(frame_reference_job){.frame = job->dst_frame, .memory = {entry}}, c,
                      c ? x / 2 : x, c ? y / 2 : y);
    const mcl_type type = job->plan.type;
    const size_t size = type == MCL_FRAME_F32 ? 4 : type == MCL_FRAME_F16 ? 2 : 1;
    const bool planar = job->plan.layout == MCL_FRAME_NCHW;
    const size_t pixel = planar ? size : size * channels_of(&job->plan);
    const size_t stride = job->dst_stride ? job->dst_stride : job->width * pixel;
    const uint8_t *at = entry + y * stride + x * pixel + c * (planar ? stride * job->height : size);
    if (type == MCL_FRAME_F32) {
        float value;
        memcpy(&value, at, sizeof value);
        return value;
    }
    if (type == MCL_FRAME_F16)
        return from_half(at[0] + 256U * at[1]);
    return type == MCL_FRAME_I8 && at[0] > 127 ? at[0] - 256 : at[0];
}

/* The error of one pixel. The nearest filter may go either way where a warp lands within a float's
 * rounding of the line between two pixels. */
static double pixel_error(const frame_reference_job *job, const uint8_t *entry, size_t x,
                          size_t y) {
    const mcl_frame_plan_desc *plan = &job->plan;
    const bool ties = job->crop.warp && plan->filter == MCL_FRAME_NEAREST;
    const bool steps = stores_levels(plan) || plan->scale != 0;
    const double slack = ties ? 1e-6 * (double)(job->frame.width + job->frame.height) + 1e-4 : 0;
    double errors[4] = {INFINITY, INFINITY, INFINITY, INFINITY}, worst = 0;
    for (int corner = 0; corner < (ties ? 4 : 1); corner++) {
        double values[4];
        nudged_pixel(job, x, y, (pair){corner & 1 ? slack : -slack, corner & 2 ? slack : -slack},
                     values);
        for (size_t c = 0; c < channels_of(plan); c++) {
            const double unit = steps ? 1 : 255 * fabs(std_of(plan, colour_of(plan, c)));
            errors[c] = fmin(errors[c], fabs(stored(job, entry, x, y, c) - values[c]) * unit);
        }
    }
    for (size_t c = 0; c < channels_of(plan); c++)
        worst = fmax(worst, errors[c]);
    return worst;
}

double frame_reference_error(const frame_reference_job *job, const void *entry, size_t step) {
    double worst = 0;
    for (size_t i = 0; i < job->width * job->height; i += step)
        worst = fmax(worst, pixel_error(job, entry, i % job->width, i / job->width));
    return worst;
}
