/* From a live launch to its message, and to the device memory that goes with it. */
#ifndef MALICL_CAPTURE_DESCRIBE_H
#define MALICL_CAPTURE_DESCRIBE_H

#include "description.h"

/* Waits for no command. What cannot be captured is MCL_ERROR_UNSUPPORTED.
 * The caller destroys `description->rt`, after a failure too. */
cl_int mcl_describe(const mcl_live_launch *live, mcl_description *description);

#endif
