/* Moving device memory to and from the host a slab at a time, so that host memory stays flat. */
#ifndef MALICL_CAPTURE_REGION_H
#define MALICL_CAPTURE_REGION_H

#include <malicl/malicl.h>

/* A range of a buffer, or a whole 2D image as rows without padding. */
typedef struct mcl_region {
    cl_mem mem;
    size_t offset, size;
    size_t width, height; /* 0 for a buffer */

    /* For an image over a buffer: that buffer, in which the rows start at `offset`. */
    cl_mem under;
    size_t row_pitch;
} mcl_region;

/* Handles `size` bytes, which lie `at` bytes into the region. */
typedef cl_int (*mcl_slab_fn)(void *user, size_t at, void *data, size_t size);

/* Hands `take` the region's contents, in order. The host needs no access rights to it, and it
 * may be imported memory that only kernels can read. */
cl_int mcl_region_read(mcl_runtime *rt, const mcl_region *region, mcl_slab_fn take, void *user);

/* Has `fill` give the region's contents, in order. */
cl_int mcl_region_write(mcl_runtime *rt, const mcl_region *region, mcl_slab_fn fill, void *user);

#endif
