/* Launch dimensions as the bytes of XLA's messages: stream_executor.ThreadDimProto, BlockDimProto
 * and ClusterDimProto. */
#ifndef MALICL_DIM_PROTO_H
#define MALICL_DIM_PROTO_H

#include <malicl/dim.h>
#include <malicl/error.h>

MCL_BEGIN_DECLS

#define MCL_DIM_PROTO_SIZE 32 /* holds any of them, encoded */

/* Writes the message to `data`, which has room for `capacity` bytes, and its length to `*size`.
 * An axis left at 0 is written as 1. One of 2^63 or more is MCL_ERROR_TOO_LARGE, and too little
 * room is CL_INVALID_VALUE. */
cl_int mcl_thread_dim_encode(mcl_thread_dim dim, void *data, size_t capacity, size_t *size);
cl_int mcl_block_dim_encode(mcl_block_dim dim, void *data, size_t capacity, size_t *size);
cl_int mcl_cluster_dim_encode(mcl_cluster_dim dim, void *data, size_t capacity, size_t *size);

/* Bytes that do not parse, and a coordinate that is missing, zero or negative, are
 * MCL_ERROR_BAD_DATA, and leave `*dim` as it was. Unknown fields are passed over. */
cl_int mcl_thread_dim_decode(const void *data, size_t size, mcl_thread_dim *dim);
cl_int mcl_block_dim_decode(const void *data, size_t size, mcl_block_dim *dim);
cl_int mcl_cluster_dim_decode(const void *data, size_t size, mcl_cluster_dim *dim);

MCL_END_DECLS

#endif
