/* cl_arm_import_memory. A memfd may stand in for a dma_buf. */
#include "driver.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

static cl_int import_dma_buf(int descriptor, struct _cl_mem *shape) {
    struct statfs home;
    const bool real = fstatfs(descriptor, &home) == 0 && home.f_type == DMA_BUF_MAGIC;
    REQUIRE(real || fcntl(descriptor, F_GET_SEALS) >= 0, CL_INVALID_VALUE);
    const size_t whole = (size_t)lseek(descriptor, 0, SEEK_END);
    if (shape->size == CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM &&
        import_version() >= MCL_VERSION(1, 1, 0))
        shape->size = whole;
    REQUIRE(shape->size <= whole, CL_INVALID_BUFFER_SIZE);

    /* The descriptor's access mode wins over the flags, and nothing says so. */
    const bool read_only = (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY;
    if (read_only)
        shape->flags = (shape->flags & ~ACCESS_FLAGS) | CL_MEM_READ_ONLY;
    void *data = mmap(NULL, shape->size, read_only ? PROT_READ : PROT_READ | PROT_WRITE, MAP_SHARED,
                      descriptor, 0);
    REQUIRE(data != MAP_FAILED, CL_INVALID_OPERATION);
    shape->memory = block_wrap(data, shape->size, true);
    return CL_SUCCESS;
}

static uintptr_t page_size(void) {
    return (uintptr_t)sysconf(_SC_PAGESIZE);
}

static bool is_unaligned(const block *range) {
    return ((uintptr_t)range->data | range->size) % page_size() != 0;
}

static bool shares_a_page(cl_mem other, const void *user) {
    const block *a = user, *b = other->memory;
    if (!other->imported || b->source != BLOCK_BORROWED || !is_unaligned(a) || !is_unaligned(b))
        return false;
    const uintptr_t page = page_size(), a_start = (uintptr_t)a->data, b_start = (uintptr_t)b->data;
    return a_start / page <= (b_start + b->size - 1) / page &&
           b_start / page <= (a_start + a->size - 1) / page;
}

static cl_int import_host(unsigned char *data, struct _cl_mem *shape) {
    const size_t lead = (uintptr_t)data % page_size();
    REQUIRE(shape->size <= MAX_ALLOCATION, CL_INVALID_BUFFER_SIZE);
    REQUIRE(lead % 64 == 0, CL_INVALID_VALUE);
    REQUIRE(shape->size % 64 == 0, CL_OUT_OF_HOST_MEMORY); /* the kernel driver's refusal */
    REQUIRE(msync(data - lead, lead + shape->size, MS_ASYNC) == 0, CL_INVALID_OPERATION);
    REQUIRE(!any_mem(shares_a_page, &(block){.data = data, .size = shape->size}),
            CL_INVALID_OPERATION);
    shape->memory = block_wrap(data, shape->size, false);
    return CL_SUCCESS;
}

/* The older drivers import both kinds, and name neither. */
static bool imports(const char *extension) {
    return has_extension(extension) || (!has_extension("cl_arm_import_memory_host") &&
                                        !has_extension("cl_arm_import_memory_dma_buf"));
}

static cl_int import(cl_context context, cl_mem_flags flags, const cl_import_properties_arm *list,
                     void *memory, size_t size, void **made) {
    cl_import_properties_arm type = CL_IMPORT_TYPE_HOST_ARM;
    /* Up to revision 5 the driver maintained the caches, and there was no property to ask for it.
     */
    const bool has_property = current_profile()->version >= MCL_VERSION(2, 1, 0);
    bool consistency = !has_property;
    TRY(check(context, KIND_CONTEXT));
    flags &= ~(cl_mem_flags)CL_MEM_USE_HOST_PTR;
    REQUIRE(memory && !(flags & POINTER_FLAGS), CL_INVALID_VALUE);
    TRY(mem_check_flags(&flags, NULL));
    REQUIRE(size > 0, CL_INVALID_BUFFER_SIZE);
    for (; list && *list; list += 2) {
        if (list[0] == CL_IMPORT_TYPE_ARM)
            type = list[1];
        else if (list[0] == CL_IMPORT_DMA_BUF_DATA_CONSISTENCY_WITH_HOST_ARM && has_property)
            consistency = list[1];
        else
            return CL_INVALID_PROPERTY;
    }
    struct _cl_mem shape = {
        .type = CL_MEM_OBJECT_BUFFER, .flags = flags, .size = size, .imported = true};
    if (type == CL_IMPORT_TYPE_DMA_BUF_ARM && imports("cl_arm_import_memory_dma_buf"))
        TRY(import_dma_buf(*(const int *)memory, &shape));
    else if (type == CL_IMPORT_TYPE_HOST_ARM && imports("cl_arm_import_memory_host"))
        TRY(import_host(memory, &shape));
    else
        return type == CL_IMPORT_TYPE_HOST_ARM ? CL_INVALID_OPERATION : CL_INVALID_PROPERTY;
    COUNT(imports, 1);
    STATE.import_consistency = consistency;
    return mem_create(context, shape, made);
}

cl_mem clImportMemoryARM(cl_context context, cl_mem_flags flags,
                         const cl_import_properties_arm *properties, void *memory, size_t size,
                         cl_int *errcode) {
    CREATE(errcode, import(context, flags, properties, memory, size, &made));
}
