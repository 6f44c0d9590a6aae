/* The steps of a product: pack the operands, multiply, add up the parts. */
#include "sequence.h"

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

static cl_int reserve(mcl_runtime *rt, sgemm_scratch *scratch, bool image, size_t width,
                      size_t height) {
    if (scratch->mem && scratch->image == image && scratch->width >= width &&
        scratch->height >= height)
        return CL_SUCCESS;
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

/* Packs `operand`, which is the product's A or B, into memory of `owner`, and points it there. */
static cl_int pack(sgemm_sequence *sequence, const sgemm_config *config,
                   const sgemm_product *product, sgemm_operand *operand, mcl_runtime *owner,
                   sgemm_scratch *scratch, bool last) {
    const sgemm_panels panels = mcl_sgemm_panels_of(config, product, operand);
    if (operand->packed)
        return CL_SUCCESS;
    MCL_TRY(reserve(owner, scratch, panels.image, panels.image ? panels.count : panels.size,
                    panels.image ? panels.depth : 1));

    cl_kernel kernel;
    arg_list list = {.count = 0};
    add_size(&list, operand->lines);
    add_size(&list, product->k);
    add_size(&list, panels.count);
    add_operand(&list, operand);
    add(&list, mcl_arg_mem(scratch->mem));
    MCL_TRY(mcl_sgemm_kernel_for(sequence->plan,
                                 operand == &product->a ? SGEMM_STEP_PACK_A : SGEMM_STEP_PACK_B,
                                 config, product, &kernel));
    MCL_TRY(mcl_kernel_set_args(kernel, list.args, list.count));

    const bool along_k = operand->along_k || operand->ld == 1; /* as the kernel sees it */
    /* The group is a patch, so that both its reads and its writes run on in memory. */
    const size_t patch = sequence->plan->target.family == SGEMM_CPU ? 16 : 8;
    mcl_launch_desc launch = {.local = {patch, patch}, .guards_tail = true};
    launch.global[along_k] = panels.count;
    launch.global[!along_k] = panels.depth;
    *operand = (sgemm_operand){.buffer = scratch->mem, .lines = operand->lines, .packed = true};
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

static cl_int multiply(sgemm_sequence *sequence, const sgemm_config *config,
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

static cl_int multiply_in_parts(sgemm_sequence *sequence, const sgemm_config *config,
                                const sgemm_product *product, bool last) {
    mcl_sgemm_plan *plan = sequence->plan;
    const sgemm_parts parts = mcl_sgemm_parts_of(config, product);
    if (parts.count == 1)
        return multiply(sequence, config, product, parts, last);

    MCL_TRY(reserve(plan->rt, &plan->scratch[0], false, parts.size, 1));
    const sgemm_product partial = {.a = product->a,
                                   .b = product->b,
                                   .k = product->k,
                                   .alpha = 1,
                                   .c = plan->scratch[0].mem,
                                   .ldc = parts.ld};
    MCL_TRY(multiply(sequence, config, &partial, parts, false));

    cl_kernel kernel;
    arg_list list = {.count = 0};
    add_product(&list, product);
    add(&list, mcl_arg_mem(partial.c));
    add_size(&list, parts.count);
    MCL_TRY(mcl_sgemm_kernel_for(plan, SGEMM_STEP_REDUCE, config, product, &kernel));
    MCL_TRY(mcl_kernel_set_args(kernel, list.args, list.count));
    const mcl_launch_desc launch = {
        .global = {product->a.lines * (parts.ld / 4)}, .local = {128}, .guards_tail = true};
    return mcl_sgemm_sequence_launch(sequence, kernel, launch, last);
}

static cl_int pack_and_multiply(sgemm_sequence *sequence, sgemm_config config,
                                const sgemm_product *product) {
    mcl_sgemm_plan *plan = sequence->plan;
    const size_t depth = mcl_sgemm_parts_of(&config, product).depth;
    config.splits = 1;
    for (size_t first = 0; first < product->k; first += depth) {
        sgemm_product part = mcl_sgemm_product_part(product, first, depth);
        MCL_TRY(pack(sequence, &config, &part, &part.a, plan->rt, &plan->scratch[0], false));
        MCL_TRY(pack(sequence, &config, &part, &part.b, plan->rt, &plan->scratch[1], false));
        MCL_TRY(multiply(sequence, &config, &part, mcl_sgemm_parts_of(&config, &part),
                         first + depth >= product->k));
    }
    return CL_SUCCESS;
}

static cl_int multiply_fringe(sgemm_sequence *sequence, const sgemm_product fringe) {
    sgemm_config config;
    if (fringe.a.lines == 0 || fringe.b.lines == 0)
        return CL_SUCCESS;
    MCL_TRY(mcl_sgemm_table_choose(&sequence->plan->target, MCL_SGEMM_LOCAL, &fringe, &config));
    return multiply_in_parts(sequence, &config, &fringe, false);
}

/* C = beta * C, with neither A nor B touched: the naive kernel over a depth of 0. */
static cl_int scale(sgemm_sequence *sequence, const sgemm_product *product) {
    const sgemm_config naive = {.kernel = MCL_SGEMM_NAIVE, .rows = 1, .cols = 1};
    sgemm_product scaling = *product;
    scaling.k = 0;
    scaling.alpha = 0;
    scaling.a = (sgemm_operand){.lines = product->a.lines};
    scaling.b = (sgemm_operand){.lines = product->b.lines};
    return multiply(sequence, &naive, &scaling, mcl_sgemm_parts_of(&naive, &scaling), true);
}

cl_int mcl_sgemm_enqueue(mcl_sgemm_plan *plan, const mcl_sgemm_args *args) {
    sgemm_sequence sequence = {.plan = plan, .args = args};
    sgemm_product product;
    sgemm_config config;
    MCL_TRY(mcl_sgemm_prepare(plan, args, &product, &config, NULL));
    const bool no_product = args->k == 0 || args->alpha == 0;
    if (args->m == 0 || args->n == 0 || (no_product && args->beta == 1))
        return mcl_sgemm_sequence_skip(&sequence);
    MCL_TRY(mcl_sgemm_check_buffer(args, 'C'));
    if (no_product)
        return scale(&sequence, &product);

    MCL_TRY(mcl_sgemm_check_buffer(args, 'A'));
    if (!args->packed_b)
        MCL_TRY(mcl_sgemm_check_buffer(args, 'B'));
    if (mcl_sgemm_packs(&config))
        return pack_and_multiply(&sequence, config, &product);

    const sgemm_product body = mcl_sgemm_body_of(&plan->target, &config, &product);
    const size_t m = product.a.lines, n = product.b.lines, rows = body.a.lines, cols = body.b.lines;
    MCL_TRY(multiply_fringe(&sequence, mcl_sgemm_product_window(&product, rows, 0, m - rows, n)));
    MCL_TRY(
        multiply_fringe(&sequence, mcl_sgemm_product_window(&product, 0, cols, rows, n - cols)));
    return multiply_in_parts(&sequence, &config, &body, true);
}

/* For a kernel that reads B as it is, packing is a private copy with no padding. */
static cl_int copy(sgemm_sequence *sequence, size_t k, sgemm_operand *operand, mcl_runtime *owner) {
    const size_t runs = operand->along_k ? operand->lines : k,
                 length = operand->along_k ? k : operand->lines;
    const sgemm_operand from = *operand;
    sgemm_scratch to = {0};
    cl_kernel kernel;
    MCL_TRY(reserve(owner, &to, false, mcl_size_mul(runs * length, sizeof(float)), 1));
    MCL_TRY(mcl_sgemm_kernel_for(sequence->plan, SGEMM_STEP_COPY, NULL, NULL, &kernel));
    MCL_TRY(mcl_kernel_set_args(
        kernel, MCL_ARGS(mcl_arg_uint((cl_uint)runs), mcl_arg_uint((cl_uint)length),
                         mcl_arg_mem(from.buffer), mcl_arg_uint((cl_uint)from.offset),
                         mcl_arg_uint((cl_uint)from.ld), mcl_arg_mem(to.mem))));
    *operand = (sgemm_operand){
        .buffer = to.mem, .lines = from.lines, .ld = length, .along_k = from.along_k};
    return mcl_sgemm_sequence_launch(
        sequence, kernel, (mcl_launch_desc){.global = {length, runs}, .guards_tail = true}, true);
}

static cl_int pack_constant(mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                            mcl_sgemm_packed *packed) {
    sgemm_sequence sequence = {.plan = plan, .args = args};
    const mcl_sgemm_args only_b = {.m = args->m,
                                   .n = args->n,
                                   .k = args->k,
                                   .column_major = args->column_major,
                                   .trans_a = args->trans_a,
                                   .trans_b = args->trans_b,
                                   .b = args->b};
    sgemm_product product;
    MCL_TRY(mcl_sgemm_prepare(plan, &only_b, &product, &packed->config, NULL));
    MCL_TRY(mcl_sgemm_check_buffer(&only_b, 'B'));

    /* Panels that are kept cover all of k. If the device cannot hold those, B is copied instead. */
    packed->config.splits = 1;
    const bool as_panels =
        mcl_sgemm_packs(&packed->config) &&
        mcl_sgemm_config_check(&packed->config, &plan->target, &product) == CL_SUCCESS;
    sgemm_operand *b = args->column_major ? &product.a : &product.b;
    if (args->n == 0 || args->k == 0)
        MCL_TRY(mcl_sgemm_sequence_skip(&sequence));
    else if (as_panels)
        MCL_TRY(
            pack(&sequence, &packed->config, &product, b, packed->rt, &(sgemm_scratch){0}, true));
    else
        MCL_TRY(copy(&sequence, args->k, b, packed->rt));
    packed->operand = *b;
    return CL_SUCCESS;
}

cl_int mcl_sgemm_packed_create(mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                               mcl_sgemm_packed **packed) {
    mcl_runtime *rt;
    *packed = NULL;
    MCL_TRY(mcl_runtime_nest(plan->rt, &rt));
    mcl_sgemm_packed *made = mcl_scope_alloc(rt->scope, 1, sizeof *made);
    if (made)
        *made = (mcl_sgemm_packed){
            .rt = rt, .plan = plan, .n = args->n, .k = args->k, .column_major = args->column_major};
    const cl_int status = made ? pack_constant(plan, args, made) : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS)
        *packed = made;
    else
        mcl_runtime_destroy(rt);
    return status;
}

void mcl_sgemm_packed_destroy(mcl_sgemm_packed *packed) {
    if (packed)
        mcl_runtime_destroy(packed->rt);
}
