/* What `malicl replay` prints about a capture. */
#ifndef CAPTURE_DESCRIPTION_H
#define CAPTURE_DESCRIPTION_H

#include <malicl/capture.h>
#include <report.h>

/* All of it, for --describe. */
void describe_capture(report *out, const mcl_capture *capture);

/* What a run's results begin with: the kernel, the two devices and the clock. */
void describe_replay(report *out, const mcl_runtime *rt, const mcl_capture *capture);

/* The time that the launch took in its program, if that is known. JSON has it under `key`. */
void describe_captured_time(report *out, const char *key, const mcl_capture *capture);

/* As --local takes them. For the key "local", zeros are "auto". */
void describe_sizes(report *out, const char *key, const size_t sizes[3], cl_uint count);

#endif
