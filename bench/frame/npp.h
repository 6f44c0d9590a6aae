/* NVIDIA's NPP as a peer. It is loaded at run time, so the benchmark builds without it. */
#ifndef BENCH_NPP_H
#define BENCH_NPP_H

#include <malicl/frame.h>

typedef struct npp_chain npp_chain;

/* Prepares NPP's steps from an unpadded BT.709 NV12 frame to an NCHW tensor of floats from 0 to 1.
 * `args` gives the crops and the size. Returns MCL_ERROR_UNSUPPORTED if NPP is not installed. */
cl_int npp_open(mcl_runtime *rt, const mcl_frame_desc *frame, const void *pixels,
                const mcl_frame_args *args, npp_chain **chain);

/* Runs the steps `count` times, and waits for the last. */
cl_int npp_run(const npp_chain *chain, size_t count);

/* Copies out the red plane of the first entry. */
cl_int npp_read_red(const npp_chain *chain, float *red);

#endif
