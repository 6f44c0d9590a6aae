/* Constants, and the steps that the host works out on them. It computes in double, which is exact
 * for every size and index. */
#include "graph.h"

#include <malicl/half.h>
#include <math.h>

size_t mcl_net_type_size(net_type type) {
    static const size_t sizes[] = {
        [NET_FLOAT] = 4, [NET_UINT8] = 1, [NET_INT8] = 1, [NET_UINT16] = 2, [NET_INT16] = 2,
        [NET_INT32] = 4, [NET_INT64] = 8, [NET_BOOL] = 1, [NET_HALF] = 2,   [NET_DOUBLE] = 8};
    return (size_t)type < MCL_COUNT(sizes) ? sizes[type] : 0;
}

double mcl_net_number(const net_tensor *constant, int64_t index) {
#define ELEMENT(type) ((const type *)constant->data)[index]
    switch (constant->stored) {
    case NET_FLOAT:
        return ELEMENT(float);
    case NET_HALF:
        return mcl_half_to_float(ELEMENT(cl_half));
    case NET_DOUBLE:
        return ELEMENT(double);
    case NET_INT64:
        return (double)ELEMENT(int64_t);
    case NET_INT32:
        return ELEMENT(int32_t);
    case NET_INT16:
        return ELEMENT(int16_t);
    case NET_UINT16:
        return ELEMENT(uint16_t);
    case NET_INT8:
        return ELEMENT(int8_t);
    default:
        return ELEMENT(uint8_t);
    }
}

static void make_room(net_graph *g, net_tensor *tensor) {
    const int64_t count = mcl_net_count(&tensor->shape);
    mcl_net_spend(g, count);
    tensor->stored = tensor->type == NET_FLOAT || tensor->type == NET_HALF ? NET_FLOAT : NET_DOUBLE;
    tensor->data = mcl_net_alloc(g, (size_t)count, mcl_net_type_size(tensor->stored));
}

net_tensor *mcl_net_constant(net_graph *g, net_type type, net_shape shape) {
    net_tensor *constant = mcl_net_new_tensor(g, type, shape);
    make_room(g, constant);
    return constant;
}

void mcl_net_set(net_tensor *constant, int64_t index, double value) {
    if (constant->stored == NET_FLOAT)
        ((float *)constant->data)[index] = (float)value;
    else
        ((double *)constant->data)[index] = constant->type == NET_DOUBLE ? value
                                            : constant->type == NET_BOOL ? value != 0
                                                                         : trunc(value);
}

net_tensor *mcl_net_scalar(net_graph *g, double value) {
    net_tensor *scalar = mcl_net_constant(g, NET_FLOAT, (net_shape){0});
    mcl_net_set(scalar, 0, value);
    return scalar;
}

static double apply(net_op op, double a, double b, double c) {
    static double (*const functions[])(double) = {
        [NET_SQRT] = sqrt,   [NET_EXP] = exp,    [NET_LOG] = log, [NET_ERF] = erf,
        [NET_FLOOR] = floor, [NET_ROUND] = rint, [NET_SIN] = sin, [NET_COS] = cos};
    switch (op) {
    case NET_COPY:
        return a;
    case NET_ADD:
        return a + b;
    case NET_SUB:
        return a - b;
    case NET_MUL:
    case NET_MUL_ADD:
        return op == NET_MUL ? a * b : a * b + c;
    case NET_DIV:
        return a / b;
    case NET_MIN:
        return b < a ? b : a;
    case NET_MAX:
        return b > a ? b : a;
    case NET_PRELU:
        return a < 0 ? a * b : a;
    case NET_POW:
        return pow(a, b);
    case NET_SOFTPLUS:
        return fmax(a, 0) + log1p(exp(-fabs(a)));
    case NET_EQUAL:
        return a == b;
    case NET_LESS:
        return a < b;
    case NET_WHERE:
        return a != 0 ? b : c;
    case NET_MOD:
        c = fmod(a, b); /* which has the sign of a, and is to have that of b */
        return c != 0 && (c < 0) != (b < 0) ? c + b : c;
    default:
        return functions[op](a);
    }
}

/* The place of an index in row-major order. The index may have more axes, and be broadcast. */
static int64_t place_of(const net_shape *shape, const int64_t *at, int rank) {
    int64_t place = 0;
    for (int i = 0; i < shape->rank; i++)
        place = place * shape->dims[i] + (shape->dims[i] == 1 ? 0 : at[rank - shape->rank + i]);
    return place;
}

static double number_at(const net_tensor *x, const int64_t *at, int rank) {
    return mcl_net_number(x, place_of(&x->shape, at, rank));
}

static double map_at(const net_step *step, const int64_t *at) {
    double in[3] = {0};
    for (size_t i = 0; i < step->in_count; i++)
        in[i] = number_at(step->in[i], at, step->out->shape.rank);
    const double x = apply(step->op, in[0], in[1], in[2]);
    if (step->curve.kind == MCL_CLAMP)
        return x < step->curve.a ? step->curve.a : x > step->curve.b ? step->curve.b : x;
    return x;
}

static double walk_at(const net_step *step, const int64_t *at) {
    net_walk from = step->walk;
    for (int i = 0; i < from.shape.rank; i++)
        from.starts[from.axes[i]] += at[i] * from.steps[i];
    return number_at(step->in[0], from.starts, step->in[0]->shape.rank);
}

static double window_at(const net_step *step, int64_t *at) {
    const net_taps *taps = step->taps;
    const int64_t own = at[taps->axis];
    double result = step->number;
    bool any = false;
    for (const net_tap *tap = taps->taps + own * taps->count;
         tap < taps->taps + (own + 1) * taps->count; tap++) {
        if (tap->weight == 0)
            continue;
        at[taps->axis] = tap->index;
        const double term = tap->weight * number_at(step->in[0], at, step->out->shape.rank);
        result = any ? apply(step->op, result, term, 0) : term;
        any = true;
    }
    at[taps->axis] = own;
    return result;
}

static double reduce_at(const net_step *step, const int64_t *at) {
    const net_tensor *x = step->in[0];
    int64_t count = 1, stride = 1;
    for (int i = step->axis; i < x->shape.rank; i++)
        *(i <= step->last_axis ? &count : &stride) *= x->shape.dims[i];
    const int64_t first = place_of(&x->shape, at, x->shape.rank);
    const double of_none = step->op == NET_MAX   ? -INFINITY
                           : step->op == NET_MIN ? INFINITY
                                                 : (double)(step->op == NET_MUL);
    double result = count ? mcl_net_number(x, first) : of_none;
    for (int64_t i = 1; i < count; i++)
        result = apply(step->op, result, mcl_net_number(x, first + i * stride), 0);
    return step->number == 1 ? result : result / (double)count;
}

static void fold_join(const net_step *step) {
    int64_t start = 0;
    for (net_tensor **part = step->in; part < step->in + step->in_count; part++) {
        const net_shape *shape = &(*part)->shape;
        int64_t at[RANKS] = {0};
        for (int64_t i = 0, count = mcl_net_count(shape); i < count;
             i++, mcl_net_advance(shape, at)) {
            at[step->axis] += start;
            mcl_net_set(step->out, place_of(&step->out->shape, at, shape->rank),
                        mcl_net_number(*part, i));
            at[step->axis] -= start;
        }
        start += shape->dims[step->axis];
    }
}

bool mcl_net_fold(net_graph *g, const net_step *step) {
    net_tensor *out = step->out;
    const int64_t count = mcl_net_count(&out->shape);
    int64_t at[RANKS] = {0};
    if (step->kind > NET_WINDOW || step->op == NET_SOFTMAX ||
        (step->curve.kind && step->curve.kind != MCL_CLAMP))
        return false;
    if (step->kind == NET_RESHAPE) {
        out->data = step->in[0]->data;
        out->stored = step->in[0]->stored;
        return true;
    }
    make_room(g, out);
    mcl_net_spend(g, step->kind == NET_WINDOW   ? count * step->taps->count
                     : step->kind == NET_REDUCE ? mcl_net_count(&step->in[0]->shape)
                                                : 0);
    if (step->kind == NET_JOIN)
        fold_join(step);
    for (int64_t i = 0; i < count && step->kind != NET_JOIN; i++, mcl_net_advance(&out->shape, at))
        mcl_net_set(out, i,
                    step->kind == NET_MAP      ? map_at(step, at)
                    : step->kind == NET_WALK   ? walk_at(step, at)
                    : step->kind == NET_WINDOW ? window_at(step, at)
                                               : reduce_at(step, at));
    return true;
}
