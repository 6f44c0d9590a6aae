/* A capture's kernel and arguments, made anew on a runtime that owns them. */
#ifndef MALICL_CAPTURE_REBUILD_H
#define MALICL_CAPTURE_REBUILD_H

#include "region.h"

#include <malicl/replay.h>

cl_int mcl_rebuild_kernel(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                          cl_kernel *kernel, bool *from_binary);

/* Creates the blocks, still empty, and sets the kernel's arguments. */
cl_int mcl_rebuild_args(mcl_runtime *rt, const mcl_capture *capture, cl_kernel kernel,
                        mcl_region **blocks);

#endif
