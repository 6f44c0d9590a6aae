#include "details.h"

#include "dict.h"
#include "objects.h"

#include <stdlib.h>

void details_of_svm(line *out, cl_context context, cl_svm_mem_flags flags, size_t size) {
    LINE_PUT(out, digits, "size", size);
    LINE_PUT(out, digits, "flags", flags);
    context_put_device(out, context);
}

/* Whether the call wrapped memory from outside OpenCL. */
static bool is_import(const char *call_name, cl_mem mem) {
    enum {
        OPAQUE_FD = 0x2060, /* the handle types of cl_khr_external_memory */
        DMA_BUF = 0x2067
    };
    cl_mem_properties properties[32] = {0};
    if (strstr(call_name, "WithProperties"))
        layer_next.clGetMemObjectInfo(mem, CL_MEM_PROPERTIES, sizeof properties, properties, NULL);
    for (size_t i = 0; i < MCL_COUNT(properties); i++)
        if (properties[i] == OPAQUE_FD || properties[i] == DMA_BUF)
            return true;
    return strstr(call_name, "clImport") || strstr(call_name, "clCreateFrom");
}

void details_of_memory(line *out, const char *call_name, cl_mem mem) {
    size_t size = 0;
    cl_mem_flags flags = 0;
    cl_context context = NULL;
    cl_mem parent = NULL;
    layer_next.clGetMemObjectInfo(mem, CL_MEM_SIZE, sizeof size, &size, NULL);
    layer_next.clGetMemObjectInfo(mem, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    layer_next.clGetMemObjectInfo(mem, CL_MEM_CONTEXT, sizeof context, &context, NULL);
    layer_next.clGetMemObjectInfo(mem, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
    const bool imported = is_import(call_name, mem);
    if (parent || imported) /* whatever these flags say, it neither allocates nor copies */
        flags &=
            ~(cl_mem_flags)(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    details_of_svm(out, context, flags, size);
    if (parent)
        LINE_PUT(out, handle, "parent", parent);
    if (imported)
        LINE_PUT(out, text, "imported", "true");
}

/* Folds a property into the digest. Returns its size, or 0 if it cannot be read. */
static size_t fold_property(uint64_t *digest, cl_program program, cl_program_info name) {
    size_t size = 0;
    layer_next.clGetProgramInfo(program, name, 0, NULL, &size);
    char *value = size ? calloc(size, 1) : NULL;
    if (value && layer_next.clGetProgramInfo(program, name, size, value, NULL) == CL_SUCCESS)
        *digest = mcl_dict_hash(*digest, value, size);
    else
        size = 0;
    free(value);
    return size;
}

void details_of_build(line *out, cl_program program, cl_uint device_count,
                      const cl_device_id *devices, const char *options) {
    uint64_t digest = mcl_dict_hash(0, options, options ? strlen(options) : 0);
    if (fold_property(&digest, program, CL_PROGRAM_SOURCE) <= 1)
        return; /* a binary */
    if (devices)
        digest = mcl_dict_hash(digest, devices, device_count * sizeof *devices);
    else
        fold_property(&digest, program, CL_PROGRAM_DEVICES);
    LINE_PUT(out, hex, "digest", digest);
    LINE_PUT(out, quote, "options", options ? options : "");
}
