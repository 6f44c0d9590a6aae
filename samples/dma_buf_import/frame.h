/* Stands in for a camera or a decoder: memory that OpenCL did not allocate. */
#ifndef FRAME_H
#define FRAME_H

#include <malicl/malicl.h>

typedef struct frame {
    int descriptor;      /* the dma_buf */
    unsigned char *data; /* the CPU's mapping of it */
    size_t size;
    const char *origin;     /* the heap's path, or "a memfd" */
    char heap_problem[512]; /* for a memfd: why the heap could not be used, and what to do */
} frame;

/* Allocates a frame, which `scope` owns, from a DMA heap. A NULL `heap` means /dev/dma_heap/system,
 * or a memfd if that fails. A memfd is no dma_buf: only the tests' fake driver imports one. */
cl_int frame_allocate(mcl_scope *scope, const char *heap, size_t size, frame **made);

/* Whole pages of ordinary memory, which `scope` owns. */
cl_int pages_allocate(mcl_scope *scope, size_t size, unsigned char **pages);

#endif
