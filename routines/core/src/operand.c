/* Checks of the memory that callers pass in. */
#include <malicl/core.h>

cl_int mcl_operand_check(const char *name, cl_mem mem, cl_mem_object_type type, bool written,
                         size_t size) {
    const bool buffer = type == CL_MEM_OBJECT_BUFFER;
    cl_mem_object_type actual_type;
    cl_mem_flags flags;
    size_t actual_size;
    if (!mem)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "%s has no %s", name, buffer ? "buffer" : "image");
    MCL_TRY_CL(clGetMemObjectInfo(mem, CL_MEM_TYPE, sizeof actual_type, &actual_type, NULL));
    if (actual_type != type)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "%s must be %s", name,
                        buffer ? "a buffer" : "a 2D image");
    MCL_TRY_CL(clGetMemObjectInfo(mem, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
    if (flags & (written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY))
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "%s is %s-only for kernels", name,
                        written ? "read" : "write");
    MCL_TRY_CL(clGetMemObjectInfo(mem, CL_MEM_SIZE, sizeof actual_size, &actual_size, NULL));
    if (buffer && size > actual_size)
        return MCL_FAIL(CL_INVALID_BUFFER_SIZE, "%s needs %zu bytes, but its buffer holds %zu",
                        name, size, actual_size);
    return CL_SUCCESS;
}
