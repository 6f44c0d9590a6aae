/* The sample's three matrices, from .npy files or random, in buffers shared with the GPU. */
#ifndef SAMPLE_MATRICES_H
#define SAMPLE_MATRICES_H

#include "npy.h"

#include <malicl/sgemm.h>

typedef struct matrices {
    const char *a_path, *b_path, *c_path; /* NULL for random values */
    npy_file c_file;
} matrices;

/* Makes the buffers of `product` and fills A and B. Files also decide its sizes and order. */
cl_int matrices_create(mcl_runtime *rt, matrices *from, mcl_sgemm_args *product);

/* Gives C its starting values: NaN if beta is 0, since they must then not matter. */
cl_int matrices_reset_c(mcl_runtime *rt, matrices *from, const mcl_sgemm_args *product);

cl_int matrices_save_c(mcl_runtime *rt, const mcl_sgemm_args *product, const char *path);

#endif
