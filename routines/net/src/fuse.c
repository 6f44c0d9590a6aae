/* Rules that make one step of several. A step takes in the maker of an operand only if it is that
 * operand's one reader, and the joint step runs where the later one stood. */
#include "graph.h"

#include <math.h>

static void drop_unread(net_graph *g, net_tensor *const *outputs, size_t output_count) {
    net_step *step, *before;
    TAILQ_FOREACH(step, &g->steps, link)
        step->out->readers = 0;
    for (size_t i = 0; i < output_count; i++)
        outputs[i]->readers++;
    for (step = TAILQ_LAST(&g->steps, net_steps); step; step = before) {
        before = TAILQ_PREV(step, net_steps, link);
        for (size_t i = 0; step->out->readers && i < step->in_count; i++)
            step->in[i]->readers++;
        if (!step->out->readers)
            TAILQ_REMOVE(&g->steps, step, link);
    }
}

/* The step that makes `x` for one reader alone, if it is of this kind. */
static net_step *own_maker(const net_tensor *x, net_step_kind kind) {
    return x->maker && x->readers == 1 && x->maker->kind == kind ? x->maker : NULL;
}

static bool is_map(const net_step *step, net_op op, mcl_activation activation) {
    return step && step->kind == NET_MAP && step->op == op && step->curve.kind == activation;
}

static bool near(double value, double wanted) {
    return fabs(value - wanted) <= 1e-6 * wanted;
}

/* Returns x if the step is op(x, value), with either order unless it divides. */
static net_tensor *beside_scalar(const net_step *step, double value) {
    for (int i = step->op == NET_DIV; i < 2; i++) {
        const net_tensor *scalar = step->in[i];
        net_tensor *x = step->in[!i];
        if (scalar->data && mcl_net_count(&scalar->shape) == 1 &&
            scalar->shape.rank <= x->shape.rank && near(mcl_net_number(scalar, 0), value))
            return x;
    }
    return NULL;
}

static void become_activation(net_step *step, net_tensor *x, net_curve curve) {
    step->op = NET_COPY;
    step->in[0] = x;
    step->in_count = 1;
    step->curve = curve;
}

/* Returns x if `y` is clamp(x + 3, 0, 6), for one reader. */
static net_tensor *under_relu6_of_plus_3(const net_tensor *y) {
    const net_step *maker = own_maker(y, NET_MAP);
    return is_map(maker, NET_ADD, MCL_CLAMP) && maker->curve.a == 0 && maker->curve.b == 6
               ? beside_scalar(maker, 3)
               : NULL;
}

/* Paddle and timm spell the hard activations as clamp(x + 3, 0, 6) / 6, and as x times that. */
static void find_hard_activation(net_step *step) {
    const net_tensor *sixfold = is_map(step, NET_DIV, MCL_IDENTITY)   ? beside_scalar(step, 6)
                                : is_map(step, NET_MUL, MCL_IDENTITY) ? beside_scalar(step, 1.0 / 6)
                                                                      : NULL;
    const net_step *product = sixfold ? own_maker(sixfold, NET_MAP) : NULL;
    if (sixfold && under_relu6_of_plus_3(sixfold))
        become_activation(step, under_relu6_of_plus_3(sixfold),
                          (net_curve){MCL_HARD_SIGMOID, 1.0F / 6, 0.5F});
    for (int i = 0; is_map(product, NET_MUL, MCL_IDENTITY) && i < 2; i++) {
        net_tensor *x = under_relu6_of_plus_3(product->in[i]);
        if (x && x == product->in[!i]) {
            become_activation(step, x, (net_curve){.kind = MCL_HARD_SWISH});
            x->readers--;
        }
    }
}

/* x times a gate of x itself. */
static void find_gated_activation(net_step *step) {
    for (int i = 0; i < 2 && is_map(step, NET_MUL, MCL_IDENTITY); i++) {
        const net_step *gate = own_maker(step->in[i], NET_MAP);
        const bool hard = is_map(gate, NET_COPY, MCL_HARD_SIGMOID) &&
                          near(gate->curve.a, 1.0 / 6) && gate->curve.b == 0.5F;
        if ((hard || is_map(gate, NET_COPY, MCL_SIGMOID)) && gate->in[0] == step->in[!i]) {
            become_activation(step, gate->in[0],
                              (net_curve){.kind = hard ? MCL_HARD_SWISH : MCL_SILU});
            step->in[0]->readers--;
        }
    }
}

static void take_over(net_step *step, const net_step *maker) {
    const net_step own = *step;
    *step = *maker;
    step->link = own.link;
    step->out = own.out;
}

/* malicl::conv takes zeros and NaNs for numbers that were forgotten. */
static bool suits_conv(const net_curve *curve) {
    if (curve->kind == MCL_CLAMP)
        return curve->a < curve->b;
    return (curve->kind != MCL_LEAKY_RELU && curve->kind != MCL_HARD_SIGMOID) ||
           (isnormal(curve->a) && isfinite(curve->b));
}

static void fuse_activation(net_step *step) {
    const net_curve curve = step->curve;
    const net_step *maker = own_maker(step->in[0], NET_MAP);
    if (!maker && suits_conv(&curve))
        maker = own_maker(step->in[0], NET_CONV);
    if (step->op == NET_COPY && maker && maker->curve.kind == MCL_IDENTITY && maker->op < NET_POW) {
        take_over(step, maker);
        step->curve = curve;
    }
}

static void fuse_sum(net_step *step) {
    for (int i = 1; i >= 0 && is_map(step, NET_ADD, MCL_IDENTITY); i--) {
        const net_step *conv = own_maker(step->in[i], NET_CONV);
        const net_step *product = own_maker(step->in[i], NET_MAP);
        net_tensor *addend = step->in[!i];
        if (conv && conv->in_count == 1 && mcl_net_same_shape(&addend->shape, &conv->out->shape)) {
            take_over(step, conv);
            step->in[step->in_count++] = addend;
            step->conv.residual_last = step->curve.kind != MCL_IDENTITY;
        } else if (is_map(product, NET_MUL, MCL_IDENTITY)) {
            take_over(step, product);
            step->in[step->in_count++] = addend;
            step->op = NET_MUL_ADD;
        }
    }
}

/* Whether `part` is the slice of `whole` that starts at `start` along the axis. */
static bool is_slice(const net_tensor *part, const net_tensor *whole, int axis, int64_t start) {
    const net_step *maker = part->maker;
    bool same = maker && maker->kind == NET_WALK && maker->in[0] == whole &&
                part->shape.rank == whole->shape.rank && part->shape.dims[axis] > 0;
    for (int i = 0; same && i < part->shape.rank; i++)
        same = maker->walk.axes[i] == i && maker->walk.steps[i] == 1 &&
               maker->walk.starts[i] == (i == axis ? start : 0) &&
               (i == axis || part->shape.dims[i] == whole->shape.dims[i]);
    return same;
}

/* YOLO splits a tensor and joins the parts again. The whole can then be made in its place. */
static void mend_splits(net_step *join) {
    size_t kept = 0;
    for (size_t i = 0; i < join->in_count; i++) {
        net_tensor *whole = join->in[i]->maker ? join->in[i]->maker->in[0] : NULL;
        int64_t covered = 0;
        size_t next = i;
        while (whole && next < join->in_count &&
               is_slice(join->in[next], whole, join->axis, covered))
            covered += join->in[next++]->shape.dims[join->axis];
        const bool mends = covered > 0 && covered == whole->shape.dims[join->axis];
        join->in[kept++] = mends ? whole : join->in[i];
        i = mends ? next - 1 : i;
    }
    join->in_count = kept;
}

void mcl_net_fuse(net_graph *g, net_tensor *const *outputs, size_t output_count) {
    net_step *step;
    drop_unread(g, outputs, output_count);
    TAILQ_FOREACH(step, &g->steps, link) {
        find_hard_activation(step);
        find_gated_activation(step);
        if (step->kind == NET_MAP)
            fuse_activation(step);
        fuse_sum(step);
        if (step->kind == NET_JOIN)
            mend_splits(step);
    }
    drop_unread(g, outputs, output_count);
}
