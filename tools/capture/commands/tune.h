/* malicl replay --tune */
#ifndef CAPTURE_TUNE_H
#define CAPTURE_TUNE_H

#include "tune_space.h"

#include <report.h>

/* Searches on the device, and prints the result. The process must not have used OpenCL yet. */
cl_int tune_capture(const mcl_capture *capture, const char *device, const mcl_replay_desc *desc,
                    const tune_request *request, report *out);

#endif
