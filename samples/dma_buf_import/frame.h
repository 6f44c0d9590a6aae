/* Stands in for a camera or a decoder: memory that OpenCL did not allocate. */
#ifndef FRAME_H
#define FRAME_H

#include <malicl/malicl.h>

typedef struct frame {
    int descriptor;      /* the dma_buf */
    unsigned char *data; /* the CPU's mapping of it */
    size_t size;
    const char *origin;
} frame;

/* Allocates from a DMA heap, such as /dev/dma_heap/system. A NULL `heap` takes that one if it can,
 * and else a memfd, which is no dma_buf and which a real driver refuses. `scope` owns the frame. */
cl_int frame_allocate(mcl_scope *scope, const char *heap, size_t size, frame **made);

/* Whole pages of ordinary memory, which `scope` owns. */
cl_int pages_allocate(mcl_scope *scope, size_t size, unsigned char **pages);

#endif
