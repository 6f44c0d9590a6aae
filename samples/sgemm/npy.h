/* Two-dimensional float32 arrays in NumPy's .npy format. */
#ifndef SAMPLE_NPY_H
#define SAMPLE_NPY_H

#include <malicl/malicl.h>

typedef struct npy_shape {
    size_t rows, cols;
    bool column_major; /* NumPy's fortran_order */
} npy_shape;

typedef struct npy_file {
    const char *path;
    npy_shape shape;
    bool big_endian;
    FILE *stream;
    size_t data_start;
    bool was_read;
} npy_file;

/* Opens the file, which `scope` closes, and reads its header. */
cl_int npy_open(mcl_scope *scope, const char *path, npy_file *file);

/* Reads its rows x cols values, in the order that the file has. */
cl_int npy_read(npy_file *file, float *values);

cl_int npy_write(const char *path, npy_shape shape, const float *values);

#endif
