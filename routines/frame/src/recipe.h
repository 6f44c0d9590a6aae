/* Choosing: which kernel does the work, and over what range. Nothing here calls OpenCL. */
#ifndef MALICL_FRAME_RECIPE_H
#define MALICL_FRAME_RECIPE_H

#include "work.h"

#include <malicl/core.h>

/* The programs that a plan can have. */
typedef enum frame_path {
    FRAME_FROM_BUFFERS, /* sample.cl */
    FRAME_FROM_IMAGES,  /* sample.cl, through the texture unit */
    FRAME_UNSCALED,     /* convert.cl */
    FRAME_PATH_COUNT
} frame_path;

typedef struct frame_recipe {
    frame_path path;
    mcl_launch_desc launch;
} frame_recipe;

/* Whether images can hold the format, and whether the device should lay them over buffers. */
bool mcl_frame_format_has_images(const frame_format *format);
bool mcl_frame_prefers_images(const mcl_device_info *device, const frame_format *format);

/* Whether frames in buffers can take this path, so that the plan must build it in advance. */
bool mcl_frame_path_needed(const mcl_device_info *device, const mcl_frame_plan_desc *desc,
                           frame_path path);

/* The path's program, with the kernel for a single crop. */
mcl_variant mcl_frame_variant(const mcl_device_info *device, const mcl_frame_plan_desc *desc,
                              frame_path path);

/* The recipe for `count` of the work's crops. */
frame_recipe mcl_frame_choose(const mcl_device_info *device, const frame_work *work,
                              const frame_region *regions, size_t count);

#endif
