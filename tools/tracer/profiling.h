#ifndef TRACER_PROFILING_H
#define TRACER_PROFILING_H

#include "layer.h"

/* Replaces the entries of `table` that it takes for every queue to have profiling on, while one
 * that was made without it still looks so to the program. */
void profiling_install(cl_icd_dispatch *table, layer_extensions *extensions);

#endif
