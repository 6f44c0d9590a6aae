/* The host's view of a buffer or an image. Kernels must not use an object while it is mapped. */
#ifndef MALICL_MAPPING_H
#define MALICL_MAPPING_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

typedef struct mcl_mapping {
    void *data;           /* valid until the unmap; the next map may give another address */
    size_t size;          /* bytes, from `data` to the end of the last row's pixels */
    size_t width, height; /* pixels; a buffer is one row of bytes */
    size_t row_pitch;     /* bytes from row to row: of this mapping, and often more than a row */
    void *record;         /* private */
    void *reserved[4];
} mcl_mapping;

/* Maps a whole buffer or 2D image, waiting for the commands before it on an in-order queue.
 * `flags` is CL_MAP_READ, CL_MAP_WRITE or both, or CL_MAP_WRITE_INVALIDATE_REGION to overwrite
 * everything. `rt` unmaps it when destroyed, if you have not. */
cl_int mcl_map(mcl_runtime *rt, cl_mem mem, cl_map_flags flags, mcl_mapping *mapping);

/* Enqueues the unmap and zeroes `mapping`. `rt` is the runtime that mapped it. */
cl_int mcl_unmap(mcl_runtime *rt, mcl_mapping *mapping);

/* The start of row `y`. */
static inline void *mcl_mapping_row(const mcl_mapping *mapping, size_t y) {
    return (char *)mapping->data + y * mapping->row_pitch;
}

MCL_END_DECLS

#endif
