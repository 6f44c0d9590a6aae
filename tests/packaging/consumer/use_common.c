/* Runs one kernel, mixing the library with a plain OpenCL call. */
#include <malicl/malicl.h>
#include <stdio.h>

#ifdef EMBEDDED
#include "triple.cl.h"
static const mcl_kernel_desc triple = {.source = triple_cl, .name = "triple"};
#else
static const mcl_kernel_desc triple = {.path = "triple.cl", .name = "triple"};
#endif

static cl_int run(mcl_runtime *rt) {
    cl_int v[] = {1, -2, 30};
    cl_kernel kernel;
    cl_mem buffer;
    MCL_TRY(mcl_kernel_create(rt, &triple, &kernel));
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = sizeof v, .data = v}, &buffer));
    MCL_TRY(mcl_launch(rt, kernel, &(mcl_launch_desc){.global = {MCL_COUNT(v)}},
                       MCL_ARGS(mcl_arg_mem(buffer))));
    MCL_TRY_CL(clEnqueueReadBuffer(rt->queue, buffer, CL_TRUE, 0, sizeof v, v, 0, NULL, NULL));
    printf("%d %d %d\n", v[0], v[1], v[2]);
    return CL_SUCCESS;
}

int main(void) {
    mcl_runtime *rt;
    const bool failed = mcl_runtime_create(NULL, &rt) != CL_SUCCESS || run(rt) != CL_SUCCESS;
    if (failed)
        fprintf(stderr, "%s\n", mcl_error_message());
    mcl_runtime_destroy(rt);
    return failed;
}
