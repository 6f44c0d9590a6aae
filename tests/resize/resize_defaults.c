/* Builds what malicl::resize chooses for the device, so that CI can look for spills. The bilinear
 * program has the kernels of every other filter, and four channels with alpha need the most
 * registers. `resize_defaults all` builds the other kinds of pixel too. */
#include <malicl/resize.h>

#include <string.h>

static cl_int build(mcl_runtime *rt, mcl_resize_filter filter, size_t channels,
                    mcl_resize_memory memory) {
    const mcl_resize_desc desc = {64, 64, 32, 32, channels, filter, memory, .no_tuning = true};
    mcl_resize_plan *plan;
    return mcl_resize_plan_create(rt, &desc, &plan);
}

static cl_int build_defaults(mcl_runtime *rt, bool all) {
    MCL_TRY(build(rt, MCL_RESIZE_SAMPLER, 4, MCL_RESIZE_BEST_MEMORY));
    for (size_t channels = all ? 1 : 4; channels <= 4; channels++) {
        MCL_TRY(build(rt, MCL_RESIZE_BILINEAR, channels, MCL_RESIZE_BEST_MEMORY));
        MCL_TRY(build(rt, MCL_RESIZE_BILINEAR, channels, MCL_RESIZE_BUFFERS));
        if (all)
            MCL_TRY(build(rt, MCL_RESIZE_SAMPLER, channels, MCL_RESIZE_BUFFERS));
    }
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    mcl_runtime *rt;
    cl_int status = mcl_runtime_create(&(mcl_runtime_desc){.no_cache = true}, &rt);
    if (status == CL_SUCCESS)
        status = build_defaults(rt, argc > 1 && strcmp(argv[1], "all") == 0);
    if (status != CL_SUCCESS)
        fprintf(stderr, "%s\n", mcl_error_message());
    mcl_runtime_destroy(rt);
    return status != CL_SUCCESS;
}
