/* Mapping gives the host a pointer to the memory of a buffer or an image. Until the unmap, the
 * library's launches and routines refuse that memory with CL_INVALID_OPERATION, also through a
 * sub-buffer or an image over it. Kernels may still read CL_MEM_READ_ONLY memory that is mapped
 * with CL_MAP_READ.
 *
 * mcl_map waits for the device, so the CPU and the GPU take turns. To let them work at the same
 * time, use the ring of ring.h, or the mcl_map_async that it is built on. */
#ifndef MALICL_MAPPING_H
#define MALICL_MAPPING_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

/* The host's view of a mapped buffer or image. */
typedef struct mcl_mapping {
    void *data;           /* valid until the unmap; the next map may give another address */
    size_t size;          /* in bytes, from `data` to the end of the last row's pixels */
    size_t width, height; /* in pixels; a buffer counts as one row of bytes */
    size_t row_pitch;     /* bytes from one row to the next, which often includes padding */
    void *record;         /* private */
} mcl_mapping;

/* Maps a whole buffer or 2D image. On an in-order queue, the call first waits for all earlier
 * commands. `flags` is CL_MAP_READ, CL_MAP_WRITE or both. If you will overwrite everything, pass
 * CL_MAP_WRITE_INVALIDATE_REGION instead. If you do not unmap it, destroying `rt` does. */
cl_int mcl_map(mcl_runtime *rt, cl_mem mem, cl_map_flags flags, mcl_mapping *mapping);

/* Enqueues the unmap and zeroes `mapping`. `rt` must be the runtime that mapped it. */
cl_int mcl_unmap(mcl_runtime *rt, mcl_mapping *mapping);

/* The events of a map or an unmap. If an event in `wait_list` has already failed, the call returns
 * CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST and changes nothing. */
typedef struct mcl_map_desc {
    const cl_event *wait_list; /* the command starts after these events have completed */
    cl_uint wait_count;
    cl_event *event; /* optional: receives the command's event, which you must release */
} mcl_map_desc;

/* Starts the same map as mcl_map, flushes the queue and returns without waiting. `mapping` is
 * filled at once, but you must not touch its data until mcl_map_wait has returned or the event has
 * completed. `desc` may be NULL. */
cl_int mcl_map_async(mcl_runtime *rt, cl_mem mem, cl_map_flags flags, const mcl_map_desc *desc,
                     mcl_mapping *mapping);

/* Waits until the mapping's data can be used. Commands that were enqueued after the map are not
 * waited for. `rt` must be the runtime that mapped it. */
cl_int mcl_map_wait(mcl_runtime *rt, const mcl_mapping *mapping);

/* Returns true if mcl_map_wait would return at once, whether with success or with an error. */
bool mcl_map_ready(const mcl_mapping *mapping);

/* Does what mcl_unmap does, with a wait list and an event. `desc` may be NULL. If it asks for an
 * event, the queue is flushed, so that another queue can wait for that event. */
cl_int mcl_unmap_async(mcl_runtime *rt, const mcl_map_desc *desc, mcl_mapping *mapping);

/* Returns the address of row `y`. */
static inline void *mcl_mapping_row(const mcl_mapping *mapping, size_t y) {
    return (char *)mapping->data + y * mapping->row_pitch;
}

MCL_END_DECLS

#endif
