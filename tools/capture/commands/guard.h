/* Nobody has promised that a kernel is safe with other sizes, defines or data. On a CPU device, one
 * that writes outside its memory takes the process with it, and one that loops for ever cannot be
 * stopped. So launches run in a child process, which can be started again. */
#ifndef CAPTURE_GUARD_H
#define CAPTURE_GUARD_H

#include "proof.h"

typedef cl_int (*guard_work_fn)(mcl_runtime *rt, mcl_hazards *hazards, void *user);

/* Whether another child could get further than one that crashed, or that an alarm ended. */
typedef bool (*guard_retry_fn)(bool hung, void *user);

/* Zeroed memory that children share, until the process ends. On failure: NULL, and a message. */
void *guard_share(size_t size);

/* Returns the status and the message of `work`. The process must not have used OpenCL yet. `retry`
 * may be NULL. */
cl_int guard_run(const char *device, guard_work_fn work, guard_retry_fn retry, void *user);

#endif
