/* --a, --b, --c and -o: matrices in NumPy's .npy files. */
#include "job.h"

/* Nothing is reordered. C's file sets the order of the product, and an operand that is stored the
 * other way is read as its own transpose. */
static cl_int take_shapes(npy_array a, npy_array b, const npy_file *c, mcl_gemm_args *product) {
    const size_t b_rows = product->trans_b ? b.shape[1] : b.shape[0];
    product->m = product->trans_a ? a.shape[1] : a.shape[0];
    product->k = product->trans_a ? a.shape[0] : a.shape[1];
    product->n = product->trans_b ? b.shape[0] : b.shape[1];
    if (product->k != b_rows)
        return MCL_FAIL(MCL_ERROR_BAD_DATA,
                        "the shapes do not match: A%s is %zux%zu, but B%s is %zux%zu",
                        product->trans_a ? " transposed" : "", product->m, product->k,
                        product->trans_b ? " transposed" : "", b_rows, product->n);
    if (c->stream && (c->array.shape[0] != product->m || c->array.shape[1] != product->n))
        return MCL_FAIL(MCL_ERROR_BAD_DATA,
                        "the shapes do not match: C is %zux%zu, but the product is %zux%zu",
                        c->array.shape[0], c->array.shape[1], product->m, product->n);
    product->column_major = c->array.column_major;
    product->trans_a ^= a.column_major != product->column_major;
    product->trans_b ^= b.column_major != product->column_major;
    return CL_SUCCESS;
}

cl_int files_open(mcl_runtime *rt, job *j) {
    if (j->c_path)
        MCL_TRY(npy_open(rt->scope, j->c_path, NPY_F32, 2, 2, &j->c_file));
    if (!j->a_path)
        return CL_SUCCESS;
    MCL_TRY(npy_open(rt->scope, j->a_path, NPY_F32, 2, 2, &j->a_file));
    MCL_TRY(npy_open(rt->scope, j->b_path, NPY_F32, 2, 2, &j->b_file));
    return take_shapes(j->a_file.array, j->b_file.array, &j->c_file, &j->product);
}

cl_int files_save(job *j, const float *c) {
    const npy_array array = {NPY_F32, 2, {j->product.m, j->product.n}, j->product.column_major};
    if (j->output)
        MCL_TRY(npy_write(j->output, &array, c));
    j->output = NULL;
    return CL_SUCCESS;
}
