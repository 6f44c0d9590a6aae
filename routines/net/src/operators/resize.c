/* Resize and Upsample, as taps along each axis. */
#include "operator.h"

#include <math.h>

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
            const float weight = nearest                                                ? 1
                                 : excludes && net_within(first + t, from) != first + t ? 0
                                 : linear ? fmaxf(1 - away, 0)
                                          : cubic(away, a);
            row[t] = (net_tap){(cl_int)net_within(first + t, from), weight};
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
