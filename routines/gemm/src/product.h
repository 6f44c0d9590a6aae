/* Step 1, describe: a caller's arguments, checked and restated as the row-major product that the
 * kernels compute. */
#ifndef MALICL_GEMM_PRODUCT_H
#define MALICL_GEMM_PRODUCT_H

#include <malicl/gemm.h>

/* How the kernels hold and sum the elements: FORM in types.cl. */
typedef enum gemm_form {
    GEMM_FLOATS,
    GEMM_HALVES,
    GEMM_HALF_PAIRS,
    GEMM_BYTE_QUADS,
    GEMM_FORMS
} gemm_form;

/* The values of k in one of the kernels' words. */
static inline size_t gemm_per_word(gemm_form form) {
    return form == GEMM_BYTE_QUADS ? 4 : form == GEMM_HALF_PAIRS ? 2 : 1;
}

/* op(A) or op(B) as lines of k elements: the rows of one, the columns of the other. */
typedef struct gemm_operand {
    cl_mem buffer; /* the caller's buffer, or panels if `packed` */
    mcl_type type;
    size_t lines, offset, ld;
    size_t stride; /* to the next matrix of the batch, or 0 if all share this one */
    bool along_k;  /* a line is contiguous; otherwise neighbouring lines are */
    bool packed, is_b;
    bool ones; /* it has no buffer, and every element is 1 */
} gemm_operand;

/* C, or a vector with a value for each row or column of it. A vector has no `ld`. */
typedef struct gemm_array {
    cl_mem buffer;
    mcl_type type;
    size_t offset, ld, stride;
} gemm_array;

/* What is done to the finished sums. Here A and B are the caller's, in either order of storage. */
typedef struct gemm_epilogue {
    bool present;
    bool by_row; /* the caller's columns are the product's rows */
    gemm_array bias, scales, zeros;
    gemm_array a_sums, b_sums; /* of each line, where the other's zero point needs them */
    int32_t a_zero, b_zero;    /* of the signed bytes that the kernels sum */
    size_t k;
    mcl_activation activation; /* ReLU is given as a clamp */
    float low, high, a_scale, c_scale, c_zero;
} gemm_epilogue;

/* A column-major C = A B is the row-major C' = B' A', so there `a` is the caller's B. */
typedef struct gemm_product {
    gemm_operand a, b; /* m = a.lines, n = b.lines */
    size_t k, batch;
    gemm_form form;
    float alpha, beta; /* for bytes, alpha takes a sum to steps of c_scale */
    gemm_array c;
    gemm_epilogue epilogue;
} gemm_product;

/* Checks everything but the buffers. Half sums are granted only with `half_arithmetic`. */
cl_int mcl_gemm_describe(const mcl_gemm_args *args, bool half_arithmetic, gemm_product *product);

/* Whether the call reads A and B at all. */
bool mcl_gemm_multiplies(const mcl_gemm_args *args);

/* Checks every buffer that the call uses, and that C overlaps none of the others. */
cl_int mcl_gemm_check_buffers(const mcl_runtime *rt, const mcl_gemm_args *args);

/* Checks the buffer of B alone. */
cl_int mcl_gemm_check_b(const mcl_runtime *rt, const mcl_gemm_args *args);

/* The type in which the product's sums are finished. */
static inline mcl_type gemm_sum_type(const gemm_product *product) {
    return product->form == GEMM_BYTE_QUADS ? MCL_I32 : MCL_F32;
}

/* Whether C cannot hold running sums. */
static inline bool gemm_c_is_narrow(const gemm_product *product) {
    return product->c.type != gemm_sum_type(product);
}

/* A rectangle of C. */
typedef struct gemm_window {
    size_t row, col, rows, cols;
} gemm_window;

gemm_product mcl_gemm_window_of(const gemm_product *product, gemm_window window);

/* The product for `count` values of k from `first`, which adds to what earlier ones left in C.
 * Only the last part has the epilogue. */
gemm_product mcl_gemm_part_of(const gemm_product *product, size_t first, size_t count);

/* The product that leaves its bare sums in `buffer`: `count` matrices for each of the batch, whose
 * rows are padded to a multiple of 4. */
gemm_product mcl_gemm_bare_sums(const gemm_product *product, cl_mem buffer, size_t count);

/* The product of a row of ones with `operand`, which gives the sum of each of its lines. */
gemm_product mcl_gemm_line_sums(const gemm_product *product, const gemm_operand *operand,
                                gemm_array sums);

#endif
