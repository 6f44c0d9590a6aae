/* Commands that a driver accepts, and that then give a wrong result or never end. */
#ifndef MALICL_HAZARD_H
#define MALICL_HAZARD_H

#include "mark.h"

/* Bytes that mcl_map holds. CL_MEM_MAP_COUNT cannot tell that, as it is stale behind an unmap that
 * is still queued. */
typedef struct mcl_mapped_mark {
    mcl_mark mark;
    cl_command_queue queue;
    size_t offset, size;
    atomic_bool begun; /* the host has waited for the map */
} mcl_mapped_mark;

/* Leaves the mark off if the host and the kernels can both only read the memory. */
cl_int mcl_mark_mapped(mcl_mapped_mark *mapped, cl_command_queue queue, cl_mem mem,
                       cl_map_flags flags);

/* Fails if the kernel would run while the host has mapped any bytes of an argument. */
cl_int mcl_check_unmapped(cl_command_queue queue, const mcl_launch_desc *desc, const mcl_arg *args,
                          size_t arg_count);

/* The event of a deferred launch, which has yet to join `queue`. */
typedef struct mcl_held_mark {
    mcl_mark mark;
    cl_command_queue queue;
} mcl_held_mark;

#endif
