/* Buffers that the host reaches without a copy. */
#ifndef MALICL_BUFFER_H
#define MALICL_BUFFER_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

typedef struct mcl_buffer_desc {
    size_t size;         /* bytes */
    cl_mem_flags access; /* what kernels do with it; the default is CL_MEM_READ_WRITE */
    bool device_only;    /* scratch memory that the host never maps */
    const void *data;    /* optional first contents, copied in; fill a mapping to avoid the copy */
    void *reserved[4];
} mcl_buffer_desc;

/* Makes a buffer that `rt` owns. With unified memory it is CL_MEM_ALLOC_HOST_PTR, which Mali maps
 * without copying; on a discrete GPU it is device memory. OpenCL has no empty buffers, so a size
 * of 0 gives a buffer of one byte. Past the device's limit: MCL_ERROR_TOO_LARGE. */
cl_int mcl_buffer_create(mcl_runtime *rt, const mcl_buffer_desc *desc, cl_mem *buffer);

MCL_END_DECLS

#endif
