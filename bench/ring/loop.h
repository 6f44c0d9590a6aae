/* What the frame loops share, so that they differ only in how they map. */
#ifndef LOOP_H
#define LOOP_H

#include <malicl/malicl.h>

#define DEPTH 2

typedef struct loop {
    mcl_runtime *rt;
    cl_kernel kernel;
    size_t frames, bytes;
    cl_uint device_rounds, host_rounds;
    cl_mem inputs[DEPTH], outputs[DEPTH]; /* for the loops that have no ring */
    mcl_ring *ring;
} loop;

/* The host's two parts of a frame. */
void loop_fill(const loop *l, uint64_t number, cl_uint *words);
cl_int loop_check(const loop *l, uint64_t number, const cl_uint *words);

cl_int loop_in_plain_opencl(loop *l);

#endif
