#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* From cl_ext.h, whose older releases lack some of these. */
enum {
    IMPORT_TYPE = 0x40B2,
    IMPORT_TYPE_HOST = 0x40B3,
    IMPORT_TYPE_DMA_BUF = 0x40B4,
    IMPORT_CONSISTENCY_WITH_HOST = 0x41E3
};
typedef cl_mem(CL_API_CALL *import_fn)(cl_context context, cl_mem_flags flags,
                                       const intptr_t *properties, void *memory, size_t size,
                                       cl_int *status);

#define EXTENSION "cl_arm_import_memory"

/* The names for each kind of memory are not required: the T860's and G52's drivers list none. */
static cl_int find_entry_point(const mcl_device_info *device, import_fn *function) {
    MCL_TRY(mcl_extension_require(device->id, EXTENSION, 0));
    void *address = clGetExtensionFunctionAddressForPlatform(device->platform, "clImportMemoryARM");
    if (!address)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the driver lacks clImportMemoryARM");
    memcpy(function, &address, sizeof *function);
    return CL_SUCCESS;
}

/* A driver that names only the other kind of memory lacks this one. */
static bool lacks_kind(cl_device_id device, bool dma_buf) {
    const bool has_dma_buf = mcl_extension_supported(device, EXTENSION "_dma_buf");
    const bool has_host = mcl_extension_supported(device, EXTENSION "_host");
    return has_dma_buf != has_host && has_dma_buf != dma_buf;
}

static cl_int explain_refusal(const mcl_runtime *rt, bool dma_buf, bool syncs, cl_int status) {
    const char *kind = dma_buf ? "a dma_buf" : "host memory";
    if (status == CL_INVALID_PROPERTY || lacks_kind(rt->device.id, dma_buf))
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the driver cannot import %s%s", kind,
                        syncs ? " with driver_syncs" : "");
    const char *cause = "";
    if (dma_buf && (status == CL_INVALID_VALUE || status == CL_INVALID_OPERATION))
        cause = "; is the descriptor a dma_buf's?";
    else if (status == CL_INVALID_OPERATION)
        cause = "; is all of it mapped, and in pages that no other import shares?";
    mcl_error_set_call(status, "clImportMemoryARM");
    return MCL_FAIL(status, "cannot import %s: %s%s", kind, mcl_error_message(), cause);
}

static cl_int import(mcl_runtime *rt, import_fn function, intptr_t type, void *memory,
                     const mcl_import_desc *desc, cl_mem *buffer) {
    if (desc->size == 0)
        return MCL_FAIL(CL_INVALID_BUFFER_SIZE, "an import needs a size");
    if (desc->size > rt->device.max_buffer_size)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "an import of %zu bytes is past the device's limit of %zu bytes",
                        desc->size, rt->device.max_buffer_size);

    /* Older drivers refuse the second property whatever its value, so it is left off if false. */
    const bool dma_buf = type == IMPORT_TYPE_DMA_BUF, syncs = dma_buf && desc->driver_syncs;
    const intptr_t properties[] = {IMPORT_TYPE, type, syncs ? IMPORT_CONSISTENCY_WITH_HOST : 0,
                                   CL_TRUE, 0};
    cl_int status;
    cl_mem imported = function(rt->context, desc->access ? desc->access : CL_MEM_READ_WRITE,
                               properties, memory, desc->size, &status);
    if (status != CL_SUCCESS)
        return explain_refusal(rt, dma_buf, syncs, status);
    MCL_TRY(mcl_scope_own_mem(rt->scope, imported));
    *buffer = imported;
    return CL_SUCCESS;
}

/* The descriptor's mode overrides the flags in silence, and a kernel's writes would then fault. */
static cl_int fit_access(int descriptor, cl_mem_flags *access) {
    const int mode = fcntl(descriptor, F_GETFL);
    if (mode < 0)
        return MCL_FAIL(CL_INVALID_VALUE, "descriptor %d is not open", descriptor);
    if ((mode & O_ACCMODE) == O_RDWR)
        return CL_SUCCESS;
    const bool reads = (mode & O_ACCMODE) == O_RDONLY;
    const cl_mem_flags allowed = reads ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
    if (*access & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) & ~allowed)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "the dma_buf is %s-only: export it with O_RDWR for this access",
                        reads ? "read" : "write");
    *access |= allowed;
    return CL_SUCCESS;
}

/* Seeking to the end is how a dma_buf tells its size. */
static cl_int fit_size(int descriptor, size_t *size) {
    const off_t end = lseek(descriptor, 0, SEEK_END);
    if (end < 0)
        return *size ? CL_SUCCESS
                     : MCL_FAIL(CL_INVALID_VALUE, "cannot find the size of descriptor %d: %s",
                                descriptor, strerror(errno));
    lseek(descriptor, 0, SEEK_SET);
    const size_t whole = (uint64_t)end < SIZE_MAX ? (size_t)end : SIZE_MAX;
    if (*size > whole)
        return MCL_FAIL(CL_INVALID_BUFFER_SIZE, "%zu bytes do not fit a dma_buf of %zu", *size,
                        whole);
    *size = *size ? *size : whole;
    return CL_SUCCESS;
}

cl_int mcl_import_dma_buf(mcl_runtime *rt, int descriptor, const mcl_import_desc *desc,
                          cl_mem *buffer) {
    mcl_import_desc full = desc ? *desc : (mcl_import_desc){0};
    import_fn function;
    *buffer = NULL;
    MCL_TRY(find_entry_point(&rt->device, &function));
    MCL_TRY(fit_access(descriptor, &full.access));
    MCL_TRY(fit_size(descriptor, &full.size));
    return import(rt, function, IMPORT_TYPE_DMA_BUF, &descriptor, &full, buffer);
}

cl_int mcl_import_host(mcl_runtime *rt, void *data, const mcl_import_desc *desc, cl_mem *buffer) {
    import_fn function;
    *buffer = NULL;
    MCL_TRY(find_entry_point(&rt->device, &function));
    if (!data || (uintptr_t)data % MCL_IMPORT_ALIGNMENT != 0)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "host memory to import must be aligned to %d bytes, and is at %p",
                        MCL_IMPORT_ALIGNMENT, data);
    return import(rt, function, IMPORT_TYPE_HOST, data, desc ? desc : &(mcl_import_desc){0},
                  buffer);
}

bool mcl_import_allows_commands(const mcl_device_info *device) {
    return mcl_extension_version(device->id, EXTENSION) >= MCL_VERSION(1, 1, 0);
}

static cl_int sync_caches(int descriptor, cl_map_flags flags, unsigned stage) {
    const bool writes = flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION);
    struct dma_buf_sync request = {stage | (flags & CL_MAP_READ ? DMA_BUF_SYNC_READ : 0) |
                                   (writes ? DMA_BUF_SYNC_WRITE : 0)};
    if (request.flags == stage)
        return MCL_FAIL(CL_INVALID_VALUE, "an access to a dma_buf must read or write");
    int result;
    do
        result = ioctl(descriptor, DMA_BUF_IOCTL_SYNC, &request);
    while (result != 0 && (errno == EINTR || errno == EAGAIN));

    /* ENOTTY is from a kernel before 4.6, or from plain shared memory: neither has a sync. */
    if (result != 0 && errno != ENOTTY)
        return MCL_FAIL(MCL_ERROR_IO, "cannot sync the dma_buf: %s", strerror(errno));
    return CL_SUCCESS;
}

cl_int mcl_dma_buf_begin_cpu_access(int descriptor, cl_map_flags flags) {
    return sync_caches(descriptor, flags, DMA_BUF_SYNC_START);
}

cl_int mcl_dma_buf_end_cpu_access(int descriptor, cl_map_flags flags) {
    return sync_caches(descriptor, flags, DMA_BUF_SYNC_END);
}
