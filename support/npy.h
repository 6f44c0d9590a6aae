/* Arrays of up to six axes in NumPy's .npy format. */
#ifndef SUPPORT_NPY_H
#define SUPPORT_NPY_H

#include <malicl/malicl.h>

#define NPY_MAX_AXES 6

/* Each type is a bit, so that a set of them is their sum. */
typedef enum npy_type {
    NPY_F32 = 1,
    NPY_F16 = 2,
    NPY_I8 = 4,
    NPY_U8 = 8,
    NPY_I32 = 16,
    NPY_F64 = 32
} npy_type;

typedef struct npy_array {
    npy_type type;
    size_t axes;
    size_t shape[NPY_MAX_AXES];
    bool column_major; /* NumPy's fortran_order: the first axis is the one that varies fastest */
} npy_array;

/* NumPy's name for the type, such as "float32". */
const char *npy_type_name(npy_type type);
size_t npy_type_size(npy_type type);

/* The size of all the values, or SIZE_MAX if that is too large. */
size_t npy_bytes(const npy_array *array);

/* Returns one of `values`, which are of this type. */
double npy_value(npy_type type, const void *values, size_t index);

typedef struct npy_file {
    const char *path;
    npy_array array;
    bool big_endian;
    FILE *stream;
    size_t data_start;
    bool was_read;
} npy_file;

/* Opens the file, which `scope` closes, and reads its header. The call fails, and says why, unless
 * the array has one of the `types` and from `min_axes` to `max_axes` axes. */
cl_int npy_open(mcl_scope *scope, const char *path, unsigned types, size_t min_axes,
                size_t max_axes, npy_file *file);

/* Reads all the values, in the order that the file has them. */
cl_int npy_read(npy_file *file, void *values);

/* The same, but the values of a column-major file are put into row-major order. */
cl_int npy_read_row_major(npy_file *file, void *values);

/* Writes a whole array. After a failure the file at `path` is as it was. */
cl_int npy_write(const char *path, const npy_array *array, const void *values);

/* Writes a row-major array whose first axis is known only at the end, so `array->shape[0]` is
 * ignored. `produce` calls npy_append as often as it likes. `path` cannot be a pipe. */
typedef struct npy_stream npy_stream;
cl_int npy_write_stream(const char *path, const npy_array *array,
                        cl_int (*produce)(npy_stream *stream, void *user), void *user);

/* Adds `count` entries to the first axis. */
cl_int npy_append(npy_stream *stream, const void *values, size_t count);

#endif
