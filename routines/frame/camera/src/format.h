/* Agreeing on a format with the driver. */
#ifndef MALICL_CAMERA_FORMAT_H
#define MALICL_CAMERA_FORMAT_H

#include "device.h"

/* A frame has one part, which holds all its planes, or else a part for each plane. */
typedef struct camera_format {
    mcl_frame_desc layout; /* each plane's offset counts from the start of its part's data */
    size_t part_count;
    size_t part_sizes[MCL_FRAME_MAX_PLANES];
} camera_format;

/* Sets what `desc` asks for. It fills in `format`, and what `info` says of that. */
cl_int mcl_camera_settle_format(mcl_scope *scope, const camera_device *device,
                                const mcl_camera_desc *desc, camera_format *format,
                                mcl_camera_info *info);

#endif
