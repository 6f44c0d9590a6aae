/* Loads the samples' tiny network, whose path is the argument, and makes a plan for convolutions.
 */
#include <malicl/conv.h>
#include <malicl/net.h>
#include <stdio.h>

static cl_int describe(mcl_runtime *rt, const char *path) {
    mcl_conv_plan *convolutions;
    mcl_net *net;
    MCL_TRY(mcl_conv_plan_create(rt, NULL, &convolutions));
    MCL_TRY(mcl_net_load(rt, &(mcl_net_desc){.path = path}, &net));
    const mcl_net_info *info = mcl_net_info_of(net);
    printf("%s to %s\n", info->inputs->name, info->outputs->name);
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    mcl_runtime *rt;
    const bool failed = mcl_runtime_create(NULL, &rt) || describe(rt, argv[argc - 1]);
    if (failed)
        fprintf(stderr, "%s\n", mcl_error_message());
    mcl_runtime_destroy(rt);
    return failed;
}
