#define _GNU_SOURCE
#include "frame.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-heap.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define SYSTEM_HEAP "/dev/dma_heap/system"

static void release_frame(void *object) {
    const frame *released = object;
    if (released->data != MAP_FAILED)
        munmap(released->data, released->size);
    if (released->descriptor >= 0)
        close(released->descriptor);
}

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* O_RDWR matters: the descriptor's mode decides what the CPU and the GPU may do. */
static int allocate_from_heap(const char *path, size_t size) {
    struct dma_heap_allocation_data request = {.len = size, .fd_flags = O_RDWR | O_CLOEXEC};
    const int heap = open(path, O_RDONLY | O_CLOEXEC);
    if (heap < 0)
        return -1;
    const int result = ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &request), error = errno;
    close(heap);
    errno = error;
    return result == 0 ? (int)request.fd : -1;
}

static void explain_heap(frame *f, int error) {
    const char *advice = "";
    if (error == EACCES || error == EPERM)
        advice = "; heaps are often for root only, so run as root, or add the udev rule "
                 "SUBSYSTEM==\"dma_heap\", MODE=\"0660\", GROUP=\"video\" and join that group";
    else if (error == ENOENT)
        advice = "; --heap takes any node of /dev/dma_heap, which needs Linux 5.6 or later";
    snprintf(f->heap_problem, sizeof f->heap_problem, "cannot allocate from %.256s: %s%s",
             f->origin, strerror(error), advice);
}

cl_int frame_allocate(mcl_scope *scope, const char *heap, size_t size, frame **made) {
    frame *f = *made = mcl_scope_alloc(scope, 1, sizeof *f);
    if (!f)
        return CL_OUT_OF_HOST_MEMORY;
    *f = (frame){.descriptor = -1,
                 .data = MAP_FAILED,
                 .size = mcl_size_round_up(size, page_size()),
                 .origin = heap ? heap : SYSTEM_HEAP};
    MCL_TRY(mcl_scope_own(scope, f, release_frame));

    f->descriptor = allocate_from_heap(f->origin, f->size);
    if (f->descriptor < 0) {
        explain_heap(f, errno);
        if (heap)
            return MCL_FAIL(MCL_ERROR_IO, "%s", f->heap_problem);
        f->origin = "a memfd";
        f->descriptor = memfd_create("frame", MFD_CLOEXEC);
        if (f->descriptor >= 0 && ftruncate(f->descriptor, (off_t)f->size) != 0)
            return MCL_FAIL(MCL_ERROR_IO, "cannot size a memfd: %s", strerror(errno));
    }
    if (f->descriptor >= 0)
        f->data = mmap(NULL, f->size, PROT_READ | PROT_WRITE, MAP_SHARED, f->descriptor, 0);
    if (f->data == MAP_FAILED)
        return MCL_FAIL(MCL_ERROR_IO, "cannot get a frame from %s: %s", f->origin, strerror(errno));
    return CL_SUCCESS;
}

cl_int pages_allocate(mcl_scope *scope, size_t size, unsigned char **pages) {
    *pages = aligned_alloc(page_size(), mcl_size_round_up(size, page_size()));
    if (!*pages)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory for %zu bytes", size);
    return mcl_scope_own(scope, *pages, free);
}
