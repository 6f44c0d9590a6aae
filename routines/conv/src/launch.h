/* Step 3, run: a layer and its config as one launch. */
#ifndef MALICL_CONV_LAUNCH_H
#define MALICL_CONV_LAUNCH_H

#include "config.h"

/* `args` point into the struct itself, so it must stay where it was made. */
typedef struct conv_launch {
    mcl_variant variant;
    mcl_launch_desc desc;
    mcl_arg args[31];
    size_t arg_count;
    cl_int2 pairs[6];
    cl_float4 numbers;
    cl_uint4 last;
} conv_launch;

cl_int mcl_conv_make_launch(const conv_layer *layer, const conv_config *config,
                            conv_launch *launch);

#endif
