/* Which way a process's calls reach the layer. The first way to open is the only one used. */
#ifndef LAYER_ROUTE_H
#define LAYER_ROUTE_H

#include "layer.h"

/* Installs the layer over `next`, and returns its table. NULL if it is installed already. */
const cl_icd_dispatch *route_claim(const cl_icd_dispatch *next);

bool route_is_claimed(void);

/* What dlsym(library, name) should give the program, where `symbol` is what it really gave. */
void *preload_substitute(void *library, const char *name, void *symbol);

/* The C library's dlsym. */
void *real_dlsym(void *library, const char *name);

#endif
