#include "layout.h"

net_view mcl_net_dense(const net_shape *shape, int inner, int64_t unit, int64_t *count) {
    net_view view = {0};
    *count = 1;
    if (inner >= 0) {
        view.strides[inner] = 1;
        *count = (shape->dims[inner] + unit - 1) / unit * unit;
    }
    for (int i = shape->rank - 1; i >= 0; i--) {
        if (i != inner) {
            view.strides[i] = *count;
            *count *= shape->dims[i];
        }
    }
    return view;
}

/* From the last axis on, the old axes join into lines, and the new ones cut those lines up. */
net_view mcl_net_reshaped(const net_shape *from, const net_view *view, const net_shape *to) {
    net_view result = {view->store, view->offset, {0}};
    int64_t left = 1, stride = 1; /* of the line in hand */
    for (int new = to->rank - 1, old = from->rank - 1; new >= 0 && mcl_net_count(to); new --) {
        for (; left % to->dims[new]; left *= from->dims[old--]) {
            if (left == 1)
                stride = view->strides[old];
            else if (from->dims[old] > 1 && view->strides[old] != left * stride)
                return (net_view){0};
        }
        result.strides[new] = stride;
        stride *= to->dims[new];
        left /= to->dims[new];
    }
    return result;
}

bool mcl_net_line_stride(const net_shape *shape, const net_view *view, int first, int last,
                         int64_t *stride) {
    int64_t count = 1;
    *stride = 0;
    for (int i = last; i >= first; count *= shape->dims[i--]) {
        if (count == 1)
            *stride = view->strides[i];
        else if (shape->dims[i] > 1 && view->strides[i] != count * *stride)
            return false;
    }
    return true;
}

int64_t mcl_net_pixel_stride(const net_shape *shape, const net_view *view, int axis) {
    net_shape pixels = *shape;
    const int64_t channels = shape->dims[axis];
    int64_t stride;
    pixels.dims[axis] = 1;
    if (!mcl_net_line_stride(&pixels, view, 0, shape->rank - 1, &stride) || view->offset % 4 ||
        (channels > 1 && view->strides[axis] != 1))
        return 0;
    if (mcl_net_count(&pixels) == 1)
        return (channels + 3) / 4 * 4;
    return stride >= channels && stride % 4 == 0 ? stride : 0;
}
