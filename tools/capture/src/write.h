/* Writing a capture around its launch: the contents before, the run, and the contents after. */
#ifndef MALICL_CAPTURE_WRITE_H
#define MALICL_CAPTURE_WRITE_H

#include "describe.h"

/* Runs the launch to its end, and says in `outcome` how that went. */
typedef void (*mcl_run_fn)(void *user, Malicl__Outcome *outcome);

/* Nothing else may change the launch's memory meanwhile. After a failure `path` is as it was, and
 * `run` may not have been called. */
cl_int mcl_capture_write(const char *path, mcl_description *description, mcl_run_fn run,
                         void *user);

/* Waits for a launch's event, and fills `outcome` from it. */
void mcl_outcome_await(cl_event event, Malicl__Outcome *outcome);

#endif
