/* What differs from device to device. */
#ifndef MALICL_FRAME_TUNING_H
#define MALICL_FRAME_TUNING_H

#include "format.h"

/* A work-item makes `pixels` columns of `rows` rows. */
typedef struct frame_shape {
    size_t pixels, rows, group[2];
} frame_shape;

typedef struct frame_tuning {
    bool images;       /* lay images over buffers, where the driver can */
    bool aligned;      /* convert.cl wants aligned runs, since only those are one access each */
    bool small_groups; /* the kernels require their work-group: see store.cl */
    frame_shape upright, any;
    frame_shape unscaled; /* with no pixels, scale.cl does this work too */
    size_t nv12_rows;     /* in place of upright.rows, for an NV12 output */
    size_t items_a_unit;  /* scale.cl takes fewer rows, rather than give a compute unit less */
} frame_tuning;

const frame_tuning *mcl_frame_tuning(const mcl_device_info *device);

/* Whether the device should lay images over the buffers of such a frame. */
bool mcl_frame_prefers_images(const mcl_device_info *device, const frame_format *format);

#endif
