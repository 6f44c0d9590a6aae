/* Step 1 of 3: what the caller asks for, checked and with its defaults filled in. */
#ifndef MALICL_RESIZE_DESCRIBE_H
#define MALICL_RESIZE_DESCRIBE_H

#include "tables.h"

typedef struct resize_work {
    mcl_resize_desc desc;
    resize_axis x, y; /* left empty for the texture unit, which needs no tables */
} resize_work;

/* A picture as the kernels take it. */
typedef struct resize_surface {
    cl_mem mem;
    cl_uint2 layout; /* a buffer's offset and pitch, in units */
} resize_surface;

/* The bytes in an element of a buffer, as pixel.cl declares it. */
static inline size_t resize_unit(size_t channels) {
    return channels == 2 || channels == 4 ? channels : 1;
}

static inline cl_image_format resize_image_format(size_t channels) {
    return (cl_image_format){channels == 1 ? CL_R : channels == 2 ? CL_RG : CL_RGBA, CL_UNORM_INT8};
}

static inline bool resize_uses_texture_unit(const mcl_resize_desc *desc) {
    return desc->filter == MCL_RESIZE_SAMPLER && desc->memory == MCL_RESIZE_IMAGES;
}

/* Settles all of `desc` but its sizes. `prefer_images` decides MCL_RESIZE_BEST_MEMORY. */
cl_int mcl_resize_describe_pixels(const mcl_runtime *rt, bool prefer_images, mcl_resize_desc *desc);

/* Checks the sizes of a settled `desc`, and makes their tables, which rt->scope owns. */
cl_int mcl_resize_describe_work(const mcl_runtime *rt, const mcl_resize_desc *desc,
                                resize_work *work);

/* Checks that the caller's memory holds the two pictures of `desc`. */
cl_int mcl_resize_describe_memory(const mcl_runtime *rt, const mcl_resize_desc *desc,
                                  const mcl_resize_args *args, resize_surface *src,
                                  resize_surface *dst);

#endif
