/* Buffers that the host can map without a copy, where the driver allows it. */
#ifndef MALICL_BUFFER_H
#define MALICL_BUFFER_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

/* The options of mcl_buffer_create. */
typedef struct mcl_buffer_desc {
    size_t size;         /* in bytes */
    cl_mem_flags access; /* what kernels do with it; the default is CL_MEM_READ_WRITE */
    bool device_only;    /* set this for scratch memory that the host never maps */
    const void *data;    /* optional contents to copy in; to avoid the copy, fill a mapping */
} mcl_buffer_desc;

/* Creates a buffer that `rt` owns. If the host and the device share memory, the buffer has
 * CL_MEM_ALLOC_HOST_PTR, which Arm's driver maps without copying. Mesa copies even then, and
 * mcl_map_copies tells you which it is. On a discrete GPU, the buffer is in the device's memory.
 *
 * OpenCL has no empty buffers, so a size of 0 gives a buffer of one byte. If the size is past the
 * device's limit, the call returns MCL_ERROR_TOO_LARGE. */
cl_int mcl_buffer_create(mcl_runtime *rt, const mcl_buffer_desc *desc, cl_mem *buffer);

MCL_END_DECLS

#endif
