/* Operators in which each result is a few weighted taps along each axis. The host settles every
 * rule of rounding and padding in the tables of taps, so one kernel serves them all. */
#include "operator.h"

#include <inttypes.h>
#include <math.h>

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
    NET_NEED(c->g, count > 0 && mcl_net_attribute(c->node, "kernel_shape"),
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
                row[t] =
                    (net_tap){(cl_int)net_within(at, sizes[i]), (float)(at >= 0 && at < sizes[i])};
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
                                                       : net_within(at, kept);
        taps.taps[out] = (net_tap){(cl_int)net_within(first + index, size),
                                   (float)(!constant || (at >= 0 && at < kept))};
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
