/* From a crop to the numbers that place it. */
#ifndef MALICL_FRAME_GEOMETRY_H
#define MALICL_FRAME_GEOMETRY_H

#include "format.h"

/* The sizes, which are x then y, have been checked. */
cl_int mcl_frame_region_of(const int frame[2], const mcl_frame_crop *crop, const int output[2],
                           frame_region *region);

#endif
