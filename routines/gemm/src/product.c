#include "product.h"

#include <malicl/operand.h>
#include <math.h>

static bool is_byte(mcl_type type) {
    return type == MCL_I8 || type == MCL_U8;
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
    const mcl_type a = args->a.type, b = args->b.type, c = args->c.type, bias = args->bias.type;
    if (!mcl_type_name(a) || !mcl_type_name(b) || !mcl_type_name(c) || !mcl_type_name(bias))
        return MCL_FAIL(CL_INVALID_VALUE, "the type of A, B, C or the bias is not an mcl_type");
    if (is_byte(a) ? !is_byte(b) : a == MCL_I32 || b != a || (c != a && c != MCL_F32))
        return MCL_FAIL(CL_INVALID_VALUE, "there is no product of %s A and %s B into %s C",
                        mcl_type_name(a), mcl_type_name(b), mcl_type_name(c));
    if (args->bias.buffer && (is_byte(a) ? bias != MCL_I32 : bias != a && bias != MCL_F32))
        return MCL_FAIL(CL_INVALID_VALUE, "a product of %s matrices cannot take an %s bias",
                        mcl_type_name(a), mcl_type_name(bias));
    if (args->half_sums && a != MCL_F16)
        return MCL_FAIL(CL_INVALID_VALUE, "half_sums is for f16 matrices, and these are %s",
                        mcl_type_name(a));
    return CL_SUCCESS;
}

static cl_int check_activation(const mcl_gemm_args *args) {
    const mcl_activation f = args->activation;
    const bool curved = f == MCL_GELU || f == MCL_SILU;
    const bool bounded = args->clamp_min != 0 || args->clamp_max != 0;
    if (!mcl_activation_name(f))
        return MCL_FAIL(CL_INVALID_VALUE, "%d is not an mcl_activation", (int)f);
    if (f != MCL_IDENTITY && f != MCL_RELU && f != MCL_CLAMP && !curved)
        return MCL_FAIL(CL_INVALID_VALUE, "a product takes relu, clamp, gelu or silu, but not %s",
                        mcl_activation_name(f));
    if (curved && args->c.type == MCL_I32)
        return MCL_FAIL(CL_INVALID_VALUE, "GELU and SiLU cannot give an i32 result");
    if (bounded != (f == MCL_CLAMP))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "clamp_min and clamp_max are %s, but the activation is %s",
                        bounded ? "set" : "both 0", mcl_activation_name(f));
    if (!(args->clamp_min <= args->clamp_max))
        return MCL_FAIL(CL_INVALID_VALUE, "clamp_min, %g, must not be above clamp_max, %g",
                        args->clamp_min, args->clamp_max);
    return CL_SUCCESS;
}

static float or_one(float scale) {
    return scale == 0 ? 1 : scale;
}

/* Refuses a part of the quantisation that is set, and that the product would not use. */
static cl_int check_all_used(const mcl_gemm_args *args) {
    const mcl_gemm_quantization *q = &args->quantization;
    const bool b_scaled = or_one(q->b_scale) != 1;
    const bool scaled = or_one(q->a_scale) != 1 || b_scaled || q->b_scales.buffer;
    if (!is_byte(args->a.type) && (scaled || q->a_zero || q->b_zero || q->b_zeros.buffer))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "scales and zero points are for 8-bit matrices, and these are %s",
                        mcl_type_name(args->a.type));
    if (scaled && args->c.type == MCL_I32)
        return MCL_FAIL(CL_INVALID_VALUE, "an i32 C holds the exact sums, and takes no scales");
    if (!is_byte(args->c.type) && (or_one(q->c_scale) != 1 || q->c_zero))
        return MCL_FAIL(CL_INVALID_VALUE, "c_scale and c_zero are for an 8-bit C, and this is %s",
                        mcl_type_name(args->c.type));
    if ((q->b_zero && q->b_zeros.buffer) || (b_scaled && q->b_scales.buffer))
        return MCL_FAIL(CL_INVALID_VALUE, "b_zeros and b_scales replace b_zero and b_scale: give "
                                          "only one of each pair");
    return CL_SUCCESS;
}

static cl_int check_quantized(char name, mcl_type type, int32_t zero, float scale) {
    const int32_t lowest = type == MCL_I8 ? INT8_MIN : 0;
    if (is_byte(type) && (zero < lowest || zero > lowest + UINT8_MAX))
        return MCL_FAIL(CL_INVALID_VALUE, "the zero point of %c, %d, is outside the range of %s",
                        name, (int)zero, mcl_type_name(type));
    if (!isfinite(scale) || scale < 0)
        return MCL_FAIL(CL_INVALID_VALUE, "the scale of %c is %g, but must be positive and finite",
                        name, scale);
    return CL_SUCCESS;
}

static gemm_array array_of(const mcl_gemm_vector *vector) {
    return (gemm_array){.buffer = vector->buffer, .type = vector->type, .offset = vector->offset};
}

/* How far a signed byte can be from this zero point. */
static int32_t farthest_from(int32_t zero) {
    return zero < 0 ? INT8_MAX - zero : zero - INT8_MIN;
}

static cl_int check_sums_fit(const gemm_epilogue *e) {
    /* The zero points of the columns are on the device, and could be anything. */
    const int32_t b = e->zeros.buffer ? UINT8_MAX : farthest_from(e->b_zero);
    const size_t longest = (size_t)(INT32_MAX / (farthest_from(e->a_zero) * b));
    if (e->k > longest)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "k is %zu, but with these types and zero points a sum of more than %zu "
                        "terms can overflow 32 bits",
                        e->k, longest);
    return CL_SUCCESS;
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
                        mcl_type_name(args->b.type));
    if (q->b_scales.buffer && q->b_scales.type != MCL_F32)
        return MCL_FAIL(CL_INVALID_VALUE, "b_scales must have the type f32");

    gemm_epilogue *e = &product->epilogue;
    e->a_zero = q->a_zero - (args->a.type == MCL_U8 ? 128 : 0);
    e->b_zero = q->b_zero - (args->b.type == MCL_U8 ? 128 : 0);
    e->zeros = array_of(&q->b_zeros);
    e->scales = array_of(&q->b_scales);
    e->a_scale = or_one(q->a_scale);
    e->c_scale = or_one(q->c_scale);
    e->c_zero = (float)q->c_zero;
    e->present |= args->c.type != MCL_I32 || e->a_zero || e->b_zero || e->zeros.buffer;
    product->alpha = e->a_scale * or_one(q->b_scale) / e->c_scale;
    if (!isnormal(product->alpha))
        return MCL_FAIL(CL_INVALID_VALUE, "a_scale * b_scale / c_scale is outside float's range");
    return check_sums_fit(e);
}

static gemm_epilogue epilogue_of(const mcl_gemm_args *args) {
    const bool clamps = args->activation == MCL_CLAMP, relu = args->activation == MCL_RELU;
    return (gemm_epilogue){.present = args->bias.buffer || args->activation != MCL_IDENTITY,
                           .by_row = args->column_major,
                           .bias = array_of(&args->bias),
                           .k = args->k,
                           .activation = relu ? MCL_CLAMP : args->activation,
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
    MCL_TRY(check_all_used(args));
    MCL_TRY(check_form(&a, 'A'));
    MCL_TRY(check_form(&b, 'B'));
    MCL_TRY(check_form(&c, 'C'));
    if (args->c.shared)
        return MCL_FAIL(CL_INVALID_VALUE, "only A and B can be shared, and not C");
    if ((args->a.shared && args->a.stride) || (args->b.shared && args->b.stride))
        return MCL_FAIL(CL_INVALID_VALUE, "a shared matrix takes no stride");
    MCL_TRY(check_results_apart(&c, args->batch));
    if (!mcl_gemm_multiplies(args) && args->k > 0 && args->beta == 0 && args->a.buffer &&
        (args->b.buffer || args->packed_b))
        return MCL_FAIL(CL_INVALID_VALUE, "alpha and beta are both 0, so A and B would be ignored: "
                                          "set alpha, or pass k = 0 to clear C");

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
    if (args->a.type == MCL_F16)
        product->form = args->half_sums && half_arithmetic ? GEMM_HALF_PAIRS : GEMM_HALVES;
    join_batch(product);
    return is_byte(args->a.type) ? describe_quantization(args, product) : CL_SUCCESS;
}

bool mcl_gemm_multiplies(const mcl_gemm_args *args) {
    return args->k > 0 && (args->alpha != 0 || is_byte(args->a.type));
}

static mcl_operand matrix_operand(const mcl_gemm_args *args, const char *name, bool used) {
    const stored form = stored_form(args, *name);
    const size_t size = mcl_type_size(form.array.type);
    return (mcl_operand){name,
                         form.array.buffer,
                         .read = used && form.end > 0,
                         .offset = mcl_size_mul(form.array.offset, size),
                         .length = mcl_size_mul(form.length, size),
                         .repeats = {{mcl_size_mul(form.array.ld, size), form.runs},
                                     {mcl_size_mul(form.array.stride, size), args->batch}}};
}

static mcl_operand vector_operand(const char *name, const mcl_gemm_vector *vector, size_t n) {
    const size_t size = mcl_type_size(vector->type);
    return (mcl_operand){name, vector->buffer, .read = vector->buffer != NULL,
                         .offset = mcl_size_mul(vector->offset, size),
                         .length = mcl_size_mul(n, size)};
}

cl_int mcl_gemm_check_buffers(const mcl_runtime *rt, const mcl_gemm_args *args) {
    const mcl_gemm_quantization *q = &args->quantization;
    const bool multiplies = mcl_gemm_multiplies(args);
    /* C is read whatever beta is, because kernels add up the parts of a long k in it. */
    mcl_operand operands[] = {matrix_operand(args, "C", true),
                              matrix_operand(args, "A", multiplies),
                              matrix_operand(args, "B", multiplies && !args->packed_b),
                              vector_operand("the bias", &args->bias, args->n),
                              vector_operand("b_zeros", &q->b_zeros, args->n),
                              vector_operand("b_scales", &q->b_scales, args->n)};
    operands[0].written = operands[0].read;
    if ((args->bias.offset | q->b_zeros.offset | q->b_scales.offset) > MCL_GEMM_MAX_ELEMENTS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "a vector starts past the limit of %zu elements",
                        MCL_GEMM_MAX_ELEMENTS);
    return mcl_operands_check(rt, operands, MCL_COUNT(operands));
}

cl_int mcl_gemm_check_b(const mcl_runtime *rt, const mcl_gemm_args *args) {
    mcl_operand b = matrix_operand(args, "B", true);
    return mcl_operands_check(rt, &b, 1);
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
    sums.c = (gemm_array){buffer, gemm_sum_type(product), 0, ld, count * product->a.lines * ld};
    sums.alpha = 1;
    sums.beta = 0;
    sums.epilogue.present = false;
    return sums;
}

gemm_product mcl_gemm_line_sums(const gemm_product *product, const gemm_operand *operand,
                                gemm_array sums) {
    gemm_product total = {.a = {.type = MCL_I8, .lines = 1, .along_k = true, .ones = true},
                          .b = *operand,
                          .k = product->k,
                          .batch = operand->stride ? product->batch : 1,
                          .form = GEMM_BYTE_QUADS,
                          .alpha = 1,
                          .c = sums};
    total.b.is_b = true;
    return total;
}
