/* Launch dimensions, counted as CUDA and XLA count them. The three types are distinct, so the
 * compiler catches one that is used in the place of another. An axis that is left at 0 counts as 1,
 * so (mcl_thread_dim){8, 8} is 8x8x1. */
#ifndef MALICL_DIM_H
#define MALICL_DIM_H

#include "base.h"

MCL_BEGIN_DECLS

/* The number of work-items in a work-group. */
typedef struct mcl_thread_dim {
    uint64_t x, y, z;
} mcl_thread_dim;

/* The number of work-groups in the grid. */
typedef struct mcl_block_dim {
    uint64_t x, y, z;
} mcl_block_dim;

/* The number of work-groups to schedule together. OpenCL has no clusters, and mcl_launch_desc
 * explains what the library does instead. */
typedef struct mcl_cluster_dim {
    uint64_t x, y, z;
} mcl_cluster_dim;

#define MCL_DIM_TEXT_SIZE 80 /* enough room for any of them as text */

/* These return the same dimensions, with 1 in each axis that was left at 0. */
mcl_thread_dim mcl_thread_dim_normalize(mcl_thread_dim dim);
mcl_block_dim mcl_block_dim_normalize(mcl_block_dim dim);
mcl_cluster_dim mcl_cluster_dim_normalize(mcl_cluster_dim dim);

/* These compare dimensions. An axis of 0 is equal to one of 1. */
bool mcl_thread_dim_equal(mcl_thread_dim a, mcl_thread_dim b);
bool mcl_block_dim_equal(mcl_block_dim a, mcl_block_dim b);
bool mcl_cluster_dim_equal(mcl_cluster_dim a, mcl_cluster_dim b);

/* These write "ThreadDim{8, 8, 1}", "BlockDim{...}" or "ClusterDim{...}", cut to fit `size`. They
 * return `text`. */
const char *mcl_thread_dim_format(mcl_thread_dim dim, char *text, size_t size);
const char *mcl_block_dim_format(mcl_block_dim dim, char *text, size_t size);
const char *mcl_cluster_dim_format(mcl_cluster_dim dim, char *text, size_t size);

/* These read the same form. It may have any spacing and one to three axes, each from 1 to 2^64 - 1.
 * For any other text, they return MCL_ERROR_BAD_DATA and leave `*dim` as it was. */
cl_int mcl_thread_dim_parse(const char *text, mcl_thread_dim *dim);
cl_int mcl_block_dim_parse(const char *text, mcl_block_dim *dim);
cl_int mcl_cluster_dim_parse(const char *text, mcl_cluster_dim *dim);

MCL_END_DECLS

#endif
