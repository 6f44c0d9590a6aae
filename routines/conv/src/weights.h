/* A layer's weights on the device. kernels/layer.cl describes their order. */
#ifndef MALICL_CONV_WEIGHTS_H
#define MALICL_CONV_WEIGHTS_H

#include <malicl/conv.h>
#include <malicl/core.h>

struct mcl_conv_weights {
    mcl_runtime *rt; /* nested in the plan's */
    const mcl_plan *plan;
    mcl_type type;
    size_t groups, depth, channels; /* a group's inputs and outputs; depthwise has one group */
    size_t window[2];               /* x, then y */
    bool depthwise, half_sums, image;
    size_t vector; /* the output channels that are stored together */

    cl_mem packed;
    cl_mem constants;          /* floats: zeros for the padding, the bias, and any slopes */
    size_t bias_at, slopes_at; /* in floats; without slopes, `slopes_at` is 0 */
    size_t size;               /* of both, in bytes */
};

/* The channels that a kernel finishes together: RUN in the kernels. */
static inline size_t conv_run_of(const mcl_conv_weights *weights) {
    return weights->half_sums ? 4 : weights->vector;
}

/* Checks `desc`, and packs it into memory that `weights->rt` owns. */
cl_int mcl_conv_pack(const mcl_conv_weights_desc *desc, mcl_conv_weights *weights);

#endif
