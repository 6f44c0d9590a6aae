/* What `malicl replay --describe` prints. */
#ifndef CAPTURE_DESCRIPTION_H
#define CAPTURE_DESCRIPTION_H

#include <malicl/capture.h>
#include <report.h>

void describe_capture(report *out, const mcl_capture *capture);

#endif
