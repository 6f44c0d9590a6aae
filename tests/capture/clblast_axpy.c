/* Runs a kernel that this project did not write: CLBlast's y = 0.75 x + y. */
#include <malicl/malicl.h>

#include <clblast_c.h>
#include <stdlib.h>

enum {
    COUNT = 1001
};

static cl_int run(mcl_runtime *rt) {
    float values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = 1.0F / (float)(i + 1);
    const mcl_buffer_desc desc = {.size = sizeof values, .data = values};
    cl_mem x, y;
    MCL_TRY(mcl_buffer_create(rt, &desc, &x));
    MCL_TRY(mcl_buffer_create(rt, &desc, &y));
    MCL_TRY_CL(CLBlastSaxpy(COUNT, 0.75F, x, 0, 1, y, 0, 1, &rt->queue, NULL));
    return CL_SUCCESS;
}

int main(void) {
    mcl_runtime *rt;
    cl_int status = mcl_runtime_create(NULL, &rt);
    if (status == CL_SUCCESS)
        status = run(rt);
    if (status != CL_SUCCESS)
        fprintf(stderr, "%s\n", mcl_error_message());
    mcl_runtime_destroy(rt);
    return status == CL_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
