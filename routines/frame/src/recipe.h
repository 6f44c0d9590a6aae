/* Choosing: which kernel does the work, and over what range. Nothing here calls OpenCL. */
#ifndef MALICL_FRAME_RECIPE_H
#define MALICL_FRAME_RECIPE_H

#include "work.h"

#include <malicl/core.h>

/* The programs that a plan can have. */
typedef enum frame_path {
    FRAME_FROM_BUFFERS, /* scale.cl */
    FRAME_FROM_IMAGES,  /* scale.cl, through the texture unit */
    FRAME_UNSCALED,     /* convert.cl */
    FRAME_PATH_COUNT
} frame_path;

/* The number of a kernel of scale.cl is a sum of these. convert.cl has only kernel 0. */
enum {
    FRAME_ANY_CROP = 1,
    FRAME_MANY_CROPS = 2,
    FRAME_KERNEL_COUNT = 4
};

typedef struct frame_recipe {
    frame_path path;
    size_t kernel;
    frame_target target; /* the work's, with the work-items' rows filled in */
    mcl_launch_desc launch;
} frame_recipe;

/* Whether frames in buffers can take this path, so that the plan must build it in advance. */
bool mcl_frame_path_needed(const mcl_device_info *device, const mcl_frame_plan_desc *desc,
                           frame_path path);

mcl_variant mcl_frame_variant(const mcl_device_info *device, const mcl_frame_plan_desc *desc,
                              frame_path path, size_t kernel);

/* The recipe for `count` of the work's crops. */
frame_recipe mcl_frame_choose(const mcl_device_info *device, const frame_work *work,
                              const frame_region *regions, size_t count);

#endif
