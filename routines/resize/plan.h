/* A plan is one or two passes, each a kernel with everything set but its two pictures. */
#ifndef MALICL_RESIZE_PLAN_H
#define MALICL_RESIZE_PLAN_H

#include "tuning.h"

#include <malicl/malicl.h>

/* A picture as the kernels take it. */
typedef struct resize_surface {
    cl_mem mem;
    cl_uint2 layout; /* a buffer's offset and pitch, in pixels */
} resize_surface;

typedef struct resize_pass {
    cl_kernel kernel;
    mcl_launch_desc launch;
} resize_pass;

struct mcl_resize_plan {
    mcl_runtime *rt;      /* nested, and the owner of all of this */
    mcl_resize_desc desc; /* with its defaults filled in */
    resize_tuning tuning;
    resize_pass passes[2];
    size_t pass_count;
    resize_surface scratch; /* between two passes */
    bool out_of_order;      /* the queue is */
};

/* Chooses the passes, builds them, and makes their tables and scratch memory. */
cl_int mcl_resize_make_passes(mcl_resize_plan *plan);

static inline cl_image_format resize_image_format(size_t channels) {
    return (cl_image_format){channels == 1 ? CL_R : CL_RGBA, CL_UNORM_INT8};
}

/* The one kernel that takes bare images, with no layouts. */
static inline bool resize_uses_sampler(const mcl_resize_desc *desc) {
    return desc->filter == MCL_RESIZE_SAMPLER && desc->memory == MCL_RESIZE_IMAGES;
}

#endif
