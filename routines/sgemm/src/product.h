/* A caller's arguments, checked and restated as the row-major product that the kernels compute. */
#ifndef MALICL_SGEMM_PRODUCT_H
#define MALICL_SGEMM_PRODUCT_H

#include <malicl/sgemm.h>

/* op(A) or op(B) as lines of k floats: the rows of one, the columns of the other. */
typedef struct sgemm_operand {
    cl_mem buffer; /* the caller's buffer, or panels if `packed` */
    size_t lines;
    size_t offset, ld;
    bool along_k; /* a line is contiguous; otherwise neighbouring lines are */
    bool packed;
    bool is_b;
} sgemm_operand;

/* A column-major C = A B is the row-major C' = B' A', so there `a` is the caller's B. */
typedef struct sgemm_product {
    sgemm_operand a, b; /* m = a.lines, n = b.lines */
    size_t k;
    float alpha, beta;
    cl_mem c;
    size_t c_offset, ldc;
} sgemm_product;

/* Checks the sizes and leading dimensions, without looking at the buffers. */
cl_int mcl_sgemm_product_from(const mcl_sgemm_args *args, sgemm_product *product);

/* The product for a rectangle of C. */
sgemm_product mcl_sgemm_product_window(const sgemm_product *product, size_t row, size_t col,
                                       size_t rows, size_t cols);

/* The product for `count` values of k from `first`, which adds to what earlier ones left in C. */
sgemm_product mcl_sgemm_product_part(const sgemm_product *product, size_t first, size_t count);

/* Checks that the buffer of matrix 'A', 'B' or 'C' holds all of it. */
cl_int mcl_sgemm_check_buffer(const mcl_sgemm_args *args, char name);

#endif
