#include "contender.h"

#include <dlfcn.h>
#include <string.h>

cl_int contender_load(const char *library, const char *name, void *function) {
    void *handle = dlopen(library, RTLD_NOW); /* kept open: these libraries own threads */
    void *address = handle ? dlsym(handle, name) : NULL;
    if (!address)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "%s", dlerror());
    memcpy(function, &address, sizeof address);
    return CL_SUCCESS;
}

static const mcl_gemm_matrix *matrix_of(const match *product, char name) {
    return name == 'A' ? &product->args.a : name == 'B' ? &product->args.b : &product->args.c;
}

size_t match_size(const match *product, char name) {
    const mcl_gemm_args *args = &product->args;
    const size_t count =
        mcl_size_mul(name == 'B' ? args->k : args->m, name == 'A' ? args->k : args->n);
    return mcl_size_mul(count, args->batch * mcl_type_size(matrix_of(product, name)->type));
}

cl_int match_require_plain(const match *product) {
    if (product->args.a.type != MCL_F32 || product->args.activation)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "it takes only plain float32 products");
    return CL_SUCCESS;
}

/* The copy starts on a page, as a device's buffer does, so that no peer reads at a disadvantage. */
cl_int contender_download(const match *product, char name, void **values) {
    const size_t size = match_size(product, name), page = 4096;
    char *memory = mcl_scope_alloc(product->rt->scope, mcl_size_add(size, page), 1);
    if (!memory)
        return CL_OUT_OF_HOST_MEMORY;
    *values = memory + (page - (uintptr_t)memory % page);
    MCL_TRY_CL(clEnqueueReadBuffer(product->rt->queue, matrix_of(product, name)->buffer, CL_TRUE, 0,
                                   size, *values, 0, NULL, NULL));
    return CL_SUCCESS;
}

cl_int contender_upload_c(const match *product, const void *values) {
    MCL_TRY_CL(clEnqueueWriteBuffer(product->rt->queue, product->args.c.buffer, CL_TRUE, 0,
                                    match_size(product, 'C'), values, 0, NULL, NULL));
    return CL_SUCCESS;
}

static cl_int open_malicl(const match *product, void **state) {
    mcl_gemm_plan *plan;
    const mcl_gemm_desc desc = {.no_tuning = !product->tuned, .parameters = product->parameters};
    MCL_TRY(mcl_gemm_plan_create(product->rt, &desc, &plan));
    *state = plan;
    return CL_SUCCESS;
}

static cl_int multiply(const match *product, void *plan) {
    MCL_TRY(mcl_gemm_enqueue(plan, &product->args));
    return mcl_error_check(clFinish(product->rt->queue), "clFinish");
}

const contender malicl_contender = {"malicl", open_malicl, multiply, NULL};
