#include "geometry.h"

#include <math.h>

#define MOST_SHORT_SIDE 65536
#define MOST_PIXEL_SIDE 1000000
#define MOST_SCALED_SIDE (1 << 30) /* fixed_quotient takes no more */

typedef struct matrix {
    double at[3][3];
} matrix;

/* A crop, worked out. Pairs are x, y. */
typedef struct geometry {
    int first[2], size[2]; /* in the frame, or past its edges */
    bool transposed;
    bool reversed[2];            /* for each of the frame's axes */
    int64_t start[2], scaled[2]; /* of the scaled rectangle, on the output's axes */
    matrix to_source;
} geometry;

static matrix multiply(matrix a, matrix b) {
    matrix product = {{{0}}};
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 3; column++)
            for (size_t k = 0; k < 3; k++)
                product.at[row][column] += a.at[row][k] * b.at[k][column];
    return product;
}

static matrix translation(double x, double y) {
    return (matrix){{{1, 0, x}, {0, 1, y}, {0, 0, 1}}};
}

/* Any multiple of a warp's matrix is the same warp. This one has entries of at most 1. */
static matrix normalised(matrix m) {
    double largest = 0;
    for (size_t i = 0; i < 9; i++)
        largest = fmax(largest, fabs(m.at[i / 3][i % 3]));
    for (size_t i = 0; largest > 0 && i < 9; i++)
        m.at[i / 3][i % 3] /= largest;
    return m;
}

static cl_int invert_warp(const double warp[9], matrix *inverse) {
    matrix m;
    for (size_t i = 0; i < 9; i++) {
        if (!isfinite(warp[i]))
            return MCL_FAIL(CL_INVALID_VALUE, "number %zu of the warp is not finite", i);
        m.at[i / 3][i % 3] = warp[i];
    }
    m = normalised(m);
    for (size_t i = 0; i < 9; i++) {
        const size_t r = i / 3, c = i % 3;
        inverse->at[c][r] = m.at[(r + 1) % 3][(c + 1) % 3] * m.at[(r + 2) % 3][(c + 2) % 3] -
                            m.at[(r + 1) % 3][(c + 2) % 3] * m.at[(r + 2) % 3][(c + 1) % 3];
    }
    /* The determinant counts as 0 if it is lost in the rounding of its own terms. */
    double determinant = 0, terms = 0;
    for (size_t c = 0; c < 3; c++) {
        determinant += m.at[0][c] * inverse->at[c][0];
        terms += fabs(m.at[0][c]) * (fabs(m.at[1][(c + 1) % 3] * m.at[2][(c + 2) % 3]) +
                                     fabs(m.at[1][(c + 2) % 3] * m.at[2][(c + 1) % 3]));
    }
    if (fabs(determinant) <= 1e-14 * terms + 1e-100)
        return MCL_FAIL(CL_INVALID_VALUE, "the warp's matrix has no inverse");
    for (size_t i = 0; i < 9; i++)
        inverse->at[i / 3][i % 3] *= (warp[8] == 0 ? 1 : m.at[2][2]) / determinant;
    return CL_SUCCESS;
}

/* Python's round: a tie goes to the even number, whatever the processor's rounding mode. */
static int64_t round_to_even(double x) {
    return (int64_t)(x - remainder(x, 1));
}

static void letterbox(const int64_t size[2], const int output[2], geometry *g) {
    const double ratio = fmin(output[0] / (double)size[0], output[1] / (double)size[1]);
    for (size_t axis = 0; axis < 2; axis++) {
        const int64_t scaled = round_to_even((double)size[axis] * ratio);
        g->scaled[axis] = scaled > 0 ? scaled : 1;
        g->start[axis] = (output[axis] - g->scaled[axis]) / 2;
    }
}

static void top_left(const int64_t size[2], const int output[2], geometry *g) {
    const size_t filled = output[1] * size[0] < output[0] * size[1];
    const int64_t other = output[filled] * size[!filled] / size[filled];
    g->scaled[!filled] = other > 0 ? other : 1;
}

/* One side gets a set length, and the other is truncated. A side that falls short is padded. */
static void centre_crop(const int64_t size[2], const int output[2], size_t short_side,
                        geometry *g) {
    const size_t set = short_side ? size[1] < size[0] : output[1] * size[0] > output[0] * size[1];
    const int64_t length = short_side ? (int64_t)short_side : output[set];
    for (size_t axis = 0; axis < 2; axis++) {
        const int64_t scaled = length * size[axis] / size[set];
        g->scaled[axis] = scaled > 0 ? scaled : 1;
        const int64_t excess = g->scaled[axis] - output[axis];
        g->start[axis] = excess > 0 ? -round_to_even((double)excess / 2) : -excess / 2;
    }
}

static cl_int fit(const mcl_frame_crop *crop, const int output[2], geometry *g) {
    const unsigned turns = (unsigned)crop->quarter_turns % 4;
    g->transposed = turns % 2;
    g->reversed[0] = turns >= 2;
    g->reversed[1] = turns == 1 || turns == 2;
    g->reversed[g->transposed] ^= crop->mirror;

    const unsigned *pixel =
        crop->pixel_shape[0] || crop->pixel_shape[1] ? crop->pixel_shape : (const unsigned[]){1, 1};
    if (!pixel[0] || !pixel[1] || pixel[0] > MOST_PIXEL_SIDE || pixel[1] > MOST_PIXEL_SIDE)
        return MCL_FAIL(CL_INVALID_VALUE, "a pixel's shape is %u:%u, but each must be from 1 to %d",
                        pixel[0], pixel[1], MOST_PIXEL_SIDE);
    const int64_t shown[2] = {(int64_t)g->size[0] * pixel[0], (int64_t)g->size[1] * pixel[1]};
    const int64_t turned[2] = {shown[g->transposed], shown[!g->transposed]};
    if (crop->short_side && crop->fit != MCL_FRAME_CENTRE_CROP)
        return MCL_FAIL(CL_INVALID_VALUE, "short_side needs the fit MCL_FRAME_CENTRE_CROP");
    if (crop->short_side > MOST_SHORT_SIDE)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "a short_side of %zu is past the limit of %d",
                        crop->short_side, MOST_SHORT_SIDE);
    if (crop->fit == MCL_FRAME_LETTERBOX)
        letterbox(turned, output, g);
    else if (crop->fit == MCL_FRAME_CENTRE_CROP)
        centre_crop(turned, output, crop->short_side, g);
    else if (crop->fit == MCL_FRAME_TOP_LEFT)
        top_left(turned, output, g);
    else if (crop->fit != MCL_FRAME_STRETCH)
        return MCL_FAIL(CL_INVALID_VALUE, "there is no fit %d", (int)crop->fit);
    if (g->scaled[0] > MOST_SCALED_SIDE || g->scaled[1] > MOST_SCALED_SIDE)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "pixels of the shape %u:%u are too thin for this crop",
                        pixel[0], pixel[1]);

    g->to_source.at[2][2] = 1;
    for (size_t axis = 0; axis < 2; axis++) {
        const size_t along = axis ^ g->transposed;
        const double step = (g->reversed[axis] ? -1 : 1) * g->size[axis] / (double)g->scaled[along];
        const int edge = g->first[axis] + (g->reversed[axis] ? g->size[axis] : 0);
        g->to_source.at[axis][along] = step;
        g->to_source.at[axis][2] = edge - step * (double)g->start[along];
    }
    return CL_SUCCESS;
}

static cl_int work_out(const int frame[2], const mcl_frame_crop *crop, const int output[2],
                       geometry *g) {
    *g = (geometry){.size = {frame[0], frame[1]}, .scaled = {output[0], output[1]}};
    if (crop->x || crop->y || crop->width || crop->height) {
        MCL_TRY(mcl_frame_check_sides("a rectangle", crop->width, crop->height));
        if (crop->x < -MCL_FRAME_MAX_SIDE || crop->x > MCL_FRAME_MAX_SIDE ||
            crop->y < -MCL_FRAME_MAX_SIDE || crop->y > MCL_FRAME_MAX_SIDE)
            return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                            "a rectangle at (%td, %td) is past the limit of %d", crop->x, crop->y,
                            MCL_FRAME_MAX_SIDE);
        g->first[0] = (int)crop->x, g->first[1] = (int)crop->y;
        g->size[0] = (int)crop->width, g->size[1] = (int)crop->height;
    }
    if (!crop->warp)
        return fit(crop, output, g);

    if (crop->quarter_turns || crop->mirror || crop->fit || crop->short_side ||
        crop->pixel_shape[0] || crop->pixel_shape[1])
        return MCL_FAIL(CL_INVALID_VALUE,
                        "a warp cannot be combined with turns, a mirror, a fit or a pixel shape");
    matrix inverse;
    MCL_TRY(invert_warp(crop->warp, &inverse));
    /* OpenCV's matrices put a pixel's centre on whole numbers. */
    g->to_source = multiply(translation(g->first[0] + 0.5, g->first[1] + 0.5),
                            multiply(inverse, translation(-0.5, -0.5)));
    return CL_SUCCESS;
}

/* The quotient with 32 bits of fraction, rounded up, and wrapping as the kernel's sums do. */
static uint64_t fixed_quotient(int64_t numerator, int64_t denominator) {
    const int64_t rest = (numerator % denominator + denominator) % denominator;
    const uint64_t whole = (uint64_t)((numerator - rest) / denominator);
    return (whole << 32) +
           (((uint64_t)rest << 32) + (uint64_t)denominator - 1) / (uint64_t)denominator;
}

/* Both numbers are rounded up, by so little that a position never passes the next place where an
 * exact one can lie. The nearest filter therefore picks the pixel that exact arithmetic picks. */
static frame_axis axis_of(const geometry *g, size_t axis) {
    const size_t along = axis ^ g->transposed;
    const int64_t size = g->reversed[axis] ? -g->size[axis] : g->size[axis];
    const int64_t edge = g->first[axis] + (g->reversed[axis] ? g->size[axis] : 0);
    const int64_t scaled = g->scaled[along];
    const uint64_t step = fixed_quotient(size, 2 * scaled);
    const uint64_t origin =
        fixed_quotient((2 * edge - 1) * scaled - 2 * g->start[along] * size, 2 * scaled);
    return (frame_axis){(cl_uint)(origin >> 16), origin & 0xFFFF, (cl_uint)(step >> 16),
                        step & 0xFFFF};
}

static void set_scale(const geometry *g, const int output[2], frame_region *region) {
    region->flags = (g->transposed ? FRAME_TRANSPOSED : 0) |
                    (region->overhang[0] || region->overhang[1] ? FRAME_OVERHANGS : 0);
    for (size_t axis = 0; axis < 2; axis++) {
        const int64_t start = g->start[axis], end = start + g->scaled[axis];
        region->begin[axis] = start > 0 ? (int)start : 0;
        region->end[axis] = end < output[axis] ? (int)end : output[axis];
        region->ratio[axis] = (float)(g->size[axis] / (double)g->scaled[axis ^ g->transposed]);
        region->axes[axis] = axis_of(g, axis);
    }
}

static mcl_frame_point project(const double m[9], double x, double y) {
    const double w = m[6] * x + m[7] * y + m[8];
    return (mcl_frame_point){(m[0] * x + m[1] * y + m[2]) / w, (m[3] * x + m[4] * y + m[5]) / w};
}

static void flatten(matrix m, double flat[9]) {
    for (size_t i = 0; i < 9; i++)
        flat[i] = m.at[i / 3][i % 3];
}

static void set_warp(const geometry *g, const int output[2], frame_region *region) {
    const matrix from_halves = {{{0.5, 0, output[0] / 2.0}, {0, 0.5, output[1] / 2.0}, {0, 0, 1}}};
    const matrix centred = multiply(g->to_source, from_halves);
    for (size_t axis = 0; axis < 2; axis++) {
        const double centre = centred.at[axis][2] / centred.at[2][2];
        region->anchor[axis] = (int)fmin(fmax(centre, region->first[axis]), region->last[axis]);
        region->end[axis] = output[axis];
    }
    const matrix warp = normalised(
        multiply(translation(-0.5 - region->anchor[0], -0.5 - region->anchor[1]), centred));
    /* With a 1 in its last row, an affine warp that moves by whole pixels stays exact. */
    const bool affine = warp.at[2][0] == 0 && warp.at[2][1] == 0 && fabs(warp.at[2][2]) > 1e-30;
    for (size_t i = 0; i < 9; i++)
        region->warp[i / 3][i % 3] = (float)(warp.at[i / 3][i % 3] / (affine ? warp.at[2][2] : 1));
    region->flags = FRAME_WARPED;
}

cl_int mcl_frame_region_of(const int frame[2], const mcl_frame_crop *crop, const int output[2],
                           frame_region *region) {
    geometry g;
    MCL_TRY(work_out(frame, crop, output, &g));
    *region = (frame_region){0};
    for (size_t axis = 0; axis < 2; axis++) {
        const int first = g.first[axis], last = first + g.size[axis] - 1;
        region->first[axis] = first > 0 ? first : 0;
        region->last[axis] = last < frame[axis] ? last : frame[axis] - 1;
        region->overhang[axis] =
            (cl_uint)(region->first[axis] - first) | (cl_uint)(last - region->last[axis]) << 16;
    }
    if (region->first[0] > region->last[0] || region->first[1] > region->last[1])
        *region = (frame_region){0}; /* all padding */
    else if (crop->warp)
        set_warp(&g, output, region);
    else
        set_scale(&g, output, region);
    return CL_SUCCESS;
}

cl_int mcl_frame_place(size_t frame_width, size_t frame_height, const mcl_frame_crop *crop,
                       size_t output_width, size_t output_height, mcl_frame_placement *placement) {
    MCL_TRY(mcl_frame_check_sides("a frame", frame_width, frame_height));
    MCL_TRY(mcl_frame_check_sides("an output", output_width, output_height));
    geometry g;
    MCL_TRY(work_out((int[]){(int)frame_width, (int)frame_height},
                     crop ? crop : &(mcl_frame_crop){0},
                     (int[]){(int)output_width, (int)output_height}, &g));
    *placement = (mcl_frame_placement){.box = {(double)g.start[0], (double)g.start[1],
                                               (double)(g.start[0] + g.scaled[0]),
                                               (double)(g.start[1] + g.scaled[1])}};
    flatten(g.to_source, placement->to_source);
    return CL_SUCCESS;
}

mcl_frame_point mcl_frame_point_to_source(const mcl_frame_placement *placement,
                                          mcl_frame_point point) {
    return project(placement->to_source, point.x, point.y);
}

/* This has no loop over the corners, because GCC 12 for arm64 crashes as it vectorises one. */
mcl_frame_box mcl_frame_box_to_source(const mcl_frame_placement *placement, mcl_frame_box box) {
    const mcl_frame_point a = project(placement->to_source, box.left, box.top),
                          b = project(placement->to_source, box.right, box.top),
                          c = project(placement->to_source, box.left, box.bottom),
                          d = project(placement->to_source, box.right, box.bottom);
    return (mcl_frame_box){
        fmin(fmin(a.x, b.x), fmin(c.x, d.x)), fmin(fmin(a.y, b.y), fmin(c.y, d.y)),
        fmax(fmax(a.x, b.x), fmax(c.x, d.x)), fmax(fmax(a.y, b.y), fmax(c.y, d.y))};
}
