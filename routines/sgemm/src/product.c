#include "product.h"

/* A matrix as it is stored: `runs` contiguous runs of `length` floats, `ld` apart. */
typedef struct stored {
    cl_mem buffer;
    size_t runs, length, offset, ld;
    size_t end; /* floats from the buffer's start to past the last element */
} stored;

static stored stored_form(const mcl_sgemm_args *args, char name) {
    const mcl_sgemm_matrix *matrix = name == 'A' ? &args->a : name == 'B' ? &args->b : &args->c;
    const size_t rows = name == 'B' ? args->k : args->m, cols = name == 'A' ? args->k : args->n;
    const bool transposed = name == 'A' ? args->trans_a : name == 'B' && args->trans_b;
    const bool by_rows = args->column_major == transposed;

    stored form = {.buffer = matrix->buffer,
                   .runs = by_rows ? rows : cols,
                   .length = by_rows ? cols : rows,
                   .offset = matrix->offset};
    form.ld = matrix->ld ? matrix->ld : mcl_size_max(form.length, 1);
    if (rows > 0 && cols > 0)
        form.end = mcl_size_add(mcl_size_add(form.offset, form.length),
                                mcl_size_mul(form.runs - 1, form.ld));
    return form;
}

static cl_int check_form(const stored *form, char name) {
    if (form->ld < form->length)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "the leading dimension of %c is %zu, but must be at least %zu", name,
                        form->ld, form->length);
    if (form->end > MCL_SGEMM_MAX_ELEMENTS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%c reaches past sgemm's limit of %zu floats", name,
                        MCL_SGEMM_MAX_ELEMENTS);
    return CL_SUCCESS;
}

cl_int mcl_sgemm_product_from(const mcl_sgemm_args *args, sgemm_product *product) {
    const stored a = stored_form(args, 'A'), b = stored_form(args, 'B'), c = stored_form(args, 'C');
    if (args->wait_count && !args->wait_list)
        return MCL_FAIL(CL_INVALID_EVENT_WAIT_LIST, "wait_count is set, but wait_list is NULL");
    MCL_TRY(check_form(&a, 'A'));
    if (!args->packed_b)
        MCL_TRY(check_form(&b, 'B'));
    MCL_TRY(check_form(&c, 'C'));

    const sgemm_operand op_a = {.buffer = a.buffer,
                                .lines = args->m,
                                .offset = a.offset,
                                .ld = a.ld,
                                .along_k = args->column_major == args->trans_a};
    const sgemm_operand op_b = {.buffer = b.buffer,
                                .lines = args->n,
                                .offset = b.offset,
                                .ld = b.ld,
                                .along_k = args->column_major != args->trans_b};
    *product = (sgemm_product){.a = args->column_major ? op_b : op_a,
                               .b = args->column_major ? op_a : op_b,
                               .k = args->k,
                               .alpha = args->alpha,
                               .beta = args->beta,
                               .c = c.buffer,
                               .c_offset = c.offset,
                               .ldc = c.ld};
    product->b.is_b = true;
    return CL_SUCCESS;
}

static void narrow(sgemm_operand *operand, size_t first, size_t lines) {
    operand->offset += operand->along_k ? first * operand->ld : first;
    operand->lines = lines;
}

sgemm_product mcl_sgemm_product_window(const sgemm_product *product, size_t row, size_t col,
                                       size_t rows, size_t cols) {
    sgemm_product window = *product;
    narrow(&window.a, row, rows);
    narrow(&window.b, col, cols);
    window.c_offset += row * product->ldc + col;
    return window;
}

sgemm_product mcl_sgemm_product_part(const sgemm_product *product, size_t first, size_t count) {
    sgemm_product part = *product;
    part.a.offset += part.a.along_k ? first : first * part.a.ld;
    part.b.offset += part.b.along_k ? first : first * part.b.ld;
    part.k = mcl_size_min(count, product->k - first);
    part.beta = first == 0 ? product->beta : 1;
    return part;
}

cl_int mcl_sgemm_check_buffer(const mcl_sgemm_args *args, char name) {
    const stored form = stored_form(args, name);
    size_t size;
    if (form.end == 0)
        return CL_SUCCESS;
    if (!form.buffer)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "%c has no buffer", name);
    MCL_TRY_CL(clGetMemObjectInfo(form.buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    if (form.end > size / sizeof(float))
        return MCL_FAIL(CL_INVALID_BUFFER_SIZE, "%c needs %zu floats, but its buffer holds %zu",
                        name, form.end, size / sizeof(float));
    return CL_SUCCESS;
}
