/* Lets kernels use memory that OpenCL did not allocate, such as a camera's or a decoder's frames.
 *
 *     cl_mem frame;
 *     MCL_TRY(mcl_import_dma_buf(rt, descriptor, NULL, &frame));
 *
 * Imports use cl_arm_import_memory, which Arm's driver has and Mesa lacks. An import does not copy:
 * if the driver cannot share the memory, the call fails, unless you set `allow_fallback`.
 *
 * The result is an ordinary buffer. To read one plane of a frame as a 2D image, make a sub-buffer
 * at the plane's offset, and pass that and the plane's pitch to mcl_image_create. */
#ifndef MALICL_IMPORT_H
#define MALICL_IMPORT_H

#include "base.h"
#include "runtime.h"

MCL_BEGIN_DECLS

#define MCL_IMPORT_ALIGNMENT 64 /* bytes: a cache line */

/* The options of both kinds of import. */
typedef struct mcl_import_desc {
    size_t size;         /* in bytes; for a dma_buf, the default is its whole size */
    cl_mem_flags access; /* what kernels do with it; the default is all that the memory allows */

    /* For a dma_buf only. If this is true, the driver keeps the CPU's caches consistent at each
     * command, and you need not call mcl_dma_buf_begin_cpu_access. */
    bool driver_syncs;

    /* If this is not NULL, it receives whether the driver keeps a copy of the memory. That can be
     * true only with `allow_fallback`. */
    bool *copies;

    /* For host memory only. On a device that cannot import it, mcl_import_host then makes a
     * CL_MEM_USE_HOST_PTR buffer. Use mcl_import_to_device and mcl_import_to_host with it. */
    bool allow_fallback;
} mcl_import_desc;

/* Makes a buffer over a dma_buf. `rt` owns the buffer. The descriptor stays yours, and you may
 * close it at once. `desc` may be NULL.
 *
 * Returns CL_INVALID_VALUE if the descriptor's mode forbids `access`, and MCL_ERROR_UNSUPPORTED if
 * the device cannot import a dma_buf. */
cl_int mcl_import_dma_buf(mcl_runtime *rt, int descriptor, const mcl_import_desc *desc,
                          cl_mem *buffer);

/* Makes a buffer over `desc->size` bytes of your own memory. `rt` owns the buffer. The memory must
 * outlive the buffer and every command that uses it.
 *
 * The call refuses `data` that is not aligned to MCL_IMPORT_ALIGNMENT, and rounds the size up to a
 * multiple of that. The driver refuses two imports that share a page, so it is best to allocate
 * whole pages. Import a dma_buf by its descriptor, and not by a mapping of it. Returns
 * MCL_ERROR_UNSUPPORTED if the device cannot import host memory and `allow_fallback` is false. */
cl_int mcl_import_host(mcl_runtime *rt, void *data, const mcl_import_desc *desc, cl_mem *buffer);

/* These two calls make a program right on every device, whether or not its buffer from
 * mcl_import_host is a fallback that copies. They copy only where the driver keeps a copy.
 *
 * Call mcl_import_to_device after you write the memory and before a kernel reads it. Call
 * mcl_import_to_host before you read what a kernel wrote: it waits for the commands before it.
 * On an out-of-order queue, wait for the kernel's event first. */
cl_int mcl_import_to_device(mcl_runtime *rt, cl_mem buffer);
cl_int mcl_import_to_host(mcl_runtime *rt, cl_mem buffer);

/* Returns whether one of the two functions above made this buffer, and not as a fallback. One
 * kernel may not read a part of an import and write another, so the routines refuse that. */
bool mcl_buffer_is_import(cl_mem buffer);

/* Returns whether the device can map, read, write, copy and fill an import, which needs version
 * 1.1.0 of the extension. Kernels, sub-buffers and images over an import do not need it. */
bool mcl_import_allows_commands(const mcl_device_info *device);

/* Returns the number of bytes that the row pitch of an image over a buffer must be a multiple of.
 * Use it to check a pitch that a decoder chose. A driver with cl_ext_image_requirements_info may
 * accept a finer pitch than `image_pitch_alignment` suggests. The result is at least 1. */
size_t mcl_import_pitch_alignment(cl_context context, const mcl_device_info *device,
                                  cl_image_format format);

/* Returns whether a map copies on this device even for memory from mcl_buffer_create. It does on a
 * GPU with memory of its own, and on Mesa, which maps through a temporary copy. It does not on
 * Arm's driver. Only `unified_memory`, `platform_name` and `name` are read. */
bool mcl_map_copies(const mcl_device_info *device);

/* Call these before and after each use of your own mmap of a dma_buf, while no kernel uses it. They
 * keep the CPU's caches consistent with the memory. `flags` is CL_MAP_READ, CL_MAP_WRITE or both.
 */
cl_int mcl_dma_buf_begin_cpu_access(int descriptor, cl_map_flags flags);
cl_int mcl_dma_buf_end_cpu_access(int descriptor, cl_map_flags flags);

MCL_END_DECLS

#endif
