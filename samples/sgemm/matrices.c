#include "matrices.h"

#include "sample.h"

#include <math.h>

/* Zero-copy: the file is read, or the numbers made, straight into the memory that the GPU uses.
 * Without a file the values are random from `seed`, or NaN if that is 0. */
static cl_int fill(mcl_runtime *rt, cl_mem buffer, npy_file *file, uint64_t seed) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    float *values = mapping.data;
    const bool poison = seed == 0;
    if (file && file->stream)
        MCL_TRY(npy_read(file, values));
    else
        for (size_t i = 0; i < mapping.size / sizeof(float); i++)
            values[i] = poison ? NAN : (float)(sample_random(&seed) >> 8) / (1 << 23) - 1;
    return mcl_unmap(rt, &mapping);
}

static cl_int allocate(mcl_runtime *rt, char name, size_t rows, size_t cols, cl_mem *buffer) {
    const size_t size = mcl_size_mul(mcl_size_mul(rows, cols), sizeof(float));
    const cl_int status = mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size}, buffer);
    if (status != CL_SUCCESS)
        return MCL_FAIL(status, "%c is %zux%zu: %s", name, rows, cols, mcl_error_message());
    return CL_SUCCESS;
}

/* Nothing is reordered. C's file sets the order of the product, and an operand that is stored the
 * other way is read as its own transpose. */
static cl_int take_shapes(npy_array a, npy_array b, const npy_file *c, mcl_sgemm_args *product) {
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

/* Drivers allocate on first use, so without this a board would run out of memory much later. */
static cl_int check_total(const mcl_device_info *device, const mcl_sgemm_args *product) {
    const double m = (double)product->m, n = (double)product->n, k = (double)product->k;
    const double size = (m * k + k * n + m * n) * sizeof(float);
    if (size > (double)device->global_memory_size)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "the matrices take %.0f MiB, past the device's limit of %llu MiB",
                        size / (1 << 20), (unsigned long long)device->global_memory_size >> 20);
    return CL_SUCCESS;
}

cl_int matrices_create(mcl_runtime *rt, matrices *from, mcl_sgemm_args *product) {
    npy_file a = {0}, b = {0};
    if (from->c_path)
        MCL_TRY(npy_open(rt->scope, from->c_path, NPY_F32, 2, 2, &from->c_file));
    if (from->a_path) {
        MCL_TRY(npy_open(rt->scope, from->a_path, NPY_F32, 2, 2, &a));
        MCL_TRY(npy_open(rt->scope, from->b_path, NPY_F32, 2, 2, &b));
        MCL_TRY(take_shapes(a.array, b.array, &from->c_file, product));
    }
    MCL_TRY(check_total(&rt->device, product));
    MCL_TRY(allocate(rt, 'A', product->m, product->k, &product->a.buffer));
    MCL_TRY(allocate(rt, 'B', product->k, product->n, &product->b.buffer));
    MCL_TRY(allocate(rt, 'C', product->m, product->n, &product->c.buffer));
    MCL_TRY(fill(rt, product->a.buffer, &a, 1));
    return fill(rt, product->b.buffer, &b, 2);
}

cl_int matrices_reset_c(mcl_runtime *rt, matrices *from, const mcl_sgemm_args *product) {
    if (product->beta == 0)
        return fill(rt, product->c.buffer, NULL, 0);
    return fill(rt, product->c.buffer, &from->c_file, 3);
}

cl_int matrices_save_c(mcl_runtime *rt, const mcl_sgemm_args *product, const char *path) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, product->c.buffer, CL_MAP_READ, &mapping));
    MCL_TRY(npy_write(path,
                      &(npy_array){NPY_F32, 2, {product->m, product->n}, product->column_major},
                      mapping.data));
    return mcl_unmap(rt, &mapping);
}
