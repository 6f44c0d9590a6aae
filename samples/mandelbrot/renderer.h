/* The kernel, the buffers and the launch that draw one view. */
#ifndef MANDELBROT_RENDERER_H
#define MANDELBROT_RENDERER_H

#include "view.h"

#define RENDERER_ARG_COUNT 8

/* How the work is cut up for one kind of device. */
typedef struct renderer_shape {
    size_t lanes;    /* pixels in a work-item */
    size_t burst;    /* steps between tests for escape */
    size_t group[2]; /* work-items; nearly square in pixels, so that they end together */
} renderer_shape;

typedef struct renderer {
    cl_kernel kernel;
    cl_mem pixels;    /* RGBA */
    size_t row_pitch; /* bytes */
    mcl_launch_desc launch;
    mcl_arg args[RENDERER_ARG_COUNT];
} renderer;

renderer_shape renderer_shape_for(const mcl_device_info *device);

/* Fills `r` with objects that `rt` owns, ready for mcl_launch. */
cl_int renderer_create(mcl_runtime *rt, const view *v, const renderer_shape *shape, renderer *r);

#endif
