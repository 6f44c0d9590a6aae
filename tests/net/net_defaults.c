/* Builds each kernel of steps.cl as net does for the device, for `mali-kernel-stats --program`. */
#include "tiny_model.h"

static cl_int plan_every_step(mcl_runtime *rt) {
    mcl_net *net;
    mcl_net_plan *plan;
    MCL_TRY(tiny_model_load(rt,
                            "input x 1 4 8 8\n MaxPool x > a kernel_shape=3,3\n MatMul a a > b\n"
                            "Softmax b > c\n Exp c > d\n Add d a > y\n output y",
                            MCL_NET_F16, &net));
    return mcl_net_plan_create(net, NULL, &plan);
}

int main(void) {
    mcl_runtime *rt;
    const bool failed =
        mcl_runtime_create(NULL, &rt) != CL_SUCCESS || plan_every_step(rt) != CL_SUCCESS;
    if (failed)
        fprintf(stderr, "%s\n", mcl_error_message());
    mcl_runtime_destroy(rt);
    return failed;
}
