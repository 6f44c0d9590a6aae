#include "mark.h"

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
    IMPORT_CONSISTENCY_WITH_HOST = 0x41E3,
    REQUIREMENTS_ROW_PITCH_ALIGNMENT = 0x1290
};
typedef cl_mem(CL_API_CALL *import_fn)(cl_context context, cl_mem_flags flags,
                                       const intptr_t *properties, void *memory, size_t size,
                                       cl_int *status);
typedef cl_int(CL_API_CALL *requirements_fn)(cl_context context, const cl_ulong *properties,
                                             cl_mem_flags flags, const cl_image_format *format,
                                             const cl_image_desc *desc, cl_uint name,
                                             size_t capacity, void *value, size_t *size);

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

static cl_int explain_refusal(const mcl_runtime *rt, bool dma_buf, cl_int status) {
    const char *kind = dma_buf ? "a dma_buf" : "host memory";
    if (status == CL_INVALID_PROPERTY || lacks_kind(rt->device.id, dma_buf))
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the driver cannot import %s", kind);
    const char *cause = "";
    if (dma_buf && (status == CL_INVALID_VALUE || status == CL_INVALID_OPERATION))
        cause = "; is the descriptor a dma_buf's?";
    else if (status == CL_INVALID_OPERATION)
        cause = "; is all of it mapped, and in pages that no other import shares?";
    mcl_error_set_call(status, "clImportMemoryARM");
    return MCL_FAIL(status, "cannot import %s: %s%s", kind, mcl_error_message(), cause);
}

static cl_int check_size(const mcl_device_info *device, size_t size) {
    if (size == 0)
        return MCL_FAIL(CL_INVALID_BUFFER_SIZE, "an import needs a size");
    if (size > device->max_buffer_size)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "an import of %zu bytes is past the device's limit of %zu bytes", size,
                        device->max_buffer_size);
    return CL_SUCCESS;
}

/* What lasts as long as an imported buffer. */
typedef struct import_record {
    mcl_mark mark;
    int descriptor; /* a copy of a dma_buf's, so that the caller may close theirs; or -1 */
} import_record;

static void CL_CALLBACK forget(cl_mem buffer, void *user) {
    import_record *record = user;
    (void)buffer;
    mcl_mark_remove(&record->mark);
    if (record->descriptor >= 0)
        close(record->descriptor);
    free(record);
}

bool mcl_buffer_is_import(cl_mem buffer) {
    return mcl_mark_find(MCL_MARK_IMPORT, buffer, NULL, NULL);
}

static cl_int call_driver(mcl_runtime *rt, import_fn function, intptr_t type, void *memory,
                          const mcl_import_desc *desc, cl_mem *buffer) {
    const bool dma_buf = type == IMPORT_TYPE_DMA_BUF, syncs = desc->driver_syncs;
    /* Arm's kernel driver refuses host memory that does not end on a cache line. */
    const size_t size = dma_buf ? desc->size : mcl_size_round_up(desc->size, MCL_IMPORT_ALIGNMENT);
    const cl_mem_flags access = desc->access ? desc->access : CL_MEM_READ_WRITE;
    const intptr_t plain[] = {IMPORT_TYPE, type, 0};
    const intptr_t synced[] = {IMPORT_TYPE, type, IMPORT_CONSISTENCY_WITH_HOST, CL_TRUE, 0};
    cl_int status;
    *buffer = function(rt->context, access, syncs ? synced : plain, memory, size, &status);
    /* A driver from before that property always maintains the caches (revision 5 says so). */
    if (syncs && status == CL_INVALID_PROPERTY)
        *buffer = function(rt->context, access, plain, memory, size, &status);
    if (status != CL_SUCCESS)
        return explain_refusal(rt, dma_buf, status);
    return mcl_scope_own_mem(rt->scope, *buffer);
}

/* Imports `data`, or else `descriptor`. */
static cl_int import(mcl_runtime *rt, import_fn function, void *data, int descriptor,
                     const mcl_import_desc *desc, cl_mem *buffer) {
    cl_mem imported = NULL;
    MCL_TRY(check_size(&rt->device, desc->size));
    import_record *record = malloc(sizeof *record);
    if (!record)
        return MCL_FAIL_NO_MEMORY();
    *record = (import_record){.descriptor = data ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, 0)};
    cl_int status =
        data ? call_driver(rt, function, IMPORT_TYPE_HOST, data, desc, &imported)
        : record->descriptor < 0
            ? MCL_FAIL(MCL_ERROR_IO, "cannot keep the dma_buf: %s", strerror(errno))
            : call_driver(rt, function, IMPORT_TYPE_DMA_BUF, &record->descriptor, desc, &imported);
    if (status == CL_SUCCESS)
        status = mcl_error_check(clSetMemObjectDestructorCallback(imported, forget, record),
                                 "clSetMemObjectDestructorCallback");
    if (status != CL_SUCCESS) {
        mcl_scope_release(rt->scope, imported);
        forget(NULL, record);
        return status;
    }
    mcl_mark_add(&record->mark, MCL_MARK_IMPORT, imported);
    if (desc->copies)
        *desc->copies = false;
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
    if (full.allow_fallback)
        return MCL_FAIL(CL_INVALID_VALUE, "`allow_fallback` is for host memory, not for a dma_buf");
    MCL_TRY(find_entry_point(&rt->device, &function));
    MCL_TRY(fit_access(descriptor, &full.access));
    MCL_TRY(fit_size(descriptor, &full.size));
    return import(rt, function, NULL, descriptor, &full, buffer);
}

static cl_int needs_fallback(cl_device_id device, bool *needed) {
    bool imports;
    MCL_TRY(mcl_extension_find(device, EXTENSION, &imports));
    *needed = !imports || lacks_kind(device, false);
    return CL_SUCCESS;
}

/* No query says whether CL_MEM_USE_HOST_PTR shares memory, and it can depend on the alignment. So
 * the device writes to scratch memory that is aligned like the caller's, and the host looks. The
 * queue is a new one, since the caller's may be waiting for something. */
static cl_int try_sharing(const mcl_runtime *rt, mcl_scope *scope, const void *like, size_t size,
                          bool *copies) {
    const size_t page = 4096;
    const cl_uchar mark = 1;
    cl_uchar *scratch = mcl_scope_alloc(scope, 4, page);
    if (!scratch)
        return MCL_FAIL_NO_MEMORY();
    scratch += ((uintptr_t)like - (uintptr_t)scratch) % page;
    *scratch = 0;

    cl_int status;
    cl_mem buffer =
        clCreateBuffer(rt->context, CL_MEM_USE_HOST_PTR, page + size % page, scratch, &status);
    MCL_TRY(mcl_error_check(status, "clCreateBuffer"));
    MCL_TRY(mcl_scope_own_mem(scope, buffer));
    cl_command_queue queue = clCreateCommandQueue(rt->context, rt->device.id, 0, &status);
    MCL_TRY(mcl_error_check(status, "clCreateCommandQueue"));
    MCL_TRY(mcl_scope_own_queue(scope, queue));
    MCL_TRY_CL(clEnqueueFillBuffer(queue, buffer, &mark, 1, 0, 4, 0, NULL, NULL));
    MCL_TRY_CL(clFinish(queue));
    *copies = *scratch != mark;
    return CL_SUCCESS;
}

static cl_int fall_back(mcl_runtime *rt, void *data, const mcl_import_desc *desc, cl_mem *buffer) {
    cl_int status;
    MCL_TRY(check_size(&rt->device, desc->size));
    if (desc->copies) {
        mcl_scope *scope;
        MCL_TRY(mcl_scope_create(NULL, &scope));
        status = try_sharing(rt, scope, data, desc->size, desc->copies);
        mcl_scope_destroy(scope);
        MCL_TRY(status);
    }
    cl_mem created =
        clCreateBuffer(rt->context, desc->access | CL_MEM_USE_HOST_PTR, desc->size, data, &status);
    MCL_TRY(mcl_error_check(status, "clCreateBuffer"));
    MCL_TRY(mcl_scope_own_mem(rt->scope, created));
    *buffer = created;
    return CL_SUCCESS;
}

cl_int mcl_import_host(mcl_runtime *rt, void *data, const mcl_import_desc *desc, cl_mem *buffer) {
    const mcl_import_desc full = desc ? *desc : (mcl_import_desc){0};
    import_fn function = NULL;
    bool fallback = false;
    *buffer = NULL;
    if (full.driver_syncs)
        return MCL_FAIL(CL_INVALID_VALUE, "`driver_syncs` is for a dma_buf, not for host memory");
    if (full.allow_fallback)
        MCL_TRY(needs_fallback(rt->device.id, &fallback));
    if (!fallback)
        MCL_TRY(find_entry_point(&rt->device, &function));
    /* The fallback has the same rule, so that a program that works on a PC works on a board. */
    if (!data || (uintptr_t)data % MCL_IMPORT_ALIGNMENT != 0)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "host memory to import must be aligned to %d bytes, and is at %p",
                        MCL_IMPORT_ALIGNMENT, data);
    return fallback ? fall_back(rt, data, &full, buffer)
                    : import(rt, function, data, -1, &full, buffer);
}

/* OpenCL allows a read or a write between a CL_MEM_USE_HOST_PTR buffer and its own host memory. */
static cl_int transfer(mcl_runtime *rt, cl_mem buffer, bool to_device) {
    bool fallback;
    void *data;
    size_t size;
    MCL_TRY(needs_fallback(rt->device.id, &fallback));
    if (!fallback)
        return to_device ? CL_SUCCESS : mcl_error_check(clFinish(rt->queue), "clFinish");
    MCL_TRY_CL(clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof data, &data, NULL));
    MCL_TRY_CL(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    if (!data)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "the buffer is not from mcl_import_host");
    if (to_device)
        MCL_TRY_CL(clEnqueueWriteBuffer(rt->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
    else
        MCL_TRY_CL(clEnqueueReadBuffer(rt->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
    return CL_SUCCESS;
}

cl_int mcl_import_to_device(mcl_runtime *rt, cl_mem buffer) {
    return transfer(rt, buffer, true);
}

cl_int mcl_import_to_host(mcl_runtime *rt, cl_mem buffer) {
    return transfer(rt, buffer, false);
}

size_t mcl_import_pitch_alignment(cl_context context, const mcl_device_info *device,
                                  cl_image_format format) {
    requirements_fn ask = NULL;
    if (mcl_extension_supported(device->id, "cl_ext_image_requirements_info")) {
        void *address = clGetExtensionFunctionAddressForPlatform(device->platform,
                                                                 "clGetImageRequirementsInfoEXT");
        memcpy(&ask, &address, sizeof ask);
    }
    size_t bytes = 0;
    if (!ask || ask(context, NULL, 0, &format, NULL, REQUIREMENTS_ROW_PITCH_ALIGNMENT, sizeof bytes,
                    &bytes, NULL) != CL_SUCCESS)
        bytes = mcl_image_row_pitch(device, format, 1);

    /* A pitch is a whole number of pixels too. */
    const size_t pixel = mcl_size_max(mcl_image_format_size(format), 1);
    size_t step = mcl_size_max(bytes, 1);
    while (step % pixel != 0)
        step += mcl_size_max(bytes, 1);
    return step;
}

/* Rusticl 25.0 and 26.1 answer a map with memory from the heap, and fill that by a read. */
bool mcl_map_copies(const mcl_device_info *device) {
    return !device->unified_memory || strcmp(device->platform_name, "rusticl") == 0 ||
           strstr(device->name, "(Panfrost)");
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
