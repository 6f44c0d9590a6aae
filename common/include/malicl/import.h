/* Memory from outside OpenCL, such as a camera's or a decoder's frames, through
 * cl_arm_import_memory. An import never copies: where it cannot be made, the call fails.
 *
 * For a pitched 2D image, pass the imported buffer and the frame's pitch to mcl_image_create. */
#ifndef MALICL_IMPORT_H
#define MALICL_IMPORT_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

#define MCL_IMPORT_ALIGNMENT 64 /* bytes: a cache line */

typedef struct mcl_import_desc {
    size_t size;         /* bytes; for a dma_buf the default is all of it */
    cl_mem_flags access; /* what kernels do with it; the default is all that the memory allows */
    bool driver_syncs;   /* for a dma_buf: the driver maintains the CPU's caches at each command,
                            in place of your calls of mcl_dma_buf_begin_cpu_access */
    void *reserved[4];
} mcl_import_desc;

/* Makes a buffer, which `rt` owns, over a dma_buf. The descriptor stays yours: keep it open while
 * the buffer lives. `desc` may be NULL. An access that the descriptor's mode forbids is refused.
 * MCL_ERROR_UNSUPPORTED if the device cannot import one, or cannot honour `driver_syncs`. */
cl_int mcl_import_dma_buf(mcl_runtime *rt, int descriptor, const mcl_import_desc *desc,
                          cl_mem *buffer);

/* The same over your own allocation, which must outlive the buffer and the commands that use it.
 * `desc->size` is required, and `data` is aligned to MCL_IMPORT_ALIGNMENT. Two imports may not
 * share a page, so whole pages are best. Never pass a mapping of a dma_buf. */
cl_int mcl_import_host(mcl_runtime *rt, void *data, const mcl_import_desc *desc, cl_mem *buffer);

/* Whether an import can be mapped, read, written, copied, filled or divided into sub-buffers, as
 * from version 1.1.0 of the extension. Otherwise only kernels can use it. */
bool mcl_import_allows_commands(const mcl_device_info *device);

/* Bracket each use of your own mmap of a dma_buf with these, while no kernel uses it. They keep the
 * CPU's caches consistent with the memory. `flags` is CL_MAP_READ, CL_MAP_WRITE or both. */
cl_int mcl_dma_buf_begin_cpu_access(int descriptor, cl_map_flags flags);
cl_int mcl_dma_buf_end_cpu_access(int descriptor, cl_map_flags flags);

MCL_END_DECLS

#endif
