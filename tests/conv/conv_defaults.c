/* Builds each kernel that conv chooses for the device, for `mali-kernel-stats --program`. */
#include <malicl/conv.h>

/* The side of the picture, the channels in and out, the groups, the window and the stride. Odd
 * numbers of channels leave the tensors unaligned. */
static const size_t layers[][6] = {
    {224, 32, 32, 1, 3, 1},
    {224, 3, 32, 1, 3, 1},
    {14, 32, 64, 1, 3, 1},
    {14, 18, 42, 1, 1, 1},
    {1, 32, 32, 1, 1, 1},
    {1, 6, 10, 1, 1, 1},
    {56, 32, 32, 32, 3, 1},
    {7, 32, 32, 32, 3, 1},
    {56, 32, 32, 32, 3, 2},
    {56, 32, 32, 32, 5, 1},
    {56, 32, 32, 32, 5, 2},
    {56, 58, 58, 58, 3, 1},
    {56, 58, 58, 58, 5, 2},
    {56, 32, 32, 32, 7, 1},
    {56, 58, 58, 58, 7, 1},
    /* These weights are too long for an image. */
    {1, 70000, 8, 1, 1, 1},
    {64, 8000, 16, 1, 3, 1},
};

static cl_int compile_layer(mcl_conv_plan *plan, mcl_conv_weights_desc desc, const size_t *layer) {
    mcl_conv_weights *weights;
    desc.in_channels = layer[1];
    desc.out_channels = layer[2];
    desc.groups = layer[3];
    desc.kernel_height = desc.kernel_width = layer[4];
    MCL_TRY(mcl_conv_weights_create(plan, &desc, &weights));
    const mcl_conv_args args = {.weights = weights,
                                .height = layer[0],
                                .width = layer[0],
                                .stride_y = layer[5],
                                .stride_x = layer[5]};
    MCL_TRY(mcl_conv_compile(plan, &args));
    mcl_conv_weights_destroy(weights);
    return CL_SUCCESS;
}

static cl_int compile_all(mcl_runtime *rt) {
    static float zeros[8000 * 16 * 9];
    mcl_conv_plan *plan;
    MCL_TRY(mcl_conv_plan_create(rt, &(mcl_conv_desc){.no_tuning = true}, &plan));
    for (int form = 0; form < 3; form++) {
        const mcl_conv_weights_desc desc = {form ? MCL_F16 : MCL_F32, form == 2, .values = zeros};
        for (size_t i = 0; i < MCL_COUNT(layers); i++)
            MCL_TRY(compile_layer(plan, desc, layers[i]));
    }
    return CL_SUCCESS;
}

int main(void) {
    mcl_runtime *rt;
    const bool failed =
        mcl_runtime_create(NULL, &rt) != CL_SUCCESS || compile_all(rt) != CL_SUCCESS;
    if (failed)
        fprintf(stderr, "%s\n", mcl_error_message());
    mcl_runtime_destroy(rt);
    return failed;
}
