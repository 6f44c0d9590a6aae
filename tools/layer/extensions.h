/* How the calls of extension_points.inc reach a layer. */
#ifndef LAYER_EXTENSIONS_H
#define LAYER_EXTENSIONS_H

#include "layer.h"

#include <dlfcn.h>

/* Replaces the two entries of `table` that look extension calls up. */
void extensions_install(cl_icd_dispatch *table);

bool extensions_know(const char *name);

/* What the program should get for `name`, where `address` is what the driver gave. A hook can lead
 * to one driver alone, so the same call of a second driver is handed out as it is. */
void *extensions_substitute(const char *name, void *address);

/* The start of the loaded object that holds `address`, or NULL. */
static inline void *base_of(const void *address) {
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fbase : NULL;
}

#endif
