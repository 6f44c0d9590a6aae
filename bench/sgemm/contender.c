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

cl_int contender_download(mcl_runtime *rt, cl_mem buffer, size_t count, float **values) {
    *values = mcl_scope_alloc(rt->scope, count, sizeof(float));
    if (!*values)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY_CL(clEnqueueReadBuffer(rt->queue, buffer, CL_TRUE, 0, count * sizeof(float), *values, 0,
                                   NULL, NULL));
    return CL_SUCCESS;
}

cl_int contender_upload_c(const match *product, const float *values) {
    const size_t size = product->args.m * product->args.n * sizeof(float);
    MCL_TRY_CL(clEnqueueWriteBuffer(product->rt->queue, product->args.c.buffer, CL_TRUE, 0, size,
                                    values, 0, NULL, NULL));
    return CL_SUCCESS;
}

static cl_int open_malicl(const match *product, void **state) {
    mcl_sgemm_plan *plan;
    MCL_TRY(
        mcl_sgemm_plan_create(product->rt, &(mcl_sgemm_desc){.no_tuning = !product->tuned}, &plan));
    *state = plan;
    return CL_SUCCESS;
}

static cl_int multiply(const match *product, void *plan) {
    MCL_TRY(mcl_sgemm_enqueue(plan, &product->args));
    return mcl_error_check(clFinish(product->rt->queue), "clFinish");
}

const contender malicl_contender = {"malicl", open_malicl, multiply, NULL};
