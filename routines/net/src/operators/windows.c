/* Operators in which each result is a few weighted taps along each axis. The host settles every
 * rule of rounding and padding in the tables of taps, so one kernel serves them all. */
#include "operator.h"

#include <inttypes.h>
#include <math.h>

static int64_t within(int64_t index, int64_t size) {
    return index < 0 ? 0 : index >= size ? size - 1 : index;
}

void mcl_net_pads_of(const net_call *c, int count, const int64_t *sizes, const int64_t *reach,
                     const int64_t *strides, int64_t *pads) {
    const bool upper = mcl_net_text_is(c, "auto_pad", "", "SAME_UPPER");
    mcl_net_fill(c, "pads", 2 * count, 0, pads);
    for (int i = 0; i < count && (upper || mcl_net_text_is(c, "auto_pad", "", "SAME_LOWER")); i++) {
        const int64_t wanted = (sizes[i] - 1) / strides[i] * strides[i] + reach[i] - sizes[i];
        const int64_t total = wanted > 0 ? wanted : 0;
        pads[i] = upper ? total / 2 : total - total / 2;
        pads[count + i] = total - pads[i];
    }
}

net_tensor *mcl_net_op_pool(const net_call *c) {
    const int count = c->in[0]->shape.rank - 2;
    const int64_t *sizes = c->in[0]->shape.dims + 2;
    const bool counts_pads = mcl_net_whole_of(c, "count_include_pad", 0),
               rounds_up = mcl_net_whole_of(c, "ceil_mode", 0);
    int64_t window[RANKS], strides[RANKS], dilations[RANKS], reach[RANKS], pads[2 * RANKS];
    net_taps taps[RANKS];
    NET_NEED(c->g, count > 0 && mcl_net_has(c, "kernel_shape"),
             "it needs a kernel_shape, and a tensor of rank 3 or more");
    mcl_net_fill(c, "kernel_shape", count, 1, window);
    mcl_net_fill(c, "strides", count, 1, strides);
    mcl_net_fill(c, "dilations", count, 1, dilations);
    for (int i = 0; i < count; i++)
        reach[i] = (window[i] - 1) * dilations[i] + 1;
    mcl_net_pads_of(c, count, sizes, reach, strides, pads);
    for (int i = 0; i < count; i++) {
        const int64_t room =
            pads[i] + sizes[i] + pads[count + i] - reach[i] + (rounds_up ? strides[i] - 1 : 0);
        NET_NEED(c->g, room >= 0 && sizes[i] > 0,
                 "its input, of the shape %s, is smaller than its window",
                 mcl_net_spell(&c->in[0]->shape).text);
        const bool starts_in_padding =
            rounds_up && room / strides[i] * strides[i] >= pads[i] + sizes[i];
        taps[i] = mcl_net_new_taps(c->g, 2 + i, room / strides[i] + !starts_in_padding, window[i]);
        for (int64_t out = 0; out < taps[i].size; out++) {
            net_tap *row = taps[i].taps + out * window[i];
            float counted = 0;
            for (int64_t t = 0, at = out * strides[i] - pads[i]; t < window[i];
                 t++, at += dilations[i]) {
                row[t] = (net_tap){(cl_int)within(at, sizes[i]), at >= 0 && at < sizes[i]};
                counted += counts_pads ? (float)(at < sizes[i] + pads[count + i]) : row[t].weight;
            }
            for (int64_t t = 0; c->code == NET_ADD && counted > 0 && t < window[i]; t++)
                row[t].weight /= counted;
        }
    }
    return mcl_net_window(c->g, (net_op)c->code, c->in[0], taps, count,
                          c->code == NET_MAX ? -INFINITY : 0);
}

static net_taps padding_taps(const net_call *c, int axis, int64_t before, int64_t after) {
    const int64_t size = c->in[0]->shape.dims[axis];
    const bool constant = mcl_net_text_is(c, "mode", "constant", "constant");
    const bool reflect = mcl_net_text_is(c, "mode", "", "reflect"),
               wrap = mcl_net_text_is(c, "mode", "", "wrap");
    /* Negative pads cut first, and the other modes repeat what is left. */
    const int64_t first = before < 0 ? -before : 0, kept = size - first + (after < 0 ? after : 0);
    NET_NEED(c->g, kept > 0 || (constant && size > 0), "axis %d has nothing left to pad", axis);
    const int64_t period = reflect ? (kept > 1 ? 2 * kept - 2 : 1) : kept;
    const net_taps taps = mcl_net_new_taps(c->g, axis, before + size + after, 1);
    for (int64_t out = 0; out < taps.size; out++) {
        const int64_t at = out - before - first,
                      phase = reflect || wrap ? (at % period + period) % period : 0;
        const int64_t index = reflect && phase >= kept ? period - phase
                              : reflect || wrap        ? phase
                                                       : within(at, kept);
        taps.taps[out] =
            (net_tap){(cl_int)within(first + index, size), !constant || (at >= 0 && at < kept)};
    }
    return taps;
}

net_tensor *mcl_net_op_pad(const net_call *c) {
    net_tensor *x = c->in[0];
    const net_list pads = mcl_net_list(c, "pads", 1), axes = mcl_net_list(c, NULL, 3);
    const size_t count = axes.count ? axes.count : (size_t)x->shape.rank;
    const float value = (float)mcl_net_setting(c, "value", 2, 0);
    bool is_border =
        x->shape.rank == 4 && value == 0 && mcl_net_text_is(c, "mode", "constant", "constant");
    int64_t border[4] = {0};
    net_taps taps[RANKS];
    int used = 0;
    mcl_net_axis_set(c, axes, x->shape.rank);
    NET_NEED(c->g, pads.count == 2 * count, "it has %zu pads for %zu axes", pads.count, count);
    for (size_t i = 0; i < count; i++) {
        const int axis = axes.count ? mcl_net_axis(c, axes.values[i], x->shape.rank) : (int)i;
        const int64_t before = pads.values[i], after = pads.values[count + i];
        if (!before && !after)
            continue;
        taps[used++] = padding_taps(c, axis, before, after);
        is_border &= axis >= 2 && before >= 0 && after >= 0;
        if (is_border)
            border[axis - 2] = before, border[axis] = after;
    }
    net_tensor *padded = mcl_net_window(c->g, NET_ADD, x, taps, used, value);
    if (is_border && used && !x->data) {
        padded->unpadded = x;
        memcpy(padded->pads, border, sizeof border);
    }
    return padded;
}

net_tensor *mcl_net_op_gather(const net_call *c) {
    net_tensor *x = c->in[0];
    const int axis = mcl_net_axis(c, mcl_net_whole_of(c, "axis", 0), x->shape.rank);
    const int64_t size = x->shape.dims[axis];
    const net_list indices = mcl_net_list(c, NULL, 1);
    const net_taps taps = mcl_net_new_taps(c->g, axis, (int64_t)indices.count, 1);
    for (size_t i = 0; i < indices.count; i++) {
        const int64_t index = indices.values[i];
        NET_NEED(c->g, index >= -size && index < size,
                 "the index %" PRId64 " is outside an axis of %" PRId64, index, size);
        taps.taps[i] = (net_tap){(cl_int)(index < 0 ? index + size : index), 1};
    }
    net_shape shape = {0};
    for (int i = 0; i < x->shape.rank; i++)
        for (int j = 0; j < (i == axis ? c->in[1]->shape.rank : 1); j++)
            mcl_net_push(c->g, &shape, i == axis ? c->in[1]->shape.dims[j] : x->shape.dims[i]);
    x = indices.count == 1 ? mcl_net_slice(c->g, x, axis, taps.taps->index, 1)
                           : mcl_net_window(c->g, NET_ADD, x, &taps, 1, 0);
    return mcl_net_reshape(c->g, x, shape);
}

/* Where a result lies in the source. This is in float32, so that ties fall as in ONNX Runtime. */
static float source_of(const net_call *c, int64_t index, float scale, int64_t from, int64_t to) {
#define MODE(text)                                                                                 \
    mcl_net_text_is(c, "coordinate_transformation_mode",                                           \
                    c->opset < 11 ? "asymmetric" : "half_pixel", text)
    const float at = (float)index, centred = (at + 0.5F) / scale - 0.5F;
    if (MODE("asymmetric"))
        return at / scale;
    if (MODE("tf_half_pixel_for_nn"))
        return (at + 0.5F) / scale;
    if (MODE("half_pixel_symmetric"))
        return (float)from / 2 * (1 - (float)to / (scale * (float)from)) + centred;
    if (!MODE("align_corners"))
        return to == 1 && MODE("pytorch_half_pixel") ? 0 : centred;
    NET_SUPPORT(
        c->g, fabsf(scale * (float)from - (float)to) < 1e-3F,
        "align_corners with a scale that gives no whole size means one thing to the standard "
        "and another to ONNX Runtime: give it sizes instead");
    return to == 1 ? 0 : at * (float)(from - 1) / (float)(to - 1);
}

static float nearest_to(const net_call *c, float at, float scale) {
    const char *usual = c->opset >= 11 ? "round_prefer_floor" : scale < 1 ? "ceil" : "floor";
#define ROUNDS(text) mcl_net_text_is(c, "nearest_mode", usual, text)
    return ROUNDS("floor")               ? floorf(at)
           : ROUNDS("ceil")              ? ceilf(at)
           : ROUNDS("round_prefer_ceil") ? floorf(at + 0.5F)
                                         : ceilf(at - 0.5F);
}

static float cubic(float x, float a) {
    return x <= 1  ? ((a + 2) * x - (a + 3)) * x * x + 1
           : x < 2 ? ((a * x - 5 * a) * x + 8 * a) * x - 4 * a
                   : 0;
}

static net_taps resizing_taps(const net_call *c, int axis, float scale, int64_t to) {
    const int64_t from = c->in[0]->shape.dims[axis];
    const bool nearest = mcl_net_text_is(c, "mode", "nearest", "nearest"),
               linear = mcl_net_text_is(c, "mode", "", "linear");
    const bool excludes = mcl_net_whole_of(c, "exclude_outside", 0);
    const float squeeze = mcl_net_whole_of(c, "antialias", 0) ? fminf(scale, 1) : 1,
                a = mcl_net_real_of(c, "cubic_coeff_a", -0.75F);
    const int64_t reach = (int64_t)fminf(ceilf((linear ? 1.0F : 2.0F) / squeeze), 0x1p30F);
    const net_taps taps = mcl_net_new_taps(c->g, axis, to, nearest ? 1 : 2 * reach);
    for (int64_t out = 0; out < to; out++) {
        const float at = source_of(c, out, scale, from, to);
        const int64_t first =
            nearest ? (int64_t)nearest_to(c, at, scale) : (int64_t)floorf(at) + 1 - reach;
        net_tap *row = taps.taps + out * taps.count;
        float total = 0;
        for (int64_t t = 0; t < taps.count; t++) {
            const float away = fabsf((float)(first + t) - at) * squeeze;
            const float weight = nearest                                            ? 1
                                 : excludes && within(first + t, from) != first + t ? 0
                                 : linear ? fmaxf(1 - away, 0)
                                          : cubic(away, a);
            row[t] = (net_tap){(cl_int)within(first + t, from), weight};
            total += weight;
        }
        for (int64_t t = 0; t < taps.count; t++)
            row[t].weight /= total;
    }
    return taps;
}

net_tensor *mcl_net_op_resize(const net_call *c) {
    net_tensor *x = c->in[0];
    const net_tensor *scales = mcl_net_operand(c, "scales", c->opset < 11 ? 1 : 2);
    const net_list sizes = mcl_net_list(c, NULL, 3), axes = mcl_net_list(c, "axes", -1);
    const size_t count = axes.count ? axes.count : (size_t)x->shape.rank;
    net_taps taps[RANKS];
    int used = 0;
    mcl_net_axis_set(c, axes, x->shape.rank);
    NET_NEED(c->g,
             sizes.count ? sizes.count == count
                         : scales && mcl_net_count(&scales->shape) == (int64_t)count,
             "it needs a scale or a size for each of %zu axes", count);
    for (size_t i = 0; i < count; i++) {
        const int axis = axes.count ? mcl_net_axis(c, axes.values[i], x->shape.rank) : (int)i;
        const int64_t from = x->shape.dims[axis];
        const float scale = sizes.count ? (float)sizes.values[i] / (float)from
                                        : (float)mcl_net_number(scales, (int64_t)i);
        if (scale == 1 || (sizes.count && sizes.values[i] == from))
            continue;
        NET_NEED(c->g, scale > 1e-9F && scale < 1e9F && from > 0, "it scales axis %d by %g", axis,
                 scale);
        taps[used++] = resizing_taps(
            c, axis, scale, sizes.count ? sizes.values[i] : (int64_t)(scale * (float)from));
    }
    return mcl_net_window(c->g, NET_ADD, x, taps, used, 0);
}
