#include "steps.h"

#include "options.h"

#include "copy.cl.h"
#include "pack.cl.h"
#include "reduce.cl.h"

#include <math.h>

enum {
    MAX_ARGS = 32,
    REDUCE_GROUP = 128 /* the larger group of reduce.cl */
};

/* `epilogue` in output.cl. */
typedef struct epilogue_numbers {
    cl_uint unused;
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
                              .zeros_unsigned = e->zeros.type == MCL_U8,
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
static cl_int launch(const gemm_call *call, const mcl_variant *variant, mcl_launch_desc *desc,
                     double item_flops, const arg_list *list) {
    cl_kernel kernel;
    if (!call->sequence)
        return mcl_plan_kernel(call->plan, variant, &kernel);
    const size_t most = mcl_budget_items(call->plan->target.device, item_flops);
    const size_t items = mcl_size_mul(mcl_size_mul(desc->global[0], desc->global[1]),
                                      mcl_size_max(desc->global[2], 1));
    desc->slice_items = items > most ? most : 0;
    desc->guards_tail = true;
    return mcl_sequence_launch(call->sequence, variant, desc, list->args, list->count);
}

mcl_scratch_desc mcl_gemm_panel_memory(const gemm_job *job, const gemm_operand *operand) {
    static const cl_channel_type channels[GEMM_FORMS] = {CL_FLOAT, CL_HALF_FLOAT, CL_UNSIGNED_INT32,
                                                         CL_UNSIGNED_INT32};
    const gemm_panels panels = mcl_gemm_panels_of(job, operand);
    if (!panels.image)
        return (mcl_scratch_desc){.size = panels.size};
    return (mcl_scratch_desc){.width = panels.count * panels.matrices,
                              .height = panels.steps,
                              .format = {CL_RGBA, channels[job->product->form]}};
}

cl_int mcl_gemm_pack(const gemm_call *call, const gemm_job *job, gemm_operand *operand, cl_mem to) {
    const gemm_panels panels = mcl_gemm_panels_of(job, operand);
    mcl_variant variant = mcl_gemm_variant_of(job, &(gemm_source)GEMM_SOURCE(pack));
    gemm_define_if(&variant, "A_UNSIGNED", operand->type == MCL_U8);
    mcl_variant_define(&variant, "WIDTH", panels.panel_lines);
    mcl_variant_define(&variant, "TO_IMAGE", panels.image);
    if (job->product->form != GEMM_FLOATS)
        mcl_gemm_define_small_groups(job, &variant);
    mcl_gemm_define_alignment(job, &variant, gemm_starts_of(operand));

    arg_list list = {.count = 0};
    add_size(&list, operand->lines);
    add_size(&list, job->product->k);
    add_size(&list, panels.count);
    add_operand(&list, operand);
    add(&list, mcl_arg_mem(to));

    const bool along_k = operand->along_k || operand->ld == 1; /* as the kernel sees it */
    mcl_launch_desc desc = {.global[2] = panels.matrices, .local = {8, 8, 1}};
    desc.global[along_k] = panels.count;
    desc.global[!along_k] = panels.steps;
    operand->buffer = to;
    operand->packed = true;
    operand->stride = operand->stride ? panels.count * panels.panel_lines : 0;
    const double accesses = (double)(panels.panel_lines + 1);
    return launch(call, &variant, &desc, accesses * MCL_BUDGET_FLOPS_PER_ACCESS, &list);
}

cl_int mcl_gemm_copy(const gemm_call *call, const gemm_job *job, gemm_operand *operand, cl_mem to) {
    const mcl_variant variant = mcl_gemm_variant_of(job, &(gemm_source)GEMM_SOURCE(copy));
    const size_t runs = operand->along_k ? operand->lines : job->product->k;
    const size_t length = operand->along_k ? job->product->k : operand->lines;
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

cl_int mcl_gemm_multiply(const gemm_call *call, const gemm_job *job) {
    const gemm_config *c = &job->config;
    const gemm_kernel *kernel = mcl_gemm_kernel_of(c);
    const gemm_sides sides = mcl_gemm_sides_of(job);
    const gemm_parts parts = mcl_gemm_parts_of(job);
    mcl_variant variant = mcl_gemm_variant_of(job, &kernel->source);
    mcl_gemm_define_output(job, &variant);
    gemm_define_if(&variant, "A_UNSIGNED", !kernel->packs && sides.a.type == MCL_U8);
    gemm_define_if(&variant, "B_UNSIGNED", !kernel->packs && sides.b.type == MCL_U8);
    if (kernel->define)
        kernel->define(job, &variant);

    arg_list list = {.count = 0};
    add_output(&list, job->product);
    add_size(&list, job->product->k);
    add_operand(&list, &sides.a);
    add_operand(&list, &sides.b);

    /* The range counts shares of C: a work-item's tile, or else a whole work-group's block. */
    gemm_group share = {c->rows, c->cols, .items = 1};
    mcl_launch_desc desc = {.global[2] = job->product->batch * parts.count};
    if (kernel->side_by_side) {
        share = kernel->group(job);
        add_size(&list, parts.depth);
        add_size(&list, parts.count);
    } else {
        /* The kernels do not guard the end of a batch, so mcl_launch must not round that up. */
        const size_t side = job->product->batch > 1 ? 8 : 0;
        desc.local[0] = c->group_x ? c->group_x : side;
        desc.local[1] = c->group_y ? c->group_y : side;
    }
    if (kernel->block) {
        const gemm_window block = kernel->block(job);
        add_size(&list, share.rows = block.rows);
        add_size(&list, share.cols = block.cols);
    }
    desc.global[0] = mcl_size_div_up(sides.b.lines, share.cols) * share.items;
    desc.global[1] = mcl_size_div_up(sides.a.lines, share.rows);
    const double results = (double)share.rows * (double)share.cols / (double)share.items;
    return launch(call, &variant, &desc,
                  results * (double)(parts.depth + 4) * mcl_gemm_result_flops(c), &list);
}

cl_int mcl_gemm_reduce(const gemm_call *call, const gemm_job *job, cl_mem sums, size_t count) {
    /* Many parts of a small C would leave most of a large GPU idle, so work-items share them. */
    const gemm_product *p = job->product;
    const size_t runs = p->a.lines * mcl_size_div_up(p->b.lines, 4);
    const bool shared = count >= GEMM_SHARED_PARTS && runs * p->batch <= 64 * job->target->units;
    const size_t sharers = mcl_size_max(shared ? mcl_gemm_family_of(job->target)->sharers : 1, 1);
    mcl_variant variant = mcl_gemm_variant_of(job, &(gemm_source)GEMM_SOURCE(reduce));
    mcl_gemm_define_output(job, &variant);
    mcl_variant_define(&variant, "SHARERS", sharers);
    arg_list list = {.count = 0};
    add_output(&list, p);
    add(&list, mcl_arg_mem(sums));
    add_size(&list, count);
    mcl_launch_desc desc = {.global = {mcl_size_round_up(runs * sharers, REDUCE_GROUP), p->batch}};
    return launch(call, &variant, &desc, (double)(count + 4) * MCL_BUDGET_FLOPS_PER_ACCESS, &list);
}
