/* The launches of one call, run in order on any kind of queue, behind the caller's wait list. */
#ifndef MALICL_SGEMM_SEQUENCE_H
#define MALICL_SGEMM_SEQUENCE_H

#include "plan.h"

typedef struct sgemm_sequence {
    mcl_sgemm_plan *plan;
    const mcl_sgemm_args *args; /* for its wait list, event and kernel_ms */
    bool started;
} sgemm_sequence;

/* Launches `kernel`, whose arguments are set. The `last` launch gives the caller its event.
 * Unless the kernel requires it, `launch.local` is a preference that the driver may refuse. */
cl_int mcl_sgemm_sequence_launch(sgemm_sequence *sequence, cl_kernel kernel, mcl_launch_desc launch,
                                 bool last);

/* Stands in for the launches of a call that has nothing to compute. */
cl_int mcl_sgemm_sequence_skip(sgemm_sequence *sequence);

#endif
