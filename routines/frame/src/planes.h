/* A frame, as the kernels see it. */
#ifndef MALICL_FRAME_PLANES_H
#define MALICL_FRAME_PLANES_H

#include "format.h"

enum {
    FRAME_VIEWS = 3
};

struct mcl_frame {
    mcl_runtime *rt;     /* nested in the caller's; it owns the frame */
    mcl_frame_desc desc; /* with no default left in it */
    const frame_format *format;
    frame_source source;
    size_t least_row_bytes; /* among the views */

    /* A frame has buffers, images or both. A view that the format lacks repeats the first. */
    cl_mem buffers[FRAME_VIEWS], images[FRAME_VIEWS];

    /* The bytes of each plane, located. */
    mcl_operand planes[MCL_FRAME_MAX_PLANES];
    cl_mem_flags access[MCL_FRAME_MAX_PLANES];
};

/* Succeeds if kernels on `rt` may read all of the frame, or write it. */
cl_int mcl_frame_check_access(const mcl_runtime *rt, const mcl_frame *frame, bool written);

/* Succeeds if a kernel may read the frame while it writes `output`, which is located. */
cl_int mcl_frame_check_apart(const mcl_frame *frame, const mcl_operand *output);

#endif
