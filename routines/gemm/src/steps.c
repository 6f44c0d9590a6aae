#include "steps.h"

#include "variant.h"

#include <math.h>

enum {
    MAX_ARGS = 32,
    REDUCE_GROUP = 128 /* the larger group of reduce.cl */
};

/* `epilogue` in output.cl. */
typedef struct epilogue_numbers {
    cl_uint bias_offset, scales_offset, zeros_offset;
    cl_uint a_sums_offset, a_sums_stride, b_sums_offset, b_sums_stride;
    cl_int a_zero, b_zero;
    cl_uint k, zeros_unsigned;
    cl_int int_low, int_high;
    cl_float low, high, a_scale, c_scale, c_zero;
} epilogue_numbers;

typedef struct arg_list {
    mcl_arg args[MAX_ARGS];
    size_t count;
    epilogue_numbers numbers;
} arg_list;

static void add(arg_list *list, mcl_arg arg) {
    list->args[list->count++] = arg;
}

/* Every size has been checked against MCL_GEMM_MAX_ELEMENTS. */
static void add_size(arg_list *list, size_t size) {
    add(list, mcl_arg_uint((cl_uint)size));
}

static cl_int saturate(double value) {
    return (cl_int)fmin(fmax(rint(value), INT32_MIN), INT32_MAX);
}

static epilogue_numbers numbers_of(const gemm_epilogue *e) {
    return (epilogue_numbers){.bias_offset = (cl_uint)e->bias.offset,
                              .scales_offset = (cl_uint)e->scales.offset,
                              .zeros_offset = (cl_uint)e->zeros.offset,
                              .a_sums_offset = (cl_uint)e->a_sums.offset,
                              .a_sums_stride = (cl_uint)e->a_sums.stride,
                              .b_sums_offset = (cl_uint)e->b_sums.offset,
                              .b_sums_stride = (cl_uint)e->b_sums.stride,
                              .a_zero = e->a_zero,
                              .b_zero = e->b_zero,
                              .k = (cl_uint)e->k,
                              .zeros_unsigned = e->zeros.type == MCL_GEMM_U8,
                              .int_low = saturate(e->low),
                              .int_high = saturate(e->high),
                              .low = e->low / e->c_scale,
                              .high = e->high / e->c_scale,
                              .a_scale = e->a_scale,
                              .c_scale = e->c_scale,
                              .c_zero = e->c_zero};
}

/* The kernels' OUTPUT_ARGS. */
static void add_output(arg_list *list, const gemm_product *product) {
    const gemm_epilogue *e = &product->epilogue;
    add_size(list, product->a.lines);
    add_size(list, product->b.lines);
    add(list, mcl_arg_float(product->alpha));
    add(list, mcl_arg_float(product->beta));
    add(list, mcl_arg_mem(product->c.buffer));
    add_size(list, product->c.offset);
    add_size(list, product->c.ld);
    add_size(list, product->c.stride);
    if (!e->present)
        return;
    add(list, mcl_arg_mem(e->bias.buffer));
    add(list, mcl_arg_mem(e->scales.buffer));
    add(list, mcl_arg_mem(e->zeros.buffer));
    add(list, mcl_arg_mem(e->a_sums.buffer));
    add(list, mcl_arg_mem(e->b_sums.buffer));
    list->numbers = numbers_of(e);
    add(list, mcl_arg_bytes(&list->numbers, sizeof list->numbers));
}

/* The kernels' OPERAND_ARGS, or panels and the padded lines from one matrix to the next. */
static void add_operand(arg_list *list, const gemm_operand *operand) {
    add(list, mcl_arg_mem(operand->buffer));
    if (!operand->packed) {
        add_size(list, operand->offset);
        add_size(list, operand->along_k ? operand->ld : 1);
        add_size(list, operand->along_k ? 1 : operand->ld);
    }
    add_size(list, operand->stride);
}

/* Launches a kernel that guards its tail, in slices if it is too long for one job. */
static cl_int launch(gemm_call *call, const mcl_variant *variant, mcl_launch_desc *desc,
                     double item_flops, const arg_list *list) {
    const size_t most = mcl_budget_items(call->target->device, item_flops);
    const size_t items = mcl_size_mul(mcl_size_mul(desc->global[0], desc->global[1]),
                                      mcl_size_max(desc->global[2], 1));
    desc->slice_items = items > most ? most : 0;
    desc->guards_tail = true;
    return mcl_sequence_launch(&call->sequence, variant, desc, list->args, list->count);
}

mcl_scratch_desc mcl_gemm_panel_memory(const gemm_config *config, const gemm_product *product,
                                       const gemm_operand *operand) {
    static const cl_channel_type channels[GEMM_FORMS] = {CL_FLOAT, CL_HALF_FLOAT, CL_UNSIGNED_INT32,
                                                         CL_UNSIGNED_INT32};
    const gemm_panels panels = mcl_gemm_panels_of(config, product, operand);
    if (!panels.image)
        return (mcl_scratch_desc){.size = panels.size};
    return (mcl_scratch_desc){.width = panels.count * panels.matrices,
                              .height = panels.steps,
                              .format = {CL_RGBA, channels[product->form]}};
}

cl_int mcl_gemm_pack(gemm_call *call, const gemm_config *config, const gemm_product *product,
                     gemm_operand *operand, cl_mem to) {
    const gemm_panels panels = mcl_gemm_panels_of(config, product, operand);
    const mcl_variant variant = mcl_gemm_pack_variant(call->target, config, product, operand);
    arg_list list = {.count = 0};
    add_size(&list, operand->lines);
    add_size(&list, product->k);
    add_size(&list, panels.count);
    add_operand(&list, operand);
    add(&list, mcl_arg_mem(to));

    const bool along_k = operand->along_k || operand->ld == 1; /* as the kernel sees it */
    const size_t steps = gemm_pack_steps(call->target), side = steps > 1 ? 1 : 8;
    mcl_launch_desc desc = {.global[2] = panels.matrices, .local = {side, side, 1}};
    desc.global[along_k] = panels.count;
    desc.global[!along_k] = mcl_size_div_up(panels.steps, steps);
    operand->buffer = to;
    operand->packed = true;
    operand->stride = operand->stride ? panels.count * panels.panel_lines : 0;
    const double accesses = (double)(steps * (panels.panel_lines + 1));
    return launch(call, &variant, &desc, accesses * MCL_BUDGET_FLOPS_PER_ACCESS, &list);
}

cl_int mcl_gemm_copy(gemm_call *call, const gemm_product *product, gemm_operand *operand,
                     cl_mem to) {
    const mcl_variant variant = mcl_gemm_copy_variant(call->target, product);
    const size_t runs = operand->along_k ? operand->lines : product->k;
    const size_t length = operand->along_k ? product->k : operand->lines;
    arg_list list = {.count = 0};
    add_size(&list, runs);
    add_size(&list, length);
    add(&list, mcl_arg_mem(operand->buffer));
    add_size(&list, operand->offset);
    add_size(&list, operand->ld);
    add(&list, mcl_arg_mem(to));
    operand->buffer = to;
    operand->offset = 0;
    operand->ld = length;
    return launch(call, &variant, &(mcl_launch_desc){.global = {length, runs}},
                  2 * MCL_BUDGET_FLOPS_PER_ACCESS, &list);
}

/* The range of a kernel whose work-groups have a fixed size, and its last arguments. Returns the
 * tiles that one work-item computes. */
static double fixed_range(const gemm_target *target, const gemm_config *c, const gemm_product *p,
                          const gemm_sides *sides, mcl_launch_desc *desc, arg_list *list) {
    const gemm_parts parts = mcl_gemm_parts_of(c, p);
    gemm_window block = {.rows = (size_t)c->rows * (c->kernel == MCL_GEMM_LOCAL ? c->group_y : 1),
                         .cols = (size_t)c->cols * c->group_x};
    size_t items = (size_t)c->group_x * c->group_y;
    add_size(list, parts.depth);
    add_size(list, parts.count);
    if (c->kernel >= MCL_GEMM_BLOCK) {
        block = mcl_gemm_block_of(target, c, p);
        items = 1;
        add_size(list, block.rows);
        add_size(list, block.cols);
    }
    desc->global[0] = mcl_size_div_up(sides->many.lines, block.cols) * items;
    desc->global[1] = mcl_size_div_up(sides->few.lines, block.rows);
    desc->global[2] = p->batch * parts.count;
    return items > 1 ? 1 : (double)block.rows / c->rows * (double)block.cols / c->cols;
}

cl_int mcl_gemm_multiply(gemm_call *call, const gemm_config *config, const gemm_product *product) {
    const mcl_variant variant = mcl_gemm_multiply_variant(call->target, config, product);
    const gemm_sides sides = mcl_gemm_sides_of(config, product);
    arg_list list = {.count = 0};
    add_output(&list, product);
    add_size(&list, product->k);
    add_operand(&list, &sides.few);
    add_operand(&list, &sides.many);

    mcl_launch_desc desc = {.global[2] = product->batch};
    double flops =
        mcl_gemm_item_flops(config) * (double)(mcl_gemm_parts_of(config, product).depth + 4);
    if (gemm_splits_side_by_side(config)) {
        flops *= fixed_range(call->target, config, product, &sides, &desc, &list);
    } else {
        const bool rows_first = gemm_rows_first(call->target, config);
        desc.global[rows_first] = mcl_size_div_up(product->b.lines, config->cols);
        desc.global[!rows_first] = mcl_size_div_up(product->a.lines, config->rows);
        /* The kernels do not guard the end of a batch, so mcl_launch must not round that up. */
        const size_t side = product->batch > 1 ? 8 : 0;
        desc.local[rows_first] = config->group_x ? config->group_x : side;
        desc.local[!rows_first] = config->group_y ? config->group_y : side;
    }
    return launch(call, &variant, &desc, flops, &list);
}

cl_int mcl_gemm_reduce(gemm_call *call, const gemm_product *product, cl_mem sums, size_t count) {
    /* Many parts of a small C would leave most of a discrete GPU idle, so work-items share them. */
    const size_t runs = product->a.lines * mcl_size_div_up(product->b.lines, 4);
    const bool shared = call->target->family == MCL_FAMILY_DISCRETE && count >= GEMM_SHARED_PARTS &&
                        runs * product->batch <= 64 * gemm_units(call->target);
    const size_t sharers = shared ? 16 : 1;
    const mcl_variant variant = mcl_gemm_reduce_variant(call->target, product, sharers);
    arg_list list = {.count = 0};
    add_output(&list, product);
    add(&list, mcl_arg_mem(sums));
    add_size(&list, count);
    mcl_launch_desc desc = {
        .global = {mcl_size_round_up(runs * sharers, REDUCE_GROUP), product->batch}};
    return launch(call, &variant, &desc, (double)(count + 4) * MCL_BUDGET_FLOPS_PER_ACCESS, &list);
}
