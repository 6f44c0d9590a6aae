/* Recognising a Mali's model and architecture from its name. */
#ifndef MALICL_MALI_H
#define MALICL_MALI_H

#include "base.h"

MCL_BEGIN_DECLS

/* Arm's generations of GPUs. */
typedef enum mcl_mali_arch {
    MCL_MALI_NONE,    /* not a Mali */
    MCL_MALI_UNKNOWN, /* a Mali that this release does not know */
    MCL_MALI_MIDGARD,
    MCL_MALI_BIFROST,
    MCL_MALI_VALHALL,
    MCL_MALI_5TH_GEN
} mcl_mali_arch;

/* Which Mali a device is, if it is one. */
typedef struct mcl_mali_info {
    mcl_mali_arch arch;
    char model[16]; /* such as "G610" or "T860"; empty if the device is not a Mali */
    cl_uint warp;   /* how many work-items run in lockstep: 1 on Midgard, 0 if unknown */
} mcl_mali_info;

/* Reads a CL_DEVICE_NAME such as "Mali-G52 MC2 r1p0", "Immortalis-G715" or "Mali-LODX r0p0". */
mcl_mali_info mcl_mali_identify(const char *device_name);

/* Returns a name such as "Midgard" or "Valhall", as a static string. */
const char *mcl_mali_arch_name(mcl_mali_arch arch);

MCL_END_DECLS

#endif
