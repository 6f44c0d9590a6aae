/* How the kernels of steps.cl walk over a step's tensors. Nothing here calls OpenCL. */
#ifndef MALICL_NET_AXES_H
#define MALICL_NET_AXES_H

#include "layout.h"

/* The arguments of that name in steps.cl. */
typedef struct net_axes {
    cl_int8 operands[4]; /* the result, and then the step's inputs */
    cl_int8 sizes;
    cl_int4 block, line;
    bool along;      /* a reduction's runs lie along its line */
    size_t accesses; /* to memory, for each run */
} net_axes;

/* `run` is the elements that a work-item takes together. With `blocks`, it takes many runs. */
net_axes mcl_net_axes_of(const net_step *step, int64_t run, bool blocks);

#endif
