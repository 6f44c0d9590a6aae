/* The Mandelbrot set, LANES pixels of a row in each work-item. Midgard and CPUs run the lanes as
 * one vector. Later Malis run them one by one, but share the loop's counting and branching among
 * them. A comparison of vectors gives -1 in each lane where it holds, and select(no, yes, mask)
 * picks by lane.
 *
 * Build with -DLANES=2, 4, 8 or 16, and -DBURST=steps. There is no fma(): Midgard emulates it. */
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define WIDE(name) JOIN(name, LANES)
typedef WIDE(float) floats;
typedef WIDE(int) ints;
typedef WIDE(uint) uints;

#define LANE_NUMBERS2 (float2)(0, 1)
#define LANE_NUMBERS4 (float4)(0, 1, 2, 3)
#define LANE_NUMBERS8 (float8)(LANE_NUMBERS4, LANE_NUMBERS4 + 4)
#define LANE_NUMBERS16 (float16)(LANE_NUMBERS8, LANE_NUMBERS8 + 8)

#define GATHER2(table, i, part) (float2)(table[i.lo].part, table[i.hi].part)
#define GATHER4(table, i, part) (float4)(GATHER2(table, i.lo, part), GATHER2(table, i.hi, part))
#define GATHER8(table, i, part) (float8)(GATHER4(table, i.lo, part), GATHER4(table, i.hi, part))
#define GATHER16(table, i, part) (float16)(GATHER8(table, i.lo, part), GATHER8(table, i.hi, part))

#define ESCAPE 65536.0f /* |z| squared; a wide circle keeps the smooth count smooth */

/* 255 to 0 and back, as `phase` goes up by 1. */
ints wave(floats phase) {
    const floats t = fabs(phase - WIDE(convert_float)(WIDE(convert_int)(phase)) - 0.5f);
    return WIDE(convert_int)(t * t * (3060.0f - 4080.0f * t) + 0.5f);
}

/* RGBA, black inside the set, for points that have reached |z|^2 = `norm` after `count` steps. How
 * far past the circle a point has landed gives the fraction of a step, which takes the bands out of
 * the picture. */
ints colour(ints count, floats norm) {
    const floats past = native_log2(native_log2(fmax(fmin(norm, 1e30f), ESCAPE)));
    const floats smooth = WIDE(convert_float)(count) + 2.0f - past;
    const floats phase = 0.11f * native_sqrt(max(smooth, 0.0f));
    const ints rgb = wave(phase + 0.25f) | wave(phase + 0.35f) << 8 | wave(phase + 0.5f) << 16;
    return select(rgb, (ints)0, norm <= ESCAPE) | (int)0xff000000;
}

/* The two largest parts of the set have formulas, so their points need no steps at all. */
ints in_cardioid_or_bulb(floats x, float y) {
    const floats q = (x - 0.25f) * (x - 0.25f) + y * y;
    return (q * (q + x - 0.25f) < 0.25f * y * y) | ((x + 1.0f) * (x + 1.0f) + y * y < 0.0625f);
}

/* Where a work-item's pixels lie, from the middle of the picture. */
floats offset_x(int width, float step) {
    return (WIDE(LANE_NUMBERS) + ((int)get_global_id(0) * LANES - 0.5f * (width - 1))) * step;
}

float offset_y(int height, float step) {
    return (0.5f * (height - 1) - (int)get_global_id(1)) * step;
}

/* z = z^2 + c, as three multiply-adds and an addition. */
void advance(floats *x, floats *y, floats cx, float cy) {
    const floats next_x = *x * *x + (cx - *y * *y);
    *y = (*x + *x) * *y + cy;
    *x = next_x;
}

/* Iterates z itself, which serves while floats can tell neighbouring pixels apart.
 * Rows are padded to `pitch` whole vectors, so there is no tail. */
kernel void direct(global ints *pixels, uint pitch, int width, int height, float step, int limit,
                   float centre_x, float centre_y) {
    const uint column = get_global_id(0), row = get_global_id(1);
    if (column >= pitch || row >= height)
        return;
    const uint index = row * pitch + column;
    const floats cx = centre_x + offset_x(width, step);
    const float cy = centre_y + offset_y(height, step);
    ints count = in_cardioid_or_bulb(cx, cy) & limit; /* the limit stands for "never escapes" */
    floats x = 0.0f, y = 0.0f, seen_x = 0.0f, seen_y = 0.0f;

    /* A step is four operations, and testing it would cost as many again. So take a burst of steps
     * blindly. A lane that escapes in it, even to infinity or NaN, stays where it was before. */
    for (uint burst = 1, next_look = 1;; burst++) {
        floats u = x, v = y;
#pragma unroll
        for (int i = 0; i < BURST; i++)
            advance(&u, &v, cx, cy);
        /* An orbit that comes back to the very same point never escapes. */
        count = select(count, (ints)limit, u == seen_x && v == seen_y);
        const ints going = u * u + v * v <= ESCAPE && count <= limit - BURST;
        if (!any(going))
            break;
        x = select(x, u, going);
        y = select(y, v, going);
        count = select(count, count + BURST, going);
        if (burst == next_look) { /* at ever longer gaps, for any period */
            next_look *= 2;
            seen_x = x;
            seen_y = y;
        }
    }

    /* Then go through the last burst again, to find the step at which each lane escaped. */
    floats norm = x * x + y * y;
    while (any(norm <= ESCAPE && count < limit)) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const ints going = norm <= ESCAPE;
            advance(&x, &y, cx, cy);
            norm = select(norm, x * x + y * y, going);
            count -= going;
        }
    }
    pixels[index] = colour(count, select(norm, (floats)0.0f, count > limit));
}

/* Deep zooms without doubles. The host has worked out the orbit Z of the picture's centre, from
 * orbit[0] = 0 to orbit[last]. A pixel iterates only its difference from that, d = z - Z, which a
 * float holds well however small it is: the next d is (Z + z) d + dc. */
kernel void perturbed(global ints *pixels, uint pitch, int width, int height, float step, int limit,
                      global const float2 *orbit, uint last) {
    const uint column = get_global_id(0), row = get_global_id(1);
    if (column >= pitch || row >= height)
        return;
    const uint index = row * pitch + column;
    const floats dcx = offset_x(width, step);
    const float dcy = offset_y(height, step);
    floats dx = 0.0f, dy = 0.0f, norm;
    uints at = 0;
    ints count = 0;

    while (true) {
        const floats orbit_x = WIDE(GATHER)(orbit, at, x), orbit_y = WIDE(GATHER)(orbit, at, y);
        const floats x = orbit_x + dx, y = orbit_y + dy;
        norm = x * x + y * y;
        const ints going = norm <= ESCAPE && count < limit;
        if (!any(going))
            break;

        /* Once z is nearer to 0 than to Z, or the orbit has run out, start it again with d = z. */
        const ints restart = norm < dx * dx + dy * dy || at == last;
        const floats sum_x = select(orbit_x + x, x, restart);
        const floats sum_y = select(orbit_y + y, y, restart);
        const floats old_x = select(dx, x, restart), old_y = select(dy, y, restart);
        dx = select(old_x, sum_x * old_x + (dcx - sum_y * old_y), going);
        dy = select(old_y, sum_x * old_y + (dcy + sum_y * old_x), going);
        at = select(at, (uints)0, restart) - WIDE(as_uint)(going);
        count -= going;
    }
    pixels[index] = colour(count, norm);
}
