#include "steps.h"

enum {
    MAX_ARGS = 17
};

typedef struct arg_list {
    mcl_arg args[MAX_ARGS];
    size_t count;
} arg_list;

static void add(arg_list *list, mcl_arg arg) {
    list->args[list->count++] = arg;
}

/* Every size has been checked against MCL_SGEMM_MAX_ELEMENTS. */
static void add_size(arg_list *list, size_t size) {
    add(list, mcl_arg_uint((cl_uint)size));
}

/* The kernels' PRODUCT_ARGS. */
static void add_product(arg_list *list, const sgemm_product *product) {
    add_size(list, product->a.lines);
    add_size(list, product->b.lines);
    add_size(list, product->k);
    add(list, mcl_arg_float(product->alpha));
    add(list, mcl_arg_float(product->beta));
    add(list, mcl_arg_mem(product->c));
    add_size(list, product->c_offset);
    add_size(list, product->ldc);
}

static void add_operand(arg_list *list, const sgemm_operand *operand) {
    add(list, mcl_arg_mem(operand->buffer));
    if (operand->packed)
        return;
    add_size(list, operand->offset);
    add_size(list, operand->along_k ? operand->ld : 1);
    add_size(list, operand->along_k ? 1 : operand->ld);
}

cl_int mcl_sgemm_reserve(mcl_runtime *rt, sgemm_scratch *scratch, bool image, size_t width,
                         size_t height) {
    if (scratch->mem && scratch->image == image && scratch->width >= width &&
        scratch->height >= height)
        return CL_SUCCESS;
    /* Two shapes in turn, one wide and one tall, share an image unless that wastes too much. */
    const size_t both_width = mcl_size_max(width, scratch->width),
                 both_height = mcl_size_max(height, scratch->height);
    const size_t larger = mcl_size_max(width * height, scratch->width * scratch->height);
    const size_t both = mcl_size_mul(both_width, both_height);
    if (image && scratch->image && both / 4 <= larger &&
        both <= rt->device.max_buffer_size / sizeof(cl_float4)) {
        width = both_width;
        height = both_height;
    }
    mcl_scope_release(rt->scope, scratch->mem); /* the driver keeps it for commands in flight */
    *scratch = (sgemm_scratch){.image = image, .width = width, .height = height};
    if (!image)
        return mcl_buffer_create(rt, &(mcl_buffer_desc){.size = width, .device_only = true},
                                 &scratch->mem);
    /* An ordinary image, not one over a buffer: every driver has it, and may tile it as it likes.
     */
    const mcl_image_desc desc = {
        .width = width, .height = height, .format = {CL_RGBA, CL_FLOAT}, .device_only = true};
    return mcl_image_create(rt, &desc, &scratch->mem);
}

cl_int mcl_sgemm_pack(sgemm_sequence *sequence, const sgemm_config *config,
                      const sgemm_product *product, sgemm_operand *operand, mcl_runtime *owner,
                      sgemm_scratch *scratch, bool last) {
    const sgemm_panels panels = mcl_sgemm_panels_of(config, product, operand);
    if (panels.size == 0)
        return CL_SUCCESS;
    MCL_TRY(mcl_sgemm_reserve(owner, scratch, panels.image,
                              panels.image ? panels.count : panels.size,
                              panels.image ? panels.depth : 1));

    cl_kernel kernel;
    arg_list list = {.count = 0};
    add_size(&list, operand->lines);
    add_size(&list, product->k);
    add_size(&list, panels.count);
    add_operand(&list, operand);
    add(&list, mcl_arg_mem(scratch->mem));
    MCL_TRY(mcl_sgemm_kernel_for(sequence->plan,
                                 operand->is_b ? SGEMM_STEP_PACK_B : SGEMM_STEP_PACK_A, config,
                                 product, &kernel));
    MCL_TRY(mcl_kernel_set_args(kernel, list.args, list.count));

    const bool along_k = operand->along_k || operand->ld == 1; /* as the kernel sees it */
    const size_t run = mcl_sgemm_pack_run(&sequence->plan->target), side = run > 1 ? 1 : 8;
    mcl_launch_desc launch = {.local = {side, side}, .guards_tail = true};
    launch.global[along_k] = panels.count;
    launch.global[!along_k] = mcl_size_div_up(panels.depth, run);
    operand->buffer = scratch->mem;
    operand->packed = true;
    return mcl_sgemm_sequence_launch(sequence, kernel, launch, last);
}

static mcl_launch_desc multiply_range(const sgemm_target *target, const sgemm_config *config,
                                      const sgemm_product *product, sgemm_parts parts) {
    const size_t across = mcl_size_div_up(product->b.lines, config->cols);
    const size_t down = mcl_size_div_up(product->a.lines, config->rows);
    mcl_launch_desc launch = {.guards_tail = true};
    if (config->kernel == MCL_SGEMM_LOCAL) {
        launch.global[0] = mcl_size_round_up(across, config->group_x) * config->group_y;
        launch.global[1] = mcl_size_div_up(down, config->group_y);
        launch.global[2] = parts.count;
    } else {
        const bool rows_first = mcl_sgemm_rows_first(target, config);
        launch.global[rows_first] = across;
        launch.global[!rows_first] = down;
        launch.local[rows_first] = config->group_x;
        launch.local[!rows_first] = config->group_y;
    }
    const double item_work = (double)config->rows * config->cols * (double)(parts.depth + 1);
    const double limit = mcl_sgemm_launch_limit(target, config);
    if (limit > 0 && (double)across * (double)down * (double)parts.count * item_work > limit)
        launch.slice_items = (size_t)(limit / item_work) + 1;
    return launch;
}

cl_int mcl_sgemm_multiply(sgemm_sequence *sequence, const sgemm_config *config,
                          const sgemm_product *product, sgemm_parts parts, bool last) {
    cl_kernel kernel;
    arg_list list = {.count = 0};
    add_product(&list, product);
    add_operand(&list, &product->a);
    add_operand(&list, &product->b);
    if (config->kernel == MCL_SGEMM_LOCAL)
        add_size(&list, parts.depth);
    MCL_TRY(mcl_sgemm_kernel_for(sequence->plan, SGEMM_STEP_MULTIPLY, config, product, &kernel));
    MCL_TRY(mcl_kernel_set_args(kernel, list.args, list.count));
    return mcl_sgemm_sequence_launch(
        sequence, kernel, multiply_range(&sequence->plan->target, config, product, parts), last);
}

cl_int mcl_sgemm_reduce(sgemm_sequence *sequence, const sgemm_config *config,
                        const sgemm_product *product, cl_mem partials, sgemm_parts parts,
                        bool last) {
    cl_kernel kernel;
    arg_list list = {.count = 0};
    add_product(&list, product);
    add(&list, mcl_arg_mem(partials));
    add_size(&list, parts.count);
    MCL_TRY(mcl_sgemm_kernel_for(sequence->plan, SGEMM_STEP_REDUCE, config, product, &kernel));
    MCL_TRY(mcl_kernel_set_args(kernel, list.args, list.count));
    const mcl_launch_desc launch = {
        .global = {product->a.lines * (parts.ld / 4)}, .local = {128}, .guards_tail = true};
    return mcl_sgemm_sequence_launch(sequence, kernel, launch, last);
}

cl_int mcl_sgemm_copy(sgemm_sequence *sequence, size_t k, sgemm_operand *operand,
                      mcl_runtime *owner) {
    const size_t runs = operand->along_k ? operand->lines : k,
                 length = operand->along_k ? k : operand->lines;
    const sgemm_operand from = *operand;
    sgemm_scratch to = {0};
    cl_kernel kernel;
    MCL_TRY(mcl_sgemm_reserve(owner, &to, false, mcl_size_mul(runs * length, sizeof(float)), 1));
    MCL_TRY(mcl_sgemm_kernel_for(sequence->plan, SGEMM_STEP_COPY, NULL, NULL, &kernel));
    MCL_TRY(mcl_kernel_set_args(
        kernel, MCL_ARGS(mcl_arg_uint((cl_uint)runs), mcl_arg_uint((cl_uint)length),
                         mcl_arg_mem(from.buffer), mcl_arg_uint((cl_uint)from.offset),
                         mcl_arg_uint((cl_uint)from.ld), mcl_arg_mem(to.mem))));
    operand->buffer = to.mem;
    operand->offset = 0;
    operand->ld = length;
    return mcl_sgemm_sequence_launch(
        sequence, kernel, (mcl_launch_desc){.global = {length, runs}, .guards_tail = true}, true);
}
