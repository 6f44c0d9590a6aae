/* The calls whose events say more than the wrappers know. Each function adds members to the open
 * `args` of a call that succeeded. */
#ifndef TRACER_DETAILS_H
#define TRACER_DETAILS_H

#include "layer.h"
#include "line.h"

void details_of_memory(line *out, const char *call_name, cl_mem mem);
void details_of_svm(line *out, cl_context context, cl_svm_mem_flags flags, size_t size);

/* Two builds have the same digest if their source, options and devices are the same. */
void details_of_build(line *out, cl_program program, cl_uint device_count,
                      const cl_device_id *devices, const char *options);

#endif
