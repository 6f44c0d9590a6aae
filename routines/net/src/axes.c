#include "axes.h"

#include <stdlib.h>

enum {
    DENSE = 8,             /* as in steps.cl */
    BLOCK_ACCESSES = 4096, /* for one work-item of a CPU, which repay the cost of starting it */
    BLOCK_RUNS = 32        /* along a row, so that a transposing copy stays in the cache */
};

typedef struct axis {
    int64_t size, strides[4];
} axis;

static const net_tensor *operand_of(const net_step *step, size_t index) {
    return index ? step->in[index - 1] : step->out;
}

/* An axis of the result, with the stride of each operand as it is broadcast. */
static axis axis_of(const net_step *step, int index) {
    axis a = {.size = step->out->shape.dims[index]};
    for (size_t i = 0; i <= step->in_count; i++) {
        const net_tensor *x = operand_of(step, i);
        const int own = index - (step->out->shape.rank - x->shape.rank);
        a.strides[i] = own >= 0 && x->shape.dims[own] > 1 ? x->view.strides[own] : 0;
    }
    return a;
}

/* Sorts the axes that are not in `skipped` by the result's stride, and joins those that it can. */
static int gather_axes(const net_step *step, unsigned skipped, axis axes[RANKS]) {
    int count = 0, kept = 0;
    for (int i = 0; i < step->out->shape.rank; i++) {
        const axis a = axis_of(step, i);
        if (skipped >> i & 1 || a.size == 1)
            continue;
        int at = count++;
        for (; at > 0 && axes[at - 1].strides[0] > a.strides[0]; at--)
            axes[at] = axes[at - 1];
        axes[at] = a;
    }
    for (int i = 0; i < count; i++) {
        bool joins = kept > 0;
        for (size_t j = 0; joins && j < 4; j++)
            joins = axes[i].strides[j] == axes[kept - 1].size * axes[kept - 1].strides[j];
        if (joins)
            axes[kept - 1].size *= axes[i].size;
        else
            axes[kept++] = axes[i];
    }
    return kept;
}

static void take_line(const net_step *step, int64_t run, axis *first, net_axes *result) {
    const net_tensor *a = step->in[0];
    int64_t count = 1, in = 0, out = 0;
    for (int i = step->axis; i <= step->last_axis; i++)
        count *= a->shape.dims[i];
    if (count > 1)
        mcl_net_line_stride(&a->shape, &a->view, step->axis, step->last_axis, &in);
    if (count > 1 && step->op == NET_SOFTMAX)
        mcl_net_line_stride(&step->out->shape, &step->out->view, step->axis, step->last_axis, &out);
    result->along = in == 1 && count > run;
    if (result->along) {
        *first = (axis){count, {out, in}};
        count = (count + run - 1) / run;
        in *= run;
        out *= run;
    }
    result->line = (cl_int4){{(cl_int)count, (cl_int)in, (cl_int)out, 1}};
    result->accesses = (size_t)count * (step->op == NET_SOFTMAX ? 8 : 1);
}

/* Fills the slots whose axes a kernel treats in its own way, and returns a bit for each such axis.
 */
static unsigned take_own_axes(const net_step *step, int64_t run, axis slots[RANKS],
                              net_axes *result) {
    const net_tensor *a = step->in[0];
    const int last = step->out->shape.rank - 1;
    unsigned taken = 0;
    result->accesses = step->in_count + 1;
    for (int i = 0; step->kind == NET_WINDOW && i < 2 && step->taps[i].taps; i++) {
        slots[1 + i] = axis_of(step, step->taps[i].axis);
        slots[1 + i].strides[1] = 0; /* the taps hold those offsets */
        result->accesses *= (size_t)step->taps[i].count;
        taken |= 1U << step->taps[i].axis;
    }
    if (step->kind == NET_REDUCE) {
        take_line(step, run, &slots[0], result);
        taken = (2U << step->last_axis) - (1U << step->axis);
    }
    if (step->kind == NET_MATMUL && last > 0) {
        slots[0] = axis_of(step, last);
        slots[1] = axis_of(step, last - 1);
        result->line =
            (cl_int4){{(cl_int)a->shape.dims[a->shape.rank - 1], (cl_int)slots[0].strides[1],
                       (cl_int)slots[1].strides[2], (cl_int)slots[1].size}};
        slots[0].strides[1] = slots[1].strides[2] = 0;
        slots[1].size = (slots[1].size + 3) / 4;
        result->accesses = 5 * (size_t)result->line.s[0] + 4;
        taken = 3U << (last - 1);
    }
    return taken;
}

/* Whether every run of the operand starts at a multiple of 4 elements, if its runs are dense. The
 * axes that make up those runs are the ones with the least strides. */
static bool is_aligned(const net_tensor *x, int64_t length) {
    int64_t starts = x->view.offset;
    for (int i = 0; i < x->shape.rank; i++)
        if (x->shape.dims[i] > 1 && (x->view.strides[i] < 0 || x->view.strides[i] >= length))
            starts |= x->view.strides[i];
    return starts % 4 == 0;
}

net_axes mcl_net_axes_of(const net_step *step, int64_t run, bool blocks) {
    net_axes result = {.accesses = 0};
    axis slots[RANKS] = {{0}}, others[RANKS];
    const int count = gather_axes(step, take_own_axes(step, run, slots, &result), others);

    /* A CPU does better with long runs that are scattered than with runs that are never whole. */
    if (blocks && !slots[0].size && count > 1 && others[0].size < run &&
        others[1].size > others[0].size) {
        const axis first = others[0];
        others[0] = others[1];
        others[1] = first;
    }
    for (int i = 0, next = 0; i < RANKS; i++)
        if (!slots[i].size)
            slots[i] = next < count ? others[next++] : (axis){.size = 1};

    const int64_t runs = result.along ? 1 : (slots[0].size + run - 1) / run,
                  share = BLOCK_ACCESSES / (int64_t)mcl_size_min(result.accesses, BLOCK_ACCESSES);
    int64_t wide = 1, tall = 1, total = 1;
    if (blocks) {
        wide = runs < share ? runs : share;
        wide = slots[1].size > 1 && wide > BLOCK_RUNS && llabs(slots[0].strides[1]) > 1 ? BLOCK_RUNS
                                                                                        : wide;
        tall = share / wide;
    }
    result.block =
        (cl_int4){{(cl_int)wide, (cl_int)tall, (cl_int)slots[0].size, (cl_int)slots[1].size}};
    for (int i = 0; i < RANKS; i++) {
        const int64_t size = i == 0   ? (runs + wide - 1) / wide
                             : i == 1 ? (slots[1].size + tall - 1) / tall
                                      : slots[i].size;
        result.sizes.s[i] = (cl_int)size;
        total *= size;
    }
    result.sizes.s[6] = (cl_int)total;
    result.sizes.s[7] = (cl_int)slots[0].size;

    for (size_t i = 0; i <= step->in_count; i++) {
        const net_view *view = &operand_of(step, i)->view;
        for (int j = 0; j < RANKS; j++)
            result.operands[i].s[j] = (cl_int)slots[j].strides[i];
        const bool dense =
            slots[0].strides[i] == 1 && (blocks || is_aligned(operand_of(step, i), slots[0].size));
        result.operands[i].s[6] = (cl_int)(view->store->start + view->offset);
        result.operands[i].s[7] = (cl_int)view->store->type + (dense ? DENSE : 0);
    }
    return result;
}
