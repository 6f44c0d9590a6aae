/* A plan's options. */
#ifndef MALICL_FRAME_OPTIONS_H
#define MALICL_FRAME_OPTIONS_H

#include <malicl/frame.h>

/* Checks the options, and replaces their defaults. One that would have no effect is an error. */
cl_int mcl_frame_settle_options(mcl_frame_plan_desc *desc);

size_t mcl_frame_channels(const mcl_frame_plan_desc *desc);

#endif
