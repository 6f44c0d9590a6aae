/* The reader of each format. It sets the trace's `next` and `state`. */
#ifndef MALICL_TRACE_FORMATS_H
#define MALICL_TRACE_FORMATS_H

#include "reader.h"

/* `line` is the number of the line that the file has been read up to. */
cl_int mcl_trace_start_json(mcl_trace *trace, uint64_t line);
cl_int mcl_trace_start_atp(mcl_trace *trace);

#endif
