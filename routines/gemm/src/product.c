#include "product.h"

#include <malicl/core.h>
#include <math.h>

const char *mcl_gemm_type_name(mcl_gemm_type type) {
    static const char *const names[] = {"f32", "f16", "i8", "u8", "i32"};
    return (size_t)type < MCL_COUNT(names) ? names[type] : NULL;
}

size_t mcl_gemm_type_size(mcl_gemm_type type) {
    static const size_t sizes[] = {4, 2, 1, 1, 4};
    return (size_t)type < MCL_COUNT(sizes) ? sizes[type] : 0;
}

static bool is_byte(mcl_gemm_type type) {
    return type == MCL_GEMM_I8 || type == MCL_GEMM_U8;
}

/* A matrix as it is stored: contiguous runs of `length` elements, `ld` apart. */
typedef struct stored {
    gemm_array array;
    size_t runs, length;
    size_t end; /* elements from the buffer's start to past the last one of the batch */
} stored;

static stored stored_form(const mcl_gemm_args *args, char name) {
    const mcl_gemm_matrix *matrix = name == 'A' ? &args->a : name == 'B' ? &args->b : &args->c;
    const size_t rows = name == 'B' ? args->k : args->m, cols = name == 'A' ? args->k : args->n;
    const bool transposed = name == 'A' ? args->trans_a : name == 'B' && args->trans_b;
    const bool by_rows = args->column_major == transposed;

    stored form = {.array = {matrix->buffer, matrix->type, matrix->offset, matrix->ld, 0},
                   .runs = by_rows ? rows : cols,
                   .length = by_rows ? cols : rows};
    gemm_array *array = &form.array;
    if (!array->ld)
        array->ld = mcl_size_max(form.length, 1);
    if (args->batch > 1 && !matrix->shared)
        array->stride = matrix->stride ? matrix->stride : mcl_size_mul(form.runs, array->ld);
    if (rows > 0 && cols > 0)
        form.end = mcl_size_add(mcl_size_add(array->offset, form.length),
                                mcl_size_add(mcl_size_mul(form.runs - 1, array->ld),
                                             mcl_size_mul(args->batch - 1, array->stride)));
    return form;
}

static cl_int check_form(const stored *form, char name) {
    if (form->array.ld < form->length)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "the leading dimension of %c is %zu, but must be at least %zu", name,
                        form->array.ld, form->length);
    if (form->end > MCL_GEMM_MAX_ELEMENTS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%c reaches past the limit of %zu elements", name,
                        MCL_GEMM_MAX_ELEMENTS);
    return CL_SUCCESS;
}

/* The results of a batch follow one another, or else lie side by side within each run. */
static cl_int check_results_apart(const stored *c, size_t batch) {
    const size_t stride = c->array.stride, ld = c->array.ld;
    if (batch < 2 || c->end == 0 || stride >= (c->runs - 1) * ld + c->length ||
        (stride >= c->length && (batch - 1) * stride + c->length <= ld))
        return CL_SUCCESS;
    return MCL_FAIL(CL_INVALID_VALUE, "with a stride of %zu, the batch's matrices C overlap",
                    stride);
}

static cl_int check_types(const mcl_gemm_args *args) {
    const mcl_gemm_type a = args->a.type, b = args->b.type, c = args->c.type,
                        bias = args->bias.type;
    if (!mcl_gemm_type_name(a) || !mcl_gemm_type_name(b) || !mcl_gemm_type_name(c) ||
        !mcl_gemm_type_name(bias))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "the type of A, B, C or the bias is not an mcl_gemm_type");
    if (is_byte(a) ? !is_byte(b) : a == MCL_GEMM_I32 || b != a || (c != a && c != MCL_GEMM_F32))
        return MCL_FAIL(CL_INVALID_VALUE, "there is no product of %s A and %s B into %s C",
                        mcl_gemm_type_name(a), mcl_gemm_type_name(b), mcl_gemm_type_name(c));
    if (args->bias.buffer &&
        (is_byte(a) ? bias != MCL_GEMM_I32 : bias != a && bias != MCL_GEMM_F32))
        return MCL_FAIL(CL_INVALID_VALUE, "a product of %s matrices cannot take an %s bias",
                        mcl_gemm_type_name(a), mcl_gemm_type_name(bias));
    return CL_SUCCESS;
}

static cl_int check_activation(const mcl_gemm_args *args) {
    if ((size_t)args->activation > MCL_GEMM_SILU)
        return MCL_FAIL(CL_INVALID_VALUE, "%d is not an mcl_gemm_activation",
                        (int)args->activation);
    if (args->activation >= MCL_GEMM_GELU && args->c.type == MCL_GEMM_I32)
        return MCL_FAIL(CL_INVALID_VALUE, "GELU and SiLU cannot give an i32 result");
    if (args->activation == MCL_GEMM_CLAMP && !(args->clamp_min <= args->clamp_max))
        return MCL_FAIL(CL_INVALID_VALUE, "clamp_min, %g, must not be above clamp_max, %g",
                        args->clamp_min, args->clamp_max);
    return CL_SUCCESS;
}

static cl_int check_quantized(char name, mcl_gemm_type type, int32_t zero, float scale) {
    const int32_t lowest = type == MCL_GEMM_I8 ? INT8_MIN : 0;
    if (is_byte(type) && (zero < lowest || zero > lowest + UINT8_MAX))
        return MCL_FAIL(CL_INVALID_VALUE, "the zero point of %c, %d, is outside the range of %s",
                        name, (int)zero, mcl_gemm_type_name(type));
    if (!isfinite(scale) || scale < 0)
        return MCL_FAIL(CL_INVALID_VALUE, "the scale of %c is %g, but must be positive and finite",
                        name, scale);
    return CL_SUCCESS;
}

static gemm_array array_of(const mcl_gemm_vector *vector) {
    return (gemm_array){.buffer = vector->buffer, .type = vector->type, .offset = vector->offset};
}

static float or_one(float scale) {
    return scale == 0 ? 1 : scale;
}

static cl_int describe_quantization(const mcl_gemm_args *args, gemm_product *product) {
    const mcl_gemm_quantization *q = &args->quantization;
    if ((args->alpha != 0 && args->alpha != 1) || args->beta != 0)
        return MCL_FAIL(CL_INVALID_VALUE, "for 8-bit matrices, alpha must be 1 and beta must be 0");
    MCL_TRY(check_quantized('A', args->a.type, q->a_zero, q->a_scale));
    MCL_TRY(check_quantized('B', args->b.type, q->b_zero, q->b_scale));
    MCL_TRY(check_quantized('C', args->c.type, q->c_zero, q->c_scale));
    if (q->b_zeros.buffer && q->b_zeros.type != args->b.type)
        return MCL_FAIL(CL_INVALID_VALUE, "b_zeros must have the type of B, which is %s",
                        mcl_gemm_type_name(args->b.type));
    if (q->b_scales.buffer && q->b_scales.type != MCL_GEMM_F32)
        return MCL_FAIL(CL_INVALID_VALUE, "b_scales must have the type f32");

    gemm_epilogue *e = &product->epilogue;
    e->a_zero = q->a_zero - (args->a.type == MCL_GEMM_U8 ? 128 : 0);
    e->b_zero = q->b_zero - (args->b.type == MCL_GEMM_U8 ? 128 : 0);
    e->zeros = array_of(&q->b_zeros);
    e->scales = array_of(&q->b_scales);
    e->a_scale = or_one(q->a_scale);
    if (is_byte(args->c.type)) {
        e->c_scale = or_one(q->c_scale);
        e->c_zero = (float)q->c_zero;
    }
    e->present |= args->c.type != MCL_GEMM_I32 || e->a_zero || e->b_zero || e->zeros.buffer;
    product->alpha = e->a_scale * or_one(q->b_scale) / e->c_scale;
    return CL_SUCCESS;
}

static gemm_epilogue epilogue_of(const mcl_gemm_args *args) {
    const bool clamps = args->activation == MCL_GEMM_CLAMP,
               relu = args->activation == MCL_GEMM_RELU;
    return (gemm_epilogue){.present = args->bias.buffer || args->activation != MCL_GEMM_IDENTITY,
                           .by_row = args->column_major,
                           .bias = array_of(&args->bias),
                           .k = args->k,
                           .activation = relu ? MCL_GEMM_CLAMP : args->activation,
                           .low = clamps ? args->clamp_min
                                  : relu ? 0
                                         : -INFINITY,
                           .high = clamps ? args->clamp_max : INFINITY,
                           .c_scale = 1};
}

static gemm_operand operand_of(const gemm_array *array, size_t lines, bool along_k) {
    return (gemm_operand){array->buffer, array->type,       lines, array->offset, array->ld,
                          array->stride, .along_k = along_k};
}

/* A batch whose rows follow one another, with one B, is a single tall product. */
static void join_batch(gemm_product *p) {
    const size_t m = p->a.lines;
    if (p->batch > 1 && p->b.stride == 0 && p->a.along_k && !p->epilogue.by_row &&
        p->a.stride == m * p->a.ld && p->c.stride == m * p->c.ld) {
        p->a.lines *= p->batch;
        p->a.stride = p->c.stride = 0;
        p->batch = 1;
    }
}

cl_int mcl_gemm_describe(const mcl_gemm_args *args, bool half_arithmetic, gemm_product *product) {
    const stored a = stored_form(args, 'A'), b = stored_form(args, 'B'), c = stored_form(args, 'C');
    MCL_TRY(check_types(args));
    MCL_TRY(check_activation(args));
    MCL_TRY(check_form(&a, 'A'));
    MCL_TRY(check_form(&b, 'B'));
    MCL_TRY(check_form(&c, 'C'));
    if (args->c.shared)
        return MCL_FAIL(CL_INVALID_VALUE, "only A and B can be shared, and not C");
    MCL_TRY(check_results_apart(&c, args->batch));

    const gemm_operand op_a = operand_of(&a.array, args->m, args->column_major == args->trans_a);
    const gemm_operand op_b = operand_of(&b.array, args->n, args->column_major != args->trans_b);
    *product = (gemm_product){.a = args->column_major ? op_b : op_a,
                              .b = args->column_major ? op_a : op_b,
                              .k = args->k,
                              .batch = mcl_size_max(args->batch, 1),
                              .form = is_byte(args->a.type) ? GEMM_BYTE_QUADS : GEMM_FLOATS,
                              .alpha = args->alpha,
                              .beta = args->beta,
                              .c = c.array,
                              .epilogue = epilogue_of(args)};
    product->b.is_b = true;
    if (args->a.type == MCL_GEMM_F16)
        product->form = args->half_sums && half_arithmetic ? GEMM_HALF_PAIRS : GEMM_HALVES;
    join_batch(product);
    return is_byte(args->a.type) ? describe_quantization(args, product) : CL_SUCCESS;
}

bool mcl_gemm_multiplies(const mcl_gemm_args *args) {
    return args->k > 0 && (args->alpha != 0 || is_byte(args->a.type));
}

static cl_int check_buffer(const mcl_runtime *rt, const char *name, cl_mem buffer,
                           mcl_gemm_type type, size_t end) {
    if (end > MCL_GEMM_MAX_ELEMENTS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s reaches past the limit of %zu elements", name,
                        MCL_GEMM_MAX_ELEMENTS);
    return mcl_operand_locate(
        rt, &(mcl_operand){name, buffer, .read = *name != 'C', .written = *name == 'C',
                           .length = mcl_size_mul(end, mcl_gemm_type_size(type))});
}

cl_int mcl_gemm_check_matrix(const mcl_runtime *rt, const mcl_gemm_args *args, char name) {
    const stored form = stored_form(args, name);
    return form.end
               ? check_buffer(rt, (char[]){name, 0}, form.array.buffer, form.array.type, form.end)
               : CL_SUCCESS;
}

static cl_int check_vector(const mcl_runtime *rt, const char *name, const mcl_gemm_vector *vector,
                           size_t n) {
    return vector->buffer ? check_buffer(rt, name, vector->buffer, vector->type,
                                         mcl_size_add(vector->offset, n))
                          : CL_SUCCESS;
}

cl_int mcl_gemm_check_buffers(const mcl_runtime *rt, const mcl_gemm_args *args) {
    MCL_TRY(mcl_gemm_check_matrix(rt, args, 'C'));
    if (mcl_gemm_multiplies(args))
        MCL_TRY(mcl_gemm_check_matrix(rt, args, 'A'));
    if (mcl_gemm_multiplies(args) && !args->packed_b)
        MCL_TRY(mcl_gemm_check_matrix(rt, args, 'B'));
    if (is_byte(args->a.type)) {
        MCL_TRY(check_vector(rt, "b_zeros", &args->quantization.b_zeros, args->n));
        MCL_TRY(check_vector(rt, "b_scales", &args->quantization.b_scales, args->n));
    }
    return check_vector(rt, "the bias", &args->bias, args->n);
}

mcl_gemm_type mcl_gemm_sum_type(const gemm_product *product) {
    return product->form == GEMM_BYTE_QUADS ? MCL_GEMM_I32 : MCL_GEMM_F32;
}

static void narrow(gemm_operand *operand, size_t first, size_t lines) {
    operand->offset += operand->along_k ? first * operand->ld : first;
    operand->lines = lines;
}

gemm_product mcl_gemm_window_of(const gemm_product *product, gemm_window window) {
    gemm_product part = *product;
    gemm_epilogue *e = &part.epilogue;
    const size_t of_a = e->by_row ? window.col : window.row;
    const size_t of_b = e->by_row ? window.row : window.col;
    narrow(&part.a, window.row, window.rows);
    narrow(&part.b, window.col, window.cols);
    part.c.offset += window.row * product->c.ld + window.col;
    e->a_sums.offset += of_a;
    e->b_sums.offset += of_b;
    e->bias.offset += of_b;
    e->scales.offset += of_b;
    e->zeros.offset += of_b;
    return part;
}

gemm_product mcl_gemm_part_of(const gemm_product *product, size_t first, size_t count) {
    gemm_product part = *product;
    part.a.offset += part.a.along_k ? first : first * part.a.ld;
    part.b.offset += part.b.along_k ? first : first * part.b.ld;
    part.k = mcl_size_min(count, product->k - first);
    part.beta = first == 0 ? product->beta : 1;
    part.epilogue.present &= first + part.k == product->k;
    return part;
}

gemm_product mcl_gemm_bare_sums(const gemm_product *product, cl_mem buffer, size_t count) {
    gemm_product sums = *product;
    const size_t ld = mcl_size_round_up(product->b.lines, 4);
    sums.c = (gemm_array){buffer, mcl_gemm_sum_type(product), 0, ld, count * product->a.lines * ld};
    sums.alpha = 1;
    sums.beta = 0;
    sums.epilogue.present = false;
    return sums;
}

gemm_product mcl_gemm_line_sums(const gemm_product *product, const gemm_operand *operand,
                                gemm_array sums) {
    gemm_product total = {.a = {.type = MCL_GEMM_I8, .lines = 1, .along_k = true, .ones = true},
                          .b = *operand,
                          .k = product->k,
                          .batch = operand->stride ? product->batch : 1,
                          .form = GEMM_BYTE_QUADS,
                          .alpha = 1,
                          .c = sums};
    total.b.is_b = true;
    return total;
}
