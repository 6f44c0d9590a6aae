/* A capture's kernel and arguments, made anew on a runtime that owns them. */
#ifndef MALICL_CAPTURE_REBUILD_H
#define MALICL_CAPTURE_REBUILD_H

#include "region.h"

#include <malicl/replay.h>

cl_int mcl_rebuild_kernel(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                          cl_kernel *kernel, bool *from_binary);

/* Creates the arguments, and the blocks under them, which are still empty. */
cl_int mcl_rebuild_args(mcl_runtime *rt, const mcl_capture *capture, mcl_arg **args,
                        mcl_region **blocks);

#endif
