/* Converts halves on the host. Khronos's cl_half_from_float makes a half, and mcl_half_to_float
 * reads one. This header needs the OpenCL headers of 2020 or later. */
#ifndef MALICL_HALF_H
#define MALICL_HALF_H

#include <CL/cl_half.h>

/* This does the work of cl_half_to_float. Some releases of that function overflow an int on a
 * negative half, which stops a program that runs under UndefinedBehaviorSanitizer. */
static inline float mcl_half_to_float(cl_half half) {
    const float magnitude = cl_half_to_float((cl_half)(half & 0x7fff));
    return half & 0x8000 ? -magnitude : magnitude;
}

#endif
